"""Text with a separator between its cells: CSV, TSV or a Markdown table."""

import csv
import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TypeAlias

from duel.reading.tables.sheet import HEADER_WITHIN, Rows, Sheet
from duel.reading.tables.text import Text, at_line

# Given a file's top lines, returns the stretch of one that a reader knows to be part of its table.
Sampler: TypeAlias = Callable[[list[str]], str]

SEPARATORS = ";\t|,"  # the comma comes last, since beside any other it is a decimal mark
ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
WHOLE_LINES = "\0"  # the separator of a file with one column: no text holds it

_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)  # Excel's first line
_MARKDOWN_RULE = re.compile(r"[\s:+=]*-[-\s:+=]*")
_CELL = re.compile(f"[^{SEPARATORS}]+")
_WIDEST = 4_000  # characters of a line that are enough to show its separator


def separated_sheet(text: Text, sampler: Sampler) -> Sheet:
    """Return the text cut into cells, at the separator that the reader's sample has.

    The whole file would mislead: titles, notes and cells such as 10,7 hold separators too.
    """
    top = [line[:_WIDEST] for line in islice(text.lines(), HEADER_WITHIN)]
    declared = _DECLARED.match(top[0])
    separator = declared[1] if declared else _separator_of(sampler(top))
    return Sheet(text.source, partial(_rows, text, separator), separator)


def stretch(line: str, known: Callable[[str], object]) -> str:
    """Return a line from its first known cell to its last, with the marks on either side."""
    line = line.replace('"', "")
    cells = [cell for cell in _CELL.finditer(line) if known(cell[0].strip())]
    return line[max(cells[0].start() - 1, 0) : cells[-1].end() + 1] if cells else ""


def _separator_of(sample: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff(sample, SEPARATORS).delimiter
    except csv.Error:  # its way to say that there is none
        return WHOLE_LINES


def _rows(text: Text, separator: str) -> Rows:
    cut = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader, done = cut(text.lines()), 0
    again, checked = text.lines(), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                # A cell with a line break, or a stray quote that swallows rows: read it strictly.
                next(cut(islice(again, done - checked, reader.line_num - checked), strict=True))
                checked = reader.line_num
            if separator != "|" or not _MARKDOWN_RULE.fullmatch("".join(cells)):
                yield done + 1, cells
            done = reader.line_num
    except csv.Error:
        cause = (
            "A quotation mark here is not closed at the end of its cell."
            if reader.line_num > done + 1
            else f"A cell is longer than {csv.field_size_limit():,} characters."
        )
        raise at_line(text.source, done + 1, cause) from None
