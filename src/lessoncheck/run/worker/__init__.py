"""The process in which one lesson runs."""
