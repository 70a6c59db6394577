"""Claims on the lesson that fits house prices with the normal equation."""
