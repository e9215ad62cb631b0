"""The compiled passes of a race: over the hands of a turn, and over all pairs of scores."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.engines.race.turn import DRAWS_AT_ONCE, TIED, Banking, Graph
from duel.simulation.compiling import compiled, inner

LANES = 32  # pairs of scores that go through a turn side by side, so that the sums vectorise
_SETTLED = 1e-9  # after so short a step, the next would be lost in rounding
_NEWTON_STEPS, _MOST_STEPS = 20, 100


def in_fractions(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """Return a kernel as plain Python, which takes arrays of `Fraction`s."""
    plain: Callable[..., Any] = inspect.unwrap(kernel)
    return plain


# Fixed play: chances are pushed forward.


@compiled
def play_turns(
    graph: Graph, stand: Array, arrives: Array, totals: Array, draws: Array, stands_more: Array
) -> int:
    """Play each way of `stand`, [way, choice]. Return a choice that it has no rule for, or −1.

    `stands_more` is how much more often it stands than draws, as [way, kind of hand, total].
    """
    nodes = len(graph.to)
    for way in range(len(stand)):
        for node in range(len(arrives)):
            arrives[node] = 0
        arrives[0] = 1
        for node in range(nodes):
            here = arrives[node]
            if here and node >= graph.dealing:
                chance = stand[way, node - graph.dealing]
                if chance != chance:
                    return node - graph.dealing
                arrives[graph.end[node]] += here * chance
                stands_more[way, graph.kind[node], graph.end[node] - nodes] += here * (
                    2 * chance - 1
                )
                here *= 1 - chance
                draws[way] += here
            for draw in range(graph.draws[node] if here else 0):
                arrives[graph.to[node, draw]] += here * graph.chance[node, draw]
        for total in range(totals.shape[1]):
            totals[way, total] = arrives[nodes + total]
    return -1


@inner
def _bank(seat: Banking, way: int, turns: Any, later: Array) -> None:
    """Spread so many turns over the `later` scores, which start at the seat's own."""
    low, high = seat.span[way, 0], seat.span[way, 1]
    chances, reached = seat.totals[way, low:high], later[low:high]
    for total in range(len(chances)):
        reached[total] += turns * chances[total]


@compiled
def play_race(first: Banking, second: Banking, firsts: Array, seconds: Array) -> bool:
    """Find each seat's mean number of turns at all scores, as [its own score, the other's].

    Past the goal, the tables get the chance of ending there. `firsts[0, 0]` must be 1. Return False
    if the race can reach scores at which neither seat ever banks.
    """
    goal = len(first.way_of)
    for one in range(second.way_of.shape[1]):
        for two in range(goal):
            leads, follows = firsts[one, two], seconds[two, one]
            if not follows and (one >= goal or not leads):
                continue
            reply = second.way_of[two, one]
            if one >= goal:
                firsts[one, two] += follows * (1 - second.scoring[reply])
            else:
                way = first.way_of[one, two]
                moves_on = first.scoring[way] + (1 - first.scoring[way]) * second.scoring[reply]
                if not moves_on:
                    return False
                leads = (leads + (1 - second.scoring[reply]) * follows) / moves_on
                follows += (1 - first.scoring[way]) * leads
                firsts[one, two], seconds[two, one] = leads, follows
                _bank(first, way, leads, seconds[two, one:])
            _bank(second, reply, follows, firsts[one, two:])
    return True


# Best play: edges are pulled back. `edges` are [the seat to move, its score, the other's].


class Room(NamedTuple):
    """All that the passes for best play write on. The last axis is the lane."""

    worth: Array  # [node or end]: the gain over a bust in each lane, then the chance of scoring
    stands: Array  # [node]
    after: Array  # [seat, total]: its edge once it has banked that; a bust banks 0
    banks: Array  # [seat]: its edge is banks + (1 − scoring) × its edge after a bust
    scoring: Array
    guess: Array  # at the first seat's edge; then a bound below it, and one above


def empty_room(graph: Graph, ends: int) -> Room:
    nodes = len(graph.to)
    return Room(
        worth=np.zeros((nodes + ends, 2 * LANES)),
        stands=np.zeros((nodes, LANES), dtype=bool),
        after=np.zeros((2, ends, LANES)),
        banks=np.zeros((2, LANES)),
        scoring=np.zeros((2, LANES)),
        guess=np.zeros((3, LANES)),
    )


@inner
def _look_ahead(edges: Array, room: Room, seat: int, lane: int, mine: int, theirs: int) -> None:
    for total in range(room.after.shape[1]):
        room.after[seat, total, lane] = -edges[1 - seat, theirs, mine + total]


