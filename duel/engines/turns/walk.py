"""Runs the sweeps over some openings, and gives them more room as the tree grows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.engines.exact.listing import GONE
from duel.engines.turns.game import Entrant, TurnGame
from duel.engines.turns.sweep_down import (
    BYTES,
    CUT_WEIGHT,
    CUTS,
    FIGURES,
    LINKS,
    SWEEPS,
    VISIT,
    VISITS,
    WEIGHT_UNIT,
    WORK,
    Visits,
    sweep_down,
)
from duel.engines.turns.sweep_up import make_scratch, sweep_own_reach, sweep_up
from duel.engines.turns.tails import Lean
from duel.engines.turns.tree import NODE, NODES, SLOTS, Tree, index_nodes, mark_losses
from duel.game.charts import NONE, Opening
from duel.game.rules import FIRST, SEAT_NAMES, SECOND, Seat, by_seat, other_seat
from duel.game.state import HIT, STAND

MOST_BYTES = 300 * 10**6  # a tree of this size grows no further, whatever the machine
TREMBLE = 1.0  # the weight of a move that I do not make, where I am looking for a better one
_NO_TAILS = np.zeros((2, 2, 2, 0, 0))
_SLOT_BYTES = 24  # its chance of standing, and a worth for each action
_LEARNING_BYTES = 32  # and in a search, a regret and a count for each
_FIRST_NODES = 4_096
_COARSEST, _FINEST = 2e-2, 1e-15  # thresholds of the cut
_TRIAL = 6  # each trial of a threshold should make a tree this many times as large


class Choices(NamedTuple):
    """The choices that a seat may face. Each array has an entry for each of them."""

    slot: Ints
    node: Ints
    hand: Ints
    sight: Ints  # its place in `TurnGame.sights`
    can_be_answered: Bools  # whether the other player may yet draw


class Walk:
    """A public tree, with both seats' chances of standing in it.

    `down` picks the seat that the other methods speak of, which must not play a mixture.
    """

    def __init__(
        self,
        game: TurnGame,
        openings: tuple[Opening, ...],
        entrants: Sequence[Entrant],
        *,
        by_reach: bool = True,
        path: Sequence[int] = (),
        focus: int = NONE,
    ) -> None:
        self.game, self.layout, self.openings = game, game.layout, openings
        self.players = entrants[FIRST].player, entrants[SECOND].player
        self._entrants = entrants
        self.deals = game.deals(openings)
        self.work = 0  # of all its sweeps down, in units that are the same on every machine
        self._roots = np.zeros(len(openings), dtype=NODE)
        hidden = sum(game.dealt_hidden)
        self._roots["chance"] = self.deals.in_one_order / self.layout.scale**hidden
        # Rolls of 1 3 and of 2 2 are one hand, but not as likely, so they must not share a node.
        self._roots["merge_key"] = np.arange(len(openings))
        for seat, name in enumerate(SEAT_NAMES):
            lines = entrants[seat].first_lines
            self._roots[f"{name}_hidden"] = game.dealt_hidden[seat]
            self._roots[f"{name}_up"] = self.deals.face_up[seat]
            self._roots[f"{name}_line"] = [lines.get(opening, NONE) for opening in openings]
        kinds = len(self.players[FIRST].weights), len(self.players[SECOND].weights)
        self._scratch = make_scratch(
            max(game.hands.levels[max(self.layout.face_down)].stop, len(self.layout.copies))
        )
        shared_slots = max(kinds) * self.layout.most_parts  # of all nodes without a choice
        nodes = _FIRST_NODES + 2 * len(openings)
        figures = 8 * shared_slots * (self.layout.stand_move + 1 + len(openings)) + 16 * nodes
        self.tree = Tree(
            used=np.array([0, shared_slots]),
            kinds=kinds,
            node=np.zeros(nodes, dtype=NODE),
            child=np.zeros((nodes, self.layout.stand_move + 1), dtype=np.int32),
            lookup=np.full(2 * nodes, NONE, dtype=np.int32),
            stand=np.zeros(figures),
        )
        self.tree.stand[:shared_slots] = 1
        self.sweep = Visits(
            seat=FIRST,
            by_reach=by_reach,
            threshold=0.0,
            tremble=0.0,
            light=False,
            most_bytes=MOST_BYTES,
            slot_bytes=_SLOT_BYTES + (0 if by_reach else _LEARNING_BYTES),
            path=np.array(path, dtype=np.intp),
            focus=focus,
            used=np.zeros(SWEEPS + 1, dtype=np.intp),
            visit=np.zeros(nodes, dtype=VISIT),
            link=np.zeros(nodes, dtype=np.uint32),
            figures=np.zeros(figures),
        )
        self.worth = np.zeros((0, 2))  # [slot, action], as the last sweep up left it

    @classmethod
    def against(
        cls,
        game: TurnGame,
        openings: tuple[Opening, ...],
        seat: Seat,
        opponent: Entrant,
        player: Entrant,
        path: Sequence[int] = (),
        focus: int = NONE,
    ) -> "Walk":
        """A walk for a seat, yet to be swept. A best reply is looked for from the `player` on."""
        walk = cls(game, openings, by_seat(seat, player, opponent), path=path, focus=focus)
        walk.sweep = walk.sweep._replace(seat=seat)
        return walk

    @property
    def nodes(self) -> Array:
        return self.tree.node[: self.tree.used[NODES]]

    @property
    def stand(self) -> Floats:
        return self.tree.stand[: self.tree.used[SLOTS]]

    @property
    def visits(self) -> Array:
        return self.sweep.visit[: self.sweep.used[VISITS]]

    @property
    def is_cut(self) -> bool:
        return bool(self.sweep.used[CUTS])

    @property
    def cut_weight(self) -> float:
        return float(self.sweep.used[CUT_WEIGHT]) / WEIGHT_UNIT

    @property
    def fullness(self) -> float:
        """The share of its room that the tree takes."""
        return max(float(self.sweep.used[BYTES]), 1) / MOST_BYTES

    def down(self, seat: Seat, threshold: float, tremble: float, light: bool = False) -> int:
        """Visit what the other seat reaches, but for draws that weigh too little. Return the work.

        Weights are shares of the walk's openings. See `Visits` for the rest.
        """
        other, reach = other_seat(seat), self.deals.reach
        self.sweep = self.sweep._replace(
            seat=seat, threshold=float(threshold), tremble=float(tremble), light=light
        )
        self.sweep.used[:SWEEPS] = 0
        self.sweep.used[SWEEPS] += 1
        theirs = [weight * reach[other] for weight in self.players[other].weights]
        start = self._roots, np.hstack([*theirs, reach[seat] / self.deals.chance.sum()])
        stop = sweep_down(self.layout, self.players, self.tree, self.sweep, *start, 0)
        while stop != NONE:
            self._grow()
            stop = sweep_down(self.layout, self.players, self.tree, self.sweep, *start, stop)
        self.work += (work := int(self.sweep.used[WORK]))
        return work

    def refine(
        self, work: float, tremble: float = 0.0, finest: float = _FINEST, start: float = math.inf
    ) -> "Walk":
        """Sweep down ever finer trees, until nothing is cut or about so much work is done."""
        threshold, budget = (
            max(min(start, _COARSEST / len(self.openings)), finest),
            self.work + work,
        )
        before = None
        while True:
            last = self.down(self.sweep.seat, threshold, tremble)
            room = min((budget - self.work) / last, 0.7 / self.fullness)
            if not self.is_cut or threshold <= finest or room < 1.5:
                return self
            # The size goes as a power of the threshold, and that power falls as the tree grows.
            power = math.log(last / before[0]) / math.log(before[1] / threshold) if before else 1
            before, growth = (last, threshold), room if room < 2 * _TRIAL else _TRIAL
            threshold = max(threshold / growth ** (1 / max(power, 0.3)), finest)

    def up(self, table: Array | None = None, best: bool = False, lean: Lean = Lean.ROUGH) -> float:
        """Return what the seat gains in these openings, times their chance.

        A `table` from `Showdown` takes the place of its gain. With `best`, it plays a best reply.
        """
        seat = self.sweep.seat
        table = self.game.gains[seat] if table is None else table
        gain = np.ascontiguousarray(table.T if seat == FIRST else table, dtype=float)
        if not self.is_cut:
            return self.up_with(gain, (_NO_TAILS, _NO_TAILS), best)
        mine, theirs = self._entrants[seat], self._entrants[other_seat(seat)]
        tails = self.game.tails(gain, lean, seat, theirs, None if best else mine)
        return self.up_with(gain, tails, best)

    def up_with(self, gain: Floats, tails: tuple[Floats, Floats], best: bool = False) -> float:
        """As `up`, given the tables that `sweep_up` takes."""
        self.worth = grown(self.worth, len(self.tree.stand))
        sweep_up(
            self.layout,
            self.players,
            self.tree,
            self.sweep,
            gain,
            tails,
            best,
            self.worth,
            self._scratch,
        )
        return float(self.by_opening().sum())

    def by_opening(self) -> Floats:
        """What the last sweep up found in each opening, times its chance."""
        values = self.sweep.figures[self._root_values] * self.deals.reach[self.sweep.seat]
        return values.sum(axis=1)  # type: ignore[no-any-return]

    @property
    def _root_values(self) -> Ints:
        """[opening, my hidden part] → where its value is among the sweep's figures."""
        parts = self.deals.reach[self.sweep.seat].shape[1]
        return np.asarray(self.visits["value"][: len(self.openings), None] + np.arange(parts))

    def own_reach(self) -> tuple[Floats, Floats]:
        """The chance that the seat's own moves lead to each slot, summed over orders.

        Beside it, the same for each visit, laid out like the sweep's values.
        """
        own, by_slot = np.zeros(self.sweep.used[FIGURES]), np.zeros(len(self.stand))
        own[self._root_values] = self.deals.reach[self.sweep.seat]
        sweep_own_reach(self.layout, self.tree, self.sweep, own, by_slot)
        return by_slot, own

    def margins(self, slots: Ints) -> Floats:
        """What standing gains over drawing at these slots, by the last sweep up."""
        worth: Floats = self.worth[slots]
        return worth[:, STAND] - worth[:, HIT]

    def choices(self, slots: Ints) -> Choices:
        """The choices at these slots, which are all of one seat that plays no mixture."""
        layout, nodes = self.layout, self.nodes
        choosing = np.flatnonzero(nodes["slot"])  # their slots are in the same order
        node = choosing[nodes["slot"][choosing].searchsorted(slots, side="right") - 1]
        seat = int(nodes["mover"][node[0]]) if len(node) else FIRST
        mine, theirs = SEAT_NAMES[seat], SEAT_NAMES[other_seat(seat)]
        part = layout.first_of_size[nodes[f"{mine}_hidden"][node]] + slots - nodes["slot"][node]
        hand = layout.whole[seat][nodes[f"{mine}_up"][node], part]
        real = (hand != GONE) & layout.may_draw[hand]
        node, sight = node[real], layout.visible[nodes[f"{theirs}_up"][node[real]]]
        return Choices(slots[real], node, hand[real], sight, nodes["stands"][node] == 0)

    def reached(self) -> tuple[Choices, Floats]:
        """The choices that the seat's own moves lead to, and the chance of those moves."""
        reach, _ = self.own_reach()
        choices = self.choices(np.flatnonzero(reach))
        return choices, reach[choices.slot]

    def slots_of(self, nodes: Ints, seat: Seat) -> tuple[Ints, Ints]:
        """All the slots of these nodes, at which the seat moves; and how many each has."""
        hidden = self.nodes[f"{SEAT_NAMES[seat]}_hidden"][nodes]
        lengths = np.diff(self.layout.first_of_size)[hidden]
        return np.add(*runs(self.nodes["slot"][nodes].astype(np.intp), lengths)), lengths

    def hands_at(self, nodes: Ints, seat: Seat) -> tuple[Ints, Ints, Ints]:
        """For each hidden part of a seat at each of these nodes: which node, part and hand."""
        hidden, up = (self.nodes[f"{SEAT_NAMES[seat]}_{part}"][nodes] for part in ("hidden", "up"))
        first = self.layout.first_of_size[hidden]
        at, part = runs(np.arange(len(nodes)), self.layout.first_of_size[hidden + 1] - first)
        return at, part, self.layout.whole[seat][up[at], first[at] + part]

    def sure_losses(self, seat: Seat) -> Array:
        """[slot] → SAFE, BEHIND or LOST, for the seat's slots: see `mark_losses`."""
        game, other = self.game, other_seat(seat)
        full = game.hands.levels[self.layout.face_down[other]]
        allowed = np.zeros((len(self.nodes), full.stop - full.start), dtype=bool)
        beaten = np.ascontiguousarray(game.showdown.wins(other).swapaxes(0, other) > 0)
        marks, by_depth = np.zeros(len(self.stand), dtype=np.uint8), self.nodes["depth"].argsort()
        held = game.may_hold[other]
        mark_losses(self.layout, self.tree, seat, by_depth, held, beaten, allowed, marks)
        return marks

    def _grow(self) -> None:
        """Double each array that is over half full."""
        tree, sweep = self.tree, self.sweep

        def roomy(array: Array, used: int) -> Array:
            return grown(array, len(array) * (2 if 2 * used >= len(array) else 1), used)

        self.tree = tree._replace(
            node=roomy(tree.node, tree.used[NODES]),
            child=roomy(tree.child, tree.used[NODES]),
            stand=roomy(tree.stand, tree.used[SLOTS]),
        )
        if (nodes := len(self.tree.node)) > len(tree.node):
            self.tree = self.tree._replace(lookup=np.full(2 * nodes, NONE, dtype=np.int32))
            index_nodes(self.tree)
        self.sweep = sweep._replace(
            visit=roomy(sweep.visit, sweep.used[VISITS]),
            link=roomy(sweep.link, sweep.used[LINKS]),
            figures=roomy(sweep.figures, sweep.used[FIGURES]),
        )


def grown(array: Array, length: int, used: int | None = None) -> Array:
    """The array, made so long if it is shorter. Only so many entries are `used`, if not all."""
    if len(array) >= length:
        return array
    longer = np.zeros((length, *array.shape[1:]), dtype=array.dtype)  # untouched, it takes no room
    kept = array[:used]
    longer[: len(kept)].view(np.uint8)[:] = kept.view(np.uint8)  # numpy copies records slowly
    return longer


def runs(items: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Each item so many times, and beside them a count from 0 for each item."""
    starts = lengths.cumsum(dtype=np.intp) - lengths
    return items.repeat(lengths), np.arange(int(lengths.sum())) - starts.repeat(lengths)
