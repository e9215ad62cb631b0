"""Deals cards, and plays one team against another.

Many hands are played side by side, each in a "lane" with a deck of its own. The method is in
docs/background/simulator.md.
"""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.simulation.compiling import compiled, inner
from duel.simulation.randomness import HALF, LOW_HALF, fill_below
from duel.simulation.teams import CERTAIN, MAX_GROUPS, MAX_MEMBERS, Team

# How a hand ends for the first player.
RESULTS = NATURAL_LOSS, LOSS, DRAW, WIN, NATURAL_WIN = range(5)
_RESULT_COUNT = len(RESULTS)

_index = np.uint64  # numba tests a signed index for being negative, at every use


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

    decks: Array  # one for each lane, end to end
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
    by_group: Array  # [first player's group, second player's group, result]
    by_member: Array  # [member of the second team, result]


def empty_room(table: DealRules, deck: Array) -> Room:
    """Return a fresh room. `deck` holds each card's place among the card values."""
    decks = deck if table.put_back else np.tile(deck, table.lanes)
    other_decks = decks if table.shared or table.put_back else decks.copy()

    def rows(count: int, kind: type = np.uint32) -> Array:
        return np.zeros((count, table.lanes + 1), dtype=kind)

    return Room(
        _Seat(decks, *rows(2, np.uint64), *rows(3)),
        _Seat(other_decks, *rows(2, np.uint64), *rows(3)),
        stood_on=rows(1)[0],
        sights=rows(1)[0],
        by_group=np.zeros((MAX_GROUPS, MAX_GROUPS, _RESULT_COUNT), dtype=np.int32),
        by_member=np.zeros((MAX_MEMBERS, _RESULT_COUNT), dtype=np.int32),
    )


@inner
def _lane(hand: np.uint64) -> np.uint64:
    """Return the lane of a hand in play."""
    return hand >> HALF


@inner
def _moved(hand: np.uint64, number: int) -> np.uint64:
    """Return the hand in the same lane, with another place or arrival."""
    return hand & ~LOW_HALF | _index(number)


@inner
def _draw(table: DealRules, seat: _Seat, position: int, count: int, random: Array) -> None:
    """Draw a card in each of `count` lanes, whose decks have dealt `position` cards."""
    decks, out = seat.decks, seat.drawn
    if table.put_back:
        fill_below(random, table.deck_size, out, count)
        for i in range(count):
            out[i] = decks[out[i]]
        return
    fill_below(random, table.deck_size - position, out, count)
    for i in range(count):
        top = _lane(seat.drawing[i]) * _index(table.deck_size) + _index(position)
        picked = top + out[i]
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
        seat.plan[_lane(seat.drawing[i])] = team.plans[sight, part]


@inner
def _deal(
    table: DealRules, team: Team, seat: _Seat, position: int, count: int, random: Array
) -> int:
    """Deal all starting cards but the last, as no one can stand on them. Return the position."""
    for dealt in range(table.start_cards - 1):
        _draw(table, seat, position + dealt, count, random)
        for i in range(count):
            hand = seat.drawing[i]
            arrival = team.arrive[(hand & LOW_HALF) + seat.drawn[i]]
            seat.drawing[i] = _moved(hand, team.onward[arrival])
    return position + table.start_cards - 1


@inner
def _decide(team: Team, seat: _Seat, count: int, random: Array) -> tuple[int, int]:
    """Take the cards just drawn. Return how many lanes draw on, and how many stand."""
    if team.tosses:
        fill_below(random, CERTAIN, seat.coins, count)
    alone = len(team.chance) > 0
    drawing = stood = _index(0)
    for i in range(count):
        hand = seat.drawing[i]
        arrival = team.arrive[(hand & LOW_HALF) + seat.drawn[i]]
        onward = team.onward[arrival]
        if alone:
            stands = seat.coins[i] < team.chance[_index(seat.plan[_lane(hand)] + arrival)]
            draws = not stands
        else:
            stands, draws = team.group[arrival] != 0, onward != 0
        # Both lists are written every time, and grow only if the entry belongs: no branch.
        seat.drawing[drawing], seat.stood[stood] = _moved(hand, onward), _moved(hand, arrival)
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


@inner
def _credit(first: Team, second: Team, room: Room, tallies: Array) -> None:
    """Move the results of group against group to every pairing of their members."""
    by_group, by_member = room.by_group, room.by_member
    for group in range(1, len(first.members)):
        by_member.fill(0)
        for other in range(1, len(second.members)):
            for member in range(len(second.strategies)):
                if second.members[other, member]:
                    for result in range(_RESULT_COUNT):
                        by_member[member, result] += by_group[group, other, result]
            by_group[group, other].fill(0)
        for own, row in enumerate(first.strategies):
            if first.members[group, own]:
                for member, column in enumerate(second.strategies):
                    for result in range(_RESULT_COUNT):
                        tallies[row, column, result] += by_member[member, result]


@compiled
def play_teams(
    table: DealRules,
    first: Team,
    second: Team,
    room: Room,
    hands: int,
    random: Array,
    tallies: Array,
) -> None:
    """Play `hands` hands for each pairing, and add them to `tallies`: [row, column, result]."""
    one, two, stood_on, sights, by_group, _ = room
    one.plan.fill(0)
    two.plan.fill(0)
    for done in range(0, hands, table.lanes):
        drawing = min(table.lanes, hands - done)
        for i in range(drawing):
            one.drawing[i] = _index(i) << HALF
        _pick_plans(first, one, drawing, sights, random)
        dealt = _deal(table, first, one, 0, drawing, random)
        while drawing:
            _draw(table, one, dealt, drawing, random)
            dealt += 1
            drawing, replying = _decide(first, one, drawing, random)
            if not replying:
                continue
            for i in range(replying):
                hand = one.stood[i]
                two.drawing[i] = _moved(hand, 0)
                stood_on[_lane(hand)] = hand & LOW_HALF
                sights[i] = first.sight[hand & LOW_HALF]
            _pick_plans(second, two, replying, sights, random)
            position = _deal(table, second, two, dealt if table.shared else 0, replying, random)
            while replying:
                _draw(table, two, position, replying, random)
                position += 1
                replying, finished = _decide(second, two, replying, random)
                for i in range(finished):
                    mine, theirs = stood_on[_lane(two.stood[i])], two.stood[i] & LOW_HALF
                    result = _settle(table, first.rank[mine], second.rank[theirs])
                    by_group[first.group[mine], second.group[theirs], _index(result)] += 1
    _credit(first, second, room, tallies)
