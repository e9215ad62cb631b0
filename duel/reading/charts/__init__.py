"""Strategy charts, for the duel and for the casino."""
