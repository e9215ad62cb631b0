"""The report in headless Chromium. With DUEL_REQUIRE_BROWSER set, having none is a failure."""

import os
import shutil

import pytest

import duel
from duel.analyses import report as analysis
from duel.output.web.page import html

PHONE, DESKTOP = 360, 1280
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def no_browser(reason):
    (pytest.fail if "DUEL_REQUIRE_BROWSER" in os.environ else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        no_browser("there is no chromium on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        no_browser("playwright is not installed")
    root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    with sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic"]
        yield driver.chromium.launch(executable_path=program, chromium_sandbox=not root, args=flags)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and checks afterwards that it asked for nothing and raised nothing."""
    pages, trouble = [], []

    def opened(rules=None, strategies=None, width=PHONE, scripts=True):
        path = tmp_path / "page.html"
        result = analysis.report(strategies, rules=rules, hands=1000, seed=1, jobs=1)
        path.write_text(html(result), encoding="utf-8")
        page = browser.new_page(
            viewport={"width": width, "height": 800},
            has_touch=width == PHONE,
            java_script_enabled=scripts,
            offline=True,
        )
        pages.append(page)
        page.set_default_timeout(10_000)
        page.on("request", lambda asked: asked.url == path.as_uri() or trouble.append(asked.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(path.as_uri())
        if scripts:
            page.wait_for_selector("#controls")
        return page

    yield opened
    for page in pages:
        page.close()
    assert not trouble


def text(page, selector):
    return " ".join(page.text_content(selector).split())


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def hold(page, cards):
    """What the adviser says of these cards. Clicks from a script are quicker than the mouse."""
    page.evaluate(
        """(cards) => {
          document.getElementById("clear").click();
          for (const card of cards) {
            const field = document.getElementById("card");
            if (field) field.value = card;
            document.querySelector(field ? "#typed button" : `[data-card="${card}"]`).click();
          }
        }""",
        cards,
    )
    return text(page, "#advice")


def check_advice(page, cards, **ask):
    told, said = duel.advise(cards, **ask), hold(page, cards)
    assert f" {told.total} {told.action.title()} Edge" in said
    shown = [float(figure[:-1]) / 100 for figure in page.locator("#advice dd").all_text_contents()]
    figures = [figure for figure in (told.stand, told.hit, told.bust) if figure is not None]
    assert shown == pytest.approx(figures, abs=0.500001e-4)
    assert ("at random" in said) == bool(told.notes)
    assert ("no more cards" in said) == (told.hit is None)


def cell_words(row, column):
    table = duel.matrix(row, column)
    win, draw, loss = (grid[row, column] for grid in (table.win, table.draw, table.loss))
    return f"{row} against {column} Win {win:.2%} Draw {draw:.2%} Loss {loss:.2%}"


def test_by_touch_on_a_phone(visit):
    page = visit()
    assert fits(page)
    assert text(page, "#answer").startswith("Stand on hard 17 or more")
    page.locator("#edges tbody td").nth(56).tap()
    assert text(page, "#edges [role=status]").startswith(cell_words(17, 18))
    for card in (10, 6, 9):
        page.tap(f"[data-card='{card}']")
    assert "hard 25 Bust" in text(page, "#advice")
    page.tap("#undo")
    assert "hard 16 Hit" in text(page, "#advice")
    page.tap("#clear")
    assert text(page, "#advice") == "No cards yet. Add 2 cards."
    assert "The deck has no other A. Hit" in hold(page, [1] * 5)
    assert "A bust hand takes no more cards." in hold(page, [10, 10, 10, 2])
    for cards in ([10, 6], [7, 1], [10, 7], [1, 10], [5, 1, 2, 1, 3, 2, 4]):
        check_advice(page, cards)


def test_by_keyboard_on_a_desktop(visit):
    page = visit(width=DESKTOP)
    assert fits(page)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press(*["Tab"] * (page.locator("nav a").count() + 1), "ArrowUp", "ArrowDown", "ArrowRight")
    press("ArrowRight")
    assert text(page, "#edges [role=status]").startswith(cell_words(13, 14))
    assert page.evaluate("getComputedStyle(document.activeElement).outlineWidth") == "3px"
    press("Control+End", "ArrowLeft")
    assert text(page, "#edges [role=status]").startswith(cell_words(21, 20))
    press("Tab", "Tab")  # the exceptions, then the tournament
    assert "12 against 12 Dealt" in text(page, "#errors [role=status]")
    press("Tab", "Enter", "Tab", "Space")
    assert text(page, "#advice").startswith("A 2 soft 13 Hit")


def test_dice_are_typed_and_the_second_seat_says_what_it_saw(visit):
    rules = duel.load_rules("dice")
    page = visit(rules)
    assert fits(page)
    assert not page.is_visible("#seen")
    check_advice(page, [30, 28], rules=rules)
    page.check("[value=second]")
    for seen in ("total 70", "total 3", "bust"):
        page.select_option("#seen", seen)
        check_advice(page, [30, 28], rules=rules, seen=seen)
    assert "no such card" in hold(page, [101])


@pytest.mark.parametrize("decks", [1, "inf"])
def test_naturals_charlies_and_cards_that_are_shown(visit, decks):
    deck = {1: 2, 2: 2, 3: 2, 4: 2, 5: 4}
    changes = {"natural": 1.5, "charlie": 4, "second_sees": ["cards"], "ace_bonus": 4}
    rules = duel.Rules(cards=deck, decks=decks, target=10, **changes)
    page = visit(rules)
    page.check("[value=second]")
    seen = "total 8, 2 cards" if rules.infinite else "cards 4 4"
    page.select_option("#seen", seen)
    for cards in ([1, 5], [5, 5], [2, 3, 5], [1, 1, 2, 2], [1, 2], [3, 2]):
        check_advice(page, cards, rules=rules, seen=seen)
    assert "end a hand at 4 cards" in hold(page, [1, 1, 2, 2, 3])
    assert ("Impossible" in hold(page, [4, 2])) == (not rules.infinite)


def test_a_hand_past_the_limit_is_not_guessed(visit, monkeypatch):
    monkeypatch.setattr(analysis, "MOST_HANDS", 300)
    page = visit(strategies="17")
    assert "only hands of up to 3 cards" in text(page, "header")
    check_advice(page, [2, 3, 10])
    assert "Not on this page" in hold(page, [2, 3, 4, 5])


def test_names_stay_text(visit):
    names = ["</script><script>console.log(1)</script>", "\"'><img src=x>", "{{ 7 }}, " + "w" * 150]
    page = visit(strategies=dict(zip(names, ["17", "16", "18"], strict=True)))
    assert page.locator("#edges tbody th").all_text_contents() == names
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    page.locator("#edges tbody td").nth(1).focus()
    assert text(page, "#edges [role=status]").startswith(f"{names[0]} against {names[1]} Win")
    assert fits(page)


def test_without_scripts_and_in_print(visit):
    page = visit(scripts=False)
    assert page.is_visible("#asleep")
    assert not page.is_visible("#controls")
    page.click("#table summary")
    assert f"{duel.matrix().win[17, 18]:.2%}" in page.inner_text("#table details")
    page.emulate_media(media="print")
    assert page.is_visible("#chart")
    assert not page.is_visible("#adviser")
