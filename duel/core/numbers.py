"""Turns the text of a number into an exact fraction."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from duel.core.errors import DuelError, quoted

_MOST_CHARACTERS = 20_000  # an exact payoff can have thousands of digits
_NUMBER = (
    r"(?i)(?:(?P<decimal>[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?)"
    r"|(?P<whole>[-+]?[0-9]+ (?=[0-9]))?(?P<above>[-+]?[0-9]+) ?/ ?(?P<below>0*[1-9][0-9]*))"
    r"(?P<percent> ?%)?"
)
_GROUPED = (
    r"[-+]?[1-9][0-9]{0,2}(?P<mark>[,.' ])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"(?:(?!(?P=mark))[.,][0-9]+)?(?: ?%)?"
)
_DASHES = str.maketrans("−–—‐‑‒﹣－", "-" * 8)
_SIGNED = (
    r"(?:\( ?(?P<inside>[-+]?[0-9.][^()]*?) ?\)|(?P<after>[0-9.][^-()]*?) ?-)(?P<percent> ?%)?"
)


def plain_sign(text: str) -> str:
    """Return "-1" for −1, "- 1", and an accountant's (1) or 1-."""
    text = re.sub(r"^([-+]) +", r"\1", text.strip().translate(_DASHES))
    if not (signed := re.fullmatch(_SIGNED, text)):
        return text
    number = signed["inside"] or signed["after"]
    return "-" * (number[0] not in "-+") + number + (signed["percent"] or "")


def exact_number(text: str) -> Fraction | None:
    """Return the number written like -0.5, (0.5), 5e-1, 1/2, 1 1/2 or 50%; or else None."""
    if len(text) > _MOST_CHARACTERS:
        return None
    written = re.fullmatch(_NUMBER, text) or re.fullmatch(_NUMBER, plain_sign(text))
    if written is None:
        return None
    # Decimal takes any number of digits, where int and Fraction stop at 4,300.
    number = Fraction(Decimal(written["decimal"] or written["above"]))
    if written["below"]:
        number /= int(Decimal(written["below"]))
    if whole := written["whole"]:
        if number >= 1:  # 1 250/3 has a thousands mark, or is two numbers
            return None
        number = Fraction(Decimal(whole)) + (-number if whole[0] == "-" else number)
    return number / 100 if written["percent"] else number


def plain_number(text: str) -> float | None:
    """Return the number as `exact_number` does, as a float; None too if no float can hold it."""
    number = exact_number(text)
    return float(number) if number is not None and abs(number) < 1e300 else None


def local_number(text: str, most: float = math.inf) -> Fraction | None:
    """Return the number as `exact_number` does, but allow a decimal comma and thousands marks.

    1,000 and 1.000 could each be one or a thousand. They raise a `DuelError`, unless the larger
    reading is past `most`, the largest number that makes sense here.
    """
    text = plain_sign(text)
    number = exact_number(text.replace(",", "."))
    grouped = re.fullmatch(_GROUPED, text)
    large = exact_number(text.replace(grouped["mark"], "").replace(",", ".")) if grouped else None
    if number is not None and large is not None and abs(large) <= most:
        raise DuelError(
            f"{quoted(text)} could be {float(number):g} or {float(large):g}. Write it without a "
            "thousands mark, or with another number of decimals."
        )
    return large if number is None else number


def like_day_and_month(name: str) -> bool:
    """Whether a spreadsheet may take a name for a date: 12/17 or 17/12, but not 17/19."""
    parts = re.fullmatch(r"([0-9]{1,4})[-/]([0-9]{1,4})([-/][0-9]{1,4})?", name)
    return parts is not None and any(1 <= int(part) <= 12 for part in parts.groups()[:2])
