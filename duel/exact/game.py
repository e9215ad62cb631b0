"""A duel under some rules: both players' hands, what the second sees, and what plans are worth."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from duel.basics.arrays import Array, Bools, Floats, Ints
from duel.exact import descent
from duel.exact.census import SHOW_LESS, check_multisets, check_table, is_small
from duel.exact.coupling import Coupling, Independent, PairByPair, Side, cancels_badly
from duel.exact.hands import Hands, build_hands
from duel.exact.showdown import Showdown
from duel.exact.sights import FaceUp, list_sights
from duel.exact.sub_hands import SubHands
from duel.game.rules import Rules, check_two_players
from duel.game.seats import FIRST, SECOND, Seat
from duel.game.seen import NOTHING, Seen, shows_size
from duel.strategies.policy import Detail

_GAMES_KEPT = 4


class Game:
    """All that depends on the rules alone. `hands` and `sides` have an entry for each seat.

    A hidden game has one sight. With `exact`, values are Python integers, for fractions.
    The latest small games share their hands, sub-hands and `totals` with later ones.
    """

    def __init__(self, rules: Rules, detail: Detail = Detail.TOTAL, exact: bool = False) -> None:
        check_two_players(rules)
        self.rules = rules
        self.exact = exact
        self._is_kept = is_kept(rules)
        detail = detail if rules.infinite else Detail.CARDS
        self.hands = (_kept_hands if self._is_kept else _hands_by_seat)(rules, detail)
        self.showdown = Showdown(rules, self.hands)
        self.sides = tuple(map(Side, self.hands, self.showdown.outcome))
        self.sights, self.sight_of = list_sights(self.hands[FIRST])
        check_table(len(self.hands[SECOND]), len(self.sights), "a thing seen", SHOW_LESS)

    @cached_property
    def coupling(self) -> Coupling:
        """The quickest way to sum over the opponent's hands that keeps its digits."""
        if not self._by_sub_hands:
            return PairByPair() if self.rules.shared else Independent()
        sub_hands = _kept_sub_hands if self._is_kept else SubHands
        return sub_hands(self.hands[SECOND], self.hands[FIRST].longest, self.exact)

    @cached_property
    def _by_sub_hands(self) -> bool:
        return self.rules.shared and (self.exact or not cancels_badly(self.rules))

    def sights_of(self, seat: Seat) -> Sequence[Seen]:
        """Return all that a seat may have seen when it plays."""
        return self.sights if seat == SECOND else (NOTHING,)

    def sure_losses(self, seat: Seat) -> Bools:
        """Return where a seat loses for certain by standing, as [hand, sight]."""
        if seat == SECOND and (self.rules.second_sees or self.rules.bust_ends):
            return self._second_sure_losses
        return np.zeros((len(self.hands[seat]), 1), dtype=bool)

    @cached_property
    def _second_sure_losses(self) -> Bools:
        possible = self.hands[FIRST].possible
        showing = (np.flatnonzero(possible & (self.sight_of == n)) for n in range(len(self.sights)))
        return np.stack([self.showdown.standing(SECOND, hands).lost for hands in showing], axis=1)

    @cached_property
    def sure_wins(self) -> tuple[Bools, Ints]:
        """Where the second player, by standing, beats every hand that shows a sight.

        Sights fall into a few kinds: this is [kind, second player's hand], and each sight's kind.
        """
        first, second = self.sides
        best_shown = np.zeros(len(self.sights), dtype=np.intp)
        possible = first.hands.possible
        np.maximum.at(best_shown, self.sight_of[possible], first.outcome[possible])
        kinds, kind_of = np.unique(best_shown, return_inverse=True)
        wins = self.showdown.in_full(self.showdown.wins(SECOND), SECOND).astype(bool)
        return wins[kinds][:, second.outcome], kind_of

    @cached_property
    def _is_face_up(self) -> Bools:
        """Whether each sight is summed by `_face_up`. The coupling sums the others."""
        return np.array([seen.cards is not None and not self.exact for seen in self.sights])

    @cached_property
    def _part_of(self) -> Ints:
        """The place of each first hand's sight among the coupled ones; any place, if face up."""
        place: Ints = np.maximum((~self._is_face_up).cumsum() - 1, 0)
        return place[self.sight_of]

    @cached_property
    def _face_up(self) -> FaceUp:
        first, second = self.sides
        hands = np.flatnonzero(self._is_face_up[self.sight_of] & first.hands.possible)
        return FaceUp(first, hands, second)

    def values_for_first(self, ends: Array, used: Ints, tables: Sequence[Array]) -> list[Array]:
        """Return each table's mean given the first player's hand, as [hand, second's policy].

        `ends` is [second player's hand, plan], and `used` is [sight, policy] → plan. The first
        player's side of each table must have been through `over_bust` or `in_full`.
        """
        tables = [self.showdown.over_bust(table, SECOND) for table in tables]
        values = self._coupled_for_first(ends, used, tables)
        if self._is_face_up.any():
            hands = self._face_up.hands
            for value, table in zip(values, tables, strict=True):
                payoffs = self._face_up.payoffs(table)
                for policy, plans in enumerate(used[self.sight_of[hands]].T):
                    value[hands, policy] = np.einsum("fs,sf->f", payoffs, ends[:, plans])
        return values

    def _coupled_for_first(self, ends: Array, used: Ints, tables: Sequence[Array]) -> list[Array]:
        """Return `values_for_first`, except that face-up hands are yet to be filled in."""
        first, second = self.sides
        coupled, tables = used[~self._is_face_up], [table.T for table in tables]
        if not len(coupled):
            return [np.zeros((len(first.hands), used.shape[1])) for _ in tables]
        if used.shape[1] == 1:
            plans, met = ends[:, coupled[:, 0]], self.coupling.values_met
            return [met(second, plans, first, table, self._part_of)[:, None] for table in tables]
        # Several policies share most of their plans, so each plan meets every hand.
        needed = np.flatnonzero(np.bincount(coupled.ravel()))
        by_plan = self.coupling.values(second, ends[:, needed], first, tables)
        column = needed.searchsorted(coupled)  # [coupled sight, policy] → column of by_plan
        if len(column) == 1:
            return [value[:, column[0]] for value in by_plan]
        return [np.take_along_axis(value, column[self._part_of], axis=1) for value in by_plan]

    def descends(self, plans: int) -> bool:
        """Return whether a table of so many plans is best summed by `totals`."""
        alike = self.hands[FIRST] is self.hands[SECOND] and len(self.sights) == 1
        in_floats = self._by_sub_hands and not self.exact
        return alike and in_floats and descent.is_quicker(self.hands[FIRST], plans)

    def totals(self, ends: Floats, tables: Sequence[Array]) -> list[Floats]:
        """Return each table's mean, [first's plan, second's], for plans that the game `descends`.

        The tables are as for `values_for_first`. The result may be shared, so leave it as it is.
        """
        ready = np.array([self.showdown.over_bust(table, SECOND) for table in tables], dtype=float)
        if self._is_kept:
            return _kept_totals(self.rules, ends.tobytes(), ready.tobytes())
        return descent.totals(self.sides[FIRST], ends, list(ready))

    def values_for_second(self, ends: Floats, table: Array) -> Floats:
        """Return a table's mean given the second player's hand, split by sight: [hand, sight].

        `ends` is one plan of the first player. The second player's side of the table must have
        been through `over_bust` or `in_full`.
        """
        first, second = self.sides
        table = self.showdown.over_bust(table, FIRST)
        values = np.zeros((len(second.hands), len(self.sights)))
        if not self._is_face_up.all():
            plan = np.where(self._is_face_up[self.sight_of], 0, ends)
            by_part = self.coupling.values_by_part(first, plan, second, table, self._part_of)
            values[:, ~self._is_face_up] = by_part
        if self._is_face_up.any():
            hands = self._face_up.hands
            values[:, self.sight_of[hands]] = self._face_up.payoffs(table).T * ends[hands]
        return values


