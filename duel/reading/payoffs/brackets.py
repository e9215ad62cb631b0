"""A table in brackets, as NumPy prints it or as a program's source has it. No code is run."""

import re

from duel.reading.payoffs.written import has_numbers, pieces
from duel.reading.tables.sheet import Sheet
from duel.reading.tables.text import at_line

_COMMENT = re.compile(r"(?<!\S)(#|//).*|^\.\.\. ", re.MULTILINE)  # or the prompt of a second line
_FRACTION = re.compile(r"\b(?:Fraction|Rational)\( *(-?[0-9]+) *, *([0-9]+) *\)")
_SCALAR = re.compile(r"\b(?:np\.(?:float|int)[0-9]+|Fraction|Decimal)\(([^(),\n]*)\)")
_INSIDE = r"[^][(){}]*+"
_ROW = re.compile(rf"[\[({{]({_INSIDE})[])}}]")
_NESTED = re.compile(rf"[\[({{]\s*+(?:{_ROW.pattern}[\s,]*+(?:\.\.\.[\s,]*+)?)++[])}}]")
_STACKED = re.compile(rf"(?:^[ \t]*+\[{_INSIDE}\],?[ \t]*+(?:\n|\Z)){{2,}}+", re.MULTILINE)
_FLAT = re.compile(rf"(?:^|=) *\[({_INSIDE})\]", re.MULTILINE)  # as MATLAB has it: [3 -1; -1 3]
# What may stand around the table without changing its numbers.
_WRAPPER = r"(?:\w+\.)*(?i:(?:as)?array|mat|matrix|tensor|dataframe|game|print)"
_BEFORE = re.compile(
    rf"(?:(?:\A|\n)[ \t]*(?:>>> |return )?|(?:[=:]|<-)\s*)(?:{_WRAPPER}\s*\(\s*)*\Z"
)
_AFTER = re.compile(r"(?:\s*(?:,[^()]*)?\))*[ \t;]*(?:\n|\Z)")
_SIMPLE_CALL = re.compile(rf"\(\s*{_ROW.pattern}\s*\)")
_NEAR = 300  # characters before a table that are enough to show what is done to it


def bracketed_sheet(source: str, text: str, notes: list[str]) -> Sheet | None:
    """Return the rows of the one table in brackets, or None if the text has no such table."""
    text = _SCALAR.sub(r"\1", _FRACTION.sub(r"\1/\2", _COMMENT.sub("", text)))
    tables = _tables(text)
    if not tables:
        return None
    start, end, rows = tables[0]
    line = text.count("\n", 0, start) + 1
    if len(tables) > 1:
        message = "A second table starts here. Keep only that of the first player's gains."
        raise at_line(source, text.count("\n", 0, tables[1][0]) + 1, message)
    if "..." in text[start:end]:
        message = "The table was printed with ... in place of some cells. Write it with np.savetxt."
        raise at_line(source, line, message)
    before = re.sub(r"(\(|\\)\s+", r"\1", text[max(start - _NEAR, 0) : start])  # join its lines
    if not _BEFORE.search(before.replace("\\", "")) or not _AFTER.match(text, end):
        message = "The table is part of a longer expression, and no code is run. Give it alone."
        raise at_line(source, line, message)
    if "\n" in text[:start].lstrip() or "\n" in text[end:].rstrip():
        notes.append(f"Only the table that starts on line {line} was read; no code was run.")
    commas = "," in text[start:end]
    cut = []
    for at, row in rows:
        line, start = line + text.count("\n", start, at), at
        cells = row.split(",") if commas else row.split()
        cut.append((line, [" ".join(cell.split()).strip("'\"") for cell in cells]))
    return Sheet(source, lambda: iter(cut), ",")


def _tables(text: str) -> list[tuple[int, int, list[tuple[int, str]]]]:
    """Return each table's start and end, and where each of its rows starts, with its text."""
    for shape in (_NESTED, _STACKED, _FLAT):
        tables = []
        for found in shape.finditer(text):
            start, end = found.start(), found.start() + len(found[0].rstrip())
            if shape is _FLAT:
                start = found.start(1) - 1
                lines = re.compile(r"[^;\s][^;\n]*").finditer(text, *found.span(1))
                rows = [(row.start(), row[0]) for row in lines]
            else:
                rows = [(row.start(), row[1]) for row in _ROW.finditer(text, start, end)]
            is_list = len(rows) < 2 if shape is _FLAT else _SIMPLE_CALL.fullmatch(found[0])
            if rows and not is_list and has_numbers(pieces(rows[-1][1])):
                tables.append((start, end, rows))
        if tables:
            return tables
    return []
