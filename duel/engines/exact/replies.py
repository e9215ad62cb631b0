"""The best reply over all strategies: the backward pass against a fixed opponent."""

from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats
from duel.engines.exact.game import Game
from duel.engines.exact.plans import Plans, anything_goes
from duel.game.rules import FIRST, SECOND, Seat

ROUNDING = 1e-13  # beside the largest figure of its kind, a smaller one is no different from 0


class Reply(NamedTuple):
    """Arrays are [hand, sight]: the mean gain over busting, times the chance of that sight."""

    value: float
    standing: Floats
    drawing: Floats

    @property
    def margin(self) -> Floats:
        """What standing gains over drawing."""
        return self.standing - self.drawing

    @property
    def stand(self) -> Bools:
        """Whether to stand: it is better, or only rounding tells it from drawing."""
        scale: Floats = np.abs(self.standing).max(axis=0)
        return self.margin >= -ROUNDING * scale


def means(game: Game, seat: Seat, opponent: Plans, table: Array) -> Array:
    """Return a table's mean against one strategy, given each hand of this seat: [hand, sight].

    This seat's side of the table must have been through `over_bust` or `in_full`.
    """
    if seat == FIRST:
        (by_policy,) = game.values_for_first(opponent.ends, opponent.used, [table])
        return opponent.mixed(by_policy)
    return game.values_for_second(opponent.of_first_seat()[:, 0], table)


def standing_values(game: Game, seat: Seat, opponent: Plans, table: Array | None = None) -> Array:
    """Return v, what ending on each hand is worth, as [hand, sight]. A plan x gets Σ x · v."""
    table = game.showdown.gain(seat) if table is None else table
    return means(game, seat, opponent, game.showdown.over_bust(table, seat))


def surprise_values(game: Game) -> Array:
    """Return the second player's `standing_values` against a first who may show anything."""
    return standing_values(game, SECOND, anything_goes(game.hands[FIRST]))


def with_surprises(standing: Floats, surprise: Floats) -> Floats:
    """Return `standing` with a trace of `surprise`, so that what never comes up has an answer."""
    scale, usual = np.abs(standing).max(axis=0), np.abs(surprise).max(axis=0)
    weight = np.divide(1e-11 * scale, usual, out=np.zeros_like(scale), where=usual > 0)
    trace: Floats = np.maximum(weight, 1e-30) * surprise
    return standing + trace


def reply_to(game: Game, seat: Seat, standing: Array, stand: Array | None = None) -> Reply:
    """Return what best play gets from `standing_values`, or what the chances in `stand` get."""
    worth, drawing = game.hands[seat].backward(standing, stand)
    return Reply(float(standing[0].sum() + worth[0].sum()), standing, drawing)


def best_reply(game: Game, seat: Seat, opponent: Plans, table: Array | None = None) -> Reply:
    """Return the play of this seat that gets the most from the table; by default, the most edge."""
    return reply_to(game, seat, standing_values(game, seat, opponent, table))


def sight_chances(game: Game, seat: Seat, opponent: Plans) -> Array:
    """Return the chance of each sight, given each hand of this seat: [hand, sight]."""
    if seat == FIRST and not game.rules.bust_ends:  # it sees nothing, and always gets to play
        return 1.0 * game.hands[FIRST].dealt[:, None]
    anything = game.showdown.in_full(np.ones_like(game.showdown.result), seat)
    return means(game, seat, opponent, anything)


class ActionValues(NamedTuple):
    """[hand, sight]: the chance of the sight, and three figures that are multiplied by it."""

    chance: Array
    stand: Array  # the edge
    hit: Array  # the edge, with best play afterwards
    bust: Array  # the chance that the next card busts


def action_values(game: Game, seat: Seat, opponent: Plans) -> ActionValues:
    """Return what standing and hitting are worth on each of a seat's hands."""
    hands, showdown = game.hands[seat], game.showdown
    chance = sight_chances(game, seat, opponent)
    stand = means(game, seat, opponent, showdown.in_full(showdown.gain(seat), seat))
    over_bust = stand if hands.with_busts else standing_values(game, seat, opponent)
    hit = stand - reply_to(game, seat, over_bust).margin
    safe = chance * (hands.hard <= game.rules.highest)[:, None]
    _, next_is_safe = hands.backward(safe, np.ones_like(safe))
    return ActionValues(chance, stand, hit, chance - next_is_safe)


class Verdicts(NamedTuple):
    """[hand, sight]: the better action for a player who is there, however they got there."""

    possible: Bools  # the deck holds the cards for both
    expected: Bools  # the opponent can show that; otherwise they are taken to draw at random
    lead: Floats  # what standing gains over drawing, given the hand and the sight; 0 for a tie
    margin: Floats  # the same against the opponent alone, times the chance of the sight
    lost: Bools | bool = False  # standing loses for certain

    @property
    def stand(self) -> Bools:
        """Whether to stand: it is better, or as good and no certain loss."""
        return np.where(self.lost, False, self.lead >= 0)


def verdicts_from(
    game: Game, seat: Seat, standing: Floats, chance: Floats | None = None
) -> Verdicts:
    """Return the advice from `standing_values`, and from `sight_chances` if anything is seen."""
    margin = reply_to(game, seat, standing).margin
    chance = np.ones_like(margin) if chance is None else chance
    likeliest = chance.max(axis=0)
    happens = chance > ROUNDING * likeliest
    clear = happens & (np.abs(margin) > ROUNDING * (chance + likeliest / 100))
    lead = np.divide(margin, chance, out=np.zeros_like(margin), where=clear)
    return Verdicts(happens, happens, lead, margin, game.sure_losses(seat))


def verdicts(
    game: Game,
    seat: Seat,
    opponent: Plans,
    table: Array | None = None,
    standing: Floats | None = None,
) -> Verdicts:
    """Return the advice on every hand and sight, for the most from a table; by default, edge.

    Give the table's `standing_values` if they are at hand.
    """
    standing = standing_values(game, seat, opponent, table) if standing is None else standing
    if seat == FIRST or not game.rules.second_sees:
        return verdicts_from(game, seat, standing)
    usual = verdicts_from(game, seat, standing, sight_chances(game, seat, opponent))
    if usual.expected.all():
        return usual
    anything = anything_goes(game.hands[FIRST])
    standing = standing_values(game, seat, anything, table)
    otherwise = verdicts_from(game, seat, standing, sight_chances(game, seat, anything))
    lead = np.where(usual.expected, usual.lead, otherwise.lead)
    return usual._replace(possible=usual.expected | otherwise.possible, lead=lead)


def values_of(players: Plans, standing: Array) -> Array:
    """Return what each of some strategies gets from `standing_values`."""
    by_sight = standing.T @ players.ends
    return players.mixed(np.take_along_axis(by_sight, players.used, axis=1).sum(axis=0))


def final_chances(game: Game, seat: Seat, player: Plans, opponent: Plans | None) -> Array:
    """Return the chance of ending on each listed hand. The opponent matters only if seen."""
    if opponent is None:
        ends = player.of_first_seat()[:, 0].copy()
    else:
        shown = sight_chances(game, seat, opponent)
        by_policy = [(player.ends[:, plans] * shown).sum(axis=1) for plans in player.used.T]
        ends = player.mixed(np.stack(by_policy, axis=1))[:, 0]
    ends[0] = 0
    return ends
