"""The public tree: what both players know, grown a node at a time as play reaches it.

A node has a "slot" for each hidden part that the player to move may hold, and for each kind of
player in a mixture. Kernels cannot make arrays, so a tree is a set of arrays with room to spare,
and `used` says how much is taken.
"""

from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.engines.exact.listing import GONE
from duel.engines.turns.layout import Layout, Player
from duel.game.charts import NONE
from duel.simulation.compiling import compiled, inner

NODES, SLOTS = range(2)  # the places in `used`
TREMBLE = 1e-9  # the chance of a move that a player was seen to make, and never would

NODE = np.dtype(
    [
        ("first_up", "u4"),  # each seat's face-up part
        ("second_up", "u4"),
        ("first_hidden", "u2"),  # and its number of hidden cards
        ("second_hidden", "u2"),
        ("mover", "u1"),
        ("stands", "i1"),  # 1 if the last stand still counts, so that another ends the hand
        ("depth", "u2"),
        ("first_line", "i4"),  # where each seat is in its script, or NONE
        ("second_line", "i4"),
        ("merge_key", "u8"),  # nodes with the same key, and the same fields above, are merged
        ("chance", "f8"),  # of the face-up cards, over the cards left at each hidden draw
        ("slot", "u4"),  # its first; 0 if the mover must stand, and the slots there are all 1
        ("last_sweep", "i4"),
        ("visit", "u4"),  # in that sweep
        ("last_round", "i4"),  # in which its regrets were updated
        ("weight", "f4"),  # about the chance of coming here, by the last sweep
        ("opened", "?"),  # whether its draws have ever been followed
    ],
    align=True,
)

Record = Any  # one entry of such an array. Writing to its fields changes the array.


class Tree(NamedTuple):
    used: Ints
    kinds: tuple[int, int]  # in each seat's mixture
    node: Array  # of NODE
    child: Array  # [node, move] → node
    lookup: Array  # a hash table of the nodes
    stand: Floats  # [slot] → the chance of standing


@inner
def face_up(node: Record, seat: int) -> Any:
    return np.intp(node["second_up"] if seat else node["first_up"])


@inner
def hidden_parts(layout: Layout, node: Record, seat: int) -> tuple[Any, Any]:
    """The first of the hidden parts that a seat may hold, and how many there are."""
    cards = node["second_hidden"] if seat else node["first_hidden"]
    first = layout.first_of_size[cards]
    return np.intp(first), np.intp(np.uint32(layout.first_of_size[cards + 1] - first))


@inner
def copies_left(layout: Layout, rank: int, mine: Any, theirs: Any) -> int:
    """The copies of a rank in my deck, once these two hands or parts are out."""
    gone = layout.own_draws * layout.counts[mine, rank]
    return int(layout.copies[rank] - gone - layout.other_draws * layout.counts[theirs, rank])


@inner
def cards_left(layout: Layout, node: Record) -> int:
    """The size of the deck that the mover draws from."""
    first = np.intp(layout.size[node["first_up"]] + node["first_hidden"])
    second = np.intp(layout.size[node["second_up"]] + node["second_hidden"])
    mine, theirs = (second, first) if node["mover"] else (first, second)
    return int(layout.deck_size - layout.own_draws * mine - layout.other_draws * theirs)


@inner
def draws_face_down(layout: Layout, node: Record) -> bool:
    hidden = node["second_hidden"] if node["mover"] else node["first_hidden"]
    return bool(hidden < layout.face_down[node["mover"]])


@inner
def plays_alone(layout: Layout, node: Record) -> bool:
    """Whether the other player has stood for good, so that the order of draws no longer matters."""
    return bool(layout.stand_is_final and node["stands"] == 1)


@inner
def make_move(layout: Layout, players: tuple[Player, Player], node: Record, move: int) -> None:
    """Change a node into the one after this move. This is all that the sweeps know of turns."""
    mover = node["mover"]
    if move == layout.stand_move:
        node["stands"] += 1
        node["mover"] = 1 - mover
    else:
        node["chance"] /= cards_left(layout, node)
        if move == layout.hidden_draw:
            node["chance"] /= layout.scale
            node["first_hidden"] += 1 - mover
            node["second_hidden"] += mover
        else:
            mine, theirs = face_up(node, mover), face_up(node, 1 - mover)
            node["chance"] *= copies_left(layout, move, mine, theirs)
            node["first_up"] = theirs if mover else layout.child[mine, move]
            node["second_up"] = layout.child[mine, move] if mover else theirs
        if layout.alternate and not plays_alone(layout, node):
            node["stands"], node["mover"] = 0, 1 - mover
    node["depth"] += 1
    if node["first_line"] != NONE:
        node["first_line"] = players[0].child[node["first_line"], move]
    if node["second_line"] != NONE:
        node["second_line"] = players[1].child[node["second_line"], move]


@inner
def script_goes_on(players: tuple[Player, Player], node: Record) -> bool:
    """Whether either script has more to say after some draw."""
    goes_on = False
    for seat in range(2):
        line = node["second_line"] if seat else node["first_line"]
        for move in range(0 if line == NONE else players[seat].child.shape[1] - 1):
            goes_on |= players[seat].child[line, move] != NONE
    return goes_on


@inner
def mixed(digest: np.uint64, number: np.uint64) -> np.uint64:
    """A 64-bit hash, with one more number stirred in."""
    stirred = (digest ^ np.uint64(number)) * np.uint64(0x9E3779B97F4A7C15)
    return stirred ^ (stirred >> np.uint64(29))


