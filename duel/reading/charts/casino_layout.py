"""Finds the rows of a strategy chart in a file, under however many headers and headings."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.errors import DuelError, quoted
from duel.reading.charts.casino_cells import (
    code_of,
    column_name,
    is_card,
    rows_named,
    section_name,
    stated_kind,
    tidy,
    unreadable_hand,
)
from duel.reading.tables.files import read_file, sheets_of
from duel.reading.tables.records import is_json, nested_objects
from duel.reading.tables.separated import ANY_SEPARATOR, WHOLE_LINES, stretch
from duel.reading.tables.sheet import HEADER_WITHIN, Rows, Sheet, column_key
from duel.reading.tables.text import FilePath, Text, at_line, refusal

MAX_CHART_BYTES = 2_000_000
MAX_CHART_ROWS = 2_000

_MOST = 5  # of a row's cells: with so many columns it is a header, and with so many codes a hand
_HAND_COLUMNS = ("hand", "hands", "player", "playerhand", "yourhand", "total", "playertotal")
_WORD = re.compile(r"[^\s│┃║]+")
_EXPOSED_WORD = re.compile(r"(?:(?:hard|soft) (?=[0-9]))?[^\s│┃║]+", re.IGNORECASE)


class ChartLine(NamedTuple):
    """One line of a chart as it is written, with the rows that its label stands for."""

    source: str  # the file, and perhaps its sheet
    line: int
    rows: list[str]  # of ROWS
    section: str
    cells: list[tuple[str, str]]  # each column's name, and the text under it


def written_rows(path: FilePath, rules: Rules) -> Iterator[ChartLine]:
    """Yield the lines of every sheet with a header: hard, soft and pairs may each have a sheet."""
    file = read_file(path, MAX_CHART_BYTES)
    sheets = sheets_of(file, partial(_sample, rules))
    charts = [sheet for sheet in sheets if _has_header(sheet, rules)]
    if isinstance(file, Text) and is_json(file):
        charts = _nested(file) or charts
    if not charts:
        names = column_names(rules)
        raise refusal(
            file.source,
            f"it has no header row that names the dealer's {'hands' if rules.exposed else 'cards'}"
            f', like "hand,{names[0]},{names[1]},...,{names[-1]}"',
        )
    for sheet in charts:
        layout = _Layout(rules, sheet.source, sheet.separator)
        for count, (line, cells) in enumerate(_filled_rows(sheet, rules)):
            try:
                if count >= MAX_CHART_ROWS:
                    raise DuelError(f"A chart may have {MAX_CHART_ROWS:,} rows at most.")
                written = layout.read(line, cells)
            except DuelError as error:
                raise at_line(layout.source, line, error) from None
            if written:
                yield written


def _nested(text: Text) -> list[Sheet]:
    """JSON that goes from section to hand to column, as `duel casino chart --json` prints it."""
    rows: list[tuple[int, list[str]]] = []
    for line, (section, hand), members in nested_objects(text, 2):
        if section_name(tidy(section)):
            rows.append((line, [section, *(column for column, _ in members)]))
            rows.append((line, [hand, *(code for _, code in members)]))
    return [Sheet(text.source, rows.__iter__)] if rows else []


def _filled_rows(sheet: Sheet, rules: Rules) -> Rows:
    word = _EXPOSED_WORD if rules.exposed else _WORD
    for line, cells in sheet.rows():
        if sheet.separator == WHOLE_LINES:
            cells = word.findall("".join(cells))
        if any(cells := [cell and tidy(cell) for cell in cells]):
            yield line, cells


def _sample(rules: Rules, lines: list[str]) -> str:
    """Return the dealer's cards as they stand in the first header among these lines of text."""
    for line in lines:
        cells = ANY_SEPARATOR.split(line.replace('"', ""))
        if _header_columns([tidy(cell) for cell in cells], rules):
            return stretch(line, lambda cell: column_name(tidy(cell), rules))
    return ""


def _has_header(sheet: Sheet, rules: Rules) -> bool:
    rows = islice(_filled_rows(sheet, rules), HEADER_WITHIN)
    return any(_header_columns(cells, rules) for _, cells in rows)


def _header_columns(cells: list[str], rules: Rules, fewest: int = _MOST) -> dict[int, str]:
    """Return the dealer's card at each place, or nothing if this row is no header."""
    named = enumerate(map(partial(column_name, rules=rules), cells))
    columns = {place: name for place, name in named if name}
    return columns if len(set(columns.values())) >= fewest else {}


