"""The grid of cells that every kind of file becomes, and how text is cut into one."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

from duel.reading.tables.text import Text, at_line

Rows: TypeAlias = Iterator[tuple[int, list[str]]]  # each row's line number, and its cells

HEADER_WITHIN = 200  # rows from the top
COMMENT_LINE = re.compile(r"^[ \t]*(?://|#).*", re.MULTILINE)

_NOT_IN_KEY = re.compile(r"[\W_]+")


SEPARATORS = ";\t|,"  # the comma comes last, since beside any other it is a decimal mark
ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
WHOLE_LINES = "\0"  # the separator of a file with one column: no text holds it

_MARKDOWN_RULE = re.compile(r"[\s:+=]*-[-\s:+=]*")
_MOST_STRAY_QUOTES = 100  # after each, the text is read again from its top


class Damaged(list[str]):
    """The cells of a row that cannot be trusted, for a reader that can do without one row."""

    def __init__(self, cells: list[str], cause: str) -> None:
        super().__init__(cells)
        self.cause = cause


class Sheet(NamedTuple):
    """Rows of cells: a worksheet, a list in JSON, or text cut at its separator."""

    source: str  # the name of its file, and perhaps its own, for messages
    rows: Callable[[], Rows]  # from the top, each time
    separator: str | None = None  # None in a workbook or JSON
    start: int | None = None  # its place in JSON; sheets that share it show the same data
    title: str = ""  # of a worksheet that has others beside it
    with_damaged: Callable[[], Rows] | None = None  # as `rows`, where that would raise at a bad one


def column_key(name: str) -> str:
    """Return a column's name without its case, spacing and punctuation."""
    return _NOT_IN_KEY.sub("", name.casefold())


def separated_sheet(text: Text, separator: str) -> Sheet:
    """Return the text cut into cells: CSV, TSV or a Markdown table."""
    rows = partial(_rows, text, separator)
    return Sheet(text.source, rows, separator, with_damaged=partial(rows, keep_damaged=True))


def _rows(text: Text, separator: str, keep_damaged: bool = False) -> Rows:
    """Yield each row. One with a stray quotation mark is an error, or ends where its line does."""
    cut = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    start = strays = 0
    while True:
        reader, done = cut(islice(text.lines(), start, None)), start
        again, checked = text.lines(), 0
        try:
            for cells in reader:
                end = start + reader.line_num
                if end > done + 1:
                    # A cell with a line break, or a stray quote that swallows rows.
                    lines, checked = list(islice(again, done - checked, end - checked)), end
                    next(cut(lines, strict=True))
                    if all(_is_a_row(line, separator, len(cells)) for line in lines):
                        raise csv.Error
                if separator != "|" or not _MARKDOWN_RULE.fullmatch("".join(cells)):
                    yield done + 1, cells
                done = end
            return
        except csv.Error:
            if start + reader.line_num == done + 1:
                cause = f"A cell is longer than {csv.field_size_limit():,} characters."
                raise at_line(text.source, done + 1, cause) from None
        cause = "A quotation mark here is not closed at the end of its cell."
        if not keep_damaged or (strays := strays + 1) > _MOST_STRAY_QUOTES:
            raise at_line(text.source, done + 1, cause)
        line = next(islice(text.lines(), done, None))
        yield done + 1, Damaged(next(cut([line.rstrip()])), cause)
        start = done + 1


def _is_a_row(line: str, separator: str, width: int) -> bool:
    """Whether a line inside quotation marks has the cells of a whole row, and a figure."""
    return line.count(separator) + 1 == width > 1 and any(map(str.isdigit, line))
