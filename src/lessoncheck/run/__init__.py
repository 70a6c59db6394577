"""Execute lessons, each in a process of its own."""
