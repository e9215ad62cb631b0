"""An earlier home of names that some tests still import."""
