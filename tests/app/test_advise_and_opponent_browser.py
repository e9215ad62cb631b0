"""A journey through Advise, and one through My opponent."""

import duel
from duel.app.request import MOST_UPLOAD_BYTES
from tests.app.test_advise import TURNS, small_rules
from tests.app.test_opponent import log_of
from tests.browsers import DESKTOP, browser, visit  # noqa: F401

SMALLEST_PHONE = (320, 568)
NAME = "<b>Bo</b>"


def test_advice_on_a_game_of_turns_fits_a_phone_and_a_reload(visit, served):  # noqa: F811
    rules = "cards=1..4%3D4&target=7&ace_bonus=0&start_cards=1&face_down=1&turns=alternate"
    page = visit(f"{served}advise?{rules}&seat=second&against=5", SMALLEST_PHONE)
    page.tap("[name='4']")
    page.wait_for_text(".advice", "It is their move")
    page.tap("[value=theirs]")
    page.tap("[name='2']")
    told = duel.advise([4], "5", rules=small_rules(TURNS), seat="second", theirs=[2])
    page.wait_for_text(".advice", f"{told.hit:+.2%}")
    said = page.text(".advice")
    assert page.text(".advice .lead + p") == "Against a player who stands on 5 or more."
    assert said.startswith("You 4 total 4 They 2 ")
    assert "Their hole card" in said
    page.driver.refresh()
    page.wait_for_text(".advice", said)
    page.run("scrollTo(0, 0)")
    assert page.fits()
    for part in (".adviser .fields", ".cards", ".advice .lead", ".advice table"):
        assert page.in_sight(part)


def test_from_a_log_to_a_game_against_its_player(visit, served, tmp_path):  # noqa: F811
    page = visit(f"{served}opponent", DESKTOP)
    page.find("[name=log]").send_keys("cards\n10 8\n10 9 x")
    assert f"up to {MOST_UPLOAD_BYTES // 10**6} MB" in page.text(".source")
    page.tap("[name=read]")
    page.wait_for_text("[data-field=log] .error", "line 3")
    assert page.find("[name=log].marked").get_property("selectionStart") == len("cards 10 8 10 9 x")
    (path := tmp_path / "log.csv").write_text(log_of({"Ann": 14, NAME: 18}))
    page.find("[name=file]").send_keys(str(path))
    page.wait_for_text("#model", "Ann, from 60 hands")
    page.choose("[name=player]", "1")
    page.wait_for_text("#model", f"{NAME}, from 60 hands")
    assert page.text("#model .lead") == "This player stands on 18 or more."
    assert not page.shows("#model pre")
    page.resize(SMALLEST_PHONE)
    assert page.fits()
    page.tap("#reply a")
    assert page.find("main.play [name=against]").get_attribute("value") == "18"
