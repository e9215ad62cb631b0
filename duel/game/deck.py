"""A deck as a multiset of card values, and whether the players can exhaust it."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import SupportsFloat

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
