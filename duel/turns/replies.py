"""What fixed strategies are worth in a game of turns, and the best reply to one."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import TypeVar

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.basics.status import announce
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, Seat, other_seat
from duel.strategies.policy import Strategy
from duel.strategies.script import Opening, Script
from duel.strategies.totals import Limit
from duel.turns.cores import on_all_cores
from duel.turns.game import TurnGame, game_between
from duel.turns.walk import Walk

Result = TypeVar("Result")


def over_openings(
    game: TurnGame,
    seat: Seat,
    opponent: Strategy,
    measure: Callable[[Walk], Result],
    player: Strategy | None = None,
    light: bool = False,
) -> list[Result]:
    """Measure a walk for each opening. `player` must not be a mixture."""
    rival, mine = game.entrant(opponent), game.entrant(player) if player else game.bystander

    def work(opening: Opening) -> Result:
        return measure(Walk.against(game, opening, seat, rival, mine, light=light))

    results = []
    try:
        for result in on_all_cores(work, game.openings):
            results.append(result)
            deals = f"{len(results)} of {len(game.openings)} deals"
            announce(f"Following every move against {opponent.name}: {deals}")
    finally:
        announce("")
    return results


def best_edge(rules: Rules, seat: Seat, opponent: Strategy) -> float:
    """The edge of the best reply, over all strategies, that this seat has to an opponent."""
    game = game_between(rules, {other_seat(seat): opponent})
    return sum(over_openings(game, seat, opponent, lambda walk: walk.up(best=True)))


def pairing(rules: Rules, first: Strategy, second: Strategy) -> tuple[float, ...]:
    """The first player's edge, win, draw, loss and mean square gain."""
    players = first, second
    game = game_between(rules, dict(enumerate(players)))
    tables = [game.showdown.wins(seat) for seat in SEATS]
    if rules.natural:
        tables += [game.gains[FIRST], game.gains[FIRST] ** 2]
    # A walk follows all of one seat's moves, and only those that the other makes.
    seat = min(SEATS, key=lambda seat: _is_narrow(players[seat]))
    win, loss, *with_naturals = _means(game, seat, players[seat], players[other_seat(seat)], tables)
    edge, mean_square = with_naturals or (win - loss, win + loss)
    return edge, win, max(1 - win - loss, 0), loss, mean_square


def final_means(
    rules: Rules, seat: Seat, player: Strategy, opponent: Strategy, figures: Array
) -> Floats:
    """The mean of each figure, given as [figure, hand], over the hands that a seat ends on.

    The sweeps pay by a hand's outcome, so hands with the same figures are made one outcome.
    """
    game = copy(game_between(rules, {seat: player, other_seat(seat): opponent}))
    paid, outcome = np.unique(figures, axis=1, return_inverse=True)
    game.layout = game.layout._replace(outcome=outcome.ravel().astype(game.layout.outcome.dtype))
    by_column = [np.tile(row, (len(row), 1)) for row in paid]
    tables = [table.T if seat == FIRST else table for table in by_column]
    return np.array(_means(game, seat, player, opponent, tables))


def _means(
    game: TurnGame, seat: Seat, player: Strategy, opponent: Strategy, tables: Sequence[Array]
) -> list[float]:
    """The mean of each table when a seat plays so, which may be a mixture."""

    def measure(walk: Walk) -> list[float]:
        return [walk.up(table) for table in tables]

    means = np.zeros(len(tables))
    for weight, policy in player.parts:
        part = Strategy.of(player.name, policy)
        found = over_openings(game, seat, opponent, measure, part, light=True)
        means += float(weight) * np.sum(found, axis=0)
    return [float(mean) for mean in means]


def _is_narrow(strategy: Strategy) -> bool:
    """Whether it rules out most moves."""
    return all(isinstance(policy, Limit | Script) for _, policy in strategy.parts)
