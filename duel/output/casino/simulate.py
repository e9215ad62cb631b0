"""An earlier home of names that some tests still import."""

from duel.output.documents import document as document
