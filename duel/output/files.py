"""Output files: their formats, and CSV that stays text."""

import re
from collections.abc import Iterable
from pathlib import Path

from duel.basics.writing import cannot_write, check_writable, write_file as write_file
from duel.errors import quoted

PAGES = (".html", ".htm")
PICTURES = (".png", ".svg", ".pdf")


def check_output(path: Path | None, extensions: Iterable[str]) -> None:
    """Refuse a file that could not be written, before any time is spent on its content."""
    if path is None:
        return
    if path.suffix.lower() not in extensions:
        kind = f"the extension {quoted(path.suffix)} is unknown" if path.suffix else "no extension"
        raise cannot_write(path, f"{kind}. Use {', '.join(extensions)}")
    check_writable(path)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Numbers stay numbers, and text that a spreadsheet would run as a formula stays text."""
    import csv
    import io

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
