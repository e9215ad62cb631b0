"""The edge, win, draw and loss of every pairing of some strategies."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.exact.census import check_fractions
from duel.exact.game import Game
from duel.exact.hands import as_fraction
from duel.exact.plans import Plans, make_plans
from duel.game.seats import FIRST, SEATS, SECOND, Seat
from duel.strategies.policy import Strategy


class Payoffs(NamedTuple):
    """The first player's figures, [row, column]: floats, or Fractions if the game is exact."""

    edge: Array
    win: Array
    draw: Array
    loss: Array
    mean_square: Array  # of the gain in one hand


def payoffs(game: Game, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> Payoffs:
    """Return the figures of each row, in the first seat, against each column, in the second."""
    rules, showdown = game.rules, game.showdown
    if game.exact:
        hands = game.hands[FIRST]
        draws = min(len(hands.levels), rules.most_cards)
        check_fractions(rules, len(hands), draws, len(rows) * len(columns))
    same_plans = not rules.second_sees and list(rows) == list(columns)
    mirrored = same_plans and rules.symmetric
    second = make_plans(game, columns, SECOND)
    first = second if same_plans else make_plans(game, rows, FIRST)
    winners = SEATS[:1] if mirrored else SEATS
    tables = [showdown.wins(seat) for seat in winners]
    if rules.natural:
        tables += [showdown.wins(seat) * showdown.natural for seat in winners]
    ready = [showdown.over_bust(table, FIRST) for table in tables]
    sums = _sums(game, first, second, ready)
    payout = np.array(rules.natural or 1)
    if game.exact:
        unit = np.array(Fraction(1, first.unit * second.unit * game.coupling.unit))
        sums, payout = [total * unit for total in sums], np.array(as_fraction(rules.natural or 1))
    if mirrored:
        sums = [side for total in sums for side in (total, total.T)]
    win, loss, *naturals = map(_chance, sums)
    edge, mean_square = win - loss, win + loss
    if naturals:
        edge = edge + (payout - 1) * (naturals[0] - naturals[1])
        mean_square = mean_square + (payout**2 - 1) * (naturals[0] + naturals[1])
    return Payoffs(edge, win, _chance(1 - win - loss), loss, mean_square)


def _sums(game: Game, first: Plans, second: Plans, tables: Sequence[Array]) -> list[Array]:
    """Return Σₐ x(a) v(a) for each table, as [first player's strategy, second's]."""
    both = [first.ends] if first is second else [first.ends, second.ends]
    width = sum(ends.shape[1] for ends in both)
    if game.descends(width):
        cells = np.ix_(first.used[0], second.used[0] + width - second.ends.shape[1])
        by_plan = game.totals(np.hstack(both), tables)
        return [second.mixed(first.mixed(total[cells].T).T) for total in by_plan]
    ends = first.of_first_seat().T
    return [second.mixed(ends @ v) for v in game.values_for_first(second.ends, second.used, tables)]


def seat_payoffs(
    game: Game, seat: Seat, players: Sequence[Strategy], opponents: Sequence[Strategy]
) -> Payoffs:
    """Return the figures of some players who take this seat, as [player, opponent]."""
    if seat == FIRST:
        return payoffs(game, players, opponents)
    edge, win, draw, loss, mean_square = (table.T for table in payoffs(game, opponents, players))
    return Payoffs(0 - edge, loss, draw, win, mean_square)


def _chance(sums: Array) -> Array:
    """Return the sums as chances: from 0 to 1, and exactly 0 where only rounding is left."""
    return sums if sums.dtype == object else np.where(sums < 2e-15, 0, np.minimum(sums, 1))
