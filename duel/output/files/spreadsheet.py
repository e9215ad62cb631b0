"""CSV in which a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable

from duel.basics.writing import write_file as write_file


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets start a new row at a bare return, and a new cell at a semicolon.
    text = cell.replace("\r", "\n")
    if ";" in text:
        text = re.sub(r";(?='| *[-=+@])", ";'", text)
    return f"'{text}" if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t")) else text
