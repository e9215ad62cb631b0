"""Kernels that deal one hand at a time, to any number of seats."""

from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.game.charts import NONE
from duel.simulation.compiling import compiled, inner
from duel.simulation.randomness import Words, one_below
from duel.simulation.teams import CERTAIN, Lines

# Deals one hand at a time, move by move, to any number of seats.
#
# The method and the tallies are in docs/background/simulator.md.

_index = np.uint64  # numba tests a signed index for being negative, at every use

# One policy of a strategy's mixture.
PART = np.dtype(
    [
        ("share", "i8"),  # the chance of it or an earlier part, in parts of CERTAIN
        ("looks", "i8"),  # 0 if its plan ignores the sight; else 1 + its row in `Tables.order`
        ("script", "i8"),  # its number in `Lines`, or NONE
    ]
)
# A seat, and its hand in play.
SEAT = np.dtype(
    [
        ("first_part", "u8"),  # of its strategy
        ("deck", "u8"),  # where its deck starts
        ("part", "u8"),
        ("plan", "u8"),
        ("hand", "u8"),
        ("held", "i8"),  # how many cards
        ("pile", "u8"),  # see `FaceUp`
        ("hidden_key", "u8"),
        ("whole_key", "u8"),
        ("line", "i8"),
    ]
)


class MoveRules(NamedTuple):
    """The rules that are not in the tables."""

    deck_size: int
    start_cards: int
    hidden_cards: int
    put_back: bool
    shared: bool
    in_turns: bool
    alternate: bool
    stand_is_final: bool
    bust_ends: bool
    natural: int  # the rank of a natural


class Tables(NamedTuple):
    """The hands and piles, and the plans of every strategy that may sit down."""

    child: Array  # onward[hand] + the card drawn → hand
    onward: Array
    rank: Array
    chooses: Array
    sight: Array  # what each pile shows in a game of turns; otherwise, each finished hand
    pile_child: Array
    parts: Array  # of PART
    order: Array  # [way of looking, sight] → how strong a finished hand that shows it looks
    plans: Array  # [part, sight + all sights × (the seats that look as strong − 1)] → plan
    chance: Array  # a plan + hand → the chance of standing


@inner
def _draw(
    rules: MoveRules, decks: Array, seat: Any, dealt: int, words: Words
) -> tuple[np.uint64, Words]:
    """Return the seat's next card, when `dealt` have been dealt to all seats."""
    # A shared deck that is empty gives its last card again, and `play_hands` then gives up.
    gone = min(dealt, rules.deck_size - 1) if rules.shared else seat.held * (not rules.put_back)
    below_top, words = one_below(words, rules.deck_size - gone)
    top = seat.deck + _index(gone)
    card = decks[top + below_top]
    decks[top + below_top] = decks[top]
    decks[top] = card
    return _index(card), words


@inner
def _look_up(lines: Lines, key: np.uint64) -> int:
    """Return what is filed under the key, or NONE."""
    low, high = 0, len(lines.keys)
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if lines.keys[_index(middle)] <= key else (low, middle)
    return lines.found[low] if high and lines.keys[low] == key else NONE


@inner
def _open_scripts(tables: Tables, lines: Lines, seats: Array, opening: np.uint64) -> None:
    """Put each seat on its script's first line for the opening with this key."""
    for number in range(len(seats)):
        seat = seats[number]
        script = tables.parts[seat.part].script
        seat.line = (
            NONE if script == NONE else _look_up(lines, lines.script_tag[script, 0] + opening)
        )


@inner
def _follow_scripts(lines: Lines, seats: Array, move: int) -> None:
    for number in range(len(seats)):
        if seats[number].line != NONE:
            seats[number].line = lines.child[seats[number].line, move]


@inner
def _note(rules: MoveRules, tables: Tables, lines: Lines, seat: Any, card: np.uint64) -> None:
    """Add the card just taken to the seat's face-up cards, or to its hidden ones."""
    seat.whole_key += lines.card_tag[-1, card]
    if seat.held > rules.hidden_cards:
        seat.pile = tables.pile_child[seat.pile, card]
    else:
        seat.hidden_key += lines.card_tag[-1, card]


