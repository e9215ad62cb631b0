"""A duel under some rules: both players' hands, what the second sees, and what plans are worth."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from duel.basics.arrays import Array
from duel.exact.census import check_multisets, check_table
from duel.exact.coupling import Coupling, Independent, PairByPair, Side, cancels_badly
from duel.exact.hands import Hands, build_hands
from duel.exact.showdown import Showdown
from duel.exact.sub_hands import SubHands
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, SECOND, Seat
from duel.game.seen import NOTHING, Seen, as_sight, shown, shows_size
from duel.strategies.policy import Detail


class Game:
    """A "sight" is one thing that the second player may see; a hidden game has just one."""

    def __init__(self, rules: Rules, detail: Detail = Detail.TOTAL, exact: bool = False) -> None:
        self.rules = rules
        self.exact = exact
        if shows_size(rules):
            detail = max(detail, Detail.SIZE)
        compared = rules.both_bust == "closer"
        shown_too = bool(rules.second_sees) and not compared
        if shown_too and not rules.infinite:
            check_multisets(rules, with_busts=True)
        second = build_hands(rules, detail, with_busts=compared)
        first = build_hands(rules, detail, with_busts=True) if shown_too else second
        self.hands: dict[Seat, Hands] = {FIRST: first, SECOND: second}
        self.showdown = Showdown(rules, self.hands)
        self.sides = {seat: Side(self.hands[seat], self.showdown.outcome[seat]) for seat in SEATS}
        self.sights, self.sight_of = _sights(first)
        check_table(
            len(second), len(self.sights), "a thing seen", "Show less, or lower the target."
        )

    @cached_property
    def coupling(self) -> Coupling:
        if not self.rules.shared:
            return Independent()
        if not self.exact and cancels_badly(self.rules):
            return self._pair_by_pair
        return SubHands(self.hands[SECOND], self._pair_by_pair.longest, self.exact)

    @cached_property
    def _pair_by_pair(self) -> PairByPair:
        return PairByPair(self.rules, int(self.hands[FIRST].size.max()))

    def sights_of(self, seat: Seat) -> Sequence[Seen]:
        return self.sights if seat == SECOND else (NOTHING,)

    @cached_property
    def sure_wins(self) -> tuple[Array, Array]:
        """Where standing beats every hand that shows a sight.

        Sights fall into a few kinds: this is [kind, second player's hand], and each sight's kind.
        """
        first, second = self.sides[FIRST], self.sides[SECOND]
        best_shown = np.zeros(len(self.sights), dtype=np.intp)
        possible = first.hands.possible
        np.maximum.at(best_shown, self.sight_of[possible], first.outcome[possible])
        kinds, kind_of = np.unique(best_shown, return_inverse=True)
        wins = self.showdown.in_full(self.showdown.wins(SECOND), SECOND).astype(bool)
        return wins[kinds][:, second.outcome], kind_of

    @cached_property
    def _face_up(self) -> tuple[Array, Array]:
        """The first player's hands that are shown card by card, and their ratios to each hand.

        Each is a sight of its own, and thousands of them are quicker taken pair by pair.
        """
        first, second = self.hands[FIRST], self.hands[SECOND]
        open_sight = np.array([seen.cards is not None and not self.exact for seen in self.sights])
        hands = np.flatnonzero(open_sight[self.sight_of] & first.possible)
        if not len(hands):
            return hands, np.zeros((0, len(second)))
        return hands, self._pair_by_pair.ratios(first, hands, second)

    @cached_property
    def _other_sights(self) -> Array:
        other = np.ones(len(self.sights), dtype=bool)
        if self.rules.second_sees:
            other[self.sight_of[self._face_up[0]]] = False
        return np.flatnonzero(other)

    def _face_up_payoffs(self, table: Array) -> Array:
        hands, ratios = self._face_up
        outcome = self.showdown.outcome
        return np.asarray(ratios * table[:, outcome[SECOND]][outcome[FIRST][hands]])

    def values_for_first(self, ends: Array, used: Array, tables: Sequence[Array]) -> list[Array]:
        """Each table's mean given the first player's hand, as [hand, policy of the second].

        `ends` is [second player's hand, plan], and `used` is [sight, policy] → plan. The first
        player's side of each table must be ready: `over_bust` or `in_full`.
        """
        tables = [self.showdown.over_bust(table, SECOND) for table in tables]
        sights = self._other_sights
        needed = np.zeros(ends.shape[1], dtype=bool)
        needed[used[sights]] = True
        by_plan = self.coupling.values(
            self.sides[SECOND], ends[:, needed], self.sides[FIRST], [t.T for t in tables]
        )
        column = np.maximum(needed.cumsum() - 1, 0)[used]
        if len(self.sights) == 1 and len(sights):
            return [value[:, column[0]] for value in by_plan]
        values = []
        for value, table in zip(by_plan, tables, strict=True):
            values.append(np.zeros((len(value), used.shape[1]), dtype=value.dtype))
            if len(sights):
                values[-1] = np.take_along_axis(value, column[self.sight_of], axis=1)
            if len(hands := self._face_up[0]):
                payoffs = self._face_up_payoffs(table)
                for policy, plans in enumerate(used[self.sight_of[hands]].T):
                    values[-1][hands, policy] = np.einsum("fs,sf->f", payoffs, ends[:, plans])
        return values

    def values_for_second(self, ends: Array, table: Array) -> Array:
        """A table's mean given the second player's hand, split by sight: [hand, sight].

        `ends` is one plan of the first player. The second player's side of the table must be ready.
        """
        table = self.showdown.over_bust(table, FIRST)
        sights = self._other_sights
        values = np.empty((len(self.hands[SECOND]), len(self.sights)))
        by_sight = ends[:, None] * (self.sight_of[:, None] == sights)
        (values[:, sights],) = self.coupling.values(
            self.sides[FIRST], by_sight, self.sides[SECOND], [table]
        )
        if len(sights) < len(self.sights):
            hands = self._face_up[0]
            values[:, self.sight_of[hands]] = self._face_up_payoffs(table).T * ends[hands]
        return values


def _sights(first: Hands) -> tuple[list[Seen], Array]:
    """Everything that the second player may see, in order, and which each hand shows."""
    rules = first.rules
    sight_of = np.zeros(len(first), dtype=np.intp)
    if not rules.second_sees:
        return [NOTHING], sight_of
    hands = np.flatnonzero(first.possible)
    open_cards = "cards" in rules.second_sees and first.counts is not None
    facts = [
        (score, size, first.cards[hand] if open_cards and score <= rules.target else None)
        for hand, score, size in zip(
            hands.tolist(), first.score[hands].tolist(), first.size[hands].tolist(), strict=True
        )
    ]
    seen = {fact: as_sight(shown(rules, *fact), rules) for fact in set(facts)}
    sights = sorted(set(seen.values()), key=lambda s: (bool(s.bust), s.total, s.size, s.cards))
    number = {sight: index for index, sight in enumerate(sights)}
    sight_of[hands] = [number[seen[fact]] for fact in facts]
    return sights, sight_of
