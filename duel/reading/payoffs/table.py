"""A user's own zero-sum table, from a file of any kind or from an array."""

import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

from duel.core.arrays import Grid
from duel.core.errors import DuelError, quoted
from duel.core.numbers import exact_number
from duel.reading.payoffs.cells import PayoffTable, check_size, in_range, named_grid
from duel.reading.payoffs.layout import read_layout
from duel.reading.payoffs.nfg import is_nfg, read_nfg
from duel.reading.payoffs.pairings import holds_pairings, pairings_in_memory
from duel.reading.payoffs.rows import choose_sheet, filled_rows
from duel.reading.tables.files import File, read_file
from duel.reading.tables.records import json_errors
from duel.reading.tables.text import Text, at_line, refusal

MAX_TABLE_BYTES = 50_000_000


def read_payoffs(given: Any) -> PayoffTable:
    """Return the row player's gains as fractions, from a file, a result, a frame or an array."""
    if isinstance(given, str | os.PathLike):
        table = payoffs_in(read_file(given, MAX_TABLE_BYTES))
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


def payoffs_in(file: File, read_cells: Callable[[File], PayoffTable] = read_layout) -> PayoffTable:
    """Return the table in an .nfg file, in duel's own JSON, or else in the file's cells."""
    if isinstance(file, Text):
        text = file.lines().read()
        if is_nfg(text):
            return read_nfg(file.source, text)
        if re.match(r'\s*\{\s*"', text) and not _lists_pairings(file, text):
            return PayoffTable(_from_document(file.source, text))
    return read_cells(file)


def _lists_pairings(file: Text, text: str) -> bool:
    """Whether JSON that starts as an object has records of pairings, and not a matrix."""
    if re.search(r'"edge(_fractions)?"\s*:\s*\[\s*\[', text):
        return False
    with suppress(DuelError):
        return holds_pairings(filled_rows(choose_sheet(file, [])))
    return False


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
