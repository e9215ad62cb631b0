"""The one pass for the effects of removal, and the work that calls share."""

import numpy as np
import pytest

from duel import casino
from duel.casino import Rules
from duel.casino.table import CasinoTable, dealt_from, table_of
from duel.casino.values import edges_less_one, evaluate, perfect_play

FEW_HANDS = "A A 2 2 2 3 3 3 3 4 4"  # it leaves a pair of aces, one 2 and no 3


@pytest.mark.parametrize(
    "keys",
    [
        {"surrender": "late", "h17": True, "blackjack": "6:5", "split_hands": 2},
        {"surrender": "early", "peek": False, "resplit_aces": True, "hit_split_aces": True},
        {"variant": "double-exposure", "tied_blackjack": "wins", "das": False},
    ],
    ids=str,
)
def test_one_pass_matches_valuing_each_smaller_shoe(keys):
    table = CasinoTable(Rules(decks=1, removed=FEW_HANDS, **keys))
    play, copies = evaluate(table).play, table.hands.copies
    edges = edges_less_one(table, play)
    for card in np.flatnonzero(copies):
        smaller = dealt_from(table.hands, copies - (np.arange(10) == card))
        expected = evaluate(CasinoTable(table.rules, smaller), play).edge
        assert edges[card] == pytest.approx(expected, abs=1e-13), card + 1


def test_equal_rules_share_their_table_and_its_play():
    first, second = (table_of(Rules(decks="inf")) for _ in range(2))
    assert perfect_play(first) is perfect_play(second)
    assert table_of(Rules(decks="inf", h17=True)) is not first


def test_changing_a_chart_changes_no_later_answer():
    rules = Rules(decks="inf")
    casino.chart(rules=rules).codes[:] = "S"
    assert casino.chart(rules=rules).hard["8"]["10"] == "H"
