"""A table summed by descent, against the same table in exact fractions."""

import pytest
from hypothesis import given

from duel.analyses.lineup import resolve
from duel.analyses.matrix import matrix
from duel.engines.exact.game import Game
from duel.engines.exact.plans import payoffs
from duel.engines.exact.sub_hands import SubHands
from duel.game.rules import Rules
from tests.generators import examples, small_rules

SHORT = {1: 4, 2: 4, 3: 4, 5: 4, 7: 8}


class Descending(Game):
    """A game that descends wherever it can, though listing is quicker for a small one."""

    descents = 0

    def descends(self, plans):
        alike = self.hands[0] is self.hands[1] and len(self.sights) == 1
        can = alike and isinstance(self.coupling, SubHands)
        self.descents += can
        return can


def assert_descent_is_exact(rules, rows, columns):
    """Return how many tables were summed by descent."""
    exact = matrix(rows, columns, rules=rules, fractions=True)
    game = Descending(rules)
    sides = resolve(rows, rules, "first"), resolve(columns or rows, rules, "second")
    floats = payoffs(game, *sides)
    for figure in ("edge", "win", "loss"):
        truth = getattr(exact, figure).array.astype(float)
        assert getattr(floats, figure) == pytest.approx(truth, abs=1e-12, rel=0)
    return game.descents


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"both_bust": "closer"},
        {"both_bust": "closer", "start_cards": 4, "target": 11},
        {"bust_ends": True},
        {"natural": 1.5, "charlie": 4, "tie": "first", "target": 14},
        {"removed": "2 2 2 2 7"},
        {"cards": {0.5: 6, 1: 4, 2: 4, 4: 4, 7: 8}, "target": 9.5, "both_bust": "closer"},
        {"cards": {3: 12, 6: 12}},
    ],
    ids=str,
)
@pytest.mark.parametrize("columns", [None, [1, "mix:6=0.25,8=0.75"]], ids=["same", "others"])
def test_descent_gives_the_exact_table(keys, columns):
    rules = Rules(**{"cards": SHORT, "target": 12} | keys)
    assert assert_descent_is_exact(rules, [9, "slip:7,0.25", "mix:5=0.5,9=0.5"], columns) == 1


@examples(30)
@given(small_rules())
def test_descent_gives_the_exact_table_under_any_rules(rules):
    assert_descent_is_exact(rules, [rules.target], [1])
