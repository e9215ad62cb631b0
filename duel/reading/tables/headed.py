"""Finds a table's header in a file, and streams the rows under it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

from duel.core.errors import DuelError, Place, quoted
from duel.reading.tables.files import File, sheets_of
from duel.reading.tables.separated import ANY_SEPARATOR, stretch
from duel.reading.tables.sheet import HEADER_WITHIN, Damaged, Rows, Sheet, column_key
from duel.reading.tables.text import at_line

_COMPLETE, _SEVERAL = 20_000, 10_000  # in the merit of a header; each outweighs all that follows
_COMMENT = re.compile(r"\s*(#[#\s]|#$|//)")
_FRAGMENT = re.compile(r"\s*([0-9]+%?|[ajqkt])\W*[shdc]?\s*", re.IGNORECASE)


Needs: TypeAlias = Sequence[Sequence[str]]
Namer: TypeAlias = Callable[[str], str | None]


class NoHeader(DuelError):
    """The file is readable, but it is not the table that was asked for."""


class _Header(NamedTuple):
    sheet: Sheet
    rows_above: int
    line: int
    cells: list[str]

    def above(self) -> Rows:
        return islice(self.sheet.rows(), self.rows_above)

    def below(self) -> Rows:
        return islice(self.sheet.rows(), self.rows_above + 1, None)


@dataclass(frozen=True)
class HeadedTable:
    """Rows under a header whose columns are known by name."""

    source: str  # the name of its file, and perhaps of its sheet, in messages
    header: list[str]  # as written
    columns: Mapping[str, int]  # the caller's name → its place in a row, for those present
    separator: str | None  # None in a workbook or JSON
    rows: Callable[[], Rows]  # none is shorter than the header; cells keep their spaces
    above: Callable[[], Rows]  # the rows before the header
    # The source, line and header of each further table of a workbook or JSON that would do.
    others: Callable[[], Iterator[tuple[str, int, list[str]]]]

    def unread(self) -> int:
        """Return how many further tables there are."""
        return sum(1 for _ in self.others())


class _Wanted:
    """The columns that a reader looks for."""

    def __init__(
        self, columns: Mapping[str, Iterable[str]], needs: Needs, by_words: Namer | None
    ) -> None:
        self.names = {
            column_key(alias): name for name in columns for alias in (name, *columns[name])
        }
        self.needs, self.by_words = needs, by_words

    def named(self, cells: list[str]) -> list[str | None]:
        """Return the reader's name for each cell. A unit counts: "stand (%)" is not "stand"."""
        if self.by_words:
            return list(map(self.by_words, cells))
        return [None if "%" in cell else self.names.get(column_key(cell)) for cell in cells]

    def need_met(self, cells: list[str]) -> Sequence[str]:
        """Return the first of the needs that these cells meet, or nothing."""
        named = set(self.named(cells))
        return next((need for need in self.needs if named.issuperset(need)), ())

    def merit(self, cells: list[str]) -> int:
        """Return how good a header this row is: 0 if it names no column.

        A title may be a column's name too, and a comment may list the columns; both rank lower.
        """
        known = len(set(self.named(cells)) - {None})
        if not known:
            return 0
        title = self.by_words and " " in cells[0].strip() and not "".join(cells[1:]).strip()
        plain = not (title or cells[0].startswith("#"))
        return _COMPLETE * bool(self.need_met(cells)) + _SEVERAL * (known > 1) + known + plain

    def sample(self, lines: list[str]) -> str:
        """Return a needed name and the marks beside it, from the best header among these lines."""
        line = max(lines, key=lambda line: self.merit(ANY_SEPARATOR.split(line)))
        need = self.need_met(ANY_SEPARATOR.split(line))[:1] or list(
            filter(None, self.named(ANY_SEPARATOR.split(line)))
        )
        return stretch(line, lambda cell: self.named([cell])[0] in need)


def find_table(
    file: File,
    columns: Mapping[str, Iterable[str]],
    needs: Needs,
    by_words: Namer | None = None,
    keep_damaged: bool = False,
) -> HeadedTable:
    """Return the first table in the file that has the columns of any one entry in `needs`.

    `columns` gives other names for each column. Or `by_words` names each header cell, and then
    several columns may share a name. Empty rows, comments and repeated headers are left out.
    A row that cannot be cut into these columns is an error, or with `keep_damaged`, is `Damaged`.
    Raises `NoHeader` if there is no such table.
    """
    wanted = _Wanted(columns, needs, by_words)
    sheets = sheets_of(file, wanted.sample)
    if keep_damaged:
        sheets = [sheet._replace(rows=sheet.with_damaged or sheet.rows) for sheet in sheets]
    header = _find_header(file.source, sheets, wanted)
    sheet, body = header.sheet, _Body(header, wanted, keep_damaged)
    others = partial(_other_tables, sheets, sheet, wanted)
    return HeadedTable(
        sheet.source, header.cells, body.places, sheet.separator, body.rows, header.above, others
    )


