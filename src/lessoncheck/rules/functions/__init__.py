"""A lesson's own functions, held to the reference."""
