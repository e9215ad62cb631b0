"""Known answers.

Unless another source is named, a figure comes from a separate program's enumeration of every pair
of finished hands, which was itself checked against dealing card by card in fractions.
"""

from fractions import Fraction

import numpy as np
import pytest

from duel.analyses.matrix import matrix
from duel.engines.exact.game import Game
from duel.engines.exact.hands import build_hands
from duel.engines.exact.plans import make_plans
from duel.engines.limits import limits
from duel.game.rules import FIRST, Rules

# The edge of each limit from 12 to 20 against the higher limits, in order.
STANDARD_EDGES = """
    -0.076076499295 -0.132039456579 -0.156929629725 -0.147536137868 -0.101778435838
        -0.011790026478 +0.124119356011 +0.316314451541 +0.653605726570
    -0.069652488542 -0.108107175834 -0.112531763750 -0.080028426377 -0.002959640601
        +0.121070982942 +0.302369745842 +0.627585266115
    -0.054048434132 -0.074375860834 -0.057288067756 +0.004507504553 +0.114359171781
        +0.282385178905 +0.592556965270
    -0.037286805620 -0.036644752347 +0.008797145786 +0.103120852345 +0.256304165694 +0.549184046038
    -0.017799486836 +0.009125174252 +0.085840561561 +0.222052971565 +0.494573381678
    +0.006679336467 +0.063882845366 +0.181089891376 +0.430589461733
    +0.035133448949 +0.130513880737 +0.353151518270
    +0.071225734196 +0.263694820600
    +0.157733205419
"""


def close(expected, within=1e-10):
    return pytest.approx(expected, abs=within, rel=0)


def one_each(highest):
    return dict.fromkeys(range(1, highest + 1), 1)


def test_the_standard_matrix():
    upper = np.zeros((10, 10))
    upper[np.triu_indices(10, 1)] = [float(edge) for edge in STANDARD_EDGES.split()]
    table = matrix()
    assert table.rows == table.columns == tuple(map(str, range(12, 22)))
    assert table.edge.array == close(upper - upper.T)
    assert (table.win[17, 18], table.draw[17, 18]) == close((0.405311372312, 0.196056591843))
    assert (table.win[17, 17], table.draw[17, 17]) == close((0.408823657803, 0.182352684394))


def test_an_exact_fraction():
    assert matrix(12, 13, fractions=True).edge[12, 13] == Fraction(-9951705732902, 130811825269125)


@pytest.mark.parametrize(
    ("keys", "row", "column", "edge"),
    [
        ({"decks": 6}, "17", "18", 0.005802808674),
        ({"decks": "inf"}, "17", "18", 0.005626851558),
        ({"separate_decks": True}, "17", "18", 0.006655421302),
        ({}, "17/19", "17", 0.003885322404),
        ({}, "17", "feel:17,1", 0.037174133466),
        ({"both_bust": "closer"}, "17", "16", 0.009012558711),
        ({"natural": 1.5, "charlie": 5}, "17", "16", 0.020346331265),
        ({"target": 31}, "22", "23", -0.101713683455),
        ({"second_sees": "bust"}, "17", "17", -0.080091780097),
        # Between equals, winning every double bust is worth the chance of one.
        ({"both_bust": "first"}, "17", "17", 0.080091780097),
        ({"both_bust": "first", "separate_decks": True}, "17", "17", 0.080420680519),
    ],
    ids=str,
)
def test_known_edges(keys, row, column, edge):
    assert matrix(row, column, rules=Rules(**keys)).edge[row, column] == close(edge)


def test_six_cards():
    rules = Rules(cards=one_each(6), ace_bonus=0, start_cards=1, target=7)
    table = matrix(4, 5, rules=rules, fractions=True)
    assert table.win[4, 5] == Fraction(131, 360)
    assert table.draw[4, 5] == Fraction(1, 5)
    assert table.loss[4, 5] == Fraction(157, 360)


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(cards=one_each(11), ace_bonus=0, both_bust="closer")], ids=repr
)
def test_only_17_loses_to_no_limit(rules):
    table = matrix(rules=rules)
    assert np.array(table.rows)[table.edge.array.min(axis=1) > -1e-12].tolist() == ["17"]


def test_only_17_19_loses_to_no_pair():
    table = matrix([f"{hard}/{soft}" for hard in range(12, 22) for soft in range(12, 22)])
    assert np.array(table.rows)[table.edge.array.min(axis=1) > -1e-12].tolist() == ["17/19"]


