"""Effects of removal as text and JSON."""

from typing import Any

from duel.analyses.casino.removal import Removal
from duel.output.casino.words import table_words
from duel.output.terminal import say, show_grid, show_table


def document(result: Removal) -> dict[str, Any]:
    return vars(result)


def turning_words(result: Removal) -> str:
    if result.turning_share is None:
        ahead = "player" if result.tens[-1].player_edge > 0 else "house"
        return f"The edge does not turn in this range: with the most tens, the {ahead} is ahead."
    shoe = result.rules.shoe
    return (
        f"The edge turns to the player once tens are {result.turning_share:.1%} of the shoe; they "
        f"start at {shoe[10] / sum(shoe.values()):.1%}."
    )


def show(result: Removal) -> None:
    say(table_words(result.rules), "")
    say(
        f"Your edge is {result.player_edge:+.4%}. With one card gone, and the same play, it "
        "changes by:"
    )
    largest = max(map(abs, result.effects.values()))
    digits = 3 + (largest < 1e-3) + (largest < 1e-4) + (largest < 1e-5)  # they shrink with decks
    effects = [f"{100 * effect:+z.{digits}f}" for effect in result.effects.values()]
    show_grid("card", ["%"], list(result.effects), [effects])
    _show_correlations(result)
    say("", "With tens added or taken out, and perfect play:")
    rows = [[f"{p.tens:,}", f"{p.share:.1%}", f"{p.player_edge:+.3%}"] for p in result.tens]
    show_table(["tens", "share", "your edge"], rows, left=0)
    say("")
    say(turning_words(result), style="bold")


def _show_correlations(result: Removal) -> None:
    insured = not result.rules.exposed
    kinds = ("betting", "insurance") if insured else ("betting",)
    also = ", and those on insurance" * insured
    say("", f"How well each system's tags follow those effects{also}:")
    rows = [
        [name, *(f"{getattr(found, kind):.4f}" for kind in kinds)]
        for name, found in result.correlations.items()
    ]
    show_table(["system", *(f"{kind} correlation" for kind in kinds)], rows)
