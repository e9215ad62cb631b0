"""A way to play that a person can carry: a limit for each total that the other player shows."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.game.deck import Points
from duel.game.seats import SEAT_NAMES, Seat
from duel.solver.charting import Playbook
from duel.strategies.policy import Strategy
from duel.turns.game import TurnGame
from duel.turns.layout import visible_totals
from duel.turns.replies import over_openings
from duel.turns.usual import chart_of, improved, rule_rows, usual_limits
from duel.turns.walk import Choices, Walk

_WORTH_ANOTHER_TRY = 1e-4  # in edge
_MOST_TRIES = 5


class SimpleRule(NamedTuple):
    playbook: Playbook
    limits: Ints  # [sight, soft] → the lowest total to stand on, in steps
    edge: float  # against the opponent that it was made for


@dataclass(frozen=True)
class Bluff:
    """Standing on a total that the simple rule hits, while the other player may still answer."""

    total: Points
    showing: Points  # the total of the bluffer's face-up cards
    chance: float  # of standing there
    share: float  # of all hands


def gains_from_standing(walk: Walk) -> Floats:
    """[sight, soft, total in steps] → how fast the edge rises with the chance of standing there.

    The walk must have been swept up.
    """
    game, choices = walk.game, walk.choices(walk.sweep.seat)
    gains = walk.own_reach()[choices.slot] * walk.margins(choices.slot)
    shape = len(game.sights), 2, game.rules.steps(game.rules.target) + 1
    cell = np.ravel_multi_index(_cells(game, choices), shape)
    return np.bincount(cell, gains, np.prod(shape)).astype(float).reshape(shape)


def _cells(game: TurnGame, choices: Choices) -> tuple[Ints, Ints, Ints]:
    hands = game.hands
    soft, total = np.minimum(hands.high_aces, 1), hands.in_steps(hands.score)
    return choices.sight, soft[choices.hand], total[choices.hand]


def simple_rule(
    game: TurnGame, seat: Seat, opponent: Strategy, gains: Floats, goal: Array | None = None
) -> SimpleRule:
    """The best limits against an opponent, by policy iteration from the `gains` of good play.

    "Best" is by edge, or else by `goal`, a table from `Showdown`. What never comes up keeps its
    usual limit, and no limit stands on a certain loss.
    """

    def measure(walk: Walk) -> tuple[float, float, Floats]:
        reached = walk.up(goal)
        gains = gains_from_standing(walk)
        return reached, reached if goal is None else walk.up(), gains

    limits, lowest, sights = usual_limits(game, seat)
    tried: list[tuple[float, SimpleRule]] = []
    for _ in range(_MOST_TRIES):
        limits, promised = improved(limits, gains, lowest)
        if tried and promised < _WORTH_ANOTHER_TRY:
            break
        playbook = _written_down(game, seat, limits, sights)
        measured = over_openings(game, seat, opponent, measure, playbook)
        reached, edge, gains = (np.sum(figures, axis=0) for figures in zip(*measured, strict=True))
        tried.append((reached, SimpleRule(playbook, limits, float(edge))))
    return max(tried, key=lambda attempt: attempt[0])[1]


def _written_down(game: TurnGame, seat: Seat, limits: Ints, sights: list[int]) -> Playbook:
    name, rule = "the simple rule", tuple(rule_rows(game, limits, sights))
    chart = chart_of(game, rule, name)
    parts = Strategy.of(name, chart).parts
    return Playbook(name, parts, seat=SEAT_NAMES[seat], rule=rule, exceptions=(), chart=chart)


def early_stands(walk: Walk) -> Counter[tuple[int, ...]]:
    """How often the seat stands, and how often it chooses, while the other may still answer.

    The keys are (sight, soft, total, total showing, whether it counts stands only), in steps.
    """
    game, seat = walk.game, walk.sweep.seat
    choices = walk.choices(seat)
    walk.up(np.ones_like(game.gains[seat]))  # when every hand pays 1, a worth is a chance
    faced = walk.own_reach()[choices.slot] * walk.worth[choices.slot, 0] * choices.can_be_answered
    face_up = walk.nodes[f"{SEAT_NAMES[seat]}_up"][choices.node]
    showing = game.hands.in_steps(visible_totals(game.hands))[face_up]
    spots = np.stack([*_cells(game, choices), showing])[:, faced > 0]
    shape = spots.max(axis=1, initial=0) + 1
    cells, cell_of = np.unique(np.ravel_multi_index(tuple(spots), shape), return_inverse=True)
    counts: Counter[tuple[int, ...]] = Counter()
    for stands_only, chances in enumerate((faced, faced * walk.stand[choices.slot])):
        keys = np.transpose([*np.unravel_index(cells, shape), np.full(len(cells), stands_only)])
        sums = np.bincount(cell_of, chances[faced > 0])
        counts.update(dict(zip(map(tuple, keys.tolist()), sums.tolist(), strict=True)))
    return counts


def bluffs(game: TurnGame, stands: Counter[tuple[int, ...]], limits: Ints) -> list[Bluff]:
    """The bluffs among `early_stands`, the commonest first."""
    sums: dict[tuple[int, int], list[float]] = {}
    for (sight, soft, total, showing, stands_only), chance in stands.items():
        if total < limits[sight, soft]:
            sums.setdefault((total, showing), [0.0, 0.0])[stands_only] += chance
    points = game.rules.points
    found = [
        Bluff(points(total), points(showing), stood / faced, stood)
        for (total, showing), (faced, stood) in sums.items()
        if stood > 0
    ]
    return sorted(found, key=lambda bluff: -bluff.share)
