"""Kernels for a game with nothing hidden, where only the position matters and not the moves.

A position is the first seat's hand, the second's, and the "turn": who moves, plus 2 if the last
stand still counts. Every draw leads to a later hand, so one pass from the last hands back values
them all. A bust settles the hand, since the other player has only to stand.
"""

from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.engines.turns.tree import mixed
from duel.game.charts import NONE
from duel.simulation.compiling import compiled, inner

TURNS, STOOD = 4, 2
BUST = -2  # in place of a hand
UNREACHED = -2  # in place of a line. Lines are held less this, so that zeros mean it.
_LEAST = 1e-30  # the weight of anything that can come up
_TIED = 1e-14
_OFF_THEIR_BEST = 0.05  # how much a line matters after the other player's mistake


class Board(NamedTuple):
    """The unbusted hands that have their starting cards, in an order in which draws lead later."""

    alternate: bool
    stand_is_final: bool
    other_draws: int  # the copies that leave my deck when the other player draws a card: 1 or 0
    left: Floats  # [hand, rank] → the copies in the deck of one who holds it
    held: Floats  # [hand, rank]; only if the deck is shared
    child: Array  # [hand, rank] → a hand, BUST or GONE
    may_draw: Bools
    outcome: Ints
    sight: Ints  # what it shows


class Mover(NamedTuple):
    """A seat's play: see `Script`."""

    child: Array
    slot: Array
    chances: Floats
    usual: Floats  # [sight, hand] → the chance of standing; below 0 for one who plays best


@inner
def _turn_after_a_draw(board: Board, turn: int) -> int:
    alone = board.stand_is_final and turn >= STOOD
    return turn if alone or not board.alternate else 1 - turn % 2


@inner
def _turn_after_a_stand(turn: int) -> int:
    """The turn after a first stand. A second ends the hand."""
    return STOOD + 1 - turn


@inner
def _copies(board: Board, drawer: int, watcher: int, rank: int) -> float:
    return float(board.left[drawer, rank] - board.other_draws * board.held[watcher, rank])


@inner
def _comes_up(board: Board, line: Array, first: int, second: int) -> bool:
    """Whether play reaches these hands; or with no lines, whether the deck holds them both."""
    reached, least = 0, 0.0
    for turn in range(TURNS if len(line) else 0):
        reached |= line[first, second, turn, 0]
    for rank in range(0 if len(line) else board.left.shape[1]):
        least = min(least, _copies(board, first, second, rank))
    return reached > 0 if len(line) else least >= 0


@compiled
def follow_play(board: Board, movers: tuple[Mover, Mover], line: Array, stand: Floats) -> bool:
    """From the positions that have a `line` for each seat, find those of all that can follow.

    Fill in their chances to `stand`. Return whether the position alone settles the lines.
    """
    is_settled = True
    for first in range(len(stand)):
        for second in range(len(stand)):
            for turn in range(TURNS):
                if line[first, second, turn, 0]:
                    is_settled &= _follow_moves(board, movers, line, stand, first, second, turn)
    return is_settled


@inner
def _follow_moves(
    board: Board,
    movers: tuple[Mover, Mover],
    line: Array,
    stand: Floats,
    first: int,
    second: int,
    turn: int,
) -> bool:
    drawer, watcher = (second, first) if turn % 2 else (first, second)
    mover, here, ranks = movers[turn % 2], line[first, second, turn], board.left.shape[1]
    stands, own = mover.usual[board.sight[watcher], drawer], here[turn % 2] + UNREACHED
    if own != NONE and mover.slot[own] != NONE:
        stands = mover.chances[mover.slot[own]]
    stands = stand[first, second, turn] = stands if board.may_draw[drawer] else 1.0
    is_settled, later = True, _turn_after_a_draw(board, turn)
    if stands != 0 and turn < STOOD:
        is_settled = _pass_lines(
            movers, here, ranks + 1, line[first, second, _turn_after_a_stand(turn)]
        )
    for rank in range(ranks * (stands < 1)):
        child = board.child[drawer, rank]
        if child >= 0 and _copies(board, drawer, watcher, rank) > 0:
            after = line[first, child, later] if turn % 2 else line[child, second, later]
            is_settled &= _pass_lines(movers, here, rank, after)
    return is_settled


@inner
def _pass_lines(movers: tuple[Mover, Mover], before: Array, move: int, after: Array) -> bool:
    """Write each seat's line after a move. Return whether any that were there are the same."""
    agrees = True
    for seat in range(2):
        line = before[seat] + UNREACHED
        line = NONE if line == NONE else movers[seat].child[line, move]
        agrees &= after[seat] == 0 or after[seat] == line - UNREACHED
        after[seat] = line - UNREACHED
    return agrees


