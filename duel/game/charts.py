"""Policies that are written down: as rows by hand and sight, or as a script for every move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted
from duel.game.cards import Cards, Points, card_names, points_of
from duel.game.hands import NOTHING, Seen
from duel.game.policy import Detail, Hand, Holdings, Policy, details_of
from duel.game.rules import Rules, Seat
from duel.game.state import Move, Observation

# A policy written down as rows: on this hand, having seen this, stand with this chance.


class Totals(NamedTuple):
    """Hands by score, such as hard 12 to 16. A field that is None matches anything."""

    soft: bool | None
    low: Points
    high: Points
    size: int | None = None
    high_aces: int | None = None

    def __str__(self) -> str:
        if self.soft is None:
            return "any"
        scores = str(self.low) if self.low == self.high else f"{self.low}..{self.high}"
        counts = [(self.size, "card"), (self.high_aces, "high ace")]
        detail = " and ".join(f"{n} {noun}{'s' * (n != 1)}" for n, noun in counts if n is not None)
        return f"{'soft' if self.soft else 'hard'} {scores}{' with ' * bool(detail)}{detail}"

    def matches(self, hands: Holdings) -> Array:
        found = (hands.score >= self.low) & (hands.score <= self.high)
        if self.soft is not None:
            found &= (hands.high_aces > 0) == self.soft
        if self.size is not None:
            found &= hands.size == self.size
        if self.high_aces is not None:
            found &= hands.high_aces == self.high_aces
        return found


class Row(NamedTuple):
    """One line of a chart."""

    hand: Totals | Cards  # exact cards are listed smallest first
    stand: float
    seen: Seen = NOTHING  # matches every sight that agrees on the fields that are not None
    line: int = 0  # in the file that it came from

    @property
    def precedence(self) -> tuple[bool, ...]:
        """The more exact row wins: first by what was seen, then by the hand."""
        seen = tuple(fact is not None for fact in reversed(self.seen))
        if not isinstance(self.hand, Totals):
            return (*seen, True)
        hand = self.hand.size, self.hand.high_aces, self.hand.soft
        return (*seen, False, *(fact is not None for fact in hand))

    def hand_text(self, aces: bool = True) -> str:
        return str(self.hand) if isinstance(self.hand, Totals) else card_names(self.hand, aces)


def exact_pattern(hands: Holdings, hand: int) -> Totals | Cards:
    """The narrowest way to name one hand."""
    if hands.counts is not None:
        return hands.cards_of(hand)
    score, high = points_of(hands.score[hand]), int(hands.high_aces[hand])
    size = int(hands.size[hand]) if hands.detail >= Detail.SIZE else None
    return Totals(
        high > 0, score, score, size, high if high and hands.high_aces.max() > 1 else None
    )


class Chart(Policy):
    """Where no row speaks, it stands on the target and has a gap elsewhere."""

    def __init__(
        self, rows: Iterable[Row], *, has_seen: bool, source: str = "", rounded: bool = False
    ) -> None:
        self.rows = tuple(rows)
        self.source = source
        self._has_seen = has_seen
        self._rounded = rounded
        self._by_seen: dict[Seen, list[Row]] = {}
        for row in sorted(self.rows, key=lambda row: row.precedence):
            self._by_seen.setdefault(row.seen, []).append(row)
        self._shapes = list(dict.fromkeys(tuple(f is not None for f in s) for s in self._by_seen))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chart) and (self._has_seen, self.rows) == (
            other._has_seen,
            other.rows,
        )

    def __hash__(self) -> int:
        return hash(self.rows[:100])

    def __repr__(self) -> str:
        return f"Chart({len(self.rows)} rows)"

    @property
    def detail(self) -> Detail:
        totals = [row.hand for row in self.rows if isinstance(row.hand, Totals)]
        if len(totals) < len(self.rows) or any(seen.cards for seen in self._by_seen):
            return Detail.CARDS
        sized = any(hand.size for hand in totals) or any(seen.size for seen in self._by_seen)
        return Detail.SIZE if sized else Detail.TOTAL

    @property
    def uses_seen(self) -> bool:
        return self._has_seen

    @property
    def rational(self) -> bool:
        return not self._rounded or all(row.stand in (0, 1) for row in self.rows)

    def rows_for(self, seen: Seen) -> list[Row]:
        """The rows that apply after this sight, the weakest first."""
        patterns = (
            Seen._make(fact if kept else None for fact, kept in zip(seen, shape, strict=True))
            for shape in self._shapes
        )
        rows = [
            row for pattern in dict.fromkeys(patterns) for row in self._by_seen.get(pattern, ())
        ]
        return sorted(rows, key=lambda row: row.precedence)

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        chance = np.where(hands.score >= hands.rules.highest, 1.0, np.nan)
        for row in self.rows_for(seen):
            if isinstance(row.hand, Totals):
                chance[row.hand.matches(hands)] = row.stand
            elif (hand := hands.index_of(row.hand)) is not None:
                chance[hand] = row.stand
        return chance

    def __call__(self, hand: Hand) -> float:
        """The chance of standing on one hand. It is 1 where no row speaks, as on a bust."""
        if not isinstance(hand, Hand):
            raise DuelError(f"Call a strategy with a duel.Hand, not {quoted(hand)}.")
        rows = self.rows_for(hand.seen)
        if self.rows and not rows and not hand.seen.bust:
            raise DuelError(
                "This strategy goes by all that the rules show. Give that, as in "
                f'Hand(cards, seen="{self.rows[0].seen}", rules=rules).'
            )
        cards, size, high_aces = details_of(hand)

        def fits(pattern: Totals | Cards) -> bool:
            if not isinstance(pattern, Totals):
                return pattern == cards
            return (
                pattern.low <= hand.total <= pattern.high
                and pattern.soft in (None, hand.soft)
                and pattern.size in (None, size)
                and pattern.high_aces in (None, high_aces)
            )

        return next((float(row.stand) for row in reversed(rows) if fits(row.hand)), 1.0)

    def _place(self, row: Row) -> str:
        return f"{self.source}, line {row.line}" if row.line else self.source

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        score, soft = points_of(hands.score[hand]), bool(hands.high_aces[hand])
        rows = self.rows_for(seen)
        if not rows and self.rows and seen == NOTHING:
            return (
                f"{self._place(self.rows[0])}: this chart needs something seen, so it can play "
                "only the second seat."
            )

        def distance(row: Row) -> tuple[bool, float]:
            if not isinstance(row.hand, Totals):
                return True, np.inf
            return row.hand.soft != soft, min(abs(row.hand.low - score), abs(row.hand.high - score))

        near = min(rows or self.rows, key=distance, default=None)
        place = (
            f"{self._place(near)}: there is a gap next to {near.hand_text()}"
            if near
            else self.source
        )
        after = f" after seeing {seen}" if seen != NOTHING else ""
        return f"{place}: no row says what to do on {Totals(soft, score, score)}{after}."


# A policy for a game of turns, which goes by all that has happened in the open.

NONE = -1  # no such line

Opening = tuple[Cards, ...]  # each seat's face-up starting cards, smallest first


def move_number(move: Move, rules: Rules) -> int:
    """A face-up card's place among the card values. Next come a hidden draw, then a stand."""
    if move.card is None:
        return len(rules.cards) + move.stands
    return list(rules.cards).index(move.card)


