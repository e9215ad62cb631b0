"""Payoff tables: a zero-sum game that a user brings."""
