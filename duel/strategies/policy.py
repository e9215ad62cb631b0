"""What every strategy is made of, and the hands that it is asked about."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property

import numpy as np

from duel.basics.arrays import Array, Ints
from duel.errors import DuelError, quoted
from duel.game.cards import Cards
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import SEATS, Seat
from duel.game.seen import Seen


class Detail(IntEnum):
    """How much of a hand a policy looks at. Each level takes in those before it."""

    TOTAL = 0
    SIZE = 1
    CARDS = 2


@dataclass(frozen=True, eq=False)
class Holdings:
    """Many hands at once. Every array has one row for each hand."""

    rules: Rules
    detail: Detail
    score: Array
    high_aces: Array  # a hand with any is soft
    size: Array  # the number of cards; below Detail.SIZE it may stop counting after the deal
    chooses: Array  # whether the rules leave the choice to the player here
    counts: Array | None  # [hand, card value in the deck's order], at Detail.CARDS only

    def __len__(self) -> int:
        return len(self.score)

    def in_steps(self, points: Array) -> Ints:
        """Totals as `Rules.steps` counts them, to index a table with."""
        return points if self.rules.step == 1 else (points / self.rules.step).astype(np.intp)

    def cards_of(self, hand: int) -> Cards:
        """A hand's cards, smallest first."""
        assert self.counts is not None
        return tuple(self._values.repeat(self.counts[hand]).tolist())

    @cached_property
    def cards(self) -> list[Cards]:
        return [self.cards_of(hand) for hand in range(len(self))]

    def index_of(self, cards: Cards) -> int | None:
        """The hand with just these cards, if it is listed."""
        return self._indices.get(
            np.array([cards.count(v) for v in self.rules.cards], "i2").tobytes()
        )

    @cached_property
    def _values(self) -> Array:
        return np.array(list(self.rules.cards), dtype=object)  # so that 7 stays whole beside 0.5

    @cached_property
    def _indices(self) -> dict[bytes, int]:
        assert self.counts is not None
        rows = np.ascontiguousarray(self.counts, "i2").view(f"V{2 * len(self._values)}")
        return dict(zip(rows.ravel().tolist(), range(len(self)), strict=True))


class Policy(ABC):
    """A chance of standing for every hand."""

    optimal_for: tuple[Rules, Seat] | None = None  # set on the policies that `optimal` names

    @property
    def detail(self) -> Detail:
        return Detail.TOTAL

    @property
    def uses_seen(self) -> bool:
        """If False, the engine makes it stand once what was shown makes a win certain."""
        return False

    @property
    def rational(self) -> bool:
        """Whether its chances are exact fractions."""
        return True

    @abstractmethod
    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """The chance of standing on each hand: booleans, or floats with NaN for "no rule".

        Entries for hands that leave no choice are ignored.
        """

    def portable(self) -> "Policy":
        """The same policy, in a form that can be sent to another machine."""
        return self

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        """The message for a hand that this policy reaches, and has no rule for."""
        total = points_of(hands.score[hand])
        return f"The strategy gives no chance of standing on a total of {total}."


@dataclass(frozen=True)
class Strategy:
    """A name, and the policies among which one is picked before each hand."""

    name: str
    parts: tuple[tuple[Fraction, Policy], ...]  # weights sum to 1

    @classmethod
    def of(cls, name: str, policy: Policy) -> "Strategy":
        return cls(name, ((Fraction(1), policy),))

    def __call__(self, hand: object) -> float:
        """A solved strategy's chance of standing on a `Hand`, as if it were a function."""
        (_, policy), *others = self.parts
        if others or not callable(policy):
            raise DuelError(
                f"{quoted(self.name)} cannot be called with a Hand. In a game of turns, solved "
                "play goes by the moves: call its .chart for the simple rule, or use duel.export."
            )
        return float(policy(hand))

    def is_optimal(self, rules: Rules, seat: Seat) -> bool:
        """Whether this is what `optimal` names, under these rules and in this seat."""
        seats = SEATS if rules.symmetric else (seat,)
        return all(policy.optimal_for in [(rules, s) for s in seats] for _, policy in self.parts)


def detail_needed(strategies: Iterable[Strategy]) -> Detail:
    return max((policy.detail for s in strategies for _, policy in s.parts), default=Detail.TOTAL)
