"""A strategy to put in someone's game."""
