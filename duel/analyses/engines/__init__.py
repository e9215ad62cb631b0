"""Puts a question about some strategies to the engine that can answer it under these rules."""

from duel.analyses.engines.protocol import BestPlay, Engine
from duel.analyses.pairings import follows_turns, has_fractions, pairings, seat_pairings
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.strategies.policy import Strategy

__all__ = [
    "BestPlay",
    "best_edge",
    "engine_for",
    "follows_turns",
    "has_fractions",
    "pairings",
    "seat_pairings",
]


def engine_for(rules: Rules) -> Engine:
    if rules.players > 2:
        from duel.analyses.engines.many import ManyEngine

        return ManyEngine(rules)
    if rules.in_turns:
        from duel.analyses.engines.turns import TurnEngine

        return TurnEngine(rules)
    from duel.analyses.engines.hidden import HiddenEngine

    return HiddenEngine(rules)


def best_edge(rules: Rules, seat: Seat, opponent: Strategy) -> float:
    """The edge of the best reply, over all strategies, that this seat has to an opponent."""
    return engine_for(rules).best_edge(seat, opponent)
