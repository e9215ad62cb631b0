"""Cards as people type and read them. A card is its value, and an ace is 1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

from duel.errors import DuelError, quoted
from duel.game.deck import STANDARD_DECK, Points, as_points
from duel.messages import setting

Cards = tuple[Points, ...]

_NUMBER_WORDS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_RANK_WORDS = {
    **{word: str(value) for value, word in enumerate(_NUMBER_WORDS, start=1)},
    **{"ace": "a", "deuce": "2", "jack": "j", "knave": "j", "queen": "q", "king": "k"},
}
_SUIT_WORDS = re.compile(r"of(?=[\s_]|[shdc])|spades?|hearts?|diamonds?|clubs?|\band\b")
_RANK_WORD = re.compile("|".join(_RANK_WORDS))
_SEPARATORS = re.compile(r"[\s,;+/|&_:\[\](){}'\"♠♥♦♣♤♡♢♧❤\ufe0e\ufe0f\u200b]+|(?<=\S)-|-\s")
_RANK = r"[0-9]{0,9}\.5(?![0-9])|[0-9]{1,9}(?![0-9])|[atjqk]"
# Suits follow their ranks or lead them all; a looser rule would read "sad" and "cat" as cards.
_RUN_OF_CARDS = re.compile(rf"(?:(?:{_RANK})[shdc]?)*|(?:[shdc](?:{_RANK}))+|[shdc]")
_SUIT_MARKS = str.maketrans("♠♥♦♣♤♡♢♧❤", "shdcshdch")
_SUIT_NAMES = {name[0]: name for name in ("spades", "hearts", "diamonds", "clubs")}
_RANK_NAMES = {"a": "ace", "1": "ace", "t": "10", "j": "jack", "q": "queen", "k": "king"}


def ranks(text: str) -> list[str]:
    """The ranks in some text, without their suits: "K♠ 10h, ace of clubs" → k, 10, a."""
    text = _as_typed(text)
    words = _SEPARATORS.split(_without_words(text, lambda suit: " "))
    if not all(map(_RUN_OF_CARDS.fullmatch, words)):
        raise DuelError(f'Cannot read {quoted(text)} as cards. Write them like "10 6" or "AS Th".')
    return re.findall(_RANK, " ".join(words))


def suited_cards(text: str) -> list[str]:
    """The cards that have a suit, each under one name: "K♠ 9 Th" → king of spades, 10 of hearts."""
    plain = _without_words(_as_typed(text), lambda word: word[0][0].strip("oa") + " ")
    marks = re.findall(rf"{_RANK}|[shdc]", plain.translate(_SUIT_MARKS))
    if marks and marks[0] in _SUIT_NAMES:  # the suits lead their ranks
        marks.reverse()
    return [
        f"{_RANK_NAMES.get(rank, rank)} of {_SUIT_NAMES[suit]}"
        for rank, suit in pairwise(marks)
        if suit in _SUIT_NAMES and rank not in _SUIT_NAMES
    ]


def check_suits(text: str, decks: int | str) -> None:
    """Refuse a card, such as the ace of spades, that is named more often than there are decks."""
    if isinstance(decks, str):  # an infinite deck
        return
    for card, copies in Counter(suited_cards(text)).items():
        if copies > decks:
            held = "one deck has only one" if decks == 1 else f"{decks} decks have only {decks}"
            times = "twice" if copies == 2 else f"{copies} times"
            raise DuelError(
                f"The {card} is there {times}, and {held}.",
                hint="For more, set " + setting("decks") + ".",
            )


def _without_words(text: str, for_suit: Callable[[re.Match[str]], str]) -> str:
    text = unicodedata.normalize("NFKC", text.replace("½", ".5"))
    plain = "".join(map(_spelled_out, text)).casefold()
    plain = _SUIT_WORDS.sub(for_suit, plain)
    return _RANK_WORD.sub(lambda word: f" {_RANK_WORDS[word[0]]} ", plain)


def _as_typed(text: str) -> str:
    """Under an ASCII locale, the UTF-8 bytes of an argument arrive as surrogates."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        return text


def _spelled_out(character: str) -> str:
    if "\U0001f0a1" <= character <= "\U0001f0de":
        return unicodedata.name(character, "?").removeprefix("PLAYING CARD") + " "
    return character


def faces_are_halves(deck: Mapping[Points, int]) -> bool:
    """Whether a jack, queen or king is worth a half, as in Sette e mezzo."""
    return 0.5 in deck and 10 not in deck


def card_value(rank: str, deck: Mapping[Points, int]) -> Points:
    """What one rank is worth in this deck."""
    if rank in "jqk" and faces_are_halves(deck):
        return 0.5
    if rank in "jqk" and max(deck) != 10:
        raise DuelError(f"This deck gives {rank.upper()} no fixed value: write it as a number.")
    value = as_points(rank) or (1 if rank == "a" else 10 if rank.isalpha() else 0)
    if value not in deck:
        hint = " Write an ace as A and a jack as J." if value == 11 and 1 in deck else ""
        raise DuelError(f"The deck has no {rank.upper()}; its cards are {spans(deck)}.{hint}")
    return value


def parse_cards(cards: str | Iterable[Points | str], deck: Mapping[Points, int]) -> Cards:
    """Card values, in the order given."""
    text = cards_text(cards)
    check_halves(text, deck)
    return tuple(card_value(rank, deck) for rank in ranks(text))


def standard_cards(cards: str | Iterable[Points | str]) -> tuple[int, ...]:
    """Cards of the standard deck, whose values are whole."""
    return tuple(map(int, parse_cards(cards, STANDARD_DECK)))


def check_halves(text: str, deck: Mapping[Points, int]) -> None:
    """Refuse 1/2 where it may be a half, since a slash also stands between two cards."""
    if 0.5 in deck and re.search(r"(?<![0-9/.])1/2(?![0-9/.])", text):
        raise DuelError('1/2 could be a half or two cards. Write 0.5 for a half, or else "1 2".')


def cards_text(cards: object) -> str:
    """Cards given as text, as a list or as one number."""
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        return str(cards)
    return " ".join(map(str, cards))


def check_held(cards: Iterable[Points], shoe: Mapping[Any, int]) -> None:
    """Refuse more copies of a card than a finite shoe holds."""
    for value, copies in Counter(cards).items():
        if copies > shoe.get(value, 0):
            name = (
                f"ace{'s' * (copies > 1)}"
                if value == 1
                else f"card{'s' * (copies > 1)} worth {value}"
            )
            raise DuelError(f"That takes {copies} {name}, and the deck has {shoe.get(value, 0)}.")


def card_names(cards: Iterable[Points], aces: bool = True) -> str:
    """Cards as text that `parse_cards` reads back."""
    return " ".join("A" if card == 1 and aces else f"{card:g}" for card in cards)


def spans(numbers: Iterable[Points], step: Points = 1) -> str:
    """Numbers with their runs shortened: "2, 3, 6 to 11". A run goes up by `step`."""
    runs: list[list[Points]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + step and not number % step:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(
        f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs
    )