@inner
def _key(node: Record) -> tuple[int, ...]:
    cards = node["first_up"], node["second_up"], node["first_hidden"], node["second_hidden"]
    turn = node["mover"], node["stands"], node["depth"], node["first_line"], node["second_line"]
    return (*cards, *turn)


@inner
def place_in_index(tree: Tree, node: Record) -> int:
    """Where the hash table has this node or its equal; or else the empty place for it."""
    digest = mixed(mixed(node["merge_key"], node["first_up"]), node["second_up"])
    place = np.intp(mixed(digest, node["depth"]) % np.uint64(len(tree.lookup)))
    while tree.lookup[place] != NONE:
        known = tree.node[tree.lookup[place]]
        if known["merge_key"] == node["merge_key"] and _key(known) == _key(node):
            break
        place = (place + 1) % len(tree.lookup)
    return int(place)


@compiled
def index_nodes(tree: Tree) -> None:
    """Enter every node in an empty hash table."""
    for number in range(tree.used[NODES]):
        tree.lookup[place_in_index(tree, tree.node[number])] = number


@inner
def keep_next_node(layout: Layout, players: tuple[Player, Player], tree: Tree) -> int:
    """Add the node written just past the last one, unless it is known. Return its number."""
    number = tree.used[NODES]
    node = tree.node[number]
    place = place_in_index(tree, node)
    if tree.lookup[place] != NONE:
        return int(tree.lookup[place])
    tree.lookup[place] = number
    tree.used[NODES] += 1
    node["last_sweep"] = node["last_round"] = 0
    node["opened"] = False
    for move in range(layout.stand_move + 1):
        tree.child[number, move] = NONE
    _fill_slots(layout, players[node["mover"]], tree, node)
    return int(number)


@inner
def _fill_slots(layout: Layout, player: Player, tree: Tree, node: Record) -> None:
    """Give a new node the chances with which its mover stands."""
    mover = node["mover"]
    mine, theirs = face_up(node, mover), face_up(node, 1 - mover)
    line = node["second_line"] if mover else node["first_line"]
    scripted = NONE if line == NONE else player.slot[line]
    column = min(layout.visible[theirs], player.usual.shape[1] - 1)
    tremble = TREMBLE * (node["depth"] < player.trembles_for)
    first, parts = hidden_parts(layout, node, mover)
    node["slot"] = 0
    for part in range(parts):
        hand = layout.whole[mover][mine, first + part]
        chooses = hand != GONE and layout.may_draw[hand] and _can_be_held(layout, hand, theirs)
        if chooses and cards_left(layout, node) > 0:
            node["slot"] = tree.used[SLOTS]
        for kind in range(len(player.weights)):
            chance = 1.0
            if chooses:
                place = (
                    hand - layout.first_of_size[layout.size[hand]] if player.whole_hand else part
                )
                chance = -1.0 if scripted == NONE else player.stand[kind, scripted + place]
                chance = player.usual[kind, column, hand] if chance < 0 else chance
                chance = min(max(chance, tremble), 1 - tremble)
            tree.stand[tree.used[SLOTS] + kind * parts + part] = chance
    if node["slot"]:
        tree.used[SLOTS] += len(player.weights) * parts


@inner
def _can_be_held(layout: Layout, hand: int, theirs: int) -> bool:
    for rank in range(len(layout.copies)):  # noqa: SIM110, as numba has no generators
        if copies_left(layout, rank, hand, theirs) < 0:
            return False
    return True


SAFE, BEHIND, LOST = range(3)  # how a stand fares: see `mark_losses`


@compiled
def mark_losses(
    layout: Layout,
    tree: Tree,
    seat: int,
    by_depth: Ints,
    may_hold: Ints,
    beaten: Bools,
    allowed: Bools,
    marks: Array,
) -> None:
    """Mark the seat's slots at which all that the other player may hold beats its hand.

    That is LOST if a stand ends the hand, and else BEHIND. `may_hold` is the other's, `beaten` is
    [their outcome, mine], and `allowed` starts clear: [node, full hidden part] → whether the other
    could have drawn as they did. The order counts: 5 and then 1 needs room beside the 5.
    """
    other = 1 - seat
    for number in by_depth:
        node = tree.node[number]
        theirs, (their_first, their_parts) = face_up(node, other), hidden_parts(layout, node, other)
        is_full = layout.size[their_first] == layout.face_down[other]
        for part in range(their_parts if is_full else 0):
            allowed[number, part] |= node["depth"] == 0 or theirs == 0
            hand = may_hold[theirs, their_first + part]
            drew = hand != GONE and layout.may_draw[hand]
            for move in range(layout.stand_move + 1 if allowed[number, part] else 0):
                if tree.child[number, move] != NONE:
                    is_their_card = node["mover"] == other and move < layout.hidden_draw
                    allowed[tree.child[number, move], part] |= drew or not is_their_card
        if node["mover"] != seat or node["slot"] == 0:
            continue
        first, parts = hidden_parts(layout, node, seat)
        for part in range(parts):
            mine, mark = layout.whole[seat][face_up(node, seat), first + part], SAFE
            for their_part in range(their_parts if mine != GONE and layout.may_draw[mine] else 0):
                hand = may_hold[theirs, their_first + their_part]
                if hand == GONE or (is_full and not allowed[number, their_part]):
                    continue
                if (layout.bust_ends and layout.bust[hand]) or not _can_be_held(layout, hand, mine):
                    continue
                if not beaten[layout.outcome[hand], layout.outcome[mine]]:
                    mark = SAFE
                    break
                may_answer = mark == BEHIND or (layout.may_draw[hand] and node["stands"] == 0)
                mark = BEHIND if may_answer else LOST
            marks[node["slot"] + part] = mark
