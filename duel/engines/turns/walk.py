"""Runs the sweeps over one opening, and gives them more room as the tree grows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.core.errors import TooLargeError
from duel.core.messages import setting
from duel.engines.exact.listing import CAP_CARDS, FEWER_VALUES, GONE, LOWER_TARGET
from duel.engines.turns.game import Entrant, TurnGame
from duel.engines.turns.sweeps import (
    FIGURES,
    LINKS,
    SWEEPS,
    VISIT,
    VISITS,
    Visits,
    make_scratch,
    sweep_down,
    sweep_own_reach,
    sweep_up,
)
from duel.engines.turns.tree import NODE, NODES, SLOTS, Tree, index_nodes
from duel.game.charts import NONE, Opening
from duel.game.rules import FIRST, SEAT_NAMES, SECOND, Seat, other_seat
from duel.game.state import HIT, STAND

_FIRST_NODES = 4_096
_SLOT_BYTES = 24  # its chance of standing, and a worth for each action
_LEARNING_BYTES = 32  # and in a search, a regret and a count for each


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
        opening: Opening,
        entrants: Sequence[Entrant],
        *,
        by_reach: bool = True,
        path: Sequence[int] = (),
    ) -> None:
        self.game, self.layout, self.opening = game, game.layout, opening
        self.players = entrants[FIRST].player, entrants[SECOND].player
        self._root = game.root(opening, entrants)
        self._slot_bytes = _SLOT_BYTES + (0 if by_reach else _LEARNING_BYTES)
        self.most_bytes = game.bytes_for_a_tree
        kinds = len(self.players[FIRST].weights), len(self.players[SECOND].weights)
        self._root_reach = [game.root_reach(opening, seat) for seat in (FIRST, SECOND)]
        self._scratch = make_scratch(max(len(game.place), len(self.layout.copies)))
        must_stand = (
            max(kinds) * self.layout.most_parts
        )  # the slots that nodes without a choice share
        nodes = _FIRST_NODES
        figures = 8 * must_stand * (self.layout.stand_move + 1) + 16 * nodes
        self._check_size(nodes, figures, nodes, figures)
        self.tree = Tree(
            used=np.array([0, must_stand]),
            kinds=kinds,
            node=np.zeros(nodes, dtype=NODE),
            child=np.full((nodes, self.layout.stand_move + 1), NONE, dtype=np.int32),
            lookup=np.full(2 * nodes, NONE, dtype=np.int32),
            stand=np.ones(figures),
        )
        self.sweep = Visits(
            seat=FIRST,
            by_reach=by_reach,
            endings=0,
            light=False,
            path=np.array(path, dtype=np.intp),
            used=np.zeros(4, dtype=np.intp),
            visit=np.zeros(nodes, dtype=VISIT),
            link=np.zeros(nodes, dtype=np.uint32),
            figures=np.zeros(figures),
        )
        self.worth = np.zeros((0, 2))  # [slot, action], as the last sweep up left it

    @classmethod
    def against(
        cls,
        game: TurnGame,
        opening: Opening,
        seat: Seat,
        opponent: Entrant,
        player: Entrant | None = None,
        path: Sequence[int] = (),
        light: bool = False,
    ) -> "Walk":
        """A walk that has been swept down for a seat. A best reply needs no `player`."""
        entrants = [opponent] * 2
        entrants[seat] = player or game.bystander
        walk = cls(game, opening, entrants, path=path)
        walk.down(seat, light)
        return walk

    @property
    def nodes(self) -> Array:
        return self.tree.node[: self.tree.used[NODES]]

    @property
    def stand(self) -> Floats:
        return self.tree.stand[: self.tree.used[SLOTS]]

    def remember(self, draws: int) -> None:
        """With whole turns, tell the first player's orders of drawing apart by so many last cards.

        Call it before the first sweep. The second player cannot then use the rest of the order.
        """
        self.sweep = self.sweep._replace(endings=self.layout.stand_move**draws)

    def down(self, seat: Seat, light: bool = False) -> None:
        """Visit all that the other seat reaches, whatever this seat does; see `Sweep.light`."""
        other = other_seat(seat)
        self.sweep = self.sweep._replace(seat=seat, light=light)
        self.sweep.used[:SWEEPS] = 0
        self.sweep.used[SWEEPS] += 1
        start = self._root, np.outer(self.players[other].weights, self._root_reach[other]).ravel()
        stop = sweep_down(self.layout, self.players, self.tree, self.sweep, *start, 0)
        while stop != NONE:
            self._grow()
            stop = sweep_down(self.layout, self.players, self.tree, self.sweep, *start, stop)

    def up(self, table: Array | None = None, best: bool = False) -> float:
        """Return what the seat gains in this opening, times the chance of the opening.

        A `table` from `Showdown` takes the place of its gain. With `best`, it plays a best reply.
        """
        seat = self.sweep.seat
        table = self.game.gains[seat] if table is None else table
        gain = np.ascontiguousarray(table.T if seat == FIRST else table, dtype=float)
        self.worth = grown(self.worth, len(self.tree.stand))
        sweep_up(self.layout, self.tree, self.sweep, gain, best, self.worth, self._scratch)
        return float(self.sweep.figures[self._root_values] @ self._root_reach[seat])

    @property
    def _root_values(self) -> slice:
        """Where the root's values are among the sweep's figures."""
        first = int(self.sweep.visit["value"][0])
        return slice(first, first + len(self._root_reach[self.sweep.seat]))

    def own_reach(self) -> Floats:
        """[slot] → the chance that the seat's own moves lead there, summed over orders."""
        own, by_slot = np.zeros(self.sweep.used[FIGURES]), np.zeros(len(self.stand))
        own[self._root_values] = self._root_reach[self.sweep.seat]
        sweep_own_reach(self.layout, self.tree, self.sweep, own, by_slot)
        return by_slot

    def margins(self, slots: Ints) -> Floats:
        """What standing gains over drawing at these slots, by the last sweep up."""
        worth: Floats = self.worth[slots]
        return worth[:, STAND] - worth[:, HIT]

    def choices(self, seat: Seat) -> Choices:
        layout, nodes = self.layout, self.nodes
        mine, theirs = SEAT_NAMES[seat], SEAT_NAMES[other_seat(seat)]
        moving = np.flatnonzero((nodes["mover"] == seat) & (nodes["slot"] > 0))
        first = layout.first_of_size[nodes[f"{mine}_hidden"][moving]]
        parts = layout.first_of_size[nodes[f"{mine}_hidden"][moving] + 1] - first
        node, part = runs(moving, parts)
        hand = layout.whole[seat][nodes[f"{mine}_up"][node], first.repeat(parts) + part]
        real = np.flatnonzero((hand != GONE) & layout.may_draw[hand])
        node = node[real]
        sight = layout.visible[nodes[f"{theirs}_up"][node]]
        slot = nodes["slot"][node] + part[real]
        return Choices(slot, node, hand[real], sight, nodes["stands"][node] == 0)

    def sure_losses(self, seat: Seat, choices: Choices) -> tuple[Bools, Bools]:
        """The choices at which the seat is beaten, whatever the other player holds face down.

        Beside them, those among them at which a stand ends the hand.
        """
        other, nodes = other_seat(seat), self.nodes
        at, node_of = np.unique(choices.node, return_inverse=True)
        up, hidden = (nodes[f"{SEAT_NAMES[other]}_{part}"][at] for part in ("up", "hidden"))
        shown = np.column_stack([up, hidden, self._drew_on(other)[at]])
        as_bytes = shown.view(f"V{shown.itemsize * shown.shape[1]}").ravel()
        _, firsts, case_of = np.unique(as_bytes, return_index=True, return_inverse=True)
        lost = np.zeros((len(firsts), len(self.game.hands)), dtype=bool)
        may_draw = np.zeros(len(firsts), dtype=bool)
        for case, (face_up, cards, *bits) in enumerate(shown[firsts].tolist()):
            lost[case], may_draw[case] = self.game.sure_losses(seat, face_up, cards, bytes(bits))
        cases = case_of[node_of]
        found = lost[cases, choices.hand]
        return found, found & ~(choices.can_be_answered & may_draw[cases])

    def _drew_on(self, seat: Seat) -> Array:
        """[node] → a bit for each full hidden part on which the seat could draw as it did.

        The order of the draws counts: 5 and then 1 needs a hole card that leaves room beside the 5.
        """
        layout, nodes = self.layout, self.nodes
        held = layout.whole[seat][:, self.game.hands.levels[layout.face_down[seat]]]
        draws = np.packbits((held != GONE) & layout.may_draw[held], axis=1)
        allowed = np.zeros((len(nodes), draws.shape[1]), dtype=np.uint8)
        allowed[0] = 255
        depth, up = nodes["depth"].copy(), nodes[f"{SEAT_NAMES[seat]}_up"]
        for level in range(depth.max()):
            parents = np.flatnonzero(depth == level)
            rows, moves = np.nonzero(self.tree.child[parents] != NONE)
            parents = parents[rows]
            drew = (nodes["mover"][parents] == seat) & (moves < layout.hidden_draw)
            bits = allowed[parents]
            bits[drew] &= draws[up[parents[drew]]]
            np.bitwise_or.at(allowed, self.tree.child[parents, moves], bits)
        return allowed

    def _grow(self) -> None:
        """Double each array that is over half full."""
        tree, sweep = self.tree, self.sweep

        def room(array: Array, used: int) -> int:
            return len(array) * (2 if 2 * used >= len(array) else 1)

        nodes, slots = room(tree.node, tree.used[NODES]), room(tree.stand, tree.used[SLOTS])
        visits = room(sweep.visit, sweep.used[VISITS])
        figures = room(sweep.figures, sweep.used[FIGURES])
        self._check_size(nodes, slots, visits, figures)
        self.tree = tree._replace(
            node=grown(tree.node, nodes),
            child=grown(tree.child, nodes, NONE),
            stand=grown(tree.stand, slots),
        )
        if nodes > len(tree.node):
            self.tree = self.tree._replace(lookup=np.full(2 * nodes, NONE, dtype=np.int32))
            index_nodes(self.tree)
        self.sweep = sweep._replace(
            visit=grown(sweep.visit, visits),
            link=grown(sweep.link, room(sweep.link, sweep.used[LINKS])),
            figures=grown(sweep.figures, figures),
        )

    def _check_size(self, nodes: int, slots: int, visits: int, figures: int) -> None:
        node_bytes = NODE.itemsize + 4 * (self.layout.stand_move + 3)
        needed = (
            nodes * node_bytes + slots * self._slot_bytes + visits * VISIT.itemsize + figures * 8
        )
        if needed > self.most_bytes:
            raise TooLargeError(
                "This game is too large to solve exactly in the "
                f"{self.game.bytes_for_a_tree / 1e9:.1f} GB of memory that each core has.",
                hint=[
                    LOWER_TARGET,
                    FEWER_VALUES,
                    CAP_CARDS,
                    *(
                        []
                        if self.game.rules.stand_is_final
                        else ["Or set " + setting("stand_is_final", True) + "."]
                    ),
                    "Limits can still be scored, and be the opponent in place of optimal.",
                ],
            )


def grown(array: Array, length: int, fill: int = 0) -> Array:
    """The array, made so long if it is shorter."""
    if len(array) >= length:
        return array
    longer = np.zeros((length, *array.shape[1:]), dtype=array.dtype)  # untouched, it takes no room
    longer[: len(array)] = array
    if fill:
        longer[len(array) :] = fill
    return longer


def runs(items: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Each item so many times, and beside them a count from 0 for each item."""
    starts = lengths.cumsum(dtype=np.intp) - lengths
    return items.repeat(lengths), np.arange(int(lengths.sum())) - starts.repeat(lengths)
