"""Each strategy against each other: a grid, the safest row, and files for other tools."""

from collections.abc import Iterator
from typing import Any

from duel.analyses.matrix import Matrix
from duel.core.arrays import Array
from duel.core.messages import note, setting
from duel.output.blocks import (
    CHANCE,
    EDGE,
    Blocks,
    Cell,
    CellGrid,
    Figures,
    Headline,
    Heat,
    Notes,
    Paragraph,
    Tinted,
    Verbatim,
)
from duel.output.dispatch import describe, document, figures, file_text
from duel.output.documents import Document, fields_of
from duel.output.words.answers import match_words
from duel.output.words.common import (
    FIGURES,
    decimals_for,
    listing,
    percent,
    points,
    ratio,
    rounded,
    rules_in_brief,
    rules_words,
)
from duel.output.words.terms import as_printed

_ROUNDING = 1e-13
_TITLES = {"win": "Surest to win", "draw": "Surest to draw", "loss": "Least likely to lose"}


@describe.register
def describe_matrix(table: Matrix, figure: str = "edge") -> Blocks:
    figure = "match" if table.match else figure
    yield matrix_grid(table, figure)
    grid = getattr(table, figure)
    if grid.array.dtype == object:
        yield Verbatim(
            f"The {_name(figure)}, exactly:",
            *(f"{r} v {c}: {ratio(grid[r, c])}" for r in table.rows for c in table.columns),
        )
    yield Headline(_verdict(table, figure))
    if table.match and not table.rules.symmetric and table.first_to != 1:
        yield Paragraph(*_fairness(table))
    yield Notes(match_words(table), *table.notes, rules_in_brief(table.rules))


def _fairness(table: Matrix) -> Iterator[str]:
    """Yield what the seats alone are worth in a match, and what changing them does."""
    keep_seats = table.starter == "same"
    if mirror := table.mirror_match():
        name, chance, kept = mirror
        yield f"If both play {name}, the one who starts wins {chance:.1%} of matches."
        if not keep_seats:
            yield f"If they kept their seats, it would be {kept:.1%}."
    if keep_seats:
        yield note("", "To share the first seat, add " + setting("starter", "alternate") + ".")
    else:
        yield "Taking turns and letting the loser start give exactly the same chances."


def matrix_grid(table: Matrix, figure: str = "edge") -> CellGrid:
    """Return one figure of the matrix in per cent, with each row's mean and worst."""
    stderr, cells = table.largest_stderr(figure), getattr(table, figure).array

    def written(shares: Array) -> list[Cell]:
        return [_cell(share, figure, stderr) for share in shares.tolist()]

    def facts(row: int, column: int) -> dict[str, str]:
        return {
            name.title(): percent(getattr(table, name).array[row, column], signed=name == "edge")
            for name in ("win", "draw", "loss", "edge")
        }

    columns = "the column second" if table.rules.players == 2 else "and all others play the column"
    seats = f"sits first, {columns}" if table.starter in (None, "same") else "starts the match"
    last = "least" if figure == "draw" else "worst"  # a draw is neither good nor bad
    return CellGrid(
        table.rows,
        table.columns,
        list(map(written, cells)),
        caption=f"The row's {_name(figure)} in per cent. The row {seats}.",
        margins={"mean": written(table.means(figure)), last: written(table.worst(figure))},
        heat=Heat(cells.astype(float).tolist(), "%", facts) if figure == "edge" else None,
    )


def _name(figure: str) -> str:
    return FIGURES.get(figure, "chance of the match")


def _cell(share: Any, figure: str, stderr: float | None) -> Cell:
    if figure == "match":
        return f"{100 * float(share):.1f}"
    is_edge = figure == "edge"
    text = points(share, is_edge)
    if stderr and share:
        text = f"{100 * share:{'+' * is_edge}z.{decimals_for(stderr, 1 + (abs(share) < 0.1))}f}"
    if is_edge and abs(share) > _ROUNDING:
        return Tinted(text, "gain" if share > 0 else "loss")
    return text


def _verdict(table: Matrix, figure: str) -> str:
    safest, stderr, is_edge = table.safest(figure), table.largest_stderr(figure), figure == "edge"
    worst = next(iter(safest.values()))
    shown = rounded(worst, stderr, is_edge) if stderr else percent(worst, is_edge)
    title = _TITLES.get(figure, "Safest")
    title = f"As simulated, {title.lower()}" if table.simulated else title
    lead = f"{title}: {listing(safest)}, whose"
    if is_edge:
        return f"{lead} worst edge here is {shown}."
    verdict = (
        f"{lead} {_name(figure)} here is at {'most' if figure == 'loss' else 'least'} {shown}."
    )
    hint = "To see what earns most, counting both wins and losses, use " + setting("show", "edge")
    return verdict if figure == "match" else note(verdict, hint + ".")


@document.register
def matrix_document(table: Matrix) -> Document:
    unused = () if table.match else ("first_to", "starter", "match")
    return {"rows": table.rows, "columns": table.columns} | fields_of(table, *unused)


@figures.register
def matrix_figures(table: Matrix, figure: str = "edge") -> Figures:
    figure = "match" if table.match else figure
    about = [
        f"The row's {_name(figure)} against the column. {rules_words(table.rules)}",
        match_words(table),
        as_printed(table.notes[0], to_share=True) if table.simulated else "",
    ]
    cells, form = getattr(table, figure).array.tolist(), EDGE if figure == "edge" else CHANCE
    caption = " ".join(filter(None, about))
    return Figures.of_grid(table.rows, table.columns, cells, figure, caption, form)


@file_text.register
def matrix_text(table: Matrix, extension: str, figure: str = "edge") -> str:
    """Return one figure as .nfg or .csv."""
    from duel.output.nfg import nfg_in_decimals
    from duel.output.publishing import without_folders
    from duel.output.tables import spreadsheet_csv

    table = without_folders(table)
    if extension == ".nfg":
        return nfg_in_decimals(table, figure)
    return spreadsheet_csv(matrix_figures(table, figure))
