"""The best reply to an opponent, for each kind of game."""
