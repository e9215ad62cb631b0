"""The shape of a payoff table in a file, and its rows of cells."""

import csv
import json
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse, islice
from typing import NamedTuple

from duel.core.errors import DuelError
from duel.reading.payoffs.cells import (
    MAX_SIDE,
    all_numbers,
    check_size,
    has_numbers,
    is_garbled,
    is_number,
    pieces,
)
from duel.reading.tables.records import is_json
from duel.reading.tables.search import FITS, File, FoundTable, Result, Shape
from duel.reading.tables.sheet import (
    COMMENT_LINE,
    HEADER_WITHIN,
    WHOLE_LINES,
    Rows,
    Sheet,
)
from duel.reading.tables.text import Text, at_line

_COMMENT = re.compile(r"#[#\s]|#$|//|sep=")
_UPRIGHTS = re.compile("[│┃║]")
_RULE = re.compile(r"(?=.*(?:--|==|__|[─━═]))[-=_+:|\s\u2500-\u257f]+")
_ENOUGH = 50  # cells of a row that show what kind of row it is

_CODE_COMMENT = re.compile(
    r"(?<!\S)(#|//).*|^\.\.\. ", re.MULTILINE
)  # or the prompt of a second line
_FRACTION = re.compile(r"\b(?:Fraction|Rational)\( *(-?[0-9]+) *, *([0-9]+) *\)")
_SCALAR = re.compile(r"\b(?:np\.(?:float|int)[0-9]+|Fraction|Decimal)\(([^(),\n]*)\)")
_INSIDE = r"[^][(){}]*+"
_ROW = re.compile(rf"[\[({{]({_INSIDE})[])}}]")
_NESTED = re.compile(rf"[\[({{]\s*+(?:{_ROW.pattern}[\s,]*+(?:\.\.\.[\s,]*+)?)++[])}}]")
_STACKED = re.compile(rf"(?:^[ \t]*+\[{_INSIDE}\],?[ \t]*+(?:\n|\Z)){{2,}}+", re.MULTILINE)
_FLAT = re.compile(rf"(?:^|=) *\[({_INSIDE})\]", re.MULTILINE)  # as MATLAB has it: [3 -1; -1 3]
# What may stand around the table without changing its numbers.
_WRAPPER = r"(?:\w+\.)*(?i:(?:as)?array|mat|matrix|tensor|dataframe|game|print)"
_BEFORE = re.compile(
    rf"(?:(?:\A|\n)[ \t]*(?:>>> |return )?|(?:[=:]|<-)\s*)(?:{_WRAPPER}\s*\(\s*)*\Z"
)
_AFTER = re.compile(r"(?:\s*(?:,[^()]*)?\))*[ \t;]*(?:\n|\Z)")
_SIMPLE_CALL = re.compile(rf"\(\s*{_ROW.pattern}\s*\)")
_NEAR = 300  # characters before a table that are enough to show what is done to it


