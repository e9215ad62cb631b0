"""What standing and hitting are worth: an adviser for each kind of game, and their parts."""
