"""Fits, simulations and counterexamples that several statements share."""
