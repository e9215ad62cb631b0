"""Finds the hands in a log: a table with a header, a pasted chat or a plain list."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from duel.core.errors import DuelError, quoted
from duel.game.rules import Rules
from duel.reading.logs.cells import Memo, card_count, is_total, split_total
from duel.reading.logs.columns import column_named, role_named
from duel.reading.logs.grammar import is_marker
from duel.reading.logs.lines import LineReader, cannot_read
from duel.reading.logs.steps import UNREADABLE, Remarks, Step
from duel.reading.logs.table import table_steps
from duel.reading.tables.files import File, read_file, sheets_of
from duel.reading.tables.headed import NoHeader, find_table
from duel.reading.tables.records import is_json
from duel.reading.tables.separated import ANY_SEPARATOR
from duel.reading.tables.sheet import COMMENT_LINE, HEADER_WITHIN, Rows
from duel.reading.tables.text import FilePath, Text, refusal

_NEEDS = [("cards",), ("card",), ("total",), ("start",), ("drew",)]
_LIST_MARK = re.compile(r"^\s*(?:[0-9]+[.)]|[-*•])\s+")
_STARTS_OF_CARDS = "0123456789AJQK"  # spares most lines the search for a marker
_PADDING = re.compile(r"(?:[\s,;|]+0)+[\s,;|]*$")


class Found(NamedTuple):
    source: str  # the file, and perhaps its sheet, for messages
    steps: Iterator[Step]


def find_steps(path: FilePath, rules: Rules, remarks: Remarks) -> Found:
    """Return the hands, or the steps that make them, as written."""
    file = read_file(path)
    text = file if isinstance(file, Text) and not is_json(file) else None
    try:
        table = find_table(file, {}, _NEEDS, role_named, keep_damaged=True)
    except DuelError as error:
        if text and (reader := LineReader(text.lines(), rules)).has_hands:
            return Found(text.source, reader.steps(text.lines(), remarks))
        if not isinstance(error, NoHeader):
            raise
        return _list(file, text, rules, remarks)
    # Someone in a chat may have said no more than "cards" or "score".
    if text and sum(map(bool, map(role_named, table.header))) < 2 and len(table.header) < 3:
        reader = LineReader(islice(text.lines(), HEADER_WITHIN), rules)
        if reader.has_hands:
            return Found(text.source, reader.steps(text.lines(), remarks))
    top = [column_named(cell) for cell in table.header if cell.strip()]
    if len(top) == 1 and top[0] and top[0].owner and (text or top[0].guessed):
        return _list(file, text, rules, remarks)  # under a title such as "My hands"
    return Found(table.source, table_steps(table, rules, remarks))


def _list(file: File, text: Text | None, rules: Rules, remarks: Remarks) -> Found:
    source, rows = (text.source, partial(_lines, text)) if text else _only_sheet(file)
    return Found(source, _listed(source, rows, rules, remarks.notes))


def _only_sheet(file: File) -> tuple[str, Callable[[], Rows]]:
    """Return the name and the rows of the one sheet with anything in it, in a workbook or JSON."""
    filled = [each for each in sheets_of(file) if any(any(row) for _, row in each.rows())]
    if len(filled) > 1:
        raise _no_header(file.source) from None
    if not filled:
        raise refusal(file.source, "it holds no hands") from None
    return filled[0].source, filled[0].rows


def _no_header(source: str) -> DuelError:
    return refusal(
        source,
        "it has no header row that names cards, total or card1, card2 and so on, and it is neither "
        "a list of hands nor a chat",
    )


def _lines(text: Text) -> Rows:
    for number, line in enumerate(text.lines(), start=1):
        if not COMMENT_LINE.match(line):
            yield number, ANY_SEPARATOR.split(_LIST_MARK.sub("", line))


def _listed(
    source: str, rows: Callable[[], Rows], rules: Rules, notes: list[str]
) -> Iterator[Step]:
    """Yield the hand or total on each line, perhaps under a title."""
    sizes, lone = Memo(lambda text: card_count(split_total(text)[0])), Memo(is_total)
    # Where a hand starts with one card, a lone number among hands is a card too.
    one_card = rules.start_cards == 1 and any(
        sizes[" ".join(cells)] > 1 for _, cells in islice(rows(), HEADER_WITHIN)
    )
    started, titled, reader = False, False, LineReader((), rules)
    for line, cells in rows():
        cells = [text for cell in cells if (text := cell.strip().strip('"'))]
        text = " ".join(cells)
        if text in ("", "[", "]") or (text[0] not in _STARTS_OF_CARDS and is_marker(text)):
            continue
        if not (started or lone[text] or sizes[text] or not reader.is_a_title(text)):
            if reader.mentions_play(text):
                notes.append(f"Line {line}, {quoted(text)}, is taken for a title.")
            if len(cells) > 1 and all(cell.isidentifier() for cell in cells):
                raise _no_header(source)
            titled = True
            continue
        started = True
        words = text.split()
        several = len(words) > 1 and sizes[words[0]] and sizes[words[1]]
        if len(cells) > 1 and any(sizes[cell] > 1 for cell in cells):
            fault = "This line has several columns. Add a header that names them, such as"
            yield Step(line, "", UNREADABLE, fault=f'{fault} "player,cards,total".')
        elif not (sizes[words[0]] or sizes[text] or lone[text]) and words[0].rstrip(":").isalpha():
            # One word may be a slip for "bust".
            if len(words) == 1 or "bust" in text.lower() or reader.mentions_play(text):
                yield Step(line, "", UNREADABLE, fault=cannot_read(text))
        elif not several and lone[text] and not (one_card and sizes[text] == 1):
            yield Step(line, "", total=text)
        else:
            yield Step(line, "", _PADDING.sub("", text) if " 0" in text else text)
    if titled and not started:
        raise _no_header(source)
