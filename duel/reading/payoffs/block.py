"""Reads a table that is a block of numbers, among titles, names, notes and sums."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from duel.core.arrays import Array, Grid
from duel.core.errors import DuelError, quoted
from duel.core.numbers import local_number
from duel.reading.cells import plain
from duel.reading.payoffs.cells import (
    CURRENCY,
    MAX_SIDE,
    WORKBOOK_DATE,
    PayoffTable,
    all_numbers,
    bare,
    check_size,
    has_numbers,
    in_range,
    is_date,
    is_garbled,
    is_number,
    named_grid,
    pieces,
    unguarded,
    value,
)
from duel.reading.payoffs.rows import PayoffRow
from duel.reading.tables.sheet import HEADER_WITHIN, WHOLE_LINES, Sheet
from duel.reading.tables.text import at_line, refusal
from duel.reading.tables.workbook import cell_name

_CORNER = re.compile(
    r"|edge|win|draw|loss|names?|strateg(y|ies)|rows?|payoffs?|player|limit|index|unnamed: 0"
    r"|.*(\\|[a-z0-9]{2} ?/ ?[a-z][a-z0-9]| vs?\.? ).*"
)
_NOTES_TITLE = re.compile(r"(note|comment|remark|description|source|date)s?")
_STUCK_NUMBER = re.compile(r"[^0-9]*[^\W\d][,;|\t][-+]?[0-9.]+")  # a name and its first payoff
_NAME_AND_NUMBER = re.compile(r"(.*[^\W\d]):? +([-+]?[0-9]+(?:[./][0-9]+)?)")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3} ?%?")
_PAIR = re.compile(r"\(.+,.+\)")
_WORD = re.compile(r"[^\W\d_]{2,}")
# What stands for a payoff that is unknown, or is a payoff in a form that cannot be read.
_NO_NOTE = re.compile(r"[#=].*|\W*(nan?|null|none|inf|infinity|tb[ad]|true|false|[0-9]\S*( \S+)?)")
_NOTE_MARK = re.compile(r"[^,;]*[^\W\d]:|[*(†]|(notes?|source)\b|.*[^\W\d]{2}\.$", re.IGNORECASE)

QUOTE_DECIMALS = "Put quotation marks around a number with a decimal comma."
_HOW_TO_NAME = 'If there are names, give them to rows and columns, with "name" at the top left.'

_Summary = Callable[[Sequence[Fraction]], Fraction]
# What a summary holds, the words that name it, and how it is computed.
_KINDS: dict[str, tuple[str, _Summary]] = {
    "sums": ("totals?|sums?|net|all|σ", lambda cells: sum(cells, Fraction())),
    "means": ("means?|average|avg", lambda cells: sum(cells, Fraction()) / len(cells)),
    "minima": ("min|minimum", min),
    "maxima": ("max|maximum", max),
}
SUMMARY_NAMES = ("total", "totals", "grand total", "sum", "mean", "average")
_BEYOND_CHANCE = 4  # sums that must be right before a column with no name is left out


@dataclass
class NumberBlock:
    """Rows of one length. The top one is the header only if it has no numbers."""

    sheet: Sheet
    header: PayoffRow | None
    body: list[PayoffRow]
    places: list[int]  # where each column is in the sheet, from 0

    def fault(self, line: int, column: int, message: str) -> DuelError:
        """Return the error for a cell, named as the program that made the file would name it."""
        place = self.places[column]
        in_workbook = self.sheet.separator is None and self.sheet.start is None
        name = cell_name(line, place) if in_workbook else place + 1
        return at_line(self.sheet.source, line, f"Cell {name}: " + message)

    def numbers(self, skip: int = 0, hint: str = "") -> Array:
        """Return the payoffs. 1.250 is a decimal where programs write it so, or other cells agree.

        The hint is for a cell at the top or the left that is no number.
        """
        written = {cell: bare(cell) for row in self.body for cell in row.cells[skip:]}
        doubtful = {c: m[1] for c, text in written.items() if (m := _THOUSANDS.fullmatch(text))}
        clear = (text for cell, text in written.items() if doubtful and cell not in doubtful)
        marks = {m[1] for text in clear if (m := re.fullmatch(r"[-+]?[0-9]*([.,])[^.,]+", text))}
        if self.sheet.separator not in (";", "\t") and "," not in marks:
            marks.add(".")
        if all(_PAIR.fullmatch(cell) for cell in written):
            message = "If these are both players' payoffs, keep only the first player's."
            raise self.fault(self.body[0].line, skip, f"{message} If not, write (1,5) as -1,5.")
        table = np.empty((len(self.body), len(self.body[0].cells) - skip), dtype=object)
        for row, (line, cells) in enumerate(self.body):
            for column, cell in enumerate(cells[skip:]):
                try:
                    if not cell:
                        raise DuelError("It is empty. Every pairing needs a number.")
                    unsettled = cell in doubtful and marks != {doubtful[cell]}
                    number = local_number(written[cell]) if unsettled else value(cell)
                    if number is None:
                        raise DuelError(f"Cannot read {quoted(cell)} as a number.")
                    table[row, column] = in_range(number)
                except DuelError as error:
                    more = f" {hint}" if hint and value(cell) is None and not row * column else ""
                    raise self.fault(line, column + skip, error.message + more) from None
        return table

    def check_date(self, line: int, column: int, cell: str) -> None:
        if is_date(cell):
            raise self.fault(
                line,
                column,
                f"It holds a date, {cell.removesuffix(' 00:00:00')}. A spreadsheet turns a "
                "fraction such as 1/2 into a date: type =1/2 or 0.5, in a cell formatted as a "
                "number, or '1/2 for a name.",
            )


def _find_block(sheet: Sheet, rows: list[PayoffRow], notes: list[str]) -> NumberBlock:
    """Return the table among a sheet's filled rows, and add to `notes` what was left out."""
    try:  # with room for titles; the exact check comes later
        check_size(len(rows) - HEADER_WITHIN, 1)
    except DuelError as error:
        raise at_line(sheet.source, rows[MAX_SIDE + HEADER_WITHIN].line, error) from None
    start, end = _extent(sheet.source, rows)
    margin = min(next(at for at, cell in enumerate(r.cells) if cell) for r in rows[start:end])
    body = [PayoffRow(line, cells[margin:]) for line, cells in rows[start:end]]
    header = None
    if start:
        header = _header(PayoffRow(rows[start - 1].line, rows[start - 1].cells[margin:]), body)
    if not header and sheet.separator == WHOLE_LINES and _lacks_corner(body):
        body[0].cells.insert(0, "name")
    width = max(len(row.cells) for row in (header or body[0], *body))
    block = NumberBlock(sheet, header, body, list(range(margin, margin + width)))
    for row in (*rows[: start - bool(header)], *rows[end:]):
        _check_not_a_row(sheet.source, row, bool(header) and row.line < body[0].line)
        if sum(map(bool, row.cells)) > 1 or row.line > body[-1].line:
            notes.append(left_out_note(row))
    _drop_notes(block, notes)
    _check(block)
    _check_row_names(block, notes)
    return block


