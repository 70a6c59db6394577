"""Watch what a lesson does as it runs, without changing it."""
