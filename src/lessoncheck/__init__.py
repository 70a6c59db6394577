"""A fact-checker for machine-learning lessons."""
