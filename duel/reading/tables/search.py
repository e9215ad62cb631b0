"""The one search for a table in a file, under every reader.

A reader is a list of shapes. `opened` loads the file, and `read` finds the separator, the sheet and
the header row that suit each shape, and lets the best one read what was found.
"""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from duel.core.errors import DuelError, Place
from duel.core.writing import declare_input
from duel.reading.tables.records import is_json, json_sheets
from duel.reading.tables.sheet import (
    HEADER_WITHIN,
    SEPARATORS,
    WHOLE_LINES,
    Rows,
    Sheet,
    separated_sheet,
)
from duel.reading.tables.text import (
    MAX_BYTES,
    ZIP,
    FilePath,
    Text,
    at_line,
    check_bytes,
    decoded,
    read_bytes,
    source_name,
)
from duel.reading.tables.workbook import Workbook, worksheets

File: TypeAlias = Text | Workbook
Result = TypeVar("Result")

# Scores. 0 is no likeness, and a table that scores under FITS is read only if none fits.
FITS = 20_000
CERTAIN = 30_000  # no later row can be a better header

_STANDARD_INPUT = "standard input"
_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)  # Excel's first line
_WIDEST = 4_000  # characters of a line that are enough to show its separator


class NoHeader(DuelError):
    """The file is readable, but it is not the table that was asked for."""


class FoundTable(NamedTuple):
    """A sheet, how well it suits a shape, and its header if the shape has one."""

    sheet: Sheet
    score: int
    line: int | None = None
    header: Sequence[str] = ()
    rows_above: int = 0

    def above(self) -> Rows:
        return islice(self.sheet.rows(), self.rows_above)

    def below(self) -> Rows:
        return islice(self.sheet.rows(), self.rows_above + 1, None)


class Shape(ABC, Generic[Result]):
    """A way to lay a table out in cells. By default, it is known by its header row."""

    name = "table"  # in the message for a second one
    missing = "it holds no table"  # why a file with nothing like it is refused

    @abstractmethod
    def read(self, file: File, tables: list[FoundTable]) -> Result:
        """Return what the tables hold. They are in the file's order; there is one at least."""

    def header_score(self, cells: list[str]) -> int:
        """Return how good a header this row is."""
        return 0

    def separator_score(self, lines: list[str], separator: str) -> tuple[int, int]:
        """Return the score of the best header that this separator makes, and how early it is.

        The whole file would mislead: titles, notes and cells such as 10,7 hold separators too.
        """
        best = 0, 0
        for at, line in enumerate(lines):
            marks = [mark for mark in SEPARATORS if mark in line] or [WHOLE_LINES]
            cells = line.replace('"', "").split(separator)
            if separator in marks and (score := self.header_score(cells)) > best[0]:
                best = score, -at
        return best

    def sheets(self, file: File) -> list[Sheet]:
        """Return a workbook's sheets, the tables in JSON, or text cut at its best separator."""
        if isinstance(file, Workbook):
            return worksheets(file)
        if is_json(file):
            return json_sheets(file)
        top = [line[:_WIDEST] for line in islice(file.lines(), HEADER_WITHIN)]
        if declared := _DECLARED.match(top[0]):
            return [separated_sheet(file, declared[1])]
        scores = {each: self.separator_score(top, each) for each in (*SEPARATORS, WHOLE_LINES)}
        best = max(scores, key=scores.__getitem__)
        return [separated_sheet(file, best if any(scores[best]) else WHOLE_LINES)]

    def find(self, sheet: Sheet) -> FoundTable:
        """Return the sheet with its score, which is that of its best header."""
        best = FoundTable(sheet, 0)
        for at, (line, cells) in enumerate(islice(sheet.rows(), HEADER_WITHIN)):
            if (score := self.header_score(cells)) > best.score:
                best = FoundTable(sheet, score, line, cells, at)
            if score >= CERTAIN and not cells[0].startswith("#"):
                break
        return best

    def rivals(self, first: FoundTable, others: list[FoundTable]) -> list[FoundTable]:
        """Return the further tables that `read` can neither join to the first nor leave out."""
        return others


# A function reads text that has no cells, such as a chat, or returns None for any other text.
Shapes: TypeAlias = Sequence[Shape[Result] | Callable[[Text], Result | None]]


def read(file: File, shapes: Shapes[Result]) -> Result:
    """Return the file as read by the first shape that fits it.

    If none does, the last shape reads the tables that come near, or says what is missing.
    """
    last, near, damage = None, list[FoundTable](), None
    for shape in shapes:
        if not isinstance(shape, Shape):
            if isinstance(file, Text) and (result := shape(file)) is not None:
                return result
            continue
        tables = []
        for sheet in shape.sheets(file):
            try:
                tables.append(shape.find(sheet))
            except DuelError as error:  # another sheet or shape may still give the table
                damage = damage or error
        if fitting := [table for table in tables if table.score >= FITS]:
            if rivals := shape.rivals(fitting[0], fitting[1:]):
                message = (
                    f"This is a second {shape.name}. Keep one, or put all the rows in one table."
                )
                raise at_line(rivals[0].sheet.source, rivals[0].line, message)
            return shape.read(file, fitting)
        last, near = shape, [table for table in tables if table.score]
    if damage:
        raise damage
    if last and near:
        return last.read(file, near)
    raise NoHeader(f"{(last or Shape).missing}.", where=Place(file.source))


@contextmanager
def opened(path: FilePath, most_bytes: int = MAX_BYTES) -> Iterator[tuple[File, list[str]]]:
    """Yield a file's content, and the notes on how it was decoded. A refusal gets them as hints."""
    notes: list[str] = []
    try:
        yield read_file(path, most_bytes, notes), notes
    except DuelError as error:
        error.hints += tuple(notes)
        raise


def read_file(path: FilePath, most_bytes: int = MAX_BYTES, notes: list[str] | None = None) -> File:
    """Return the content of a file, or of standard input if the path is "-"."""
    source = source_name(path)
    if source == "-":
        source, data = _STANDARD_INPUT, _piped(most_bytes)
    else:
        data = read_bytes(path, most_bytes)
    return Workbook(source, data) if data.startswith(ZIP) else decoded(source, data, notes=notes)


def _piped(most_bytes: int) -> bytes:
    stream = getattr(sys.stdin, "buffer", None)  # a notebook has none
    data: bytes = stream.read(most_bytes + 1) if stream else b""
    check_bytes(_STANDARD_INPUT, len(data), most_bytes)
    with suppress(AttributeError, OSError):  # the shell may have opened a file for it
        declare_input(sys.stdin.fileno())
    return data
