"""Check the numbers in a lesson's sentences and tables."""
