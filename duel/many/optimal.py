"""An equilibrium over all strategies. See "Equilibria" in docs/background/larger-tables.md."""

from typing import NamedTuple

from duel.errors import DuelError
from duel.many.replies import TableReply, best_edge, best_reply
from duel.many.table import Table
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy
from duel.strategies.totals import Limit

_MOST_ROUNDS = 20
_NEGLIGIBLE = 1e-11


class Optimal(NamedTuple):
    """Each field has an entry for each seat."""

    plays: list[TableReply]  # with the edge that the seat has in the equilibrium
    gains: list[float]  # the most that the seat gains by changing alone to any strategy


def equilibrium_over_all(table: Table, name: str = "optimal") -> Optimal:
    """Return an equilibrium in which no one tosses a coin. A game in which none is met is refused.

    The seats change to their best reply in turn, from the last. Where totals are seen, that is a
    backward induction, and one round is enough.
    """
    rules, seats = table.rules, range(table.rules.players)
    movers = seats[:1] if rules.symmetric else seats
    limit = rules.limits[len(rules.limits) // 2]
    seated = [Strategy.of(name, Limit(limit, limit))] * rules.players
    visited: list[list[Strategy]] = []
    plays: dict[int, TableReply] = {}

    def others(seat: int) -> list[Strategy]:
        return seated[:seat] + seated[seat + 1 :]

    while seated not in visited and len(visited) < _MOST_ROUNDS:
        visited.append(list(seated))
        for seat in reversed(movers):
            reply = best_reply(table, seat, others(seat), name)
            for each in seats if rules.symmetric else [seat]:
                plays[each], seated[each] = reply.in_seat(each), reply.strategy
        edges = [figures.edge for figures in table.seats(seated)]
        gains = [best_edge(table, seat, others(seat)) - float(edges[seat]) for seat in seats]
        if max(gains) < _NEGLIGIBLE:
            return Optimal(
                [plays[seat]._replace(edge=edges[seat]) for seat in seats],
                [never_negative("the gain from changing alone", gain) for gain in gains],
            )
    raise DuelError(
        f"No equilibrium over all strategies was found for {rules.players} players under these "
        "rules: the best replies do not settle, so it may need chance. One among named strategies, "
        "such as the limits, can still be found."
    )
