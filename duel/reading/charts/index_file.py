"""Reads a counter's indices: a line for each, a table with named columns, or a grid."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from duel.casino.index_plays import INSURANCE, MOST_IN_A_CELL, Index, cells_of
from duel.casino.rules import Rules
from duel.errors import DuelError, quoted
from duel.reading.charts.casino_cells import MANY, code_of, column_name, tidy
from duel.reading.charts.index_lines import (
    LONGEST_LINE,
    TRAILING_MINUS,
    VERSUS,
    Written,
    direction_in,
    parse_index,
)
from duel.reading.charts.index_table import Row, is_header, role_of, table_row, unread_columns
from duel.reading.tables.files import read_file, sheets_of
from duel.reading.tables.separated import ANY_SEPARATOR, WHOLE_LINES, stretch
from duel.reading.tables.sheet import Sheet
from duel.reading.tables.text import FilePath, at_line, refusal

MAX_BYTES = 2_000_000
MAX_INDICES = 2_000
_MOST_ROWS = 20_000

_SECTIONS = {"surrender": "surrender|fab", "soft": "soft", "pair": "pair|split"}
_HEADING = re.compile(
    r"(?:hard|soft|pair|split(?:ting)?|surrender|late|early|stand(?:ing)?|hit(?:ting)?"
    r"|doubl(?:e|ing)|down|total|hand|play|ind(?:ex|ice)|deviation|fab ?(?:4|four)"
    r"|i(?:llustrious)? ?18|the|and|or|e?s\b|[\W_])+"
)
# Neither a cell's error nor the number at the start of a line, as in "#1", opens a comment.
_COMMENT = re.compile(r"(?!^#\d+[.):]? )#(?!n/a\b|(?:div/0|name|null|num|ref|value)[!?])|//")
_LEADING_SIGNS = re.compile(r"(?<!\w)[-+]\d|\d\+|(?<![\d.])0-")
_LIKE_AN_INDEX = re.compile(
    rf"[\datjqk][\s,;|]*{VERSUS}\W*[\datjqk]|{VERSUS}.*\d$|^\W*ins(?:ur\w+)?\b"
    r"|^\W*(?:hard ?|soft ?|pair ?|[hsp])?(?:\d\d?|[at]+)\W+(?:\d\d?|[at])\b"
)


def read_indices(path: FilePath, rules: Rules) -> tuple[tuple[Index, ...], tuple[str, ...]]:
    """Return the indices in a file of any kind, and notes on what was assumed or left out."""
    file = read_file(path, MAX_BYTES)
    found: dict[Index, tuple[int, bool]] = {}  # with its line, and whether its play was assumed
    by_cell: dict[tuple[str, str], list[Index]] = {}
    unread: list[str] = []
    for sheet in sheets_of(file, partial(_sample, rules)):
        for line, (index, assumed) in _written(sheet, rules, unread):
            if index in found:
                continue
            for cell in cells_of([index]):
                others = by_cell.setdefault(cell, [])
                if clash := next((each for each in others if _clash(each, index)), None):
                    cause = (
                        f"Line {found[clash][0]} already gives an index for this decision. If one "
                        "of them is for another play, such as surrender, name that play."
                    )
                    raise at_line(sheet.source, line, cause)
                if len(others) == MOST_IN_A_CELL or len(found) == MAX_INDICES:
                    cause = f"The most indices are {MOST_IN_A_CELL} a cell, {MAX_INDICES:,} in all."
                    raise at_line(sheet.source, line, cause)
                others.append(index)
            found[index] = line, assumed
    if not found:
        raise refusal(file.source, 'it has no index. Write one on each line, like "16 v 10: 0"')
    titles = ", ".join(map(quoted, dict.fromkeys(unread)))
    left_out = (f"These columns of the index file were left out: {titles}.",) * bool(unread)
    return tuple(found), _notes(found, rules) + left_out


def _clash(one: Index, other: Index) -> bool:
    """Whether two indices cannot both hold. Only a play that returns can have two of a kind."""
    if one.hand != other.hand:
        return False
    questions = {name for name, _ in one.changes} & {name for name, _ in other.changes}
    if one.hand == INSURANCE or one.pair_too or other.pair_too:
        return bool(questions)
    return (one.play, one.instead_of, one.above) == (other.play, other.instead_of, other.above)


def _notes(found: dict[Index, tuple[int, bool]], rules: Rules) -> tuple[str, ...]:
    if rules.surrender == "none":
        lines = [line for index, (line, _) in found.items() if "R" in index.play + index.instead_of]
        note = "These rules have no surrender, so it is never played (index file, line {})."
    else:
        lines = [
            line
            for index, (line, assumed) in found.items()
            if assumed
            and index.hand in ("hard 14", "hard 15", "hard 16")
            and index.dealer in ("8", "9", "10", "A")
        ]
        note = "Read as an index for standing, not for surrender (index file, line {})."
    return (note.format(", ".join(map(str, dict.fromkeys(lines)))),) * bool(lines)


def _upcards(cells: list[str], rules: Rules) -> list[str | None] | None:
    """Return the dealer's card over each column, if these cells head a grid."""
    names = [column_name(cell, rules) for cell in cells]
    named = [name for name in names if name]
    first = next((at for at, name in enumerate(names) if name), 0)
    is_header = MANY <= len(set(named)) == len(named) == sum(map(bool, cells[first:]))
    return names if is_header and first and not re.search(r"\d|^a", cells[first - 1]) else None


