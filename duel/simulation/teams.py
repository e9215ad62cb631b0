"""Turns the seats' strategies into the tables that the kernels play from."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.game.cards import Cards
from duel.game.charts import NONE, Script
from duel.game.hands import NOTHING, Seen
from duel.game.policy import Policy, Strategy, facing
from duel.game.rules import FIRST, Rules, Seat
from duel.simulation.automaton import Automaton, Numbering

# Turns one seat's strategies into the tables that the kernel plays from.
#
# docs/background/simulator.md explains teams, and the words place, arrival, group and plan.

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


# Finds hands that a chart reaches and has no rule for, where no exact engine has looked.


def check_no_gaps(hands: Automaton, strategy: Strategy, seat: Seat) -> None:
    """Refuse a strategy that reaches such a hand in this seat. The kernels would stand on it."""
    for _, policy in strategy.parts if len(hands.choices) else ():
        for seen in sights_of(hands, seat) if policy.uses_seen else [NOTHING]:
            _check(hands, policy, seen)


def _check(hands: Automaton, policy: Policy, seen: Seen) -> None:
    stand = np.array(policy.stand(hands.choices, seen), dtype=float)
    if not np.isnan(stand).any():
        return
    draws, reached = hands.draws.copy(), np.zeros(len(hands), dtype=bool)
    draws[hands.chooses] = stand < 1
    fresh = np.zeros(1, dtype=np.intp)
    while len(fresh):
        reached[fresh] = True
        after = np.unique(hands.child[hands.row[fresh[draws[fresh]]]])
        fresh = after[~reached[after]]
    for gap in np.flatnonzero(np.isnan(stand) & reached[hands.chooses])[:1]:
        raise DuelError(policy.describe_gap(hands.choices, gap, seen))


# Turns scripts into the tables that the kernel of moves follows.
#
# The kernel finds an opening, or a set of hidden cards, by its key: the sum of a random 64-bit tag
# for each card, whatever their order, and one for the script.


class Lines(NamedTuple):
    """Several scripts end to end. See `Script`."""

    child: Array  # [line, move number] → the next line, or NONE
    slot: Array  # line → where its run of chances starts, or NONE
    chance: Array  # of standing, in parts of CERTAIN
    card_tag: Array  # [the seat that was dealt it face up, or last if it is hidden, card value]
    script_tag: Array  # [script, 0 for its openings or 1 for its hidden cards]
    whole_hand: Array  # [script]
    keys: Array  # in rising order
    found: Array  # for each key, an opening's first line, or the place of hidden cards in a run


def join_lines(rules: Rules, seats: int, scripts: Sequence[Script]) -> Lines:
    """Return the tables of these scripts, which may be none."""
    tags = np.random.SFC64(0)
    card_tag = tags.random_raw((seats + 1, len(rules.cards)))
    script_tag = tags.random_raw((len(scripts), 2))
    tag_of = [dict(zip(rules.cards, row, strict=True)) for row in card_tag.tolist()]

    def key(start: int, piles: Iterable[tuple[int, Cards]]) -> int:
        return (start + sum(tag_of[row][card] for row, cards in piles for card in cards)) % 2**64

    found: dict[int, int] = {}
    child = [np.zeros((0, len(rules.cards) + 2), dtype=np.int32)]
    slot, chance = [np.zeros(0, dtype=np.int32)], [np.zeros(0, dtype=np.uint32)]
    for script, (openings_tag, hidden_tag) in zip(scripts, script_tag.tolist(), strict=True):
        lines, chances = sum(map(len, slot)), sum(map(len, chance))
        for opening, line in script.openings.items():
            found[key(openings_tag, enumerate(opening))] = NONE if line == NONE else lines + line
        for hidden, place in script.place.items():
            found[key(hidden_tag, [(seats, hidden)])] = place
        child.append(_shifted(script.child, lines))
        slot.append(_shifted(script.slot, chances))
        chance.append(np.rint(script.chances * CERTAIN).astype(np.uint32))
    keys = sorted(found)
    return Lines(
        child=np.concatenate(child),
        slot=np.concatenate(slot),
        chance=np.concatenate(chance),
        card_tag=card_tag,
        script_tag=script_tag,
        whole_hand=np.array([script.whole_hand for script in scripts], dtype=bool),
        keys=np.array(keys, dtype=np.uint64),
        found=np.array([found[each] for each in keys], dtype=np.int32),
    )


def _shifted(numbers: Array, by: int) -> Array:
    return np.where(numbers == NONE, numbers, numbers + by).astype(np.int32, order="C", copy=False)
