"""The engine for three or more, against dealing every card through `State`."""

import numpy as np
import pytest
from hypothesis import example, given, strategies as st

from duel.engines.table.equilibrium import equilibrium_over_all
from duel.engines.table.replies import best_reply
from duel.engines.table.scope import why_not_exact, why_not_solved
from duel.engines.table.table import ExactTable
from duel.game.policy import Detail, Strategy
from duel.game.rules import Rules
from tests.engines.table import walking
from tests.generators import Whim, examples

SEEN = {"second_sees": ("total",), "separate_decks": True, "natural": None, "charlie": None}
HIDDEN = st.sampled_from([3, 3, 4]).flatmap(walking.crowded_rules)
WITH_TOTALS = walking.crowded_rules(3, **SEEN).filter(lambda rules: not why_not_exact(rules))


def check(rules, seed):
    policies = [Whim(seed + n, Detail.CARDS, (seed + n) % 3 > 0) for n in range(rules.players)]
    seated = [Strategy.of(repr(policy), policy) for policy in policies]
    table = ExactTable(rules, Detail.CARDS)
    truth = walking.figures(table, policies)
    assert ExactTable(rules, Detail.CARDS, exact=True).seats(seated) == truth
    assert np.array(table.seats(seated)) == pytest.approx(np.array(truth, float), abs=1e-11)
    if not why_not_solved(rules):
        seat = seed % rules.players
        others = seated[:seat] + seated[seat + 1 :]
        reply = best_reply(table, seat, others)
        best = walking.best_edge(table, [*policies[:seat], None, *policies[seat + 1 :]])
        assert reply.edge == pytest.approx(best, abs=1e-11)
        assert table.figures(seat, [reply.strategy], others)[0].edge == pytest.approx(best)


@examples(20)
@given(HIDDEN, st.integers(0, 99))
def test_hidden_hands(rules, seed):
    check(rules, seed)


@examples(8)
@given(WITH_TOTALS, st.integers(0, 99))
def test_seats_that_see_earlier_totals(rules, seed):
    check(rules, seed)


@examples(5)
@given(WITH_TOTALS)
@example(Rules(cards={1: 5, 2: 5}, target=3, start_cards=1, max_cards=2, players=3))
def test_no_seat_gains_by_leaving_an_equilibrium_over_all_strategies(rules):
    table = ExactTable(rules, Detail.CARDS)
    replies = equilibrium_over_all(table).plays
    policies = [reply.strategy.parts[0][1] for reply in replies]
    for seat, reply in enumerate(replies):
        best = walking.best_edge(table, [*policies[:seat], None, *policies[seat + 1 :]])
        assert reply.edge == pytest.approx(best, abs=1e-11)
