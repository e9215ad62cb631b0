"""The environments' front door, which works without the libraries that they need."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

from duel.agents.table import ObservesCards
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatName
from duel.core.errors import DuelError
from duel.core.options import Option, checked, one_of

if TYPE_CHECKING:
    from duel.agents.every_seat import EverySeat
    from duel.agents.one_seat import OneSeat


@checked
def env(rules: GameRules = STANDARD, *, cards: ObservesCards = False) -> "EverySeat":
    """A PettingZoo AEC environment of one hand or race. With `cards`, agents observe each card."""
    _require("pettingzoo")
    from duel.agents.every_seat import EverySeat

    return EverySeat(rules, cards)


@checked
def gym_env(
    against: Opponent = "optimal",
    rules: GameRules = STANDARD,
    *,
    seat: SeatName = "first",
    cards: ObservesCards = False,
    render_mode: Annotated[str | None, Option(one_of("ansi"), "Render the hand as text.")] = None,
) -> "OneSeat":
    """A Gymnasium environment of one hand or race, in which the other seats play `against`."""
    _require("gymnasium")
    from duel.agents.one_seat import OneSeat

    return OneSeat(against, rules, seat, cards, render_mode)


def _require(library: str) -> None:
    if find_spec(library) is None:
        raise DuelError(f'This needs {library}. In a clone of duel, run: pip install ".[agents]"')
