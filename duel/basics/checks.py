"""Checks of single values. Each gives the value back, or names it in a `DuelError`."""

import re
from numbers import Integral

from duel.errors import DuelError, quoted, suggestion


def whole(key: str, value: object, least: int, most: int) -> int:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 30:
        value = int(value)
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise DuelError(
            f"{key} must be a whole number from {least} to {most:,}, not {quoted(value)}."
        )
    return int(value)


def parse_count(key: str, text: str) -> int:
    """Return the whole number written like 1000000, 1_000_000, 1,000,000 or 1e6."""
    from duel.basics.numbers import exact_number  # here, as fractions are slow to import

    digits = text.strip().replace("_", "")
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", digits):
        digits = digits.replace(",", "")
    number = exact_number(digits) if len(digits) < 100 and "%" not in digits else None
    if number is not None and number.denominator == 1:
        return int(number)
    raise DuelError(f"{key} must be a whole number, such as 50000 or 1e9; not {quoted(text)}.")


def count_or_inf(key: str, value: object, least: int, most: int) -> int | str:
    if str(value).strip().lower() in ("inf", "infinite", "infinity", "∞"):
        return "inf"
    try:
        return whole(key, value, least, most)
    except DuelError:
        raise DuelError(
            f'{key} must be a whole number from {least} to {most:,}, or "inf", not {quoted(value)}.'
        ) from None


def flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise DuelError(f"{key} must be true or false, not {quoted(value)}.")
    return value


def one_of(key: str, value: object, choices: tuple[str, ...]) -> str:
    word = str(value).strip().lower()
    if word not in choices:
        raise DuelError(f"{key} cannot be {quoted(value)}. {suggestion(word, choices)}")
    return word
