"""Matches and populations, in sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duel.output.words.common import listing, plural, share_words

if TYPE_CHECKING:
    from duel.analyses.evolution import Evolution

SURVIVING = 0.005  # a smaller share of a population is not named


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
