"""Simulated values on a shared deck, against the exact engine and dealing through `State`."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from duel.core.arrays import standard_error
from duel.engines.limits import limits
from duel.engines.table.replies import action_values, best_edge, best_edges, scores_of
from duel.engines.table.scope import why_no_values
from duel.engines.table.simulated import SimulatedTable
from duel.engines.table.table import ExactTable
from duel.engines.table.worth import Figures
from duel.game.policy import Detail, Strategy
from duel.game.rules import Rules
from tests.engines.table import walking
from tests.generators import Whim, examples

FEW = 0.01  # of the usual number of deals
SMALL = Rules(cards=dict.fromkeys(range(1, 6), 5), target=9, ace_bonus=3, players=4)
SEEN = {"second_sees": ("total",), "natural": None, "charlie": None}
CROWDED = st.one_of(
    walking.crowded_rules(3, separate_decks=False, decks=1, bust_ends=False),
    walking.crowded_rules(3, separate_decks=False, decks=1, **SEEN),
).filter(lambda rules: not why_no_values(rules))


@examples(12)
@given(CROWDED, st.integers(0, 99))
def test_edges_and_wins_are_those_of_dealing_every_card(rules, seed):
    policies = [Whim(seed + n, Detail.CARDS, (seed + n) % 3 > 0) for n in range(rules.players)]
    others = [Strategy.of(repr(policy), policy) for policy in policies]
    table, seat = SimulatedTable(rules, FEW), seed % rules.players
    player, truth = others.pop(seat), walking.figures(table, policies)[seat]
    for figure, goal in enumerate(np.eye(2, 5, dtype=int).tolist()):
        (found,) = scores_of(table, seat, [player], others, Figures(*goal))
        assert abs(found.mean() - truth[figure]) < 5 * standard_error(found) + 1e-9


def test_values_are_unbiased_and_their_errors_are_honest():
    others, exact = limits([6, 7, 7]), ExactTable(SMALL, Detail.CARDS)
    truth, choices = action_values(exact, 0, others), exact.hands.chooses & (exact.hands.size == 2)
    best, misses, best_misses = best_edge(exact, 0, others), [], []
    for seed in range(30):
        table = SimulatedTable(SMALL, FEW, seed)
        values, edges = action_values(table, 0, others), best_edges(table, 0, others)
        miss = np.array([values.stand - truth.stand, values.hit - truth.hit])[:, choices]
        misses.append(miss.mean(axis=-1) / standard_error(miss))
        best_misses.append((edges.mean() - best) / standard_error(edges))
    for each in (misses, best_misses):  # in standard errors
        assert np.mean(each) == pytest.approx(0, abs=0.6)
        assert np.std(each) == pytest.approx(1, abs=0.4)


def test_cards_drawn_evenly_give_smaller_errors_that_are_still_honest():
    players, others = limits([5, 6, 8]), limits([6, 7, 7])
    truth = ExactTable(SMALL, Detail.CARDS).edges(0, players, others)
    tables = (SimulatedTable(SMALL, FEW, seed, evenly=True) for seed in range(30))
    edges = np.array([scores_of(table, 0, players, others) for table in tables])
    misses = (edges.mean(axis=-1) - truth) / standard_error(edges)
    assert misses.mean() == pytest.approx(0, abs=0.6)
    assert misses.std() == pytest.approx(1, abs=0.4)
    at_random = scores_of(SimulatedTable(SMALL, FEW), 0, players, others)
    assert standard_error(edges).mean() < standard_error(at_random).mean()