class _Layout:
    """Reads a sheet from the top, remembering the header and the heading last seen."""

    def __init__(self, rules: Rules, source: str, separator: str | None) -> None:
        self.rules, self.source, self.separator = rules, source, separator
        self.header: list[str] = []
        self.columns: dict[int, str] = {}
        self.section = "hard"

    def read(self, line: int, cells: list[str]) -> ChartLine | None:
        """Return a line of actions; or None for a header, a heading, a title or a key."""
        if re.match(r"#|//", cells[0]) and not _header_columns(cells, self.rules):
            self._take_heading(cells)
            return None
        codes = sum(bool(code_of(cell, self.rules)) for cell in cells[1:])
        # A table of surrenders often has only the last few columns.
        few = not codes and "surrender" in (self.section, section_name(cells[0]))
        if columns := _header_columns(cells, self.rules, 2 if few else _MOST):
            self._take_header(cells, columns)
            return None
        if self._take_heading(cells) or (
            not self.columns and codes < len(column_names(self.rules))
        ):
            return None
        if not self.columns:
            raise DuelError("This row comes before the header that names the dealer's cards.")
        label, texts, surplus = (self._spaced if self.separator == WHOLE_LINES else self._cut)(
            cells
        )
        surrenders = self.section == "surrender"
        rows = rows_named(label, "hard" if surrenders else self.section)
        if not rows:
            actions = [code_of(text, self.rules) for text in filter(None, texts)]
            if sum(map(bool, actions)) > _MOST or (any(actions) and label[:1].isdigit()):
                raise unreadable_hand(label)
            return None
        if surplus or len(texts) != len(self.columns):
            raise DuelError(
                f"This row has {len(texts) + surplus} actions, but the header has "
                f"{len(self.columns)} columns."
            )
        if not surrenders:
            self._check_complete()
            self.section = stated_kind(label) or self.section
        under = list(zip(self.columns.values(), texts, strict=True))
        return ChartLine(self.source, line, rows, self.section, under)

    def _take_heading(self, cells: list[str]) -> bool:
        """Enter the section that this row is a heading of, and return whether it is one."""
        filled = list(dict.fromkeys(filter(None, cells)))
        section = section_name(" ".join(filled))
        if not section and len(filled) == 2 and filled[1].startswith("dealer"):
            section = section_name(filled[0])
        self.section = section or self.section
        return bool(section)

    def _take_header(self, cells: list[str], columns: dict[int, str]) -> None:
        wanted, given = column_names(self.rules), [cells[place] for place in columns]
        self._take_heading(cells[: min(columns)])
        missing = [name for name in wanted if name not in columns.values()]
        if missing and self.section != "surrender":
            raise DuelError(
                f"The header has no column for the dealer's {missing[0]}. These rules need "
                f"{wanted[0]} to {wanted[-1]}."
            )
        if twice := [text for text in given if given.count(text) > 1]:
            raise DuelError(
                f"The header has {quoted(twice[0])} twice. If charts stand side by side, put them "
                "one under another."
            )
        if min(columns) == 0 and not any(column_key(cell) in _HAND_COLUMNS for cell in cells):
            # The header has no cell for the corner.
            cells, columns = ["", *cells], {place + 1: name for place, name in columns.items()}
        self.header, self.columns = cells, columns

    def _check_complete(self) -> None:
        if not set(column_names(self.rules)).issubset(self.columns.values()):
            raise DuelError("This section needs a header of its own, with all the columns.")

    def _spaced(self, words: list[str]) -> tuple[str, list[str], int]:
        """The label and the actions of a row that only spaces divide."""
        first = next(
            (at for at, word in enumerate(words) if at and code_of(word, self.rules)), len(words)
        )
        return " ".join(words[:first]), words[first:], 0

    def _cut(self, cells: list[str]) -> tuple[str, list[str], int]:
        """The label, the actions, and how many more actions stand under no column."""
        first, width = min(self.columns), len(self.header)
        cells = cells + [""] * (width + 1 - len(cells))
        if self.separator == "," and first and is_card(cells[first].rstrip("+")):
            cells[first - 1 : first + 1] = [f"{cells[first - 1]},{cells[first]}"]  # A,7 unquoted
        others = [at for at in range(len(cells)) if at not in self.columns]
        named = [at for at in others if at < width and column_key(self.header[at]) in _HAND_COLUMNS]
        kinds = [at for at in others if at < first and section_name(cells[at])]
        places = named[:1] or [at for at in range(first) if at not in kinds and cells[at]][-1:]
        for at in kinds:
            self._take_heading([cells[at]])
        unnamed = (at for at in others if at > first and not any(self.header[at : at + 1]))
        # After a gap may come a key to the codes.
        surplus = sum(
            bool(code_of(cells[at], self.rules)) for at in unnamed if at - 1 in self.columns
        )
        return "".join(cells[at] for at in places), [cells[at] for at in self.columns], surplus
