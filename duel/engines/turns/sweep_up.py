"""The sweep back up the public tree, which values each visit.

A visit gets a value for each hidden part of mine: my gain, times the chance of all the cards in
one order and of the other player's moves.
"""

from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.listing import GONE
from duel.engines.turns.layout import Layout, Player
from duel.engines.turns.sweep_down import CUT, VISITS, Visits
from duel.engines.turns.tree import (
    Record,
    Tree,
    cards_left,
    copies_left,
    draws_face_down,
    face_up,
    hidden_parts,
    plays_alone,
    script_goes_on,
)
from duel.game.charts import NONE
from duel.game.state import HIT, STAND
from duel.simulation.compiling import compiled, inner

HELD = np.dtype([("part", "u4"), ("hand", "u4"), ("outcome", "u4"), ("kind", "u4")])
UNSEEN, DECLARED, DRAWN_ON = range(3)  # lists of my hidden parts: see `_list_my_parts`


class Scratch(NamedTuple):
    """Room to work in. Each array is long enough for every rank, and for every hidden part."""

    my_left: Ints  # [rank] → the copies in my deck, less the face-up cards
    their_left: Ints
    my_ways: Floats  # [hidden part] → the ways to draw it in one order
    their_ways: Floats
    settled: Floats
    nothing: Floats
    lists: Array  # [list, place] of HELD


def make_scratch(length: int) -> Scratch:
    left, figures = np.zeros((2, length), dtype=np.intp), np.zeros((4, length))
    return Scratch._make([*left, *figures, np.zeros((3, length), dtype=HELD)])


@compiled
def sweep_up(
    layout: Layout,
    players: tuple[Player, Player],
    tree: Tree,
    sweep: Visits,
    gain: Floats,
    tails: tuple[Floats, Floats],
    best: bool,
    worth: Floats,
    scratch: Scratch,
) -> None:
    """Value every visit, and write what each action is worth in `worth`: [my slot, action].

    `gain` is [their outcome, mine], and `tails` are from `TurnGame.tails`. I play by the tree's
    chances, which with `best` are first set to the better action.
    """
    for number in range(sweep.used[VISITS] - 1, -1, -1):
        visit = sweep.visit[number]
        node = tree.node[visit["node"]]
        first, parts = hidden_parts(layout, node, sweep.seat)
        hands = layout.whole[sweep.seat][face_up(node, sweep.seat), first:]
        value, standing = sweep.figures[visit["value"] :], scratch.settled
        _sum_draws(layout, sweep, visit, node, value)
        tail = tails[0] if visit["draws"] == CUT and script_goes_on(players, node) else tails[1]
        _settle(layout, tree, sweep, visit, gain, tail, value, scratch)
        if visit["after_stand"] != NONE:
            standing = sweep.figures[sweep.visit[visit["after_stand"]]["value"] :]
        elif not node["stands"]:
            standing = scratch.nothing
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
    layout: Layout,
    tree: Tree,
    sweep: Visits,
    visit: Record,
    gain: Floats,
    tails: Floats,
    value: Floats,
    scratch: Scratch,
) -> None:
    """Value the hands that go no further than this visit.

    Those that end by a stand or a bust go in `scratch.settled`, and cut draws are added to `value`.
    """
    node, other = tree.node[visit["node"]], 1 - sweep.seat
    stood, is_cut, i_move = node["stands"] == 1, visit["draws"] == CUT, node["mover"] == sweep.seat
    if not (stood or is_cut or layout.bust_ends):
        return
    mine, theirs = face_up(node, sweep.seat), face_up(node, other)
    my_first, my_parts = hidden_parts(layout, node, sweep.seat)
    their_first, their_parts = hidden_parts(layout, node, other)
    lengths = _list_my_parts(layout, node, sweep.seat, scratch)
    for rank in range(len(layout.copies)):
        scratch.my_left[rank] = copies_left(layout, rank, mine, theirs)
        scratch.their_left[rank] = copies_left(layout, rank, theirs, mine)
    _count_ways(layout, scratch.their_ways, their_first + their_parts, scratch.their_left, 0)
    _count_ways(layout, scratch.my_ways, my_first + my_parts, scratch.my_left, 0)
    my_ways, tail = scratch.my_ways[my_first:], tails[int(i_move), int(plays_alone(layout, node))]
    is_one_card = layout.size[their_first] == 1
    for their_part in range(their_first, their_first + their_parts):
        reach = hits = 0.0
        for entry in range(their_part - their_first, tree.kinds[other] * their_parts, their_parts):
            reach += sweep.figures[visit["reach"] + entry]
            if not i_move:
                hits += sweep.figures[visit["reach"] + entry] * (
                    1 - tree.stand[node["slot"] + entry]
                )
        chance = node["chance"] * scratch.their_ways[their_part]
        if reach * chance <= 0:
            continue
        their_hand = np.uint32(layout.whole[other][theirs, their_part])
        # One card of theirs leaves me a share of the ways, which is quicker than counting again.
        rank, per_copy = layout.largest[their_part], 0.0
        if is_one_card:
            per_copy = layout.other_draws / scratch.their_left[rank]
        elif layout.other_draws:
            _count_ways(layout, scratch.my_ways, my_first + my_parts, scratch.my_left, their_part)
        copies = layout.counts[my_first:, rank]
        ends, paid = chance * (reach - hits * stood), gain[layout.outcome[their_hand]]
        is_declared = layout.bust_ends and layout.bust[their_hand]
        first_list = UNSEEN if stood or is_declared else DECLARED
        for listed in range(first_list, DRAWN_ON if ends > 0 else UNSEEN):
            for place in range(lengths[listed]):
                held = scratch.lists[listed, place]
                ways = my_ways[held["part"]] * (1 - per_copy * copies[held["part"]])
                scratch.settled[held["part"]] += ends * ways * paid[held["outcome"]]
        draws = chance * (reach if i_move else hits)
        if not is_cut or is_declared or draws <= 0:
            continue
        safe, bust = tail[0, layout.kind[their_hand]], tail[1, layout.kind[their_hand]]
        per_card = 1 / cards_left(layout, node)
        for place in range(lengths[DRAWN_ON]):
            held = scratch.lists[DRAWN_ON, place]
            drawer, watcher = (held["hand"], their_hand) if i_move else (their_hand, held["hand"])
            busts = _busting_cards(layout, drawer, watcher) * per_card
            worth = safe[held["kind"]] + busts * bust[held["kind"]]
            ways = my_ways[held["part"]] * (1 - per_copy * copies[held["part"]])
            value[held["part"]] += draws * ways * worth


