"""The best reply to an opponent in a game of turns, beside the best simple ones."""

from dataclasses import dataclass

import numpy as np

from duel.analyses.engines import best_edge, follows_turns, seat_pairings
from duel.analyses.lineup import best_pair, limits
from duel.analyses.replies.result import Response
from duel.basics.arrays import Array
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import SEAT_NAMES, Seat, other_seat
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy
from duel.turns.game import game_between
from duel.turns.playbooks import reply


@dataclass(frozen=True, eq=False, kw_only=True)
class TurnResponse(Response):
    """`strategy` plays the best reply, which goes by every card and move. Its `rule` and `chart`
    are the simple rule: a limit for each total that the opponent shows."""

    rule_edge: float  # of the simple rule


def respond_in_turns(rules: Rules, seat: Seat, rival: Strategy, maximize: str) -> TurnResponse:
    game = game_between(rules, {other_seat(seat): rival})
    # Among ways to win equally often, this takes the most edge; it moves no figure beyond rounding.
    most_wins = game.showdown.wins(seat) + 1e-12 * game.gains[seat]
    best = reply(game, seat, rival, None if maximize == "edge" else most_wins)

    figures: dict[object, tuple[float, float]] = {}  # kept, as each pairing may be slow

    def scores(players: list[Strategy]) -> Array:
        if new := [player for player in players if player.parts not in figures]:
            cells = seat_pairings(rules, seat, new, [rival])
            for player, edge, win in zip(new, cells.edge[:, 0], cells.win[:, 0], strict=True):
                figures[player.parts] = float(edge), float(win)
        return np.array([figures[player.parts][maximize != "edge"] for player in players])

    every = limits(rules.limits)
    plain = every[scores(every).argmax()]
    paired = best_pair(rules, points_of(plain.name), scores, follows_turns(rules, rival))
    limit, pair = ((each.name, *figures[each.parts]) for each in (plain, paired))
    most_edge = best.edge if maximize == "edge" else best_edge(rules, seat, rival)
    return TurnResponse(
        rules=rules,
        opponent=rival.name,
        seat=SEAT_NAMES[seat],
        maximize=maximize,
        strategy=best.playbook,
        edge=best.edge,
        win=best.win,
        best_limit=limit[0],
        best_limit_edge=limit[1],
        best_limit_win=limit[2],
        best_pair=pair[0],
        best_pair_edge=pair[1],
        best_pair_win=pair[2],
        edge_given_up=never_negative("the edge given up", most_edge - best.edge),
        rule_edge=best.rule_edge,
    )
