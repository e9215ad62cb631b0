"""Small games of three or more players, worked out in fractions from `State` alone."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import count

from hypothesis import strategies as st

from duel.core.errors import DuelError
from duel.game.policy import facing
from duel.game.scoring import score_of
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State
from tests.generators import small_rules


@st.composite
def crowded_rules(draw, players, **fixed):
    """Rules with two card values, and a deck that is only just large enough."""
    values = draw(st.sampled_from([(1, 2), (1, 3), (2, 3), (0.5, 2)]))
    start = draw(st.sampled_from([1, 1, 2]))
    keys = {
        "cards": dict.fromkeys(values, 9),
        "target": draw(st.sampled_from([3, 4, 2])),
        "start_cards": start,
        "second_sees": (),
        "charlie": draw(st.sampled_from([None, start + 1])),
        "max_cards": start + draw(st.integers(1, 2 if players == 3 else 1)),
    }
    rules = draw(small_rules(**keys | fixed))
    for copies in count(1):
        try:
            return replace(rules, players=players, cards=dict.fromkeys(values, copies))
        except DuelError:
            continue


def stand_chance(table, policy, state):
    """What a policy does for the seat to move, from what `State` shows that seat."""
    rules, seat = state.rules, state.to_move
    known = state.observation(seat)
    if rules.second_sees and seat == rules.players - 1 and not policy.uses_seen:
        best, own = 0 if known.seen.bust else known.seen.total, score_of(known.cards, rules).total
        if own > best or (own == best and rules.tie == "second"):
            return Fraction(1)
    holders = sum(seen.total == known.seen.total for seen in known.earlier)
    chances = facing(policy, holders).stand(table.hands, known.seen)
    return Fraction(float(chances[table.hands.find(known.cards)])).limit_denominator(1000)


def endings(table, policies):
    """Every finished hand and its chance. The choices of a seat with no policy are listed."""
    level = {(State(table.rules), ()): Fraction(1)}
    while level:
        before, level = level, defaultdict(Fraction)
        for (state, made), chance in before.items():
            if (seat := state.to_move) == NOBODY:
                yield chance, state, made
            elif seat == CHANCE:
                for card, p in state.chance_outcomes().items():
                    after = state.apply(card)
                    hands = tuple(tuple(sorted(hand)) for hand in after.hands)
                    level[replace(after, hands=hands), made] += chance * p
            elif policies[seat] is None:
                for action in (STAND, HIT):
                    level[state.apply(action), (*made, (state.observation(seat), action))] += chance
            else:
                stand = stand_chance(table, policies[seat], state)
                for action, p in ((STAND, stand), (HIT, 1 - stand)):
                    if p:
                        level[state.apply(action), made] += chance * p


def figures(table, policies):
    """Each seat's edge, chances of winning, sharing and losing, and mean square."""
    sums = [[0] * 5 for _ in policies]
    for chance, state, _ in endings(table, policies):
        gains = [Fraction(gain).limit_denominator(1000) for gain in state.returns()]
        winners = gains.count(max(gains))
        for own, gain in zip(sums, gains, strict=True):
            best = gain == max(gains)
            facts = gain, best and winners == 1, best and winners > 1, not best, gain**2
            own[:] = [total + chance * fact for total, fact in zip(own, facts, strict=True)]
    return [tuple(own) for own in sums]


def best_edge(table, policies):
    """The most that the seat with no policy can get, knowing all that `State` shows it."""
    values = defaultdict(float)
    for chance, state, made in endings(table, policies):
        values[made] += chance * state.returns()[policies.index(None)]
        for length in range(len(made)):
            values[made[:length]] += 0
    for run in sorted(values, key=len, reverse=True):
        if run and run[-1][1] == STAND:
            values[run[:-1]] += max(values[run], values[(*run[:-1], (run[-1][0], HIT))])
    return values[()]