def left_out_note(row: PayoffRow) -> str:
    return f"Line {row.line} was taken for a title or a note, and left out."


def _rising(cells: Sequence[str]) -> list[int]:
    """Return whole numbers in rising order, as limits and row numbers are; or else nothing."""
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    in_order = len(numbers) == len(cells) > 1 and all(a < b for a, b in pairwise(numbers))
    return numbers if in_order else []


def _extent(source: str, rows: list[PayoffRow]) -> tuple[int, int]:
    """Return the slice of rows that hold the numbers."""
    numeric = [
        at
        for at, (_, cells) in enumerate(rows)
        if has_numbers(cells[1:]) or sum(map(bool, map(WORKBOOK_DATE.fullmatch, cells))) > 1
    ]
    numeric = numeric or [at for at, row in enumerate(rows) if has_numbers(row.cells)]
    if not numeric:
        raise refusal(source, "it holds no table of numbers")
    most = max(sum(map(is_number, rows[at].cells)) for at in numeric[:20])
    # "down: 3" is a short row where it touches the table, and "Value: 3" a note further below.
    apart = [at > 0 and rows[at].line > rows[at - 1].line + 1 for at in range(len(rows))]
    prose = [
        _is_prose(cells, most)
        and not (cells[1:] and all_numbers(cells[1:]) and not (apart[at] and at >= numeric[-1]))
        for at, (_, cells) in enumerate(rows)
    ]
    numeric = [at for at in numeric if not prose[at]] or numeric
    start, end = numeric[0], numeric[-1] + 1
    while start and all_numbers(rows[start - 1].cells):  # too short a row is not a title
        start -= 1
    while end < len(rows) and not prose[end] and (not apart[end] or has_numbers(rows[end].cells)):
        end += 1  # only a gap, or its wording, sets a note apart from a row that lacks its numbers
    return start, end


