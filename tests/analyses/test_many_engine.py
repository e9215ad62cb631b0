"""The engine for three to six players, against published shares and sums done by hand."""

import pytest

import duel
from duel.analyses.lineup import optimal, resolve_one
from duel.engines.choose import engine_for
from duel.engines.interface import everyone

WHEEL = duel.load_rules("wheel", players=3)
SHARES = [share / 384_000_000 for share in (118_331_250, 126_566_457, 139_102_293)]  # Shackleford


@pytest.mark.parametrize("seat", range(3))
def test_optimal_gets_the_published_share_in_each_seat_and_nothing_gets_more(seat):
    facing = engine_for(WHEEL).opposition(seat, everyone(optimal(WHEEL, 0), WHEEL))
    edge = pytest.approx(3 * SHARES[seat] - 1)
    assert facing.scores([optimal(WHEEL, seat)]).item() == edge
    assert facing.best_edge().item() == edge


def test_busts_and_cards_in_the_last_seat_of_a_hidden_game():
    rules = duel.load_rules("wheel", players=3, second_sees=())
    engine, limit = engine_for(rules), resolve_one(11, rules, 2)
    bust = sum(range(1, 11)) / 400
    facing = engine.opposition(2, everyone(limit, rules))
    assert facing.bust_and_cards(limit) == pytest.approx((bust, 1.5))
    assert engine.final_totals(2, limit, None).sum() == pytest.approx(1 - bust)
