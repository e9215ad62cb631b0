"""The report's journeys, each in Chromium and in Firefox."""

import re
from functools import cache

import pytest
from selenium.webdriver import Keys

import duel
from duel.analyses import report as analysis
from duel.output.web.page import html
from tests.browsers import DESKTOP, PHONE, browser, visit  # noqa: F401
from tests.output.test_web import with_fewer_hands

DICE = duel.load_rules("dice")
SMALL = {"cards": {1: 2, 2: 2, 3: 2, 4: 2, 5: 4}, "target": 10, "ace_bonus": 4}
SEAT, SEEN, TYPED = "[name=seat]", "[name=seen]", "[name=cards]"


@cache
def page_for(rules=None):
    return written(None, rules)


def written(strategies, rules=None):
    return html(analysis.report(strategies, rules=rules, hands=1000, seed=1, jobs=1))


@pytest.fixture
def read(visit, tmp_path):  # noqa: F811
    """Opens a report from a file, and checks that it fits and fetches nothing."""

    def opened(text, size=PHONE):
        path = tmp_path / "page.html"
        path.write_text(text, encoding="utf-8")
        page = visit(path.as_uri(), size)
        page.find(".advice")
        assert page.fits()
        assert page.run("return performance.getEntriesByType('resource')") == []
        return page

    return opened


def hold(page, cards):
    """What the adviser says of these cards. Clicks from a script are quicker than the mouse."""
    page.run(
        """const press = (name) => document.querySelector(`button[name="${name}"]`).click();
        while (document.querySelector(".card")) press("Undo");
        if (!document.querySelector("form")) arguments[0].forEach(press);""",
        ["A" if card == 1 else card for card in cards],
    )
    for field in page.all(TYPED):
        field.send_keys(" ".join(map(str, cards)), Keys.ENTER)
    return page.text(".advice")


def check_advice(page, cards, **ask):
    told, said = duel.advise(cards, **ask), hold(page, cards)
    assert f" {told.total} {told.action.title()}: " in said
    shown = [float(figure) / 100 for figure in re.findall(r"(-?[\d.]+)%(?! of the stake)", said)]
    figures = [figure for figure in (told.stand, told.hit, told.bust) if figure is not None]
    assert shown == pytest.approx(figures, abs=0.500001e-4)
    assert ("at random" in said) == bool(told.notes)
    assert ("no more cards" in said) == (told.hit is None)


def cell_words(row, column):
    table = duel.matrix(row, column)
    win, draw, loss = (grid[row, column] for grid in (table.win, table.draw, table.loss))
    return f"{row} against {column} Win {win:.2%} Draw {draw:.2%} Loss {loss:.2%}"


def test_by_touch_on_a_phone(read):
    page = read(page_for())
    assert page.text("#answer").startswith("Stand on hard 17 or more")
    for words in ("blackjack without a dealer", "soft while an ace in it counts 11"):
        assert words in page.text("header")
    assert page.in_sight("[name=A]")
    for card in ("K", 6, 9):
        page.tap(f"[name='{card}']")
    assert page.text(".advice").startswith("K 6 9 hard 25 Bust")
    page.tap("[name=Undo]")
    assert "hard 16 Hit" in page.text(".advice")
    page.run("document.getElementById('adviser').scrollIntoView()")
    assert page.in_sight("#controls")
    page.tap("[name=Clear]")
    assert page.text(".advice") == "No cards yet. Add 2 cards."
    assert "The deck has no other A. Hit" in hold(page, [1] * 5)
    assert "A bust hand takes no more cards." in hold(page, ["J", "Q", 10, 2])
    for cards in ([10, 6], [7, 1], ["Q", 7], [1, "J"], [5, 1, 2, 1, 3, 2, 4]):
        check_advice(page, cards)
    page.tap("#table .heatmap tbody tr:nth-child(6) td:nth-of-type(7)")
    assert page.text("#table [role=status]").startswith(cell_words(17, 18))


def test_by_keyboard_on_a_desktop(read):
    page = read(page_for(), DESKTOP)
    page.find("nav a:last-child").send_keys(Keys.TAB)
    page.press(Keys.ENTER, Keys.TAB, Keys.SPACE)
    assert page.text(".advice").startswith("A 2 soft 13 Hit")
    page.find("#chart summary").send_keys(Keys.TAB)
    page.press(Keys.UP, Keys.DOWN, Keys.RIGHT, Keys.RIGHT)
    assert page.text("#table [role=status]").startswith(cell_words(13, 14))
    assert page.find(":focus").value_of_css_property("outline-width") == "3px"
    page.find(":focus").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, Keys.LEFT)
    assert page.text("#table [role=status]").startswith(cell_words(21, 20))
    page.press(Keys.TAB, Keys.TAB)  # past the equilibrium's details
    assert "12 against 12 Simulated" in page.text("#check [role=status]")


def test_the_cell_in_focus_is_always_in_sight(read):
    page = read(page_for(DICE))
    page.find("#table .heatmap tbody td").click()
    for key in (Keys.RIGHT, Keys.DOWN, Keys.LEFT, Keys.UP):
        for _ in range(14):
            page.press(key)
            assert page.in_sight("td:focus"), page.text("#table [role=status]")


def test_dice_are_typed_several_at_once(read):
    page = read(page_for(DICE))
    assert not page.find(SEEN).is_displayed()
    check_advice(page, [30, 28], rules=DICE)
    page.choose(SEAT, "second")
    for seen in ("total 70", "total 3", "bust"):
        page.choose(SEEN, seen)
        check_advice(page, [30, 28], rules=DICE, seen=seen)
    assert hold(page, [30, 101]).startswith("No cards yet. There is no 101 in this game")
    assert page.find(TYPED).get_property("value") == "30 101"