def _is_prose(cells: list[str], numbers_in_a_row: int) -> bool:
    """Whether the line reads as a sentence or a remark, and has too few numbers for a row."""
    footnote = cells[0].startswith("(") and any(map(_WORD.search, cells[1:2]))
    if (is_number(cells[0]) and not footnote) or sum(map(is_number, cells)) >= numbers_in_a_row:
        return False
    text = " ".join(cells).strip()
    words_after = sum(bool(_WORD.search(cell)) for cell in cells[2:])
    if has_numbers(cells[1:2]) and len(cells) > numbers_in_a_row and words_after < 3:
        return False  # a name, and then payoffs of which some are missing
    return bool(_NOTE_MARK.match(text)) or (len(_WORD.findall(text)) > 3 and not has_numbers(cells))


def _header(above: PayoffRow, body: list[PayoffRow]) -> PayoffRow | None:
    """Return the line above the numbers as a header, with a corner, or None if it is a title."""
    last = body[-1].cells
    width = max((at + 1 for at, cell in enumerate(last) if is_number(cell)), default=len(last))
    filled = sum(map(bool, above.cells))
    own_corner = _CORNER.fullmatch(plain(body[0].cells[0])) and len(body) > 1
    if own_corner and (filled < width - 1 or not body[0].cells[0] or filled == 1):
        return None  # a title, above names that are numbers
    named = sum(not _NOTES_TITLE.fullmatch(plain(cell)) for cell in above.cells[-1:])
    if filled == len(above.cells) and filled - 1 + named == width - 1 > 1 and filled <= len(last):
        named_rows = not has_numbers([row.cells[0] for row in body])
        if named_rows and (filled < len(last) or not named):  # as R writes it: no corner
            return PayoffRow(above.line, ["", *above.cells])
        if named:
            return None
    return above if filled > 1 or len(above.cells) == width else None


def _lacks_corner(body: list[PayoffRow]) -> bool:
    """Whether numbers name both sides with nothing at the top left, as pandas prints them."""
    across, down = _rising(body[0].cells), _rising([row.cells[0] for row in body[1:]])
    if not across or not down or any(len(row.cells) != len(across) + 1 for row in body[1:]):
        return False
    return across == down or all(side == list(range(len(side))) for side in (across, down))


def _check_not_a_row(source: str, row: PayoffRow, above_header: bool) -> None:
    """Refuse to leave out a line that is a row of the table, written in some other way."""
    found = pieces(" ".join(row.cells).replace('"', ""))
    named = len(found) > 2 and not above_header and not found[0].endswith(":")
    if len(found) > 1 and all_numbers(found[named:]):
        message = "This looks like a row of the table. Check its separators and quotation marks."
        raise at_line(source, row.line, message)


