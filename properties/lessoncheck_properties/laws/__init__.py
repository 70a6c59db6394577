"""The laws, one module for each kind of algorithm."""
