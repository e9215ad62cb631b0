"""Small games of turns, worked out from `State` alone: the truth that the sweeps are held to."""

import zlib
from collections import defaultdict
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack

from duel.core.errors import DuelError
from duel.game.policy import Detail, Policy
from duel.game.rules import Rules
from duel.game.scoring import score_of
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State
from tests.generators import small_rules


@st.composite
def rules_with_turns(draw):
    """Games of a few thousand histories at most."""
    turns = draw(st.sampled_from(["alternate", "alternate", "whole"]))
    start = draw(st.sampled_from([1, 1, 2]))
    values = draw(st.sampled_from([(1, 2, 3), (1, 3), (2, 3, 4), (0.5, 2), (1, 2)]))
    keys = {
        "cards": dict.fromkeys(values, 9),
        "target": draw(st.sampled_from([4, 5, 3.5])),
        "start_cards": start,
        "second_sees": (),
        "removed": "",
        "charlie": None,
        "max_cards": start + 2,
        "turns": turns,
        "face_down": draw(st.sampled_from([1, 0, 2] + ["all"] * (turns == "alternate"))),
        "stand_is_final": turns == "whole" or draw(st.booleans()),
        "bust_ends": draw(st.booleans()),
    }
    rules = draw(small_rules(**keys))
    for copies in range(1, 9):  # a deck that is only just large enough
        try:
            return replace(rules, cards=dict.fromkeys(values, copies))
        except DuelError:
            continue
    return rules


class Moody(Policy):
    """Stands with a chance that depends, in no sensible way, on both totals."""

    detail, uses_seen = Detail.TOTAL, True

    def __init__(self, seed):
        self.seed = seed

    def chance(self, total, seen):
        shown = -1 if seen.bust else float(seen.total)
        return (0, 0, 1, 0.25)[zlib.crc32(repr((self.seed, float(total), shown)).encode()) % 4]

    def stand(self, hands, seen):
        return np.array([self.chance(total, seen) for total in hands.score.tolist()], dtype=float)

    def player(self, rules):
        return lambda known: self.chance(score_of(known.cards, rules).total, known.seen)


def limit_player(rules, limit):
    return lambda known: float(score_of(known.cards, rules).total >= limit)


def endings(rules: Rules):
    """Every finished hand: its chance from the cards alone, the state, and each seat's choices."""
    waiting = [(1.0, State(rules), ((), ()))]
    while waiting:
        chance, state, made = waiting.pop()
        if (seat := state.to_move) == NOBODY:
            yield chance, state, made
        elif seat == CHANCE:
            outcomes = state.chance_outcomes().items()
            waiting += [(chance * p, state.apply(card), made) for card, p in outcomes]
        else:
            for action in (STAND, HIT):
                more = (*made[seat], (state.observation(seat), action))
                waiting.append(
                    (chance, state.apply(action), (*made[:seat], more, *made[seat + 1 :]))
                )


def reach(mixture, choices):
    """The chance that a list of (weight, player) makes these choices."""
    return sum(
        weight * np.prod([abs(action - player(known)) for known, action in choices])
        for weight, player in mixture
    )


def edge(games, first, second):
    return sum(p * reach(first, a) * reach(second, b) * s.returns()[0] for p, s, (a, b) in games)


def best_values(games, seat, opponent):
    """A run of the seat's choices → what it gains from there with best play, times its chance."""
    values = defaultdict(float)
    for chance, state, made in games:
        values[made[seat]] += chance * reach(opponent, made[1 - seat]) * state.returns()[seat]
        for length in range(len(made[seat])):
            values[made[seat][:length]] += 0
    for run in sorted(values, key=len, reverse=True):
        if run and run[-1][1] == STAND:
            values[run[:-1]] += max(values[run], values[(*run[:-1], (run[-1][0], HIT))])
    return values


def value_by_linear_programme(games):
    """The game's value in sequence form (von Stengel, 1996)."""
    runs = [{(): 0}, {(): 0}]
    for _, _, made in games:
        for numbers, choices in zip(runs, made, strict=True):
            for length in range(1, len(choices) + 1):
                numbers.setdefault(choices[:length], len(numbers))
    cells = [(p * s.returns()[0], runs[0][a], runs[1][b]) for p, s, (a, b) in games]
    payoff = _sparse(cells, (len(runs[0]), len(runs[1])))
    mine, theirs = map(_flow_constraints, runs)
    # Variables: the first player's plan, then a value for each of the second's constraints.
    count, duals = mine.shape[1], theirs.shape[0]
    result = linprog(
        c=-np.eye(1, count + duals, count)[0],
        A_ub=hstack([-payoff.T, theirs.T]),
        b_ub=np.zeros(theirs.shape[1]),
        A_eq=hstack([mine, coo_array((mine.shape[0], duals))]),
        b_eq=np.eye(1, mine.shape[0])[0],
        bounds=[(0, None)] * count + [(None, None)] * duals,
    )
    return -result.fun


def _flow_constraints(numbers):
    cells = [(1, 0, 0)]
    stands = [run for run in numbers if run and run[-1][1] == STAND]
    for row, run in enumerate(stands, start=1):
        hits = (*run[:-1], (run[-1][0], HIT))
        cells += [(1, row, numbers[run]), (1, row, numbers[hits]), (-1, row, numbers[run[:-1]])]
    return _sparse(cells, (len(stands) + 1, len(numbers)))


def _sparse(cells, shape):
    entries, rows, columns = zip(*cells, strict=True)
    return coo_array((np.array(entries, dtype=float), (rows, columns)), shape=shape)
