"""The app's screens. Each has a module here, and one of the same name in static/."""

from collections.abc import Callable, Mapping
from importlib import import_module
from itertools import chain
from typing import Any, NamedTuple

from duel.app.terms import ScreenTerms
from duel.casino.rules import Rules as CasinoRules
from duel.core.options import Option, options_of
from duel.game.rules import Rules
from duel.output.blocks import Blocks
from duel.output.web.blocks import to_html


class Screen(NamedTuple):
    name: str
    title: str
    game: str  # the screens of one game share their rules

    def endpoints(self) -> Mapping[str, Callable[..., Any]]:
        found: Mapping[str, Callable[..., Any]] = import_module(f"{__name__}.{self.name}").ENDPOINTS
        return found

    def controls(self) -> dict[str, Option]:
        """Return the options that it has a control for, apart from the rules."""
        return dict(import_module(f"{__name__}.{self.name}").CONTROLS)

    def all_controls(self) -> dict[str, Option]:
        rules = options_of(Rules if self.game == "duel" else CasinoRules)
        return {name: each.option for name, each in rules.items()} | self.controls()


_LISTED = (
    Screen("explore", "Explore", "duel"),
    Screen("play", "Play", "duel"),
    Screen("advise", "Advise", "duel"),
    Screen("opponent", "My opponent", "duel"),
    Screen("casino", "Casino", "casino"),
)
SCREENS = {each.name: each for each in _LISTED}


def screen_html(screen: str, *parts: Blocks) -> str:
    """Return blocks as HTML, in the terms of the screen of that name."""
    return str(to_html(chain(*parts), ScreenTerms(SCREENS[screen].all_controls())))