def test_14_wins_most_often_against_17_yet_loses_more_than_it_wins():
    table = matrix(against=17)
    assert table.rows[table.win.array.argmax()] == "14"
    assert table.loss[14, 17] > table.win[14, 17]


def test_both_mixtures_hold_the_value_when_ties_go_to_the_second():
    rules, value = Rules(tie="second"), -0.095349019354
    first, second = (
        "mix:17=0.037314590685,18=0.962685409315",
        "mix:17=0.663466398937,18=0.336533601063",
    )
    assert matrix(first, "12..21", rules=rules).edge.array.min() == close(value)
    assert matrix("12..21", second, rules=rules).edge.array.max() == close(value)


def test_a_hundred_sided_die():
    rules = Rules(
        cards=one_each(100),
        decks="inf",
        ace_bonus=0,
        start_cards=1,
        target=100,
        second_sees="total",
        tie="first",
        both_bust="second",
    )
    # The limit 100 rolls until it is sure to win, which is the second player's best play.
    table = matrix("1..100", 100, rules=rules)
    assert table.rows[table.edge.array.argmax()] == "58"
    assert table.edge[58, 100] == close(-0.136612741909)


def test_the_totals_of_17():
    game = Game(Rules())
    hands, ends = game.hands[FIRST], make_plans(game, limits([17]), FIRST).ends[:, 0]
    totals = np.array([ends[hands.score == total].sum() for total in range(17, 22)])
    totals = np.append(totals, 1 - totals.sum())
    assert totals == close([0.145830, 0.138063, 0.134820, 0.175806, 0.121895, 0.283585], 1e-6)
    # Wizard of Odds, blackjack appendix 2: the dealer's totals, given no blackjack.
    totals[4] -= ends[(hands.score == 21) & (hands.size == 2)].sum()
    published = [0.153225, 0.145065, 0.141657, 0.184722, 0.077364, 0.297967]
    assert totals / totals.sum() == close(published, 2e-6)


def test_one_mistake_explains_the_table_in_stack_overflow_question_2301460():
    # Its script scores two busts with different totals as a loss for the lower limit, and mirrors
    # the result. Those are the draws that both_bust = "closer" settles.
    true, closer = matrix(), matrix(rules=Rules(both_bust="closer"))
    unequal_busts = true.draw.array - closer.draw.array
    upper = np.triu(true.edge.array - unequal_busts, 1)
    assert upper[17 - 12, 18 - 12] == close(-0.081203853755)
    assert upper[16 - 12, 17 - 12] == close(-0.062525444833)
    assert true.rows[(upper - upper.T).sum(axis=1).argmax()] == "15"


# The rest are mistakes that have been reported in other programs.


@pytest.mark.parametrize(
    ("target", "cards", "score", "soft"),
    [
        (21, (1, 1, 1, 6), 19, True),
        (21, (1, 1, 10), 12, False),
        (21, (1, 1, 5, 5), 12, False),
        (21, (1, 1), 12, True),
        (24, (1, 1), 22, True),
    ],
)
def test_scores_with_several_aces(target, cards, score, soft):
    hands = build_hands(Rules(target=target))
    hand = hands.index_of(cards)
    assert (hands.score[hand], hands.high_aces[hand] > 0) == (score, soft)


def test_chances_of_the_deal():
    hands = build_hands(Rules())
    flow = hands.forward(np.ones((len(hands), 1)), exact=True)

    def chance(*cards):
        return Fraction(flow.arrives[hands.index_of(cards), 0], flow.unit)

    assert [chance(card) * 52 for card in range(1, 11)] == [4] * 9 + [16]
    assert chance(1, 1) == Fraction(1, 221)
    assert chance(1, 10) == Fraction(32, 663)


@pytest.mark.parametrize(
    ("natural", "first", "second", "gain"),
    [
        (None, (1, 10), (7, 7, 7), 0),
        (1.5, (1, 10), (7, 7, 7), 1.5),
        (None, (2, 10, 10), (2, 10), -1),
        (None, (2, 10, 10), (6, 10, 10), 0),
    ],
)
def test_showdowns(natural, first, second, gain):
    game = Game(Rules(natural=natural, second_sees="bust"))
    # The second player's busts are not listed: they are all the worst outcome, 0.
    mine, theirs = (
        side.outcome[side.hands.index_of(cards)] if side.hands.with_busts or sum(cards) <= 21 else 0
        for side, cards in zip(game.sides, (first, second), strict=True)
    )
    assert game.showdown.gain(FIRST)[mine, theirs] == gain