def _drop_notes(block: NumberBlock, notes: list[str]) -> None:
    """Leave out the columns of words, other than the first, which may name the rows."""
    top = (block.header or block.body[0]).cells
    titled = block.header or (not is_number(top[0]) and len(block.body) > 1)
    dropped: list[int] = []
    for at in range(1, len(block.places)):
        title = plain(top[at]) if titled and at < len(top) else ""
        cells = [row.cells[at] for row in block.body if at < len(row.cells) and row.cells[at]]
        if has_numbers(cells):
            continue
        words = all(_WORD.search(cell) and not _NO_NOTE.fullmatch(plain(cell)) for cell in cells)
        words = words and not any(map(is_date, cells))
        if _NOTES_TITLE.fullmatch(title) or (cells and words and (title or at >= len(top) - 1)):
            name = quoted(top[at]) if block.header and title else block.places[at] + 1
            notes.append(f"Column {name} holds notes, not payoffs, and was left out.")
            spills = at >= len(top) - 1 and (title or block.sheet.separator == WHOLE_LINES)
            dropped += range(at, len(block.places)) if spills else [at]  # a note may have commas
            if spills:
                break
    for at in reversed(dropped):
        del block.places[at]
        for row in filter(None, (block.header, *block.body)):
            del row.cells[at : at + 1]


def _check(block: NumberBlock) -> None:
    """Refuse dates, rows of unlike lengths, and names that are really payoffs."""
    model = block.header or block.body[0]
    has_corner = _CORNER.fullmatch(plain(model.cells[0]))
    for line, cells in (model, *block.body):
        for at, cell in enumerate(cells):
            is_name = has_corner and (line == model.line or not at)
            if WORKBOOK_DATE.fullmatch(cell) or not is_name:
                block.check_date(line, at, cell)
    for line, cells in block.body:
        if len(cells) != len(model.cells):
            raise at_line(
                block.sheet.source,
                line,
                f"This row ends at cell {len(cells)}, and line {model.line} at cell "
                f"{len(model.cells)}." + f" {QUOTE_DECIMALS}" * (len(cells) > len(model.cells)),
            )
    names = [(model.line, at, cell) for at, cell in enumerate(model.cells)]
    names += [] if block.header else [(line, 0, cells[0]) for line, cells in block.body]
    for line, at, cell in () if has_corner else names:
        if is_garbled(cell) or _STUCK_NUMBER.fullmatch(cell):
            message = f"Cannot read {quoted(cell)}. Check the separators and quotation marks."
            raise block.fault(line, at, message)


def _check_row_names(block: NumberBlock, notes: list[str]) -> None:
    """Refuse or note a name such as "up 0.5", whose number may be the row's first payoff.

    Names that share their words, as "stop 16" and "stop 17" do, or that a column has, are names.
    """
    top = (block.header or block.body[0]).cells
    found = {line: _NAME_AND_NUMBER.fullmatch(cells[0]) for line, cells in block.body}
    stems = Counter(name[1] for name in found.values() if name)
    odd = {
        line: name
        for line, name in found.items()
        if name and stems[name[1]] == 1 and name[0] not in top[1:]
    }
    in_every_row = not block.header and len(odd) == len(block.body)
    for line, name in odd.items():
        if in_every_row or not name[2].isdigit():
            doubt = f"If {name[2]} is a payoff, put a separator before it."
            if not _CORNER.fullmatch(plain(top[0])):
                hint = 'If it is part of the name, start with a header that has "name" on the left.'
                raise block.fault(line, 0, f"Is {quoted(name[0])} a name? {doubt} {hint}")
            notes.append(f"{quoted(name[0])} was taken as the name of a row. {doubt}")
            return


def read_block(
    sheet: Sheet, filled: list[PayoffRow], notes: list[str], may_be_garbled: bool = False
) -> PayoffTable:
    """Return the table of numbers among a sheet's filled rows, with or without names."""
    block = _find_block(sheet, filled, notes)
    source = block.sheet.source
    header, named_rows = _find_names(source, block.header, block.body)
    if may_be_garbled:
        _check_no_payoff_is_lost(block, filled, header, named_rows)
    cells = block.numbers(named_rows, _HOW_TO_NAME)
    columns = [unguarded(cell) for cell in header.cells[named_rows:]] if header else None
    rows = [unguarded(row.cells[0]) for row in block.body] if named_rows else None
    unnamed = " and ".join(side for side, n in (("rows", rows), ("columns", columns)) if not n)
    try:
        grid = _without_sums(named_grid(cells, rows, columns), (bool(rows), bool(columns)), notes)
        check_size(*grid.array.shape)
    except DuelError as error:
        raise at_line(source, None, error) from None
    return PayoffTable(grid, tuple(notes), unnamed)


