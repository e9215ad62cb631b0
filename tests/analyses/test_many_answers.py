"""`equilibrium`, `respond`, `advise` and `values` with three to six players."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import duel
from duel.engines.table.table import ExactTable
from duel.game.policy import Detail
from duel.game.strategies import Limit
from tests.engines.table import walking

WHEEL = "--rules wheel --players 3"
SHARES = [Fraction(n, 384_000_000) for n in (118_331_250, 126_566_457, 139_102_293)]  # Shackleford
SMALL = duel.Rules(cards={1: 6, 2: 6, 3: 6}, target=4, start_cards=1, ace_bonus=0, players=3)


def test_three_players_stop_at_18(cli):
    found = cli("equilibrium --players 3 --json").json
    assert found["seats"] == [{"18": 1}] * 3 == [found["first"], found["second"], {"18": 1}]
    assert (found["edges"], found["value"], found["exact"]) == ([0, 0, 0], 0, True)
    assert found["exploitability"] == pytest.approx(0.005583403558, abs=1e-11)
    assert found["alternatives"][0]["19"] == pytest.approx(-0.007313367562, abs=1e-11)
    assert "two who act together" in cli("equilibrium --players 3").stdout


def test_the_wheel_in_fractions_and_in_words(cli):
    found = cli(f"equilibrium --over all {WHEEL} --fractions --json").json
    assert list(map(Fraction, found["shares_fractions"])) == SHARES
    assert len(found["third_chart"]["tied"]) == 1
    text = cli(f"equilibrium --over all {WHEEL}").stdout
    for words in ("30.82%, 32.96% and 36.22%", "stand on 14 or more", "But if 2 earlier seats"):
        assert words in text


def test_a_saved_solution_is_read_back_seat_by_seat(cli):
    assert cli(f"equilibrium --over all {WHEEL} --save all.csv").code == 0
    reply = cli(f"respond all.csv {WHEEL} --seat 3 --json").json
    assert reply["edge"] == pytest.approx(float(3 * SHARES[2] - 1))


def test_seats_that_differ_each_have_their_own_play():
    rules = replace(SMALL, both_bust="first")
    found, table = duel.equilibrium(rules=rules, fractions=True), ExactTable(rules, Detail.CARDS)
    policies = [Limit(int(name), int(name)) for (name,) in found.seats]
    assert list(found.edges) == [own[0] for own in walking.figures(table, policies)]
    best = walking.best_edge(table, [*policies[:2], None])
    assert found.gains[2] == pytest.approx(best - found.edges[2], abs=1e-12)


def test_a_reply_and_the_values_agree_with_dealing_every_card():
    best = walking.best_edge(ExactTable(SMALL, Detail.CARDS), [Limit(3, 3), Limit(3, 3), None])
    assert duel.respond(3, rules=SMALL, seat=3).edge == pytest.approx(best)
    table = duel.values(3, rules=SMALL, seat="third")
    assert np.maximum(table.stand, table.hit)[:3].mean() == pytest.approx(best)  # the first cards
    advice = duel.advise([1, 1], 3, rules=SMALL)
    assert (advice.stand, advice.hit) == pytest.approx((table.stand[3], table.hit[3]))
    assert advice.bust == pytest.approx(6 / 16)


def test_a_function_that_changes_its_mind_is_asked_again():
    def player(hand):
        return hand.total >= limit

    for limit in (2, 4):
        assert duel.respond(player, rules=SMALL).edge == duel.respond(limit, rules=SMALL).edge


def test_winning_most_often_gives_up_edge():
    rules = duel.Rules(players=3, decks="inf")
    edge, wins = (duel.respond(18, rules=rules, maximize=goal) for goal in ("edge", "wins"))
    assert wins.win >= max(edge.win, wins.best_pair_win) - 1e-12
    assert wins.edge_given_up == pytest.approx(edge.edge - wins.edge)


def test_advice_says_when_a_tie_for_the_lead_changes_it(cli):
    advice = cli(f"advise 12 {WHEEL} --seat 3 --seen 'total 12' --json").json
    assert (advice["action"], advice["stand"]) == ("stand", pytest.approx(3 / 2 - 1))
    assert advice["hit"] == pytest.approx(3 * 8 / 20 - 1)
    assert "If 2 hold it, hit." in advice["notes"][-1]


def test_advice_for_five_says_who_plays_in_place_of_optimal():
    rules = replace(SMALL, cards={1: 8, 2: 8, 3: 8}, players=5)
    advice = duel.advise([1], rules=rules)
    assert (advice.action, advice.rules) == ("hit", rules)
    assert f"equilibrium among limits: {advice.opponent}." in advice.notes[0]
    assert "simulated" in advice.notes[1]


def test_five_on_one_deck_are_dealt_and_labelled():
    rules = replace(SMALL, cards={1: 400, 2: 400, 3: 400}, players=5)
    dealt, exact = (duel.equilibrium(rules=r) for r in (rules, replace(rules, decks="inf")))
    assert (dealt.exact, dealt.gains_over, dealt.seats) == (False, "named", exact.seats)
    for name, edge in dealt.alternatives[0].items():
        # Sharing so large a deck moves an edge by under 0.001.
        doubt = 5 * dealt.alternatives_stderr[0][name] + 0.001
        assert abs(edge - exact.alternatives[0][name]) < doubt
    assert (dealt.edges, dealt.too_close) == ((0,) * 5, False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("equilibrium --players 3 --face-down 1", "cannot be solved"),
        ("equilibrium --players 3 --turns alternate --over all", "cannot be solved"),
        ("respond 17 --players 3 --face-down 1", "cannot be solved"),
        ("advise 10 6 --players 3 --face-down 1 --theirs 5", "cannot be solved"),
        ("values --players 3 --face-down 1", "cannot be solved"),
        ("equilibrium --players 5 --over all", "up to 4 players"),
        ("equilibrium --players 5 --fractions", "leave out --fractions"),
        ("respond 17 --players 3 --seat 4", "seat"),
        (f"advise 12 {WHEEL} --seat 3", "best total before yours"),
    ],
)
def test_refusals(cli, line, cause):
    run = cli(line)
    assert run.code == 2
    assert cause in run.stderr
