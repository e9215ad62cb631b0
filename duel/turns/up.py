"""The sweep back up the public tree, which values each visit.

A visit gets a value for each hidden part of mine: my gain, times the chance of all the cards in one
order and of the other player's moves.
"""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.exact.listing import GONE
from duel.game.state import HIT, STAND
from duel.simulation.compiling import compiled, inner
from duel.strategies.script import NONE
from duel.turns.down import VISITS, Sweep
from duel.turns.layout import Layout
from duel.turns.tree import Record, Tree, copies_left, draws_face_down, face_up, hidden_parts


class Scratch(NamedTuple):
    """Room to work in. Each array is long enough for every rank, and for every hidden part."""

    my_left: Ints  # [rank] → the copies in my deck, less the face-up cards
    their_left: Ints
    my_ways: Floats  # [hidden part] → the ways to draw it in one order
    their_ways: Floats
    settled: Floats
    held: Floats  # 1 if I can hold it
    bust: Floats  # 1 if I am bust with it
    my_outcome: Array


def make_scratch(length: int) -> Scratch:
    left, figures = np.zeros((2, length), dtype=np.intp), np.zeros((5, length))
    return Scratch._make([*left, *figures, np.zeros(length, dtype=np.uint16)])


@compiled
def sweep_up(
    layout: Layout,
    tree: Tree,
    sweep: Sweep,
    gain: Floats,
    best: bool,
    worth: Floats,
    scratch: Scratch,
) -> None:
    """Value every visit, and write what each action is worth in `worth`: [my slot, action].

    `gain` is [their outcome, mine]. I play by the tree's chances, which with `best` are first set
    to the better action.
    """
    for number in range(sweep.used[VISITS] - 1, -1, -1):
        visit = sweep.visit[number]
        node = tree.node[visit["node"]]
        first, parts = hidden_parts(layout, node, sweep.seat)
        hands = layout.whole[sweep.seat][face_up(node, sweep.seat), first:]
        value, standing = sweep.figures[visit["value"] :], scratch.settled
        _sum_draws(layout, sweep, visit, node, value)
        if visit["after_stand"] != NONE:
            standing = sweep.figures[sweep.visit[visit["after_stand"]]["value"] :]
        elif node["stands"]:
            _settle(layout, tree, sweep, visit, gain, scratch)
        else:
            for part in range(parts):
                standing[part] = 0
        for part in range(parts):
            if node["mover"] != sweep.seat:
                value[part] += standing[part]
            elif visit["draws"] and hands[part] != GONE and layout.may_draw[hands[part]]:
                slot = node["slot"] + part
                worth[slot, STAND], worth[slot, HIT] = standing[part], value[part]
                if best:
                    tree.stand[slot] = standing[part] >= value[part]
                value[part] += tree.stand[slot] * (standing[part] - value[part])
            else:
                value[part] = standing[part]
        if layout.bust_ends and not node["stands"]:
            _settle(layout, tree, sweep, visit, gain, scratch)
            for part in range(parts):
                bust = hands[part] != GONE and layout.bust[hands[part]]
                value[part] = scratch.settled[part] + value[part] * (not bust)


@inner
def _sum_draws(layout: Layout, sweep: Sweep, visit: Record, node: Record, value: Floats) -> None:
    """Write in `value` the sum of the visits that a draw leads to."""
    first, parts = hidden_parts(layout, node, sweep.seat)
    grows = node["mover"] == sweep.seat and draws_face_down(layout, node)
    for part in range(parts):
        value[part] = 0
    for link in range(visit["first_link"], visit["last_link"]):
        after = sweep.figures[sweep.visit[sweep.link[link]]["value"] :]
        if not grows:
            for part in range(parts):
                value[part] += after[part]
            continue
        for part in range(parts):
            for longer in layout.child[first + part]:
                if longer != GONE:
                    value[part] += after[longer - first - parts]


