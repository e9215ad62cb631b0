"""An earlier home of names that some tests still import."""

from duel.output.text.casino_counting import show_removal

show = show_removal
