"""Cells as people and spreadsheets write them."""

import re
import unicodedata

from duel.core.errors import DuelError, quoted
from duel.game.hands import NOTHING, Seen
from duel.game.rules import FIRST, ORDINALS, Seat

_PLAIN_MARKS = str.maketrans("−–—‐‑‒⁄’‘", "------/''", "\u200b\u200e\u200f\ufeff")
_FRACTION = re.compile("(?<=[0-9])(?=[¼-¾⅐-⅞])")
_RAISED = re.compile("(?<=[0-9])(?=[¹²³⁰-₉①-⑳])")
_SEATS: dict[str, Seat | None] = {
    **dict.fromkeys(("", "any", "both", "*", "-")),
    **{
        spelling: seat
        for seat, name in enumerate(ORDINALS)
        for spelling in (name, f"{seat + 1}{name[-2:]}", str(seat + 1))
    },
}
_WHOLE = re.compile(r"([0-9]+)[.,]0+")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]+)?e\+?0?[0-3]", re.IGNORECASE)
_DATE = re.compile(
    r"[0-9]+[-/.][0-9]+[-/.][0-9]+|^[0-9]{5}$|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)


def plain(cell: str) -> str:
    """Return the cell in lower case and evenly spaced, without a spreadsheet's marks for text."""
    if not cell.isascii():
        cell = _RAISED.sub("^", _FRACTION.sub(" ", cell))  # or 1½ would be 11/2, and 3² be 32
        cell = unicodedata.normalize("NFKC", cell).translate(_PLAIN_MARKS)
    text = " ".join(cell.lower().split())
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text.strip("'` ")


def plain_points(cell: str) -> str:
    """Return a cell of cards or totals as `plain` does, but with ½ as 0.5 and not as 1/2."""
    return plain(re.sub("(?<![0-9])½", " 0.5", cell).replace("½", ".5"))


def without_decimals(text: str) -> str:
    """Return "7" for 7.0 or 7.0E+00, as a spreadsheet may save it; other text is unchanged."""
    if _EXPONENT.fullmatch(text):
        return f"{float(text.replace(',', '.')):g}"
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def like_a_date(text: str) -> bool:
    """Whether plain text may be what a spreadsheet made of 5-8 or 10/7."""
    return bool(_DATE.search(text) and re.search("[0-9]", text))


def parse_seat(cell: str, seen: Seen, players: int = 2) -> Seat | None:
    """Return the seat that the cell names, or None for any. It must fit what was seen."""
    text = plain(cell).removesuffix(".0")
    if text not in _SEATS or (_SEATS[text] or FIRST) >= players:
        seats = ", ".join(ORDINALS[:players])
        raise DuelError(f"The seat {quoted(cell.strip())} is not {seats} or blank.")
    if seen != NOTHING and _SEATS[text] == FIRST:
        raise DuelError("The first seat sees nothing, so leave its seen cell blank.")
    return _SEATS[text]
