"""Judge what a lesson says against what its code does."""