@inner
def _best_turn(graph: Graph, room: Room, seat: int) -> None:
    """Play a turn as well as it can be played, in every lane."""
    worth, after, nodes = room.worth, room.after[seat], len(graph.to)
    bust, lanes = after[0], after.shape[1]
    for total in range(1, len(after)):
        gain, scores = worth[nodes + total, :lanes], worth[nodes + total, lanes:]
        for lane in range(lanes):
            gain[lane], scores[lane] = after[total, lane] - bust[lane], 1.0
    for node in range(nodes - 1, -1, -1):
        own, to, chance = worth[node], graph.to[node], graph.chance[node]
        for draw in range(0, max(graph.draws[node], 1), DRAWS_AT_ONCE):
            a, b, c, d = (
                worth[to[draw]],
                worth[to[draw + 1]],
                worth[to[draw + 2]],
                worth[to[draw + 3]],
            )
            p, q, r, s = chance[draw], chance[draw + 1], chance[draw + 2], chance[draw + 3]
            for at in range(len(own)):
                more = p * a[at] + q * b[at] + r * c[at] + s * d[at]
                own[at] = own[at] + more if draw else more
        if node >= graph.dealing:
            end, stands, scores = worth[graph.end[node]], room.stands[node], own[lanes:]
            banks_any = end[lanes]
            for lane in range(lanes):
                stand, draw_on = end[lane], own[lane]
                stops = (stand >= draw_on - TIED) & (stand + bust[lane] > TIED - 1)
                stands[lane] = stops
                own[lane] = stand if stops else draw_on
                scores[lane] = banks_any if stops else scores[lane]
    for lane in range(lanes):
        room.scoring[seat, lane] = worth[0, lanes + lane]
        room.banks[seat, lane] = worth[0, lane] + worth[0, lanes + lane] * bust[lane]


@inner
def _fixed_turn(play: Banking, room: Room, seat: int, lane: int, mine: int, theirs: int) -> None:
    way, banks = play.way_of[mine, theirs], 0.0
    for total in range(play.span[way, 0], play.span[way, 1]):
        banks += play.totals[way, total] * room.after[seat, total, lane]
    room.banks[seat, lane], room.scoring[seat, lane] = banks, play.scoring[way]


@inner
def _improve_guess(room: Room, lane: int, step: int, fixed_seat: int) -> bool:
    """Take Newton's step, or halve the bounds if that strays. Return whether it has settled."""
    guess, first, second = room.guess[0, lane], room.scoring[0, lane], room.scoring[1, lane]
    moves_on = first + (1 - first) * second
    if not moves_on:  # nobody banks. That fits any guess, so start from the chooser's worst.
        if not step:
            room.guess[0, lane] = 1.0 if fixed_seat == 0 else -1.0
        return step > 0
    better = (room.banks[0, lane] - (1 - first) * room.banks[1, lane]) / moves_on
    settled: bool = abs(better - guess) < _SETTLED
    if not settled:
        room.guess[1 if better > guess else 2, lane] = guess
        low, high = room.guess[1, lane], room.guess[2, lane]
        if step >= _NEWTON_STEPS or not low < better < high:
            better = (low + high) / 2
    room.guess[0, lane] = better
    return settled


@compiled
def solve_race(
    graph: Graph, fixed: Banking, fixed_seat: int, goal: int, firsts: int, edges: Array, room: Room
) -> None:
    """Fill in `edges` from those of finished races. A seat plays best, unless it is `fixed_seat`.

    The first seat has one of `firsts` scores when the second moves. Pairs of scores with the same
    sum do not depend on each other, so they share the lanes.
    """
    for both in range(firsts + goal - 2, -1, -1):
        highest = min(both, firsts - 1)
        for start in range(max(0, both - goal + 1), highest + 1, LANES):
            lanes = min(LANES, highest + 1 - start)
            for lane in range(lanes):
                one, two = start + lane, both - start - lane
                _look_ahead(edges, room, 1, lane, two, one)
                guess = edges[0, one, two]
                if one < goal:
                    _look_ahead(edges, room, 0, lane, one, two)
                    guess = (
                        edges[0, one + 1, two] + edges[0, one, two + 1] - edges[0, one + 1, two + 1]
                    )
                    guess = min(max(guess, -1.0), 1.0)
                room.guess[0, lane], room.guess[1, lane], room.guess[2, lane] = guess, -1.1, 1.1
                if fixed_seat == 1:
                    _fixed_turn(fixed, room, 1, lane, two, one)
                elif fixed_seat == 0 and one < goal:
                    _fixed_turn(fixed, room, 0, lane, one, two)
            open_lanes = min(lanes, goal - start)  # in the others, the race ends with this turn
            for step in range(_MOST_STEPS):
                for seat in range(1, -1 if open_lanes > 0 else 0, -1):
                    for lane in range(lanes):
                        edge = room.guess[0, lane]  # the other seat's, after this one's bust
                        if seat == 0:
                            edge = room.banks[1, lane] - (1 - room.scoring[1, lane]) * edge
                        room.after[seat, 0, lane] = -edge
                    if seat != fixed_seat:
                        _best_turn(graph, room, seat)
                settled = True
                for lane in range(open_lanes):
                    settled &= _improve_guess(room, lane, step, fixed_seat)
                if settled:
                    break
            for lane in range(lanes):
                one, two, edge = start + lane, both - start - lane, room.guess[0, lane]
                edges[0, one, two] = edge
                edges[1, two, one] = room.banks[1, lane] - (1 - room.scoring[1, lane]) * edge


@compiled
def best_stands(
    graph: Graph, edges: Array, seat: int, scores: Array, room: Room, out: Array
) -> None:
    """Put whether best play stands in `out`, as [pair of scores, choice]."""
    for start in range(0, len(scores), LANES):
        lanes = min(LANES, len(scores) - start)
        for lane in range(lanes):
            _look_ahead(edges, room, seat, lane, scores[start + lane, 0], scores[start + lane, 1])
        _best_turn(graph, room, seat)
        for lane in range(lanes):
            stands, found = room.stands[graph.dealing :, lane], out[start + lane]
            for choice in range(len(found)):
                found[choice] = stands[choice]
