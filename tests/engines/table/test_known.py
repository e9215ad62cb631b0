"""Known answers for three or more players, equilibria, and refusals."""

from dataclasses import replace
from fractions import Fraction

import pytest

from duel.core.errors import DuelError
from duel.engines.exact.game import Game
from duel.engines.table.equilibrium import equilibrium_among, equilibrium_over_all
from duel.engines.table.replies import action_values, best_edge
from duel.engines.table.scope import needs_integers, why_not_exact
from duel.engines.table.table import ExactTable
from duel.engines.turns.game import TurnGame
from duel.game.hands import NOTHING
from duel.game.policy import Strategy
from duel.game.rules import Rules
from duel.game.strategies import Limit
from duel.reading.rules import load_rules
from duel.simulation.dealing import Dealing

SMALL = Rules(cards={"1..6": 3}, target=8, start_cards=1, ace_bonus=0, players=3)


def limits(*totals):
    return [Strategy.of(str(total), Limit(total, total)) for total in totals]


def test_the_standard_game_for_three():
    table = ExactTable(Rules(players=3))
    edges = [each.edge for each in table.figures(0, limits(16, 17, 18, 19), limits(17, 17))]
    assert edges == pytest.approx([-0.051162498490, 0, 0.030560507469, 0.001059756416], abs=1e-12)
    assert best_edge(table, 0, limits(17, 17)) == pytest.approx(0.034849858939, abs=1e-12)
    found = equilibrium_among(table.rules, table.edges, [limits(*table.rules.limits)] * 3)
    assert [each.name for each in found.strategies] == ["18"] * 3
    assert best_edge(table, 0, limits(18, 18)) == pytest.approx(0.005583403558, abs=1e-12)


@pytest.mark.parametrize(("players", "edge"), [(3, "-2600681/13613600"), (4, "-9185251/36691200")])
def test_a_small_deck_in_fractions(players, edge):
    table = ExactTable(replace(SMALL, players=players), exact=True)
    assert table.figures(0, limits(5), limits(6) * (players - 1))[0].edge == Fraction(edge)


def test_floats_that_are_summed_as_integers():
    rules = replace(SMALL, cards={1: 30, 2: 2}, target=9)  # long hands, which use up the deck
    assert needs_integers(rules)
    floats, fractions = (
        ExactTable(rules, exact=exact).figures(0, limits(8), limits(9, 9))[0]
        for exact in (False, True)
    )
    assert floats.edge == pytest.approx(float(fractions.edge), abs=1e-14)


def test_the_wheel_gives_michael_shacklefords_shares():
    table = ExactTable(replace(load_rules("wheel"), players=3), exact=True)
    replies = equilibrium_over_all(table).plays
    seats = table.seats([reply.strategy for reply in replies])
    shares = [(each.edge + 1) / 3 * 384_000_000 for each in seats]
    assert shares == [118_331_250, 126_566_457, 139_102_293]
    stands = replies[0].strategy.chart.stand(table.hands, NOTHING)
    assert [stands[table.hands.find([spin])] for spin in (13, 14)] == [0, 1]


def test_each_seat_draws_from_a_mixture_on_its_own():
    table, (low, high) = ExactTable(SMALL, exact=True), limits(4, 7)
    chances = {low: Fraction(1, 3), high: Fraction(2, 3)}
    mixed = Strategy("mixed", tuple((p, own.parts[0][1]) for own, p in chances.items()))
    assert table.figures(0, [low], [mixed, mixed])[0].edge == sum(
        p * q * table.figures(0, [low], [one, other])[0].edge
        for one, p in chances.items()
        for other, q in chances.items()
    )


def test_advice_adds_up_to_the_best_edge():
    table = ExactTable(SMALL)
    values, dealt = action_values(table, 0, limits(5, 6)), table.hands.size == 1
    better = [max(pair) for pair in zip(values.stand[dealt, 0], values.hit[dealt, 0], strict=True)]
    assert sum(better) / 6 == pytest.approx(best_edge(table, 0, limits(5, 6)))
    assert values.bust[table.hands.find([6]), 0] == pytest.approx(11 / 17)


@pytest.mark.parametrize(("players", "tie"), [(3, "draw"), (3, "first"), (4, "first")])
def test_no_one_gains_by_leaving_a_mixed_equilibrium(players, tie):
    table = ExactTable(replace(SMALL, decks="inf", players=players, tie=tie))
    named = limits(*table.rules.limits)
    found = equilibrium_among(table.rules, table.edges, [named] * players)
    assert any(len(each.parts) > 1 for each in found.strategies)
    for seat, edge in enumerate(found.edges):
        others = found.strategies[:seat] + found.strategies[seat + 1 :]
        best = max(each.edge for each in table.figures(seat, named, others))
        assert best == pytest.approx(edge, abs=1e-9)
    assert sum(found.edges) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"players": 5}, "up to 4 players"),
        ({"face_down": 1}, "only be dealt"),
        ({"second_sees": "total"}, "cards are put back"),
        ({"target": 45, "decks": 8}, "too large"),
    ],
)
def test_what_cannot_be_exact_is_refused(keys, cause):
    rules = Rules(**{"players": 3} | keys)
    assert cause in why_not_exact(rules)
    with pytest.raises(DuelError, match=cause):
        ExactTable(rules)


@pytest.mark.parametrize("engine", [Game, TurnGame, lambda rules: Dealing(rules, [], [])])
def test_the_engines_for_two_refuse_more(engine):
    with pytest.raises(DuelError, match="only for two players"):
        engine(SMALL)


@pytest.mark.parametrize("tie", ["draw", "second"])
def test_best_replies_that_go_round_in_a_circle_are_refused(tie):
    with pytest.raises(DuelError, match="do not settle"):
        equilibrium_over_all(ExactTable(replace(SMALL, decks="inf", tie=tie)))
