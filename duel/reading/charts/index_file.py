"""Reads a counter's indices: a line for each, a table with named columns, or a grid."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from duel.casino.index_plays import INSURANCE, MOST_IN_A_CELL, Index, cells_of
from duel.casino.rules import Rules
from duel.errors import DuelError
from duel.reading.charts.casino_cells import MANY, code_of, column_name, tidy
from duel.reading.charts.index_lines import LONGEST_LINE, VERSUS, Written, parse_index
from duel.reading.tables.files import read_file, sheets_of
from duel.reading.tables.separated import ANY_SEPARATOR, stretch
from duel.reading.tables.sheet import Sheet, column_key
from duel.reading.tables.text import FilePath, at_line, refusal

MAX_BYTES = 2_000_000
MAX_INDICES = 2_000
_MOST_ROWS = 20_000

_ROLES = {
    "kind": "type|kind|handtype|section",
    "hand": "(?:your|players?|my)?(?:hands?|total|cards)|player|you|situation|handvs?dealer",
    "dealer": "(?:vs?)?dealers?(?:up)?(?:card|shows)?|up(?:card)?|vs?|versus|against",
    "play": "play|action|deviation|decision|move|do",
    "instead": "insteadof",
    "when": "when|direction|condition|operator|comparison",
    "above": "above",
    "count": "(?:hilo|my)?(?:index|indices|tc|truecount|count|threshold)(?:tc|number|value)?",
}
_SECTIONS = {"surrender": "surrender|fab", "soft": "soft", "pair": "pair|split"}
_HEADING = re.compile(
    r"(?:hard|soft|pair|split(?:ting)?|surrender|late|early|stand(?:ing)?|hit(?:ting)?"
    r"|doubl(?:e|ing)|down|total|hand|play|ind(?:ex|ice)|deviation|fab ?(?:4|four)"
    r"|i(?:llustrious)? ?18|the|and|or|e?s\b|[\W_])+"
)
_COMMENT = re.compile(r"#(?!n/a\b|(?:div/0|name|null|num|ref|value)[!?])|//")  # not a cell's error
_LIKE_AN_INDEX = re.compile(
    rf"[\datjqk][\s,;|]*{VERSUS}\W*[\datjqk]|{VERSUS}.*\d$|^\W*ins(?:ur\w+)?\b"
    r"|^\W*(?:hard |soft |pair )?(?:\d\d?|[at]+)\W+(?:\d\d?|[at])\b"
)


def read_indices(path: FilePath, rules: Rules) -> tuple[tuple[Index, ...], tuple[str, ...]]:
    """Return the indices in a file of any kind, and notes on what was assumed or left out."""
    file = read_file(path, MAX_BYTES)
    found: dict[Index, tuple[int, bool]] = {}  # with its line, and whether its play was assumed
    by_cell: dict[tuple[str, str], list[Index]] = {}
    for sheet in sheets_of(file, partial(_sample, rules)):
        for line, (index, assumed) in _written(sheet, _section(tidy(sheet.title)) or "", rules):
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
    return tuple(found), _notes(found, rules)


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


def _role(cell: str) -> str | None:
    key = column_key(re.sub(r"\(.*\)", "", cell[:LONGEST_LINE]))
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None)


def _roles(cells: list[str]) -> list[str | None] | None:
    """Return what each column holds, if these cells are a header."""
    roles = [_role(cell) for cell in cells]
    return roles if "count" in roles and {"hand", "play"}.intersection(roles) else None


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
        if _roles(cells):
            return stretch(line, _role)
        if _upcards(cells, rules):
            return stretch(line, lambda cell: column_name(tidy(cell), rules))
    return ""


def _section(text: str) -> str | None:
    """Return the section that a heading opens, "" for a plain one, or None if it is no heading."""
    if len(text) > LONGEST_LINE // 5 or not _HEADING.fullmatch(text):
        return None
    named = [name for name, words in _SECTIONS.items() if re.search(words, text)]
    return named[0] if len(named) == 1 and "18" not in text else ""


def _written(sheet: Sheet, section: str, rules: Rules) -> Iterator[tuple[int, Written]]:
    """Yield each index of a sheet, with its line. Only titles above the first are passed over."""
    roles, upcards, started = None, None, False
    for place, (line, raw) in enumerate(islice(sheet.rows(), _MOST_ROWS + 1)):
        if place == _MOST_ROWS:
            raise at_line(sheet.source, line, f"An index file has {_MOST_ROWS:,} rows at most.")
        cells = [tidy(cell) for cell in raw]
        whole = " ".join(filter(None, cells))
        text = _COMMENT.split(whole)[0].strip()
        if (heading := _section(whole)) is not None:
            section = heading
        elif _roles(cells) or _upcards(cells, rules):
            roles, upcards = _roles(cells), _upcards(cells, rules)
            section = (_section(cells[0]) if upcards else None) or section
        elif not text or _roles(text.split()) or text.strip('"').startswith("sep="):
            continue
        elif started or roles or upcards or _LIKE_AN_INDEX.search(text) or _reads(text, rules):
            started = True
            try:
                for sentence, instead in _sentences(cells, text, roles, upcards, rules):
                    yield line, parse_index(sentence, rules, section, instead)
            except DuelError as error:
                raise at_line(sheet.source, line, error) from None


def _reads(text: str, rules: Rules) -> bool:
    try:
        return bool(parse_index(text, rules))
    except DuelError:
        return False


def _sentences(
    cells: list[str],
    text: str,
    roles: list[str | None] | None,
    upcards: list[str | None] | None,
    rules: Rules,
) -> Iterator[tuple[str, str]]:
    """Yield each index of a row as it would be typed, and the play that it replaces if given."""
    if sum(map(bool, cells)) == 1 or not (roles or upcards) or (upcards and text.startswith("ins")):
        yield text, ""
        return
    columns = roles or upcards or []
    if any(cells[len(columns) :]):
        raise DuelError('This row has more cells than the header. Put quotes around "T,T".')
    if upcards:
        label = " ".join(cell for name, cell in zip(upcards, cells, strict=False) if not name)
        for dealer, cell in zip(upcards, cells, strict=False):
            if dealer and cell.strip("-") and not code_of(cell, rules):
                yield f"{label} v {dealer}: {cell}", ""
        return
    said = dict.fromkeys(_ROLES, "")
    for role, cell in zip(columns, cells, strict=False):
        if role or code_of(cell, rules):  # a play counts under any heading
            said[role or "play"] = f"{said[role or 'play']} {cell}".strip()
    when = {"true": "from", "false": "below"}.get(said["above"], said["when"])
    if not said["count"]:
        raise DuelError("This row has no index.")
    if re.search(r"\bins", text):
        yield f"insurance {when} {said['count']}", ""
        return
    kind = "" if said["hand"].startswith(said["kind"]) else said["kind"]
    dealer = f"v {said['dealer']}" if "dealer" in columns else ""
    sentence = f"{kind} {said['hand']} {dealer} {said['play']} {when} {said['count']}"
    yield " ".join(sentence.split()), said["instead"]
