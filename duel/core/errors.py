"""The ways in which duel declines to answer."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from duel.core.messages import Message, note

INTERRUPTED = 130  # the exit status after Ctrl-C
_CLOSE = 0.75  # the share of letters in common: one slip in a word of four


class Place(NamedTuple):
    """Where in a file a fault is."""

    source: str  # the file's name, perhaps with its sheet
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}, line {self.line}"


class DuelError(ValueError):
    """Bad input. `str(error)` is all of it, in the library's terms.

    `text` says what is wrong and `hint` what to do, in one sentence or several. `field` is the
    option or rule at fault, and `where` the place in a file.
    """

    def __init__(
        self,
        text: str,
        *,
        field: str = "",
        where: Place | None = None,
        hint: str | Iterable[str] = (),
    ) -> None:
        super().__init__(text)
        self.text, self.field, self.where = text, field, where
        self.hints = (hint,) if isinstance(hint, str) else tuple(hint)

    @property
    def message(self) -> Message:
        return note(f"{self.where}: " * bool(self.where) + self.text, *self.hints)

    def __str__(self) -> str:
        return str(self.message)

    def located(self, *, field: str = "", where: Place | None = None) -> Self:
        """Fill in the field and the place, where they are not yet known. Return this error."""
        self.field, self.where = self.field or field, self.where or where
        return self


class UnsupportedError(DuelError):
    """A question is sound, but the engine for these rules cannot answer it."""


class TooLargeError(UnsupportedError):
    """A game is sound, but past what can be computed."""


class ProofError(RuntimeError):
    """A computed answer failed its own check, so it is withheld."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the near one, or else all of them."""
    choices = list(known)
    return near_miss(word, choices) or f"Choose from: {', '.join(choices)}."


def near_miss(word: str, known: Iterable[str]) -> str:
    """Ask "Did you mean ...?" if the word is a known one mistyped or cut short; else give ""."""
    from difflib import get_close_matches

    typed, by_spelling = word.casefold().lstrip("-"), {k.casefold().lstrip("-"): k for k in known}
    jumbled = [each for each in by_spelling if sorted(each) == sorted(typed)]
    begun = [each for each in by_spelling if len(typed) > 2 and each.startswith(typed)]
    near = get_close_matches(typed, by_spelling, n=1, cutoff=_CLOSE) or jumbled
    near = near or (begun if len(begun) == 1 else [])
    return f"Did you mean {by_spelling[near[0]]}?" if near else ""


def quoted(text: object, longest: int = 60) -> str:
    """A user's text for a message: short, and with control characters spelled out."""
    shown = str(text)
    return repr(shown if len(shown) <= longest else shown[: longest - 3] + "...")
