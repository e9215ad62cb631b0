"""What a designer is told: the fairest game, the length of a match, and who takes over."""

from __future__ import annotations

from typing import TYPE_CHECKING

import duel
from duel.game.seats import ORDINALS
from duel.output.words.common import figure, listing, percent, plural, share_words

if TYPE_CHECKING:
    from duel.analyses.compare import GameSummary
    from duel.analyses.evolution import Evolution

SURVIVING = 0.005  # a smaller share of a population is not named


def comparison_verdict(result: duel.Comparison) -> str:
    games = result.games
    fairest = next(game for game in games if game.name == result.fairest[0])
    if fairest.bounds:
        low, high = (percent(bound, True) for bound in fairest.bounds)
        how = f"the first seat gets from {low} to {high}"
    elif fairest.unfairness < 1e-12:
        how = "no seat has an edge"
    else:
        ahead = {_seat_ahead(game) for game in games if game.name in result.fairest}
        seat = f"the {ahead.pop()} seat" if len(ahead) == 1 else "one seat"
        how = f"{seat} gains {figure(fairest.unfairness, fairest.largest_stderr)} a hand"
    if len(result.fairest) > 1 and any(g.largest_stderr for g in games if g.name in result.fairest):
        return f"Fairest, and too close to call: {'; '.join(result.fairest)}. In the first, {how}."
    if len(result.fairest) == len(games):
        return f"All are equally fair: {how}."
    return f"Fairest: {'; '.join(result.fairest)}, where {how}."


def _seat_ahead(game: GameSummary) -> str:
    edges = [seat.edge for seat in game.seats]
    return ORDINALS[edges.index(max(edges))]


def skill_words(result: duel.Comparison) -> str:
    least, *_, most = sorted(result.games, key=lambda game: game.skill)
    error = max(most.careless_stderr or [0])
    loses = f"a careless player loses {figure(most.skill, error)} a hand"
    if most.skill - least.skill < 1e-12:
        return f"Skill pays the same in all: {loses}."
    return f"Skill pays most in {most.name}, where {loses}."


def match_words(first_to: int) -> str:
    return (
        f"The first to win {plural(first_to, 'hand')} takes the match. Draws are played again, "
        "the players keep their seats, and each hand has a fresh shuffle."
    )


def evolution_verdict(evolution: Evolution) -> str:
    shares = evolution.shares
    left = sorted((n for n in shares if shares[n] >= SURVIVING), key=lambda name: -shares[name])
    mixture = listing(f"{name} ({share_words(shares[name])})" for name in left)
    if not evolution.settled:
        return f"The population does not settle. Over the later half, it averages {mixture}."
    if len(evolution.times) == 1:
        return "The population stays as it is: no strategy in it has an edge against the whole."
    if len(left) == 1:
        return f"{left[0]} takes over the population."
    return f"The population settles at {mixture}."
