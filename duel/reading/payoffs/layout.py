"""Reads a table of numbers in a sheet, with or without names along its sides."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from duel.core.errors import DuelError
from duel.reading.cells import plain
from duel.reading.payoffs.block import CORNER, find_block, rising
from duel.reading.payoffs.cells import PayoffTable, check_size, named_grid
from duel.reading.payoffs.pairings import read_pairings
from duel.reading.payoffs.rows import PayoffRow, choose_sheet, filled_rows
from duel.reading.payoffs.sums import without_sums
from duel.reading.payoffs.written import CURRENCY, all_numbers, has_numbers, is_number, value
from duel.reading.tables.files import File
from duel.reading.tables.text import at_line

# The apostrophe that keeps a formula as text.
_GUARD = re.compile(r"^'(?=['#]|//| *[-=+@\t])|(?<=;)'(?='| *[-=+@])")
_HOW_TO_NAME = 'If there are names, give them to rows and columns, with "name" at the top left.'


def read_layout(file: File) -> PayoffTable:
    """Return the table of numbers in the first sheet that has one, with notes on what was left."""
    notes: list[str] = []
    sheet = choose_sheet(file, notes)
    filled = filled_rows(sheet)
    if listed := read_pairings(sheet, filled, notes):
        return listed
    block = find_block(sheet, filled, notes)
    source = block.sheet.source
    header, named_rows = _find_names(source, block.header, block.body)
    cells = block.numbers(named_rows, _HOW_TO_NAME)
    columns = [_GUARD.sub("", cell) for cell in header.cells[named_rows:]] if header else None
    rows = [_GUARD.sub("", row.cells[0]) for row in block.body] if named_rows else None
    unnamed = " and ".join(side for side, n in (("rows", rows), ("columns", columns)) if not n)
    try:
        grid = without_sums(named_grid(cells, rows, columns), (bool(rows), bool(columns)), notes)
        check_size(*grid.array.shape)
    except DuelError as error:
        raise at_line(source, None, error) from None
    return PayoffTable(grid, tuple(notes), unnamed)


def _find_names(
    source: str, header: PayoffRow | None, body: list[PayoffRow]
) -> tuple[PayoffRow | None, bool]:
    """The header, taken out of `body` if it is there, and whether the first column is names."""
    top = header or body[0]
    corner, *across = top.cells
    below = body if header else body[1:]
    down, inner = [row.cells[0] for row in below], [row.cells[1:] for row in below]
    if not across or not below:
        return header, bool(across) and value(corner) is None and not header
    if not corner and not header and _like_payoffs(across, down):
        message = (
            'The top left cell is empty. Fill in its payoff, or write "name" if these are names.'
        )
        raise at_line(source, top.line, message)
    if value(corner) is None and (
        CORNER.fullmatch(plain(corner))
        or (sorted(across) == sorted(down) and len(set(down)) == len(down))
        or (rising(_before_words(down)) and rising(_before_words(across)))
    ):
        return header or body.pop(0), True
    named_rows = not has_numbers(down) and value(corner) is None
    if not header and _like_names(top.cells[named_rows:], [r.cells[named_rows:] for r in below]):
        raise at_line(source, top.line, f"Is this row names or payoffs? {_HOW_TO_NAME}")
    if not named_rows and _like_names([r.cells[0] for r in body], [r.cells[1:] for r in body]):
        raise at_line(source, top.line, f"Is the first column names or payoffs? {_HOW_TO_NAME}")
    if not header and _like_names(across, inner) and _like_names(down, inner):
        raise at_line(source, top.line, f"Is this row names or payoffs? {_HOW_TO_NAME}")
    return header, named_rows


def _before_words(names: list[str]) -> list[str]:
    """Return the names without the words at their end, such as "net" after a run of limits."""
    count = max((at + 1 for at, name in enumerate(names) if is_number(name)), default=0)
    return names[:count]


def _like_payoffs(across: list[str], down: list[str]) -> bool:
    """Whether the edges of a table are numbers that nobody would use as names."""
    if not all_numbers(across + down) or across == down or all(map(str.isdigit, across + down)):
        return False
    sides = [[value(cell) or 0 for cell in side] for side in (across, down)]
    return not all(len(side) > 1 and all(a < b for a, b in pairwise(side)) for side in sides)


def _like_names(cells: Sequence[str], rest: list[list[str]]) -> bool:
    """Whether a line of numbers stands out from the rest of the table as labels would."""
    others = [cell for row in rest for cell in row]
    counted = list(cells) == [f"({number + 1})" for number in range(max(len(cells), 2))]
    if counted and (len(cells) > 2 or any(plain(cell).startswith("-") for cell in others)):
        return True  # (1), (2) are not negative where other cells have a minus sign
    if others and all(map(CURRENCY.search, cells)) and not any(map(CURRENCY.search, others)):
        return all_numbers(cells)
    if not (labels := rising(cells)):
        return False
    numbers = [value(cell) or Fraction() for cell in others]
    broken = any(number.denominator > 1 for number in numbers)
    counting = labels[-1] - labels[0] == len(labels) - 1 > 1
    if counting and (broken or len(rest) == len(rest[0]) == len(labels)):
        return True
    return labels[0] > max(map(abs, numbers)) and (broken or counting)
