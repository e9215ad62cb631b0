"""The best reply at a table of three to six, where all the other seats play the opponent."""

from dataclasses import dataclass, replace

from duel.analyses.lineup import StrategyLike, best_pair, limits
from duel.analyses.many_opponents import opponents_of
from duel.analyses.many_tables import table_for
from duel.analyses.replies.result import Response
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat
from duel.many.replies import MOST_EDGE, MOST_WINS, TablePlaybook, best_edge, best_reply
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy


@dataclass(frozen=True, eq=False, kw_only=True)
class ManyResponse(Response):
    """A win is the whole pot. `notes` say if the `rules` or the `opponent` are not those asked."""

    strategy: TablePlaybook
    notes: tuple[str, ...]


def respond_at_table(
    rules: Rules, seat: Seat, opponent: StrategyLike, maximize: str
) -> ManyResponse:
    rules, others, name, notes = opponents_of(opponent, rules, seat)
    table, for_edge = table_for(rules, others), maximize == "edge"

    def scores(players: list[Strategy]) -> list[float]:
        return [
            each.edge if for_edge else each.win for each in table.figures(seat, players, others)
        ]

    def best(players: list[Strategy]) -> tuple[str, float, float]:
        figures = table.figures(seat, players, others)
        rounded = [round(each.edge if for_edge else each.win, 14) for each in figures]
        place = rounded.index(max(rounded))
        return players[place].name, round(figures[place].edge, 15) + 0.0, figures[place].win

    goal = MOST_EDGE if for_edge else MOST_WINS
    book = best_reply(table, seat, others, f"reply to {name}", goal).strategy
    _, edge, win = best([book])
    limit, limit_edge, limit_win = best(limits(rules.limits))
    pair, pair_edge, pair_win = best([best_pair(rules, points_of(limit), scores)])
    most_edge = edge if for_edge else best_edge(table, seat, others)
    return ManyResponse(
        rules=rules,
        opponent=name,
        seat=ORDINALS[seat],
        maximize=maximize,
        strategy=book if for_edge else replace(book, worth_in="wins"),
        edge=edge,
        win=win,
        best_limit=limit,
        best_limit_edge=limit_edge,
        best_limit_win=limit_win,
        best_pair=pair,
        best_pair_edge=pair_edge,
        best_pair_win=pair_win,
        edge_given_up=never_negative("the edge given up", most_edge - edge),
        notes=notes,
    )
