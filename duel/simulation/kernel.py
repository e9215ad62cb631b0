"""Deals cards, and plays one team against another.

Many hands are played side by side, each in a "lane" with a deck of its own. The method is in
docs/background/simulator.md.
"""

from typing import NamedTuple, cast

import numpy as np

from duel.core.arrays import Array
from duel.simulation.compiling import compiled, inner, unshared
from duel.simulation.randomness import HALF, LOW_HALF, fill_below
from duel.simulation.teams import CERTAIN, Team

# How a hand ends for the first player.
RESULTS = NATURAL_LOSS, LOSS, DRAW, WIN, NATURAL_WIN = range(5)

_index = np.uint64  # numba tests a signed index for being negative, at every use
_ZERO = cast(int, np.intp(0))  # for a plain 0, numba would compile a function a second time
_LANE = ~LOW_HALF  # the part of a hand in play that is its lane


class DealRules(NamedTuple):
    """The rules that are not in the teams' tables."""

    lanes: int
    deck_size: int
    start_cards: int
    put_back: bool  # if so, one deck serves every lane
    shared: bool
    tie: int  # the result of equal ranks
    both_bust: int  # the result of equal busts
    natural: int  # the rank of a natural


class _Seat(NamedTuple):
    """One seat's hands in play. Each is one word, a lane above a number, so one store moves it."""

    decks: Array  # [position, lane], flattened, so that the lanes' top cards lie side by side
    drawing: Array  # the lanes that are still drawing, each with its place in the team's automaton
    stood: Array  # the lanes in which someone stood on the last card, each with its arrival
    plan: Array  # lane → plan
    drawn: Array  # the cards just drawn
    coins: Array


class Room(NamedTuple):
    """All that the kernel writes on while it plays. Each thread needs its own."""

    one: _Seat
    two: _Seat
    stood_on: Array  # lane → the arrival at which the first player stood
    sights: Array


def empty_room(table: DealRules, deck: Array) -> Room:
    """Return a fresh room. `deck` holds each card's place among the card values."""
    decks = deck if table.put_back else np.repeat(deck, table.lanes)
    other_decks = decks if table.shared or table.put_back else decks.copy()

    def rows(count: int, kind: type = np.uint32) -> Array:
        return np.zeros((count, table.lanes + 1), dtype=kind)

    return Room(
        _Seat(decks, *rows(2, np.uint64), *rows(3)),
        _Seat(other_decks, *rows(2, np.uint64), *rows(3)),
        stood_on=rows(1)[0],
        sights=rows(1)[0],
    )


@inner
def _draw(table: DealRules, seat: _Seat, position: int, count: int, random: Array) -> None:
    """Draw a card in each of `count` lanes, whose decks have dealt `position` cards."""
    decks, out, lanes = seat.decks, seat.drawn, _index(table.lanes)
    fill_below(random, table.deck_size - (0 if table.put_back else position), out, count)
    if table.put_back:
        for i in range(count):
            out[i] = decks[out[i]]
        return
    for i in range(count):
        top = _index(position) * lanes + (seat.drawing[i] >> HALF)
        picked = top + out[i] * lanes
        card = decks[picked]
        decks[picked] = decks[top]
        decks[top] = card
        out[i] = card


@inner
def _pick_plans(team: Team, seat: _Seat, count: int, sights: Array, random: Array) -> None:
    """Pick a plan in each of the seat's first `count` lanes; `sights` is what each has seen."""
    if team.plans.size <= 1:
        return
    parts = len(team.shares)
    if parts > 1:
        fill_below(random, CERTAIN, seat.coins, count)
    for i in range(count):
        part = 0
        for earlier in range(parts - 1):
            part += seat.coins[i] >= team.shares[earlier]
        sight = sights[i] if len(team.plans) > 1 else 0
        seat.plan[seat.drawing[i] >> HALF] = team.plans[sight, part]


