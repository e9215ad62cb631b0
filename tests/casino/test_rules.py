"""What must hold for any casino rules, and what is refused."""

import math

import numpy as np
import pytest

from duel import DuelError, casino
from duel.casino import Rules, chart, check_chart, dealer, edge, hand
from duel.casino.charts import CODES, PAIR_ROWS, ROWS, CasinoChart, chart_play
from duel.casino.table import CasinoTable
from duel.casino.values import evaluate

pytestmark = pytest.mark.filterwarnings("error")


def keeping(cards, decks=1, **keys):
    """Rules for a shoe that has only these cards left."""
    full = Rules(decks=decks).shoe
    removed = [card for card in full for _ in range(full[card] - cards.get(card, 0))]
    return Rules(decks=decks, removed=removed, **keys)


def test_no_other_action_in_one_cell_improves_the_chart():
    cards = {1: 4, 4: 3, 5: 2, 6: 4, 8: 3, 10: 9}
    rules = keeping(cards, h17=True, surrender="late", split_hands=2)
    best, table = chart(rules=rules), CasinoTable(rules)

    def by_column(codes):  # columns do not affect each other, so a whole row is tried at once
        play = chart_play(table, CasinoChart(best.columns, codes))
        return np.bincount(table.columns[1], evaluate(table, play).by_start)

    before = by_column(best.codes)
    for index, row in enumerate(ROWS):
        if row in ("pair 2", "pair 3", "pair 7", "pair 9"):  # the shoe has none of those cards
            continue
        for code in CODES if row in PAIR_ROWS else set(CODES) - {"P", "RP"}:
            codes = best.codes.copy()
            # A second choice is set by all the cell's hands, even those that never need it.
            codes[index] = [old if old[0] == code[0] else code for old in codes[index]]
            if (codes != best.codes).any():
                assert (by_column(codes) <= before + 1e-13).all(), (row, code)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(decks=1, h17=True),
        Rules(decks=2, peek=False, surrender="early", removed="5 5 5 5 6 6"),
        Rules(decks=1, variant="double-exposure", split_hands=2),
    ],
    ids=str,
)
def test_perfect_play_beats_the_chart_which_beats_mimicking_the_dealer(rules):
    edges = [edge(rules=rules, play=play).house_edge for play in ("perfect", "chart", "dealer")]
    assert edges[0] < edges[1] < edges[2]


@pytest.mark.parametrize(
    "keys", [{}, {"peek": False, "h17": True, "surrender": "late"}, {"variant": "double-exposure"}]
)
def test_many_decks_approach_the_infinite_deck(keys):
    half, many, limit = (edge(rules=Rules(decks=n, **keys)).house_edge for n in (500, 1000, "inf"))
    assert abs(many - limit) > 1e-6
    assert 2 * many - half == pytest.approx(limit, abs=1e-7)  # the gap goes as 1 / decks


@pytest.mark.parametrize(
    "keys",
    [
        {"surrender": "late", "h17": True},
        {"peek": False, "surrender": "early", "hit_split_aces": True},
        {"variant": "double-exposure", "das": False},
        {"variant": "joker"},
    ],
    ids=str,
)
def test_an_infinite_deck_loses_nothing_by_a_chart(keys):
    rules = Rules(decks="inf", **keys)
    assert chart(rules=rules).house_edge == pytest.approx(edge(rules=rules).house_edge, abs=1e-14)


def test_effects_are_the_edges_of_the_changed_rules():
    found = edge(rules=Rules(decks="inf"), effects=True)
    changes = {(effect.rule, effect.value): effect.change for effect in found.effects}
    assert 100 * changes["peek", False] == pytest.approx(0.625264042 - 0.511733637, abs=1e-6)
    assert changes["blackjack", "6:5"] == pytest.approx(0.3 * 8 / 169 * 161 / 169)
    assert ("peek", True) not in changes


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"resplit_aces": True, "split_hands": 2}, "resplit_aces contradicts"),
        ({"hit_split_aces": True, "split_hands": 1}, "hit_split_aces contradicts"),
        ({"variant": "double-exposure", "peek": False}, "peek=False contradicts"),
        (
            {"variant": "double-exposure", "surrender": "early"},
            "contradicts variant='double-exposure'",
        ),
        ({"decks": "inf", "removed": "5"}, "removed contradicts"),
        ({"decks": 1, "removed": "5 5 5 5 5"}, "does not hold"),
        ({"removed": "Z"}, "removed must be cards"),
        ({"removed": None}, "removed must be cards"),
        ({"decks": 0}, "decks"),
        ({"decks": 1001}, "decks"),
        ({"split_hands": 0}, "split_hands"),
        ({"double": "8-11"}, "double"),
        ({"h17": "maybe"}, "h17"),
        *(
            ({"blackjack": odds}, "payout")
            for odds in ("3:0", "0", "0.00001", "-1", math.nan, True)
        ),
    ],
    ids=str,
)
def test_bad_rules_are_refused(keys, message):
    with pytest.raises(DuelError, match=message):
        Rules(**keys)