def opening_of(observation: Observation, rules: Rules) -> Opening:
    dealt_face_up = max(rules.start_cards - rules.hidden_cards, 0)
    return tuple(tuple(sorted(cards[:dealt_face_up])) for cards in observation.face_up)


@dataclass(frozen=True, eq=False, repr=False)
class Script(Policy):
    """One seat's play. A "line" stands for an opening and the moves of both seats since.

    A line on which the seat has a choice has a run of `chances`, one for each set of hidden cards.
    Off its lines, the seat plays the `usual` policy.
    """

    openings: Mapping[Opening, int]  # → the first line
    child: Array  # [line, move number] → the next line, or NONE
    slot: Array  # [line] → where its run of chances starts, or NONE
    chances: Array  # of standing
    place: Mapping[Cards, int]  # hidden cards, smallest first → their place in a run
    usual: Policy
    # [line] → how much it matters, or any that it leads to. A bot may leave out the least.
    importance: Array = field(default_factory=lambda: np.zeros(0, dtype=np.float32))
    whole_hand: bool = False  # a run has a chance for each whole hand of the right size instead
    optimal_for: tuple[Rules, Seat] | None = None

    @property
    def detail(self) -> Detail:
        return self.usual.detail

    @property
    def uses_seen(self) -> bool:
        return True

    @property
    def rational(self) -> bool:
        return False

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """The chances off the script. On it, totals do not tell enough: see `chance`."""
        return self.usual.stand(hands, seen)

    def portable(self) -> Policy:
        return replace(self, usual=self.usual.portable())

    def chance(self, observation: Observation, rules: Rules) -> float | None:
        """The chance of standing here, or None where the script is silent."""
        line = self.openings.get(opening_of(observation, rules), NONE)
        for move in observation.moves:
            line = NONE if line == NONE else self.child[line, move_number(move, rules)]
        if line == NONE or self.slot[line] == NONE:
            return None
        cards = observation.cards if self.whole_hand else observation.cards[: rules.hidden_cards]
        return float(self.chances[self.slot[line] + self.place[tuple(sorted(cards))]])
