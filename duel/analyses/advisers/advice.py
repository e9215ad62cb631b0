"""What `advise` gives back, under any rules."""

from dataclasses import dataclass

from duel.analyses.advisers.totals import OtherPlay
from duel.basics.notebook import Shown
from duel.game.cards import Cards
from duel.game.deck import Points
from duel.game.rules import Rules


@dataclass(frozen=True, eq=False, kw_only=True)
class Advice(Shown):
    """`stand` and `hit` are edges given the cards held and seen, with best play afterwards.

    For a total, `cards` is empty, and figures are means over its hands by how often they come up.
    """

    rules: Rules
    cards: Cards
    total: Points
    soft: bool
    seat: str
    opponent: str
    seen: str
    action: str  # "hit" or "stand"
    stand: float
    hit: float | None  # None where the rules allow no more cards
    bust: float | None  # the chance that the next card busts
    notes: tuple[str, ...]
    exceptions: tuple[OtherPlay, ...] = ()  # the hands of a total that should do otherwise
    exact: bool = True  # or else simulated, and then the rest are given
    too_close: bool = False  # `hit` and `stand` are within two standard errors of each other
    stderr: float | None = None  # of the difference between `hit` and `stand`
    stand_stderr: float | None = None
    hit_stderr: float | None = None
    bust_stderr: float | None = None
    hands: int | None = None  # the deals of the other seats
    seed: int | None = None
