"""The best reply to an opponent, beside the best simple ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from duel.analyses.lineup import opponents_of
from duel.analyses.options import STANDARD, GameRules, OneStrategy, SeatName
from duel.core.arrays import Array, standard_error
from duel.core.options import Option, checked, one_of
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy, accuracy_notes, never_negative
from duel.engines.choose import engine_for
from duel.engines.limits import best_pair, limits
from duel.engines.solver.charting import Playbook
from duel.game.cards import points_of
from duel.game.policy import Strategy
from duel.game.rules import ORDINALS, Rules, seat_named


@dataclass(frozen=True, eq=False, kw_only=True)
class Response(Accuracy[float], Shown):
    """Every figure is the responder's. "Best" is by the figure that was maximised.

    A win is the whole pot, and `stderr` is that of `edge`.
    """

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
    notes: tuple[str, ...] = ()
    # In a game of turns the reply goes by every card and move, and its chart is a simple rule.
    rule_edge: float | None = None
    # If simulated: of each figure by name, and of "over_best_limit", `edge` less `best_limit_edge`.
    figures_stderr: Mapping[str, float] | None = None

    @property
    def over_best_limit(self) -> float:
        """How much more edge the reply has than the best limit."""
        return self.edge - self.best_limit_edge

    @property
    def most_edge(self) -> float:
        """The edge of the reply that goes for edge, whatever this one goes for."""
        return self.edge + self.edge_given_up


@checked
def respond(
    opponent: OneStrategy,
    *,
    rules: GameRules = STANDARD,
    seat: SeatName = "first",
    maximize: Annotated[
        str,
        Option(one_of("edge", "wins"), "Play for the expected gain, or for the chance of winning."),
    ] = "edge",
) -> Response:
    """The strategy, among all, with the most "edge" or the most "wins" against an opponent."""
    mine = seat_named(seat, rules.players)
    opponents = opponents_of(opponent, rules, mine)
    facing = engine_for(rules).opposition(mine, opponents.profile)
    reply = facing.best_reply(maximize)

    def means(players: list[Strategy]) -> Array:
        return facing.scores(players, maximize).mean(axis=-1).round(14)  # type: ignore[no-any-return]

    every = limits(rules.limits)
    limit = every[means(every).argmax()]
    pair = best_pair(rules, points_of(limit.name), means, facing.slow_to_score)
    edges, wins = (facing.scores([limit, pair], goal) for goal in ("edge", "wins"))
    batches = {
        "edge": reply.edge,
        "win": reply.win,
        "best_limit_edge": edges[0],
        "best_limit_win": wins[0],
        "best_pair_edge": edges[1],
        "best_pair_win": wins[1],
        "edge_given_up": (reply.edge if maximize == "edge" else facing.best_edge()) - reply.edge,
    }
    figures: dict[str, Any] = {k: round(float(x.mean()), 15) + 0.0 for k, x in batches.items()}
    accuracy, given_up = facing.accuracy, figures["edge_given_up"]
    doubt = math.inf if accuracy.simulated else 2 * (accuracy.within or 0)  # of both edges
    figures["edge_given_up"] = never_negative("the edge given up", given_up, doubt)
    batches["over_best_limit"] = reply.edge - edges[0]
    errors = {key: float(standard_error(each)) for key, each in batches.items()}
    return Response(
        **accuracy.with_stderr(errors["edge"]),
        **figures,
        rules=rules,
        opponent=opponents.name_for(mine),
        seat=ORDINALS[mine],
        maximize=maximize,
        strategy=reply.playbook,
        best_limit=limit.name,
        best_pair=pair.name,
        notes=(*opponents.notes, *accuracy_notes(accuracy)),
        rule_edge=reply.rule_edge,
        figures_stderr=errors if accuracy.simulated else None,
    )
