"""What the two-player analyses found, in sentences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import duel
from duel.output.words.common import are_limits, how_often, percent, plural, seat_words, sentence


def mixture_words(chances: Mapping[str, Any]) -> str:
    """A mixture as a person would use it: "stop at 18, but in 4 hands of 100 at 17"."""
    (usual, _), *others = sorted(chances.items(), key=lambda item: -item[1])
    by_limits = are_limits(chances)
    rare = [
        f"in {how_often(chance)} {'at' if by_limits else 'play'} {name}" for name, chance in others
    ]
    rare_words = f", but {' and '.join(rare)}" if rare else ""
    return f"{'stop at' if by_limits else 'play'} {usual}{rare_words}"


def equilibrium_answer(result: duel.Equilibrium) -> list[str]:
    """Sentences on what to play, and a last one on what it earns."""
    first, second = mixture_words(result.first), mixture_words(result.second)
    if result.rules.second_sees:  # so that nobody takes it for the best use of what is seen
        advice = [f"First player: {first}.", f"Second player, if held to these: {second}."]
    elif first == second:
        advice = [sentence(first)]
    else:
        advice = [f"First player: {first}.", f"Second player: {second}."]
    return [*advice, value_words(result.value)]


def value_words(value: Any) -> str:
    if abs(value) < 1e-12:
        return "If both play so, the game is even."
    winner = "first" if value > 0 else "second"
    return f"If both play so, the {winner} player gains {percent(abs(value))} of the stake a hand."


def tournament_verdict(result: duel.Tournament) -> str:
    if result.errors is None or result.furthest_off is None:
        return (
            "These figures are simulated, and there are no exact ones to check them by. The "
            f"largest standard error is {percent(result.stderr.array.max())}."
        )
    row, column = result.furthest_off
    error = abs(result.errors[row, column])
    largest = f"The largest error is {error:.1f} standard errors ({row} v {column})."
    pairings = plural(result.errors.array.size, "pairing")
    if result.agrees:
        return f"The cards agree with the exact answers, in {pairings}. {largest}"
    return (
        f"The cards DISAGREE with the exact answers: luck does this in under 1 run of 1,000 with "
        f"{pairings}. {largest}"
    )


def hands_dealt(result: duel.Tournament) -> str:
    """A sentence on how many hands were dealt, and from which seed."""
    stopped = "Interrupted after " if result.interrupted else ""
    return f"{stopped}{plural(result.hands, 'hand')} for each pairing, with seed {result.seed}."


def reply_headline(result: duel.Response) -> str:
    goal = "The best reply to" if result.maximize == "edge" else "To win most often against"
    return f"{goal} {result.opponent}{seat_words(result.rules, result.seat)}"
