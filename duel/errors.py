"""The ways in which duel declines to answer."""

from collections.abc import Iterable

INTERRUPTED = 130  # the exit status after Ctrl-C
_CLOSE = 0.75  # the share of letters in common: one slip in a word of four


class DuelError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""


class TooLargeError(DuelError):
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
