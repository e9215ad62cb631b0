"""Standard output and standard error, which may be closed, full or watched by a person."""

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TextIO

from duel.basics.status import listening
from duel.errors import DuelError
from duel.output.words.common import printable

_QUIET_SECONDS = 2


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
        _send(sys.stderr, _wrapped(printable(line)) + "\n", "backslashreplace")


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
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        with listening(lambda status: bar.update(task, description=status or label)):
            yield lambda done, total: bar.update(task, completed=done, total=total)
