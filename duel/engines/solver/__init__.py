"""Equilibria and their proofs: of a table of payoffs, and of two hidden hands."""
