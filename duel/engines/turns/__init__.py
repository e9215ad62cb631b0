"""Two players who watch each other's cards and moves."""
