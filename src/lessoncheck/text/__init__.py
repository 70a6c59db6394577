"""One reading of prose and outputs, for every rule and for claims."""
