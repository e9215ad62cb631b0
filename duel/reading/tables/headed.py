"""A table whose columns are known by their names, and the rows under its header."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, TypeAlias

from duel.core.errors import Place, quoted
from duel.reading.tables.search import (
    CERTAIN,
    FITS,
    File,
    FoundTable,
    NoHeader,
    Result,
    Shape,
    read,
)
from duel.reading.tables.sheet import Damaged, Rows, column_key
from duel.reading.tables.text import at_line

_COMMENT = re.compile(r"\s*(#[#\s]|#$|//)")
_FRAGMENT = re.compile(r"\s*([0-9]+%?|[ajqkt])\W*[shdc]?\s*", re.IGNORECASE)


Needs: TypeAlias = Sequence[Sequence[str]]
Namer: TypeAlias = Callable[[str], str | None]


class Columns(Shape[Result]):
    """A table that has the columns of any one entry in `needs`.

    `columns` gives other names for each column. Or `by_words` names each header cell, and then
    several columns may share a name.
    """

    def __init__(
        self, columns: Mapping[str, Iterable[str]], needs: Needs, by_words: Namer | None = None
    ) -> None:
        self.names = {
            column_key(alias): name for name in columns for alias in (name, *columns[name])
        }
        self.needs, self.by_words = needs, by_words
        self.needs_text = ", or ".join(" and ".join(need) for need in needs)
        self.missing = f"it has no header row that names {self.needs_text}"

    def named(self, cells: Sequence[str]) -> list[str | None]:
        """Return the reader's name for each cell. A unit counts: "stand (%)" is not "stand"."""
        if self.by_words:
            return list(map(self.by_words, cells))
        return [None if "%" in cell else self.names.get(column_key(cell)) for cell in cells]

    def need_met(self, cells: Sequence[str]) -> Sequence[str]:
        """Return the first of the needs that these cells meet, or nothing."""
        named = set(self.named(cells))
        return next((need for need in self.needs if named.issuperset(need)), ())

    def header_score(self, cells: list[str]) -> int:
        """A title may be a column's name, and a comment may list the columns; both rank lower."""
        known = len(set(self.named(cells)) - {None})
        if not known:
            return 0
        title = self.by_words and " " in cells[0].strip() and not "".join(cells[1:]).strip()
        plain = not (title or cells[0].startswith("#"))
        return FITS * bool(self.need_met(cells)) + (CERTAIN - FITS) * (known > 1) + known + plain

    def rivals(self, first: FoundTable, others: list[FoundTable]) -> list[FoundTable]:
        """An empty table is none, and nor is the same JSON taken another way."""
        start = first.sheet.start
        others = [each for each in others if start is None or each.sheet.start != start]
        return [each for each in others if any(any(cells) for _, cells in each.below())]


class _NamedColumns(Columns["HeadedTable"]):
    """Gives the table as it stands, or says which columns its header lacks."""

    def read(self, file: File, tables: list[FoundTable]) -> "HeadedTable":
        if tables[0].score >= FITS:
            return HeadedTable(tables[0], self)
        best = max(tables, key=lambda table: table.score)
        written = quoted(", ".join(cell.strip() for cell in best.header if cell.strip()))
        message = f"The header needs the columns {self.needs_text}; it has {written}."
        raise NoHeader(message, where=Place(best.sheet.source, best.line))


def find_table(file: File, columns: Mapping[str, Iterable[str]], needs: Needs) -> "HeadedTable":
    """Return the one table in a file that has these columns, or raise `NoHeader`."""
    return read(file, [_NamedColumns(columns, needs)])


class HeadedTable:
    """The rows under a header, without empty rows, comments and repeated headers.

    A row that cannot be cut into these columns is an error, or with `keep_damaged`, is `Damaged`.
    """

    def __init__(self, found: FoundTable, wanted: Columns[Any], keep_damaged: bool = False) -> None:
        self.found, self.wanted, self.keep_damaged = found, wanted, keep_damaged
        self.source, self.separator = found.sheet.source, found.sheet.separator
        self.header = list(found.header)  # as written
        self.named = wanted.named(self.header)
        self.columns = self._places()  # the reader's name → its place in a row, for those present
        self.needed = [self.columns[name] for name in wanted.need_met(self.header)]
        sample = islice(self.found.below(), 50)
        self.even = len({len(cells) for _, cells in sample if len(cells) > 1}) == 1

    def _places(self) -> dict[str, int]:
        """A column under its own name wins over one under another name."""
        places = {}
        for name in dict.fromkeys(filter(None, self.named)):
            every = [at for at, named in enumerate(self.named) if named == name]
            own = [at for at in every if column_key(self.header[at]) == column_key(name)]
            places[name], *others = own or every
            if others and not self.wanted.by_words:
                message = f"Columns {places[name] + 1} and {others[0] + 1} both give {name}."
                raise at_line(self.source, self.found.line, f"{message} Remove or rename one.")
        return places

    def rows(self) -> Rows:
        """Yield the rows of data, as wide as the header. Only unusual ones go to `_mend`."""
        written = [cell.strip().lower() for cell in self.header]
        width, probe = len(written), self.needed[0]
        unusual = {"", *written, *self.wanted.names}
        unusual |= {f"\ufeff{cell}" for cell in unusual}  # where files were joined end to end
        unnamed = self.separator == "," and "" in written[probe:]
        for row in self.found.below():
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
        width, size = len(self.header), len(cells)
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
        if self.separator is not None and self._spills(cells):
            cause = (
                f"This row has more cells than the header on line {self.found.line} names. Put "
                f"quotation marks around a cell that holds {self.separator!r}."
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
        header = self.header
        surplus = "".join(cells[len(header) :]).strip()
        if surplus and not _COMMENT.match(surplus):
            return True
        if self.separator != ",":
            return False
        shifted = len(cells) > len(header) and not self.even and bool(cells[len(header) - 1])
        return any(
            (shifted or not header[at].strip()) and before.strip() and _FRAGMENT.fullmatch(cell)
            for at, (before, cell) in enumerate(pairwise(cells[: len(header)]), start=1)
            if at > min(self.columns.values())
        )
