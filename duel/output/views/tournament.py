"""A tournament beside the exact answers."""

from duel.analyses.tournament import Tournament
from duel.output.blocks import Blocks, CellGrid, Headline, Heat, Notes, Paragraph, Table
from duel.output.dispatch import describe
from duel.output.words.answers import hands_dealt, tournament_verdict
from duel.output.words.common import precision_words, rules_words


@describe.register
def describe_tournament(result: Tournament) -> Blocks:
    yield Paragraph(rules_words(result.rules))
    yield Notes(*result.notes)
    yield _pairings(result)
    precision = precision_words(result.precision, result.precise, result.interrupted)
    yield Paragraph(hands_dealt(result), *precision)
    yield Headline(tournament_verdict(result))


def _pairings(result: Tournament) -> Table:
    caption = "The first player's edge in per cent."
    columns = {
        "dealt": (100 * result.edge.array, "+.3f"),
        "stderr": (100 * result.stderr.array, ".3f"),
    }
    if result.exact and result.errors:
        caption = "The first player's edge in per cent; the error is in standard errors."
        columns["exact"] = 100 * result.exact.array, "+z.3f"
        columns["error"] = result.errors.array, "+z.1f"
    rows = [
        [first, second, *(format(cells[i, j], form) for cells, form in columns.values())]
        for i, first in enumerate(result.rows)
        for j, second in enumerate(result.columns)
    ]
    seats = ["first", "second" if result.rules.players == 2 else "others"]
    return Table([*seats, *columns], rows, left=2, caption=caption)


def error_grid(result: Tournament) -> CellGrid:
    """Return the errors of a tournament that has exact figures, for a page."""
    exact = result.exact
    assert exact
    assert result.errors

    def facts(row: int, column: int) -> dict[str, str]:
        return {
            "Dealt": f"{result.edge.array[row, column]:+z.3%}",
            "Exact": f"{exact.array[row, column]:+z.3%}",
            "Standard error": f"{result.stderr.array[row, column]:.3%}",
        }

    errors = result.errors.array.tolist()
    return CellGrid(
        result.rows,
        result.columns,
        [[f"{error:+z.1f}" for error in row] for row in errors],
        caption="The dealt edge less the exact edge, in standard errors.",
        heat=Heat(errors, "standard errors", facts),
    )
