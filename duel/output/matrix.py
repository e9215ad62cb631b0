"""The matrix as text, JSON and files."""

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from rich.text import Text

from duel.analyses.matrix import Matrix
from duel.basics.arrays import Grid
from duel.output.files import csv_text, write_file
from duel.output.terminal import json_text, say, show_grid, write
from duel.output.words import listing, percent, points, printable, rules_words

FIGURES = {
    "edge": "edge",
    "win": "chance of winning",
    "draw": "chance of a draw",
    "loss": "chance of losing",
}


def ratio(number: Fraction) -> str:
    from decimal import Decimal  # unlike int, it prints any number of digits

    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"


def document(table: Matrix) -> dict[str, Any]:
    grids: dict[str, Grid] = {figure: getattr(table, figure) for figure in FIGURES}
    exact = {
        f"{figure}_fractions": [list(map(ratio, row)) for row in grid.array]
        for figure, grid in grids.items()
        if grid.array.dtype == object
    }
    names = {"rows": table.rows, "columns": table.columns}
    return {**names, **grids, **exact, "rules": table.rules, "notes": table.notes}


def tinted(edge: Any) -> Text:
    return Text(points(edge), style="blue" if edge > 1e-13 else "red" if edge < -1e-13 else "")


def show(table: Matrix, figure: str = "edge") -> None:
    cells = getattr(table, figure).array
    say(rules_words(table.rules), *table.notes)
    say(f"The row's {FIGURES[figure]} in per cent. The row sits first, the column second.", "")
    # A draw is neither good nor bad, so its last column is just the lowest.
    worst = cells.max(axis=1) if figure == "loss" else cells.min(axis=1)
    summary = ["mean", "least" if figure == "draw" else "worst"]
    body = [
        [tinted(x) if figure == "edge" else points(x, False) for x in (*row, row.mean(), last)]
        for row, last in zip(cells, worst, strict=True)
    ]
    show_grid("", table.rows, [*table.columns, *summary], body)
    if cells.dtype == object:
        say("", f"The {FIGURES[figure]}, exactly:")
        for name, row in zip(table.rows, cells, strict=True):
            for column, cell in zip(table.columns, row, strict=True):
                write(printable(f"{name} v {column}: {ratio(cell)}") + "\n")
    floors = table.edge.array.min(axis=1).astype(float)
    safest = [name for name, f in zip(table.rows, floors, strict=True) if f > floors.max() - 1e-13]
    say("", f"Safest: {listing(safest)}, whose worst edge here is {percent(floors.max(), True)}.")


def _csv(table: Matrix, figure: str) -> str:
    def kept(name: str) -> str:
        # The reader drops a leading apostrophe, and passes over a comment.
        return f"'{name}" if name.startswith(("'", "#", "//")) else name

    cells = getattr(table, figure).array.tolist()
    rows = ([kept(name), *row] for name, row in zip(table.rows, cells, strict=True))
    return csv_text([[figure, *map(kept, table.columns)], *rows])


def _markdown(table: Matrix, figure: str) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    def escaped(name: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$!#])", r"\\\1", printable(name))

    def figure_text(cell: Any) -> str:
        if isinstance(cell, Fraction):
            return ratio(cell)
        return f"{cell:+.4%}" if figure == "edge" else f"{cell:.4%}"

    cells = getattr(table, figure).array
    lines = [
        f"The row's {FIGURES[figure]} against the column. {rules_words(table.rules)}",
        "",
        line(["", *map(escaped, table.columns)]),
        line(["---", *["---:"] * len(table.columns)]),
        *(line([escaped(n), *map(figure_text, r)]) for n, r in zip(table.rows, cells, strict=True)),
    ]
    return "\n".join(lines) + "\n"


WRITERS: dict[str, Callable[[Matrix, str], str]] = {
    ".csv": _csv,
    ".json": lambda table, _: json_text(document(table)),
    ".md": _markdown,
}


def save(table: Matrix, path: Path, figure: str = "edge") -> None:
    write_file(path, WRITERS[path.suffix.lower()](table, figure))
