"""Laws that any implementation can be held to."""