@compiled
def value_positions(
    board: Board, gain: Floats, line: Array, stand: Floats, value: Floats, lead: Array
) -> None:
    """Fill in the first seat's `gain`, and what a hit gains the mover, as [hand, hand, turn].

    `line` and `stand` are from `follow_play`. If they are empty, both play best everywhere.
    """
    for first in range(len(value) - 1, -1, -1):
        for second in range(len(value) - 1, -1, -1):
            if not _comes_up(board, line, first, second):
                continue
            here, settled = value[first, second], gain[board.outcome[first], board.outcome[second]]
            by_first = _hits(board, gain, value, first, second, 0)
            hits = by_first + _hits(board, gain, value, first, second, 1)
            for turn in range(TURNS - 1, -1, -1):
                mover, sign = turn % 2, 1 - 2 * (turn % 2)
                standing = settled if turn >= STOOD else here[_turn_after_a_stand(turn)]
                more = (hits[2 * mover + turn // 2] - standing) * sign
                stands = stand[first, second, turn] if len(stand) else -1.0
                if not board.may_draw[second if mover else first]:
                    more, stands = -1.0, 1.0
                here[turn] = standing + sign * (max(more, 0) if stands < 0 else more * (1 - stands))
                is_hopeless = turn >= STOOD and standing * sign < 0
                lead[first, second, turn] = more if abs(more) > _TIED else _TIED * is_hopeless


@inner
def _hits(
    board: Board, gain: Floats, value: Floats, first: int, second: int, mover: int
) -> tuple[float, float]:
    """The first seat's edge if the mover draws: with no stand that counts, and with one."""
    drawer, watcher = (second, first) if mover else (first, second)
    if not board.may_draw[drawer]:
        return 0.0, 0.0
    turns = _turn_after_a_draw(board, mover), _turn_after_a_draw(board, mover + STOOD)
    fresh = stood = cards = busts = 0.0
    for rank in range(board.left.shape[1]):
        copies, child = _copies(board, drawer, watcher, rank), board.child[drawer, rank]
        cards += copies
        if child < 0:
            busts += copies
        else:
            after = value[first, np.uint32(child)] if mover else value[np.uint32(child), second]
            fresh, stood = fresh + copies * after[turns[0]], stood + copies * after[turns[1]]
    other, cards = board.outcome[watcher], max(cards, 1.0)  # no play empties the deck
    lost = gain[other, 0] if mover else gain[0, other]  # outcome 0 is a bust
    return (fresh + busts * lost) / cards, (stood + busts * lost) / cards


class Play(NamedTuple):
    """One seat's best play."""

    seat: int
    lead: Array  # [hand, hand, turn] → what a hit gains the mover
    least: float  # the gain that is worth a departure from the usual play
    usually_stands: Bools  # [sight, hand]
    weight: Array  # like `lead`: about the chance of each position, and above 0 if it can come up


@inner
def _hit_chance(board: Board, play: Play, first: int, second: int, turn: int) -> tuple[float, bool]:
    """The mover's chance of a hit, and whether the seat departs from its usual play by that.

    The seat does as usual where that costs too little. The other player may do anything.
    """
    drawer, watcher = (second, first) if turn % 2 else (first, second)
    lead, stands = play.lead[first, second, turn], play.usually_stands[board.sight[watcher], drawer]
    if not board.may_draw[drawer]:
        return 0.0, False
    if turn % 2 != play.seat:
        return 1 - _OFF_THEIR_BEST if lead > 0 else _OFF_THEIR_BEST, False
    matters = np.float64(play.weight[first, second, turn]) * abs(lead) > play.least
    hits = lead > 0 if matters else not stands
    return 1.0 * hits, hits == stands


@compiled
def spread_weights(board: Board, play: Play) -> None:
    """Pass the openings' weights on, for as long as the seat may yet have a choice.

    Moves that it does not make get the least weight. So its play goes by position after a slip too.
    """
    for first in range(len(play.weight)):
        for second in range(len(play.weight)):
            for turn in range(TURNS):
                if play.weight[first, second, turn] > 0:
                    _pass_weight(board, play, first, second, turn)


@inner
def _pass_weight(board: Board, play: Play, first: int, second: int, turn: int) -> None:
    weight, here, mover = play.weight, play.weight[first, second, turn], turn % 2
    hits, _ = _hit_chance(board, play, first, second, turn)
    if turn < STOOD and not (mover == play.seat and board.stand_is_final):
        weight[first, second, _turn_after_a_stand(turn)] += max(here * (1 - hits), _LEAST)
    drawer, watcher = (second, first) if mover else (first, second)
    cards, later = 0.0, _turn_after_a_draw(board, turn)
    ranks = board.left.shape[1] * board.may_draw[drawer]
    for rank in range(ranks):
        cards += _copies(board, drawer, watcher, rank)
    for rank in range(ranks):
        copies, child = _copies(board, drawer, watcher, rank), board.child[drawer, rank]
        if copies > 0 and child >= 0:
            after = weight[first, child] if mover else weight[child, second]
            after[later] += max(here * hits * copies / cards, _LEAST)


@compiled
def write_lines(
    board: Board, play: Play, line: Array, lines: Array, importance: Array, lookup: Array
) -> int:
    """Write a script in which positions that are played alike share a line. Count the lines.

    `line` gets 1 + each position's line, or 0. A row of `lines` is the next line after each move,
    and then its slot: 0 to hit, 1 to stand or NONE. `lookup` is a hash table of 1 + each line.
    """
    ranks, count = board.left.shape[1], 0
    for first in range(len(line) - 1, -1, -1):
        for second in range(len(line) - 1, -1, -1):
            for turn in range(TURNS - 1, -1, -1):
                weight = play.weight[first, second, turn]
                if weight == 0:
                    continue
                hits, departs = _hit_chance(board, play, first, second, turn)
                row, later = lines[count], _turn_after_a_draw(board, turn)
                for move in range(len(row)):
                    row[move] = NONE
                drawer = second if turn % 2 else first
                for rank in range(ranks * board.may_draw[drawer]):
                    child = board.child[drawer, rank]
                    if child >= 0:
                        after = line[first, child] if turn % 2 else line[child, second]
                        row[rank] = after[later] - 1
                if turn < STOOD:
                    row[ranks + 1] = line[first, second, _turn_after_a_stand(turn)] - 1
                row[ranks + 2] = 1 - hits if departs else NONE
                number = _known_line(lines, lookup, count)
                count += number == count
                line[first, second, turn] = number + 1
                if number != NONE:
                    importance[number] += weight
    return count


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
