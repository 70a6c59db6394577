"""Compare what a lesson shows with what its code puts out, by value."""