@inner
def _list_my_parts(layout: Layout, node: Record, seat: int, scratch: Scratch) -> tuple[int, ...]:
    """List the hidden parts that I can hold, clear what they settle for, and return the lengths.

    A part is DECLARED if it is a bust that ends the hand, and else UNSEEN. It is also DRAWN_ON if
    the mover may draw beside it.
    """
    first, parts = hidden_parts(layout, node, seat)
    hands, unseen, declared, drawn_on = layout.whole[seat][face_up(node, seat), first:], 0, 0, 0
    for part in range(parts):
        scratch.settled[part] = 0
        if hands[part] == GONE:
            continue
        hand = np.uint32(hands[part])
        is_declared = layout.bust_ends and layout.bust[hand]
        held = scratch.lists[DECLARED, declared] if is_declared else scratch.lists[UNSEEN, unseen]
        held["part"], held["outcome"] = part, layout.outcome[hand]
        unseen, declared = unseen + (not is_declared), declared + is_declared
        if layout.may_draw[hand] if node["mover"] == seat else not is_declared:
            held = scratch.lists[DRAWN_ON, drawn_on]
            held["part"], held["hand"], held["kind"] = part, hand, layout.kind[hand]
            drawn_on += 1
    return unseen, declared, drawn_on


@inner
def _busting_cards(layout: Layout, drawer: Any, watcher: Any) -> int:
    """How many of the cards left would bust the drawer."""
    rank = layout.busting[drawer]
    gone = layout.own_draws * layout.counts_from[drawer, rank]
    return int(
        layout.copies_from[rank] - gone - layout.other_draws * layout.counts_from[watcher, rank]
    )


@inner
def _count_ways(layout: Layout, ways: Floats, parts: int, left: Ints, their_part: int) -> None:
    """For each hidden part, the ways to draw it in one order beside one of theirs: ∏ᵣ (nᵣ)ₐᵣ."""
    ways[0] = 1
    taken = layout.counts[their_part * layout.other_draws]
    for part in range(1, parts):
        rank = layout.largest[part]
        copies = left[rank] - taken[rank] - layout.repeats[part]
        ways[part] = ways[layout.stem[part]] * (max(copies, 0) * layout.scale)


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
                by_slot[node["slot"] + part] += reach * (node["slot"] > 0)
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
