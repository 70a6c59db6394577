"""Views of a list of findings."""