def _check_no_payoff_is_lost(
    block: NumberBlock, filled: list[PayoffRow], header: PayoffRow | None, named_rows: bool
) -> None:
    """Refuse the layouts that a table takes when a row or column of payoffs looks like words.

    They are names on one side only, and a line of several cells above the table.
    """
    top = header or block.body[0]
    above = [row for row in filled if row.line < top.line and sum(map(bool, row.cells)) > 1]
    if above or bool(header) != named_rows:
        message = "Some of the names or titles here may be payoffs with a sign such as £ or ½."
        raise at_line(block.sheet.source, top.line, message)


def _find_names(
    source: str, header: PayoffRow | None, body: list[PayoffRow]
) -> tuple[PayoffRow | None, bool]:
    """The header, taken out of `body` if it is there, and whether the first column is names."""
    top = header or body[0]
    corner, *across = top.cells
    below = body if header else body[1:]
    down, inner = [row.cells[0] for row in below], [row.cells[1:] for row in below]
    if not across or not below:
        return header, bool(across) and value(corner) is None and not header
    if not corner and not header and _like_payoffs(across, down):
        message = (
            'The top left cell is empty. Fill in its payoff, or write "name" if these are names.'
        )
        raise at_line(source, top.line, message)
    if value(corner) is None and (
        _CORNER.fullmatch(plain(corner))
        or (sorted(across) == sorted(down) and len(set(down)) == len(down))
        or (_rising(_before_words(down)) and _rising(_before_words(across)))
    ):
        return header or body.pop(0), True
    named_rows = not has_numbers(down) and value(corner) is None
    if not header and _like_names(top.cells[named_rows:], [r.cells[named_rows:] for r in below]):
        raise at_line(source, top.line, f"Is this row names or payoffs? {_HOW_TO_NAME}")
    if not named_rows and _like_names([r.cells[0] for r in body], [r.cells[1:] for r in body]):
        raise at_line(source, top.line, f"Is the first column names or payoffs? {_HOW_TO_NAME}")
    if not header and _like_names(across, inner) and _like_names(down, inner):
        raise at_line(source, top.line, f"Is this row names or payoffs? {_HOW_TO_NAME}")
    return header, named_rows


def _before_words(names: list[str]) -> list[str]:
    """Return the names without the words at their end, such as "net" after a run of limits."""
    count = max((at + 1 for at, name in enumerate(names) if is_number(name)), default=0)
    return names[:count]


def _like_payoffs(across: list[str], down: list[str]) -> bool:
    """Whether the edges of a table are numbers that nobody would use as names."""
    if not all_numbers(across + down) or across == down or all(map(str.isdigit, across + down)):
        return False
    sides = [[value(cell) or 0 for cell in side] for side in (across, down)]
    return not all(len(side) > 1 and all(a < b for a, b in pairwise(side)) for side in sides)


def _like_names(cells: Sequence[str], rest: list[list[str]]) -> bool:
    """Whether a line of numbers stands out from the rest of the table as labels would."""
    others = [cell for row in rest for cell in row]
    counted = list(cells) == [f"({number + 1})" for number in range(max(len(cells), 2))]
    if counted and (len(cells) > 2 or any(plain(cell).startswith("-") for cell in others)):
        return True  # (1), (2) are not negative where other cells have a minus sign
    if others and all(map(CURRENCY.search, cells)) and not any(map(CURRENCY.search, others)):
        return all_numbers(cells)
    if not (labels := _rising(cells)):
        return False
    numbers = [value(cell) or Fraction() for cell in others]
    broken = any(number.denominator > 1 for number in numbers)
    counting = labels[-1] - labels[0] == len(labels) - 1 > 1
    if counting and (broken or len(rest) == len(rest[0]) == len(labels)):
        return True
    return labels[0] > max(map(abs, numbers)) and (broken or counting)


