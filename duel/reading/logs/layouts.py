"""Finds the hands in a log: a table with a header, a pasted chat or a plain list."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from duel.errors import DuelError, quoted
from duel.game.cards import ranks
from duel.game.rules import Rules
from duel.reading.cells import plain, without_decimals
from duel.reading.logs.cells import (
    BLANKS,
    Entry,
    Memo,
    Reject,
    is_total,
    split_total,
)
from duel.reading.logs.chat import chat_entries
from duel.reading.logs.doubts import checked_for_reprints
from duel.reading.tables.files import File, read_file, sheets_of
from duel.reading.tables.headed import HeadedTable, NoHeader, find_table
from duel.reading.tables.records import is_json
from duel.reading.tables.separated import ANY_SEPARATOR
from duel.reading.tables.sheet import COMMENT_LINE, HEADER_WITHIN, Rows
from duel.reading.tables.text import FilePath, Text, at_line, refusal

MAX_CARD_COLUMNS = 200

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh".split()  # noqa: SIM905


def _card_column(n: int) -> list[str]:
    names = [f"{word} {n}" for word in ("c", "player card", "roll", "die")]
    names += [f"{n}{ending} card" for ending in ("st", "nd", "rd", "th")]
    return names + [f"{word} card" for word in _ORDINALS[n - 1 : n] if n]


_ONE_CARD = {
    **{f"card{n}": _card_column(n) for n in range(MAX_CARD_COLUMNS + 2)},
    **{f"hit{n}": [f"draw {n}"] for n in range(MAX_CARD_COLUMNS + 2)},
}
# Of the columns for one purpose, the first that a log has is used.
_PLAYERS = {
    "player": ("players", "player name"),
    "name": ("who", "person", "user", "user name", "nick", "nickname"),
    "player id": ("player no", "player number", "user id"),
    "opponent": (),
}
_HANDS = {
    "cards": ("player cards", "cards drawn", "cards dealt", "cards in order", "rolls", "dice"),
    "hand": ("hands", "player hand", "final hand"),
}
_TOTALS = {
    "total": ("totals", "final total", "hand total", "player total", "sum of cards"),
    "score": ("scores", "final score", "hand value"),
    "sum": (),
    "points": (),
    "value": ("final",),
}
_COLUMNS = {**_PLAYERS, **_HANDS, **_TOTALS, **_ONE_CARD, "seat": (), "seen": ("sees", "sight")}
_NEEDS = [(name,) for name in ("cards", "card1", "total", "hand", "score", "sum", "points")]
_LIST_MARK = re.compile(r"^\s*(?:[0-9]+[.)]|[-*•])\s+")
_PADDING = re.compile(r"(?:[\s,;|]+0)+[\s,;|]*$")


class Found(NamedTuple):
    source: str  # the file, and perhaps its sheet, for messages
    entries: Iterator[Entry]


def find_entries(path: FilePath, rules: Rules, reject: Reject, notes: list[str]) -> Found:
    """Return the hands as written. Lines that hold a hand in no readable form go to `reject`."""
    file = read_file(path)
    text = file if isinstance(file, Text) and not is_json(file) else None
    try:
        table = find_table(file, _COLUMNS, _NEEDS)
    except DuelError as error:
        if text and _is_chat(text.lines()):
            return _chat(text, rules, reject, notes)
        if not isinstance(error, NoHeader):
            raise
        source, rows = (text.source, partial(_lines, text)) if text else _only_sheet(file)
        return Found(source, _listed(source, rows, rules, notes))
    # Someone in a chat may have said no more than "cards" or "score".
    doubtful = len(table.columns) == 1 and len(table.header) < 3
    if text and doubtful and _is_chat(islice(text.lines(), HEADER_WITHIN)):
        return _chat(text, rules, reject, notes)
    if unread := table.unread():
        notes.append(
            f"Only the first table of hands was read; the file has {unread:,} more. Put them all "
            "in one table to count them."
        )
    return Found(table.source, _tabled(table, rules, reject))


def _only_sheet(file: File) -> tuple[str, Callable[[], Rows]]:
    """Return the name and the rows of the one sheet with anything in it, in a workbook or JSON."""
    filled = [each for each in sheets_of(file) if any(any(row) for _, row in each.rows())]
    if len(filled) > 1:
        raise _no_header(file.source) from None
    if not filled:
        raise refusal(file.source, "it holds no hands") from None
    return filled[0].source, filled[0].rows


def _chat(text: Text, rules: Rules, reject: Reject, notes: list[str]) -> Found:
    entries = chat_entries(text.lines(), reject)
    return Found(text.source, checked_for_reprints(text.source, entries, rules.start_cards, notes))


def _no_header(source: str) -> DuelError:
    return refusal(
        source,
        "it has no header row that names cards, total or card1, card2 and so on, and it is neither "
        "a list of hands nor a chat",
    )


def _is_chat(lines: Iterable[str]) -> bool:
    spoken = (line for line in lines if (":" in line or "hand" in line) and line[0] != "#")
    return any(cards or total for _, _, cards, total, _, _ in chat_entries(spoken, _ignore))


def _ignore(line: int, cause: object) -> None:
    pass


def _tabled(table: HeadedTable, rules: Rules, reject: Reject) -> Iterator[Entry]:
    """Yield the hand in each row of a table, from one column of cards or a column for each."""
    columns, blank = table.columns, len(table.header)

    def first(names: Iterable[str]) -> int:
        return next((columns[name] for name in names if name in columns), blank)

    spread = [columns[name] for name in _ONE_CARD if name in columns]
    if len(spread) > MAX_CARD_COLUMNS:
        raise refusal(table.source, f"it has over {MAX_CARD_COLUMNS} columns of cards, the most")
    # A column of lone numbers counts the hands or their cards, or else gives their totals.
    hands = [columns[name] for name in _HANDS if name in columns]
    lone = [at for at in hands if _holds_totals(table, at, rules)]
    cards, total = next((at for at in hands if at not in lone), blank), first(_TOTALS)
    if "card1" in columns and (cards == blank or len(spread) > 1):
        cards = blank + 1
    elif cards == total == blank:
        # Under "cards", a lone number is more likely a fault than a total.
        total = columns.get("hand", blank) if not _counts_up(table) else blank
        cards = hands[0] if total == blank else blank
    elif spread and cards != blank:
        spread, cards = [cards, *spread], blank + 1
    pick = itemgetter(
        first(_PLAYERS), cards, total, *(columns.get(n, blank) for n in ("seat", "seen"))
    )
    unpadded = Memo(_unpadded).__getitem__
    for line, cells in table.rows():
        cells.append("")
        if cards > blank:
            cells.append("\n".join([unpadded(cells[at]) for at in spread]).strip())
            if "\n\n" in cells[-1]:
                reject(line, "There is an empty place between two of these cards.")
                continue
        player, held, stated, seat, seen = pick(cells)
        if held or stated or player.strip():  # else a remark in some other column
            yield line, player, held, stated, seat, seen


def _sample(table: HeadedTable, place: int) -> list[str]:
    return [cells[place] for _, cells in islice(table.rows(), 50) if cells[place].strip()]


def _holds_totals(table: HeadedTable, place: int, rules: Rules) -> bool:
    sample = _sample(table, place)
    if rules.start_cards == 1 and not (len(sample) > 2 and _in_sequence(sample)):
        return False
    return bool(sample) and all(map(is_total, sample))


def _counts_up(table: HeadedTable) -> bool:
    return "hand" in table.columns and _in_sequence(_sample(table, table.columns["hand"]))


def _in_sequence(sample: list[str]) -> bool:
    return [cell.strip() for cell in sample] == [str(n + 1) for n in range(len(sample))]


def _unpadded(cell: str) -> str:
    text = without_decimals(plain(cell))
    return "" if text in BLANKS or text == "0" else text


def _lines(text: Text) -> Rows:
    for number, line in enumerate(text.lines(), start=1):
        if not COMMENT_LINE.match(line):
            yield number, ANY_SEPARATOR.split(_LIST_MARK.sub("", line))


def _listed(
    source: str, rows: Callable[[], Rows], rules: Rules, notes: list[str]
) -> Iterator[Entry]:
    """Yield the hand or total on each line, perhaps under a title."""
    sizes, lone = Memo(_size), Memo(is_total)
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
            yield line, "", "", text, "", ""
        else:
            yield line, "", _PADDING.sub("", text) if " 0" in text else text, "", "", ""
    if notes and not started:
        raise _no_header(source)


def _size(text: str) -> int:
    """How many cards some text names."""
    try:
        return len(ranks(split_total(text)[0]))
    except DuelError:
        return 0
