"""The casino engine against outside figures.

They come from Eric Farmer's analyser (github.com/possibly-wrong/blackjack) unless a comment
names another source.
"""

from dataclasses import replace

import pytest
from pytest import approx  # noqa: PT013

from duel.casino import Rules, chart, check_chart, dealer, edge, hand
from duel.casino.charts import ROWS, CasinoChart

UPCARDS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "A"]
TEXTBOOK = Rules(decks="inf", split_hands="inf", surrender="late")


@pytest.mark.parametrize(
    ("rules", "play", "per_cent"),
    [
        (Rules(decks=1), "perfect", -0.181934306),
        (Rules(decks=1, split_hands=2), "perfect", -0.153119996),
        (Rules(decks=1, h17=True, das=False, blackjack="6:5"), "perfect", 1.546912440),
        (Rules(), "perfect", 0.402870236),
        (Rules(), "chart", 0.405922417699),  # MGP's analyser agrees
        (Rules(h17=True), "perfect", 0.615389123),
        (Rules(h17=True), "chart", 0.618148808390),
        (Rules(das=False), "perfect", 0.544565161),
        (Rules(das=False), "chart", 0.547629029660),
        (Rules(surrender="late", resplit_aces=True), "perfect", 0.261401351),
        (Rules(surrender="late", resplit_aces=True), "chart", 0.264348873347),
        (Rules(peek=False), "perfect", 0.514056455),  # with a small patch to the analyser
        (Rules(surrender="early"), "perfect", -0.224137979),  # summed from its hand values
        (Rules(decks="inf"), "perfect", 0.511733637),  # Hugues Hoppe's analyser
        (Rules(decks="inf", peek=False), "perfect", 0.625264042),  # the same
    ],
    ids=str,
)
def test_house_edge(rules, play, per_cent):
    assert 100 * edge(rules=rules, play=play).house_edge == approx(per_cent, abs=1e-6)


def test_double_exposure_is_near_a_second_hand_figure():
    rules = Rules(
        variant="double-exposure", decks=8, double="9-11", split_hands=2, tied_blackjack="wins"
    )
    assert 100 * edge(rules=rules).house_edge == approx(0.66, abs=0.1)


@pytest.mark.parametrize(
    ("decks", "upcard", "ends"),
    [
        (1, "2", ".138975833 .131762271 .131815453 .123948100 .120525800 0 .352972543"),
        (1, "6", ".166947668 .106454029 .107191861 .100704932 .097878477 0 .420823034"),
        (1, "A", ".126127605 .131003055 .129486205 .131553331 .051564647 .313725490 .116539667"),
        (6, "10", ".111914009 .111668756 .111944606 .340013899 .034817377 .077170418 .212470935"),
    ],
)
def test_dealer(decks, upcard, ends):
    found = dealer(rules=Rules(decks=decks)).upcards[upcard]
    assert list(found) == ["17", "18", "19", "20", "21", "blackjack", "bust"]
    assert list(found.values()) == approx(list(map(float, ends.split())), abs=1e-9)


def test_dealer_and_insurance_on_an_infinite_deck():
    found = dealer(rules=Rules(decks="inf"))
    busts = ".353608 .373875 .394468 .416404 .423150 .262312 .244741 .228425 .212109 .115286"
    assert [found.upcards[card]["bust"] for card in UPCARDS] == approx(
        list(map(float, busts.split())), abs=1e-6
    )
    from_16 = {str(total): 1 / 13 for total in range(17, 22)} | {"bust": 8 / 13}
    assert found.from_totals["hard 16"] == approx(from_16)
    for cards in "10 6", "A 7":
        assert hand(cards, "A", rules=Rules(decks="inf")).insurance == approx(-1 / 13)


@pytest.mark.parametrize(
    ("decks", "cards", "upcard", "best", "values"),
    [
        (1, "10 6", 10, "hit", [-0.542951854, -0.506929243, -1.013858485]),
        (1, "8 8", 10, "split", [-0.518291103, -0.511755198, -1.023510395, -0.446869007]),
        (6, "A 7", 2, "stand", [0.124000760, 0.063289331, 0.120980036]),
        (6, "8 8", 10, "split", [-0.536853299, -0.535361038, -1.070722077, -0.474893751]),
    ],
)
def test_single_hands(decks, cards, upcard, best, values):
    found = hand(cards, upcard, rules=Rules(decks=decks))
    expected = dict(zip(["stand", "hit", "double", "split"], values, strict=False))
    assert found.ev == approx(expected, abs=1e-9)
    assert found.best == best


