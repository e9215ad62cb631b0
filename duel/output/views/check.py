"""The verdict on someone's simulated table."""

from duel.analyses.check import Check
from duel.core.messages import note, setting
from duel.output.blocks import EDGE, Blocks, Figures, Headline, Notes, Table
from duel.output.dispatch import describe, figures
from duel.output.words.common import plural, rules_in_brief

CAUSES = {
    "mirrored": "one triangle is copied from the other, though the seats are not alike",
    "double-bust-loses": "when both players bust, it counts as a loss for the row",
    "double-bust-wins": "when both players bust, it counts as a win for the row",
    "double-bust-closer": "when both players bust, the lower total wins",
    "double-bust-draws": "when both players bust, it counts as a draw",
    "tie-first": "ties go to the first seat, the row",
    "tie-second": "ties go to the second seat, the column",
    "tie-draws": "ties count as draws",
    "aces-low": "an ace always counts 1",
    "aces-high": "an ace always counts high, even when that busts the hand",
    "cards-put-back": "cards are put back, so a draw does not change the deck",
    "one-deck": "the cards come from one deck",
    "separate-decks": "each player draws from a deck of their own",
    "values-equally-likely": "every card value is equally likely",
    "naturals": "making the target on the deal is scored by another rule",
    "sign-flipped": "the cells are the column's gains, not the row's",
    "wins-only": "the cells count wins, without taking off the losses",
    "draws-left-out": "drawn hands are left out of the count",
    "hits-on-limit": "players draw on their limit, and stand only above it",
}
_UNITS = {"edge": "edges", "percent": "edges in per cent", "net": "net wins"}
_IF_UNKNOWN = note(
    "",
    "Check " + setting("hands") + " and the rules.",
    "For two mistakes at once, give one as a rule, such as " + setting("decks", "inf") + ".",
    "Pairings that share a seed err together, which can also look like this.",
)


@describe.register
def _describe(result: Check) -> Blocks:
    yield from _verdict(result)
    rows = [
        (
            f"{cell.row} v {cell.column}",
            f"{cell.edge:+z.3%}",
            f"{cell.exact:+z.3%}",
            f"{cell.z:+.1f}",
        )
        for cell in result.worst
    ]
    yield Table(["furthest off", "yours", "exact", "standard errors"], rows)
    yield Notes(
        f"Compared {plural(result.cells, 'cell')} of {result.hands:,} hands, read as "
        f"{_UNITS[result.unit]}.",
        *result.notes,
        rules_in_brief(result.rules),
    )


def _verdict(result: Check) -> Blocks:
    if result.cause is None:
        yield Headline("The table agrees with the exact one, to within chance.")
    elif result.cause == "unknown":
        yield Headline("The table is off, and none of the usual mistakes explains it.")
        yield Notes(_IF_UNKNOWN)
    else:
        cause = f"{CAUSES[result.cause]} ({result.cause})"
        yield Headline(f"The table is off. The likely cause: {cause}.")
        if result.other_causes:
            yield Notes(f"These would also fit: {', '.join(result.other_causes)}.")


@figures.register
def _figures(result: Check) -> Figures:
    keys, caption = ["row", "column", "edge", "exact", "z"], "The cells that are furthest off."
    return Figures.of_records(result.worst, keys, caption, edge=EDGE, exact=EDGE, z="+z.1f")
