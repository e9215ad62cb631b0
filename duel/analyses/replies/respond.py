"""The best reply to an opponent, beside the best simple ones."""

from dataclasses import replace
from typing import Annotated

from duel.analyses.lineup import best_pair, limits, resolve_one
from duel.analyses.options import STANDARD, GameRules, OneStrategy, SeatName
from duel.analyses.replies.result import Response
from duel.basics.arrays import Array
from duel.basics.options import Option, checked, one_of
from duel.exact.game import Game
from duel.exact.plans import make_plans
from duel.exact.replies import reply_to, standing_values, values_of, verdicts
from duel.game.deck import points_of
from duel.game.seats import SEAT_NAMES, Seat, other_seat, seat_named
from duel.solver.charting import write_down
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy, detail_needed


@checked
def respond(
    opponent: OneStrategy,
    *,
    rules: GameRules = STANDARD,
    seat: SeatName = "first",
    maximize: Annotated[
        str, Option(one_of("edge", "wins"), "The expected gain, or the chance of winning.")
    ] = "edge",
) -> Response:
    """The strategy, among all, with the most "edge" or the most "wins" against an opponent."""
    mine = seat_named(seat, rules.players)
    if rules.players > 2:
        from duel.analyses.replies.many import respond_at_table

        return respond_at_table(rules, mine, opponent, maximize)
    rival = resolve_one(opponent, rules, other_seat(mine))
    if rules.in_turns:
        from duel.analyses.replies.turns import respond_in_turns

        return respond_in_turns(rules, mine, rival, maximize)
    game = Game(rules, detail_needed([rival]))
    plans = make_plans(game, [rival], other_seat(mine))
    standing = {
        "edge": standing_values(game, mine, plans),
        "wins": standing_values(game, mine, plans, game.showdown.wins(mine)),
    }
    # Among ways to win equally often, this takes the most edge; it moves no figure beyond rounding.
    gain, wins = game.showdown.gain(mine), game.showdown.wins(mine)
    reply = verdicts(game, mine, plans, gain if maximize == "edge" else wins + 1e-12 * gain)
    edge, win = (reply_to(game, mine, values, reply.stand).value for values in standing.values())
    limit, limit_edge, limit_win = _best(game, mine, limits(rules.limits), standing, maximize)

    def scores(players: list[Strategy]) -> Array:
        return values_of(make_plans(game, players, mine), standing[maximize])

    paired = [best_pair(rules, points_of(limit), scores)]
    pair, pair_edge, pair_win = _best(game, mine, paired, standing, maximize)
    most_edge = edge if maximize == "edge" else reply_to(game, mine, standing["edge"]).value
    book = write_down(f"reply to {rival.name}", game, mine, reply.stand, reply)
    return Response(
        rules=rules,
        opponent=rival.name,
        seat=SEAT_NAMES[mine],
        maximize=maximize,
        strategy=book if maximize == "edge" else replace(book, worth_in="wins"),
        edge=edge,
        win=win,
        best_limit=limit,
        best_limit_edge=limit_edge,
        best_limit_win=limit_win,
        best_pair=pair,
        best_pair_edge=pair_edge,
        best_pair_win=pair_win,
        edge_given_up=never_negative("the edge given up", most_edge - edge),
    )


def _best(
    game: Game, seat: Seat, players: list[Strategy], standing: dict[str, Array], maximize: str
) -> tuple[str, float, float]:
    plans = make_plans(game, players, seat)
    values = {goal: values_of(plans, table).round(15) + 0.0 for goal, table in standing.items()}
    best = int(values[maximize].argmax())
    return players[best].name, float(values["edge"][best]), float(values["wins"][best])
