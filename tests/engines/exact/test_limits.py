"""The engine at its edges: counting hands, keeping digits, and refusing what is too large."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st

from duel.analyses.lineup import resolve
from duel.analyses.matrix import matrix
from duel.core.errors import DuelError
from duel.engines.exact import coupling, game
from duel.engines.exact.hands import build_hands
from duel.engines.exact.listing import count_multisets
from duel.engines.exact.plans import payoffs
from duel.game.rules import Rules
from tests.generators import examples, small_rules


def die(sides, **keys):
    cards = dict.fromkeys(range(1, sides + 1), 1)
    return Rules(cards=cards, decks="inf", ace_bonus=0, start_cards=1, target=sides, **keys)


@examples(100)
@given(small_rules(), st.booleans())
def test_the_census_counts_the_hands_that_are_built(rules, with_busts):
    hands = build_hands(rules, with_busts=with_busts)
    built = len(hands), (hands.counts + 1).prod(axis=1).sum()
    counted = count_multisets(rules, with_busts)
    if with_busts and (rules.start_cards - 1) * max(rules.cards) > rules.target:
        # Hands that bust before the deal is over are only bounded.
        assert counted[0] >= built[0]
        assert counted[1] >= built[1]
    else:
        assert counted == built


@pytest.mark.parametrize(("decks", "hands"), [(1, 2019), (6, 3083)])
def test_the_number_of_standard_hands(decks, hands):
    rules = Rules(decks=decks)
    assert len(build_hands(rules)) == count_multisets(rules, with_busts=False)[0] == hands


@pytest.mark.parametrize(
    "rules",
    [
        Rules(cards={1: 40, 2: 25}, target=41),
        Rules(cards={1: 90}, target=41, ace_bonus=0),
        Rules(cards={2: 20, 3: 18}, target=41, both_bust="closer"),
        Rules(cards={1: 70, 2: 10, 40: 2}, target=41, ace_bonus=0),
        # A few large cards make the average hand short, though long ones are likely.
        Rules(cards={1: 80, 10: 5, 25: 8}, target=41, ace_bonus=0),
        Rules(cards={1: 40, 10: 1, 25: 5}, target=30, ace_bonus=0, both_bust="closer"),
        Rules(cards={1: 40, 10: 5, 25: 12}, target=41, ace_bonus=0),
        Rules(cards={1: 20, 10: 2}, target=10),
        Rules(cards={1: 4, 2: 4, 3: 4, 5: 4, 10: 16}, target=41),
    ],
    ids=repr,
)
def test_floats_keep_their_digits_when_hands_are_long(rules):
    limits = [rules.target // 2, rules.target - 2, rules.target]
    floats, exact = (matrix(limits, rules=rules, fractions=flag) for flag in (False, True))
    assert floats.win.array == pytest.approx(exact.win.array.astype(float), abs=1e-12, rel=0)


def test_sub_hands_and_pair_by_pair_agree():
    class PairByPairGame(game.Game):
        coupling = coupling.PairByPair()

        def descends(self, plans):
            return False

    limits = resolve("12..21", Rules(), "first")
    by_pairs = payoffs(PairByPairGame(Rules()), limits, limits).win
    assert matrix().win.array == pytest.approx(by_pairs, abs=1e-13, rel=0)


@pytest.mark.parametrize("rules", [Rules(target=41), Rules(target=31, decks=8)], ids=repr)
def test_large_targets_are_admitted(rules):
    low, high = rules.target - 4, rules.target - 3
    edge = matrix([low, high], [high, low], rules=rules).edge
    assert edge[low, high] == pytest.approx(-edge[high, low], abs=1e-12)
    assert edge[low, low] == pytest.approx(0, abs=1e-12)
    assert abs(edge[low, high]) > 1e-4


def test_a_die_of_a_thousand_sides_is_admitted():
    # The limit 1 keeps its first roll. The limit L ends on each total from L up with the same
    # chance, (1 + 1/1000)^(L − 1) / 1000.
    wins = 1.001**599 / 1000 * sum(np.arange(599, 1000) / 1000)
    assert matrix(600, 1, rules=die(1000)).win[600, 1] == pytest.approx(wins, abs=1e-12)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (Rules(target=100, decks=8), "different hands. Use a lower target"),
        (Rules(target=2000, decks=1000), "different hands"),
        (Rules(target=100, decks=8, second_sees="count"), "different hands"),
        (Rules(cards=die(1000).cards, target=1000), "different hands"),
        (Rules(cards={1: 999, 2: 999}, target=400), "ways to take part of a hand"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_too_large_a_game_is_refused_before_any_hand_is_built(rules, cause):
    tracemalloc.start()
    try:
        with pytest.raises(DuelError, match=f"too large.*{cause}"):
            matrix(rules.target, rules=rules)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2_000_000  # bytes


def test_too_many_pairs_of_hands_are_refused():
    rules = Rules(cards={1: 30, 2: 20, 3: 10, 4: 5}, target=55)
    with pytest.raises(DuelError, match="nearly use up the deck"):
        matrix(55, rules=rules)


def test_fractions_refuse_a_player_who_goes_by_feel():
    with pytest.raises(DuelError, match="feel:17,1 has no exact fractions"):
        matrix("feel:17,1", fractions=True)
