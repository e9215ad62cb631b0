"""JSON and JSON Lines as sheets.

The json module decodes every value. It tells no positions, so a list is decoded an item at a time:
that gives each row its line for messages, and keeps a million rows small in memory.
"""

import json
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice
from operator import itemgetter
from sys import intern
from typing import Any, NamedTuple

from duel.core.errors import quoted
from duel.reading.tables.sheet import COMMENT_LINE, Damaged, Rows, Sheet, column_key
from duel.reading.tables.text import Text, at_line, refusal

MAX_KEYS = 1_000

# Objects come as tuples of pairs, so that a repeated key shows; numbers stay as they were written.
_decode = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
).raw_decode
_skip = json.JSONDecoder(object_pairs_hook=len, parse_int=len, strict=False).raw_decode
_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[{\[\]])')
_NEXT = re.compile(r"[^\s,:]")
_JSON_LINES = re.compile(r"\s*\{.*[^\s{\[,:] *\n(?:[^\s}\]].*\n|\n){0,5}?\{.*\} *$", re.MULTILINE)
_KEY = itemgetter(0)
_KEYS_OF_ONE_CELL = ("rank", "face", "suit", "code")  # an object with one of these is not opened up
_LISTS_OF_RECORDS = ("players", "seats")  # each item of these gets columns of its own
_SERIAL = re.compile(r"(?:game|round|hand|deal)?[\W_]*[0-9]+", re.IGNORECASE)


class Node(NamedTuple):
    """A value in a JSON document: the text of one cell, or what an object or a list holds."""

    line: int
    key: str  # empty in a list
    text: str
    children: "list[Node]"


def is_json(text: Text) -> bool:
    """Return whether the text starts as an object or a list of rows does."""
    return bool(_OPENING.match(COMMENT_LINE.sub("", text.lines().read(4000))))


@contextmanager
def json_errors(source: str) -> Iterator[None]:
    """Turn the json module's errors into messages that name the file and the line."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise at_line(source, error.lineno, _not_valid(error)) from None
    except RecursionError:
        raise refusal(source, "its JSON is nested too deeply") from None


def _not_valid(error: json.JSONDecodeError) -> str:
    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return f"This is not valid JSON: {cause}."


def json_sheets(text: Text) -> list[Sheet]:
    """Return a sheet for each table in the document. Values one after another are one table."""
    document = _document(text)
    start = _next(document, 0)
    with json_errors(text.source):
        if _JSON_LINES.match(document):
            return [_sheet(text.source, start, _line_values(document))]
        if _next(document, _skip(document, start)[1]) < len(document):
            return [_sheet(text.source, start, _values(document, start, ""))]
        return list(_sheets_in(text.source, document, start))


def json_tree(text: Text) -> Node:
    """Return the whole of a small document, as a list of the values at its top."""
    document = _document(text)
    breaks = [found.start() for found in re.finditer("\n", document)]

    def contents(at: int, closer: str) -> tuple[list[Node], int]:
        nodes = []
        while document[(at := _next(document, at)) : at + 1] != closer:
            key, line = "", bisect(breaks, at) + 1
            if closer == "}":
                key, at = _decode(document, at)
                at = _next(document, at)
            if not closer:
                _skip(document, at)  # checks the syntax of all that is inside
            if document[at] in "{[":
                value, (children, at) = "", contents(at + 1, "}" if document[at] == "{" else "]")
            else:
                children, (value, at) = [], _decode(document, at)
            nodes.append(Node(line, key, _cell(value), children))
        return nodes, at + 1

    with json_errors(text.source):
        return Node(1, "", "", contents(0, "")[0])


def _document(text: Text) -> str:
    document = text.lines().read()
    return COMMENT_LINE.sub("", document) if "//" in document or "#" in document else document


def _next(document: str, at: int) -> int:
    """Return where the next value or closing bracket starts, or else the document's length."""
    found = _NEXT.search(document, at)
    return found.start() if found else len(document)


def _members(document: str, at: int) -> Iterator[tuple[str, int]]:
    """If an object starts here, yield each key and where its value starts."""
    if document[at] != "{":
        return
    at += 1
    while document[at := _next(document, at)] != "}":
        name, at = _decode(document, at)
        yield name, (at := _next(document, at))
        at = _skip(document, at)[1]


def _values(document: str, at: int, closer: str) -> Iterator[tuple[int, Any]]:
    """Yield each line and value from here to the closing bracket, or to the end if that is ""."""
    line, counted = 1, 0
    while document[(at := _next(document, at)) : at + 1] != closer:
        line, counted = line + document.count("\n", counted, at), at
        value, at = _decode(document, at)
        yield line, value


def _line_values(document: str) -> Iterator[tuple[int, Any]]:
    """Yield each value of JSON Lines. One that is damaged ends where its line does."""
    line, counted, at = 1, 0, 0
    while (at := _next(document, at)) < len(document):
        line, counted = line + document.count("\n", counted, at), at
        end = document.find("\n", at) % (len(document) + 1)
        try:
            # An error counts the lines before it, so only an object left open gets the whole text.
            if document[end - 1] in "{[,:" or document[end + 1 : end + 2] in (" ", "\t"):
                value, at = _decode(document, at)
            else:
                value, size = _decode(document[at:end])
                at += size
        except json.JSONDecodeError as error:
            value = Damaged([], _not_valid(error))
        if isinstance(value, Damaged) or not isinstance(value, tuple | list | None):
            cause = getattr(value, "cause", f"Each row must be an object, not {quoted(value)}.")
            value, at = Damaged([], cause), end
        yield line, value


