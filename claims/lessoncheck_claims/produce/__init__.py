"""Claims on the lesson that tells fruit from vegetables."""
