"""What the players should play, for each kind of game."""
