"""Suites for asv. `record.py` records, compares and summarises them."""
