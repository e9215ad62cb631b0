"""Blocks on the terminal. Text is never read as markup."""

import io
import os
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from duel.output.blocks import (
    Blocks,
    Cell,
    Chart,
    Folded,
    Grid,
    Heading,
    Headline,
    Notes,
    Paragraph,
    Play,
    Table,
    Tint,
    Tinted,
    Verbatim,
)
from duel.output.streams import write
from duel.output.words.common import printable
from duel.output.words.terms import as_printed

PROSE_WIDTH = 80
_STYLES: dict[Tint, str] = {
    "gain": "blue",
    "loss": "red",
    "hit": "red",
    "stand": "blue",
    "mix": "",
    "double": "bold green",
    "split": "bold yellow",
    "surrender": "bold magenta",
}
_LONGEST_NAME = 20  # in a grid; a longer one is listed below it
_MOST_TOTALS = 24


def _console() -> Console:
    # An old Windows console would show the codes for colour and bold as raw text.
    plain = os.environ.get("NO_COLOR") or Console().legacy_windows
    return Console(color_system=None if plain else "auto", markup=False, highlight=False)


def _render(content: Text | RichTable, width: int | None = None) -> None:
    """Lay content out with rich, and print it through `write`, without trailing spaces."""
    console = _console()
    console.begin_capture()
    console.print(content, width=min(width or console.width, console.width))
    console.file = io.StringIO()  # or else ending the capture touches the real one
    write("".join(line.rstrip() + "\n" for line in console.end_capture().splitlines()))


def show(blocks: Blocks) -> None:
    """Print blocks, with an empty line between them. An empty block is left out."""
    for place, block in enumerate(filter(None, blocks)):
        if place:
            write("\n")
        match block:
            case Headline():
                say(*block.lines, style="bold")
            case Heading():
                say(block.text, style="bold")
            case Paragraph() | Notes():
                say(*block.lines)
            case Verbatim():
                write("".join(printable(line) + "\n" for line in block.lines))
            case Table():
                say(*filter(None, [block.caption]))
                _render(_table(block.header, block.rows, block.left, gap=2))
                say(*filter(None, [block.key]))
            case Grid():
                _show_grid(block)
            case Chart():
                _show_grid(_as_grid(block))
            case Folded():
                show(block.blocks)


def say(*paragraphs: str, style: str = "") -> None:
    """Print wrapped paragraphs; an empty one is a blank line."""
    for paragraph in paragraphs:
        _render(Text(printable(as_printed(paragraph)), style=style), PROSE_WIDTH)


def _table(header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int, gap: int) -> RichTable:
    table = RichTable(box=None, padding=(0, gap, 0, 0), pad_edge=False, show_header=any(header))
    for index, title in enumerate(header):
        table.add_column(
            _text(title), justify="right" if index >= left else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(cell: Cell) -> Text:
    if isinstance(cell, Tinted):
        return Text(printable(cell.text), style=_STYLES[cell.tint])
    return Text(printable(as_printed(cell)))


def _show_grid(grid: Grid) -> None:
    """Print a grid in as many panels as it takes to fit the terminal."""
    titles = [*grid.columns, *grid.margins]
    cells = [
        [*row, *(margin[at] for margin in grid.margins.values())]
        for at, row in enumerate(grid.cells)
    ]
    long_names = dict.fromkeys(
        name for name in (*grid.rows, *titles) if cell_len(name) > _LONGEST_NAME
    )
    short = {name: f"[{number}]" for number, name in enumerate(long_names, start=1)}
    rows, titles = ([short.get(name, name) for name in names] for names in (grid.rows, titles))
    room = _console().width - max(_text(name).cell_len for name in (grid.corner, *rows))
    widths = [
        max(_text(cell).cell_len for cell in column) for column in zip(titles, *cells, strict=True)
    ]
    gap = 2 if sum(widths) + 2 * len(widths) <= min(room, PROSE_WIDTH * 3 // 4) else 1
    panels: list[list[int]] = []
    taken = room
    for index, width in enumerate(widths):
        if taken + gap + width > room:
            panels.append([])
            taken = 0
        panels[-1].append(index)
        taken += gap + width
    say(*filter(None, [grid.caption]))
    for panel in panels:
        body = [[name, *(row[i] for i in panel)] for name, row in zip(rows, cells, strict=True)]
        if panel is not panels[0]:
            say("")
        _render(_table([grid.corner, *(titles[i] for i in panel)], body, left=1, gap=gap))
    say(*(f"{label} is {name}" for name, label in short.items()), *filter(None, [grid.key]))


def _as_grid(chart: Chart) -> Grid:
    """Return the totals around the highest that hits, as many as fit a line."""
    plays = [(total, play) for kind in chart.plays.values() for total, play in kind.items()]
    totals = sorted({total for total, _ in plays})
    highest_hit = max((total for total, play in plays if play.action != "stand"), default=totals[0])
    totals = totals[: totals.index(highest_hit) + 1 + _MOST_TOTALS // 2][-_MOST_TOTALS:]

    def cell(play: Play | None) -> Cell:
        return (
            Tinted("*" * play.has_exceptions + play.action[0].upper(), play.action) if play else ""
        )

    mixed = ", M mix" * any(play.action == "mix" for _, play in plays)
    starred = ", * has exceptions" * any(play.has_exceptions for _, play in plays)
    cells = [[cell(kind.get(total)) for total in totals] for kind in chart.plays.values()]
    return Grid(
        list(chart.plays), list(map(str, totals)), cells, key=f"H hit, S stand{mixed}{starred}."
    )
