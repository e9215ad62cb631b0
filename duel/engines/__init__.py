"""One interface to every kind of game, an engine for each kind, and the choice among them."""
