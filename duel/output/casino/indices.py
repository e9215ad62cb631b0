"""Indices as text and JSON."""

from typing import Any

from duel.analyses.casino.indices import Index, Indices
from duel.casino.actions import ACTIONS
from duel.casino.charts import CODES
from duel.output.casino.words import table_words
from duel.output.terminal import say, show_table


def document(result: Indices) -> dict[str, Any]:
    return vars(result)


def _change(index: Index) -> list[str]:
    if index.hand == "insurance":
        return [index.play, index.instead_of]
    (new, new_else), (old, old_else) = CODES[index.play], CODES[index.instead_of]
    if new == old:
        return [f"{ACTIONS[new_else]} (*)", ACTIONS[old_else]]
    return [ACTIONS[new], ACTIONS[old]]


def show(result: Indices, most: int) -> None:
    bets = "flat bets" if "," not in result.ramp else f"the ramp {result.ramp}"
    say(
        table_words(result.rules),
        f"Indices for {result.system}. Worth is in units for each 10,000 rounds, with {bets} and "
        f"{100 * result.penetration:.4g}% of the shoe dealt.",
        "",
    )
    rows = [
        [
            f"{index.hand} v {index.dealer}" if index.hand != "insurance" else index.hand,
            *_change(index),
            f"{'from' if index.above else 'below'} {index.true_count:+z.1f}",
            f"{1e4 * index.worth:.2f}",
        ]
        for index in result.indices[:most]
    ]
    show_table(["decision", "play", "instead of", "true count", "worth"], rows, left=3)
    if any("(*)" in row[1] for row in rows):
        say("(*) Only where you may not double or surrender; that still comes first.")
    worth = [index.worth for index in result.indices]
    if len(worth) > most and any(worth):
        say(
            "",
            f"These {most} of {len(worth)} hold {sum(worth[:most]) / sum(worth):.0%} of the worth.",
        )
    say(
        "",
        f"Method: each action is valued exactly on the typical shoe of {result.unseen:,} cards at "
        "each true count. An index is where two actions cross, with your cards and the dealer's "
        "upcard already counted.",
    )
