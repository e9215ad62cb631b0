"""Blocks as Markdown. Text is never read as markup."""

import re
from collections.abc import Iterator, Sequence

from duel.core.messages import Terms, worded
from duel.output.blocks import (
    Block,
    Blocks,
    Cell,
    CellGrid,
    Folded,
    Heading,
    Headline,
    Items,
    Notes,
    Paragraph,
    SideBySide,
    StandChart,
    Table,
    Tinted,
    Verbatim,
)
from duel.output.words.common import printable

_LIBRARY = Terms()


def to_markdown(blocks: Blocks, terms: Terms = _LIBRARY) -> str:
    parts = (part for block in blocks for part in _parts(block, terms))
    return "\n\n".join(filter(None, parts)) + "\n"


def _parts(block: Block, terms: Terms) -> Iterator[str]:
    match block:
        case Heading():
            yield f"## {_text(block.text, terms)}"
        case Headline():
            yield from (f"**{_text(line, terms)}**" for line in block.lines)
        case Paragraph() | Notes():
            yield from (_text(line, terms) for line in block.lines)
        case Items() if block:
            yield from [_text(block.lead, terms)] if block.lead else ()
            yield "\n".join(f"- {_text(line, terms)}" for line in block.lines)
        case Verbatim():
            yield "\n".join(f"    {printable(line)}" for line in block.lines)
        case Table():
            yield _text(block.caption, terms)
            rule = ["---" if at < block.left else "---:" for at in range(len(block.header))]
            header, *rows = ([_text(x, terms) for x in row] for row in (block.header, *block.rows))
            yield "\n".join(map(_row, (header, rule, *rows)))
            yield _text(block.key, terms)
        case CellGrid():
            yield from _parts(as_table(block), terms)
        case StandChart():
            plays = [
                [f"{kind} {total}".strip(), play.action + "*" * play.has_exceptions]
                for kind, totals in block.plays.items()
                for total, play in totals.items()
            ]
            yield from _parts(Table(["total", "play"], plays, left=2), terms)
        case Folded():
            yield to_markdown(block.blocks, terms).rstrip()
        case SideBySide():
            yield _text(block.caption, terms)
            yield from (to_markdown(column, terms).rstrip() for column in block.columns)


def as_table(grid: CellGrid) -> Table:
    """Return a grid as a table, with each row's name first and its margins last."""
    rows = [
        [name, *cells, *margins]
        for name, cells, *margins in zip(grid.rows, grid.cells, *grid.margins.values(), strict=True)
    ]
    header = [grid.corner, *grid.columns, *grid.margins]
    return Table(header, rows, caption=grid.caption, key=grid.key)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _text(cell: Cell, terms: Terms) -> str:
    text = cell.text if isinstance(cell, Tinted) else worded(cell, terms)
    return re.sub(r"[\\`*_\[\]<>|&~$!#]", r"\\\g<0>", printable(text))
