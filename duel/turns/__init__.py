"""Games of turns, in which both players see each draw and stand: docs/background/turns.md."""