@inner
def _lead(tables: Tables, order: Array, seats: Array, mover: int) -> np.uint32:
    """Return the column of `plans` for the strongest earlier hand, and how many are as strong."""
    best, ties = tables.sight[seats[0].hand], 0
    for earlier in range(1, mover):
        sight = tables.sight[seats[earlier].hand]
        if order[sight] > order[best]:
            best, ties = sight, 0
        elif order[sight] == order[best]:
            ties += 1
    return np.uint32(best + len(order) * ties)


@inner
def _informed_chance(
    rules: MoveRules, tables: Tables, lines: Lines, seats: Array, mover: int
) -> Any:
    """Return the chance that the mover stands, by its script or by what it sees."""
    seat = seats[mover]
    part = tables.parts[seat.part]
    if seat.line != NONE and lines.slot[seat.line] != NONE and tables.chooses[seat.hand]:
        key = seat.whole_key if lines.whole_hand[part.script] else seat.hidden_key
        place = _look_up(lines, lines.script_tag[part.script, 1] + key)
        if place != NONE:
            return lines.chance[lines.slot[seat.line] + place]
    sight = np.uint32(0)
    if part.looks and rules.in_turns:
        for other in range(len(seats)):
            if other != mover:
                sight = max(sight, tables.sight[seats[other].pile])
    elif part.looks:
        sight = _lead(tables, tables.order[part.looks - 1], seats, mover)
    return tables.chance[tables.plans[seat.part, sight] + seat.hand]


@inner
def _settle(rules: MoveRules, rank: Array, seats: Array, tallies: Array) -> None:
    best, level = rank[seats[0].hand], 1
    for number in range(1, len(seats)):
        own = rank[seats[number].hand]
        level = level * (own <= best) | (own >= best) << number
        best = max(best, own)
    count_ending(rules, best, level, tallies)


@inner
def count_ending(rules: MoveRules, best: int, level: int, tallies: Array) -> None:
    """Count a finished hand in which the seats in the bit mask `level` have the `best` rank.

    `tallies` are [whether one seat alone has a natural, whether any is unbusted, level].
    """
    paid = (best == rules.natural) & (level & (level - 1) == 0)
    tallies[_index(paid), _index(best > 0), _index(level)] += 1


@compiled
def play_hands(
    rules: MoveRules,
    tables: Tables,
    lines: Lines,
    seats: Array,
    decks: Array,
    informed: bool,
    hands: int,
    random: Array,
    tallies: Array,
) -> bool:
    """Play `hands` hands, and return whether the deck lasted. `count_ending` fills `tallies`.

    Unless some seat is `informed`, no one looks at the others' cards or moves, so none is noted.
    """
    words = (random[0], random[1], random[2], random[3])
    hidden_draw = tables.pile_child.shape[1]  # the number of that move; a stand's is the next
    for _ in range(hands):
        # Sets of seats are bit masks.
        dealt, in_play, opening = 0, (1 << len(seats)) - 1, _index(0)
        for number in range(len(seats)):
            seat = seats[number]
            seat.part = seat.first_part
            if tables.parts[seat.part].share < CERTAIN:
                coin, words = one_below(words, CERTAIN)
                while coin >= tables.parts[seat.part].share:
                    seat.part += _index(1)
            seat.plan = tables.plans[seat.part, 0]
            seat.hand = seat.held = seat.pile = seat.hidden_key = seat.whole_key = 0
            for _ in range(rules.start_cards):
                card, words = _draw(rules, decks, seat, dealt, words)
                seat.hand = tables.child[tables.onward[seat.hand] + card]
                seat.held += 1
                dealt += 1
                if informed:
                    _note(rules, tables, lines, seat, card)
                    if seat.held > rules.hidden_cards:
                        opening += lines.card_tag[number, card]
            if rules.bust_ends and tables.rank[seat.hand] <= 0:
                in_play ^= 1 << number
        if informed:
            _open_scripts(tables, lines, seats, opening)

        mover, waiting = 0, in_play
        while waiting and in_play & (in_play - 1):  # someone is to move, and two are left
            while not waiting >> mover & 1:
                mover = mover + 1 if mover + 1 < len(seats) else 0
            seat = seats[_index(mover)]
            if informed:
                chance = _informed_chance(rules, tables, lines, seats, mover)
            else:
                chance = tables.chance[seat.plan + seat.hand]
            if chance % CERTAIN:
                coin, words = one_below(words, CERTAIN)
                chance = np.uint32(coin < chance)
            if chance:
                move = hidden_draw + 1
                waiting ^= 1 << mover
            else:
                card, words = _draw(rules, decks, seat, dealt, words)
                seat.hand = tables.child[tables.onward[seat.hand] + card]
                seat.held += 1
                dealt += 1
                if informed:
                    _note(rules, tables, lines, seat, card)
                move = np.intp(card) if seat.held > rules.hidden_cards else hidden_draw
                if rules.bust_ends and tables.rank[seat.hand] <= 0:
                    in_play ^= 1 << mover
                waiting = waiting & in_play if rules.stand_is_final else in_play
            if informed:
                _follow_scripts(lines, seats, move)
            mover += rules.alternate

        if rules.shared and dealt > rules.deck_size:
            return False
        _settle(rules, tables.rank, seats, tallies)
    random[0], random[1], random[2], random[3] = words
    return True


