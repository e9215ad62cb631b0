"""The worksheets of an .xlsx file."""

import io
import posixpath
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from duel.core.errors import DuelError, quoted
from duel.reading.tables.sheet import Rows, Sheet
from duel.reading.tables.text import at_line, refusal

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipFile

MAX_UNPACKED_BYTES = 500_000_000
_MAX_ROWS = 1_048_576  # of the format itself
_MAX_COLUMNS = 16_384
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml/main"
_TO_BE_COMPUTED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_FORMULA_OR_MERGE = re.compile(rb"[<:](?:f[\s/>]|mergeCell)|\0")  # a zero byte: it is UTF-16


class Workbook(NamedTuple):
    """A zip archive, which should be an .xlsx file."""

    source: str  # its name in messages
    data: bytes


class _Blanks(NamedTuple):
    """Cells that are stored as blank or 0, but are not meant so."""

    merged: dict[int, list[tuple[int, int, int]]]  # top line → columns as a slice, and last line
    unsaved: dict[int, str]  # line → what is wrong with its first formula that was never computed


def worksheets(workbook: Workbook) -> list[Sheet]:
    """Return the sheets in their order, but hidden ones last."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    source, data = workbook
    with _guarded(source):
        archive = ZipFile(io.BytesIO(data))
        _check_archive(source, archive)
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    sheets = []
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        title = sheet.title if len(book.worksheets) > 1 else ""
        name = f"{source}, sheet {quoted(title)}" if title else source
        blanks = cache(partial(_find_blanks, archive, sheet.title))
        sheets.append(Sheet(name, partial(_rows, name, sheet, blanks), title=title))
    return sheets


def cell_name(line: int, column: int) -> str:
    """Return a cell's name in a spreadsheet, such as B2. Columns count from 0."""
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(column + 1)}{line}"


def _check_archive(source: str, archive: "ZipFile") -> None:
    names, size = archive.namelist(), sum(part.file_size for part in archive.infolist())
    if "mimetype" in names:
        raise refusal(source, "it is an OpenDocument file (.ods). Save it as CSV or .xlsx")
    if "xl/workbook.xml" not in names:
        raise refusal(source, "it is neither text nor an .xlsx workbook. Save it as one of those")
    if size > MAX_UNPACKED_BYTES:
        most = f"{MAX_UNPACKED_BYTES / 1e6:g} MB"
        raise refusal(source, f"it unpacks to over {most}, the most for a workbook. Save it as CSV")
    if _STRICT in archive.read("xl/workbook.xml"):
        raise refusal(
            source,
            "it is a Strict Open XML workbook, a valid kind that duel does not read. Save it as an "
            "ordinary Excel Workbook (.xlsx) or as CSV",
        )


@contextmanager
def _guarded(source: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            yield
    except DuelError:
        raise
    except Exception:  # zip, zlib, XML and openpyxl each fail in ways of their own
        raise refusal(source, "the workbook is damaged") from None


def _rows(source: str, sheet: Any, blanks: Callable[[], _Blanks]) -> Rows:
    """A merged cell's value is given to every cell that it covers."""
    with _guarded(source):
        merged, unsaved = blanks()
    width, spread = 0, list[tuple[int, int, int, str]]()
    for line, cells in _stored_rows(source, sheet):
        if line in unsaved:
            raise at_line(
                source,
                line,
                f"{unsaved[line]} Open the workbook in a spreadsheet program, recalculate it and "
                "save it again, or type the value in.",
            )
        width = max(width, len(cells))
        spread = [each for each in spread if each[2] >= line]
        for left, right, bottom in merged.get(line, ()):
            spread.append((left, right, bottom, "".join(cells[left : left + 1])))
        for left, right, _, value in spread:
            cells += [""] * (width - len(cells))
            cells[left:right] = [value] * len(cells[left:right])
        yield line, cells


def _sheet_xml(archive: "ZipFile", title: str) -> bytes:
    """Return the part of the archive that the workbook's index links to this sheet."""
    from xml.etree.ElementTree import fromstring

    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    return archive.read(posixpath.normpath(posixpath.join("/xl", target)).lstrip("/"))


def _find_blanks(archive: "ZipFile", title: str) -> _Blanks:
    """Return the merged cells and unsaved formulas, which openpyxl omits when it streams values."""
    from xml.etree.ElementTree import iterparse

    from openpyxl.utils import range_boundaries

    content = _sheet_xml(archive, title)
    found, line = _Blanks({}, {}), 0
    if not _FORMULA_OR_MERGE.search(content):
        return found
    # A script that cannot compute its formulas stores 0, and asks for them to be computed later.
    zero_is_unsaved = bool(_TO_BE_COMPUTED.search(archive.read("xl/workbook.xml")))
    for _, element in iterparse(io.BytesIO(content)):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            line = int(float(element.get("r", line + 1)))
            for column, cell in enumerate(element):
                if fault := _unsaved(cell, zero_is_unsaved):
                    name = cell.get("r") or cell_name(line, column)
                    found.unsaved.setdefault(line, f"The formula in cell {name} {fault}.")
            element.clear()
        elif tag == "mergeCell":
            left, top, right, bottom = range_boundaries(element.attrib["ref"])
            area = ((left or 1) - 1, right or _MAX_COLUMNS, bottom or _MAX_ROWS)
            found.merged.setdefault(top or 1, []).append(area)
    return found


def _unsaved(cell: "Element", zero_is_unsaved: bool) -> str:
    """Return what shows that the cell's formula was never computed, or else ""."""
    if cell.find("{*}f") is None:
        return ""
    saved = cell.findtext("{*}v")
    if zero_is_unsaved and saved == "0":
        return "was never computed: the program that wrote it stored 0 in its place"
    # Only a formula whose result is text can have been saved as empty.
    if not saved and cell.get("t") != "str" and cell.find("{*}is") is None:
        return "was never computed, and has no saved value"
    return ""


def _stored_rows(source: str, sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    rows = enumerate(sheet.iter_rows(values_only=True), start=1)
    while True:
        with _guarded(source):
            batch = list(islice(rows, 200))
        if not batch:
            return
        if batch[-1][0] > _MAX_ROWS:
            raise refusal(source, f"a sheet has over {_MAX_ROWS:,} rows, the most for a workbook")
        for line, values in batch:
            yield line, ["" if value is None else str(value) for value in values]