class PayoffRow(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end


class Numbers(Shape[Result]):
    """The first sheet that has numbers. `reader` gets it, with notes on what was left out."""

    name = "table of payoffs"
    missing = "it holds no table of numbers"

    def __init__(self, reader: Callable[[Sheet, list[str]], Result]) -> None:
        self.reader, self.notes = reader, list[str]()

    def sheets(self, file: File) -> list[Sheet]:
        if isinstance(file, Text):
            text = file.lines().read()
            if not (is_json(file) and _parses(text)):
                if sheet := _bracketed_sheet(file.source, text, self.notes):
                    return [sheet]
                file = Text(file.source, _UPRIGHTS.sub("|", text).encode(), "utf-8")
        return super().sheets(file)

    def separator_score(self, lines: list[str], separator: str) -> tuple[int, int]:
        """Return how many lines this separator cuts cleanly into numbers, and how many at all."""
        clean = numeric = 0
        spaced = separator == WHOLE_LINES
        for line in filterfalse(_COMMENT.match, lines):
            if spaced:
                cells = line.split()
            else:
                cells = next(
                    csv.reader([line.strip("\n")], delimiter=separator, skipinitialspace=True)
                )
            if separator == "|":
                cells = [
                    word for cell in cells for word in (cell.split() if cells[1:] else ()) or [""]
                ]
            cells = cells[:_ENOUGH]
            payoff_first = len(cells) > 2 and not spaced and is_number(cells[0])  # then its pairing
            if payoff_first or (has_numbers(cells[1:]) and (not spaced or all_numbers(cells[1:3]))):
                numeric += 1
                clean += not any(map(is_garbled, cells))
        return clean, numeric

    def find(self, sheet: Sheet) -> FoundTable:
        with suppress(DuelError):  # to pass over a damaged sheet would be to solve some other table
            rows = (row for _, row in islice(_cut(sheet), HEADER_WITHIN))
            if not any(has_numbers(row[1:_ENOUGH]) and not _COMMENT.match(row[0]) for row in rows):
                return FoundTable(sheet, 1)  # a single column may yet be a table
        return FoundTable(sheet, FITS)

    def rivals(self, first: FoundTable, others: list[FoundTable]) -> list[FoundTable]:
        """A workbook has a first sheet, but the tables in JSON have no such order."""
        return [] if first.sheet.start is None else others

    def read(self, file: File, tables: list[FoundTable]) -> Result:
        if len(tables) > 1 and tables[0].score == FITS:
            self.notes.append(f"Only the first of {len(tables)} sheets with numbers was read.")
        return self.reader(tables[0].sheet, self.notes)


def filled_rows(sheet: Sheet) -> list[PayoffRow]:
    """Return the rows that are not blank, comments or ruled lines."""
    rows = []
    for line, cells in _cut(sheet):
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _COMMENT.match(cells[0]) and not _RULE.fullmatch(" ".join(cells)):
            rows.append(PayoffRow(line, cells))
            try:  # with room for titles, margins and a row for each pairing; checked again later
                check_size((len(rows) - HEADER_WITHIN) // MAX_SIDE, len(cells) - MAX_SIDE)
            except DuelError as error:
                raise at_line(sheet.source, line, error) from None
    return _open_panels(sheet.source, rows) if sheet.separator == "|" else rows


def _parses(text: str) -> bool:
    """Whether the text starts with a whole value of JSON."""
    with suppress(ValueError, RecursionError):
        json.JSONDecoder(parse_int=len).raw_decode(COMMENT_LINE.sub("", text).lstrip())
        return True
    return False


def _cut(sheet: Sheet) -> Rows:
    for line, cells in sheet.rows():
        if sheet.separator == WHOLE_LINES:
            yield line, " ".join(cells).split()
        else:
            yield line, [cell.replace("\xa0", " ").strip() for cell in cells]


def _open_panels(source: str, rows: list[PayoffRow]) -> list[PayoffRow]:
    """Where upright rules set off groups of columns, cut each group at its spaces."""
    widths = {
        at: len(words)
        for _, cells in rows
        for at, cell in enumerate(cells)
        if cells[1:] and (words := cell.split())[1:] and all_numbers(words)
        if "/" in cell or not is_number(cell)  # 1 000 is one number, and here 1 1/2 is two
    }
    opened = []
    for line, cells in rows:
        cut = []
        for at, cell in enumerate(cells):
            if at not in widths or not cells[1:]:
                cut.append(cell)
                continue
            ways = (cell.split(), re.split(r"\s{2,}", cell))  # a name may have a space in it
            words = next((way for way in ways if len(way) == widths[at]), [cell])
            if len(words) == 1 and has_numbers(cell.split()):
                message = f"Cell {at + 1} should hold {widths[at]} numbers, as it does elsewhere."
                raise at_line(source, line, message)
            cut += words
        opened.append(PayoffRow(line, cut))
    return opened


def _bracketed_sheet(source: str, text: str, notes: list[str]) -> Sheet | None:
    """Return the one table in brackets, as NumPy prints it or a program has it. No code is run."""
    text = _SCALAR.sub(r"\1", _FRACTION.sub(r"\1/\2", _CODE_COMMENT.sub("", text)))
    tables = _tables(text)
    if not tables:
        return None
    start, end, rows = tables[0]
    line = text.count("\n", 0, start) + 1
    if len(tables) > 1:
        message = "A second table starts here. Keep only that of the first player's gains."
        raise at_line(source, text.count("\n", 0, tables[1][0]) + 1, message)
    if "..." in text[start:end]:
        message = "The table was printed with ... in place of some cells. Write it with np.savetxt."
        raise at_line(source, line, message)
    before = re.sub(r"(\(|\\)\s+", r"\1", text[max(start - _NEAR, 0) : start])  # join its lines
    if not _BEFORE.search(before.replace("\\", "")) or not _AFTER.match(text, end):
        message = "The table is part of a longer expression, and no code is run. Give it alone."
        raise at_line(source, line, message)
    if "\n" in text[:start].lstrip() or "\n" in text[end:].rstrip():
        notes.append(f"Only the table that starts on line {line} was read; no code was run.")
    commas = "," in text[start:end]
    cut = []
    for at, row in rows:
        line, start = line + text.count("\n", start, at), at
        cells = row.split(",") if commas else row.split()
        cut.append((line, [" ".join(cell.split()).strip("'\"") for cell in cells]))
    return Sheet(source, lambda: iter(cut), ",")


def _tables(text: str) -> list[tuple[int, int, list[tuple[int, str]]]]:
    """Return each table's start and end, and where each of its rows starts, with its text."""
    for shape in (_NESTED, _STACKED, _FLAT):
        tables = []
        for found in shape.finditer(text):
            start, end = found.start(), found.start() + len(found[0].rstrip())
            if shape is _FLAT:
                start = found.start(1) - 1
                lines = re.compile(r"[^;\s][^;\n]*").finditer(text, *found.span(1))
                rows = [(row.start(), row[0]) for row in lines]
            else:
                rows = [(row.start(), row[1]) for row in _ROW.finditer(text, start, end)]
            is_list = len(rows) < 2 if shape is _FLAT else _SIMPLE_CALL.fullmatch(found[0])
            if rows and not is_list and has_numbers(pieces(rows[-1][1])):
                tables.append((start, end, rows))
        if tables:
            return tables
    return []
