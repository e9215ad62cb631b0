"""What each card is worth to the player, and how well counting systems track that."""

from duel.casino.analyses.removal import Removal
from duel.output.blocks import EDGE, Blocks, CellGrid, Figures, Headline, Notes, Table
from duel.output.dispatch import describe, figures
from duel.output.words.casino import table_words


@describe.register
def describe_removal(result: Removal) -> Blocks:
    largest = max(map(abs, result.effects.values()))
    digits = 3 + (largest < 1e-3) + (largest < 1e-4) + (largest < 1e-5)  # they shrink with decks
    yield CellGrid(
        ["%"],
        list(result.effects),
        [[f"{100 * effect:+z.{digits}f}" for effect in result.effects.values()]],
        corner="card",
        caption=f"Your edge is {result.player_edge:+.4%}. With one card gone, and the same play, "
        "it changes by:",
    )
    yield _correlations(result)
    yield Table(
        ["tens", "share", "your edge"],
        [[f"{p.tens:,}", f"{p.share:.1%}", f"{p.player_edge:+.3%}"] for p in result.tens],
        left=0,
        caption="With tens added or taken out, and perfect play:",
    )
    yield Headline(verdict(result))
    yield Notes(table_words(result.rules))


def _correlations(result: Removal) -> Table:
    insured = not result.rules.exposed
    kinds = ("betting", "insurance") if insured else ("betting",)
    also = ", and those on insurance" * insured
    rows = [
        [name, *(f"{getattr(found, kind):.4f}" for kind in kinds)]
        for name, found in result.correlations.items()
    ]
    caption = f"How well each system's tags follow those effects{also}:"
    return Table(["system", *(f"{kind} correlation" for kind in kinds)], rows, caption=caption)


def verdict(result: Removal) -> str:
    if result.turning_share is None:
        ahead = "player" if result.tens[-1].player_edge > 0 else "house"
        return f"The edge does not turn in this range: with the most tens, the {ahead} is ahead."
    return (
        f"The edge turns to the player once tens are {result.turning_share:.1%} of the shoe; they "
        f"start at {result.starting_share:.1%}."
    )


@figures.register
def _figures(result: Removal) -> Figures:
    caption = f"The change in your edge with one card gone. {table_words(result.rules)}"
    return Figures(["card", "effect"], list(result.effects.items()), {"effect": EDGE}, caption)
