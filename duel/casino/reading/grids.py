"""Reads a strategy chart laid out as a grid, with the dealer's cards on top or down the side."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise

from duel.casino.reading.cells import (
    MANY,
    ChartLine,
    WrittenCell,
    code_of,
    column_name,
    is_card,
    is_over,
    kind_named,
    rows_named,
    section_name,
    stated_kind,
    tidy,
    unreadable_hand,
    without_kind,
)
from duel.casino.reading.lists import chart_role, unread_action
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.core.errors import DuelError, quoted
from duel.reading.tables.sheet import WHOLE_LINES, Rows, Sheet
from duel.reading.tables.text import at_line

MAX_CHART_ROWS = 2_000

_ONE_CELL = re.compile(
    r"(?:[0-9]|\b[at]{1,2})'?s? ?(?:vs?\.?|versus|against) ?(?:an? |the |dealer'?s? )*"
    r"(?:[0-9]|(?:[at]|ace|ten)\b)"
)
_WORD = re.compile(r"[^\s│┃║]+")
_EXPOSED_WORD = re.compile(r"(?:(?:hard|soft) (?=[0-9]))?[^\s│┃║]+", re.IGNORECASE)


def grid_lines(sheet: Sheet, section: str, rules: Rules) -> Iterator[ChartLine]:
    """Yield the lines of actions in a sheet, which starts in this section."""
    rows = list(tidy_rows(sheet, rules))
    # Spaces do not keep the columns in line where one of the tables has ended.
    headers = () if sheet.separator == WHOLE_LINES else rows
    edges = max((_edges(cells, rules) for _, cells in headers), key=len, default=[])
    for left, right in pairwise([0, *edges, None]):
        layout = _GridLayout(rules, sheet.source, sheet.separator, section)
        for line, cells in rows:
            try:
                written = any(cells[left:right]) and layout.read(line, cells[left:right])
            except DuelError as error:
                raise at_line(sheet.source, line, error) from None
            if written:
                yield written


def _edges(cells: list[str], rules: Rules) -> list[int]:
    """If this row heads tables that stand side by side, return where each but the last ends."""
    places, width = list(header_columns(cells, rules)), len(column_names(rules))
    ends = [0, *(n for n, (a, b) in enumerate(pairwise(places), 1) if b > a + 1), len(places)]
    whole = all(end - start >= width for start, end in pairwise(ends))
    return [places[end - 1] + 1 for end in ends[1:-1]] if whole else []


def tidy_rows(sheet: Sheet, rules: Rules) -> Rows:
    """Yield the rows that are not empty, with their cells tidied."""
    count = 0
    word = _EXPOSED_WORD if rules.exposed else _WORD
    for line, cells in sheet.rows():
        if sheet.separator == WHOLE_LINES:
            cells = word.findall("".join(cells))
        if any(cells := [cell and tidy(cell) for cell in cells]):
            if (count := count + 1) > MAX_CHART_ROWS:
                raise at_line(
                    sheet.source, line, f"A chart may have {MAX_CHART_ROWS:,} rows at most."
                )
            yield line, cells


def header_columns(cells: list[str], rules: Rules, fewest: int = MANY) -> dict[int, str]:
    """Return the dealer's card at each place, or nothing if this row is no header."""
    named = enumerate(map(partial(column_name, rules=rules), cells))
    columns = {place: name for place, name in named if name}
    return columns if len(set(columns.values())) >= fewest else {}


