"""Checks that a language model drafted: where they stand, and what their tests come to."""
