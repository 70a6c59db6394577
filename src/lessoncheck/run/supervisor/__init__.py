"""The process that starts lessons, holds them to their limits and clears up."""
