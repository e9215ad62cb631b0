"""Reads the strategy charts and the indices that people keep."""
