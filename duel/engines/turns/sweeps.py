"""The compiled sweeps down and up the public tree, and the step of regret minimisation."""

from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.listing import GONE
from duel.engines.turns.tree import (
    NODES,
    SLOTS,
    Layout,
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
from duel.game.charts import NONE
from duel.game.state import HIT, STAND
from duel.simulation.compiling import compiled, inner

# The sweep down the public tree, which finds where the other player goes.
#
# A sweep is made for one seat, "me". Each visit to a node carries the other player's "reach": for
# each hidden part that they may hold, the chance that they would make these moves with it, summed
# over the orders of drawing it. A node that they never reach is left out.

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


class Visits(NamedTuple):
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
    sweep: Visits,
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
def _pass_reach(layout: Layout, tree: Tree, sweep: Visits, visit: Record, move: int) -> bool:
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
def _add_visit(layout: Layout, tree: Tree, sweep: Visits, number: int) -> None:
    """Queue a visit to a node, with the reach that is written just past the last figure."""
    node, visit, other = tree.node[number], sweep.visit[sweep.used[VISITS]], 1 - sweep.seat
    node["last_sweep"], node["visit"] = sweep.used[SWEEPS], sweep.used[VISITS]
    visit["node"], visit["reach"] = number, sweep.used[FIGURES]
    visit["value"] = visit["reach"] + tree.kinds[other] * hidden_parts(layout, node, other)[1]
    sweep.used[FIGURES] = visit["value"] + hidden_parts(layout, node, sweep.seat)[1]
    sweep.used[VISITS] += 1


# The sweep back up the public tree, which values each visit.
#
# A visit gets a value for each hidden part of mine: my gain, times the chance of all the cards in
# one order and of the other player's moves.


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
    sweep: Visits,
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
def _sum_draws(layout: Layout, sweep: Visits, visit: Record, node: Record, value: Floats) -> None:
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
    layout: Layout, tree: Tree, sweep: Visits, visit: Record, gain: Floats, scratch: Scratch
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
def sweep_own_reach(
    layout: Layout, tree: Tree, sweep: Visits, own: Floats, by_slot: Floats
) -> None:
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


# One seat's step of counterfactual regret minimisation.
#
# Regrets are discounted (Brown and Sandholm, 2019), and play goes by the regrets as if the last
# round were to come again (Farina, Kroer and Sandholm, 2021).


class Memory(NamedTuple):
    """Both arrays are [slot, action]."""

    regret: Floats
    played: Floats  # how often the action was taken, with later rounds counting for more


@compiled
def learn(
    layout: Layout,
    tree: Tree,
    sweep: Visits,
    worth: Floats,
    memory: Memory,
    kept: Floats,
    weight: float,
) -> None:
    """Update my regrets and my play, and add the other player's play to their average.

    Their average is added up in my sweep because it visits all that they reach; theirs does not.
    `kept` has an entry for each round so far: the share of a regret from the start that is left.
    """
    this_round = len(kept) - 1
    for number in range(sweep.used[VISITS]):
        visit = sweep.visit[number]
        node = tree.node[visit["node"]]
        if not visit["draws"]:
            continue
        parts = hidden_parts(layout, node, node["mover"])[1]
        if node["mover"] != sweep.seat:
            for part in range(parts):
                slot, reach = node["slot"] + part, weight * sweep.figures[visit["reach"] + part]
                memory.played[slot, STAND] += reach * tree.stand[slot]
                memory.played[slot, HIT] += reach * (1 - tree.stand[slot])
            continue
        discount = kept[this_round] / kept[node["last_round"]]  # also for the rounds it missed
        node["last_round"] = this_round
        for slot in range(node["slot"], node["slot"] + parts):
            margin = worth[slot, STAND] - worth[slot, HIT]
            if margin == 0:
                continue
            for_standing, for_hitting = (1 - tree.stand[slot]) * margin, -tree.stand[slot] * margin
            stand = max(memory.regret[slot, STAND], 0) * discount + for_standing
            hit = max(memory.regret[slot, HIT], 0) * discount + for_hitting
            memory.regret[slot, STAND], memory.regret[slot, HIT] = stand, hit
            stand, hit = max(stand + for_standing, 0), max(hit + for_hitting, 0)
            if stand + hit > 0:
                tree.stand[slot] = stand / (stand + hit)
