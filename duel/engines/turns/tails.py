"""What a draw is worth where the tree is cut: a rough figure, and bounds on it.

See "The cut" in docs/background/turns.md.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE
from duel.engines.turns.layout import Layout
from duel.game.rules import Seat, other_seat

_RARELY = 1e-9  # no hand, and no stand or draw that the rules allow, is ruled out
_STANDS_FROM = 0.8  # of the target, in a rough figure
_DRAWS_AHEAD = 4  # by each player. Looking further tightens the bounds by next to nothing.
_MOST_CELLS = 10**7  # pairs of kinds, times card values
SAFE, BUSTS = range(2)


class Lean(IntEnum):
    """Which figure a cut draw gets."""

    LEAST = -1
    ROUGH = 0
    MOST = 1


class Range(NamedTuple):
    low: Array
    high: Array


class Tails:
    """Tables of what a draw is worth to me, given my `gain` as [their outcome, mine].

    Their axes are [whether the draw is mine, whether the other of us has stood for good, SAFE or
    BUSTS, their kind, my kind]. The worth is SAFE, plus the chance of a bust times BUSTS.
    """

    def __init__(self, hands: Hands, layout: Layout, outcomes: int) -> None:
        self.hands, self.layout, self.outcomes = hands, layout, outcomes
        self.kind = layout.kind.astype(np.intp)
        self._by_kind = np.argsort(self.kind, kind="stable")
        self._starts = self.kind[self._by_kind].searchsorted(np.arange(self.kind.max() + 1))
        self.example = self._by_kind[self._starts]  # a hand of each kind

    def rough(self, gain: Floats) -> Floats:
        """Both go on by a limit, each as if alone with the deck."""
        return self._by_ends(gain, np.matmul)

    def whatever_is_played(self, gain: Floats) -> Floats:
        """The most: each hand ends wherever suits me best."""
        return self._by_ends(gain, _best_of)

    def _by_ends(self, gain: Floats, value: Callable[[Floats, Floats], Floats]) -> Floats:
        stands, plays_on, draws, busts = self._ends
        tails = np.zeros((2, 2, 2, len(stands), len(stands)))
        for mine, stood, case in np.ndindex(tails.shape[:3]):
            is_over = stood or (case == BUSTS and self.layout.bust_ends)
            drawer, watcher = busts if case == BUSTS else draws, stands if is_over else plays_on
            theirs, own = (watcher, drawer) if mine else (drawer, watcher)
            tails[mine, stood, case] = value(own, value(theirs, gain).T).T
        tails[:, :, BUSTS] -= tails[:, :, SAFE]
        return tails

    @cached_property
    def _ends(self) -> tuple[Floats, ...]:
        """[kind, outcome] → its chance: for one who stands, plays on, draws safely, or busts.

        It is above 0 wherever some play can lead there, whatever the limit does.
        """
        hands, layout, kind, kinds = self.hands, self.layout, self.kind, len(self.example)
        often = np.maximum(hands.forward(np.zeros((len(hands), 1))).arrives[:, 0], _RARELY)
        parent, rank = np.nonzero((hands.child != GONE) & hands.chooses[:, None])
        child = hands.child[parent, rank]
        chance = often[parent] * hands.copies_left[parent, rank] / hands.cards_left[parent]
        steps = np.zeros((2, kinds, kinds))  # [SAFE or BUSTS, kind, the kind after a card]
        np.add.at(steps, (layout.bust[child] * BUSTS, kind[parent], kind[child]), chance)
        stands = np.eye(self.outcomes)[layout.outcome[self.example]]
        draws = hands.score[self.example] < _STANDS_FROM * hands.rules.highest
        step = np.where(draws, 1 - _RARELY, _RARELY)[:, None] * _as_shares(steps.sum(axis=0))
        plays_on = (1 - step.sum(axis=1, keepdims=True)) * stands
        for _ in range(len(hands.levels).bit_length()):  # each doubles the draws that are counted
            plays_on, possible = plays_on + step @ plays_on, np.sign(step)
            step = np.maximum(step @ step, 1e-30 * (possible @ possible > 0))  # none may underflow
        return (
            stands,
            plays_on,
            _as_shares(steps[SAFE]) @ plays_on,
            _as_shares(steps[BUSTS]) @ stands,
        )

    def by_usual_play(
        self, gain: Floats, seat: Seat, theirs: Floats, mine: Floats | None
    ) -> Floats:
        """The most, if both keep to chances of standing given as [part of a mixture, sight, hand].

        With none of `mine`, I may play in any way. It is worked out as if I saw their cards, and
        could pick whatever the kinds of the two hands leave open: the cards that are gone, the
        part of a mixture, and the totals that show.
        """
        layout, tails = self.layout, self.whatever_is_played(gain)
        if not layout.kinds_tell_all or len(self.example) ** 2 * len(layout.copies) > _MOST_CELLS:
            return tails
        hits = self._hitting(theirs, seat), self._hitting(mine, other_seat(seat))
        settled = gain[layout.outcome[self.example]][:, layout.outcome[self.example]]
        declared = layout.bust[self.example] & layout.bust_ends
        is_over, drawers = declared[:, None] | declared, self._drawers
        # [whether I move, whether the last stand still counts, their kind, my kind]
        most = np.tile(np.where(is_over, settled, gain.max()), (2, 2, 1, 1))
        for _ in range(_DRAWS_AHEAD):
            for stood, my_move in ((1, 0), (1, 1), (0, 0), (0, 1)):
                alone = bool(stood and layout.stand_is_final)
                after = (
                    most[1 - my_move, 0] if layout.alternate and not alone else most[my_move, stood]
                )
                turn = np.transpose if my_move else np.asarray  # to and from [drawer, watcher]
                tail = (
                    turn(tails[my_move, int(alone), SAFE]),
                    turn(tails[my_move, int(alone), BUSTS]),
                )
                hit = self._tighten(*tail, turn(after))
                value = turn((settled if stood else most[1 - my_move, 1]).copy())
                lead = hit - value[drawers]
                value[drawers] += lead * np.where(lead > 0, hits[my_move].high, hits[my_move].low)
                most[my_move, stood] = np.where(is_over, settled, turn(value))
        return tails

    def _tighten(self, safe: Floats, busts: Floats, after: Floats) -> Floats:
        """Lower a tail where the values `after` the card allow. Return the most that it is worth.

        With vₖ the value after the k-th rank, a draw is worth v₀ + Σₖ P(k or higher) (vₖ − vₖ₋₁).
        """
        drawers, (low, high) = self._drawers, self._rank_or_higher
        rows, busting = np.arange(len(drawers)), self.layout.busting[self.example[drawers]]
        rises = np.diff(after[self._child], axis=1, prepend=0, append=0)
        rises[:, -1] = 0  # past the last rank
        jump = rises[rows, busting]
        rises[rows, busting] = 0  # the sweeps know the chance of a bust exactly
        rest = (rises * np.where(rises > 0, high, low)).sum(axis=1)
        low, high = low[rows, busting], high[rows, busting]
        is_lower = rest - safe[drawers] + (low + high) / 2 * (jump - busts[drawers]) < 0
        safe[drawers] = rest = np.where(is_lower, rest, safe[drawers])
        busts[drawers] = jump = np.where(is_lower, jump, busts[drawers])
        return rest + jump * np.where(jump > 0, high, low)

    @cached_property
    def _drawers(self) -> Ints:
        return np.flatnonzero(self.hands.chooses[self.example])

    @cached_property
    def _child(self) -> Ints:
        """[drawer, rank] → the kind after that card. Where none can come, a neighbour stands in."""
        child = self.hands.child
        kinds: Ints = self._range(np.where(child == GONE, GONE, self.kind[child])).high[
            self._drawers
        ]
        for ranks in (kinds.T, kinds.T[::-1]):
            for before, after in pairwise(ranks):
                after[after == GONE] = before[after == GONE]
        return kinds

    @cached_property
    def _rank_or_higher(self) -> Range:
        """[drawer, rank, watcher] → the chance that the card is of that rank or a higher one."""
        layout, held = self.layout, self._range(self.layout.counts_from.astype(float))
        most, least = (
            layout.copies_from[:, None]
            - layout.own_draws * gone[self._drawers, :, None]
            - layout.other_draws * gone.T
            for gone in held
        )
        low = np.clip(least / np.maximum(most[:, :1], 1), 0, 1)
        high = np.clip(most / np.maximum(least[:, :1], 1), 0, 1)
        low[:, 0] = high[:, 0] = 1
        return Range(low, high)

    def _hitting(self, stands: Floats | None, watcher: Seat) -> Range:
        """[drawer, watcher] → the chance of a hit, at any sight that the watcher may show."""
        if stands is None:
            return Range(np.zeros(1), np.ones(1))
        low = self._range(1 - stands.max(axis=0).T).low[self._drawers]
        high = self._range(1 - stands.min(axis=0).T).high[self._drawers]
        is_held = self.layout.whole[watcher] != GONE
        is_held[1:, : self.layout.first_of_size[self.layout.face_down[watcher]]] = False
        face_up, hidden = np.nonzero(is_held)  # a card shows only once all are hidden that may be
        shows = np.zeros((len(self.example), stands.shape[1]), dtype=bool)
        sight = np.minimum(self.layout.visible[face_up], stands.shape[1] - 1)
        shows[self.kind[self.layout.whole[watcher][face_up, hidden]], sight] = True
        return Range(-_best_of(shows, -low.T).T, _best_of(shows, high.T).T)

    def _range(self, by_hand: Array) -> Range:
        """The least and the most of some figures, over the hands of each kind."""
        ends = (
            each.reduceat(by_hand[self._by_kind], self._starts) for each in (np.minimum, np.maximum)
        )
        return Range(*ends)


def _as_shares(rows: Floats) -> Floats:
    sums: Floats = np.maximum(rows.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    return rows / sums


def _best_of(possible: Array, table: Floats) -> Floats:
    """For each row of `possible`, the highest of the table's rows that it marks."""
    packed = np.ascontiguousarray(np.packbits(possible > 0, axis=1))
    _, firsts, case_of = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
    lowest = table.min(initial=0)
    best = [table[row > 0].max(axis=0, initial=lowest) for row in possible[firsts]]
    rows: Floats = np.array(best)[case_of]
    return rows
