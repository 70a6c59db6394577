"""One reading of a lesson's code, without running it."""
