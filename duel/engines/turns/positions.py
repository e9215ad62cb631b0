"""Solves a game with nothing hidden, exactly: the moves so far do not matter, only the position.

A position is the first seat's hand, the second's, and the "turn": who moves, plus 2 if the last
stand still counts. Every draw leads to a later hand, so one pass from the last hands back values
them all. A bust settles the hand, since the other player has only to stand.
"""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.engines.exact.game import Showdown
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE
from duel.engines.turns.game import Solved, TurnGame, on_all_cores, position_hands
from duel.engines.turns.tree import mixed
from duel.engines.turns.usual import usual_play
from duel.game.charts import NONE, Script
from duel.game.hands import visible
from duel.game.policy import Policy
from duel.game.rules import FIRST, SEATS, Seat
from duel.simulation.compiling import compiled, inner

_TURNS, _STOOD = 4, 2
_MOST_LINES = 10**7
_TIED = 1e-14
_OFF_THEIR_BEST = 0.05  # how much a line matters after the other player's mistake
_BUST = -2  # in place of a hand


class Board(NamedTuple):
    """The unbusted hands that have their starting cards, in an order in which draws lead later."""

    alternate: bool
    stand_is_final: bool
    other_draws: int  # the copies that leave my deck when the other player draws a card: 1 or 0
    left: Floats  # [hand, rank] → the copies in the deck of one who holds it
    held: Floats  # [hand, rank]; only if the deck is shared
    child: Array  # [hand, rank] → a hand, _BUST or GONE
    may_draw: Bools
    outcome: Ints
    gain: Floats  # [the first seat's outcome, the second's]


@inner
def _turn_after_a_draw(board: Board, turn: int) -> int:
    alone = board.stand_is_final and turn >= _STOOD
    return turn if alone or not board.alternate else 1 - turn % 2


@inner
def _turn_after_a_stand(turn: int) -> int:
    """The turn after a first stand. A second ends the hand."""
    return _STOOD + 1 - turn


@inner
def _copies(board: Board, drawer: int, watcher: int, rank: int) -> float:
    return float(board.left[drawer, rank] - board.other_draws * board.held[watcher, rank])


@inner
def _can_meet(board: Board, first: int, second: int) -> bool:
    least = 0.0
    for rank in range(board.left.shape[1]):
        least = min(least, _copies(board, first, second, rank))
    return least >= 0