def is_kept(rules: Rules) -> bool:
    """Return whether a game is small enough to stay in memory for later calls."""
    return is_small(rules, with_busts=_compares_busts(rules) or bool(rules.second_sees))


def _compares_busts(rules: Rules) -> bool:
    return rules.both_bust == "closer" or rules.bust_ends


def _hands_by_seat(rules: Rules, detail: Detail) -> tuple[Hands, ...]:
    """Return each seat's hands. Busts are listed only where they are compared, or may be seen."""
    if shows_size(rules):
        detail = max(detail, Detail.SIZE)
    compared = _compares_busts(rules)
    if compared or not rules.second_sees:
        hands = build_hands(rules, detail, with_busts=compared)
        return hands, hands
    if not rules.infinite:
        check_multisets(rules, with_busts=True)  # refuse before any hand is built
    second = build_hands(rules, detail, with_busts=False)
    return build_hands(rules, detail, with_busts=True), second


_kept_hands = lru_cache(_GAMES_KEPT)(_hands_by_seat)
_kept_sub_hands = lru_cache(_GAMES_KEPT)(SubHands)


@lru_cache(_GAMES_KEPT)
def _kept_totals(rules: Rules, ends: bytes, tables: bytes) -> list[Floats]:
    """Return `descent.totals` for arrays given as bytes, which a cache can look up."""
    game = Game(rules)
    side, outcomes = game.sides[FIRST], game.showdown.anything + 1
    plans = np.frombuffer(ends).reshape(len(side.hands), -1)
    return descent.totals(side, plans, list(np.frombuffer(tables).reshape(-1, outcomes, outcomes)))
