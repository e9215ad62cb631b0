"""Finds a table of numbers in a sheet, with or without names along its sides."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.basics.numbers import exact_number, local_number
from duel.errors import DuelError, quoted
from duel.reading.cells import plain
from duel.reading.payoffs.cells import (
    MAX_SIDE,
    PayoffTable,
    check_size,
    in_range,
    named_grid,
    side_names,
)
from duel.reading.tables.files import File, sheets_of
from duel.reading.tables.separated import SEPARATORS, WHOLE_LINES, stretch
from duel.reading.tables.sheet import HEADER_WITHIN, Rows, Sheet
from duel.reading.tables.text import at_line, refusal

_WORD = re.compile(rf'[^{SEPARATORS}\s"%]+')
_COMMENT = re.compile(r"#[#\s]|#$|//|sep=")
_CORNER = re.compile(
    r"|edge|win|draw|loss|names?|strateg(y|ies)|rows?|payoffs?|player|limit|index|unnamed: 0"
    r"|.*(\\|[a-z0-9]{2} ?/ ?[a-z][a-z0-9]| vs?\.? ).*"
)
_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
# The apostrophe that keeps a formula as text.
_GUARD = re.compile(r"^'(?=['#]|//| *[-=+@\t])|(?<=;)'(?='| *[-=+@])")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3} ?%?")
_HOW_TO_NAME = 'If there are names, give them to rows and columns, with "name" at the top left.'


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_layout(file: File) -> PayoffTable:
    """Return the table of numbers in the first sheet that has one, with notes on what was left."""
    sheets = sheets_of(file, _sample)
    filled = [each for each in sheets if _holds_numbers(each)] or sheets[:1]
    if not filled or (len(filled) > 1 and filled[0].start is not None):
        raise refusal(file.source, "it does not hold just one table")
    sheet, source, notes = filled[0], filled[0].source, []
    if len(filled) > 1:
        notes.append(f"Only the first of {len(filled)} sheets with numbers was read.")
    header, body = _split(source, _filled_rows(source, sheet), notes)
    header, named_rows = _find_names(source, header, body)
    cells = _numbers(source, body, named_rows, sheet.separator)
    columns = _names(source, "column", header.cells[named_rows:], header.line) if header else None
    rows = _names(source, "row", [r.cells[0] for r in body], body[-1].line) if named_rows else None
    unnamed = " and ".join(side for side, n in (("rows", rows), ("columns", columns)) if not n)
    if unnamed:
        notes.append(f"The {unnamed} have no names in the file, so they are numbered from 1.")
    try:
        check_size(*cells.shape)
    except DuelError as error:
        raise DuelError(f"{source}: {error}") from None
    return PayoffTable(named_grid(cells, rows, columns), tuple(notes))


@lru_cache(maxsize=4096)
def _value(cell: str) -> Fraction | None:
    """Return the number in a cell, taking 1,250 for a decimal; or None."""
    number = exact_number(cell)
    return local_number(plain(cell), most=0) if number is None else number


def _is_number(cell: str) -> bool:
    return _value(cell) is not None


def _has_numbers(cells: Sequence[str]) -> bool:
    return any(map(_is_number, cells))


def _all_numbers(cells: Sequence[str]) -> bool:
    return all(map(_is_number, cells))


def _cut(sheet: Sheet) -> Rows:
    for line, cells in sheet.rows():
        spaced = sheet.separator == WHOLE_LINES
        yield (
            line,
            " ".join(cells).split() if spaced else [c.replace("\xa0", " ").strip() for c in cells],
        )


def _sample(lines: list[str]) -> str:
    """Return the numbers of a typical row of the table, or "" if only spaces stand between them."""

    rows = [(size, line) for line in lines if (size := _numbers_at_end(line))]
    if not rows:
        return ""
    typical = sorted(rows)[len(rows) * 2 // 3][0]  # a title or a note ends in fewer numbers
    alike = [line for size, line in rows if size == typical]
    line = alike[len(alike) // 2]
    words = line.split()[1:]
    spaced = _all_numbers(words) and all(word == word.strip(",") for word in words)
    if spaced and "\t" not in line and (len(words) > 1 or (words and "," not in words[0])):
        return ""
    return stretch(line, _is_number)


def _numbers_at_end(line: str) -> int:
    words = [] if _COMMENT.match(line) else _WORD.findall(line)[-50:]
    return len(list(takewhile(_is_number, reversed(words))))


def _holds_numbers(sheet: Sheet) -> bool:
    with suppress(DuelError):  # a damaged sheet need not be the one with the table
        rows = islice(_cut(sheet), HEADER_WITHIN)
        return any(_has_numbers(row[1:50]) and not _COMMENT.match(row[0]) for _, row in rows)
    return False


def _filled_rows(source: str, sheet: Sheet) -> list[_Row]:
    rows = []
    for line, cells in _cut(sheet):
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _COMMENT.match(cells[0]):
            rows.append(_Row(line, cells))
            try:  # with room for titles and margins; the exact check comes later
                check_size(len(rows) - HEADER_WITHIN, len(cells) - MAX_SIDE)
            except DuelError as error:
                raise at_line(source, line, error) from None
    return rows


def _split(source: str, rows: list[_Row], notes: list[str]) -> tuple[_Row | None, list[_Row]]:
    """The row of words above the numbers, and the rows of numbers, without titles or margins."""
    numeric = [at for at, row in enumerate(rows) if _has_numbers(row.cells[1:])]
    numeric = numeric or [at for at, row in enumerate(rows) if _has_numbers(row.cells)]
    if not numeric:
        raise refusal(source, "it holds no table of numbers")
    start, end = numeric[0], numeric[-1] + 1
    while start and _all_numbers(rows[start - 1].cells):  # too short a row is not a title
        start -= 1
    while end < len(rows) and (
        rows[end].line == rows[end - 1].line + 1 or _has_numbers(rows[end].cells)
    ):
        end += 1  # only a gap sets a note apart from a row that lacks its numbers
    margin = min(next(at for at, cell in enumerate(r.cells) if cell) for r in rows[start:end])
    body = [_Row(line, cells[margin:]) for line, cells in rows[start:end]]
    width, header = len(body[-1].cells), None
    if start:
        above = _Row(rows[start - 1].line, rows[start - 1].cells[margin:])
        filled = sum(map(bool, above.cells))
        own_corner = _CORNER.fullmatch(plain(body[0].cells[0])) and len(body) > 1
        if own_corner and (filled < width - 1 or not body[0].cells[0] or filled == 1):
            pass  # a title, above names that are numbers
        elif len(above.cells) == width - 1 > 1 and filled == width - 1:
            if not _has_numbers([row.cells[0] for row in body]):  # as R writes it: no corner
                header = _Row(above.line, ["", *above.cells])
        elif filled > 1 or len(above.cells) == width:
            header = above
    for line, cells in (*rows[: start - bool(header)], *rows[end:]):
        if sum(map(bool, cells)) > 1:
            notes.append(f"Line {line} was taken for a title or a note, and left out.")
    model = header or body[0]
    for line, cells in body:
        if len(cells) != len(model.cells):
            hint = " Put quotation marks around a number with a decimal comma."
            raise at_line(
                source,
                line,
                f"This row ends at cell {len(cells)}, and line {model.line} at cell "
                f"{len(model.cells)}.{hint * (len(cells) > len(model.cells))}",
            )
    return header, body


def _find_names(source: str, header: _Row | None, body: list[_Row]) -> tuple[_Row | None, bool]:
    """The header, taken out of `body` if it is there, and whether the first column is names."""
    top = header or body[0]
    corner, *across = top.cells
    below = body if header else body[1:]
    down, inner = [row.cells[0] for row in below], [row.cells[1:] for row in below]
    if not across or not below:
        return header, bool(across) and _value(corner) is None and not header
    if not corner and not header and _like_payoffs(across, down):
        message = (
            'The top left cell is empty. Fill in its payoff, or write "name" if these are names.'
        )
        raise at_line(source, top.line, message)
    if _value(corner) is None and (
        _CORNER.fullmatch(plain(corner))
        or (sorted(across) == sorted(down) and len(set(down)) == len(down))
        or (_rising(down) and _rising(across))
    ):
        return header or body.pop(0), True
    named_rows = not _has_numbers(down) and _value(corner) is None
    if not header and _like_names(top.cells[named_rows:], [r.cells[named_rows:] for r in below]):
        raise at_line(source, top.line, f"Is this row names or payoffs? {_HOW_TO_NAME}")
    if not named_rows and _like_names([r.cells[0] for r in body], [r.cells[1:] for r in body]):
        raise at_line(source, top.line, f"Is the first column names or payoffs? {_HOW_TO_NAME}")
    if not header and _like_names(across, inner) and _like_names(down, inner):
        raise at_line(source, top.line, f"Is this row names or payoffs? {_HOW_TO_NAME}")
    return header, named_rows


def _like_payoffs(across: list[str], down: list[str]) -> bool:
    """Whether the edges of a table are numbers that nobody would use as names."""
    if not _all_numbers(across + down) or across == down or all(map(str.isdigit, across + down)):
        return False
    sides = [[_value(cell) or 0 for cell in side] for side in (across, down)]
    return not all(len(side) > 1 and all(a < b for a, b in pairwise(side)) for side in sides)


def _rising(cells: Sequence[str]) -> list[int]:
    """Whole numbers in rising order, as limits and row numbers are; or else nothing."""
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    rising = len(numbers) == len(cells) > 1 and all(a < b for a, b in pairwise(numbers))
    return numbers if rising else []


def _like_names(cells: Sequence[str], rest: list[list[str]]) -> bool:
    """Whether a line of numbers stands out from the rest of the table as labels would."""
    if not (labels := _rising(cells)):
        return False
    others = [_value(cell) or Fraction() for row in rest for cell in row]
    broken = any(number.denominator > 1 for number in others)
    counting = labels[-1] - labels[0] == len(labels) - 1 > 1
    if counting and (broken or len(rest) == len(rest[0]) == len(labels)):
        return True
    return labels[0] > max(map(abs, others)) and (broken or counting)


def _numbers(source: str, body: list[_Row], skip: int, separator: str | None) -> Array:
    """Return the payoffs. 1.250 is a decimal where programs write it so, or other cells agree."""
    written = {cell: plain(cell) for row in body for cell in row.cells[skip:]}
    doubtful = {cell: m[1] for cell, text in written.items() if (m := _THOUSANDS.fullmatch(text))}
    clear = (text for cell, text in written.items() if doubtful and cell not in doubtful)
    marks = {m[1] for text in clear if (m := re.fullmatch(r"[-+]?[0-9]*([.,])[^.,]+", text))}
    if separator not in (";", "\t") and "," not in marks:
        marks.add(".")
    table = np.empty((len(body), len(body[0].cells) - skip), dtype=object)
    for row, (line, cells) in enumerate(body):
        for column, cell in enumerate(cells[skip:]):
            try:
                if not cell:
                    raise DuelError("It is empty. Every pairing needs a number.")
                unsettled = cell in doubtful and marks != {doubtful[cell]}
                number = local_number(written[cell]) if unsettled else _value(cell)
                if number is None:
                    raise DuelError(f"Cannot read {quoted(cell)} as a number.")
                table[row, column] = in_range(number)
            except DuelError as error:
                hint = f" {_HOW_TO_NAME}" * (_value(cell) is None and not row * column)
                message = f"Cell {column + skip + 1}: {error}{hint}"
                raise at_line(source, line, message) from None
    return table


def _names(source: str, side: str, cells: list[str], line: int) -> tuple[str, ...]:
    if len(cells) > 1 and plain(cells[-1]) in _SUMMARIES:
        message = f"The {side} {quoted(cells[-1])} looks like a summary. Remove or rename it."
        raise at_line(source, line, message)
    try:
        return side_names((_GUARD.sub("", cell) for cell in cells), len(cells), side)
    except DuelError as error:
        raise DuelError(f"{source}: {error}") from None
