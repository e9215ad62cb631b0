"""Turns a chart that has the dealer's cards down the side, so that they run across."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.errors import DuelError
from duel.reading.charts.casino_cells import code_of, column_name, rows_named
from duel.reading.charts.casino_layout import filled_rows
from duel.reading.tables.sheet import Rows, Sheet
from duel.reading.tables.text import at_line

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
        rows = list(filled_rows(sheet, rules))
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
    rows, done = list(filled_rows(sheet, rules)), 0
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
