"""What `respond` gives back, under any rules."""

from dataclasses import dataclass

from duel.basics.notebook import Shown
from duel.game.rules import Rules
from duel.solver.charting import Playbook


@dataclass(frozen=True, eq=False, kw_only=True)
class Response(Shown):
    """Every figure is the responder's. "Best" is by the figure that was maximised."""

    rules: Rules
    opponent: str
    seat: str
    maximize: str
    strategy: Playbook  # the best reply; pass it wherever a strategy is named
    edge: float
    win: float
    best_limit: str
    best_limit_edge: float
    best_limit_win: float
    best_pair: str
    best_pair_edge: float
    best_pair_win: float
    edge_given_up: float  # against the reply with the most edge