class _GridLayout:
    """Reads a sheet from the top, remembering the header and the heading last seen."""

    def __init__(self, rules: Rules, source: str, separator: str | None, section: str) -> None:
        self.rules, self.source, self.separator = rules, source, separator
        self.header: list[str] = []
        self.columns: dict[int, str] = {}
        self.section = section

    def read(self, line: int, cells: list[str]) -> ChartLine | None:
        """Return a line of actions; or None for a header, a heading, a title or a key."""
        if re.match(r"#|//", cells[0]) and not header_columns(cells, self.rules):
            self._take_heading(cells)
            return None
        codes = sum(bool(code_of(cell, self.rules)) for cell in cells[1:])
        # A table of surrenders often has only the last few columns.
        few = not codes and "surrender" in (self.section, section_name(cells[0]))
        if columns := header_columns(cells, self.rules, 2 if few else MANY):
            self._take_header(cells, columns)
            return None
        if self._take_heading(cells):
            return None
        if not self.columns and codes < len(column_names(self.rules)):
            self._check_no_play(cells)
            return None
        if not self.columns:
            raise DuelError("This row comes before the header that names the dealer's cards.")
        label, texts, surplus = (self._spaced if self.separator == WHOLE_LINES else self._cut)(
            cells
        )
        surrenders = self.section == "surrender"
        readings = (label, "hard"), (label, self.section), (without_kind(label), "hard")
        named = any(rows_named(*reading) is not None for reading in readings)
        if not named and not is_over(label, texts, self.rules):
            actions = [code_of(text, self.rules) for text in filter(None, texts)]
            numbered = any(actions) and bool(re.match(r"[a-z]{0,4} ?[0-9]+\W*$|[0-9]", label))
            in_line = len(actions) == len(self.columns) and self.separator != WHOLE_LINES
            marked = bool(label) and surrenders and any(actions) and all(actions)
            if sum(map(bool, actions)) > MANY or numbered or (in_line and label) or marked:
                raise unreadable_hand(label)
            self._check_no_play(cells)
            return None
        if surplus or len(texts) != len(self.columns):
            raise DuelError(
                f"This row has {len(texts) + surplus} actions, but the header has "
                f"{len(self.columns)} columns."
            )
        if not surrenders:
            self._check_complete()
            self.section = stated_kind(label) or self.section
        under = [
            WrittenCell(line, *cell) for cell in zip(self.columns.values(), texts, strict=True)
        ]
        return ChartLine(self.source, line, label, self.section, under)

    def _check_no_play(self, cells: list[str]) -> None:
        """Refuse a remark that would change the chart, such as "Surrender 16 v 10"."""
        text = " ".join(filter(None, cells))
        words = re.findall("[a-z]{3,}", text)
        if _ONE_CELL.search(text) and any(code_of(word, self.rules) for word in words):
            raise DuelError(
                f"{quoted(text)} gives a play outside the table. Put it in its cell, or start the "
                "line with # to leave it out."
            )

    def _take_heading(self, cells: list[str]) -> bool:
        """Enter the section that this row is a heading of, and return whether it is one."""
        filled = list(dict.fromkeys(filter(None, cells)))
        section = section_name(" ".join(filled))
        if not section and len(filled) == 2 and filled[1].startswith("dealer"):
            section = section_name(filled[0])
        self.section = section or self.section
        return bool(section)

    def _take_header(self, cells: list[str], columns: dict[int, str]) -> None:
        wanted, given = column_names(self.rules), [cells[place] for place in columns]
        self._take_heading(cells[: min(columns)])
        missing = [name for name in wanted if name not in columns.values()]
        if missing and self.section != "surrender":
            raise DuelError(
                f"The header has no column for the dealer's {missing[0]}. These rules need "
                f"{wanted[0]} to {wanted[-1]}."
            )
        if twice := [text for text in given if given.count(text) > 1]:
            raise DuelError(
                f"The header has {quoted(twice[0])} twice. Tables that stand side by side each "
                "need their own column of hands, and all of the dealer's cards."
            )
        if min(columns) == 0 and not any(chart_role(cell) == "hand" for cell in cells):
            # The header has no cell for the corner.
            cells, columns = ["", *cells], {place + 1: name for place, name in columns.items()}
        self.header, self.columns = cells, columns

    def _check_complete(self) -> None:
        if not set(column_names(self.rules)).issubset(self.columns.values()):
            raise DuelError("This section needs a header of its own, with all the columns.")

    def _spaced(self, words: list[str]) -> tuple[str, list[str], int]:
        """The label and the actions of a row that only spaces divide."""
        first = next(
            (at for at, word in enumerate(words) if at and code_of(word, self.rules)), len(words)
        )
        return " ".join(words[:first]), words[first:], 0

    def _cut(self, cells: list[str]) -> tuple[str, list[str], int]:
        """The label, the actions, and how many more actions stand under no column."""
        first, width = min(self.columns), len(self.header)
        cells = cells + [""] * (width + 1 - len(cells))
        if self.separator == "," and first and is_card(cells[first].rstrip("+")):
            cells[first - 1 : first + 1] = [f"{cells[first - 1]},{cells[first]}"]  # A,7 unquoted
        others = [at for at in range(len(cells)) if at not in self.columns]
        named = [at for at in others if at < width and chart_role(self.header[at]) == "hand"]
        kinds = [at for at in others if at < first and kind_named(cells[at])]
        named = [at for at in named if at not in kinds and cells[at]]
        places = named[:1] or [at for at in range(first) if at not in kinds and cells[at]][-1:]
        for at in kinds:
            self.section = kind_named(cells[at]) or self.section
        for at in others:
            if first < at < width and unread_action(self.header[at], cells[at], self.rules):
                raise DuelError(f"Cannot read {quoted(self.header[at])} as what the dealer shows.")
        unnamed = (at for at in others if at > first and not any(self.header[at : at + 1]))
        # After a gap may come a key to the codes.
        surplus = sum(
            bool(code_of(cells[at], self.rules)) for at in unnamed if at - 1 in self.columns
        )
        return "".join(cells[at] for at in places), [cells[at] for at in self.columns], surplus


