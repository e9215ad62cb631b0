"""A result's table in the forms that people take away: a frame, Markdown, LaTeX, a spreadsheet."""

import io
import math
import re
from fractions import Fraction
from importlib.util import find_spec
from numbers import Real
from typing import Any

from duel.core.errors import DuelError
from duel.core.numbers import like_day_and_month
from duel.output.blocks import Figures, Paragraph, Table
from duel.output.files import csv_text, kept_name, marked_as_utf8
from duel.output.markdown import to_markdown
from duel.output.words.common import printable, ratio


def frame(figures: Figures) -> Any:
    """Return a pandas frame. A grid's rows are its index, and an empty cell is NaN."""
    if find_spec("pandas") is None:
        raise DuelError("to_frame() needs pandas. Install it with: pip install pandas")
    import pandas

    rows = [[math.nan if cell is None else cell for cell in row] for row in figures.rows]
    if not figures.is_grid:
        return pandas.DataFrame(rows, columns=list(figures.header))
    names, cells = [row[0] for row in rows], [row[1:] for row in rows]
    return pandas.DataFrame(cells, index=names, columns=list(figures.header[1:]))


def _as_read(figures: Figures) -> tuple[list[list[str]], list[bool]]:
    """Return the header and the rows as a reader wants them, and which columns hold numbers."""
    forms = [figures.forms.get(title) or "zg" for title in figures.header]
    header = list(figures.header)
    if not figures.is_grid:
        header = [title.replace("_", " ") for title in header]
    numeric = [any(_is_number(row[at]) for row in figures.rows) for at in range(len(header))]
    return [header, *(list(map(_written, row, forms)) for row in figures.rows)], numeric


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _written(cell: Any, form: str) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Fraction):
        return ratio(cell)
    is_plain = not _is_number(cell) or (isinstance(cell, int) and form == "zg")
    return str(cell) if is_plain else format(cell, form)


def markdown(figures: Figures) -> str:
    (header, *rows), numeric = _as_read(figures)
    left = [*numeric, True].index(True)
    return to_markdown([Paragraph(figures.caption), Table(header, rows, left)])


# LaTeX that needs no package, in any font encoding.

_IN_LATEX = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "#$%&_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},  # after a row's end, they would be its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
    }
)


def latex(figures: Figures) -> str:
    """Return a `tabular`. Its caption is a comment, for the paper's own `table` to use."""
    (header, *rows), numeric = _as_read(figures)

    def cell(text: str, is_number: bool) -> str:
        return _latex_text(re.sub("^-", "−", text) if is_number else text)

    lines = [
        *[f"% {_latex_text(figures.caption)}"] * bool(figures.caption),
        rf"\begin{{tabular}}{{{''.join('r' if each else 'l' for each in numeric)}}}",
        r"\hline",
        " & ".join(map(_latex_text, header)) + r" \\",
        r"\hline",
        *(" & ".join(map(cell, row, numeric)) + r" \\" for row in rows),
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _latex_text(text: str) -> str:
    # Two hyphens, apostrophes or commas would be set as one sign.
    return re.sub(r"([-',])(?=\1)", r"\1{}", printable(text).translate(_IN_LATEX))


# Spreadsheets.


def spreadsheet_csv(figures: Figures) -> str:
    """Return CSV in which a name such as 12/17 has an apostrophe, so that it is not a date."""

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return f"'{value}" if like_day_and_month(value) else kept_name(value)

    return marked_as_utf8(csv_text(map(cell, row) for row in (figures.header, *figures.rows)))


def workbook(figures: Figures) -> bytes:
    """Return an .xlsx file. Its cells have types, so names need no marks to stay text."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("duel")

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return float(value) if _is_number(value) else value
        text = WriteOnlyCell(sheet, printable(value))
        text.data_type, text.number_format = "s", "@"  # or else =1+1 is stored as a formula
        return text

    for row in (figures.header, *figures.rows):
        sheet.append(list(map(cell, row)))
    book.save(file)
    return file.getvalue()