@inner
def _settle(
    layout: Layout, tree: Tree, sweep: Sweep, visit: Record, gain: Floats, scratch: Scratch
) -> None:
    """Write in `scratch.settled` my gain from the hands that end here: by a stand, or a bust."""
    node, other = tree.node[visit["node"]], 1 - sweep.seat
    mine, theirs, stood = face_up(node, sweep.seat), face_up(node, other), node["stands"] == 1
    my_first, my_parts = hidden_parts(layout, node, sweep.seat)
    their_first, their_parts = hidden_parts(layout, node, other)
    for part in range(my_parts):
        hand = layout.whole[sweep.seat][mine, my_first + part]
        scratch.settled[part] = 0
        scratch.my_outcome[part] = 0 if hand == GONE else layout.outcome[hand]
        scratch.held[part] = hand != GONE
        scratch.bust[part] = hand != GONE and layout.bust[hand]
    for rank in range(len(layout.copies)):
        scratch.my_left[rank] = copies_left(layout, rank, mine, theirs)
        scratch.their_left[rank] = copies_left(layout, rank, theirs, mine)
    _count_ways(layout, scratch.their_ways, their_first + their_parts, scratch.their_left, 0)
    they_must_stand = stood and node["mover"] == other
    for their_part in range(their_parts):
        weight = 0.0
        for kind in range(tree.kinds[other]):
            entry = kind * their_parts + their_part
            stands = tree.stand[node["slot"] + entry] if they_must_stand else 1.0
            weight += sweep.figures[visit["reach"] + entry] * stands
        weight *= node["chance"] * scratch.their_ways[their_first + their_part]
        if weight <= 0:
            continue
        their_hand = layout.whole[other][theirs, their_first + their_part]
        their_outcome = layout.outcome[their_hand]
        counted = scratch.held if stood or layout.bust[their_hand] else scratch.bust
        parts = my_first + my_parts
        _count_ways(layout, scratch.my_ways, parts, scratch.my_left, their_first + their_part)
        for part in range(my_parts):
            ways = scratch.my_ways[my_first + part] * counted[part]
            scratch.settled[part] += weight * ways * gain[their_outcome, scratch.my_outcome[part]]


@inner
def _count_ways(layout: Layout, ways: Floats, parts: int, left: Ints, their_part: int) -> None:
    """For each hidden part, the ways to draw it in one order beside one of theirs: ∏ᵣ (nᵣ)ₐᵣ."""
    ways[0] = 1
    taken = layout.counts[their_part * layout.other_draws]
    for part in range(1, parts):
        rank = layout.largest[part]
        copies = left[rank] - taken[rank] - layout.repeats[part]
        ways[part] = ways[layout.stem[part]] * max(copies, 0)


@compiled
def sweep_own_reach(layout: Layout, tree: Tree, sweep: Sweep, own: Floats, by_slot: Floats) -> None:
    """Write in `by_slot` my own reach at each of my slots.

    `own` is laid out like the sweep's values, and holds my reach at the root and 0 elsewhere.
    """
    for number in range(sweep.used[VISITS]):
        visit = sweep.visit[number]
        node = tree.node[visit["node"]]
        first, parts = hidden_parts(layout, node, sweep.seat)
        i_move = node["mover"] == sweep.seat
        for part in range(parts):
            reach = standing = drawing = own[visit["value"] + part]
            if reach == 0:
                continue
            if i_move:
                by_slot[node["slot"] + part] = reach
                standing = reach * tree.stand[node["slot"] + part]
                drawing = reach - standing
            if visit["after_stand"] != NONE:
                own[sweep.visit[visit["after_stand"]]["value"] + part] += standing
            for link in range(visit["first_link"], visit["last_link"]):
                after = sweep.visit[sweep.link[link]]["value"]
                if not (i_move and draws_face_down(layout, node)):
                    own[after + part] += drawing
                    continue
                for longer in layout.child[first + part]:
                    if longer != GONE:
                        own[after + longer - first - parts] += drawing
