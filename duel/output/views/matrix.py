"""Each strategy against each other: a grid, the safest row, and files for other tools."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from duel.analyses.matrix import Matrix
from duel.core.arrays import Array
from duel.core.messages import note, setting
from duel.output.blocks import (
    Blocks,
    Cell,
    CellGrid,
    Headline,
    Heat,
    Notes,
    Paragraph,
    Tinted,
    Verbatim,
)
from duel.output.dispatch import describe, document, file_text
from duel.output.documents import Document, fields_of, json_text
from duel.output.files import csv_text
from duel.output.markdown import to_markdown
from duel.output.nfg import nfg_in_decimals
from duel.output.words.answers import match_words
from duel.output.words.common import (
    FIGURES,
    decimals_for,
    listing,
    percent,
    points,
    ratio,
    rounded,
    rules_words,
)
from duel.output.words.terms import as_printed

_ROUNDING = 1e-13
_TITLES = {"win": "Surest to win", "draw": "Surest to draw", "loss": "Least likely to lose"}


@describe.register
def describe_matrix(table: Matrix, figure: str = "edge") -> Blocks:
    figure = "match" if table.match else figure
    yield Paragraph(rules_words(table.rules), match_words(table))
    yield Notes(*table.notes)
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


@file_text.register
def matrix_text(table: Matrix, extension: str, figure: str = "edge") -> str:
    """Return one figure of the matrix as .csv, .md or .nfg, or all of them as .json."""
    writer = {".csv": _csv, ".md": _markdown, ".nfg": nfg_in_decimals}.get(extension)
    return writer(table, figure) if writer else json_text(document(table))


def _csv(table: Matrix, figure: str) -> str:
    def kept(name: str) -> str:
        # The reader drops a leading apostrophe, and passes over a comment.
        return f"'{name}" if name.startswith(("'", "#", "//")) else name

    cells = getattr(table, figure).array.tolist()
    rows = ([kept(name), *row] for name, row in zip(table.rows, cells, strict=True))
    return csv_text([[figure, *map(kept, table.columns)], *rows])


def _markdown(table: Matrix, figure: str) -> str:
    def written(cell: Any) -> str:
        if isinstance(cell, Fraction):
            return ratio(cell)
        return f"{cell:+.4%}" if figure == "edge" else f"{cell:.4%}"

    about = Paragraph(
        f"The row's {FIGURES[figure]} against the column. {rules_words(table.rules)}",
        as_printed(table.notes[0], to_share=True) if table.simulated else "",
    )
    cells = [list(map(written, row)) for row in getattr(table, figure).array]
    return to_markdown([about, CellGrid(table.rows, table.columns, cells)])
