"""Runs that are kept for as long as nothing that they depended on changes."""
