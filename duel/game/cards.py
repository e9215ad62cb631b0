"""Cards and decks, and how people type and read them. A card is its value, and an ace is 1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any, SupportsFloat

from duel.core.errors import DuelError, quoted
from duel.core.messages import setting

# A deck as a multiset of card values, and whether the players can exhaust it.

Points = float  # a card's value or a total: an `int`, or a float that ends in .5

POINTS = r"(?:[0-9]{1,9}(?:\.[05]0*| ?½)?|\.5|½)"  # as people write them

_MOST_PACKINGS = 50_000  # a deck that is still in doubt after so many is taken to run out


def as_points(value: object) -> Points | None:
    """Return the points in a number, or in text like 7, 7.5 or 7½; None for anything else."""
    text = str(value).strip()
    if not re.fullmatch(POINTS, text):
        return None
    return points_of(text)


def points_of(value: SupportsFloat | str) -> Points:
    """Return a number or text that is known to hold points, as an `int` if they are whole."""
    points = float(re.sub(" ?½", ".5", value) if isinstance(value, str) else value)
    return points if points % 1 else int(points)


def points_between(low: Points, high: Points, step: Points) -> list[Points]:
    """Return every total from `low` to `high`, both included."""
    return [points_of(low + steps * step) for steps in range(int((high - low) // step) + 1)]


class Deck(Mapping[Points, int]):
    """Card value → copies, in order of value. Unlike a dict, it is frozen and hashable."""

    def __init__(self, copies: Mapping[Points, int]) -> None:
        self._copies = dict(sorted(copies.items()))

    def __getitem__(self, value: Points) -> int:
        return self._copies[value]

    def __iter__(self) -> Iterator[Points]:
        return iter(self._copies)

    def __len__(self) -> int:
        return len(self._copies)

    def __str__(self) -> str:
        """The deck as people type it, such as "1..9 = 4, 10 = 16"."""
        runs = []
        numbered = enumerate(self.items())
        for (_, copies), run in groupby(numbered, lambda each: (each[1][0] - each[0], each[1][1])):
            low, *higher = (card for _, (card, _) in run)
            runs.append(f"{low}..{higher[-1]} = {copies}" if higher else f"{low} = {copies}")
        return ", ".join(runs)

    def __hash__(self) -> int:
        return hash(tuple(self._copies.items()))

    def __repr__(self) -> str:
        return repr(self._copies)

    @property
    def size(self) -> int:
        """The number of cards."""
        return sum(self._copies.values())

    @property
    def points(self) -> Points:
        """The sum of all cards, with aces low."""
        return sum(value * copies for value, copies in self._copies.items())

    def times(self, decks: int) -> "Deck":
        return Deck({value: copies * decks for value, copies in self._copies.items()})


STANDARD_DECK = Deck({**dict.fromkeys(range(1, 10), 4), 10: 16})


def can_run_out(deck: Deck, *, players: int, start: int, most: int, draws_up_to: int) -> bool:
    """Whether some way of playing asks for a card when none is left, if so many share the deck.

    A player takes `start` cards, and may draw on a hard total up to `draws_up_to` while holding
    fewer than `most`. The deck's values must be whole numbers.
    """

    def wants_more(cards: int, points: Points) -> bool:
        return cards < start or (points <= draws_up_to and cards < most)

    size, points = deck.size, deck.points
    if players == 1 or wants_more(size, points):
        return wants_more(size, points)
    if size < players * start:
        return True
    largest = max(deck)
    most_points = max(draws_up_to + largest, start * largest)
    if size >= players * most or points > players * most_points:
        return False
    if players > 2:
        return _can_be_shared_out(
            deck, players, wants_more, max(draws_up_to, (start - 1) * largest)
        )
    # Bit t of sums[n] says that some n of the cards so far total t. Cards come smallest first,
    # since a hand takes the most from the deck when its largest card is its last.
    sums = [1] + [0] * min(most, size)
    for value, copies in deck.items():
        for _ in range(min(copies, len(sums))):
            for held in reversed(range(len(sums) - 1)):
                before = sums[held] if held < start else sums[held] & ((2 << draws_up_to) - 1)
                if before and held + 1 >= start:
                    taken = before.bit_length() - 1 + value
                    if wants_more(size - held - 1, points - taken):
                        return True
                sums[held + 1] |= before << int(value)
    return False


def _can_be_shared_out(
    deck: Deck, players: int, wants_more: Callable[[int, Points], bool], most_points: Points
) -> bool:
    """Whether the players can hold the whole deck while one of them still wants a card.

    The others take the most if their last cards are the largest. The rest must then be packed
    into hands that all want more, none of which is worth over `most_points`.
    """
    cards = [value for value, copies in deck.items() for _ in range(copies)][: 1 - players]
    if sum(cards) > players * most_points:
        return False
    empty: tuple[tuple[Points, int], ...] = ((0, 0),) * players  # each hand's points and cards
    waiting, tried = [(len(cards), empty)], {empty}
    while waiting:
        left, hands = waiting.pop()
        if not left or len(tried) > _MOST_PACKINGS:
            return True
        for seat, (points, held) in enumerate(hands):
            grown = (points + cards[left - 1], held + 1)
            after = tuple(sorted((*hands[:seat], grown, *hands[seat + 1 :])))
            if wants_more(held + 1, grown[0]) and after not in tried:
                tried.add(after)
                waiting.append((left - 1, after))
    return False


# Cards as people type and read them.

Cards = tuple[Points, ...]

_NUMBER_WORDS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_RANK_WORDS = {
    **{word: str(value) for value, word in enumerate(_NUMBER_WORDS, start=1)},
    **{"ace": "a", "deuce": "2", "jack": "j", "knave": "j", "queen": "q", "king": "k"},
}
# Patterns are left as text, so that only a command that reads cards has them compiled.
_SUIT_WORDS = r"of(?=[\s_]|[shdc])|spades?|hearts?|diamonds?|clubs?|\band\b"
_RANK_WORD = "|".join(_RANK_WORDS)
_SEPARATORS = r"[\s,;+/|&_:\[\](){}'\"♠♥♦♣♤♡♢♧❤\ufe0e\ufe0f\u200b]+|(?<=\S)-|-\s"
_RANK = r"[0-9]{0,9}\.5(?![0-9])|[0-9]{1,9}(?![0-9])|[atjqk]"
# Suits follow their ranks or lead them all; a looser rule would read "sad" and "cat" as cards.
_RUN_OF_CARDS = rf"(?:(?:{_RANK})[shdc]?)*|(?:[shdc](?:{_RANK}))+|[shdc]"
_SUIT_MARKS = str.maketrans("♠♥♦♣♤♡♢♧❤", "shdcshdch")
_SUIT_NAMES = {name[0]: name for name in ("spades", "hearts", "diamonds", "clubs")}
_RANK_NAMES = {"a": "ace", "1": "ace", "t": "10", "j": "jack", "q": "queen", "k": "king"}


def ranks(text: str) -> list[str]:
    """The ranks in some text, without their suits: "K♠ 10h, ace of clubs" → k, 10, a."""
    text = _as_typed(text)
    words = re.split(_SEPARATORS, _without_words(text, lambda suit: " "))
    if not all(re.fullmatch(_RUN_OF_CARDS, word) for word in words):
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
    plain = re.sub(_SUIT_WORDS, for_suit, plain)
    return re.sub(_RANK_WORD, lambda word: f" {_RANK_WORDS[word[0]]} ", plain)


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
    if not (text := cards_text(cards)):  # as in most rules; the patterns are slow to compile
        return ()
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
