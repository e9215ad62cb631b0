"""Finds the hands in a log: a table with a header, a pasted chat or a plain list."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from duel.errors import DuelError, quoted
from duel.game.rules import Rules
from duel.reading.logs.cells import Memo, card_count, is_total, split_total
from duel.reading.logs.chat import chat_steps
from duel.reading.logs.columns import column_named, role_named
from duel.reading.logs.remarks import Remarks
from duel.reading.logs.steps import Step
from duel.reading.logs.tabled import table_steps
from duel.reading.tables.files import File, read_file, sheets_of
from duel.reading.tables.headed import NoHeader, find_table
from duel.reading.tables.records import is_json
from duel.reading.tables.separated import ANY_SEPARATOR
from duel.reading.tables.sheet import COMMENT_LINE, HEADER_WITHIN, Rows
from duel.reading.tables.text import FilePath, Text, at_line, refusal

_NEEDS = [("cards",), ("card",), ("total",), ("start",), ("drew",)]
_SPOKEN = re.compile(r":|hand|\w (?:has|have|gets|dealt|draws|drew) ")
_LIST_MARK = re.compile(r"^\s*(?:[0-9]+[.)]|[-*•])\s+")
_PADDING = re.compile(r"(?:[\s,;|]+0)+[\s,;|]*$")


class Found(NamedTuple):
    source: str  # the file, and perhaps its sheet, for messages
    steps: Iterator[Step]


def find_steps(path: FilePath, rules: Rules, remarks: Remarks) -> Found:
    """Return the hands, or the steps that make them, as written."""
    file = read_file(path)
    text = file if isinstance(file, Text) and not is_json(file) else None
    try:
        table = find_table(file, {}, _NEEDS, role_named)
    except DuelError as error:
        if text and _is_chat(text.lines(), rules):
            return Found(text.source, chat_steps(text.lines(), rules, remarks))
        if not isinstance(error, NoHeader):
            raise
        return _list(file, text, rules, remarks)
    # Someone in a chat may have said no more than "cards" or "score".
    doubtful = len(table.header) < 3 and not (
        len(table.header) == 2 and all(map(role_named, table.header))
    )
    if text and doubtful and _is_chat(islice(text.lines(), HEADER_WITHIN), rules):
        return Found(text.source, chat_steps(text.lines(), rules, remarks))
    top = [column_named(cell) for cell in table.header if cell.strip()]
    if (
        len(top) == 1 and top[0] and top[0].owner and (text or top[0].guessed)
    ):  # a title: "My hands"
        return _list(file, text, rules, remarks)
    if unread := table.unread():
        remarks.notes.append(
            f"Only the first table of hands was read; the file has {unread:,} more. Put them all "
            "in one table to count them."
        )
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


def _is_chat(lines: Iterable[str], rules: Rules) -> bool:
    spoken = (line for line in lines if _SPOKEN.search(line) and line[0] != "#")
    return any(
        step.cards or step.drew or step.total for step in chat_steps(spoken, rules, Remarks())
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
    started = False
    for line, cells in rows():
        cells = [text for cell in cells if (text := cell.strip().strip('"'))]
        text = " ".join(cells)
        if text.strip() in ("", "[", "]"):
            continue
        if not started and not lone[text] and not sizes[text.split()[0]]:
            if len(cells) > 1 or len(notes) > 5:
                raise _no_header(source)
            notes.append(f"Line {line}, {quoted(text)}, is taken for a title.")
            continue
        started = True
        if len(cells) > 1 and any(sizes[cell] > 1 for cell in cells):
            message = "This line has several columns. Add a header that names them, such as"
            raise at_line(source, line, f'{message} "player,cards,total".')
        words = text.split()
        several = len(words) > 1 and sizes[words[0]] and sizes[words[1]]
        if not several and lone[text] and not (one_card and sizes[text] == 1):
            yield Step(line, "", total=text)
        else:
            yield Step(line, "", _PADDING.sub("", text) if " 0" in text else text)
    if notes and not started:
        raise _no_header(source)
