"""Sentences, tables and JSON on the terminal. Text is never read as markup."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from duel.basics.status import listening
from duel.errors import DuelError
from duel.output.words import printable

Cell = str | Text
PROSE_WIDTH = 80
_QUIET_SECONDS = 2


def write(text: str) -> None:
    """Print text as it is. If the reader has gone, the command still finishes its work."""
    if sys.stdout is None:  # it was closed before the start
        return
    encoding = sys.stdout.encoding or "utf-8"
    try:
        if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
            # Unbuffered, as under python -u, it would silently drop what a full disk did not take.
            descriptor = sys.stdout.fileno()
            with open(descriptor, "w", encoding=encoding, errors="replace", closefd=False) as file:
                file.write(text)
        else:
            sys.stdout.write(text.encode(encoding, "replace").decode(encoding))
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise DuelError(f"Cannot write to standard output: {error.strerror}.") from None


def _console() -> Console:
    plain = bool(os.environ.get("NO_COLOR"))
    return Console(color_system=None if plain else "auto", markup=False, highlight=False)


def _render(content: Text | Table, width: int | None = None) -> None:
    console = _console()
    console.begin_capture()
    console.print(content, width=min(width or console.width, console.width))
    console.file = io.StringIO()  # or else ending the capture touches the real one
    write("".join(line.rstrip() + "\n" for line in console.end_capture().splitlines()))


def say(*paragraphs: str, style: str = "") -> None:
    """Print wrapped paragraphs; an empty one is a blank line."""
    for paragraph in paragraphs:
        _render(Text(printable(paragraph), style=style), PROSE_WIDTH)


def show_table(header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int = 1) -> None:
    """Print a table whose first `left` columns are text and whose others are figures."""
    _render(_table(header, rows, left, gap=2))


def _table(header: Sequence[str], rows: Sequence[Sequence[Cell]], left: int, gap: int) -> Table:
    table = Table(box=None, padding=(0, gap, 0, 0), pad_edge=False, show_header=any(header))
    for index, title in enumerate(header):
        table.add_column(
            _text(title), justify="right" if index >= left else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else Text(printable(cell))


def show_grid(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[Cell]],
    gap: int = 1,
) -> None:
    """Print a grid of figures, in as many panels as it takes to fit the terminal."""
    long_names = dict.fromkeys(name for name in (*rows, *columns) if cell_len(name) > 20)
    short = {name: f"[{number}]" for number, name in enumerate(long_names, start=1)}
    rows, columns = ([short.get(name, name) for name in names] for names in (rows, columns))
    room = _console().width - max(cell_len(printable(name)) for name in (corner, *rows))
    panels: list[list[int]] = []
    taken = room
    for index, title in enumerate(columns):
        width = gap + max(cell_len(printable(title)), *(len(row[index]) for row in cells))
        if taken + width > room:
            panels.append([])
            taken = 0
        panels[-1].append(index)
        taken += width
    for panel in panels:
        body = [[name, *(row[i] for i in panel)] for name, row in zip(rows, cells, strict=True)]
        if panel is not panels[0]:
            say("")
        _render(_table([corner, *(columns[i] for i in panel)], body, left=1, gap=gap))
    say(*(f"{label} is {name}" for name, label in short.items()))


def json_text(document: Mapping[str, Any]) -> str:
    import json

    return json.dumps(document, allow_nan=False, default=_plain) + "\n"


def _plain(value: Any) -> Any:
    """Arrays, fractions, rules and small results as JSON knows them."""
    if hasattr(value, "__array__"):
        return value.__array__().tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return float(value)


def _watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def status_line() -> AbstractContextManager[None]:
    """Shows what slow steps announce on one line of standard error, if that is a terminal."""
    quiet_until, shown = time.monotonic() + _QUIET_SECONDS, ""

    def show(status: str) -> None:
        nonlocal shown
        if time.monotonic() > quiet_until and (status or shown):
            print(f"\r{status.ljust(len(shown))}\r", end="", file=sys.stderr, flush=True)
            shown = status

    return listening(show if _watched() else None)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A callback (done, total) that draws a bar on standard error, if that is a terminal."""
    if not _watched():
        yield None
        return
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        with listening(lambda status: bar.update(task, description=status or label)):
            yield lambda done, total: bar.update(task, completed=done, total=total)
