"""The public tree: what both players know, grown a node at a time as play reaches it.

A node has a "slot" for each hidden part that the player to move may hold, and for each kind of
player in a mixture. Kernels cannot make arrays, so a tree is a set of arrays with room to spare,
and `used` says how much is taken.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.core.messages import setting
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE, LOWER_TARGET, check_table
from duel.game.charts import NONE
from duel.simulation.compiling import compiled, inner

# A game's rules as the tables that the sweeps read.
#
# A hand has two parts. Its face-up part is public. Its hidden part is known to its holder alone, so
# the sweeps carry a vector with an entry for each hidden part of the right size. Whole hands and
# parts are all numbered as in the exact engine's graph of hands, which lists them by size.


class Layout(NamedTuple):
    """A move is a number: the rank of a face-up card, or else `hidden_draw` or `stand_move`."""

    hidden_draw: int
    stand_move: int
    face_down: tuple[int, ...]  # by seat
    most_parts: int  # that a seat may hold at any one time
    alternate: bool
    stand_is_final: bool
    bust_ends: bool
    # How many copies leave my deck when I draw a card, and when the other player does: 1 or 0.
    own_draws: int
    other_draws: int
    deck_size: int
    copies: Ints  # [rank]
    # By hand:
    child: Ints  # [hand, rank] → the hand with that card added
    counts: Ints  # [hand, rank]
    size: Ints
    stem: Ints  # the hand without its largest card
    largest: Ints  # the rank of that card
    repeats: Ints  # how many copies of that rank the stem has taken from my deck
    may_draw: Bools
    bust: Bools
    outcome: Ints
    visible: Ints  # its column in a table by what the other player shows
    first_of_size: Ints  # [number of cards] → the first hand with that many
    whole: tuple[Ints, ...]  # for each seat, [face-up part, hidden part] → the hand that they make


def lay_out(hands: Hands, outcome: Ints, hidden_cards: Sequence[int]) -> Layout:
    """The tables for a graph of hands that tells them apart by their cards, busts included."""
    rules, counts = hands.rules, hands.held
    ranks, longest = len(rules.cards), len(hands.levels) - 1
    face_down = tuple(min(cards, longest) for cards in hidden_cards)
    first_of_size = np.array([level.start for level in hands.levels] + [len(hands)] * 2)
    largest = ranks - 1 - (counts[:, ::-1] > 0).argmax(axis=1)
    stem = _stems(hands, largest)
    # Small types keep the tables in the cache, and numba need not test an unsigned index.
    return Layout(
        hidden_draw=ranks,
        stand_move=ranks + 1,
        face_down=face_down,
        most_parts=int(np.diff(first_of_size)[: max(face_down) + 1].max()),
        alternate=rules.turns == "alternate",
        stand_is_final=rules.stand_is_final,
        bust_ends=rules.bust_ends,
        own_draws=int(not rules.infinite),
        other_draws=int(rules.shared),
        deck_size=rules.shoe.size,
        copies=hands.copies,
        child=np.ascontiguousarray(hands.child, dtype=np.int32),
        counts=counts.astype(np.uint16),
        size=hands.size.astype(np.uint16),
        stem=stem.astype(np.uint32),
        largest=largest.astype(np.uint16),
        repeats=counts[stem, largest].astype(np.intp) * (not rules.infinite),
        may_draw=hands.chooses,
        bust=hands.hard > rules.target,
        outcome=(outcome * hands.dealt).astype(np.uint16),  # a part of a hand is never paid
        visible=np.unique(_in_order_of_sight(hands), return_inverse=True)[1],
        first_of_size=first_of_size.astype(np.uint32),
        whole=tuple(_whole_hands(hands, stem, largest, cards) for cards in face_down),
    )


def visible_totals(hands: Hands) -> Array:
    """The score of each hand as a face-up part. All that are past the target count as one."""
    return np.minimum(hands.score, hands.rules.target + hands.rules.step)


def _in_order_of_sight(hands: Hands) -> Array:
    """A number for each sight that a face-up part makes: the soft totals come after all others."""
    return visible_totals(hands) + (hands.high_aces > 0) * 2 * hands.rules.target


def _stems(hands: Hands, largest: Ints) -> Ints:
    parent, rank = np.nonzero(hands.child != GONE)
    longer = hands.child[parent, rank]
    stem = np.zeros(len(hands), dtype=np.intp)
    stem[longer[rank == largest[longer]]] = parent[rank == largest[longer]]
    return stem


def _whole_hands(hands: Hands, stem: Ints, largest: Ints, face_down: int) -> Ints:
    """[face-up part, hidden part] → the hand that they make, or GONE if no play leads to it."""
    hidden_parts = hands.levels[face_down].stop
    face_up_levels = hands.levels[: len(hands.levels) - face_down]
    hints = [LOWER_TARGET, "Or hide fewer cards with " + setting("face_down") + "."]
    check_table(face_up_levels[-1].stop, hidden_parts, "its hidden cards", hints)
    whole = np.full((face_up_levels[-1].stop, hidden_parts), GONE, dtype=np.int32)
    whole[0] = np.arange(hidden_parts)
    for level in face_up_levels[1:]:
        shorter = whole[stem[level]]
        whole[level] = np.where(shorter == GONE, GONE, hands.child[shorter, largest[level, None]])
    return whole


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
    ],
    align=True,
)

Record = Any  # one entry of such an array. Writing to its fields changes the array.


class Player(NamedTuple):
    """A seat's play: by a script, and by a table wherever that is silent. See `Script`."""

    child: Array  # [line, move] → the next line, or NONE
    slot: Array  # [line] → where its chances start, or NONE
    stand: Floats  # [kind, slot]; below 0 for a kind that follows no script
    usual: Floats  # [kind, the other player's visible total, hand]; one total if it is ignored
    weights: Floats  # the chance of each kind
    whole_hand: bool
    trembles_for: int = 0  # so many moves from the deal on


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
def copies_left(layout: Layout, rank: int, mine: int, theirs: int) -> int:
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
