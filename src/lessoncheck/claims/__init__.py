"""Statements of a lesson, bound to their place in the text and decided by a function."""
