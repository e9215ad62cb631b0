"""Journeys through Explore and the shell, in real browsers."""

import pytest
from selenium.webdriver import Keys

from tests.browsers import DESKTOP, PHONE, browser, visit  # noqa: F401

# ruff: noqa: F811

SOLVED = "#now[data-stage=solved]"


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_change_a_rule_pin_it_go_back_and_reload(visit, served, size):
    page = visit(served, size)
    page.find(SOLVED)
    assert page.text("#now .lead") == "Stand on hard 17 or more and on soft 19 or more."
    assert page.in_sight("#now .lead")
    page.tap("#now .row button")
    page.find("#pinned[data-stage=solved]")
    if size == PHONE:
        page.tap(".rules summary")
    page.choose("[name=both_bust]", "second")
    page.find(SOLVED)
    favoured = ["The second seat is favoured.", "The game is even."]
    assert page.texts(".answer h3") == favoured
    assert [text.split(":")[0] for text in page.texts("#chart .lead")] == [
        "First player",
        "Second player",
    ]
    assert page.fits()
    assert "both_bust=second" in page.find("nav [aria-current]").get_attribute("href")

    page.driver.refresh()
    page.find(SOLVED)
    page.find("#pinned[data-stage=solved]")
    assert page.texts(".answer h3") == favoured
    page.driver.back()
    page.wait_for_text("#now .answer h3", "The game is even.")
    assert page.find("[name=both_bust]").get_attribute("value") == "draw"


def test_an_error_is_text_beside_its_field_and_keeps_what_was_typed(visit, served):
    page = visit(served, DESKTOP)
    page.retype("[name=target]", "<img src=x>", Keys.TAB)
    page.wait_for_text("[data-field=target] .error", "not '<img src=x>'")
    assert page.find("[name=target][aria-invalid]").get_attribute("value") == "<img src=x>"
    assert not page.all("main img")
    page.retype("[name=target]", "15", Keys.TAB)
    page.wait_for_text("#rules", "past 15")
    assert not page.all("[aria-invalid]")


def test_a_large_game_is_solved_only_on_request_and_that_can_be_cancelled(visit, served):
    page = visit(f"{served}?preset=eleven-pass")
    page.find("#now[data-stage=offered]")
    assert page.all(".heatmap td")
    assert "With perfect play, the first player's edge is between" in page.text("#now .answer")
    page.tap("[name=solve]")
    page.wait_for_text("#now .waiting", "openings, edge")
    page.tap("#now .waiting button")
    page.wait_for_text("#now .status", "Cancelled.")
    assert "simple limits" in page.text("#now .answer")
    assert page.shows("#now .answer")


def test_a_late_reply_never_overwrites_a_newer_one(visit, served):
    page = visit(served, DESKTOP)
    page.find(SOLVED)
    # The reply about target 22 is held back, and arrives whole though it was cancelled.
    page.run(
        """const real = fetch, held = new Promise((resolve) => (window.release = resolve));
        window.fetch = async (url, options) => {
          if (!options.body.includes('"22"')) return real(url, options);
          const text = await (await real(url, { ...options, signal: null })).text();
          await held;
          setTimeout(() => document.body.classList.add("released"), 300);
          return new Response(text);
        };"""
    )
    for _ in range(2):
        page.tap("[aria-label='Target: one more']")
    page.wait_for_text("#rules", "past 23")
    page.run("release()")
    page.find(".released")
    assert "past 23" in page.text("#rules")
