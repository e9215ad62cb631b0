"""The casino engine against card-by-card dealing, and against a plain infinite-deck calculation."""

from dataclasses import astuple
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from duel import DuelError
from duel.casino import Rules, chart, dealer, edge, hand
from duel.casino.charts import PAIR_ROWS, ROWS, CasinoChart
from tests.literal_casino import (
    RANKS,
    ByTotals,
    Dealt,
    choices,
    dealer_hits,
    gain,
    infinite_house_edge,
    is_blackjack,
    is_soft,
    merged,
    name,
    plus,
    total,
)

pytestmark = pytest.mark.filterwarnings("error")

HIGH = {1: 4, 6: 3, 8: 5, 10: 8}
LOW = {1: 2, 4: 2, 5: 3, 10: 7}  # enough for two hands
EXPOSED = {"variant": "double-exposure"}


def close(expected):
    if isinstance(expected, dict):
        return pytest.approx({key: float(value) for key, value in expected.items()}, abs=1e-11)
    return pytest.approx(float(expected), abs=1e-11)


def rules_for(copies, **keys):
    full = Rules(decks=2).shoe
    removed = [card for card in RANKS for _ in range(full[card] - copies.get(card, 0))]
    return Rules(decks=2, removed=removed, **keys)


def label(cards):
    return f"{'soft' if is_soft(cards) else 'hard'} {total(cards)}"


def cells_of(given):
    def cell(row, shown):
        if is_blackjack(shown):
            return "S"
        column = name(shown[0]) if len(shown) == 1 else label(shown)
        return given.codes[ROWS.index(row), given.columns.index(column)]

    return cell


def check_hand(literal, cards, shown):
    rules = literal.rules
    blackjack = literal.blackjack_chance(cards, shown)
    if rules.peek and blackjack == 1:
        with pytest.raises(DuelError, match="has blackjack"):
            hand(cards, shown, rules=rules)
        return
    found = hand(cards, shown, rules=rules)
    assert found.ev == close(literal.ev(cards, shown)), (cards, shown)
    assert found.best == literal.choose(cards, shown), (cards, shown)
    assert set(found.chances) == {"stand", "hit"} & set(found.ev)
    for action, chances in found.chances.items():
        by_result = dict(zip((1, 0, -1), astuple(chances), strict=True))
        assert by_result == close(literal.chances(cards, action, shown)), (cards, shown, action)
    insurable = shown == (1,) and len(cards) == 2
    assert found.insurance == (close(2 * blackjack - (1 - blackjack)) if insurable else None)


