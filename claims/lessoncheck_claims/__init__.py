"""One executable check for each statement of five introductory lessons."""
