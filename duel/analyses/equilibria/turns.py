"""A game of turns over all strategies: bounds on its value, and a rule that a person can carry."""

from collections.abc import Mapping
from dataclasses import dataclass

from duel.analyses.equilibria.result import Equilibrium
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, SEATS
from duel.turns.game import turn_game
from duel.turns.playbooks import Explained, explain
from duel.turns.solving import solve

_MOST_BLUFFS = 10


@dataclass(frozen=True, kw_only=True)
class Bluff:
    """Perfect play stands on a total that the simple rule hits, while the other may still draw."""

    total: Points
    showing: Points  # the total of the bluffer's face-up cards
    chance: float  # of standing, where the simple rule would hit
    share: float  # of all hands


@dataclass(frozen=True, kw_only=True)
class RuleCost:
    """What a seat gives up by its simple rule, in edge. Each is as uncertain as the value."""

    against_perfect_play: float
    against_best_reply: float  # by one who knows the rule


@dataclass(frozen=True, eq=False, kw_only=True)
class TurnEquilibrium(Equilibrium):
    """`value` is the middle of `bounds`, each of which comes from an exact best reply.

    A playbook plays perfectly, and its `rule` and `chart` are the simple rule: a limit for each
    total that the other player shows. After Ctrl-C there are only the bounds.
    """

    bounds: tuple[float, float]
    interrupted: bool
    rule_costs: Mapping[str, RuleCost]  # by seat
    bluffs: Mapping[str, tuple[Bluff, ...]]  # by seat, the commonest first


def over_all_in_turns(rules: Rules, gap: float) -> TurnEquilibrium:
    game = turn_game(rules)
    low, high, strategies, interrupted = solve(game, gap)
    value = (low + high) / 2
    explained: dict[str, Explained] = {}
    try:
        if not interrupted:
            explained = {SEAT_NAMES[seat]: explain(game, seat, strategies) for seat in SEATS}
    except KeyboardInterrupt:
        interrupted = True
    return TurnEquilibrium(
        rules=rules,
        value=value,
        first={"optimal": 1},
        second={"optimal": 1},
        exploitability=(high - low) / 2,
        playbooks={seat: each.playbook for seat, each in explained.items()},
        bounds=(low, high),
        interrupted=interrupted,
        rule_costs={
            seat: _cost(each, value if seat == SEAT_NAMES[FIRST] else -value)
            for seat, each in explained.items()
        },
        bluffs={
            seat: tuple(Bluff(**bluff._asdict()) for bluff in each.bluffs[:_MOST_BLUFFS])
            for seat, each in explained.items()
        },
    )


def _cost(explained: Explained, value: float) -> RuleCost:
    return RuleCost(
        against_perfect_play=value - explained.rule_edge,
        against_best_reply=value - explained.rule_worst,
    )