# Turns a chart that has the dealer's cards down the side, so that they run across.

_Row = tuple[int, list[str]]
_FEWEST_HANDS = 3  # in a header, that cannot be upcards


def upright(sheets: list[Sheet], rules: Rules) -> list[Sheet]:
    """Return the sheets with the dealer's cards across.

    A table of pairs may look the same either way, so the other tables decide for the whole file.
    """
    if rules.exposed or not any(_is_turned(sheet, rules) for sheet in sheets):
        return sheets
    # The cells are already cut apart, so no separator is left to mend.
    return [sheet._replace(rows=partial(_turned, sheet, rules), separator=None) for sheet in sheets]


def _is_turned(sheet: Sheet, rules: Rules) -> bool:
    with suppress(DuelError):  # it is reported when the sheet is read, if it matters
        rows = list(tidy_rows(sheet, rules))
        for top, _ in _blocks(rows, rules):
            hands = [cell for cell in rows[top][1] if rows_named(cell, "hard")]
            if sum(not column_name(hand, rules) for hand in hands) >= _FEWEST_HANDS:
                return True
    return False


def _blocks(rows: list[_Row], rules: Rules) -> Iterator[tuple[int, int]]:
    """Yield the slice of each table that has a header, and then a row for each upcard."""
    wanted = sorted(column_names(rules))
    upcards = [_upcard(cells, rules) for _, cells in rows]
    for top in range(len(rows) - len(wanted)):
        end = top + 1 + len(wanted)
        if sorted(upcards[top + 1 : end]) == wanted and not upcards[top]:
            yield top, end


def _upcard(cells: list[str], rules: Rules) -> str:
    """The dealer's card that leads a row of actions, or else "". 8,8 is a hand and no upcard."""
    label, *rest = filter(None, cells)
    is_pair = (rows_named(label, "hard") or [""])[0].startswith("pair")
    leads = not is_pair and any(code_of(cell, rules) for cell in rest[:1])
    return (leads and column_name(label, rules)) or ""


def _turned(sheet: Sheet, rules: Rules) -> Rows:
    """Yield the rows with each table turned. Its rows all get the line of its header."""
    rows, done = list(tidy_rows(sheet, rules)), 0
    for top, end in _blocks(rows, rules):
        yield from rows[done:top]
        line, done = rows[top][0], end
        header, *body = (list(filter(None, cells)) for _, cells in rows[top:end])
        if rows_named(header[0], "hard") is not None:  # the corner is empty
            header.insert(0, "")
        for at, cells in zip(range(top + 1, end), body, strict=True):
            if len(cells) != len(header):
                hint = " Put quotation marks around a hand such as A,7."
                raise at_line(
                    sheet.source,
                    rows[at][0],
                    f"This row has {len(cells) - 1} actions, but line {line} has {len(header) - 1} "
                    f"hands.{hint * (sheet.separator == ',')}",
                )
        yield from ((line, list(column)) for column in zip(header, *body, strict=True))
    yield from rows[done:]
