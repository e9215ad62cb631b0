"""The sweep down the public tree, which finds where the other player goes.

A sweep is made for one seat, "me". Each visit to a node carries the other player's "reach": for
each hidden part that they may hold, the chance that they would make these moves with it, summed
over the orders of drawing it. A node that they never reach is left out.
"""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.exact.listing import GONE
from duel.simulation.compiling import compiled, inner
from duel.strategies.script import NONE
from duel.turns.layout import Layout
from duel.turns.tree import (
    NODES,
    SLOTS,
    Player,
    Record,
    Tree,
    copies_left,
    draws_face_down,
    face_up,
    hidden_parts,
    keep_next_node,
    make_move,
    mixed,
    plays_alone,
)

VISITS, FIGURES, LINKS, SWEEPS = range(4)  # the places in `used`
VISIT = np.dtype(
    [
        ("node", "u4"),
        ("reach", "u4"),  # where its vectors start among the figures: [kind, their hidden part]
        ("value", "u4"),  # [my hidden part]
        ("after_stand", "i4"),  # a visit, or NONE
        ("first_link", "u4"),  # its run of links to the visits after each draw
        ("last_link", "u4"),
        ("draws", "?"),  # whether the draws were followed
    ],
    align=True,
)


class Sweep(NamedTuple):
    """The visits of one sweep, each after all that lead to it."""

    seat: int
    by_reach: bool  # whether histories that leave the same cards and the same reach share a node
    endings: int  # see `Walk.remember`; 0 if the order of the first turn's draws is known in full
    light: bool  # whether to skip my draws where I am sure to stand
    path: Ints  # the only first moves to follow
    used: Ints
    visit: Array  # of VISIT
    link: Array
    figures: Floats


@compiled
def sweep_down(
    layout: Layout,
    players: tuple[Player, Player],
    tree: Tree,
    sweep: Sweep,
    root: Array,
    root_reach: Floats,
    start: int,
) -> int:
    """Follow the visits from `start` on. Return the first for which there was no room, or NONE.

    A sweep begins at the node in `root`, an array of one.
    """
    if sweep.used[VISITS] == 0:
        tree.node[tree.used[NODES]] = root[0]
        for entry in range(len(root_reach)):
            sweep.figures[entry] = root_reach[entry]
        _add_visit(layout, tree, sweep, keep_next_node(layout, players, tree))
    number = start
    while number < sweep.used[VISITS]:
        if not _has_room(layout, tree, sweep):
            return number
        _follow_moves(layout, players, tree, sweep, sweep.visit[number])
        number += 1
    return NONE


@inner
def _has_room(layout: Layout, tree: Tree, sweep: Sweep) -> bool:
    """Whether all the moves from one more visit are sure to fit."""
    moves = layout.stand_move + 1
    parts = moves * max(tree.kinds) * layout.most_parts
    return bool(
        tree.used[NODES] + moves < len(tree.node)
        and tree.used[SLOTS] + parts < len(tree.stand)
        and sweep.used[VISITS] + moves < len(sweep.visit)
        and sweep.used[LINKS] + moves < len(sweep.link)
        and sweep.used[FIGURES] + 2 * parts < len(sweep.figures)
    )


@inner
def _follow_moves(
    layout: Layout, players: tuple[Player, Player], tree: Tree, sweep: Sweep, visit: Record
) -> None:
    """Queue a visit for each move that the other player's reach survives.

    A second stand has none, as it ends the hand.
    """
    node = tree.node[visit["node"]]
    visit["after_stand"], visit["first_link"] = NONE, sweep.used[LINKS]
    face_down = draws_face_down(layout, node)
    first = layout.hidden_draw if face_down else 0
    visit["draws"] = node["slot"] > 0
    if visit["draws"] and sweep.light and node["mover"] == sweep.seat:
        visit["draws"] = False
        for part in range(hidden_parts(layout, node, sweep.seat)[1]):
            visit["draws"] |= tree.stand[node["slot"] + part] < 1
    last = layout.hidden_draw + face_down if visit["draws"] else first
    for draw in range(first, last + (node["stands"] == 0)):
        move = layout.stand_move if draw == last else draw
        if node["depth"] < len(sweep.path) and move != sweep.path[node["depth"]]:
            continue
        if not _pass_reach(layout, tree, sweep, visit, move):
            continue
        after = _visit_after(layout, players, tree, sweep, visit["node"], move)
        if move == layout.stand_move:
            visit["after_stand"] = after
        elif after != NONE:
            sweep.link[sweep.used[LINKS]] = after
            sweep.used[LINKS] += 1
    visit["last_link"] = sweep.used[LINKS]


