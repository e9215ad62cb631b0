"""Chooses the sheet that holds a payoff table, and cuts it into rows of cells."""

import csv
import json
import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from duel.core.errors import DuelError
from duel.reading.payoffs.brackets import bracketed_sheet
from duel.reading.payoffs.cells import MAX_SIDE, check_size
from duel.reading.payoffs.written import all_numbers, has_numbers, is_garbled, is_number
from duel.reading.tables.files import File, sheets_of
from duel.reading.tables.records import is_json
from duel.reading.tables.separated import SEPARATORS, WHOLE_LINES
from duel.reading.tables.sheet import COMMENT_LINE, HEADER_WITHIN, Rows, Sheet
from duel.reading.tables.text import Text, at_line, refusal

_COMMENT = re.compile(r"#[#\s]|#$|//|sep=")
_UPRIGHTS = re.compile("[│┃║]")
_RULE = re.compile(r"(?=.*(?:--|==|__|[─━═]))[-=_+:|\s\u2500-\u257f]+")
_ENOUGH = 50  # cells of a row that show what kind of row it is


class PayoffRow(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end


def choose_sheet(file: File, notes: list[str]) -> Sheet:
    """Return the first sheet that has numbers."""
    if isinstance(file, Text):
        text = file.lines().read()
        if not (is_json(file) and _parses(text)):
            if sheet := bracketed_sheet(file.source, text, notes):
                return sheet
            file = Text(file.source, _UPRIGHTS.sub("|", text).encode(), "utf-8")
    sheets = sheets_of(file, _sample)
    filled = [each for each in sheets if _may_hold_numbers(each)] or sheets[:1]
    if not filled or (len(filled) > 1 and filled[0].start is not None):
        raise refusal(file.source, "it does not hold just one table")
    if len(filled) > 1:
        notes.append(f"Only the first of {len(filled)} sheets with numbers was read.")
    return filled[0]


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


def _sample(lines: list[str]) -> str:
    """Return a row with the separator that makes rows of numbers of the most lines."""
    lines = [line.strip("\n") for line in lines if not _COMMENT.match(line)]
    best = max((*SEPARATORS, " "), key=lambda separator: _fit(lines, separator))
    return f"0{best}0" if any(_fit(lines, best)) else ""


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """Return how many lines this separator cuts cleanly into numbers, and how many at all."""
    clean = numeric = 0
    for line in lines:
        if separator == " ":
            cells = line.split()
        else:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if separator == "|":
            cells = [word for cell in cells for word in (cell.split() if cells[1:] else ()) or [""]]
        cells = cells[:_ENOUGH]
        if has_numbers(cells[1:]) and (separator != " " or all_numbers(cells[1:3])):
            numeric += 1
            clean += not any(map(is_garbled, cells))
    return clean, numeric


def _may_hold_numbers(sheet: Sheet) -> bool:
    try:
        rows = islice(_cut(sheet), HEADER_WITHIN)
        return any(has_numbers(row[1:_ENOUGH]) and not _COMMENT.match(row[0]) for _, row in rows)
    except DuelError:  # to pass over it would be to solve some other table
        return True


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
