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
from duel.reading.tables.headed import Columns, HeadedTable
from duel.reading.tables.records import is_json
from duel.reading.tables.search import File, FoundTable, Shape, Shapes, read
from duel.reading.tables.sheet import ANY_SEPARATOR, COMMENT_LINE, HEADER_WITHIN, Rows, Sheet
from duel.reading.tables.text import Text, refusal

_NEEDS = [("cards",), ("card",), ("total",), ("start",), ("drew",)]
_HOLD_CARDS = {"cards", "card", "start", "drew"}
_LIST_MARK = re.compile(r"^\s*(?:[0-9]+[.)]|[-*•])\s+")
_STARTS_OF_CARDS = "0123456789AJQK"  # spares most lines the search for a marker
_PADDING = re.compile(r"(?:[\s,;|]+0)+[\s,;|]*$")


class Found(NamedTuple):
    source: str  # the file, and perhaps its sheet, for messages
    steps: Iterator[Step]


def find_steps(file: File, rules: Rules, remarks: Remarks) -> Found:
    """Return the hands, or the steps that make them, as written."""
    chat = partial(_chat, rules, remarks)
    shapes: Shapes[Found] = [_LogTable(rules, remarks), chat, _List(rules, remarks)]
    return read(file, shapes)


class _LogTable(Columns[Found]):
    """Hands under a header."""

    name = "table of hands"

    def __init__(self, rules: Rules, remarks: Remarks) -> None:
        super().__init__({}, _NEEDS, role_named)
        self.rules, self.remarks = rules, remarks

    def find(self, sheet: Sheet) -> FoundTable:
        return super().find(sheet._replace(rows=sheet.with_damaged or sheet.rows))

    def rivals(self, first: FoundTable, others: list[FoundTable]) -> list[FoundTable]:
        """A table with only totals, under another header, may be a summary."""
        return [
            each
            for each in super().rivals(first, others)
            if each.header == first.header or _HOLD_CARDS & set(self.named(each.header))
        ]

    def read(self, file: File, tables: list[FoundTable]) -> Found:
        first, text = tables[0], _plain_text(file)
        # Someone in a chat may have said no more than "cards" or "score".
        weak = sum(map(bool, self.named(first.header))) < 2 and len(first.header) < 3
        if text and weak and (chat := _chat(self.rules, self.remarks, text, HEADER_WITHIN)):
            return chat
        top = [column_named(cell) for cell in first.header if cell.strip()]
        if len(top) == 1 and top[0] and top[0].owner and (text or top[0].guessed):
            return read(file, [_List(self.rules, self.remarks)])  # under a title like "My hands"
        for each in super().rivals(first, tables[1:]):
            self.remarks.notes.append(
                f"The table at {each.sheet.source}, line {each.line}, is taken for a summary."
            )
        table = HeadedTable(first, self, keep_damaged=True)
        return Found(table.source, table_steps(table, self.rules, self.remarks))


def _chat(rules: Rules, remarks: Remarks, text: Text, within: int | None = None) -> Found | None:
    """Return the steps of a chat, if there are hands within so many lines of the top."""
    if is_json(text) or not (reader := LineReader(islice(text.lines(), within), rules)).has_hands:
        return None
    return Found(text.source, reader.steps(text.lines(), remarks))


class _List(Shape[Found]):
    """A hand or a total on each line. Anything comes near it, so it is the last resort."""

    missing = "it holds no hands"

    def __init__(self, rules: Rules, remarks: Remarks) -> None:
        self.rules, self.notes = rules, remarks.notes

    def sheets(self, file: File) -> list[Sheet]:
        text = _plain_text(file)
        return [Sheet(text.source, partial(_lines, text))] if text else super().sheets(file)

    def find(self, sheet: Sheet) -> FoundTable:
        return FoundTable(sheet, any(any(cells) for _, cells in sheet.rows()))

    def read(self, file: File, tables: list[FoundTable]) -> Found:
        if len(tables) > 1:
            raise _no_header(file.source)
        sheet = tables[0].sheet
        return Found(sheet.source, _listed(sheet.source, sheet.rows, self.rules, self.notes))


def _plain_text(file: File) -> Text | None:
    return file if isinstance(file, Text) and not is_json(file) else None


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