def _without_sums(grid: Grid, named: tuple[bool, bool], notes: list[str]) -> Grid:
    """Return the table without its summaries. `named` tells if the rows, and columns, had names."""
    found = (
        _summaries(grid.array.T, grid.rows, grid.columns, named[0]),
        _summaries(grid.array, grid.columns, grid.rows, named[1]),
    )
    kept = []
    for axis, (side, names) in enumerate((("row", grid.rows), ("column", grid.columns))):
        summaries, has_names, length = found[axis], named[axis], grid.array.shape[1 - axis]
        for at, kind in list(summaries.items()):
            name = quoted(names[at]) if has_names else names[at]
            fact = f"{side.capitalize()} {name} holds the {kind} of the other {side}s"
            if has_names or all(found) or length >= _BEYOND_CHANCE:
                notes.append(f"{fact}, and was left out. If it is a strategy, put it first.")
            else:
                notes.append(f'{fact}, but was kept. If it is no strategy, name it "total".')
                del summaries[at]
        kept.append([at for at in range(len(names)) if at not in summaries])
        if len(kept[-1]) > 1 and plain(last := names[kept[-1][-1]]) in SUMMARY_NAMES:
            raise DuelError(
                f"The {side} {quoted(last)} looks like a summary, but its values do not match the "
                f"other {side}s. Correct, remove or rename it."
            )
    rows, columns = kept
    return Grid(
        tuple(grid.rows[at] for at in rows),
        tuple(grid.columns[at] for at in columns),
        grid.array[np.ix_(rows, columns)],
    )


def _summaries(
    cells: Array, names: Sequence[str], row_names: Sequence[str], named: bool
) -> dict[int, str]:
    """Return the place and kind of each column that is computed from the others.

    A name such as "mean" says what to try. The last column may be a sum under any name.
    """
    claims = {at: kind for at, name in enumerate(names) if (kind := _claim(name))}
    last = len(names) - 1
    # A strategy with a number in its name, or one that both players have, is what it seems.
    shared = names[last] in row_names and not _adds_up(cells.T)
    if not claims and not (named and (shared or re.search("[0-9]", names[last]))):
        return {last: "sums"} if _adds_up(cells) else {}
    others = [at for at in range(len(names)) if at not in claims]
    # Where summaries cross, the cell may belong to either.
    rows = [row for row, name in zip(cells, row_names, strict=True) if not _claim(name)]
    return {
        at: kind
        for at, kind in claims.items()
        if len(others) > 1
        and rows
        and (at or plain(names[at]) in SUMMARY_NAMES)
        and all(_matches(row[at], row[others], _KINDS[kind][1]) for row in rows)
    }


def _claim(name: str) -> str | None:
    for kind, (words, _) in _KINDS.items():
        if re.fullmatch(rf"((row|col|column|grand)[ _]?)?({words})\W*", plain(name)):
            return kind
    return None


def _adds_up(cells: Array) -> bool:
    """Whether the last column is the sum of the others, by more than a likely accident."""
    if len(cells) < 2 or cells.shape[1] < 3 or not any(cells[:, -1]):
        return False
    return all(_matches(row[-1], row[:-1], _KINDS["sums"][1], 1e-3) for row in cells)


def _matches(stated: Fraction, cells: Array, summary: _Summary, within: float = 0.05) -> bool:
    """Whether the figure is right, but for rounding of at most this share of the cells' size."""
    error = abs(stated - summary(list(cells)))
    if not error:
        return True
    size = sum(map(abs, cells))
    below = {each.denominator for each in (stated, *cells)}
    places = next((n for n in range(12) if all(10**n % each == 0 for each in below)), 12)
    rounding = max(Fraction(len(cells) + 1, 2 * 10**places), size / 10**12) if places else 0
    return bool(error <= min(rounding, within * size))
