"""Blocks on the terminal. Text is never read as markup."""

import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from duel.output.blocks import (
    Block,
    Blocks,
    Cell,
    CellGrid,
    ChartCell,
    Folded,
    Heading,
    Headline,
    Items,
    Notes,
    Paragraph,
    SideBySide,
    StandChart,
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
_SCREEN_LINES = 23  # the next prompt takes the last of 24
_GUTTER = "   "


def _console() -> Console:
    console = Console(markup=False, highlight=False)
    # An old Windows console would show the codes for colour and bold as raw text.
    if os.environ.get("NO_COLOR") or console.legacy_windows:
        return Console(color_system=None, markup=False, highlight=False)
    return console


def show(blocks: Blocks) -> None:
    """Print blocks, with an empty line between them. An empty block is left out."""
    write("".join(line + "\n" for line in _lines(blocks)))


def say(*paragraphs: str, style: str = "") -> None:
    """Print wrapped paragraphs; an empty one is a blank line."""
    write("".join(line + "\n" for line in _wrapped(*paragraphs, style=style)))


def _lines(blocks: Blocks) -> list[str]:
    """Lay blocks out. Among columns, empty lines and then captions give way to fit one screen."""
    blocks = list(blocks)
    parts = _parts(blocks)
    gaps = len(parts) - 1
    if any(isinstance(block, SideBySide) for block in blocks):
        gaps = min(gaps, _SCREEN_LINES - sum(map(len, parts)))
        if gaps < 0:
            bare = (replace(b, caption="") if isinstance(b, SideBySide) else b for b in blocks)
            parts = _parts(bare)
    return [line for at, part in enumerate(parts) for line in [""] * (0 < at <= gaps) + part]


def _parts(blocks: Blocks) -> list[list[str]]:
    """Return each block's lines. A paragraph that follows the answer stays with it."""
    parts: list[list[str]] = []
    after_headline = False
    for block in blocks:
        if lines := _block_lines(block):
            if after_headline and isinstance(block, Paragraph):
                parts[-1] += lines
            else:
                parts.append(lines)
            after_headline = isinstance(block, Headline)
    return parts


def _block_lines(block: Block, compact: bool = False) -> list[str]:
    match block:
        case Headline():
            return _wrapped(*block.lines, style="bold")
        case Heading():
            return _wrapped(block.text, style="bold")
        case Paragraph() | Notes():
            return _wrapped(*block.lines)
        case Items():
            items = _wrapped(*("  " + line for line in block.lines))
            return items and _captioned(items, block.lead, "")
        case Verbatim():
            return [printable(as_printed(line)) for line in block.lines]
        case Table():
            table = _table(block.header, block.rows, block.left, gap=1 if compact else 2)
            return _captioned(table, block.caption, block.key)
        case CellGrid():
            return _captioned(_grid_lines(block, compact), block.caption, block.key)
        case StandChart():
            return _block_lines(_as_grid(block))
        case Folded():
            return _lines(block.blocks)
        case SideBySide():
            return _captioned(_column_lines(block.columns), block.caption, "")


def _rendered(content: RenderableType, width: int | None = None) -> list[str]:
    """Lay content out with rich, without trailing spaces."""
    console = _console()
    console.begin_capture()
    console.print(content, width=min(width or console.width, console.width))
    console.file = io.StringIO()  # or else ending the capture touches the real one
    return [line.rstrip() for line in console.end_capture().splitlines()]


def _wrapped(*paragraphs: str, style: str = "") -> list[str]:
    texts = (Text(printable(as_printed(paragraph)), style=style) for paragraph in paragraphs)
    return [line for text in texts for line in _rendered(text, PROSE_WIDTH)]


def _captioned(lines: list[str], above: str, below: str) -> list[str]:
    return [*_wrapped(*filter(None, [above])), *lines, *_wrapped(*filter(None, [below]))]


def _column_lines(columns: Sequence[Blocks]) -> list[str]:
    stacks = [_stacked(_block_lines(block, compact=True) for block in each) for each in columns]
    widths = [max(map(_width, stack)) for stack in stacks]
    if sum(widths) + len(_GUTTER) * (len(widths) - 1) > _console().width:
        return _stacked(stacks)
    return [
        _GUTTER.join(
            line + " " * (width - _width(line)) for line, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in zip_longest(*stacks, fillvalue="")
    ]


def _stacked(parts: Iterable[list[str]]) -> list[str]:
    return [line for part in parts for line in ("", *part)][1:]


def _width(line: str) -> int:
    return Text.from_ansi(line).cell_len


def _table(header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int, gap: int) -> list[str]:
    """Return a table's lines. The first `left` columns are set to the left."""
    titles = [Text(_text(title).plain, style="bold") for title in header]
    cells = [titles] * any(header) + [list(map(_text, row)) for row in rows]
    columns = zip_longest(*cells, fillvalue=Text())
    widths = [max(cell.cell_len for cell in column) for column in columns]
    if sum(widths) + gap * (len(widths) - 1) > _console().width:
        return _rendered(_folded(header, rows, left, gap))
    lines = []
    for row in cells:
        lines.append(line := Text())
        for index, (cell, width) in enumerate(zip(row, widths, strict=False)):
            spare = " " * (width - cell.cell_len)
            before, after = ("", spare) if index < left else (spare, "")
            line.append(" " * gap * bool(index) + before).append(cell).append(after)
        line.rstrip()
    return _rendered(Text("\n").join(lines)) if lines else []


def _folded(
    header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int, gap: int
) -> RenderableType:
    """Return a table that folds its cells to fit. It is slow, so it is only for one too wide."""
    from rich.table import Table as RichTable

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


def _grid_lines(grid: CellGrid, compact: bool) -> list[str]:
    """Lay a grid out in as many panels as it takes to fit the terminal."""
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
    has_room = sum(widths) + 2 * len(widths) <= min(room, PROSE_WIDTH * 3 // 4)
    gap = 2 if has_room and not compact else 1
    panels: list[list[int]] = []
    taken = room
    for index, width in enumerate(widths):
        if taken + gap + width > room:
            panels.append([])
            taken = 0
        panels[-1].append(index)
        taken += gap + width
    tables = []
    for panel in panels:
        body = [[name, *(row[i] for i in panel)] for name, row in zip(rows, cells, strict=True)]
        tables.append(_table([grid.corner, *(titles[i] for i in panel)], body, left=1, gap=gap))
    names = _wrapped(*(f"{label} is {name}" for name, label in short.items()))
    return _stacked(tables) + names


def _as_grid(chart: StandChart) -> CellGrid:
    """Return the totals around the highest that hits, as many as fit a line."""
    plays = [(total, play) for kind in chart.plays.values() for total, play in kind.items()]
    totals = sorted({total for total, _ in plays})
    highest_hit = max((total for total, play in plays if play.action != "stand"), default=totals[0])
    totals = totals[: totals.index(highest_hit) + 1 + _MOST_TOTALS // 2][-_MOST_TOTALS:]

    def cell(play: ChartCell | None) -> Cell:
        return (
            Tinted("*" * play.has_exceptions + play.action[0].upper(), play.action) if play else ""
        )

    mixed = ", M mix" * any(play.action == "mix" for _, play in plays)
    starred = ", * has exceptions" * any(play.has_exceptions for _, play in plays)
    cells = [[cell(kind.get(total)) for total in totals] for kind in chart.plays.values()]
    return CellGrid(
        list(chart.plays), list(map(str, totals)), cells, key=f"H hit, S stand{mixed}{starred}."
    )
