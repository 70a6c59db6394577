"""Slips that show in a lesson's source, whether or not it is run."""
