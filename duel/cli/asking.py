"""Questions to the person at the terminal, for the commands that hold a dialogue."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TypeVar

from duel.output.streams import write
from duel.output.words.common import printable

Answer = TypeVar("Answer")

_QUITS = ("q", "quit", "exit")


@contextmanager
def until_quit(as_json: bool) -> Iterator[None]:
    """A dialogue that q, the end of input or Ctrl-C ends quietly. It keeps clear of any JSON."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        try:
            yield
        except EOFError:
            pass
        except KeyboardInterrupt:
            write("\n")


def ask(prompt: str, read: Callable[[str], Answer | None], help: str) -> Answer:
    """Ask until `read` makes something of a line. Quitting is the end of the person's input."""
    from duel.output.text.terminal import say

    while True:
        write(prompt)
        line = sys.stdin.readline() if sys.stdin else ""
        typed = line.strip().lstrip("\ufeff").lower()
        if not line or not sys.stdin.isatty():  # a terminal has shown the answer already
            write(printable(typed[:40]) + "\n")
        if not line or typed in _QUITS:
            raise EOFError
        if (answer := read(typed)) is not None:
            return answer
        say(help)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, so that what is shown, logged and reviewed all agree."""
    pressed = []
    before = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        raise KeyboardInterrupt
