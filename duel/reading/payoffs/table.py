"""A user's own zero-sum table, from a file or an array. A simulated one may have blank cells."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Rational, Real
from typing import Any

import numpy as np

from duel.core.arrays import Grid
from duel.core.errors import DuelError, quoted
from duel.core.numbers import exact_number
from duel.reading.cells import plain
from duel.reading.payoffs.block import read_block
from duel.reading.payoffs.cells import (
    BLANK,
    PayoffTable,
    check_size,
    in_range,
    is_number,
    named_grid,
)
from duel.reading.payoffs.nfg import is_nfg, read_nfg
from duel.reading.payoffs.pairings import holds_pairings, pairings_in_memory, read_pairings
from duel.reading.payoffs.rows import Numbers, PayoffRow, filled_rows
from duel.reading.tables.records import json_errors
from duel.reading.tables.search import Shapes, opened, read
from duel.reading.tables.sheet import WHOLE_LINES, Sheet
from duel.reading.tables.text import FilePath, Text, at_line, refusal

MAX_TABLE_BYTES = 50_000_000


def read_payoffs(given: Any) -> PayoffTable:
    """Return the row player's gains as fractions, from a file, a result, a frame or an array."""
    if isinstance(given, str | os.PathLike):
        table = _in_file(given)
        note = f"The {table.unnamed} have no names in the file, so they are numbered from 1."
        return table._replace(notes=(*table.notes, note)) if table.unnamed else table
    if listed := pairings_in_memory(given):
        return listed
    if not hasattr(given, "iloc"):  # a data frame may have a column of that name
        given = getattr(given, "edge", given)  # a Matrix or a Tournament
    if isinstance(given, Grid):
        return PayoffTable(_from_cells(given.array, given.rows, given.columns))
    if hasattr(given, "index") and hasattr(given, "columns"):  # a data frame
        return PayoffTable(_from_cells(given, given.index, given.columns))
    return PayoffTable(_from_cells(given, None, None))


def _in_file(path: FilePath, hands: int | None = None) -> PayoffTable:
    with opened(path, MAX_TABLE_BYTES) as (file, notes):
        # £, € and ½ are in Windows-1252, so any other guess may have made letters of them.
        garbles = bool(notes) and isinstance(file, Text) and file.encoding != "windows-1252"
        in_sheet = partial(_in_sheet, hands=hands, may_be_garbled=garbles)
        shapes: Shapes[PayoffTable] = [_nfg, _own_json, Numbers(in_sheet)]
        table = read(file, shapes)
    return table._replace(notes=(*notes, *table.notes))


def _nfg(file: Text) -> PayoffTable | None:
    text = file.lines().read()
    return read_nfg(file.source, text) if is_nfg(text) else None


def _own_json(file: Text) -> PayoffTable | None:
    """Return the table in JSON that starts as an object, unless it has records of pairings."""
    text = file.lines().read()
    if not re.match(r'\s*\{\s*"', text):
        return None
    if not re.search(r'"edge(_fractions)?"\s*:\s*\[\s*\[', text):
        with suppress(DuelError):
            if read(file, [Numbers(lambda sheet, _: holds_pairings(filled_rows(sheet)))]):
                return None
    return PayoffTable(_from_document(file.source, text))


def _in_sheet(
    sheet: Sheet, notes: list[str], hands: int | None, may_be_garbled: bool
) -> PayoffTable:
    """Return a list of pairings or a block of numbers. With `hands`, cells may be blank."""
    filled = filled_rows(sheet)
    return (
        read_pairings(sheet, filled, notes, hands)
        or (None if hands is None else _with_blanks(sheet, notes))
        or read_block(sheet, filled, notes, may_be_garbled)
    )


def _from_document(source: str, text: str) -> Grid:
    """Return the table in what `duel matrix --json` prints."""
    with json_errors(source):
        document = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    cells = document.get("edge_fractions", document.get("edge"))
    names = [document.get(key) for key in ("rows", "columns")]
    if cells is None or not all(isinstance(side, list | None) for side in names):
        raise refusal(
            source, 'its JSON needs the lists "edge" and, for names, "rows" and "columns"'
        )
    try:
        return _from_cells(cells, *names)
    except DuelError as error:
        raise at_line(source, None, error) from None


def _from_cells(cells: Any, rows: Sequence[Any] | None, columns: Sequence[Any] | None) -> Grid:
    if len(shape := getattr(cells, "shape", ())) == 2:
        check_size(*shape)
    try:
        table = np.array(np.ma.filled(cells, np.nan) if np.ma.is_masked(cells) else cells, object)
    except (ValueError, TypeError):
        table = np.empty(0)
    if table.ndim != 2 or not table.size:
        raise DuelError("A table needs rows of numbers, all of one length, and one cell at least.")
    check_size(*table.shape)
    for (row, column), cell in np.ndenumerate(table):
        try:
            table[row, column] = in_range(_number(cell))
        except DuelError as error:
            raise DuelError(f"Row {row + 1}, column {column + 1}: " + error.message) from None
    return named_grid(table, rows, columns)


def _number(cell: Any) -> Fraction:
    """A float counts as the decimal that it prints as: 0.1 is 1/10."""
    if isinstance(cell, Rational):
        return Fraction(int(cell.numerator), int(cell.denominator))
    number = exact_number(str(cell)) if isinstance(cell, Real | Decimal | str) else None
    if number is None:
        raise DuelError(f"{quoted(cell)} is not a finite number.")
    return number


def read_partial(given: Any, hands: int) -> PayoffTable:
    """Return what `read_payoffs` does, with None in each blank cell, for so many hands a cell.

    It has no note on sides without names, as the caller names them.
    """
    if not isinstance(given, str | os.PathLike):
        if listed := pairings_in_memory(given, hands):
            return listed
        table, numbered = _from_memory(given), isinstance(given, list | tuple | np.ndarray)
        return table._replace(unnamed="rows and columns" * numbered)
    return _in_file(given, hands)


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


def _with_blanks(sheet: Sheet, notes: list[str]) -> PayoffTable | None:
    """Return the table, read with 0 in its blanks and then emptied again; None if it has none."""
    rows = [row for row in filled_rows(sheet) if _names_a_limit(row)]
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
    # The cells are lined up, so the separator only tells whether a comma may be a decimal mark.
    separator = sheet.separator if sheet.separator in (";", "\t") else ","
    table = read_block(sheet._replace(separator=separator), rows, notes)
    grid = table.grid
    blank = [[(row, column) in blanks for column in grid.columns] for row in grid.rows]
    cells = np.where(blank, None, grid.array)  # type: ignore[call-overload]
    return table._replace(grid=Grid(grid.rows, grid.columns, cells))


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
