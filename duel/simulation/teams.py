"""Turns one seat's strategies into the tables that the kernel plays from.

Strategies that leave nothing to chance hold the same cards for as long as they draw, so a team of
them is played in one pass: its automaton follows the hand and the members who are still drawing.
Any other strategy is a team of one, which looks up its chance of standing after each card.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.game.seats import SECOND, Seat
from duel.game.seen import NOTHING, Seen
from duel.simulation.automaton import Automaton
from duel.simulation.numbering import Numbering
from duel.strategies.policy import Policy, Strategy

CERTAIN = 2**31  # chances are held as parts of this
MAX_MEMBERS = 32
MAX_GROUPS = 128  # the kernel tallies group against group
MAX_STEPS = 16_000_000  # entries in `arrive`, over all the teams of a seat


class Team(NamedTuple):
    """An "arrival" is a hand with the members who reach it; a "group" is those who stand there."""

    arrive: Array  # a place + the card drawn there → arrival; play starts at place 0
    onward: Array  # arrival → the place to draw from next; 0 if no one draws
    group: Array  # arrival → group; 0 if no one stands
    rank: Array  # arrival → the hand's rank
    sight: Array  # arrival → what the hand shows
    members: Array  # [group, member] → whether the member is in it
    strategies: Array  # member → its place among the seat's strategies
    # The rest is empty unless the team is of one, which then either stands or goes onward.
    chance: Array  # a plan + arrival → the chance of standing
    plans: Array  # [sight, part of the mixture] → plan
    shares: Array  # part of the mixture → the chance of picking it or an earlier one
    tosses: bool  # whether any chance of standing is neither 0 nor 1


def form_teams(hands: Automaton, strategies: Sequence[Strategy], seat: Seat) -> list[Team]:
    teams = []
    stands: dict[int, Array] = {}
    for index, strategy in enumerate(strategies):
        team = alone(hands, strategy, index, seat)
        if team.tosses or len(team.chance) > len(hands):
            teams.append(team)
        else:
            stands[index] = team.chance > 0

    def gather(members: list[int]) -> None:
        most_steps = MAX_STEPS * len(members) // len(stands)
        if len(members) <= MAX_MEMBERS and (team := _together(hands, members, stands, most_steps)):
            teams.append(team)
        elif len(members) == 1:
            teams.append(alone(hands, strategies[members[0]], members[0], seat))
        else:
            gather(members[: len(members) // 2])
            gather(members[len(members) // 2 :])

    if stands:
        gather(list(stands))
    return teams


def _chances(hands: Automaton, policy: Policy, seen: Seen) -> Array:
    """The chance of standing on every hand, whether the rules or the policy decide it."""
    chance = hands.dealt * np.uint32(CERTAIN)
    if len(hands.choices):
        asked = np.asarray(policy.stand(hands.choices, seen), dtype=float)
        chance[hands.chooses] = np.rint(np.where(np.isnan(asked), 1, asked) * CERTAIN)
    return np.asarray(chance)


def alone(hands: Automaton, strategy: Strategy, index: int, seat: Seat) -> Team:
    sights, sight = hands.sights
    looks = seat == SECOND and bool(hands.rules.second_sees)
    plans = np.zeros((len(sights) if looks else 1, len(strategy.parts)), dtype=np.uint32)
    numbers: dict[bytes, int] = {}

    def plan(chance: Array) -> int:
        return numbers.setdefault(chance.tobytes(), len(numbers)) * len(hands)

    for part, (_, policy) in enumerate(strategy.parts):
        if not looks:
            plans[0, part] = plan(_chances(hands, policy, NOTHING))
        elif policy.uses_seen:
            plans[:, part] = [plan(_chances(hands, policy, seen)) for seen in sights]
        else:
            blind = _chances(hands, policy, NOTHING)
            for enough in set(hands.winning_ranks.tolist()):
                wins = hands.chooses & (hands.rank >= enough)
                stands = np.where(wins, np.uint32(CERTAIN), blind)
                plans[hands.winning_ranks == enough, part] = plan(stands)
    chance = np.frombuffer(bytearray().join(numbers), dtype=np.uint32)
    shares = accumulate(weight for weight, _ in strategy.parts)
    return Team(
        arrive=hands.child.ravel(),
        onward=(hands.row * hands.child.shape[1]).astype(np.uint32),
        group=np.ones(len(hands), dtype=np.uint32),
        rank=hands.rank,
        sight=sight,
        members=np.array([[False], [True]]),
        strategies=np.array([index]),
        chance=chance,
        plans=plans,
        shares=np.array([round(share * CERTAIN) for share in shares], dtype=np.uint32),
        tosses=bool(np.any(chance % CERTAIN)),
    )


def _together(
    hands: Automaton, strategies: list[int], stands: dict[int, Array], most_steps: int
) -> Team | None:
    """The team of these strategies, or None if its tables would be too large."""
    # A set of members is a bit mask. A key packs a hand above such a set.
    width, everyone = len(strategies), 2 ** len(strategies) - 1
    standing = np.zeros(len(hands), dtype=np.int64)
    for member, strategy in enumerate(strategies):
        standing |= stands[strategy].astype(np.int64) << member
    values = hands.child.shape[1]
    places, arrivals, groups = Numbering(), Numbering(), Numbering()
    _, fresh = places.add(np.array([everyone]))
    masks = [groups.add(np.array([0]))[1]]
    found, steps = [], 0
    while len(fresh):
        steps += len(fresh) * values
        if steps > most_steps:
            return None
        child = hands.child[hands.row[fresh >> width]].astype(np.int64)
        arrive, reached = arrivals.add(child << width | (fresh & everyone)[:, None])
        hand = reached >> width
        group, new_masks = groups.add(reached & standing[hand])
        masks.append(new_masks)
        if sum(map(len, masks)) > MAX_GROUPS:
            return None
        drawing = reached & ~standing[hand]
        goes_on = (drawing & everyone) > 0
        onward = np.zeros(len(reached), dtype=np.uint32)
        onward[goes_on], fresh = places.add(drawing[goes_on])
        found.append((arrive.ravel(), onward * values, group, hand))
    arrive, onward, group, hand = map(np.concatenate, zip(*found, strict=True))
    nothing = np.zeros(0, dtype=np.uint32)
    return Team(
        arrive=arrive,
        onward=onward,
        group=group,
        rank=hands.rank[hand],
        sight=hands.sights[1][hand],
        members=(np.concatenate(masks)[:, None] >> np.arange(width) & 1).astype(bool),
        strategies=np.array(strategies),
        chance=nothing,
        plans=nothing.reshape(0, 0),
        shares=nothing,
        tosses=False,
    )
