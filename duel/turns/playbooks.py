"""Perfect play and best replies, each with the simple rule that comes nearest to it."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.game.seats import Seat, other_seat
from duel.solver.charting import Playbook
from duel.strategies.policy import Strategy
from duel.strategies.script import Script
from duel.turns.game import TurnGame
from duel.turns.replies import best_edge, over_openings
from duel.turns.scripts import cut_down, joined, whole_script
from duel.turns.simple_rule import Bluff, bluffs, early_stands, gains_from_standing, simple_rule
from duel.turns.usual import usual_play
from duel.turns.walk import Walk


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
