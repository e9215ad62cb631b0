"""Tells what kind of file this is by its content, and gives its sheets."""

import sys
from contextlib import suppress
from typing import TypeAlias

from duel.core.writing import declare_input
from duel.reading.tables.records import is_json, json_sheets
from duel.reading.tables.separated import Sampler, separated_sheet
from duel.reading.tables.sheet import Sheet
from duel.reading.tables.text import (
    MAX_BYTES,
    ZIP,
    FilePath,
    Text,
    decoded,
    read_bytes,
    refusal,
    source_name,
)
from duel.reading.tables.workbook import Workbook, worksheets

File: TypeAlias = Text | Workbook

_STANDARD_INPUT = "standard input"


def read_file(path: FilePath, most_bytes: int = MAX_BYTES) -> File:
    """Return the content of a file, or of standard input if the path is "-".

    Readers call this once, since a pipe cannot be read twice.
    """
    source = source_name(path)
    if source == "-":
        source, data = _STANDARD_INPUT, _piped(most_bytes)
    else:
        data = read_bytes(path, most_bytes)
    return Workbook(source, data) if data.startswith(ZIP) else decoded(source, data)


def sheets_of(file: File, sampler: Sampler = "".join) -> list[Sheet]:
    """Return a workbook's sheets, the tables in JSON, or the one sheet of any other text."""
    if isinstance(file, Workbook):
        return worksheets(file)
    return json_sheets(file) if is_json(file) else [separated_sheet(file, sampler)]


def _piped(most_bytes: int) -> bytes:
    stream = getattr(sys.stdin, "buffer", None)  # a notebook has none
    data: bytes = stream.read(most_bytes + 1) if stream else b""
    if len(data) > most_bytes:
        limit = f"{most_bytes / 1e6:g} MB"
        raise refusal(_STANDARD_INPUT, f"it is over {limit}, the most for such a file")
    with suppress(AttributeError, OSError):  # the shell may have opened a file for it
        declare_input(sys.stdin.fileno())
    return data
