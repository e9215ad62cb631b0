"""What every source of a payoff table shares: its names, its limits, and what a cell holds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from duel.core.arrays import Array, Grid
from duel.core.errors import DuelError, quoted
from duel.core.numbers import exact_number, like_day_and_month, local_number, plain_sign
from duel.reading.cells import plain
from duel.reading.tables.sheet import SEPARATORS
from duel.reading.tables.text import at_line

MAX_SIDE = 500
_LARGEST = 10**100
_ROUNDING = 1e-15  # of the largest payoff: a program's floats p and 1 − p may not quite add up

WORKBOOK_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"{WORKBOOK_DATE.pattern}|[0-9]{{1,4}}([-/.])[0-9]{{1,2}}\1[0-9]{{2,4}}"
    rf"|[0-9]{{1,2}}(-|\. ?){_MONTH}(-[0-9]+)?|{_MONTH}-[0-9]{{1,2}}",
    re.IGNORECASE,
)
_PIECE = re.compile(rf'[^{SEPARATORS}\s"%]+')
_GUARD = re.compile(r"^'(?=['#]|//| *[-=+@\t])|(?<=;)'(?='| *[-=+@])")
CURRENCY = re.compile(r" ?[$€£¥₹] ?(?![0-9])|(?<![0-9 ]) ?[$€£¥₹] ?")
BLANK = re.compile(r"[-–—−.*x?]*|nan?|n/a|<na>|none|null")


class PayoffTable(NamedTuple):
    grid: Grid  # of Fractions
    notes: tuple[str, ...] = ()
    unnamed: str = ""  # the sides that have no names: "rows", "columns" or "rows and columns"


class BothPayoffs(NamedTuple):
    line: int
    row: str
    column: str
    first: Fraction
    second: Fraction


def constant_sum_notes(source: str, cells: Sequence[BothPayoffs]) -> tuple[str, ...]:
    """Refuse a game whose two payoffs do not always have one sum. Note a sum that is not 0."""
    sums = [cell.first + cell.second for cell in cells]
    total = Counter(sums).most_common(1)[0][0]
    slack = _ROUNDING * max(abs(float(cell.first)) for cell in cells)
    for cell, each in zip(cells, sums, strict=True):
        if each != total and abs(each - total) > slack:
            raise at_line(
                source,
                cell.line,
                f"The game is not zero-sum or constant-sum: in row {quoted(cell.row)}, column "
                f"{quoted(cell.column)}, the payoffs add up to {float(each):.15g}, and elsewhere "
                f"to {float(total):.15g}.",
            )
    note = (
        f"The two payoffs add up to {float(total):g} in every cell; figures are the row player's."
    )
    return (note,) if abs(total) > slack else ()


def in_range(number: Fraction) -> Fraction:
    if abs(number.numerator) > _LARGEST * number.denominator:
        raise DuelError("A payoff must lie between -1e100 and 1e100.")
    return number


def check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_SIDE:
        side = "rows" if rows > MAX_SIDE else "columns"
        raise DuelError(f"The table has over {MAX_SIDE} {side}, the most that can be solved.")


def named_grid(cells: Array, rows: Iterable[Any] | None, columns: Iterable[Any] | None) -> Grid:
    """A side without names is numbered from 1."""
    height, width = cells.shape
    return Grid(side_names(rows, height, "row"), side_names(columns, width, "column"), cells)


def side_names(given: Iterable[Any] | None, count: int, side: str) -> tuple[str, ...]:
    names = tuple(map(str, range(1, count + 1) if given is None else given))
    if len(names) != count:
        raise DuelError(f"There are {len(names)} names for {count} {side}s.")
    if "" in names:
        raise DuelError(f"{side.capitalize()} {names.index('') + 1} has no name.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise DuelError(f"Two {side}s are named {quoted(name)}. Rename or remove one.")
    return names


def unguarded(name: str) -> str:
    """Return a name without the apostrophe that keeps a formula or a date as text."""
    return name[1:] if name[:1] == "'" and like_day_and_month(name[1:]) else _GUARD.sub("", name)


def bare(cell: str) -> str:
    """Return a cell without its currency, and with any sign in front: $(1.00) is -1.00."""
    if cell.lstrip("-").replace(".", "").isdigit() and cell.isascii():  # most are, so be quick
        return cell
    text, priced = CURRENCY.subn("", plain(cell))
    return "0" if priced and text == "-" else plain_sign(text)  # an accountant's zero


@lru_cache(maxsize=4096)
def value(cell: str) -> Fraction | None:
    """Return the number in a cell, taking 1,250 for a decimal; or None."""
    number = exact_number(cell)
    return local_number(bare(cell), most=0) if number is None else number


def is_number(cell: str) -> bool:
    return value(cell) is not None


def has_numbers(cells: Sequence[str]) -> bool:
    return any(map(is_number, cells))


def all_numbers(cells: Sequence[str]) -> bool:
    return all(map(is_number, cells))


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def pieces(text: str) -> list[str]:
    """Return the words and numbers in the text, whatever separates them."""
    return _PIECE.findall(text)


def is_garbled(cell: str) -> bool:
    """Whether the cell is no number, yet holds only numbers, separators and quotation marks."""
    return (
        not is_number(cell) and bool(found := pieces(cell.replace('"', ""))) and all_numbers(found)
    )
