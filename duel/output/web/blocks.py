"""Blocks as HTML, for the report, the app and notebooks. Every piece of text is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from duel.core.messages import Command, Message, Setting, Terms, worded
from duel.output.blocks import (
    Block,
    Blocks,
    Cell,
    CellGrid,
    ChartCell,
    Folded,
    Heading,
    Headline,
    Heat,
    Items,
    Notes,
    Paragraph,
    SideBySide,
    StandChart,
    Table,
    Tinted,
    Verbatim,
)
from duel.output.markdown import as_table
from duel.output.words.common import printable

_MOST_IN_A_NOTEBOOK = 50  # rows, and columns
_COMMAND_ONLY = {"json", "save", "out", "plot", "show", "all_exceptions"}  # options
_MOST_TILES = 45  # totals; past that, a tile is a run of them
_LONG_HEADLINE = 110  # characters; a longer one is set smaller


def to_html(blocks: Blocks, terms: Terms) -> Markup:
    return Markup("\n").join(_html(block, terms) for block in blocks if block)


def notebook_html(blocks: Blocks) -> str:
    """Return blocks for a notebook, which has neither our scripts nor room for a long table."""
    # The classes stop a notebook from typesetting a name such as $5 or $6 as mathematics.
    content = to_html(map(_cut, blocks), _NotebookTerms())
    return str(_tag("div", content, kind="tex2jax_ignore mathjax_ignore"))


class _NotebookTerms(Terms):
    def offers(self, part: Setting | Command) -> bool:
        return part.name not in _COMMAND_ONLY


def _cut(block: Block) -> Block:
    most = _MOST_IN_A_NOTEBOOK
    match block:
        case Folded():
            return replace(block, blocks=list(map(_cut, block.blocks)))
        case SideBySide():
            return replace(block, columns=[list(map(_cut, each)) for each in block.columns])
        case CellGrid():
            return _cut(as_table(block))
        case StandChart():
            rows = [[name, *tile] for name, tiles in _tiles(block).items() for tile in _runs(tiles)]
            return _cut(Table(["", "total", "play"], rows, left=3))
        case Table():
            sizes = {"rows": len(block.rows), "columns": len(block.header) - 1}
            cut = [f"the first {most} of {n:,} {noun}" for noun, n in sizes.items() if n > most]
            return replace(
                block,
                header=block.header[: most + 1],
                rows=[row[: most + 1] for row in block.rows[:most]],
                bars=(),
                key=block.key + f" Showing {' and '.join(cut)}." * bool(cut),
            )
    return block


@dataclass(frozen=True)
class _CommandsAsCode(Terms):
    terms: Terms

    def offers(self, part: Setting | Command) -> bool:
        return self.terms.offers(part)

    def setting(self, name: str, value: object) -> str:
        return self.terms.setting(name, value)

    def command(self, command: Command) -> str:
        return code(self.terms.command(command))  # text that is added to markup is escaped


def code(line: str) -> Markup:
    """Return a line to type, which wraps only between its words."""
    return _tag("code", Markup(" ").join(_tag("span", word) for word in line.split()))


def _tag(name: str, *content: str, kind: str = "", **attributes: str) -> Markup:
    """Return an element of the class `kind`. Content that is not yet markup is escaped."""
    given = {"class": kind, **attributes}
    written = "".join(f' {key}="{escape(value)}"' for key, value in given.items() if value)
    return Markup(f"<{name}{written}>{''.join(map(escape, content))}</{name}>")


def _text(cell: Cell, terms: Terms) -> Markup:
    text = cell.text if isinstance(cell, Tinted) else cell
    if isinstance(text, Message):
        text = worded(text, _CommandsAsCode(terms))
    return Markup(printable(escape(text)))


def _paragraphs(lines: Iterable[str], terms: Terms, kind: str = "") -> Markup:
    texts = (_text(line, terms) for line in lines)
    return Markup("\n").join(_tag("p", text, kind=kind) for text in texts if text)


def _html(block: Block, terms: Terms) -> Markup:
    match block:
        case Heading():
            return _tag("h3", _text(block.text, terms))
        case Headline():
            is_long = sum(map(len, block.lines)) > _LONG_HEADLINE
            texts = (_tag("b", _text(line, terms)) for line in block.lines)
            return Markup("\n").join(_tag("p", x, kind="lead" + " long" * is_long) for x in texts)
        case Paragraph():
            return _paragraphs(block.lines, terms)
        case Items():
            items = (_tag("li", _text(line, terms)) for line in block.lines)
            return _paragraphs([block.lead] * bool(block.lead), terms) + _tag("ul", *items)
        case Notes():
            return _paragraphs(block.lines, terms, "notice")
        case Verbatim():
            return _tag("pre", Markup("\n").join(_text(line, terms) for line in block.lines))
        case Table():
            return _table(block, terms) + _paragraphs([block.key], terms, "muted")
        case CellGrid():
            if block.heat:
                return _heatmap(block, block.heat, terms)
            return _html(as_table(block), terms)
        case StandChart():
            return Markup().join(_tile_row(*each) for each in _tiles(block).items())
        case Folded():
            inside = to_html(block.blocks, terms)
            return _tag("details", _tag("summary", _text(block.summary, terms)), inside)
        case SideBySide():
            columns = (_tag("div", to_html(each, terms)) for each in block.columns)
            return _paragraphs([block.caption], terms) + _tag("div", *columns, kind="side-by-side")


def _table(table: Table, terms: Terms) -> Markup:
    is_centred = any(share < 0 for share in table.bars) or not any(table.bars)

    def line(cells: Sequence[Cell], bar: Sequence[float], is_header: bool = False) -> Markup:
        made = [
            _tag(
                "th" if cell != "" and (is_header or not at) else "td",
                _text(cell, terms),
                kind="figure" * (at >= table.left),
                scope=("col" if is_header else "row" * (not at)) * (cell != ""),
            )
            for at, cell in enumerate(cells)
        ]
        drawn = ("" if is_header else _bar(share, is_centred) for share in bar)
        made[table.left : table.left] = [_tag("td", each, kind="share") for each in drawn]
        return _tag("tr", *made)

    parts = [_tag("caption", _text(table.caption, terms))] if table.caption else []
    if any(table.header):
        parts.append(_tag("thead", line(table.header, table.bars[:1], is_header=True)))
    rows = (line(row, table.bars[at : at + 1]) for at, row in enumerate(table.rows))
    return _tag("div", _tag("table", *parts, _tag("tbody", *rows), kind="list"), kind="scroll")


def _bar(share: float, is_centred: bool) -> Markup:
    """Return a bar as a drawing, since the app forbids inline styles."""
    start, width = (0.5 + min(share, 0) / 2, abs(share) / 2) if is_centred else (0, share)
    kind = "loses" if share < 0 else "gains"
    bar = _tag("rect", kind=kind, x=f"{start:.1%}", width=f"{width:.1%}", height="100%", rx="3")
    return _tag("svg", bar, kind="centred" * is_centred, **{"aria-hidden": "true"})


def _heatmap(grid: CellGrid, heat: Heat, terms: Terms) -> Markup:
    """Return the data for `heatmap.js`, and for a page without scripts a table of each fact."""
    from duel.output.web.heatmap import heatmap  # which loads matplotlib

    data = heatmap(grid, heat)
    tables = []
    for at, label in enumerate(data["labels"]):
        cells = [[cell["facts"][at] for cell in row] for row in data["cells"]]
        table = _html(CellGrid(grid.rows, grid.columns, cells), terms)
        tables.append(
            _tag("details", _tag("summary", label), table, open="open" * (label == "Edge"))
        )
    data["title"] = printable(worded(grid.caption, terms))
    script = _tag("script", htmlsafe_json_dumps(data), type="application/json")
    drawn = _tag("div", script, _tag("noscript", *tables), kind="heatmap")
    return _paragraphs([grid.caption], terms) + drawn + _paragraphs([grid.key], terms, "muted")


def _tiles(chart: StandChart) -> dict[str, Mapping[float, ChartCell]]:
    return {f"{kind} totals".strip().capitalize(): plays for kind, plays in chart.plays.items()}


def _runs(plays: Mapping[float, ChartCell]) -> list[tuple[str, str]]:
    """Return each run of totals that are played alike, and its action."""
    runs = [(list(totals), play) for play, totals in groupby(plays, plays.__getitem__)]
    return [
        (f"{run[0]}{f'–{run[-1]}' * (len(run) > 1)}{'*' * play.has_exceptions}", play.action)
        for run, play in runs
    ]


def _tile_row(name: str, plays: Mapping[float, ChartCell]) -> Markup:
    runs = _runs(plays)
    if len(plays) <= _MOST_TILES:
        runs = [run for total, play in plays.items() for run in _runs({total: play})]
    tiles = (_tag("li", _tag("b", totals), f" {action}", kind=action) for totals, action in runs)
    return _tag("p", name, kind="label") + _tag("ul", *tiles, kind="tiles", **{"aria-label": name})
