"""Faults of method, which show when scikit-learn is watched as the lesson runs."""
