"""What the text of a cell is: a number, a date, or numbers that were not cut apart."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from duel.core.numbers import exact_number, local_number, plain_sign
from duel.reading.cells import plain
from duel.reading.tables.separated import SEPARATORS

WORKBOOK_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"{WORKBOOK_DATE.pattern}|[0-9]{{1,4}}([-/.])[0-9]{{1,2}}\1[0-9]{{2,4}}"
    rf"|[0-9]{{1,2}}(-|\. ?){_MONTH}(-[0-9]+)?|{_MONTH}-[0-9]{{1,2}}",
    re.IGNORECASE,
)
_PIECE = re.compile(rf'[^{SEPARATORS}\s"%]+')
CURRENCY = re.compile(r" ?[$€£¥₹] ?(?![0-9])|(?<![0-9 ]) ?[$€£¥₹] ?")
BLANK = re.compile(r"[-–—−.*x?]*|nan?|n/a|<na>|none|null")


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
