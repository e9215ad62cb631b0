"""Three to six players. The four-player answers, too slow for the tests, are checked here."""

import math
from typing import TYPE_CHECKING

import duel
from benchmarks import Case

if TYPE_CHECKING:
    from duel.game.policy import Strategy

# The others' limit → my edge with limits of 16 to 19, and with the best reply.
FOUR_PLAYERS = {
    17: (-0.068974637907, 0, 0.058211609688, 0.067222719416, 0.069419895363),
    19: (-0.054312836670, -0.034000753801, -0.015659195775, 0, 0.004173669092),
}


def limits(*totals: float) -> "list[Strategy]":
    from duel.game.policy import Strategy
    from duel.game.strategies import Limit

    return [Strategy.of(str(total), Limit(total, total)) for total in totals]


def equilibrium_over_limits(players: int, expected: str) -> None:
    assert duel.equilibrium(rules=duel.Rules(players=players)).first == {expected: 1}


def four_player_edges() -> None:
    from duel.engines.table.replies import best_edge
    from duel.engines.table.table import ExactTable

    table = ExactTable(duel.Rules(players=4))
    for limit, known in FOUR_PLAYERS.items():
        others = limits(limit) * 3
        edges = [each.edge for each in table.figures(0, limits(16, 17, 18, 19), others)]
        for edge, truth in zip([*edges, best_edge(table, 0, others)], known, strict=True):
            assert math.isclose(edge, truth, abs_tol=1e-12), (limit, edge, truth)


def six_players() -> None:
    """On all cores. Every limit's edge must be known to 0.03%."""
    errors = duel.equilibrium(rules=duel.Rules(players=6)).to_dict()["alternatives_stderr"]
    assert max(errors[0].values()) <= 3e-4, errors[0]


def wheel() -> None:
    duel.equilibrium(rules=duel.load_rules("wheel", players=3), over="all", fractions=True)


CASES = [
    Case("three-player equilibrium", lambda: equilibrium_over_limits(3, "18"), 100),
    Case("four-player equilibrium", lambda: equilibrium_over_limits(4, "19"), 1500, megabytes=2000),
    Case("four-player edges", four_player_edges, 1500, megabytes=2000),
    Case("six-player equilibrium, to 0.03%", six_players, 150),
    Case("wheel for three, in fractions", wheel, 5),
]
