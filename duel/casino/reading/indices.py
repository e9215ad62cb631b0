"""Reads a counter's indices: a line for each, a table with named columns, or a grid."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from duel.casino.index_plays import INSURANCE, MOST_IN_A_CELL, Index, cells_of
from duel.casino.reading.cells import MANY, code_of, column_name, kind_named, tidy
from duel.casino.reading.index_lines import (
    LONGEST_LINE,
    TRAILING_MINUS,
    VERSUS,
    Written,
    direction_in,
    parse_index,
    without_direction,
)
from duel.casino.reading.lists import NOTES_TITLE
from duel.casino.rules import Rules
from duel.core.errors import DuelError, quoted
from duel.core.numbers import plain_number, plain_sign
from duel.reading.tables.search import File, FoundTable, Shape, opened, read
from duel.reading.tables.sheet import WHOLE_LINES, Sheet, column_key
from duel.reading.tables.text import FilePath, at_line, refusal

# Indices in a table with named columns. Each row becomes the line that a counter would type.

_COUNT = "index|indices|tc|truecount|count|threshold"
_ROLES = {  # what a column holds, by its name; the first that fits
    "kind": "type|kind|handtype|section",
    "hand": "(?:your|players?|my)?(?:hands?|total|cards)(?:total)?|player|you|situation|scenario"
    "|(?:hand|player|you)vs?(?:dealer|up)(?:s?up)?(?:card)?|matchup",
    "dealer": "(?:vs?)?dealers?(?:up)?(?:card|shows|showing)?|up(?:card)?|vs?|versus|against",
    "instead": "insteadof",
    "when": "when|direction|condition|operator|comparison",
    "above": "above",
    "count": rf"(?:hilo|my|deviation|deviate|switch|change)?(?:at|if|when)?(?:{_COUNT})+"
    r"(?:number|value|todeviate|fordeviation)?|(?:deviate|switch|change)(?:at|when)",
    "play": "play|action|decision|move|do",
    "new": "to|then|(?:deviat|depart|chang|switch|new|variation|index|count|adjusted|alt).*",
    "usual": "bs(?:play|action)?|from|else|before"
    "|.*(?:basic|usual|normal|default|standard|base|book|original|old|regular|otherwise).*",
    "flag": "(?:is)?(?:soft|pair|surrender)",
}
_YES, _NO = ("y", "yes", "true"), ("n", "no", "false")
_NOTHING = ("", "-", "--", "n/a")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_INSURES = re.compile(r"\bins(?:ur\w+)?\b")
_DECLINES = re.compile(r"\b(?:no?|not|don'?t|never|decline|refuse|skip|pass|false)\b")
_TAKES = re.compile(r"(?:(?:take|buy|accept|yes|y|true|it|i|ins(?:ur\w+)?)\b ?)+")


class IndexRow(NamedTuple):
    """An index as it would be typed. Its plays come apart, since each may be several words."""

    text: str
    play: str = ""
    usual: str = ""
    exact: bool = False  # whether it is for this hand and these two codes only, as duel saves it


class _Play(NamedTuple):
    role: str
    upwards: bool | None  # where its heading says that it holds
    text: str


@lru_cache(1024)
def index_role(title: str) -> str | None:
    """Return which of `_ROLES` a column has, whatever direction its title also gives."""
    text = re.sub(r"\(.*\)", "", title[:LONGEST_LINE])
    for key in (column_key(text), column_key(without_direction(text))):
        if role := next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None):
            return role
    return None


def is_header(cells: list[str]) -> bool:
    roles = set(map(index_role, cells))
    return bool(roles & {"count", "when"} and roles & {"hand", "play", "new"})


def unread_columns(header: list[str], cells: list[str], rules: Rules) -> list[str]:
    """Return the titles of the columns whose cells say nothing about this row's index."""
    pairs = zip(header, cells, strict=False)
    return [title for title, cell in pairs if title and cell and not _role(title, cell, rules)]