def test_a_split_is_read_as_cdz_minus():
    rules = Rules(decks=8, peek=False, das=False, split_hands=2)
    assert hand("3 3", 10, rules=rules).ev["split"] == approx(-0.641977, abs=1e-6)  # CDP: −0.641931


# From a separate calculation, for the textbook rules.
TEXTBOOK_CHART = """
hard 4 5 6 7 8      : H H  H  H  H  H H H H H
hard 9              : H D  D  D  D  H H H H H
hard 10             : D D  D  D  D  D D D H H
hard 11             : D D  D  D  D  D D D D H
hard 12             : H H  S  S  S  H H H H H
hard 13 14          : S S  S  S  S  H H H H H
hard 15             : S S  S  S  S  H H H R H
hard 16             : S S  S  S  S  H H R R R
hard 17 18 19 20 21 : S S  S  S  S  S S S S S
soft 13             : H H  H  H  D  H H H H H
soft 14 15          : H H  H  D  D  H H H H H
soft 16             : H H  D  D  D  H H H H H
soft 17             : H D  D  D  D  H H H H H
soft 18             : S DS DS DS DS S S H H H
soft 19 20 21       : S S  S  S  S  S S S S S
pairs A 8           : P P  P  P  P  P P P P P
pairs 2 3 7         : P P  P  P  P  P H H H H
pairs 4             : H H  H  P  P  H H H H H
pairs 5             : D D  D  D  D  D D D H H
pairs 6             : P P  P  P  P  H H H H H
pairs 9             : P P  P  P  P  S P P S S
pairs 10            : S S  S  S  S  S S S S S
"""


@pytest.fixture(scope="module")
def textbook():
    return chart(rules=TEXTBOOK)


@pytest.mark.parametrize("line", TEXTBOOK_CHART.strip().splitlines())
def test_textbook_chart(textbook, line):
    (section, *rows), codes = map(str.split, line.split(":"))
    for row in rows:
        assert getattr(textbook, section)[row] == dict(zip(UPCARDS, codes, strict=True))


SIX_DECK_CELLS = {("soft 13", "5"): "D", ("soft 15", "4"): "D"}
NO_DAS_CELLS = {(f"pair {pair}", up): "H" for pair, up in ["22", "23", "32", "33", "62"]}


def test_a_circulating_chart_is_wrong_in_seven_cells(textbook):
    mistakes, codes = SIX_DECK_CELLS | NO_DAS_CELLS, textbook.codes.copy()
    for (row, upcard), code in mistakes.items():
        codes[ROWS.index(row), UPCARDS.index(upcard)] = code
    check = check_chart(CasinoChart(textbook.columns, codes), rules=TEXTBOOK)
    assert {(cell.hand, cell.dealer): cell.given for cell in check.wrong} == mistakes
    costs = [cell.cost for cell in check.wrong]
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == approx(check.house_edge - check.best_house_edge, abs=1e-12)
    assert check_chart(textbook, rules=TEXTBOOK).wrong == ()


@pytest.mark.parametrize(
    ("change", "cells"), [({"decks": 6}, SIX_DECK_CELLS), ({"das": False}, NO_DAS_CELLS)]
)
def test_those_cells_belong_to_other_rules(change, cells):
    codes = chart(rules=replace(TEXTBOOK, **change)).codes
    assert {(r, up): codes[ROWS.index(r), UPCARDS.index(up)] for r, up in cells} == cells


def test_s17_does_not_get_h17_advice():
    for h17, codes in (False, ["H", "S", "S"]), (True, ["D", "DS", "DS"]):
        found = chart(rules=Rules(h17=h17))
        assert [found.hard["11"]["A"], found.soft["18"]["2"], found.soft["19"]["6"]] == codes


def test_a_blackjack_is_not_paid_against_a_blackjack():
    found = hand("A K", "A", rules=Rules(decks="inf", peek=False))
    assert found.ev == approx({"stand": 1.5 * 9 / 13})
    assert found.chances["stand"].push == approx(4 / 13)
