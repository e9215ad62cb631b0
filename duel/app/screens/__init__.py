"""The app's screens. Each has a module of `ENDPOINTS` here, and one of the same name in static/."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple


class Screen(NamedTuple):
    name: str
    title: str
    game: str  # the screens of one game share their rules

    def endpoints(self) -> Mapping[str, Callable[..., Any]]:
        found: Mapping[str, Callable[..., Any]] = import_module(f"{__name__}.{self.name}").ENDPOINTS
        return found


_LISTED = (
    Screen("explore", "Explore", "duel"),
    Screen("play", "Play", "duel"),
    Screen("advise", "Advise", "duel"),
    Screen("opponent", "My opponent", "duel"),
    Screen("casino", "Casino", "casino"),
)
SCREENS = {each.name: each for each in _LISTED}