def test_a_sight_is_chosen_for_each_hand_and_a_reload_keeps_both(read):
    page = read(page_for(DICE))
    page.choose(SEAT, "second")
    unadvised = "2 3 total 5 Choose what you saw of the first player's hand."
    assert hold(page, [2, 3]) == unadvised
    page.choose(SEEN, "bust")
    said = page.text(".advice")
    assert "edge stand +100.00%" in said
    page.driver.refresh()
    page.find(".advice")
    assert page.text(".advice") == said
    page.tap("[name=Clear]")
    assert hold(page, [2, 3]) == unadvised


def test_a_mixed_choice_comes_with_its_chance_and_its_reason(read):
    page = read(page_for(duel.Rules(tie="second")))
    said = hold(page, [3, 5, 9])
    assert "Mix at random: stand in 46 hands of 100, and otherwise hit." in said
    assert "an opponent who noticed" in said
    assert "Mix" not in hold(page, [10, 9])


@pytest.mark.parametrize("decks", [1, "inf"])
def test_naturals_charlies_and_cards_that_are_shown(read, decks):
    rules = duel.Rules(**SMALL, decks=decks, natural=1.5, charlie=4, second_sees=["cards"])
    page = read(page_for(rules))
    assert not page.all("[name=K]")
    page.choose(SEAT, "second")
    seen = "total 8, 2 cards" if rules.infinite else "cards 4 4"
    page.choose(SEEN, seen)
    for cards in ([1, 5], [5, 5], [2, 3, 5], [1, 1, 2, 2], [1, 2], [3, 2]):
        check_advice(page, cards, rules=rules, seen=seen)
    assert "end a hand at 4 cards" in hold(page, [1, 1, 2, 2, 3])
    assert ("Impossible" in hold(page, [4, 2])) == (not rules.infinite)


def test_a_hand_past_the_limit_is_not_guessed(read):
    page = read(html(with_fewer_hands(analysis.report("17", hands=1000, seed=1, jobs=1), 300)))
    assert "only hands of up to 3 cards" in page.text("main > .notice")
    check_advice(page, [2, 3, 10])
    assert "Not on this page" in hold(page, [2, 3, 4, 5])


def test_names_stay_text(read):
    names = ["</script><script>console.log(1)</script>", "\"'><img src=x>", "{{ 7 }}, " + "w" * 150]
    page = read(written(dict(zip(names, ["17", "16", "18"], strict=True))))
    assert page.texts("#table .heatmap tbody th") == names
    assert (len(page.all("img")), len(page.all("script:not([type])"))) == (0, 1)
    page.find("#table .heatmap tbody td").send_keys(Keys.RIGHT)
    assert page.text("#table [role=status]").startswith(f"{names[0]} against {names[1]} Win")
    assert page.fits()


def test_without_scripts_and_in_print(read):
    page = read(page_for())
    if page.driver.name != "chrome":
        pytest.skip("only Chromium lets a test switch scripts and media")
    emulate = page.driver.execute_cdp_cmd
    try:
        emulate("Emulation.setScriptExecutionDisabled", {"value": True})
        page.driver.refresh()
        assert "needs JavaScript" in page.find("#controls").text
        assert f"{duel.matrix().edge[17, 18]:+.2%}" in page.find("#table details[open]").text
        emulate("Emulation.setEmulatedMedia", {"media": "print"})
        assert page.find("#chart").is_displayed()
        assert not page.find("#adviser").is_displayed()
    finally:
        emulate("Emulation.setEmulatedMedia", {"media": ""})
        emulate("Emulation.setScriptExecutionDisabled", {"value": False})


def test_the_adviser_adds_up_halves(read):
    rules = duel.Rules(cards={0.5: 6, "1..3": 2}, target=3.5, start_cards=1, ace_bonus=1)
    page = read(page_for(rules))
    for cards in ((0.5, 2), (0.5, 0.5, 1)):
        check_advice(page, cards, rules=rules)
    assert " 2.5 " in hold(page, ("K", 2))


def test_a_game_of_turns_takes_their_face_up_cards(read):
    rules = duel.Rules(**SMALL, face_down=1, turns="alternate", bust_ends=True, max_cards=3)
    page = read(page_for(rules))
    assert "averages" in page.text("#adviser > .muted")
    assert not page.all("[name='They stood']")
    for seat, theirs, seen in (("first", ["A"], "soft 5"), ("second", [2, 3], "total 5")):
        page.run(f"const seat = document.querySelector('{SEAT}'); seat.value = '{seat}';")
        page.tap("[name=Clear]")
        assert "add 1 card that they show" in hold(page, [4, 3])
        page.tap("[value=theirs]")
        for card in theirs:
            page.tap(f"[name='{card}']")
        said, table = page.text(".advice"), duel.values(rules=rules, seat=seat)
        row = list(zip(table.cards, table.seen, strict=True)).index(((3, 4), seen))
        shown = [float(each) / 100 for each in re.findall(r"(-?[\d.]+)%(?! of the stake)", said)]
        figures = [table.stand[row], table.hit[row], table.bust[row]]
        assert shown == pytest.approx(figures, abs=0.500001e-4)
        assert f"{table.action[row].title()}: " in said
        assert f"They show: {seen}. The figures are averages" in said


def test_in_turns_any_rolls_with_one_total_have_its_figures(read):
    die = {"cards": {"1..4": 1}, "decks": "inf", "ace_bonus": 0, "start_cards": 1}
    rules = duel.Rules(**die, target=6, face_down=1)
    table = duel.values(rules=rules)
    row = list(table.cards).index((1, 3))
    assert f"hit {table.hit[row]:+.2%}" in hold(read(page_for(rules)), [2, 2])
