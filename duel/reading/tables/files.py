"""Tells what kind of file this is by its content, and gives its sheets."""

from typing import TypeAlias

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
    source_name,
)
from duel.reading.tables.workbook import Workbook, worksheets

File: TypeAlias = Text | Workbook


def read_file(path: FilePath, most_bytes: int = MAX_BYTES) -> File:
    """Return the file's content. Readers call this once, since a pipe cannot be read twice."""
    source, data = source_name(path), read_bytes(path, most_bytes)
    return Workbook(source, data) if data.startswith(ZIP) else decoded(source, data)


def sheets_of(file: File, sampler: Sampler = "".join) -> list[Sheet]:
    """Return a workbook's sheets, the tables in JSON, or the one sheet of any other text."""
    if isinstance(file, Workbook):
        return worksheets(file)
    return json_sheets(file) if is_json(file) else [separated_sheet(file, sampler)]
