"""Standard output and standard error, which may be closed, full or watched by a person."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from duel.core.errors import DuelError
from duel.core.status import announce, listening
from duel.output.spinner import Spinner
from duel.output.words.common import printable
from duel.output.words.terms import as_printed

_spinners: list[Spinner] = []


def write(text: str) -> None:
    """Print text as it is. If the reader has gone, the command still finishes its work."""
    try:
        _send(sys.stdout, text, "replace")
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or closed_on_windows):
            raise DuelError(f"Cannot write to standard output: {error.strerror}.") from None


def remark(line: str) -> None:
    """Print a message on standard error. If that fails, there is nowhere left to say so."""
    with suppress(OSError):
        _send(sys.stderr, _wrapped(printable(as_printed(line))) + "\n", "backslashreplace")


def _wrapped(line: str) -> str:
    """Break a line between words, to fit the terminal or COLUMNS. For a log it stays whole."""
    if not (_watched() or os.environ.get("COLUMNS")):
        return line
    import textwrap

    from rich.console import Console

    width = max(Console(stderr=True).width, 1)
    return textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)


def _send(stream: TextIO | None, text: str, errors: str) -> None:
    """Write and flush. A stream that fails discards all that follows, the flush at exit too."""
    if stream is None:  # it was closed before the start
        return
    _hide_status()
    encoding = stream.encoding or "utf-8"
    try:
        if isinstance(getattr(stream, "buffer", None), io.FileIO):
            # Unbuffered, as under python -u, it would silently drop what a full disk did not take.
            descriptor = stream.fileno()
            with open(descriptor, "w", encoding=encoding, errors=errors, closefd=False) as file:
                file.write(text)
        else:
            stream.write(text.encode(encoding, errors).decode(encoding))
            stream.flush()
    except OSError:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


def _watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def status_line(at_work: bool = True) -> Iterator[None]:
    """If standard error is a terminal, shows there that slow work goes on, and what it announces.

    Anything printed ends the line, since a question may follow; an announcement begins it again.
    Unless `at_work`, it also waits for the first announcement.
    """
    if not _watched():
        yield
        return
    spinner = Spinner(sys.stderr)
    _spinners.append(spinner)
    try:
        if at_work:
            spinner.show()
        with listening(spinner.show):
            yield
    finally:
        _spinners.pop().hide()


def _hide_status() -> None:
    for spinner in _spinners:
        spinner.hide()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A callback (done, total) that draws a bar on standard error, if that is a terminal."""
    if not _watched():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    _hide_status()
    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        with listening(lambda status: bar.update(task, description=status or label)):
            yield lambda done, total: bar.update(task, completed=done, total=total)
    announce("")  # the status line takes over again
