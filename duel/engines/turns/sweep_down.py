"""The sweep down the public tree, which finds where the other player goes.

A sweep is made for one seat, "me". Each visit to a node carries the other player's "reach": for
each hidden part that they may hold, the chance that they would make these moves with it, summed
over the orders of drawing it. A node that they never reach is left out. It also carries a weight
for each hidden part of mine, which says how much it matters. Draws that weigh too little are cut.
"""

from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.listing import GONE
from duel.engines.turns.layout import Layout, Player
from duel.engines.turns.tree import (
    NODE,
    NODES,
    SLOTS,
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
    script_goes_on,
)
from duel.game.charts import NONE
from duel.simulation.compiling import compiled, inner

VISITS, FIGURES, LINKS, CUTS, CUT_WEIGHT, BYTES, WORK, SWEEPS = range(8)  # the places in `used`
WEIGHT_UNIT = 2.0**40  # `used` holds whole numbers
NO_DRAWS, CUT, FOLLOWED = range(3)
VISIT = np.dtype(
    [
        ("node", "u4"),
        ("reach", "u4"),  # where its vectors start among the figures: [kind, their hidden part]
        ("value", "u4"),  # [my hidden part]: its weight on the way down, then its value
        ("after_stand", "i4"),  # a visit, or NONE
        ("first_link", "u4"),  # its run of links to the visits after each draw
        ("last_link", "u4"),
        ("draws", "u1"),  # NO_DRAWS, CUT or FOLLOWED
    ],
    align=True,
)
_NODE_BYTES = NODE.itemsize + VISIT.itemsize + 12  # with its link and its places in the hash table
_WITH_A_SCRIPT = 4  # a cut is about this much less sure where a script goes on past it
_WORK_FOR_A_VISIT, _WORK_FOR_A_PART = 70, 4  # where that for a pair of hidden parts is 1


class Visits(NamedTuple):
    """The visits of one sweep, each after all that lead to it."""

    seat: int
    by_reach: bool  # whether histories that leave the same cards and the same reach share a node
    threshold: float  # draws that weigh less are cut
    tremble: float  # the least weight of a move of mine
    light: bool  # whether to skip my draws where I am sure to stand
    most_bytes: int  # a tree of this size gets no more draws
    slot_bytes: int
    path: Ints  # the only first moves to follow
    focus: int  # the hidden part that I hold at the end of the path, or NONE
    used: Ints
    visit: Array  # of VISIT
    link: Array
    figures: Floats


@compiled
def sweep_down(
    layout: Layout,
    players: tuple[Player, Player],
    tree: Tree,
    sweep: Visits,
    roots: Array,
    starts: Floats,
    start: int,
) -> int:
    """Follow the visits from `start` on. Return the first for which there was no room, or NONE.

    A sweep begins at the nodes in `roots`. For each, `starts` has the reach and then my weights.
    """
    for root in range(len(roots) if sweep.used[VISITS] == 0 else 0):
        tree.node[tree.used[NODES]] = roots[root]
        _add_visit(layout, tree, sweep, keep_next_node(layout, players, tree))
        for entry in range(starts.shape[1]):
            sweep.figures[sweep.visit[root]["reach"] + entry] = starts[root, entry]
    number = start
    while number < sweep.used[VISITS]:
        if not _has_room(layout, tree, sweep):
            return number
        _follow_moves(layout, players, tree, sweep, sweep.visit[number])
        number += 1
    return NONE


@inner
def _has_room(layout: Layout, tree: Tree, sweep: Visits) -> bool:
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
    layout: Layout, players: tuple[Player, Player], tree: Tree, sweep: Visits, visit: Record
) -> None:
    """Queue a visit for each move that the other player's reach survives.

    A second stand has none, as it ends the hand.
    """
    node = tree.node[visit["node"]]
    visit["after_stand"], visit["first_link"] = NONE, sweep.used[LINKS]
    visit["last_link"], visit["draws"] = sweep.used[LINKS], NO_DRAWS
    if not _is_in_play(layout, sweep, visit, node):
        return
    face_down = draws_face_down(layout, node)
    first = layout.hidden_draw if face_down else 0
    visit["draws"] = _weigh_draws(layout, players, tree, sweep, visit)
    node["opened"] |= visit["draws"] == FOLLOWED
    sweep.used[CUTS] += visit["draws"] == CUT
    if visit["draws"] == CUT:
        sweep.used[WORK] += hidden_parts(layout, node, 0)[1] * hidden_parts(layout, node, 1)[1]
    last = layout.hidden_draw + face_down if visit["draws"] == FOLLOWED else first
    for draw in range(first, last + (node["stands"] == 0)):
        move = layout.stand_move if draw == last else draw
        if node["depth"] < len(sweep.path) and move != sweep.path[node["depth"]]:
            continue
        if not _pass_reach(layout, tree, sweep, visit, move):
            continue
        after = _visit_after(layout, players, tree, sweep, visit["node"], move)
        if after == NONE:
            continue
        _pass_weights(layout, tree, sweep, visit, move, sweep.visit[after])
        if move == layout.stand_move:
            visit["after_stand"] = after
        else:
            sweep.link[sweep.used[LINKS]] = after
            sweep.used[LINKS] += 1
    visit["last_link"] = sweep.used[LINKS]


