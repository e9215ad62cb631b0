"""The environments' front door, which works without the libraries that they need."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from duel.analyses.lineup import StrategyLike, checked_rules
from duel.basics.checks import flag
from duel.errors import DuelError
from duel.game.rules import Rules

if TYPE_CHECKING:
    from duel.agents.every_seat import EverySeat
    from duel.agents.one_seat import OneSeat


def env(rules: Rules | None = None, *, cards: bool = False) -> "EverySeat":
    """A PettingZoo AEC environment of one hand. With `cards`, agents observe each card held."""
    _require("pettingzoo")
    from duel.agents.every_seat import EverySeat

    return EverySeat(checked_rules(rules), flag("cards", cards))


def gym_env(
    against: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    seat: str | int = "first",
    cards: bool = False,
) -> "OneSeat":
    """A Gymnasium environment of one hand, in which every other seat plays `against`."""
    _require("gymnasium")
    from duel.agents.one_seat import OneSeat

    return OneSeat(against, checked_rules(rules), seat, flag("cards", cards))


def _require(library: str) -> None:
    if find_spec(library) is None:
        raise DuelError(f'This needs {library}. In a clone of duel, run: pip install ".[agents]"')