# Deals to a table where no one watches the others, so that seats may play in any order.
#
# See "Three to six players" in docs/background/simulator.md.

_NO_RANK = -(2**31)


@inner
def _play_out(
    rules: MoveRules,
    tables: Tables,
    part: np.uint64,
    deck: Array,
    top: int,
    laid: int,
    words: Words,
) -> tuple[int, int, Words]:
    """Play a hand from the card at `top`. Return its rank, the next top, and the generator's words.

    Cards above `laid` are already shuffled. `part` is the first of the strategy's mixture.
    """
    if tables.parts[part].share < CERTAIN:
        coin, words = one_below(words, CERTAIN)
        while coin >= tables.parts[part].share:
            part += _index(1)
    plan, hand = tables.plans[part, 0], np.uint32(0)
    while True:
        gone = 0 if rules.put_back else top
        place = _index(gone)
        if rules.put_back or top >= laid:
            below, words = one_below(words, rules.deck_size - gone)
            deck[place], deck[place + below] = deck[place + below], deck[place]
        top += 1
        hand = tables.child[_index(tables.onward[hand] + deck[place])]
        chance = tables.chance[plan + hand]
        if chance % CERTAIN:
            coin, words = one_below(words, CERTAIN)
            chance = np.uint32(coin < chance)
        if chance:
            return tables.rank[hand], top, words


@compiled
def play_unwatched(
    rules: MoveRules,
    tables: Tables,
    seat: int,
    players: Array,
    others: Array,
    deck: Array,
    hands: int,
    random: Array,
    tallies: Array,
) -> None:
    """Play `hands` hands of the others, and against each let every player take `seat`.

    `players` and `others` hold each strategy's first part. `tallies` has those of `count_ending`
    for each player. `Rules` has made sure that the deck lasts.
    """
    words = (random[0], random[1], random[2], random[3])
    for _ in range(hands):
        best, level, top = _NO_RANK, 0, 0
        for number in range(len(others)):
            rank, top, words = _play_out(rules, tables, others[number], deck, top, top, words)
            top *= rules.shared  # shuffled afresh, one deck serves as a deck for each
            level = level * (rank <= best) | (rank >= best) << (number + (number >= seat))
            best = max(best, rank)
        laid = top
        for number in range(len(players)):
            rank, end, words = _play_out(rules, tables, players[number], deck, top, laid, words)
            laid = max(laid, end)
            leaders = level * (rank <= best) | (rank >= best) << seat
            count_ending(rules, max(best, rank), leaders, tallies[number])
    random[0], random[1], random[2], random[3] = words