def table_row(header: list[str], cells: list[str], rules: Rules) -> IndexRow:
    """Return the index in a row under this header."""
    said = {role: list[str]() for role in _ROLES}
    plays, upwards = [], None
    for title, cell in zip(header, cells, strict=False):
        role = _role(title, cell, rules)
        if not role or cell in _NOTHING:
            continue
        if role in ("play", "new", "usual", "instead", "some play") and _is_play(cell, rules):
            holds = None if re.search(r"\bfrom\b", title) else direction_in(title)
            plays.append(_Play(role, holds, cell))
        elif role == "flag":
            said["kind"] += _flagged(title, cell)
        elif role == "above":
            said["when"].append("from" if cell == "true" else "below")
        else:
            said["play" if role == "new" else role].append(cell)
            upwards = direction_in(title) if role == "count" else upwards
    if len(said["count"]) > 1:
        raise DuelError("This row has two indices. Keep the one column that fits your rules.")
    count, when = _signed(" ".join(said["count"])), " ".join(said["when"])
    if not count and not re.search("[0-9]", when):
        raise DuelError("This row has no index.")
    hand, kind, words = (" ".join(said[role]) for role in ("hand", "kind", "play"))
    if hand and plain_number(count) in [float(n) for n in _NUMBER.findall(f"{words} {when}")]:
        count = ""  # as in "stand at 0", which repeats it
    own_direction = direction_in(f"{words} {when} {count}") is not None
    play, usual = _new_and_usual(plays, own_direction)
    if not own_direction:
        upwards = play.upwards if play and play.upwards is not None else upwards
        when = f"{ {True: 'from', False: 'below', None: ''}[upwards] } {when}"
    if _INSURES.search(" ".join([hand, kind, words, play.text if play else ""])):
        return _insurance(play.text if play else words, f"{when} {count}")
    if others := said["usual"] + said["instead"]:
        raise DuelError(f"Cannot read {quoted(others[0])} as the usual play.")
    dealer = f"v {' '.join(said['dealer'])}" if "dealer" in map(index_role, header) else ""
    text = f"{'' if hand.startswith(kind) else kind} {hand} {dealer} {words} {when} {count}"
    exact = bool(usual and usual.role == "instead" and own_direction)
    return IndexRow(
        " ".join(text.split()), play.text if play else "", usual.text if usual else "", exact
    )


def _role(title: str, cell: str, rules: Rules) -> str | None:
    """A play, a direction and a kind of hand count under any heading but one for notes."""
    role = index_role(title)
    if role == "above" and cell not in ("true", "false"):
        role = None
    if role in ("play", "new", "usual") and (
        NOTES_TITLE.search(title) or plain_number(cell) is not None
    ):
        return None  # such as "change in edge"
    if role not in (None, "count") or (not role and NOTES_TITLE.search(title)):
        return role
    by_count = direction_in(title) is not None
    if _is_play(cell, rules) and (by_count or cell not in _YES + _NO):
        return "some play"
    if role or not cell:
        return role
    if direction_in(cell) is not None and not without_direction(cell).strip():
        return "when"
    return "kind" if kind_named(cell) else None


def _is_play(cell: str, rules: Rules) -> bool:
    """Whether a cell is a chart's action, or takes or declines insurance and does not name it."""
    if code_of(cell, rules):
        return True
    rest = " ".join(_DECLINES.sub(" ", cell).split())
    return bool(cell) and not _INSURES.fullmatch(cell) and bool(not rest or _TAKES.fullmatch(rest))


def _flagged(title: str, cell: str) -> list[str]:
    """Return the word that a yes stands for, in a column such as "is soft"."""
    if cell not in (*_YES, *_NO, "1", "0"):
        raise DuelError(f"Cannot read {quoted(cell)} as yes or no, under {quoted(title)}.")
    return [column_key(title).removeprefix("is")] * (cell in (*_YES, "1"))