def _sample(rules: Rules, lines: list[str]) -> str:
    """Return the first header among these lines. Without one, lines are read whole."""
    for line in lines:
        cells = [tidy(cell) for cell in ANY_SEPARATOR.split(line.replace('"', ""))]
        if is_header(cells):
            return stretch(line, lambda cell: role_of(tidy(cell)))
        if _upcards(cells, rules):
            return stretch(line, lambda cell: column_name(tidy(cell), rules))
    return ""


def _section(text: str) -> str | None:
    """Return the section that a heading opens, "" for a plain one, or None if it is no heading."""
    if len(text) > LONGEST_LINE // 5 or not _HEADING.fullmatch(text):
        return None
    named = [name for name, words in _SECTIONS.items() if re.search(words, text)]
    return named[0] if len(named) == 1 and "18" not in text else ""


def _rows(sheet: Sheet, rules: Rules, unread: list[str]) -> Iterator[tuple[int, str, Row]]:
    """Yield each index of a sheet, with its line and its section, and list the columns left out.

    Only titles above the first index, and comments, are passed over.
    """
    section = _section(tidy(sheet.title)) or ""
    header, upcards, started = list[str](), None, False
    grid: list[tuple[int, str]] = []
    for place, (line, raw) in enumerate(islice(sheet.rows(), _MOST_ROWS + 1)):
        if place == _MOST_ROWS:
            raise at_line(sheet.source, line, f"An index file has {_MOST_ROWS:,} rows at most.")
        cells = [tidy(cell) for cell in raw]
        if sheet.separator == WHOLE_LINES:  # wide spaces may set columns apart
            apart = [tidy(cell) for cell in re.split(r"\s{2,}", "".join(raw).strip())]
            in_columns = len(apart) == len(header) and not _COMMENT.search(" ".join(cells))
            cells = apart if in_columns or (len(apart) > 2 and is_header(apart)) else cells
        whole = " ".join(filter(None, cells))
        text = _COMMENT.split(whole)[0].strip()
        if (heading := _section(whole)) is not None:
            section = heading
        elif is_header(cells) or _upcards(cells, rules):
            header, upcards = cells, _upcards(cells, rules)
            section = (_section(cells[0]) if upcards else None) or section
        elif not text or _is_spaced_header(text) or text.strip('"').startswith("sep="):
            continue
        elif started or header or _LIKE_AN_INDEX.search(text) or _reads(text, rules):
            started = True
            try:
                if not header or sum(map(bool, cells)) == 1 or (upcards and text[:3] == "ins"):
                    rows = [Row(text)]
                elif any(cells[len(header) :]):
                    raise DuelError(
                        'This row has more cells than the header. Put quotes around "T,T".'
                    )
                elif upcards:
                    rows = _grid_rows(cells, upcards, rules)
                    grid += [(line, cell) for cell in cells]
                else:
                    rows = [table_row(header, cells, rules)]
                    unread += unread_columns(header, cells, rules)
            except DuelError as error:
                raise at_line(sheet.source, line, error) from None
            yield from ((line, section, row) for row in rows)
    _check_dashes(sheet.source, grid)


def _check_dashes(source: str, grid: list[tuple[int, str]]) -> None:
    """Refuse a dash that may be a 0: the accounting format, which writes (1), writes 0 so."""
    lines = {cell: line for line, cell in reversed(grid)}
    if "-" in lines and "0" not in lines and any(re.fullmatch(r"\([\d.,]+\)", c) for c in lines):
        raise at_line(source, lines["-"], "Is - an index of 0? Write 0, or leave the cell empty.")


def _is_spaced_header(text: str) -> bool:
    return is_header(text.split()) and not re.search("[0-9]", text)


def _reads(text: str, rules: Rules) -> bool:
    try:
        return bool(parse_index(text, rules))
    except DuelError:
        return False


def _grid_rows(cells: list[str], upcards: list[str | None], rules: Rules) -> list[Row]:
    """Return the indices in a row of a grid. A cell with a play, or a dash, has none."""
    under = list(zip(upcards, cells, strict=False))
    label = " ".join(cell for dealer, cell in under if not dealer)
    return [
        Row(f"{label} v {dealer}: {cell}")
        for dealer, cell in under
        if dealer and cell.strip("-") and not code_of(cell, rules)
    ]


def _written(sheet: Sheet, rules: Rules, unread: list[str]) -> Iterator[tuple[int, Written]]:
    """Yield each index of a sheet, with its line. 1- is "below 1" only beside -1, 0- or 3+."""
    rows = list(_rows(sheet, rules, unread))
    signs_lead = any(_LEADING_SIGNS.search(row.text) for _, _, row in rows)
    for line, section, (text, play, usual, exact) in rows:
        try:
            trails = None if signs_lead else TRAILING_MINUS.search(text)
            if trails and direction_in(text[: trails.start()]) is None:
                count = trails[1]
                raise DuelError(f'Is {count}- negative? Write -{count}, or "below {count}".')
            yield line, parse_index(text, rules, section, play, usual, exact)
        except DuelError as error:
            raise at_line(sheet.source, line, error) from None
