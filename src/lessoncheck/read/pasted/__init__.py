"""The guessing that text needs where nothing marks code, output or a heading."""
