"""Two players who play out hidden hands."""
