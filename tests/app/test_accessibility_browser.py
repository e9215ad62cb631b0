"""axe-core finds no barrier on any screen, with an answer showing."""

import pytest

from tests.app.test_opponent import log_of
from tests.browsers import DESKTOP, browser, chromium, visit  # noqa: F401

# ruff: noqa: F811

SMALL = "cards=1..4=4&target=7&ace_bonus=0&start_cards=1"
LOG = "arguments[0].value = arguments[1]"
# Each screen's address, what to tap there, and what shows when it has answered.
SCREENS = {
    "explore": (f"explore?{SMALL}", [], "#now[data-stage=solved]"),
    "play": (f"play?{SMALL}&face_down=1&against=5", [], "[data-ready]"),
    "advise": (f"advise?{SMALL}", ["[name='4']"], ".advice table"),
    "opponent": ("opponent", ["[name=read]"], "#reply"),
    "chart": ("casino?decks=inf", [".blocks button"], "#values table"),
    "drill": ("casino?decks=inf&view=drill", ["[data-ready] [value=hit]"], ".mark.notice"),
}


@pytest.mark.parametrize("browser", [chromium], indirect=True)  # it is the markup that is checked
@pytest.mark.parametrize("screen", SCREENS)
def test_no_barriers(visit, served, screen):
    address, taps, answer = SCREENS[screen]
    page = visit(served + address, DESKTOP)
    if screen == "opponent":
        page.run(LOG, page.find("[name=log]"), log_of({"Ann": 14, "Bo": 18}, hands=20))
    for tap in taps:
        page.tap(tap)
    page.find(answer)
    page.run("for (const each of document.querySelectorAll('details')) each.open = true")
    assert page.barriers() == {}