@inner
def _take(team: Team, seat: _Seat, count: int, choosing: bool, random: Array) -> tuple[int, int]:
    """Take the cards just drawn. Return how many lanes draw on, and how many stand.

    No one is `choosing` before their last starting card.
    """
    if not choosing:
        for i in range(count):
            hand = seat.drawing[i]
            arrival = team.arrive[(hand & LOW_HALF) + seat.drawn[i]]
            seat.drawing[i] = hand & _LANE | team.onward[arrival]
        return count, 0
    if team.tosses:
        fill_below(random, CERTAIN, seat.coins, count)
    alone = len(team.chance) > 0
    drawing = stood = _index(0)
    for i in range(count):
        hand = seat.drawing[i]
        arrival = team.arrive[(hand & LOW_HALF) + seat.drawn[i]]
        onward = team.onward[arrival]
        if alone:
            stands = seat.coins[i] < team.chance[_index(seat.plan[hand >> HALF] + arrival)]
            draws = not stands
        else:
            stands, draws = team.group[arrival] != 0, onward != 0
        # Both lists are written every time, and grow only if the entry belongs: no branch.
        seat.drawing[drawing], seat.stood[stood] = hand & _LANE | onward, hand & _LANE | arrival
        drawing += _index(draws)
        stood += _index(stands)
    return np.intp(drawing), np.intp(stood)  # type: ignore[return-value]


@inner
def _settle(table: DealRules, first: int, second: int) -> int:
    """Return the result for the first player, given the ranks of both hands."""
    level = table.both_bust + (first > 0) * (table.tie - table.both_bust)
    ahead = (first > second) - (first < second)
    natural = (first == table.natural) - (second == table.natural)
    return DRAW + ahead + natural + (first == second) * (level - DRAW)


@compiled
def _play_groups(
    table: DealRules,
    first: Team,
    second: Team,
    room: Room,
    hands: int,
    random: Array,
    by_group: Array,
) -> None:
    """Add the results of `hands` hands to `by_group`: [first's group, second's group, result]."""
    one, two, stood_on, sights = room
    for done in range(0, hands, table.lanes):
        drawing, dealt = min(table.lanes, hands - done), _ZERO
        for i in range(drawing):
            one.drawing[i] = _index(i) << HALF
        _pick_plans(first, one, drawing, sights, random)
        while drawing:
            _draw(table, one, dealt, drawing, random)
            dealt += 1
            drawing, replying = _take(first, one, drawing, dealt >= table.start_cards, random)
            for i in range(replying):
                hand = one.stood[i]
                two.drawing[i] = hand & _LANE
                stood_on[hand >> HALF] = hand & LOW_HALF
                sights[i] = first.sight[hand & LOW_HALF]
            _pick_plans(second, two, replying, sights, random)
            held = 0
            while replying:
                _draw(table, two, dealt * table.shared + held, replying, random)
                held += 1
                replying, finished = _take(second, two, replying, held >= table.start_cards, random)
                for i in range(finished):
                    mine, theirs = stood_on[two.stood[i] >> HALF], two.stood[i] & LOW_HALF
                    result = _settle(table, first.rank[mine], second.rank[theirs])
                    by_group[first.group[mine], second.group[theirs], _index(result)] += 1


def play_teams(
    table: DealRules, first: Team, second: Team, room: Room, hands: int, random: Array
) -> Array:
    """Play `hands` hands for each pairing. Return [first's member, second's member, result]."""
    room.one.plan.fill(0)
    room.two.plan.fill(0)
    shape = len(first.members), len(second.members), len(RESULTS)
    by_group = unshared(np.zeros(shape, dtype=np.int32))
    _play_groups(table, first, second, room, hands, random, by_group)
    # Floats count a batch exactly, and are much the faster to multiply.
    by_member: Array = first.members.T @ by_group.transpose(2, 0, 1).astype(float) @ second.members
    return by_member.transpose(1, 2, 0).astype(np.int64)
