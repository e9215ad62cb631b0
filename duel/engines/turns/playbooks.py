"""Perfect play and best replies, each with the simple rule that comes nearest to it."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.interface import Bluff
from duel.engines.solver.charting import Playbook
from duel.engines.turns.game import TurnGame
from duel.engines.turns.replies import best_edge, over_openings
from duel.engines.turns.solving import cut_down, joined, whole_script
from duel.engines.turns.tree import visible_totals
from duel.engines.turns.usual import chart_of, improved, rule_rows, usual_limits, usual_play
from duel.engines.turns.walk import Choices, Walk
from duel.game.charts import Script
from duel.game.policy import Strategy
from duel.game.rules import SEAT_NAMES, Seat, other_seat

# A way to play that a person can carry: a limit for each total that the other player shows.

_WORTH_ANOTHER_TRY = 1e-4  # in edge
_MOST_TRIES = 5


class SimpleRule(NamedTuple):
    playbook: Playbook
    limits: Ints  # [sight, soft] → the lowest total to stand on, in steps
    edge: float  # against the opponent that it was made for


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
    return Playbook(
        name, parts, seat=SEAT_NAMES[seat], rule=rule, exceptions=(), chart=chart, simple=True
    )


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


class Explained(NamedTuple):
    """One seat's perfect play, for a person to carry. Edges are that seat's own."""

    playbook: Playbook  # it plays the script, and its chart is the simple rule
    rule_edge: float  # of the simple rule, against perfect play
    rule_worst: float  # and against the best reply to it
    bluffs: list[Bluff]


class TurnReply(NamedTuple):
    playbook: Playbook  # it plays the best reply, and its chart is the simple rule
    edge: float
    win: float
    rule_edge: float


def explain(game: TurnGame, seat: Seat, strategies: tuple[Strategy, ...]) -> Explained:
    """The simple rule and the bluffs of a seat, from both seats' solved strategies."""
    player, opponent = strategies[seat], strategies[other_seat(seat)]

    def measure(walk: Walk) -> tuple[Floats, Counter[tuple[int, ...]]]:
        walk.up()
        return gains_from_standing(walk), early_stands(walk)

    gains, stands = zip(*over_openings(game, seat, opponent, measure, player), strict=True)
    rule = simple_rule(game, seat, opponent, np.sum(gains, axis=0))
    return Explained(
        replace(rule.playbook, name=player.name, parts=player.parts),
        rule.edge,
        -best_edge(game.rules, other_seat(seat), rule.playbook),
        bluffs(game, sum(stands, Counter()), rule.limits),
    )


def reply(game: TurnGame, seat: Seat, opponent: Strategy, goal: Array | None = None) -> TurnReply:
    """The play that gets the most edge, or else the most from `goal`, a table from `Showdown`."""
    usual = usual_play(game, seat)

    def measure(walk: Walk) -> tuple[Script, Floats, float, float]:
        walk.up(goal, best=True)
        choices = walk.choices(seat)
        behind = choices.slot[walk.sure_losses(seat, choices)[0]]
        walk.stand[behind[walk.margins(behind) <= 0]] = 0  # a best reply stands on every tie
        gains = gains_from_standing(walk)
        matters = (walk.own_reach() > 0) & walk.worth[: len(walk.stand)].any(axis=1)
        script = cut_down(whole_script(walk, seat, walk.stand, usual), walk, seat, matters)
        return script, gains, walk.up(), walk.up(game.showdown.wins(seat))

    scripts, gains, edges, wins = zip(*over_openings(game, seat, opponent, measure), strict=True)
    rule = simple_rule(game, seat, opponent, np.sum(gains, axis=0), goal)
    best = Strategy.of(f"reply to {opponent.name}", joined(scripts))
    playbook = replace(rule.playbook, name=best.name, parts=best.parts)
    return TurnReply(playbook, sum(edges), sum(wins), rule.edge)