@inner
def _is_in_play(layout: Layout, sweep: Visits, visit: Record, node: Record) -> bool:
    """Clear the weights of hands that I cannot hold or play on. Return whether any is left."""
    first, parts = hidden_parts(layout, node, sweep.seat)
    hands, left = layout.whole[sweep.seat][face_up(node, sweep.seat), first:], 0.0
    weights = sweep.figures[visit["value"] :]
    for part in range(parts):
        is_declared = layout.bust_ends & layout.bust[np.uint32(max(hands[part], 0))]
        weights[part] *= (hands[part] != GONE) & (not is_declared)
        left += weights[part]
    return bool(left > 0 or node["depth"] <= len(sweep.path))


@inner
def _weigh_draws(
    layout: Layout, players: tuple[Player, Player], tree: Tree, sweep: Visits, visit: Record
) -> int:
    """Whether the draws from a visit are cut or followed, or never made."""
    node, seat, other = tree.node[visit["node"]], sweep.seat, 1 - sweep.seat
    chooses = node["slot"] > 0
    if node["depth"] < len(sweep.path) or not (chooses or _is_in_focus(sweep, node)):
        return FOLLOWED if chooses else NO_DRAWS
    first, parts = hidden_parts(layout, node, other)
    hands, stands = layout.whole[other][face_up(node, other), first:], tree.stand[node["slot"] :]
    theirs = they_draw = mine = i_draw = 0.0
    for kind in range(tree.kinds[other]):
        for part in range(parts):
            reach = sweep.figures[visit["reach"] + kind * parts + part] * layout.ways[first + part]
            hand = np.uint32(max(hands[part], 0))
            theirs += reach * (not layout.bust_ends & layout.bust[hand])
            if node["mover"] == other:
                they_draw += reach * (1 - stands[kind * parts + part]) * _stake(layout, hand)
    first, parts = hidden_parts(layout, node, seat)
    hands, weights = (
        layout.whole[seat][face_up(node, seat), first:],
        sweep.figures[visit["value"] :],
    )
    if _is_in_focus(sweep, node):
        for part in range(parts):
            in_all = node["chance"] * theirs * layout.ways[first + part]
            weights[part] = 1 / in_all if part == sweep.focus and in_all > 0 else 0.0
        return FOLLOWED if chooses else NO_DRAWS
    for part in range(parts):
        weight = weights[part] * layout.ways[first + part]
        mine += weight
        if node["mover"] == seat:
            hand, hits = np.uint32(max(hands[part], 0)), 1 - stands[part]
            hits = hits if sweep.light else _at_least_a_tremble(layout, sweep, hits, hand)
            i_draw += weight * hits * _stake(layout, hand)
    node["weight"] = node["chance"] * theirs * mine
    weight = node["chance"] * (theirs * i_draw + they_draw * mine)
    if weight == 0:
        return NO_DRAWS
    if weight < sweep.threshold and script_goes_on(players, node):
        weight *= _WITH_A_SCRIPT
    sweep.used[BYTES] = (
        tree.used[NODES] * (_NODE_BYTES + 4 * layout.stand_move)
        + tree.used[SLOTS] * sweep.slot_bytes
        + sweep.used[FIGURES] * 8
    )
    if weight >= sweep.threshold and (node["opened"] or sweep.used[BYTES] < sweep.most_bytes):
        return FOLLOWED
    sweep.used[CUT_WEIGHT] += int(weight * WEIGHT_UNIT)
    return CUT


@inner
def _stake(layout: Layout, hand: Any) -> float:
    """The share of a draw that is in doubt if it is cut. A bust that ends the hand is not."""
    return float(layout.safety[hand]) if layout.bust_ends else 1.0


@inner
def _is_in_focus(sweep: Visits, node: Record) -> bool:
    return bool(sweep.focus != NONE and node["depth"] == len(sweep.path))


@inner
def _at_least_a_tremble(layout: Layout, sweep: Visits, hits: float, hand: Any) -> float:
    """The weight of a draw of mine. One that would probably bust is less worth trying."""
    return float(max(hits, sweep.tremble * layout.safety[hand] ** 2) * layout.may_draw[hand])


