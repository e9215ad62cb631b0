"""A table: the dealer as a limit-17 plan, and what each of the player's hands is worth against it.

Arrays are [hand, start], where a start is what the dealer shows: an upcard, or both cards in
Double Exposure. As with the sights of a duel, every figure is a mean given the hand, multiplied by
the chance of that start; so the passes of the engine need no conditioning.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from duel.basics.arrays import Array
from duel.casino.rules import JOKERS, Rules
from duel.casino.shoe import CARDS, check_finishes, shoe_hands
from duel.errors import DuelError
from duel.exact.coupling import overlap, size_ratios
from duel.exact.hands import Hands
from duel.game.cards import card_names
from duel.game.seen import NOTHING
from duel.strategies.totals import Limit

DEALER_ENDS = ("17", "18", "19", "20", "21", "blackjack", "bust")
BLACKJACK, BUST = 5, 6

# Payoffs are [the player's total: 16 or less, then 17 to 21; how the dealer ends].
_MINE, _THEIRS = np.ogrid[16:22, 17:24]
WINS = ((_THEIRS < _MINE) | (_THEIRS == 17 + BUST)) * 1.0
TIES = (_THEIRS == _MINE) * 1.0
ANY = np.ones((1, len(DEALER_ENDS)))
NO_BLACKJACK = ANY * (np.arange(len(DEALER_ENDS)) != BLACKJACK)

_RANK_GROUPS = (slice(0, 3), slice(3, 10))  # each has only a few hundred different holdings
_CELLS_AT_ONCE = 32_000  # small enough to stay in the cache, and for BLAS to use one thread

# A card, and a factor for each pairing of hands: [copies of that card in both, cards in both].
Weight = tuple[int, Array]


def exact_rules(rules: Rules) -> tuple[Rules, tuple[str, ...]]:
    """The rules that exact figures are given for, and a note if they are not those asked for."""
    if not rules.jokers or rules.infinite:
        return rules, ()
    if rules.removed:
        raise DuelError(
            "Joker blackjack is exact for an infinite deck only, so no card can be removed."
        )
    note = "These Joker figures are for an infinite deck; duel casino simulate deals finite shoes."
    return replace(rules, decks="inf"), (note,)


class CasinoTable:
    def __init__(self, rules: Rules, hands: Hands | None = None) -> None:
        """`hands` may be `dealt_from` another shoe than that of the rules."""
        self.rules = rules
        self.hands = hands = hands or shoe_hands(rules)
        check_finishes(rules, hands.copies)
        self.wild = JOKERS / (52 + JOKERS) * rules.jokers
        self.two = hands.levels[2]  # the two-card hands
        self.dealt = hands.forward(np.ones((len(hands), 1))).arrives[: self.two.stop, 0]
        self.natural = (hands.size == 2) & (hands.score == 21)
        self.upcards = hands.child[0, np.array(CARDS) - 1]
        self.starts = np.arange(len(hands))[self.two] if rules.exposed else self.upcards
        self.dealer_stands = Limit(17, 17 + rules.h17).stand(hands, NOTHING)
        self.pairs = hands.child[self.upcards, np.array(CARDS) - 1] - self.two.start
        self._lay_out_dealer()

    def dealer_plan(self, starts: Array) -> Array:
        """The dealer's chance of a start and a final hand, [hand, start], alone with the shoe."""
        start = (np.arange(len(self.dealt))[:, None] == starts) * self.dealt[:, None]
        stand = np.broadcast_to(self.dealer_stands[:, None], (len(self.hands), len(starts)))
        return self.hands.forward(stand, start=start).stands

    @cached_property
    def end_of(self) -> Array:
        """How a dealer who stands on each hand ends."""
        return np.where(self.natural, BLACKJACK, self.hands.score - 17)

    def _lay_out_dealer(self) -> None:
        # Each start is listed too, and paid as a bust; a final hand is paid what it adds to that.
        plan = self.dealer_plan(self.starts)
        finals = np.flatnonzero(plan.any(axis=1))
        finals = finals[np.argsort(self.end_of[finals] == BLACKJACK, kind="stable")]
        self._dealer = np.concatenate([finals, self.starts])
        self._ends = np.concatenate([self.end_of[finals], np.full(len(self.starts), BUST)])
        self._plan = np.vstack([plan[finals], np.diag(self.dealt[self.starts])])

    @cached_property
    def _overlaps(self) -> list[tuple[Array, Array]]:
        """For each group of ranks, its factor of the shared-shoe ratio.

        That is a table [holding, dealer's hand], and the holding of each hand.
        """
        assert self.hands.counts is not None
        factors = []
        for group in _RANK_GROUPS:
            counts = self.hands.counts[:, group]
            keys = np.ravel_multi_index(tuple(counts.T), tuple(counts.max(axis=0) + 1))
            _, mine, holding = np.unique(keys, return_index=True, return_inverse=True)
            theirs, column = np.unique(holding[self._dealer], return_inverse=True)
            table = np.ones((len(mine), len(theirs)))
            for copies, held in zip(self.hands.copies[group], counts[mine].T, strict=True):
                table *= overlap(copies, held.max())[:, held[theirs]][held]
            factors.append((table.take(column, axis=1), holding))
        return factors

    @cached_property
    def _size_ratios(self) -> Array:
        return size_ratios(self.hands.copies.sum(), self.hands.size.max())

    def mean(self, payoff: Array, rows: Array | None = None, weight: Weight | None = None) -> Array:
        """The mean of a payoff when the player ends on each hand, or on those in `rows`."""
        hands = self.hands
        rows = np.arange(len(hands)) if rows is None else rows
        paid = (payoff - payoff[:, BUST:] * (np.arange(BUST + 1) < BUST))[:, self._ends]
        outcome = (hands.score[rows] - 16).clip(0, len(payoff) - 1)
        if self.rules.infinite:
            return np.asarray((paid @ self._plan)[outcome])
        # Blackjacks and starts come last, so a payoff that needs only those skips all the rest.
        used = slice(int(paid.any(axis=0).argmax()), None)
        factors = [
            (np.ascontiguousarray(table[:, used]), holding[rows])
            for table, holding in self._overlaps
        ]
        factors.append(self._size_factor(rows, self._dealer[used], weight))
        values = np.empty((len(rows), len(self.starts)))
        at_once = 1 + _CELLS_AT_ONCE // len(self._dealer[used])
        for total, pays in enumerate(paid[:, used]):
            alike = np.flatnonzero(outcome == total)
            plan = self._plan[used] * pays[:, None]
            for first in range(0, len(alike), at_once):
                some = alike[first : first + at_once]
                ratio = factors[0][0].take(factors[0][1][some], axis=0)
                for table, index in factors[1:]:
                    ratio *= table.take(index[some], axis=0)
                values[some] = ratio @ plan
        return values

    def _size_factor(
        self, rows: Array, dealer: Array, weight: Weight | None
    ) -> tuple[Array, Array]:
        size = self.hands.size
        if weight is None:
            return self._size_ratios.take(size[dealer], axis=1), size[rows]
        assert self.hands.counts is not None
        card, scale = weight
        width = len(self._size_ratios)
        kind = self.hands.counts[:, card - 1] * width + size
        (mine, row), (theirs, column) = (
            np.unique(kind[h], return_inverse=True) for h in (rows, dealer)
        )
        (my_held, my_size), (held, their_size) = (
            np.divmod(mine[:, None], width),
            np.divmod(theirs, width),
        )
        table = self._size_ratios[my_size, their_size] * scale[my_held + held, my_size + their_size]
        return table.take(column, axis=1), row

    @cached_property
    def chance(self) -> Array:
        """Of each start."""
        return self.mean(ANY)

    @cached_property
    def no_blackjack(self) -> Array:
        return self.mean(NO_BLACKJACK)

    @property
    def at_stake(self) -> Array:
        """The payoff that says when a bet is played out; a peek ends the round before that."""
        return NO_BLACKJACK if self.rules.peek else ANY

    @property
    def played(self) -> Array:
        """The chance of each start and of playing on: what to divide by for a figure to show."""
        return self.no_blackjack if self.rules.peek else self.chance

    @property
    def returned(self) -> Array:
        """The payoff of what a bet of 1 brings back: 2 for a win and 1 for a push."""
        return np.asarray(2 * WINS + TIES * (not self.rules.exposed))

    @cached_property
    def standing(self) -> Array:
        """What a bet of 1 brings back on standing."""
        return self.mean(self.returned)

    @cached_property
    def columns(self) -> tuple[tuple[str, ...], Array]:
        """The columns of a chart, and the one that each start belongs to."""
        names = column_names(self.rules)
        if not self.rules.exposed:
            return names, np.arange(len(names))
        soft, score = self.hands.high_aces[self.starts], self.hands.score[self.starts]
        # A blackjack leaves nothing to decide, so any column will do for it.
        shown = (
            f"{'soft' if s else 'hard'} {min(t, 20)}" for s, t in zip(soft, score, strict=True)
        )
        return names, np.array([names.index(name) for name in shown])


def column_names(rules: Rules) -> tuple[str, ...]:
    if rules.exposed:
        return (*(f"hard {t}" for t in range(4, 21)), *(f"soft {t}" for t in range(12, 21)))
    return tuple(card_names(CARDS).split())