def _is_numbered(document: str, start: int) -> bool:
    """Whether an object stands in for a list of objects, with keys such as "1" or "game_1"."""
    members = _members(document, start)
    found = [document[at] == "{" and _SERIAL.fullmatch(name) for name, at in islice(members, 50)]
    return len(found) > 1 and all(found)


def _numbered_values(document: str, start: int) -> Iterator[tuple[int, Any]]:
    """Yield each line and value of an object. `_values` gives its keys and values in turn."""
    return islice(_values(document, start + 1, "}"), 1, None, 2)


def _sheets_in(source: str, document: str, start: int) -> Iterator[Sheet]:
    """A list is a table. An object may hold tables, or be a single row, or be columns."""
    if document[start] == "[":
        yield _sheet(source, start, _values(document, start + 1, "]"))
        return
    if _is_numbered(document, start):
        yield _sheet(source, start, _numbered_values(document, start))
        return
    columns: list[tuple[str, list[tuple[int, Any]]]] = []
    holds_tables = False
    for name, at in _members(document, start):
        opening = document[at] + document[_next(document, at + 1)]
        if opening in ("[{", "[[", '{"'):
            holds_tables |= opening == "[{"
            yield from _sheets_in(source, document, at)
        if opening[0] == "[" and opening != "[{":
            columns.append((name, list(_values(document, at + 1, "]"))))
    if holds_tables:
        return
    line, members = next(_values(document, start, ""))
    if len(columns) < len(members):
        yield _sheet(source, start, [(line, members)])
    if len({len(values) for _, values in columns}) == 1:
        names, lists = zip(*columns, strict=True)
        rows = [(row[0][0], [cell for _, cell in row]) for row in zip(*lists, strict=True)]
        yield _sheet(source, start, [(line, list(names)), *rows])


def _sheet(source: str, start: int, values: Iterable[tuple[int, Any]]) -> Sheet:
    """Lists are rows as they stand. Objects go under a header of all the keys that they have."""
    places: dict[tuple[str, int], int] = {}
    header: list[str] = []

    @lru_cache(MAX_KEYS)
    def columns_of(names: tuple[str, ...]) -> list[int] | None:
        """Return each key's column, or None if they are in order. A repeated key gets another."""
        keys, columns = list(map(column_key, names)), []
        for index, key in enumerate(keys):
            columns.append(places.setdefault((key, keys[:index].count(key)), len(header)))
            if len(places) > len(header):
                header.append(names[index])
            if len(header) > MAX_KEYS:
                raise refusal(source, f"its objects have over {MAX_KEYS:,} keys, the most allowed")
        return None if columns == list(range(len(columns))) else columns

    rows, damage = [], {}
    for line, value in values:
        if isinstance(value, Damaged):
            cells, damage[line] = [], value.cause
        elif isinstance(value, tuple):
            cells = [item if type(item) is str else _cell(item) for _, item in value]
            if "{" in "".join(cells):
                value = tuple(_flattened(value))
                cells = [_cell(item) for _, item in value]
            if columns := columns_of(tuple(map(_KEY, value))):
                placed = dict(zip(columns, cells, strict=True))
                cells = [placed.get(column, "") for column in range(len(header))]
        elif isinstance(value, list):
            cells = list(map(_cell, value))
        elif value is None:
            continue
        else:
            message = f"Each row must be an object or a list, not {quoted(value)}."
            raise at_line(source, line, message)
        rows.append((line, tuple(map(intern, cells))))  # equal cells share their memory
    if header:
        rows.insert(0, (rows[0][0], tuple(header)))

    def every_row(strict: bool) -> Rows:
        for line, cells in rows:
            if cells or line not in damage:
                yield line, list(cells)
            elif strict:
                raise at_line(source, line, damage[line])
            else:
                yield line, Damaged([], damage[line])

    return Sheet(source, partial(every_row, True), None, start, "", partial(every_row, False))


def _flattened(members: Iterable[tuple[str, Any]], above: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the members of nested objects under their paths: player.cards, players.1.name."""
    for name, value in members:
        if isinstance(value, tuple) and not _is_one_thing(value):
            yield from _flattened(value, f"{above}{name}.")
        elif (
            name.lower() in _LISTS_OF_RECORDS
            and isinstance(value, list)
            and tuple in map(type, value)
        ):
            yield from _flattened(
                ((str(n), each) for n, each in enumerate(value, 1)), f"{above}{name}."
            )
        else:
            yield above + name, value


def _is_one_thing(members: tuple[tuple[str, Any], ...]) -> bool:
    flat = not any(isinstance(value, list | tuple) for _, value in members)
    return flat and any(name.lower() in _KEYS_OF_ONE_CELL for name, _ in members)


def _cell(value: Any) -> str:
    """Return a value as the text of one cell. A list becomes its items with spaces between."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        try:
            return " ".join(value)
        except TypeError:  # not all of the items are text
            return " ".join(map(_cell, value))
    if isinstance(value, tuple):
        return "{" + ", ".join(f"{name}: {_cell(item)}" for name, item in value) + "}"
    return "" if value is None else str(value).lower()