@compiled
def value_positions(board: Board, value: Floats, lead: Array) -> None:
    """Fill in the first seat's edge, and what a hit gains the mover. Both are [hand, hand, turn]."""
    for first in range(len(value) - 1, -1, -1):
        for second in range(len(value) - 1, -1, -1):
            if not _can_meet(board, first, second):
                continue
            here, settled = value[first, second], board.gain[board.outcome[first], board.outcome[second]]
            hits = _hits(board, value, first, second, 0) + _hits(board, value, first, second, 1)
            for turn in range(_TURNS - 1, -1, -1):
                mover = turn % 2
                stand = settled if turn >= _STOOD else here[_turn_after_a_stand(turn)]
                gain = (hits[2 * mover + turn // 2] - stand) * (1 - 2 * mover)
                if not board.may_draw[second if mover else first] or gain != gain:
                    gain = -1.0  # NaN comes of an empty deck
                here[turn] = stand + max(gain, 0) * (1 - 2 * mover)
                is_hopeless = turn >= _STOOD and stand * (1 - 2 * mover) < 0
                lead[first, second, turn] = gain if abs(gain) > _TIED else _TIED * is_hopeless


@inner
def _hits(board: Board, value: Floats, first: int, second: int, mover: int) -> tuple[float, float]:
    """The first seat's edge if the mover draws: with no stand that counts, and with one."""
    drawer, watcher = (second, first) if mover else (first, second)
    if not board.may_draw[drawer]:
        return 0.0, 0.0
    turns = _turn_after_a_draw(board, mover), _turn_after_a_draw(board, mover + _STOOD)
    fresh = stood = cards = busts = 0.0
    for rank in range(board.left.shape[1]):
        copies, child = _copies(board, drawer, watcher, rank), board.child[drawer, rank]
        cards += copies
        if child < 0:
            busts += copies
        else:
            after = value[first, np.uint32(child)] if mover else value[np.uint32(child), second]
            fresh, stood = fresh + copies * after[turns[0]], stood + copies * after[turns[1]]
    other = board.outcome[watcher]
    lost = board.gain[other, 0] if mover else board.gain[0, other]  # outcome 0 is a bust
    return (fresh + busts * lost) / cards, (stood + busts * lost) / cards


@inner
def _hit_chance(seat: int, turn: int, lead: float, usually_stands: bool) -> float:
    """The seat does as usual on a tie. The other player may do anything."""
    if turn % 2 != seat:
        return 1 - _OFF_THEIR_BEST if lead > 0 else _OFF_THEIR_BEST
    return float(lead > 0 or (lead == 0 and not usually_stands))


@compiled
def write_lines(
    board: Board,
    seat: int,
    lead: Array,
    usually_stands: Bools,
    sight: Ints,
    weight: Array,
    line: Array,
    lines: Array,
    importance: Array,
    lookup: Array,
) -> int:
    """Write a seat's script, in which positions that are played alike share a line. Count them.

    `weight` has the chances of the openings, and `line` gets 1 + each position's line, or 0. A row
    of `lines` is the next line after each move, and then its slot: 0 to hit, 1 to stand or NONE.
    `lookup` is a hash table of 1 + each line.
    """
    ranks, count = board.left.shape[1], 0
    for first in range(len(lead)):
        for second in range(len(lead)):
            for turn in range(_TURNS):
                if weight[first, second, turn] > 0:
                    _spread(board, seat, lead, usually_stands, sight, weight, first, second, turn)
    for first in range(len(lead) - 1, -1, -1):
        for second in range(len(lead) - 1, -1, -1):
            for turn in range(_TURNS - 1, -1, -1):
                if weight[first, second, turn] == 0:
                    continue
                mover, row, gain = turn % 2, lines[count], lead[first, second, turn]
                drawer, watcher = (second, first) if mover else (first, second)
                as_usual = usually_stands[sight[watcher], drawer]
                hits = _hit_chance(seat, turn, gain, as_usual) * board.may_draw[drawer]
                later = _turn_after_a_draw(board, turn)
                for rank in range(ranks):
                    child, row[rank] = board.child[drawer, rank], NONE
                    if hits > 0 and child >= 0:
                        row[rank] = (line[first, child, later] if mover else line[child, second, later]) - 1
                row[ranks] = row[ranks + 1] = NONE
                if hits < 1 and turn < _STOOD:
                    row[ranks + 1] = line[first, second, _turn_after_a_stand(turn)] - 1
                departs = mover == seat and board.may_draw[drawer] and (hits > 0) == as_usual
                row[ranks + 2] = 1 - hits if departs else NONE
                number = _known_line(lines, lookup, count)
                count += number == count
                line[first, second, turn] = number + 1
                if departs:
                    importance[number] += weight[first, second, turn] * abs(gain) + 1e-30
    for number in range(count):
        for move in range(ranks + 2):
            if lines[number, move] != NONE:
                importance[number] = max(importance[number], importance[lines[number, move]])
    return count


@inner
def _spread(
    board: Board,
    seat: int,
    lead: Array,
    usually_stands: Bools,
    sight: Ints,
    weight: Array,
    first: int,
    second: int,
    turn: int,
) -> None:
    """Pass a position's weight on to those that follow it, while the seat may yet have a choice."""
    mover, least = turn % 2, 1e-30  # no line that can come up may weigh 0
    drawer, watcher = (second, first) if mover else (first, second)
    as_usual = usually_stands[sight[watcher], drawer]
    hits = _hit_chance(seat, turn, lead[first, second, turn], as_usual) * board.may_draw[drawer]
    here, later = weight[first, second, turn], _turn_after_a_draw(board, turn)
    if hits < 1 and turn < _STOOD and not (mover == seat and board.stand_is_final):
        weight[first, second, _turn_after_a_stand(turn)] += max(here * (1 - hits), least)
    cards = 0.0
    for rank in range(board.left.shape[1] if hits > 0 else 0):
        cards += _copies(board, drawer, watcher, rank)
    for rank in range(board.left.shape[1] if hits > 0 else 0):
        copies, child = _copies(board, drawer, watcher, rank), board.child[drawer, rank]
        if copies > 0 and child >= 0:
            after = weight[first, child] if mover else weight[child, second]
            after[later] += max(here * hits * copies / cards, least)


@inner
def _known_line(lines: Array, lookup: Array, count: int) -> int:
    """The line that equals the row at `count`, which is entered if new. NONE if it says nothing."""
    row, digest, speaks = lines[count], np.uint64(0), False
    for entry in row:
        digest, speaks = mixed(digest, np.uint64(entry + 1)), speaks or entry != NONE
    place = np.intp(digest % np.uint64(len(lookup)))
    while speaks and lookup[place]:
        differs = False
        for move in range(len(row)):
            differs |= lines[lookup[place] - 1, move] != row[move]
        if not differs:
            return int(lookup[place] - 1)
        place = (place + 1) % len(lookup)
    if not speaks:
        return NONE
    lookup[place] = count + 1
    return count


def solve_positions(game: TurnGame) -> Solved:
    """The value of the game, and both seats' scripts."""
    hands = position_hands(game.rules)
    assert hands
    rules, showdown = game.rules, Showdown(hands.rules, (hands, hands))
    outcome, is_bust = showdown.outcome[FIRST], hands.hard > rules.target
    live = np.flatnonzero(hands.dealt & ~is_bust)
    number = np.full(len(hands) + 1, _BUST, dtype=np.int32)
    number[live], number[GONE] = np.arange(len(live)), GONE
    left = np.ascontiguousarray(hands.copies_left[live], dtype=float)
    board = Board(
        alternate=rules.turns == "alternate",
        stand_is_final=rules.stand_is_final,
        other_draws=int(rules.shared),
        left=left,
        held=hands.copies - left,
        child=number[hands.child[live]],
        may_draw=hands.chooses[live],
        outcome=outcome[live],
        gain=showdown.gain(FIRST).astype(float),
    )
    shape = len(live), len(live), _TURNS
    value, lead = np.zeros(shape), np.zeros(shape, dtype=np.float32)
    value_positions(board, value, lead)
    dealt = np.array([[hands.find(cards) for cards in opening] for opening in game.openings]).T
    chances, plays_on = np.array(list(game.openings.values())), ~is_bust[dealt].any(axis=0)
    edges, starts = board.gain[outcome[dealt[0]], outcome[dealt[1]]], (*number[dealt[:, plays_on]], 0)
    edges[plays_on] = value[starts]
    del value

    def script_for(seat: Seat) -> Script:
        usual, weight = usual_play(game, seat), np.zeros(shape, dtype=np.float32)
        np.add.at(weight, starts, chances[plays_on])
        script, line = _script(board, seat, lead, weight, *_usual_stands(usual, hands, live))
        openings = compress(game.openings, plays_on)
        lines = {o: n - 1 for o, n in zip(openings, line[starts].tolist(), strict=True) if n}
        return replace(game.empty_script(usual), openings=lines, **script)

    edge = float(edges @ chances)
    return Solved(edge, edge, list(on_all_cores(script_for, SEATS)))


def _usual_stands(usual: Policy, hands: Hands, live: Ints) -> tuple[Bools, Ints]:
    """Whether the usual play stands, as [sight, hand]; and the sight that each hand makes."""
    scores = list(zip(hands.score[live].tolist(), (hands.high_aces[live] > 0).tolist(), strict=True))
    sights = {score: at for at, score in enumerate(dict.fromkeys(scores))}
    stands = [usual.stand(hands, visible(hands.rules, *score))[live] != 0 for score in sights]
    return np.array(stands), np.array([sights[score] for score in scores])


def _script(
    board: Board, seat: Seat, lead: Array, weight: Array, usually_stands: Bools, sight: Ints
) -> tuple[dict[str, Array], Array]:
    """The arrays of a seat's script, and 1 + the line of each position."""
    most = min(lead.size, _MOST_LINES) + 1  # rows that are not used take no room
    lines, line = np.zeros((most, board.left.shape[1] + 3), np.int32), np.zeros(lead.shape, np.int32)
    importance, lookup = np.zeros(most, dtype=np.float32), np.zeros(most + most // 2, np.int32)
    arrays = weight, line, lines, importance, lookup
    count = write_lines(board, seat, lead, usually_stands, sight, *arrays)
    script = {
        "child": np.ascontiguousarray(lines[:count, :-1]),
        "slot": lines[:count, -1].copy(),
        "chances": np.array([0.0, 1.0]),
        "importance": importance[:count].copy(),
    }
    return script, line
