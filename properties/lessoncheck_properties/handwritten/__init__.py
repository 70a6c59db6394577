"""Hold a lesson's own function to the reference, knowing only its source and its name.

`verdicts.judge` is the way in. Nothing here loads Hypothesis or SciPy.
"""
