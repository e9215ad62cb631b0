"""Perfect play and best replies, each with the simple rule that comes nearest to it."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.game import Showdown
from duel.engines.interface import Bluff
from duel.engines.solver.charting import Playbook
from duel.engines.turns.game import TurnGame, turn_game
from duel.engines.turns.layout import visible_totals
from duel.engines.turns.open_games import by_position
from duel.engines.turns.replies import (
    FULL_WORK,
    ROUGH_WORK,
    Figure,
    best_edge,
    best_reply,
    edge_against,
    over_openings,
    own_edge,
    pairing,
    script_of,
    summed,
)
from duel.engines.turns.scripts import joined
from duel.engines.turns.tree import SAFE
from duel.engines.turns.usual import (
    RULE_NAME,
    Explained,
    improved,
    usual_limits,
    usual_play,
    written_down,
)
from duel.engines.turns.walk import TREMBLE, Choices, Walk
from duel.game.charts import Script
from duel.game.policy import Strategy
from duel.game.rules import FIRST, SEAT_NAMES, Seat, by_seat, other_seat

_WORTH_ANOTHER_TRY = 1e-4  # in edge
_MOST_TRIES = 5
_MOST_BLUFFS = 10


def gains_from_standing(walk: Walk) -> Floats:
    """[sight, soft, total in steps] → how fast the edge rises with the chance of standing there.

    The walk must have been swept up.
    """
    game, (choices, reach) = walk.game, walk.reached()
    gains = reach * walk.margins(choices.slot)
    shape = len(game.sights), 2, game.rules.steps(game.rules.highest) + 1
    cell = np.ravel_multi_index(_cells(game, choices), shape)
    return np.bincount(cell, gains, np.prod(shape)).astype(float).reshape(shape)


def _cells(game: TurnGame, choices: Choices) -> tuple[Ints, Ints, Ints]:
    hands = game.hands
    soft, total = np.minimum(hands.high_aces, 1), hands.in_steps(hands.score)
    return choices.sight, soft[choices.hand], total[choices.hand]


def simple_rule(
    game: TurnGame, seat: Seat, opponent: Strategy, gains: Floats, goal: Array | None = None
) -> tuple[Ints, Figure]:
    """The best limits against an opponent, and their edge.

    They come by policy iteration from the `gains` of good play. "Best" is by edge, or else by
    `goal`, a table from `Showdown`. What never comes up keeps its usual limit, and no limit stands
    on a certain loss.
    """

    def measure(walk: Walk, work: float) -> tuple[float, Floats]:
        return walk.refine(work, TREMBLE).up(goal), gains_from_standing(walk)

    real = turn_game(game.rules)
    limits, lowest, _ = usual_limits(real, seat)
    tried: list[tuple[float, Ints]] = []
    for _ in range(_MOST_TRIES):
        limits, promised = improved(limits, gains, lowest)
        if tried and promised < _WORTH_ANOTHER_TRY:
            break
        rule = written_down(real, seat, limits, RULE_NAME)
        found = zip(*over_openings(game, seat, opponent, measure, rule, ROUGH_WORK), strict=True)
        reached, gains = (np.sum(figures, axis=0) for figures in found)
        tried.append((reached, limits))
    _, limits = max(tried, key=lambda attempt: attempt[0])
    rule = written_down(real, seat, limits, RULE_NAME)
    return limits, edge_against(
        game.rules, seat, rule, opponent, FULL_WORK / (2 if game.unwatched else 1)
    )


def early_stands(walk: Walk) -> Counter[tuple[int, ...]]:
    """How often the seat stands, and how often it chooses, while the other may still answer.

    The keys are (sight, soft, total, total showing, whether it counts stands only), in steps.
    """
    game, seat = walk.game, walk.sweep.seat
    choices, reach = walk.reached()
    walk.up(np.ones_like(game.gains[seat]))  # when every hand pays 1, a worth is a chance
    faced = reach * walk.worth[choices.slot, 0] * choices.can_be_answered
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


def explain(game: TurnGame, seat: Seat, strategies: tuple[Strategy, ...]) -> Explained:
    """The simple rule and the bluffs of a seat, from both seats' solved strategies."""
    player, opponent = strategies[seat], strategies[other_seat(seat)]

    def measure(walk: Walk, work: float) -> tuple[Floats, Counter[tuple[int, ...]]]:
        walk.refine(work, TREMBLE).up()
        return gains_from_standing(walk), early_stands(
            walk
        ) if game.rules.hidden_cards else Counter()

    found = over_openings(game, seat, opponent, measure, player, 2 * ROUGH_WORK)
    gains, stands = zip(*found, strict=True)
    limits, edge = simple_rule(game, seat, opponent, np.sum(gains, axis=0))
    rule = written_down(game, seat, limits, RULE_NAME)
    reply = best_edge(game.rules, other_seat(seat), rule)
    common = bluffs(game, sum(stands, Counter()), limits)[:_MOST_BLUFFS]
    return Explained(limits, edge.value, -reply.value, edge.doubt, reply.doubt, common)


class TurnReply(NamedTuple):
    playbook: Playbook  # it plays the best reply, and its chart is the simple rule
    edge: float
    win: float
    rule_edge: float
    doubt: float  # the most that the cut can have put an edge off by, or kept it short of the best


def reply(game: TurnGame, seat: Seat, opponent: Strategy, goal: str) -> TurnReply:
    """The play that gets the most "edge" or the most "wins"."""
    rules, real, name = game.rules, turn_game(game.rules), f"reply to {opponent.name}"
    table, aim = by_position(rules, opponent), _aim(game.showdown, seat, goal)
    exact = table and table.reply(seat, opponent.parts[0][1], _aim(table.showdown, seat, goal))

    def measure(walk: Walk, work: float) -> tuple[Script, Floats, Figure, float]:
        above = best_reply(walk, work, aim)
        behind = np.flatnonzero(walk.sure_losses(seat) != SAFE)
        walk.stand[behind[walk.margins(behind) <= 0]] = 0  # a best reply stands on every tie
        gains = gains_from_standing(walk)
        reach = walk.own_reach()[0] * walk.worth[: len(walk.stand)].any(axis=1)
        script = script_of(walk, seat, walk.stand, reach, usual_play(real, seat))
        edge, doubt = own_edge(walk)
        return script, gains, Figure(edge, max(doubt, above)), walk.up(game.showdown.wins(seat))

    found = over_openings(game, seat, opponent, measure, work=ROUGH_WORK if exact else FULL_WORK)
    scripts, gains, edges, wins = zip(*found, strict=True)
    best, (edge, doubt), win = Strategy.of(name, exact or joined(scripts)), summed(edges), sum(wins)
    if exact:
        (first_edge, *results, _), doubt = pairing(rules, *by_seat(seat, best, opponent))
        edge, win = (first_edge, results[0]) if seat == FIRST else (0 - first_edge, results[-1])
    limits, rule_edge = simple_rule(game, seat, opponent, np.sum(gains, axis=0), aim)
    playbook = replace(written_down(real, seat, limits, RULE_NAME), name=name, parts=best.parts)
    return TurnReply(playbook, edge, win, rule_edge.value, max(doubt, rule_edge.doubt))


def _aim(showdown: Showdown, seat: Seat, goal: str) -> Array:
    # Among ways to win equally often, this takes the most edge, and moves no figure visibly.
    gain = showdown.gain(seat)
    return gain if goal == "edge" else showdown.wins(seat) + 1e-12 * gain
