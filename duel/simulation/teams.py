"""Turns one seat's strategies into the tables that the kernel plays from.

docs/background/simulator.md explains teams, and the words place, arrival, group and plan.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.game.seats import FIRST, Seat
from duel.game.seen import NOTHING, Seen
from duel.simulation.automaton import Automaton
from duel.simulation.numbering import Numbering
from duel.strategies.policy import Policy, Strategy
from duel.strategies.seated import facing

CERTAIN = 2**31  # chances are held as parts of this
MAX_MEMBERS = 32
MAX_GROUPS = 128  # the kernel tallies group against group
MAX_STEPS = 16_000_000  # entries in `arrive`, over all the teams of a seat


class Team(NamedTuple):
    """Strategies that are played in one pass over the same cards."""

    arrive: Array  # a place + the card drawn there → arrival; play starts at place 0
    onward: Array  # arrival → the place to draw from next; 0 if no one draws
    group: Array  # arrival → group; 0 if no one stands
    rank: Array  # arrival → the hand's rank
    sight: Array  # arrival → what the hand shows
    members: Array  # [group, member] → whether the member is in it
    strategies: Array  # member → its index among the seat's strategies
    # Only a team of one has the rest.
    chance: Array = np.zeros(0, dtype=np.uint32)  # a plan + arrival → the chance of standing
    plans: Array = np.zeros((0, 0), dtype=np.uint32)  # [sight, part of the mixture] → plan
    shares: Array = np.zeros(0, dtype=np.uint32)  # part → the chance of it or an earlier one
    tosses: bool = False  # whether any chance of standing is neither 0 nor 1


def form_teams(hands: Automaton, strategies: Sequence[Strategy], seat: Seat) -> list[Team]:
    """Return teams that between them play each strategy once."""
    teams = []
    stands: dict[int, Array] = {}  # for each fixed strategy, whether it stands on each hand
    for index, strategy in enumerate(strategies):
        team = team_of_one(hands, strategy, index, seat)
        if team.tosses or len(team.chance) > len(hands):  # a coin, or more than one plan
            teams.append(team)
        else:
            stands[index] = team.chance > 0

    def halved_to_fit(members: list[int]) -> list[Team]:
        most_steps = MAX_STEPS * len(members) // len(stands)
        if team := _joint_team(hands, {index: stands[index] for index in members}, most_steps):
            return [team]
        if len(members) == 1:
            return [team_of_one(hands, strategies[members[0]], members[0], seat)]
        half = len(members) // 2
        return halved_to_fit(members[:half]) + halved_to_fit(members[half:])

    return teams + halved_to_fit(list(stands)) if stands else teams


def team_of_one(hands: Automaton, strategy: Strategy, index: int, seat: Seat) -> Team:
    """Return the team that plays this strategy alone. Its arrivals are the hands themselves."""
    chance, plans = _plans(hands, strategy, seat)
    shares = accumulate(weight for weight, _ in strategy.parts)
    return Team(
        arrive=hands.child.ravel(),
        onward=(hands.row * hands.child.shape[1]).astype(np.uint32),
        group=np.ones(len(hands), dtype=np.uint32),
        rank=hands.rank,
        sight=hands.sights[1],
        members=np.array([[False], [True]]),
        strategies=np.array([index]),
        chance=chance,
        plans=plans,
        shares=np.array([round(share * CERTAIN) for share in shares], dtype=np.uint32),
        tosses=bool(np.any(chance % CERTAIN)),
    )


def sights_of(hands: Automaton, seat: Seat) -> list[Seen]:
    """Return all that a seat may be shown."""
    if hands.rules.in_turns:
        return hands.face_up.sights
    return [NOTHING] if seat == FIRST else hands.sights[0]


def _plans(hands: Automaton, strategy: Strategy, seat: Seat) -> tuple[Array, Array]:
    """Return the strategy's distinct plans end to end, and where each [sight, part]'s begins.

    After finished hands, the sights are listed once for each number of seats that may lead.
    """
    rules, sights = hands.rules, sights_of(hands, seat)
    leaders = range(1, max(seat, 1) + 1 if rules.second_sees else 2)
    begins = np.zeros((len(leaders), len(sights), len(strategy.parts)), dtype=np.uint32)
    distinct: dict[bytes, int] = {}

    def keep(plan: Array) -> int:
        return distinct.setdefault(plan.tobytes(), len(distinct) * len(hands))

    for part, (_, policy) in enumerate(strategy.parts):
        if policy.uses_seen:
            begins[..., part] = [
                [keep(_plan(hands, facing(policy, holders), seen)) for seen in sights]
                for holders in leaders
            ]
        elif rules.second_sees and seat == rules.players - 1:
            blind = _plan(hands, policy, NOTHING)
            for rank in set(hands.winning_ranks.tolist()):
                begins[:, hands.winning_ranks == rank, part] = keep(_stop_at(hands, blind, rank))
        else:
            begins[..., part] = keep(_plan(hands, policy, NOTHING))
    chance = np.frombuffer(bytearray().join(distinct), dtype=np.uint32)
    return chance, begins.reshape(-1, len(strategy.parts))


def _plan(hands: Automaton, policy: Policy, seen: Seen) -> Array:
    """Return the chance of standing on every hand, whether the rules or the policy decide it."""
    plan: Array = hands.dealt * np.uint32(CERTAIN)
    if len(hands.choices):
        asked = np.array(policy.stand(hands.choices, seen), dtype=float)  # perhaps from fractions
        plan[hands.chooses] = np.rint(np.where(np.isnan(asked), 1, asked) * CERTAIN)
    return plan


def _stop_at(hands: Automaton, plan: Array, winning_rank: int) -> Array:
    """Return the plan, changed to stand on every hand that is sure to win."""
    return np.where(hands.chooses & (hands.rank >= winning_rank), np.uint32(CERTAIN), plan)


def _joint_team(hands: Automaton, stands: dict[int, Array], most_steps: int) -> Team | None:
    """Return the team of these fixed strategies, or None if its tables would be too large.

    A set of members is a bit mask. Places and arrivals are keyed by a hand above such a mask, and
    are found one card at a time, starting from the empty hand with every member.
    """
    if len(stands) > MAX_MEMBERS:
        return None
    width, everyone, values = len(stands), 2 ** len(stands) - 1, hands.child.shape[1]
    standing = _who_stands(list(stands.values()))
    places, arrivals, groups = Numbering(), Numbering(), Numbering()
    _, new_places = places.add(np.array([everyone]))
    groups.add(np.array([0]))  # group 0 is no one
    found = []
    while len(new_places):
        if len(places) * values > most_steps:
            return None
        arrive, new_arrivals = arrivals.add(_after_each_card(hands, new_places, width))
        hand = new_arrivals >> width
        group, _ = groups.add(new_arrivals & standing[hand])
        if len(groups) > MAX_GROUPS:
            return None
        drawing = new_arrivals & ~standing[hand]
        anyone_draws = (drawing & everyone) > 0
        onward = np.zeros(len(new_arrivals), dtype=np.uint32)
        onward[anyone_draws], new_places = places.add(drawing[anyone_draws])
        found.append((arrive.ravel(), onward * values, group, hand))
    arrive, onward, group, hand = map(np.concatenate, zip(*found, strict=True))
    return Team(
        arrive=arrive,
        onward=onward,
        group=group,
        rank=hands.rank[hand],
        sight=hands.sights[1][hand],
        members=(groups.keys()[:, None] >> np.arange(width) & 1).astype(bool),
        strategies=np.array(list(stands)),
    )


def _who_stands(stands: list[Array]) -> Array:
    """Return S(h) for every hand h: the members who stand on it, as a bit mask."""
    standing = np.zeros(len(stands[0]), dtype=np.int64)
    for member, stands_on in enumerate(stands):
        standing |= stands_on.astype(np.int64) << member
    return standing


def _after_each_card(hands: Automaton, places: Array, width: int) -> Array:
    """Return the arrival (h + c, M) for each place (h, M) and card value c, as [place, value]."""
    hand, members = places >> width, places & (2**width - 1)
    arrivals: Array = hands.child[hands.row[hand]].astype(np.int64) << width | members[:, None]
    return arrivals