def _other_tables(
    sheets: list[Sheet], read: Sheet, wanted: _Wanted
) -> Iterator[tuple[str, int, list[str]]]:
    for sheet in sheets:
        if sheet is read or (sheet.start is not None and sheet.start == read.start):
            continue
        with suppress(DuelError):
            header = _find_header(sheet.source, [sheet], wanted)
            if any(any(cells) for _, cells in header.below()):
                yield sheet.source, header.line, header.cells


def _find_header(source: str, sheets: list[Sheet], wanted: _Wanted) -> _Header:
    """Return the best header of the first sheet that has a complete one."""
    best, most, damage = None, 0, None
    for sheet in sheets:
        try:
            for index, (line, cells) in enumerate(islice(sheet.rows(), HEADER_WITHIN)):
                if (merit := wanted.merit(cells)) > most:
                    best, most = _Header(sheet, index, line, cells), merit
                if merit > _COMPLETE + _SEVERAL and not cells[0].startswith("#"):
                    break
        except DuelError as error:  # a later sheet may still hold the table
            damage = damage or error
        if best and most > _COMPLETE:
            return best
    if damage:
        raise damage
    needs = ", or ".join(" and ".join(need) for need in wanted.needs)
    if best is None:
        raise NoHeader(f"it has no header row that names {needs}.", where=Place(source))
    written = quoted(", ".join(cell.strip() for cell in best.cells if cell.strip()))
    message = f"The header needs the columns {needs}; it has {written}."
    raise NoHeader(message, where=Place(best.sheet.source, best.line))


class _Body:
    """The rows under a header."""

    def __init__(self, header: _Header, wanted: _Wanted, keep_damaged: bool) -> None:
        self.source, self.header, self.wanted = header.sheet.source, header, wanted
        self.keep_damaged = keep_damaged
        self.named = wanted.named(header.cells)
        self.places = self._places()
        self.needed = [self.places[name] for name in wanted.need_met(header.cells)]
        sample = islice(self.header.below(), 50)
        self.even = len({len(cells) for _, cells in sample if len(cells) > 1}) == 1

    def _places(self) -> dict[str, int]:
        """A column under its own name wins over one under another name."""
        places = {}
        for name in dict.fromkeys(filter(None, self.named)):
            every = [at for at, named in enumerate(self.named) if named == name]
            own = [at for at in every if column_key(self.header.cells[at]) == column_key(name)]
            places[name], *others = own or every
            if others and not self.wanted.by_words:
                message = f"Columns {places[name] + 1} and {others[0] + 1} both give {name}."
                raise at_line(self.source, self.header.line, f"{message} Remove or rename one.")
        return places

    def rows(self) -> Rows:
        """Yield the rows of data. Most pass a quick test; only the others go to `_mend`."""
        written = [cell.strip().lower() for cell in self.header.cells]
        width, probe = len(written), self.needed[0]
        unusual = {"", *written, *self.wanted.names}
        unusual |= {f"\ufeff{cell}" for cell in unusual}  # where files were joined end to end
        unnamed = self.header.sheet.separator == "," and "" in written[probe:]
        for row in self.header.below():
            cells = row[1]
            if (
                len(cells) == width
                and cells[probe].strip().lower() not in unusual
                and cells[0][:1] not in ("#", "/")
                and not unnamed
            ):
                yield row
            elif mended := self._mend(*row):
                yield row[0], mended

    def _mend(self, line: int, cells: list[str]) -> list[str] | None:
        """Return an unusual row at the header's width, or None if it holds no data."""
        width, size = len(self.header.cells), len(cells)
        cells += [""] * (width - size)
        if isinstance(cells, Damaged):
            return Damaged(cells[:width], cells.cause)
        if not "".join(cells).strip():
            return None
        if cells[0].lstrip().startswith(("#", "//")) and self._is_comment(cells):
            return None
        if all(self.wanted.named([cells[at] for at in self.needed])):
            if self.wanted.named(cells[:width]) == self.named:
                return None
            if sum(map(bool, self.wanted.named(cells))) > 1:
                raise at_line(self.source, line, "This header differs from the first one.")
        if self.header.sheet.separator is not None and self._spills(cells):
            cause = (
                f"This row has more cells than the header on line {self.header.line} names. Put "
                f"quotation marks around a cell that holds {self.header.sheet.separator!r}."
            )
            if self.keep_damaged:
                return Damaged(cells[:width], cause)
            raise at_line(self.source, line, cause)
        return cells[:width]

    def _is_comment(self, cells: list[str]) -> bool:
        """A full row that starts like "#12" or "#bob" is data."""
        return bool(_COMMENT.match(cells[0])) or not any(cell.strip() for cell in cells[1:])

    def _spills(self, cells: list[str]) -> bool:
        """Whether a cell may have been cut in two, as 0,5 and 10,7 are without their quotes."""
        header = self.header.cells
        surplus = "".join(cells[len(header) :]).strip()
        if surplus and not _COMMENT.match(surplus):
            return True
        if self.header.sheet.separator != ",":
            return False
        shifted = len(cells) > len(header) and not self.even and bool(cells[len(header) - 1])
        return any(
            (shifted or not header[at].strip()) and before.strip() and _FRAGMENT.fullmatch(cell)
            for at, (before, cell) in enumerate(pairwise(cells[: len(header)]), start=1)
            if at > min(self.places.values())
        )
