"""A tournament beside the exact answers."""

from itertools import product

from duel.analyses.tournament import Tournament
from duel.output.blocks import Blocks, CellGrid, Figures, Headline, Heat, Notes, Paragraph, Table
from duel.output.dispatch import describe, figures
from duel.output.words.answers import hands_dealt, tournament_verdict
from duel.output.words.common import precision_words, rules_in_brief, rules_words


@describe.register
def describe_tournament(result: Tournament) -> Blocks:
    yield Headline(tournament_verdict(result))
    yield _pairings(result)
    precision = precision_words(result.precision, result.precise, result.interrupted)
    yield Paragraph(hands_dealt(result), _shared_deals(result), *precision)
    yield Notes(*result.notes, rules_in_brief(result.rules))


def _shared_deals(result: Tournament) -> str:
    several = result.edge.array.size > 1
    return "Pairings can share deals, so their errors need not be independent." * several


def _pairings(result: Tournament) -> Table:
    def written(first: str, second: str, *found: float) -> list[str]:
        edge, _, low, high, *checked = found
        cells = [f"{100 * edge:+.3f}", f"{100 * low:+z.3f} to {100 * high:+z.3f}"]
        if checked:
            cells += [f"{100 * checked[0]:+z.3f}", f"{checked[1]:+z.1f}"]
        return [first, second, *cells]

    header = ["first", "second" if result.rules.players == 2 else "others"]
    header += ["simulated", "95% interval"]
    caption = "The first player's edge in per cent."
    if result.exact:
        header += ["exact", "error"]
        caption = "The first player's edge in per cent; the error is in standard errors."
    rows = [written(*row) for row in tournament_figures(result).rows]
    return Table(header, rows, left=2, caption=caption)


@figures.register
def tournament_figures(result: Tournament) -> Figures:
    grids = {"edge": result.edge, "stderr": result.stderr, "low": result.low, "high": result.high}
    about = [
        "The first player's simulated edge, with its 95% interval from low to high.",
        rules_words(result.rules),
        hands_dealt(result),
        _shared_deals(result),
    ]
    if result.exact and result.errors:
        grids |= {"exact": result.exact, "error": result.errors}
        about.insert(1, "The error is in standard errors.")
    firsts, seconds = zip(*product(result.rows, result.columns), strict=True)
    columns = {name: grid.array.ravel().tolist() for name, grid in grids.items()}
    forms = dict.fromkeys(grids, "+z.3%") | {"stderr": ".3%", "error": "+z.1f"}
    caption = " ".join(filter(None, about))
    return Figures.of_columns({"first": firsts, "second": seconds, **columns}, caption, **forms)


def error_grid(result: Tournament) -> CellGrid:
    """Return the errors of a tournament that has exact figures, for a page."""
    exact = result.exact
    assert exact
    assert result.errors

    def facts(row: int, column: int) -> dict[str, str]:
        return {
            "Simulated": f"{result.edge.array[row, column]:+z.3%}",
            "Exact": f"{exact.array[row, column]:+z.3%}",
            "Standard error": f"{result.stderr.array[row, column]:.3%}",
        }

    errors = result.errors.array.tolist()
    return CellGrid(
        result.rows,
        result.columns,
        [[f"{error:+z.1f}" for error in row] for row in errors],
        caption="The simulated edge less the exact edge, in standard errors.",
        heat=Heat(errors, "standard errors", facts),
    )
