"""Sentences and tables on the terminal. Text is never read as markup."""

import io
import os
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from duel.output.streams import write
from duel.output.words.common import printable
from duel.output.words.terms import as_printed

Cell = str | Text
PROSE_WIDTH = 80


def _console() -> Console:
    # An old Windows console would show the codes for colour and bold as raw text.
    plain = os.environ.get("NO_COLOR") or Console().legacy_windows
    return Console(color_system=None if plain else "auto", markup=False, highlight=False)


def _render(content: Text | Table, width: int | None = None) -> None:
    """Lay content out with rich, and print it through `write`, without trailing spaces."""
    console = _console()
    console.begin_capture()
    console.print(content, width=min(width or console.width, console.width))
    console.file = io.StringIO()  # or else ending the capture touches the real one
    write("".join(line.rstrip() + "\n" for line in console.end_capture().splitlines()))


def say(*paragraphs: str, style: str = "") -> None:
    """Print wrapped paragraphs; an empty one is a blank line."""
    for paragraph in paragraphs:
        _render(Text(printable(as_printed(paragraph)), style=style), PROSE_WIDTH)


def show_table(header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int = 1) -> None:
    """Print a table whose first `left` columns are text and whose others are figures."""
    _render(_table(header, rows, left, gap=2))


def _table(header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int, gap: int) -> Table:
    table = Table(box=None, padding=(0, gap, 0, 0), pad_edge=False, show_header=any(header))
    for index, title in enumerate(header):
        table.add_column(
            _text(title), justify="right" if index >= left else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else Text(printable(cell))


def show_grid(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[Cell]],
    gap: int = 1,
) -> None:
    """Print a grid of figures, in as many panels as it takes to fit the terminal."""
    long_names = dict.fromkeys(name for name in (*rows, *columns) if cell_len(name) > 20)
    short = {name: f"[{number}]" for number, name in enumerate(long_names, start=1)}
    rows, columns = ([short.get(name, name) for name in names] for names in (rows, columns))
    room = _console().width - max(cell_len(printable(name)) for name in (corner, *rows))
    panels: list[list[int]] = []
    taken = room
    for index, title in enumerate(columns):
        width = gap + max(cell_len(printable(title)), *(len(row[index]) for row in cells))
        if taken + width > room:
            panels.append([])
            taken = 0
        panels[-1].append(index)
        taken += width
    for panel in panels:
        body = [[name, *(row[i] for i in panel)] for name, row in zip(rows, cells, strict=True)]
        if panel is not panels[0]:
            say("")
        _render(_table([corner, *(columns[i] for i in panel)], body, left=1, gap=gap))
    say(*(f"{label} is {name}" for name, label in short.items()))
