"""The algorithms of the lessons, written like the mathematics."""