@pytest.mark.parametrize(
    ("copies", "keys"),
    [
        (HIGH, {}),
        (HIGH, {"split_hands": 3, "resplit_aces": True, "peek": False, "surrender": "late"}),
        ({7: 5, 8: 5, 9: 5, 10: 5}, {"split_hands": "inf"}),
        ({1: 5, 7: 4, 9: 4, 10: 8}, {"resplit_aces": True, "hit_split_aces": True}),
        (LOW, {"split_hands": 1, "blackjack": "6:5", "tied_blackjack": "loses"}),
        (LOW, {"split_hands": 2, "h17": True, "hit_split_aces": True}),
        (LOW, {"split_hands": 2, "das": False, "surrender": "late"}),
        (LOW, {"split_hands": 2, "double": "9-11", "surrender": "early"}),
        (LOW, {"split_hands": 2, "double": "10-11", "peek": False, "tied_blackjack": "wins"}),
        (LOW, {"split_hands": 2, "surrender": "early", "peek": False, "blackjack": "2:1"}),
        (LOW, {"split_hands": 2, "tied_blackjack": "wins", "double": "9-11", **EXPOSED}),
        (HIGH, {"split_hands": 3, "h17": True, "surrender": "late", **EXPOSED}),
    ],
    ids=str,
)
def test_each_rule(copies, keys):
    rules = rules_for(copies, **keys)
    literal = Dealt(rules, copies)
    assert edge(rules=rules).house_edge == close(literal.house_edge())
    deals = list(literal.deals())
    pairs = [deal for deal in deals if deal[0][0] == deal[0][1]]
    for cards, shown in pairs[:: 1 + 2 * rules.exposed] + deals[:: len(deals) // 6]:
        check_hand(literal, cards, shown)


@pytest.mark.parametrize(
    ("copies", "keys"),
    [
        (LOW, {"split_hands": 2, "surrender": "early", "double": "9-11", "h17": True}),
        (LOW, {"split_hands": 2, "das": False, "peek": False, "hit_split_aces": True}),
        (LOW, {"split_hands": 1, "surrender": "late"}),
        (LOW, {"split_hands": 2, **EXPOSED}),
        (HIGH, {"split_hands": 3, "surrender": "late", "resplit_aces": True}),
    ],
    ids=str,
)
def test_playing_by_a_chart(copies, keys):
    rules = rules_for(copies, **keys)
    best = chart(rules=rules)
    assert best.house_edge == close(Dealt(rules, copies, cells_of(best)).house_edge())
    rng = np.random.default_rng(1)
    codes = rng.choice(["S", "H", "D", "DS", "R", "RS"], best.codes.shape)
    pairs = codes[-len(PAIR_ROWS) :]
    pairs[:] = np.where(rng.random(pairs.shape) < 0.6, rng.choice(["P", "RP"], pairs.shape), pairs)
    wild = CasinoChart(best.columns, codes)
    expected = Dealt(rules, copies, cells_of(wild)).house_edge()
    assert edge(rules=rules, play=wild).house_edge == close(expected)


class Mimic(Dealt):
    def choose(self, cards, shown, split_from=None):
        return "hit" if dealer_hits(cards, self.rules) else "stand"


@pytest.mark.parametrize("keys", [{}, {"h17": True, "peek": False}, EXPOSED], ids=str)
def test_the_dealer_and_mimicking_the_dealer(keys):
    copies = {1: 3, 2: 2, 3: 1, 6: 3, 10: 3}
    rules = rules_for(copies, split_hands=1, **keys)
    literal = Mimic(rules, copies)
    assert edge(rules=rules, play="dealer").house_edge == close(literal.house_edge())
    for no_blackjack in False, True:
        found = dealer(rules=rules, no_blackjack=no_blackjack).upcards
        assert set(found) == set(map(name, copies))
        for card in copies:
            ends = dict.fromkeys(found[name(card)], 0) | literal.dealer(card, no_blackjack)
            assert found[name(card)] == close(ends)


@pytest.mark.parametrize("cards", [(1, 1, 4), (4, 5, 5), (1, 5, 5), (1, 10, 10), (1, 10)])
@pytest.mark.parametrize("peek", [True, False])
def test_longer_hands_and_hands_of_21(cards, peek):
    copies = LOW | {1: 3}
    rules = rules_for(copies, split_hands=2, peek=peek, surrender="late")
    for upcard in 1, 10:
        check_hand(Dealt(rules, copies), cards, (upcard,))


@st.composite
def small_tables(draw):
    """Rules, and a shoe of a few ranks that is only just large enough for them."""
    exposed, hands = draw(st.booleans()), draw(st.sampled_from([2, 3, 1, 4]))
    keys = {
        "variant": "double-exposure" if exposed else "standard",
        "split_hands": hands,
        "h17": draw(st.booleans()),
        "das": draw(st.booleans()),
        "double": draw(st.sampled_from(["any", "9-11", "10-11"])),
        "resplit_aces": hands > 2 and draw(st.booleans()),
        "hit_split_aces": hands > 1 and draw(st.booleans()),
        "surrender": draw(st.sampled_from(["none", "late", "early"][: 3 - exposed])),
        "peek": exposed or draw(st.booleans()),
        "blackjack": draw(st.sampled_from(["3:2", "6:5", "1:1"])),
        "tied_blackjack": draw(st.sampled_from(["push", "wins", "loses"])),
    }
    copies = draw(st.dictionaries(st.integers(1, 6), st.integers(1, 3), max_size=2))
    high = draw(st.lists(st.integers(7, 10), min_size=1, max_size=2, unique=True))
    for card in high * 8 + [10] * 14:
        copies[card] = copies.get(card, 0) + 1
        if sum(value * n for value, n in copies.items()) >= 17 + hands * (20 + max(copies)):
            break
    return copies, rules_for(copies, **keys)


@settings(max_examples=25)
@given(small_tables(), st.data())
def test_any_rules_on_any_small_shoe(table, data):
    copies, rules = table
    literal = Dealt(rules, copies)  # it fails if the shoe runs out
    assert edge(rules=rules).house_edge == close(literal.house_edge())
    check_hand(literal, *data.draw(st.sampled_from(list(literal.deals()))))
    best = chart(rules=rules)
    assert best.house_edge == close(Dealt(rules, copies, cells_of(best)).house_edge())


def test_the_plain_calculation_matches_an_outside_figure():
    # Hugues Hoppe's analyser
    assert float(infinite_house_edge(Rules(decks="inf"))) == pytest.approx(0.00511733637, abs=1e-11)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"h17": True, "das": False, "double": "9-11", "surrender": "early", "split_hands": 2},
        {"peek": False, "surrender": "late", "tied_blackjack": "wins", "blackjack": "1:1"},
        {"split_hands": "inf", "resplit_aces": True, "hit_split_aces": True},
    ],
    ids=str,
)
def test_joker(keys):
    rules = Rules(decks="inf", variant="joker", **keys)
    assert edge(rules=rules).house_edge == close(infinite_house_edge(rules))
    for upcard in 1, 6, 10:
        plain = ByTotals(rules, upcard)
        for cards in (1, 1), (8, 8), (10, 10), (1, 6), (4, 6):
            expected = {action: plain.worth(cards, action) for action in choices(cards, rules)}
            assert hand(cards, upcard, rules=rules).ev == close(expected)
        for card in 1, 5, 9:
            named = hand(f"joker {name(card)}", upcard, rules=rules).cards
            best = max(plain.dealt(plus((card,), other)) for other in RANKS)
            assert card in named
            assert plain.dealt(tuple(sorted(named))) == best


@pytest.mark.parametrize("variant", ["standard", "joker"])
@pytest.mark.parametrize(
    ("maximize", "pays"), [("edge", gain), ("wins", lambda *hands: gain(*hands) > 0)]
)
def test_hit_or_stand_chart(variant, maximize, pays):
    rules = Rules(decks="inf", variant=variant)
    found = chart(rules=rules, hit_stand_only=True, maximize=maximize)
    hands = {label(c): c for c in combinations_with_replacement(RANKS, 2) if total(c) < 21}
    for upcard in RANKS:
        plain = ByTotals(rules, upcard, pays)
        for row, cards in hands.items():
            stand, hit = plain.stand(total(cards)), plain.hit(merged(cards))
            assert found.stand[row, name(upcard)] == close(stand)
            assert found.hit[row, name(upcard)] == close(hit)
            assert cells_of(found)(row, (upcard,)) == ("S" if stand >= hit else "H")