@inner
def _pass_weights(
    layout: Layout, tree: Tree, sweep: Visits, visit: Record, move: int, later: Record
) -> None:
    """Add my weights at a visit to those at the one that a move leads to."""
    node, seat = tree.node[visit["node"]], sweep.seat
    mine, theirs = face_up(node, seat), face_up(node, 1 - seat)
    (first, parts), i_move = hidden_parts(layout, node, seat), node["mover"] == seat
    before, after = sweep.figures[visit["value"] :], sweep.figures[later["value"] :]
    hands, stands = layout.whole[seat][mine, first:], tree.stand[node["slot"] :]
    held, most = _copies_hidden(layout, move, mine, theirs, first, i_move)
    is_weighed = i_move and not _is_in_focus(sweep, node)
    for part in range(parts):
        weight = before[part] * (held[part] <= most)
        if is_weighed and move == layout.stand_move:
            weight *= max(stands[part], sweep.tremble)
        elif is_weighed:
            hand = np.uint32(max(hands[part], 0))
            weight *= _at_least_a_tremble(layout, sweep, 1 - stands[part], hand)
        if not (i_move and move == layout.hidden_draw):
            after[part] += weight
        elif weight > 0:
            for longer in layout.child[first + part]:
                if longer != GONE:
                    after[longer - first - parts] += weight


@inner
def _copies_hidden(
    layout: Layout, move: int, own: int, other: int, first: int, moves: bool
) -> tuple[Ints, int]:
    """The copies of a card drawn in each hidden part of a player, and the most that can be."""
    counts = layout.counts[first:, min(move, layout.hidden_draw - 1)]
    from_their_deck = layout.own_draws if moves else layout.other_draws
    if move >= layout.hidden_draw or not from_their_deck:
        return counts, int(layout.size[first])
    return counts, copies_left(layout, move, own, other) - 1


@inner
def _pass_reach(layout: Layout, tree: Tree, sweep: Visits, visit: Record, move: int) -> bool:
    """Write the reach after a move just past the last figure. Return whether any is left.

    The loops here and in `_pass_weights` multiply where they could test: tests go either way at
    random, which takes a processor longer.
    """
    node, other = tree.node[visit["node"]], 1 - sweep.seat
    mine, theirs = face_up(node, sweep.seat), face_up(node, other)
    they_move = node["mover"] == other
    if move < layout.hidden_draw:
        drawer, watcher = (theirs, mine) if they_move else (mine, theirs)
        if copies_left(layout, move, drawer, watcher) <= 0 or layout.child[drawer, move] == GONE:
            return False
    first, parts = hidden_parts(layout, node, other)
    before, after = sweep.figures[visit["reach"] :], sweep.figures[sweep.used[FIGURES] :]
    hands = layout.whole[other][theirs, first:]
    stands = tree.stand[node["slot"] * they_move :]  # the first slots are all 1
    held, most = _copies_hidden(layout, move, theirs, mine, first, they_move)
    draws, total = they_move and move != layout.stand_move, 0.0
    grows = they_move and move == layout.hidden_draw
    longer_parts = layout.first_of_size[layout.size[first] + 2] - first - parts if grows else 0
    for place in range(tree.kinds[other] * longer_parts):
        after[place] = 0
    for kind in range(tree.kinds[other]):
        for part in range(parts):
            entry = np.uint32(kind * parts + part)
            reach = before[entry] * (1 - stands[entry] if draws else stands[entry])
            reach *= held[part] <= most
            if layout.bust_ends:
                reach *= not layout.bust[np.uint32(max(hands[part], 0))]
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
    layout: Layout,
    players: tuple[Player, Player],
    tree: Tree,
    sweep: Visits,
    parent: int,
    move: int,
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
def _add_visit(layout: Layout, tree: Tree, sweep: Visits, number: int) -> None:
    """Queue a visit to a node, with the reach that is written just past the last figure."""
    node, visit, other = tree.node[number], sweep.visit[sweep.used[VISITS]], 1 - sweep.seat
    node["last_sweep"], node["visit"] = sweep.used[SWEEPS], sweep.used[VISITS]
    visit["node"], visit["reach"] = number, sweep.used[FIGURES]
    theirs, mine = hidden_parts(layout, node, other)[1], hidden_parts(layout, node, sweep.seat)[1]
    visit["value"] = visit["reach"] + tree.kinds[other] * theirs
    for part in range(mine):
        sweep.figures[visit["value"] + part] = 0
    sweep.used[FIGURES] = visit["value"] + mine
    sweep.used[VISITS] += 1
    sweep.used[WORK] += _WORK_FOR_A_VISIT + theirs * mine + _WORK_FOR_A_PART * (theirs + mine)
