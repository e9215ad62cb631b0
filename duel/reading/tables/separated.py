"""Text with a separator between its cells: CSV, TSV or a Markdown table."""

import csv
import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import TypeAlias

from duel.reading.tables.sheet import HEADER_WITHIN, Damaged, Rows, Sheet
from duel.reading.tables.text import Text, at_line

# Given a file's top lines, returns the stretch of one that a reader knows to be part of its table.
Sampler: TypeAlias = Callable[[list[str]], str]

SEPARATORS = ";\t|,"  # the comma comes last, since beside any other it is a decimal mark
ANY_SEPARATOR = re.compile(f"[{SEPARATORS}]")
WHOLE_LINES = "\0"  # the separator of a file with one column: no text holds it

_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)  # Excel's first line
_MARKDOWN_RULE = re.compile(r"[\s:+=]*-[-\s:+=]*")
_CELL = re.compile(f"[^{SEPARATORS}]+")
_MOST_STRAY_QUOTES = 100  # after each, the text is read again from its top
_WIDEST = 4_000  # characters of a line that are enough to show its separator


def separated_sheet(text: Text, sampler: Sampler) -> Sheet:
    """Return the text cut into cells, at the separator that the reader's sample has.

    The whole file would mislead: titles, notes and cells such as 10,7 hold separators too.
    """
    top = [line[:_WIDEST] for line in islice(text.lines(), HEADER_WITHIN)]
    declared = _DECLARED.match(top[0])
    separator = declared[1] if declared else _separator_of(sampler(top))
    rows = partial(_rows, text, separator)
    return Sheet(text.source, rows, separator, with_damaged=partial(rows, keep_damaged=True))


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
