"""Adds hands to a log, each whole or not at all, in the form that the file already has."""

import csv
import io
import os
import re
from pathlib import Path
from typing import NamedTuple

from duel.core.errors import DuelError, quoted
from duel.game.cards import Cards, card_names
from duel.game.hands import Seen
from duel.game.rules import Rules, check_one_hand
from duel.game.scoring import score_of
from duel.output.files import marked_as_utf8
from duel.reading.tables.headed import find_table
from duel.reading.tables.search import NoHeader
from duel.reading.tables.text import Text, decoded, read_bytes, source_name

COLUMNS = ("player", "cards", "total", "seat", "seen")
MAX_NAME = 100


class _Form(NamedTuple):
    """How to go on writing a file."""

    lead: str = ",".join(COLUMNS) + "\n"  # what it lacks before the next row
    columns: tuple[str, ...] = COLUMNS  # "" for one with no name
    separator: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"


class LogFile:
    """Making one checks that hands can be added; only `add` changes the file."""

    def __init__(self, path: Path, player: str, rules: Rules, seat: str) -> None:
        check_one_hand(rules, "A log")
        self._path, self._player, self._rules, self._seat = path, _checked_name(player), rules, seat
        self._size = _size_of(path)
        self._form = self._read_form()

    def add(self, cards: Cards, seen: Seen) -> None:
        """The hand is on the disk when this returns."""
        if (size := _size_of(self._path)) != self._size:  # someone else has written to it
            self._size, self._form = size, self._read_form()
        form, aces = self._form, self._rules.soft_cards
        total, _ = score_of(cards, self._rules)
        cells = (self._player, card_names(cards, aces), total, self._seat, seen.text(aces))
        named = dict(zip(COLUMNS, cells, strict=True))
        row = io.StringIO()
        writer = csv.writer(row, delimiter=form.separator, lineterminator=form.newline)
        writer.writerow(named.get(column, "") for column in form.columns)
        text = form.lead + row.getvalue()
        data = (text if self._size else marked_as_utf8(text)).encode(form.encoding)
        try:
            _append(self._path, data)
        except OSError as error:
            raise _refusal(self._path, f"{error.strerror}. The last hand is not in it") from None
        self._size, self._form = self._size + len(data), form._replace(lead="")

    def _read_form(self) -> _Form:
        form = _form_of(self._path) if _size_of(self._path) else _Form()
        try:
            self._player.encode(form.encoding)
        except UnicodeError:
            cause = f"its encoding cannot hold the name {quoted(self._player)}. Save it as UTF-8"
            raise _refusal(self._path, cause) from None
        return form


def _checked_name(player: str) -> str:
    """Any other start could make a formula for a spreadsheet, or a comment for a reader."""
    name = player.strip()
    if not (name[:1].isalnum() and name.isprintable() and len(name) <= MAX_NAME):
        raise DuelError(
            f"A name starts with a letter or a digit, and has up to {MAX_NAME} printable "
            f"characters; not {quoted(player)}.",
            field="name",
        )
    if formula := re.search(r'[,;][ "]*[-=+@]', name):  # where a spreadsheet may start a new cell
        raise DuelError(
            f"A name cannot hold {quoted(formula[0])}, which a spreadsheet may run as a formula.",
            field="name",
        )
    return name


def _size_of(path: Path) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0


def _form_of(path: Path) -> _Form:
    data = read_bytes(path, is_input=False)
    text = decoded(source_name(path), data, may_be_blank=True)
    content = text.data.decode(text.encoding)
    if not content.strip():
        return _Form(encoding=text.encoding)
    other = _refusal(
        path, f"it is not CSV with just the columns {', '.join(COLUMNS)}. Name a new file"
    )
    try:
        table = find_table(text, dict.fromkeys(COLUMNS, ()), [COLUMNS])
    except NoHeader:
        raise other from None
    named = [cell for cell in table.header if cell.strip()]
    wrapped = not data.endswith(text.data)  # a row would land after a code fence or a Ctrl-Z
    if table.separator not in (",", ";", "\t") or len(named) != len(COLUMNS) or wrapped:
        raise other
    _check_quotes(path, text, table.separator)
    at = {place: name for name, place in table.columns.items()}
    newline = next((end for end in ("\r\n", "\n", "\r") if end in content), "\n")
    return _Form(
        lead="" if content.endswith(("\n", "\r")) else newline,
        columns=tuple(at.get(place, "") for place in range(len(table.header))),
        separator=table.separator,
        newline=newline,
        encoding=text.encoding,
    )


def _check_quotes(path: Path, text: Text, separator: str) -> None:
    """A quotation mark left open would swallow every hand after it."""
    reader = csv.reader(text.lines(), delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error:
        raise _refusal(path, f"a quotation mark on line {done + 1} does not end its cell") from None


def _append(path: Path, data: bytes) -> None:
    with open(path, "ab", buffering=0) as file:
        size = file.tell()
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise


def _refusal(path: Path, cause: str) -> DuelError:
    return DuelError(f"Cannot add to {quoted(path, 200)}: {cause}.")
