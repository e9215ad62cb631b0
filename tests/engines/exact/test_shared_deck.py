"""The shared-deck ratio and its sum, against the formula in whole numbers."""

import math
from fractions import Fraction

import numpy as np
import pytest

from duel.engines.exact.coupling import all_factors, ratios, sum_over_pairs
from duel.engines.exact.hands import build_hands
from duel.game.rules import Rules


def ratio_by_formula(copies, a, b):
    def one_order(hand):
        ways = math.prod(map(math.perm, copies, hand))
        return Fraction(ways, math.perm(sum(copies), sum(hand)))

    return float(one_order(a + b) / (one_order(a) * one_order(b)))


@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(decks=6), Rules(cards=dict.fromkeys(range(1, 41), 1), target=45)],
    ids=["one deck", "six decks", "forty values"],
)
def test_the_factors_and_their_sum_follow_the_formula(rules):
    hands, random = build_hands(rules), np.random.default_rng(1)
    mine, theirs = np.arange(len(hands)), random.choice(len(hands), 30)
    factors = all_factors(hands, mine, hands, theirs)
    assert len(factors) > 2  # the card values fall into several groups
    tried, copies = random.choice(mine, 30), hands.copies.tolist()
    expected = np.array(
        [[ratio_by_formula(copies, a, b) for b in hands.held[theirs]] for a in hands.held[tried]]
    )
    assert ratios(factors, tried) == pytest.approx(expected, rel=1e-12, abs=0)

    outcome = random.integers(4, size=len(mine))
    paid, plans = random.random((4, len(theirs))), random.random((len(theirs), 3))
    sums = sum_over_pairs(factors, outcome, paid, plans)[tried]
    assert sums == pytest.approx((expected * paid[outcome[tried]]) @ plans, rel=1e-12, abs=0)