def test_one_payout_has_many_spellings():
    assert {Rules(blackjack=odds) for odds in ("3:2", "3 to 2", "6/4", 1.5)} == {Rules()}


def test_empty_text_or_none_leaves_the_usual_payout():
    assert Rules(blackjack="") == Rules(blackjack=None) == Rules()


@pytest.mark.parametrize(
    ("cards", "upcard", "rules", "message"),
    [
        ("5 5 5 5", "5", Rules(decks=1), "takes 5 cards worth 5"),
        (None, "5", Rules(), "Cannot read"),
        ("5 5", None, Rules(), "Cannot read"),
        ("A 9", "10", Rules(decks=1, removed="A A A A"), "the deck has 0"),
        ("10 10 5", "6", Rules(), "bust"),
        ("10", "6", Rules(), "two cards or more"),
        ("10 6", "6 6", Rules(), "one card"),
        ("10 6", "6", Rules(variant="double-exposure"), "two cards in Double Exposure"),
        ("10 6", "A K", Rules(decks="inf", variant="double-exposure"), "has blackjack"),
        ("joker 6", "6", Rules(), "no jokers"),
        ("10 6", "6", Rules(variant="joker", removed="5"), "infinite deck only"),
    ],
    ids=str,
)
def test_impossible_hands_are_refused(cards, upcard, rules, message):
    with pytest.raises(DuelError, match=message):
        hand(cards, upcard, rules=rules)


def test_a_chart_for_another_variant_is_refused():
    with pytest.raises(DuelError, match="another variant"):
        check_chart(chart(rules=Rules(decks="inf")), rules=Rules(variant="double-exposure"))


@pytest.mark.parametrize("ask", [edge, chart, dealer])
@pytest.mark.parametrize("cards", [{}, {10: 3}, {1: 4, 2: 4, 3: 4, 4: 4}, {9: 4, 10: 10}], ids=str)
def test_a_shoe_too_small_is_refused(ask, cards):
    with pytest.raises(DuelError, match="too small"):
        ask(rules=keeping(cards))


@pytest.mark.parametrize(
    "cards", [{10: 16}, {1: 60}, {2: 60}, {7: 20}, {1: 1, 10: 16}, {1: 90, 10: 1}], ids=str
)
@pytest.mark.parametrize("keys", [{"surrender": "early"}, {"variant": "double-exposure"}], ids=str)
def test_odd_shoes_give_plain_numbers(cards, keys):
    rules = keeping(cards, decks=24, split_hands=2, **keys)
    best = chart(rules=rules)
    assert -4 <= edge(rules=rules).house_edge - 1e-12 <= best.house_edge <= 1 + 1e-12
    assert not (np.abs(best.margins.array) > 8).any()
    wins = chart(rules=rules, maximize="wins")
    for grid in wins.stand, wins.hit:
        dealt = np.isfinite(wins.margins.array[: len(grid.rows)])
        assert dealt.any()
        assert ((np.abs(grid.array - 0.5) <= 0.5 + 1e-9) == dealt).all()
    for no_blackjack in False, True:
        found = dealer(rules=rules, no_blackjack=no_blackjack)
        for table in found.upcards, found.two_cards, found.from_totals, wins.after_hit:
            assert [sum(row.values()) for row in table.values()] == pytest.approx([1] * len(table))


def test_a_chart_settles_where_a_column_holds_only_blackjacks():
    cards = {1: 4, 3: 4, 4: 1, 5: 1, 6: 1, 7: 4, 10: 14}  # no 9, so no soft 20
    rules = keeping(cards, split_hands=2, double="10-11", variant="double-exposure")
    assert {row["soft 20"] for row in chart(rules=rules).hard.values()} == {"S"}


def test_a_chart_surrenders_early_to_a_sure_blackjack():
    best = chart(rules=keeping({1: 1, 10: 16}, surrender="early", split_hands=2))
    assert best.pairs["10"]["A"].startswith("R")
    assert best.margins["pair 10", "A"] == pytest.approx(0.5)


def test_a_margin_is_over_the_hands_that_two_codes_play_differently():
    rules = Rules(decks="inf")
    margins = chart(rules=rules).margins
    for row, cards in [("hard 11", "5 6"), ("hard 20", "10 5 5"), ("soft 19", "A 8")]:
        second, first = sorted(hand(cards, "6", rules=rules).ev.values())[-2:]
        assert margins[row, "6"] == pytest.approx(first - second)


def test_a_shoe_that_endless_splits_would_use_up_is_refused():
    all_but_tens = [card for card in range(1, 10) for _ in range(8)]
    with pytest.raises(DuelError, match="too small"):
        edge(rules=Rules(decks=2, split_hands="inf", removed=all_but_tens))


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("count", {"cards": None}, "Cannot read"),
        ("chart", {"hit_stand_only": "no"}, "true or false"),
        ("edge", {"effects": "no"}, "true or false"),
        ("money", {"bet": [10]}, "bet must be"),
        ("money", {"comps": True}, "comps must be"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(name, arguments, message):
    with pytest.raises(DuelError, match=message):
        getattr(casino, name)(**arguments)
