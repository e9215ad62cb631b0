"""Cells as people and spreadsheets write them."""

import math
import re
import unicodedata
from fractions import Fraction

from duel.errors import DuelError, quoted
from duel.game.seats import FIRST, SECOND, Seat
from duel.game.seen import NOTHING, Seen

_PLAIN_MARKS = str.maketrans("−–—‐‑⁄’‘", "-----/''", "\u200b\u200e\u200f\ufeff")
_SEATS: dict[str, Seat | None] = {
    **dict.fromkeys(("", "any", "both", "*", "-")),
    **dict.fromkeys(("first", "1st", "1"), FIRST),
    **dict.fromkeys(("second", "2nd", "2"), SECOND),
}
_DECIMAL = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]{1,3})?")
_WHOLE = re.compile(r"([0-9]+)[.,]0+")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]+)?e\+?0?[0-3]", re.IGNORECASE)
_FRACTION = re.compile(r"[-+]?[0-9]+/0*[1-9][0-9]*")
_DATE = re.compile(
    r"[0-9]+[-/.][0-9]+[-/.][0-9]+|^[0-9]{5}$|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.' ])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


def plain(cell: str) -> str:
    """In lower case and evenly spaced, without the marks that keep a spreadsheet's cell as text."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_PLAIN_MARKS)
    text = " ".join(cell.lower().split())
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text.strip("'` ")


def without_decimals(text: str) -> str:
    """A spreadsheet may save 7 as 7.0 or 7.0E+00."""
    if _EXPONENT.fullmatch(text):
        return f"{float(text.replace(',', '.')):g}"
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def like_a_date(text: str) -> bool:
    """Whether plain text may be what a spreadsheet made of 5-8 or 10/7."""
    return bool(_DATE.search(text) and re.search("[0-9]", text))


def parse_number(cell: str, most: float = math.inf) -> Fraction:
    """Exactly what 0.5, 0,5, 50%, 1/2 or 5E-01 says.

    1,000 and 1.000 could each be one or a thousand. They are refused, unless the larger reading
    is past `most`, the largest number that makes sense in this cell.
    """
    text = plain(cell).replace(" / ", "/")
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip() if len(text) < 400 else ""
    grouped = _GROUPED.fullmatch(text)
    large = Fraction(text.replace(grouped[1], "").replace(",", ".")) if grouped else None
    if _DECIMAL.fullmatch(text) or _FRACTION.fullmatch(text):
        number = Fraction(text.replace(",", "."))
        if large is not None and abs(large) / scale <= most:
            raise DuelError(
                f"{quoted(cell.strip())} could be {float(number):g} or {large}. Write it without "
                "a thousands mark, or with another number of decimals."
            )
        return number / scale
    if large is None:
        raise DuelError(f"Cannot read {quoted(cell.strip())} as a number.")
    return large / scale


def parse_seat(cell: str, seen: Seen) -> Seat | None:
    """The seat of a player who saw this, or None for either."""
    text = plain(cell).removesuffix(".0")
    if text not in _SEATS:
        raise DuelError(f"The seat {quoted(cell.strip())} is not first, second or blank.")
    if seen != NOTHING and _SEATS[text] == FIRST:
        raise DuelError("The first seat sees nothing, so leave its seen cell blank.")
    return _SEATS[text]
