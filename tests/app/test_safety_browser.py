"""No tap or key plays a hand unseen, nothing is lost, and an answer belongs to its rules."""

from selenium.webdriver import ActionChains, Keys

from tests.browsers import DESKTOP, browser, visit  # noqa: F401

# ruff: noqa: F811

# No two rolls reach the target, so a hand lasts until the person stands.
DICE = "preset=dice&cards=1..6=1&target=20"
DRILL = "casino?view=drill&decks=inf"
SOLVED = "#now[data-stage=solved]"
# Requests that hold these words wait for `release()`.
HOLD = """const [words, real] = [arguments[0], fetch];
const held = new Promise((resolve) => (window.release = resolve));
window.fetch = async (url, options) => {
  if ((url + options.body).includes(words)) await held;
  return real(url, options);
};"""
# The second tap of a double tap, at its worst: on what has just taken the place of the button.
SECOND_TAP = """const [table, buttons] = [document.querySelector(arguments[0]), arguments[1]];
new MutationObserver((_, watcher) => {
  watcher.disconnect();
  [...table.querySelectorAll(buttons)].find((each) => each.checkVisibility()).click();
}).observe(table, { attributeFilter: ["data-turn", "data-answered"] });"""
REPEAT_ENTER = """const held = { key: "Enter", repeat: true, bubbles: true, cancelable: true };
return document.activeElement.dispatchEvent(new KeyboardEvent("keydown", held));"""


def turn(page):
    return int(page.find(".felt[data-ready]").get_attribute("data-turn"))


def answered(page):
    return int(page.find(".table[data-ready]").get_attribute("data-answered"))


def test_in_play_a_double_tap_is_one_move_and_keys_come_back_from_the_settings(visit, served):
    page = visit(f"{served}play?{DICE}", DESKTOP)
    for before, name in enumerate(("hit", "stand", "next"), start=1):
        assert turn(page) == before
        page.run(SECOND_TAP, ".felt", ".actions button")
        page.tap(f"[name={name}]")
    assert turn(page) == 4
    page.find("[name=hit]").send_keys(Keys.SHIFT)
    assert not page.run(REPEAT_ENTER)

    page.find("[name=level]").send_keys(Keys.ARROW_UP)
    page.find("[data-turn='1'][data-ready]")
    page.press("h")
    assert (turn(page), page.find("[name=level]").get_attribute("value")) == (2, "easy")
    page.choose("[name=level]", "named")
    page.retype("[name=against]", "17", Keys.ENTER)
    page.find("[data-turn='1'][data-ready]")
    page.press("h")
    assert (turn(page), page.find("[name=against]").get_attribute("value")) == (2, "17")

    for _ in range(2):
        page.tap("[name=afresh]")
        assert turn(page) == 1
    page.tap("[name=back]")
    assert turn(page) == 2


def test_a_tap_on_cards_that_are_off_the_screen_only_shows_them(visit, served):
    page = visit(f"{served}play?{DICE}&against=15", (320, 400))
    assert turn(page) == 1
    page.tap("[name=afresh]")  # which is below the table
    assert turn(page) == 1
    page.run("document.querySelector('.actions').scrollIntoView()")
    assert not page.in_sight(".mine .face")
    page.run("document.querySelector('[name=hit]').click()")
    assert page.in_sight(".mine .face")
    assert turn(page) == 1
    page.tap("[name=hit]")
    assert turn(page) == 2


def test_a_drill_takes_one_answer_at_a_time_and_is_not_lost(visit, served):
    page = visit(f"{served}{DRILL}&h17=true&surrender=late", DESKTOP)
    assert answered(page) == 0
    cards = page.find(".felt").get_attribute("innerHTML")
    page.run(SECOND_TAP, ".table", ".plays button")
    page.tap("[value=stand]")
    assert answered(page) == 1
    assert page.shows(".mark")
    assert page.find(".felt").get_attribute("innerHTML") == cards
    page.run("document.activeElement.blur()")
    page.press("n")
    assert (answered(page), page.text(".mark")) == (1, "")
    page.retype("[name=bet]", "25")
    ActionChains(page.driver, duration=0).click(page.find("[value=stand]")).perform()
    assert answered(page) == 2

    page = visit(f"{served}casino?surrender=late&h17=true&decks=inf&view=drill", DESKTOP)
    assert answered(page) == 2
    page.tap("[name=afresh]")
    assert answered(page) == 0
    page.tap("[name=back]")
    assert answered(page) == 2


def test_the_top_links_keep_the_settings_and_a_half_typed_log(visit, served):
    page = visit(f"{served}play?{DICE}&level=easy&against=15", DESKTOP)
    page.find(".felt[data-turn]")
    page.tap("nav [href*='/explore']")
    page.find(SOLVED)
    page.tap("#now .row button")
    page.tap("nav [href*='/opponent']")
    page.find("[name=log]").send_keys("cards\n6 6")
    page.tap("nav [href*='/advise']")
    assert page.find("main.advise [name=against]").get_attribute("value") == "15"
    assert "level=easy" in page.find("nav [href*='/play']").get_attribute("href")
    assert "pin=" in page.find("nav [href*='/explore']").get_attribute("href")
    page.tap("nav [href*='/opponent']")
    assert page.find("[name=log]").get_attribute("value") == "cards\n6 6"


def test_a_download_goes_on_beside_another_and_under_new_rules(visit, served):
    page = visit(f"{served}?{DICE}", DESKTOP)
    page.find(SOLVED)
    page.run("HTMLAnchorElement.prototype.click = () => {}")  # so that no file is saved
    page.run(HOLD, "explore/bot")
    page.tap("[name=download-bot]")
    page.tap("[name=download-rules]")
    page.wait_for_text("main", "rules.toml is in your downloads")
    page.tap("[aria-label='Target: one more']")
    page.run("release()")
    page.wait_for_text("main", "bot.js is in your downloads")


def test_on_a_phone_news_comes_to_the_rules_and_no_old_answer_stays(visit, served):
    page = visit(served)
    page.find(SOLVED)
    page.tap(".rules summary")
    page.run(HOLD, '"22"')
    page.tap("[aria-label='Target: one more']")
    page.wait_for_text(".nearby:not([hidden])", "Comparing the limits")
    page.tap("#now .waiting button")
    page.wait_for_text("#now .status", "Cancelled.")
    assert not page.shows("#now .lead, .heatmap")
    page.tap("[aria-label='Target: one less']")
    page.wait_for_text(".nearby:not([hidden])", "Stand on hard 17")
    assert page.in_sight(".nearby")
    page.tap(".nearby button")
    page.find(".nearby[hidden]")
    assert page.in_sight("#now .lead")
    page.retype("[name=target]", "x", Keys.TAB)
    page.wait_for_text("#now .status", "“Target”")
    assert page.in_sight("[data-field=target] .error")
    assert not page.shows("#now .lead, .heatmap")


def test_a_card_that_the_bot_cannot_see_is_marked(visit, served):
    page = visit(f"{served}play?cards=1..3=8&target=7&ace_bonus=0&face_down=1&against=5")
    assert turn(page) == 1
    assert page.texts(".mine li")[0].endswith("hidden from the others")
    assert len(page.all(".hole")) == 1
    page.tap("[name=stand]")
    page.find(".outcome")
    assert not page.all(".hole")
