"""The best reply at a table of three to six, where all the other seats play the opponent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from duel.analyses.lineup import StrategyLike, best_pair, limits
from duel.analyses.many_opponents import opponents_of
from duel.analyses.many_tables import simulation_note, valuing_table
from duel.analyses.replies.result import Response
from duel.basics.arrays import Array
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat
from duel.many.pot import Figures
from duel.many.replies import (
    MOST_EDGE,
    MOST_WINS,
    TablePlaybook,
    best_reply,
    scores_of,
    standard_error,
)
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy

_WINS = Figures(0, 1, 0, 0, 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class ManyResponse(Response):
    """A win is the whole pot. `notes` say if the `opponent` is not the one asked for."""

    strategy: TablePlaybook
    notes: tuple[str, ...]
    exact: bool = True  # or else simulated, and then the rest are given
    stderr: float | None = None  # of `edge`
    # Of each figure by its name, and of "over_best_limit": `edge` less `best_limit_edge`.
    figures_stderr: Mapping[str, float] | None = None
    hands: int | None = None  # the deals of the other seats
    seed: int | None = None


def respond_at_table(
    rules: Rules, seat: Seat, opponent: StrategyLike, maximize: str
) -> ManyResponse:
    others, name, notes = opponents_of(opponent, rules, seat)
    table, for_edge = valuing_table(rules, others), maximize == "edge"

    def scores(players: list[Strategy]) -> Array:
        batches = scores_of(table, seat, players, others, MOST_EDGE if for_edge else _WINS)
        return np.asarray(batches.mean(axis=-1))

    def best(players: list[Strategy]) -> tuple[str, Array, Array]:
        """The best one's name, and its edge and wins by batch."""
        edges, wins = (scores_of(table, seat, players, others, of) for of in (MOST_EDGE, _WINS))
        place = (edges if for_edge else wins).mean(axis=-1).round(14).argmax()
        return players[place].name, edges[place], wins[place].clip(0)

    goal = MOST_EDGE if for_edge else MOST_WINS
    book = best_reply(table, seat, others, f"reply to {name}", goal).strategy
    _, edge, win = best([book])
    limit, limit_edge, limit_win = best(limits(rules.limits))
    pair, pair_edge, pair_win = best([best_pair(rules, points_of(limit), scores)])
    most_edge = edge if for_edge else best([best_reply(table, seat, others).strategy])[1]
    batches = {
        "edge": edge,
        "win": win,
        "best_limit_edge": limit_edge,
        "best_limit_win": limit_win,
        "best_pair_edge": pair_edge,
        "best_pair_win": pair_win,
        "edge_given_up": most_edge - edge,
    }
    means = {key: round(float(each.mean()), 15) + 0.0 for key, each in batches.items()}
    given_up = max(means["edge_given_up"], 0.0) if table.deals else means["edge_given_up"]
    response = ManyResponse(
        rules=rules,
        opponent=name,
        seat=ORDINALS[seat],
        maximize=maximize,
        strategy=book if for_edge else replace(book, worth_in="wins"),
        edge=means["edge"],
        win=means["win"],
        best_limit=limit,
        best_limit_edge=means["best_limit_edge"],
        best_limit_win=means["best_limit_win"],
        best_pair=pair,
        best_pair_edge=means["best_pair_edge"],
        best_pair_win=means["best_pair_win"],
        edge_given_up=never_negative("the edge given up", given_up),
        notes=notes,
    )
    if not table.deals:
        return response
    batches["over_best_limit"] = edge - limit_edge
    errors = {key: float(standard_error(each)) for key, each in batches.items()}
    return replace(
        response,
        notes=(*notes, simulation_note(table)),
        exact=False,
        stderr=errors["edge"],
        figures_stderr=errors,
        hands=table.deals,
        seed=table.seed,
    )
