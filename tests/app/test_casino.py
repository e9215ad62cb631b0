"""The Casino screen: its endpoints against the library, and one journey in real browsers."""

import pytest
from selenium.webdriver import Keys

from duel import casino
from duel.app.request import RequestData
from duel.app.screens import casino as screen
from duel.casino.analyses.drill import Drill
from duel.core.errors import DuelError
from tests.browsers import DESKTOP, browser, visit  # noqa: F401

# ruff: noqa: F811

WORDS = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}


@pytest.mark.parametrize("variant", ["standard", "double-exposure"])
def test_the_corners_of_each_block_have_values_that_tick_the_charts_play(variant):
    rules = {"decks": "inf", "variant": variant, "surrender": "late"}
    for block in screen.chart(RequestData({"rules": rules}))["blocks"]:
        lines, columns = block["lines"], block["columns"]
        for at in (0, -1):
            label, hand, codes = lines[at]
            found = screen.cell(
                RequestData({"rules": rules, "hand": hand, "dealer": columns[at][1]})
            )
            held = [each["hand"].split()[1].rstrip(",") for each in found["hands"]]
            assert "-".join(dict.fromkeys([held[0], held[-1]])) == label
            assert found["hands"][0]["play"] == WORDS[codes[at][0]]


def cell(rules, hand, dealer):
    return screen.cell(RequestData({"rules": rules, "hand": hand, "dealer": dealer}))


def test_the_actions_of_a_row_are_valued_on_the_same_hands():
    rules = casino.Rules(decks=2, h17=True)
    two, more = cell({"decks": "2", "h17": "true"}, "soft 17", "2")["hands"]
    exact = casino.hand("A 6", 2, rules=rules).ev
    assert two["values"] == {action: f"{100 * gain:+.1f}" for action, gain in exact.items()}
    assert two["play"] == max(exact, key=exact.get)
    assert (more["hand"], list(more["values"])) == ("soft 17, 3+\xa0cards", ["stand", "hit"])


def test_early_surrender_is_set_beside_figures_from_before_the_peek():
    found = cell({"decks": "inf", "surrender": "early"}, "hard 12", "A")
    two = found["hands"][0]
    after = casino.hand("10 2", "A", rules=casino.Rules(decks="inf")).ev["hit"]
    assert two["values"]["hit"] == f"{100 * (9 / 13 * after - 4 / 13):+.1f}"
    assert (two["play"], two["values"]["surrender"]) == ("surrender", "-50.0")
    assert "before the dealer looks" in found["notes"][0]


def test_a_promise_of_money_allows_for_the_cut_card():
    request = RequestData({"rules": {"decks": "1"}})
    assert "before every round, on average you win 0.14" in screen.chart(request)["meaning"]
    assert "75% of each shoe dealt, you win 0.0" in screen.cut_card(request)["meaning"]


def test_a_drill_sent_an_answer_at_a_time_is_the_librarys():
    drill, state = Drill(seed=7, bet=25), {"seed": 7}
    for _ in range(8):
        right = drill.answer("hit").right
        found = screen.drill(RequestData(state | {"answer": "hit", "bet": "25"}))
        state = {"seed": found["seed"], "answers": found["answers"]}
        assert found["mark"]["right"] == right
        assert found["question"]["choices"] == list(drill.question.costs)
    assert found["cost"] == f"{drill.review().hourly_cost:.2f}" != "0.00"


@pytest.mark.parametrize("key", ["indices", "system", "topic", "bet", "answer"])
def test_no_field_of_a_drill_names_a_file(key, tmp_path):
    (path := tmp_path / "mine.txt").write_text("insurance: 3\n")
    with pytest.raises(DuelError) as refusal:
        screen.drill(RequestData({key: str(path)}))
    assert refusal.value.field == key


def test_set_a_rule_read_a_cell_and_drill(visit, served):
    page = visit(served + "casino?decks=inf")
    page.tap(".rules summary")
    page.choose("[name=surrender]", "late")
    rules = casino.Rules(decks="inf", surrender="late")
    edge = f"The house edge is {casino.chart(rules=rules).house_edge:.2%}."
    page.wait_for_text(".edge .lead", edge)
    page.tap(".rules summary")
    page.tap('[aria-label^="Hard 16 against 9"]')
    page.press(Keys.ARROW_RIGHT, Keys.ENTER)
    page.wait_for_text("#values h3", "Hard 16 against 10: surrender, or else hit")
    page.find("#values table")
    hit = casino.hand("hard 16", 10, rules=rules).ev["hit"]
    assert page.text("#values td") == f"{100 * hit:.1f}"
    assert page.text("#values .chosen") == "-50.0"
    assert page.in_sight("#values table")
    assert page.in_sight(".blocks [aria-current]")
    assert page.fits()

    page.tap(".switcher [value=drill]")
    page.find('[data-answered="0"][data-ready]')
    page.tap(".plays [value=hit]")
    page.find('[data-answered="1"][data-ready]')
    page.tap("[name=next]")
    page.find("[data-ready]")
    page.press("s")
    page.find('[data-answered="2"]')
    assert page.text(".mark").startswith(("Right.", "Wrong."))
    assert page.fits()
    page.press("n")
    before = page.texts(".felt, .score")
    assert " of 2" in before[0]
    page.resize(DESKTOP)
    page.driver.refresh()
    page.find('[data-answered="2"]')
    assert page.texts(".felt, .score") == before
    page.driver.back()
    page.wait_for_text(".edge .lead", edge)
