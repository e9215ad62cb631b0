"""A limit for each sight, found without the public tree: how to play where nothing else speaks.

A search starts from this play, a script falls back on it, and the simple rule keeps it for sights
that its opponent never shows.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Floats, Ints
from duel.engines.exact.game import Game
from duel.engines.exact.listing import GONE
from duel.engines.exact.plans import payoffs
from duel.engines.interface import Bluff
from duel.engines.solver.charting import Playbook, limit_rows
from duel.engines.turns.game import TurnGame
from duel.game.charts import Chart
from duel.game.hands import NOTHING
from duel.game.policy import Detail, Strategy
from duel.game.rules import FIRST, SEAT_NAMES, Seat, other_seat
from duel.game.strategies import Feel, Limit, limit_strategy

RULE_NAME = "the simple rule"
_RARELY = 1e-6


class UsualLimits(NamedTuple):
    """Limits are [sight, soft] → the lowest total to stand on, in steps."""

    limits: Ints
    lowest: Ints  # any lower limit would stand on a certain loss
    sights: list[int]  # those that can come up when the seat has a choice


class Explained(NamedTuple):
    """One seat's best play, for a person to carry. Edges are that seat's own."""

    limits: Ints  # of the simple rule
    rule_edge: float  # against best play
    rule_worst: float  # against the best reply to it
    edge_doubt: float  # the most that the cut can have put each of those off by
    worst_doubt: float
    bluffs: list[Bluff]


@lru_cache(maxsize=2)
def safest_limit(game: TurnGame) -> Limit:
    """The limit whose worst edge against the other limits is the best."""
    limits = [Limit(total, total) for total in game.rules.limits]
    strategies = [limit_strategy(limit) for limit in limits]
    edges = payoffs(Game(game.rules, Detail.TOTAL), strategies, strategies).edge
    return limits[int(edges.min(axis=1).argmax())]


@lru_cache(maxsize=4)
def usual_limits(game: TurnGame, seat: Seat) -> UsualLimits:
    """The best limits against one who shows each sight, and goes by feel near the safest limit.

    They are estimates, which take the two hands to be dealt from decks of their own.
    """
    hands, rules, showdown, safest = game.hands, game.rules, game.showdown, safest_limit(game)
    drawn = hands.forward(np.zeros((len(hands), 1))).arrives[:, 0]
    by_feel = Feel(safest.hard, safest.soft, max(rules.cards) / 10).stand(hands, NOTHING)
    stands = np.clip(by_feel, _RARELY, 1 - _RARELY)  # nothing that the rules allow is ruled out
    # When the second seat has a choice, the first has stood: after a whole turn, or with no draw.
    stood = (seat != FIRST) & ((rules.turns == "whole") | (hands.size == rules.start_cards))
    held = _held(game, other_seat(seat), drawn, stands) * np.where(stood, stands, 1)[:, None]
    held /= np.maximum(held.sum(axis=0), np.finfo(float).tiny)
    ends = hands.forward(np.where(stood, 1, stands)[:, None] * np.ones_like(held), start=held)
    by_outcome = np.zeros((showdown.anything + 1, len(game.sights)))
    np.add.at(by_outcome, showdown.outcome[other_seat(seat)], ends.stands)
    standing = (np.pad(game.gains[seat].swapaxes(0, seat), (0, 1)) @ by_outcome)[
        showdown.outcome[seat]
    ]
    margins = (standing - hands.backward(standing)[1]) * (drawn * hands.chooses)[:, None]
    gains = np.zeros((2, rules.steps(rules.highest) + 1, len(game.sights)))
    choices = np.flatnonzero(hands.chooses)
    cells = np.minimum(hands.high_aces[choices], 1), hands.in_steps(hands.score[choices])
    np.add.at(gains, cells, margins[choices])
    lowest = np.array([showdown.lowest_limits(seat, np.flatnonzero(each)) for each in held.T])
    start = np.full(lowest.shape, rules.steps(safest.hard))
    limits, _ = improved(start, gains.transpose(2, 0, 1), lowest)
    return UsualLimits(limits, lowest, np.flatnonzero(held.any(axis=0)).tolist())


def _held(game: TurnGame, seat: Seat, drawn: Floats, stands: Floats) -> Floats:
    """[hand, sight] → about how likely a seat is to hold each hand while the other has a choice."""
    hands, rules, whole = game.hands, game.rules, game.layout.whole[seat]
    face_up, hidden = np.nonzero(game.may_hold[seat] != GONE)
    hand = whole[face_up, hidden]
    real = (hands.hard[hand] <= rules.highest) | (not rules.bust_ends)
    if seat != FIRST and rules.turns == "whole":
        real &= hands.size[hand] == rules.start_cards
    before = whole[game.layout.stem[face_up], hidden]  # if the largest face-up card came last
    drew = np.where(hands.size[hand] > rules.start_cards, 1 - stands[before], 1)
    alone = np.maximum(drawn, _RARELY**3)  # a part need not be a hand that play can reach
    chance = real * alone[face_up] * alone[hidden] * drew
    held = np.zeros((len(hands), len(game.sights)))
    np.add.at(held, (hand, game.layout.visible[face_up]), chance)
    return held


def improved(limits: Ints, gains: Floats, lowest: Ints) -> tuple[Ints, float]:
    """The limits that gain the most, each as near as it can be to the old one; and their gain.

    `gains` is [sight, soft, total in steps] → what standing there gains over drawing.
    """
    from_here_up = gains[..., ::-1].cumsum(axis=2)[..., ::-1]
    totals = np.arange(gains.shape[2])
    merit = from_here_up - 1e-14 * np.abs(totals - limits[..., None])
    better = np.where(totals >= lowest[..., None], merit, -np.inf).argmax(axis=2)
    old, new = (np.take_along_axis(from_here_up, x[..., None], axis=2) for x in (limits, better))
    return better, float((new - old).sum())


def written_down(game: TurnGame, seat: Seat, limits: Ints, name: str) -> Playbook:
    """Limits as a simple rule. It plays the safest limit on sights that the game does not have."""
    hands, sights = game.hands, usual_limits(game, seat).sights
    rule = tuple(row for at in sights for row in limit_rows(hands, limits[at], game.sights[at]))
    otherwise = limit_rows(hands, [game.rules.steps(safest_limit(game).hard)] * 2, NOTHING)
    chart = Chart([*otherwise, *rule], has_seen=True, source=name)
    parts = Strategy.of(name, chart).parts
    return Playbook(
        name, parts, seat=SEAT_NAMES[seat], rule=rule, exceptions=(), chart=chart, simple=True
    )


@lru_cache(maxsize=4)
def usual_play(game: TurnGame, seat: Seat) -> Chart:
    return written_down(game, seat, usual_limits(game, seat).limits, "the usual play").chart
