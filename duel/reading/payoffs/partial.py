"""A table that may have blank cells, or only one triangle."""

import csv
import io
import os
import re
from typing import Any

import numpy as np

from duel.core.arrays import Grid
from duel.core.errors import DuelError
from duel.reading.cells import plain
from duel.reading.payoffs.cells import PayoffTable
from duel.reading.payoffs.layout import read_layout
from duel.reading.payoffs.pairings import pairings_in_memory, read_pairings
from duel.reading.payoffs.rows import PayoffRow, choose_sheet, filled_rows
from duel.reading.payoffs.table import MAX_TABLE_BYTES, payoffs_in, read_payoffs
from duel.reading.payoffs.written import BLANK, is_number
from duel.reading.tables.files import File, read_file
from duel.reading.tables.separated import WHOLE_LINES
from duel.reading.tables.text import Text


def read_partial(given: Any, hands: int) -> PayoffTable:
    """Return what `read_payoffs` does, with None in each blank cell, for so many hands a cell.

    It has no note on sides without names, as the caller names them.
    """
    if not isinstance(given, str | os.PathLike):
        if listed := pairings_in_memory(given, hands):
            return listed
        table, numbered = _from_memory(given), isinstance(given, list | tuple | np.ndarray)
        return table._replace(unnamed="rows and columns" * numbered)
    file = read_file(given, MAX_TABLE_BYTES)
    return payoffs_in(file, lambda file: _with_blanks(file, hands) or read_layout(file))


def _from_memory(given: Any) -> PayoffTable:
    try:
        blank = np.isnan(np.array(given, dtype=float))
    except (TypeError, ValueError):
        return read_payoffs(given)
    if blank.ndim != 2 or not blank.any():
        return read_payoffs(given)
    filled = given.fillna(0) if hasattr(given, "fillna") else np.where(blank, 0, np.array(given))
    grid, notes, _ = read_payoffs(filled)
    cells = np.where(blank, np.array(None), grid.array)
    return PayoffTable(Grid(grid.rows, grid.columns, cells), notes)


def _with_blanks(file: File, hands: int) -> PayoffTable | None:
    """Return the table, read with 0 in its blanks and then emptied again; None if it has none."""
    notes: list[str] = []
    sheet = choose_sheet(file, notes)
    filled = filled_rows(sheet)
    if listed := read_pairings(sheet, filled, notes, hands):
        return listed
    rows = [row for row in filled if _names_a_limit(row)]
    if len(rows) < 2:
        return None
    header, *body = rows
    _align(header, body, spaced=sheet.separator == WHOLE_LINES)
    blanks = set()
    for _, cells in body:
        cells += [""] * (len(header.cells) - len(cells))
        for at, column in enumerate(header.cells):
            if at and column and BLANK.fullmatch(plain(cells[at])):
                blanks.add((cells[0], column))
                cells[at] = "0"
    if not blanks:
        return None
    header.cells[0] = "name"
    text, by_line = io.StringIO(), dict(rows)
    separator = sheet.separator if sheet.separator in (";", "\t") else ","
    lines = (by_line.get(line, []) for line in range(1, rows[-1].line + 1))
    csv.writer(text, delimiter=separator).writerows(lines)
    grid, more, unnamed = read_layout(Text(sheet.source, text.getvalue().encode(), "utf-8"))
    blank = [[(row, column) in blanks for column in grid.columns] for row in grid.rows]
    cells = np.where(blank, None, grid.array)  # type: ignore[call-overload]
    return PayoffTable(Grid(grid.rows, grid.columns, cells), (*notes, *more), unnamed)


def _names_a_limit(row: PayoffRow) -> bool:
    """Whether the row is the header or has a limit's figures, and is no title or note."""
    numbered = [bool(re.search("[0-9]", cell)) and len(cell.split()) < 4 for cell in row.cells]
    if is_number(row.cells[0]):
        return True
    rest = zip(numbered[1:], row.cells[1:], strict=True)
    figures = [number or bool(BLANK.fullmatch(plain(cell))) for number, cell in rest]
    return any(numbered) and bool(figures) and all(figures[:-1]) and figures[0]


def _align(header: PayoffRow, body: list[PayoffRow], spaced: bool) -> None:
    """Move to the right the rows of an upper triangle that was written without its blanks."""
    if spaced and is_number(header.cells[0]):
        header.cells.insert(0, "name")
    lengths = [len(row.cells) for row in body]
    steps = set(np.diff(lengths).tolist())
    if steps == {-1} and all(all(row.cells) for row in body):
        for _, cells in body:
            cells[1:1] = [""] * (len(header.cells) - len(cells))
    elif spaced and steps != {1} and min(lengths) < len(header.cells):
        raise DuelError("Some rows are short, and spaces do not show where. Put - in each blank.")