@inner
def _pass_reach(layout: Layout, tree: Tree, sweep: Sweep, visit: Record, move: int) -> bool:
    """Write the reach after a move just past the last figure. Return whether any is left."""
    node, other = tree.node[visit["node"]], 1 - sweep.seat
    mine, theirs = face_up(node, sweep.seat), face_up(node, other)
    they_move, rank_shows = node["mover"] == other, move < layout.hidden_draw
    if rank_shows:
        drawer, watcher = (theirs, mine) if they_move else (mine, theirs)
        if copies_left(layout, move, drawer, watcher) <= 0 or layout.child[drawer, move] == GONE:
            return False
    first, parts = hidden_parts(layout, node, other)
    before, after = sweep.figures[visit["reach"] :], sweep.figures[sweep.used[FIGURES] :]
    grows = they_move and move == layout.hidden_draw
    longer_parts = layout.first_of_size[layout.size[first] + 2] - first - parts if grows else 0
    for entry in range(tree.kinds[other] * longer_parts):
        after[entry] = 0
    total = 0.0
    for kind in range(tree.kinds[other]):
        for part in range(parts):
            entry = kind * parts + part
            reach = before[entry]
            if reach > 0:
                hand = layout.whole[other][theirs, first + part]
                if they_move:
                    stands = tree.stand[node["slot"] + entry]
                    reach *= stands if move == layout.stand_move else 1 - stands
                if layout.bust_ends and layout.bust[hand]:
                    reach = 0
                if rank_shows and (they_move or layout.other_draws):
                    reach *= copies_left(layout, move, hand, mine) > 0
                total += reach
            if not grows:
                after[entry] = reach
            elif reach > 0:
                for longer in layout.child[first + part]:
                    if longer != GONE:
                        after[kind * longer_parts + longer - first - parts] += reach
    return total > 0


@inner
def _visit_after(
    layout: Layout, players: tuple[Player, Player], tree: Tree, sweep: Sweep, parent: int, move: int
) -> int:
    """The visit that a move leads to, with the reach that `_pass_reach` wrote.

    Where their orders of drawing the same cards share a node, the reaches add up in one visit. Only
    the first order leads to it, so that its value counts once, and the others give NONE.
    """
    alone, other = plays_alone(layout, tree.node[parent]), 1 - sweep.seat
    reach = sweep.figures[sweep.used[FIGURES] :]
    if tree.child[parent, move] == NONE:
        tree.node[tree.used[NODES]] = tree.node[parent]
        node = tree.node[tree.used[NODES]]
        make_move(layout, players, node, move)
        if sweep.by_reach:
            node["merge_key"] = 0
            entries = tree.kinds[other] * hidden_parts(layout, node, other)[1]
            for bits in reach[:entries].view(np.uint64):
                node["merge_key"] = mixed(node["merge_key"] + np.uint64(1), bits)
        elif sweep.endings and node["stands"] == 0:
            node["merge_key"] = (
                np.intp(node["merge_key"]) * layout.stand_move + move
            ) % sweep.endings
        elif not alone:
            node["merge_key"] = tree.used[NODES]
        tree.child[parent, move] = keep_next_node(layout, players, tree)
    node = tree.node[tree.child[parent, move]]
    if node["last_sweep"] != sweep.used[SWEEPS]:
        _add_visit(layout, tree, sweep, tree.child[parent, move])
    elif not sweep.by_reach and node["mover"] == other:
        for part in range(hidden_parts(layout, node, other)[1]):
            sweep.figures[sweep.visit[node["visit"]]["reach"] + part] += reach[part]
        return NONE
    return int(node["visit"])


@inner
def _add_visit(layout: Layout, tree: Tree, sweep: Sweep, number: int) -> None:
    """Queue a visit to a node, with the reach that is written just past the last figure."""
    node, visit, other = tree.node[number], sweep.visit[sweep.used[VISITS]], 1 - sweep.seat
    node["last_sweep"], node["visit"] = sweep.used[SWEEPS], sweep.used[VISITS]
    visit["node"], visit["reach"] = number, sweep.used[FIGURES]
    visit["value"] = visit["reach"] + tree.kinds[other] * hidden_parts(layout, node, other)[1]
    sweep.used[FIGURES] = visit["value"] + hidden_parts(layout, node, sweep.seat)[1]
    sweep.used[VISITS] += 1
