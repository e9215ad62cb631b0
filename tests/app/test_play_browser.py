"""A game on the Play screen, in real browsers."""

from tests.browsers import PHONE, browser, visit  # noqa: F401

# ruff: noqa: F811


def test_play_by_touch_and_keys_and_reload(visit, served):
    # No first roll is near the target, so to stand on it is always a mistake.
    page = visit(f"{served}play?preset=dice&cards=1..6=1&target=20&against=17", PHONE)
    page.find("[data-turn='1'][data-ready]")
    assert page.find("[name=against]").get_attribute("value") == "17"
    assert (len(page.all(".mine .spots")), len(page.all(".others .spots"))) == (1, 0)
    assert page.in_sight("[name=hit]")
    page.tap("[name=hints]")
    assert page.text(".tip").startswith("Hit: ")
    page.press("h")
    page.find("[data-turn='2'][data-ready]")
    held = page.text(".mine b")
    page.driver.refresh()
    page.find("[data-turn='2'][data-ready]")
    assert (page.text(".mine b"), len(page.all(".mine .spots"))) == (held, 2)
    page.tap("[name=stand]")
    page.find(".outcome")
    assert "Hitting was better." in page.text(".mistake")
    assert page.all(".others .spots")
    assert page.texts("#score tbody th")[1:3] == ["mistakes", "luck"]
    assert "You made 1 mistake." in page.text("#score")
    assert page.fits()
    page.press("n")
    page.find(".felt[data-turn='4']")
    assert not page.all(".outcome")


def test_more_dice_do_not_move_the_buttons(visit, served):
    page = visit(f"{served}play?preset=dice&cards=1..6=1&target=40&against=35", PHONE)
    places = set()
    for turn in range(1, 5):
        page.find(f"[data-turn='{turn}'][data-ready]")
        places.add(round(page.find("[name=hit]").rect["y"]))
        page.press("h")
    assert len(places) == 1


def test_a_race_is_played_and_advised_on(visit, served):
    page = visit(f"{served}play?preset=pig&race_to=10&level=perfect", PHONE)
    for turn in range(1, 100):
        page.find(f"[data-turn='{turn}'][data-ready]")
        if page.all(".outcome"):
            break
        assert "banked" in page.text(".mine p")
        page.tap("[name=stand]")
    assert page.text("[name=next]") == "Next race"
    assert page.text(".felt > .unseen").startswith("Race 1. You, with ")
    assert page.fits()
    page = visit(f"{served}advise?preset=pig", PHONE)
    page.find("[name=their-score]").send_keys("62")
    page.tap("[name='6']")
    page.wait_for_text(".advice", "with 0 banked to their 62")
    page.find("[name=my-score]").send_keys("1e")  # which a browser would give as no score
    page.wait_for_text(".advice", "“Your score” must be 0 or more")
    assert not page.all(".advice .lead")
    page.retype("[name=my-score]", "1")
    page.tap("[name='1']")
    page.wait_for_text(".advice", "Bust")
    assert page.fits()