def _signed(count: str) -> str:
    """A cell's (1) is -1. Its 1- may also be a direction, which is settled with the whole line."""
    return count if count.endswith("-") else plain_sign(count)


def _new_and_usual(plays: list[_Play], directed: bool) -> tuple[_Play | None, _Play | None]:
    """Return the play that the index brings in, and the one that it replaces."""
    roles = ("usual", "instead", "some play", "play", "new")
    ranked = sorted(plays, key=lambda play: (roles.index(play.role), play.upwards is True))
    if len(ranked) < 2:
        only = next(iter(ranked), None)
        return (None, only) if only and only.role in roles[:2] else (only, None)
    usual, new = ranked[0], ranked[-1]
    # Without a direction, either way round gives the same decision.
    if len(ranked) > 2 or new.role in roles[:2] or (usual.role == new.role and directed):
        raise DuelError('Which play is which? Head one column "play", and the other "usual".')
    if new.upwards is None and usual.upwards is not None:
        new = new._replace(upwards=not usual.upwards)
    return new, usual


def _insurance(play: str, count: str) -> IndexRow:
    """To decline below a count is to insure from it up."""
    declines = bool(_DECLINES.search(play))
    if play and not declines and not _TAKES.fullmatch(play):
        raise DuelError(f"Cannot read {quoted(play)} as taking or declining insurance.")
    if declines and (upwards := direction_in(count)) is not None:
        count = f"{'below' if upwards else 'from'} {without_direction(count)}"
    return IndexRow(" ".join(f"insurance {count}".split()))


MAX_BYTES = 2_000_000
MAX_INDICES = 2_000
_MOST_ROWS = 20_000
_NO_INDEX = 'it has no index. Write one on each line, like "16 v 10: 0"'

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


_Indices = tuple[tuple[Index, ...], tuple[str, ...]]


def read_indices(path: FilePath, rules: Rules) -> _Indices:
    """Return the indices in a file of any kind, and notes on what was assumed or left out."""
    with opened(path, MAX_BYTES) as (file, decoding):
        indices, notes = read(file, [_IndexSheets(rules)])
    return indices, (*decoding, *notes)


class _IndexSheets(Shape[_Indices]):
    """Indices need no header, so every sheet is read. Without one, lines are read whole."""

    missing = _NO_INDEX

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def header_score(self, cells: list[str]) -> int:
        cells = list(map(tidy, cells))
        return is_header(cells) or bool(_upcards(cells, self.rules))

    def find(self, sheet: Sheet) -> FoundTable:
        return FoundTable(sheet, 1)

    def read(self, file: File, tables: list[FoundTable]) -> _Indices:
        return _indices(file.source, [table.sheet for table in tables], self.rules)


def _indices(source: str, sheets: list[Sheet], rules: Rules) -> _Indices:
    found: dict[Index, tuple[int, bool]] = {}  # with its line, and whether its play was assumed
    by_cell: dict[tuple[str, str], list[Index]] = {}
    unread: list[str] = []
    for sheet in sheets:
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
        raise refusal(source, _NO_INDEX)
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


def _section(text: str) -> str | None:
    """Return the section that a heading opens, "" for a plain one, or None if it is no heading."""
    if len(text) > LONGEST_LINE // 5 or not _HEADING.fullmatch(text):
        return None
    named = [name for name, words in _SECTIONS.items() if re.search(words, text)]
    return named[0] if len(named) == 1 and "18" not in text else ""


def _rows(sheet: Sheet, rules: Rules, unread: list[str]) -> Iterator[tuple[int, str, IndexRow]]:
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
                    rows = [IndexRow(text)]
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


def _grid_rows(cells: list[str], upcards: list[str | None], rules: Rules) -> list[IndexRow]:
    """Return the indices in a row of a grid. A cell with a play, or a dash, has none."""
    under = list(zip(upcards, cells, strict=False))
    label = " ".join(cell for dealer, cell in under if not dealer)
    return [
        IndexRow(f"{label} v {dealer}: {cell}")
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
