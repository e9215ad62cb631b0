"""A shared deck beyond the exact method: every answer is for that deck, and states its error."""

import math
from dataclasses import replace

import numpy as np
import pytest

import duel
from duel.analyses.play import Match

SIX = duel.Rules(players=6)
TINY = duel.Rules(cards={1: 8, 2: 8, 3: 8}, target=4, start_cards=1, ace_bonus=0, players=5)


# From literal dealing: 20 million deals, with a standard error of 0.0003.
@pytest.mark.parametrize(
    ("cards", "stand", "hit"), [("3 8 8", -0.5589, -0.5069), ("4 7 8", -0.5402, -0.4994)]
)
def test_six_on_one_deck_hit_some_nineteens(cli, cards, stand, hit):
    advice = cli(f"advise {cards} --players 6 --against 18 --json").json
    assert (advice["action"], advice["exact"], advice["too_close"]) == ("hit", False, False)
    assert (advice["hands"], advice["seed"]) == (2_000_000, 1)
    assert not advice["rules"]["separate_decks"]
    assert 0 < advice["stderr"] < 0.0015
    for name, truth in (("stand", stand), ("hit", hit)):
        assert abs(advice[name] - truth) < 4 * math.hypot(advice[f"{name}_stderr"], 0.0003)


def test_values_and_the_reply_agree_with_the_advice():
    advice, values = duel.advise("3 8 8", "18", rules=SIX), duel.values("18", rules=SIX)
    row = values.cards.tolist().index((3, 8, 8))
    assert (values.exact, values.action[row]) == (False, "hit")
    assert (values.hit[row], values.stderr[row]) == pytest.approx((advice.hit, advice.stderr))
    reply = duel.respond("18", rules=SIX)
    assert "3 8 8" in [each.row.hand_text(True) for each in reply.strategy.exceptions]
    # From literal dealing: 30 million deals, with a standard error of 0.0004.
    assert (reply.best_limit, reply.best_limit_edge) == ("20", pytest.approx(0.0727, abs=0.0016))
    assert (reply.exact, reply.rules) == (False, SIX)
    assert reply.edge - reply.best_limit_edge > 5 * reply.figures_stderr["over_best_limit"]


def test_a_choice_within_the_error_is_too_close_to_call_and_is_no_mistake(cli):
    values = duel.values("18", rules=SIX)
    close = np.abs(values.hit - values.stand) < 2 * values.stderr
    assert close.any()
    assert np.array_equal(values.too_close, close)
    cards = " ".join(map(str, values.cards[close][0]))
    assert "Too close to call" in cli(f"advise {cards} --players 6 --against 18").stdout
    match = Match("18", SIX, seed=1)
    review = match.review([match.play(n, lambda cards, _: sum(cards) > 16) for n in range(1, 30)])
    assert not review.exact
    assert review.mistakes
    assert all(mistake.cost > 2 * mistake.stderr for mistake in review.mistakes)


def test_totals_seen_on_one_deck():
    rules = duel.Rules(players=4, second_sees="total")
    advice = duel.advise("10 9", "17", rules=rules, seen="total 18")
    # From literal dealing, with standard errors of 0.0011 and 0.0007.
    assert (advice.stand, advice.hit) == pytest.approx((0.6193, -0.5192), abs=0.008)
    assert (advice.exact, advice.rules) == (False, rules)
    behind = duel.advise(17, "17", rules=rules, seen="total 18")
    assert (behind.action, behind.stand) == ("hit", pytest.approx(-1))


@pytest.mark.parametrize("decks", [1, "inf"])
def test_no_one_stands_on_a_certain_loss(decks):
    rules = replace(TINY, players=3, decks=decks, second_sees="total", tie="first")
    values = duel.values("3", rules=rules, seat="third", seen="total 4")
    assert values.hit[values.total < 4] == pytest.approx(-1)  # so drawing is no better
    assert set(values.action[values.total < 4]) == {"hit"}
    assert duel.advise([3], "3", rules=rules, seat="third", seen="total 4").action == "hit"
    rule = duel.respond("3", rules=rules, seat="third").strategy.rule
    assert [row.hand.low for row in rule if row.seen.total == 4 and row.stand] == [4]


def test_an_agent_is_scored_for_the_shared_deck():
    score = duel.score_agent(lambda seen: int(seen[0] < 4), "3", rules=TINY)
    dealt = duel.seats([4, 3, 3, 3, 3], rules=TINY)
    assert not score.exact
    assert abs(score.edge - dealt.edges[0]) < 4 * math.hypot(score.stderr, dealt.stderr[0])


@pytest.mark.parametrize("rules", [TINY, replace(TINY, face_down=1), replace(TINY, decks="inf")])
def test_seats_that_are_alike_get_the_same_figures(rules):
    assert duel.seats([3] * 5, rules=rules, hands=1e4).edges == (0,) * 5
    table = duel.seats([3, 4, 3, 4, 4], rules=rules, hands=1e4)
    for figure in (table.edges, table.wins, table.draws, table.losses):
        assert figure[0] == figure[2] != figure[1] == figure[3] == figure[4]
    assert sum(table.edges) == pytest.approx(0, abs=1e-12)
    assert duel.matrix([3, 4], rules=rules, hands=1e4).edge.array.diagonal().tolist() == [0, 0]


def test_seats_that_the_rules_tell_apart_are_not_pooled():
    edges = duel.seats([3] * 5, rules=replace(TINY, tie="first"), hands=1e4).edges
    assert edges[0] > edges[2] > edges[4]


def test_a_comparison_is_for_the_shared_deck():
    game = duel.compare({"five": TINY, "two": replace(TINY, players=2)}).games[0]
    assert (game.exact, game.rules, game.stderr) == (False, TINY, (0,) * 5)
    assert {seat.edge for seat in game.seats} == {0}
