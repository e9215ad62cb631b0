"""Standard output and standard error, which may be closed, full or watched by a person."""

import errno
import io
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from duel.core.errors import DuelError
from duel.core.status import listening
from duel.output.words.common import printable
from duel.output.words.terms import as_printed

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.5

_status_lines: list["_StatusLine"] = []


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
    line = _StatusLine()
    _status_lines.append(line)
    try:
        if at_work:
            line.begin_step("")
        with listening(line.begin_step):
            yield
    finally:
        _status_lines.pop().hide()


def show_progress(done: int, total: int) -> None:
    """Show on the status line, if there is one, how far the step last announced has come."""
    for line in _status_lines:
        line.advance(done, total)


def _hide_status() -> None:
    for line in _status_lines:
        line.hide()


class _StatusLine:
    """A line drawn by rich, which is loaded only once the work has proved slow."""

    def __init__(self) -> None:
        self._status = ""
        self._done = 0
        self._total: int | None = None
        self._began = 0.0
        self._timer: threading.Timer | None = None  # None while the line is hidden
        self._bar: Progress | None = None
        self._lock = threading.Lock()  # news comes from any thread

    def begin_step(self, status: str) -> None:
        with self._lock:
            self._status, self._done, self._total = status, 0, None
            self._update(is_new_step=True)

    def advance(self, done: int, total: int) -> None:
        with self._lock:
            self._done, self._total = done, total
            self._update(is_new_step=False)

    def hide(self) -> None:
        """Rub out the line, until the next news."""
        with self._lock:
            timer, bar, self._timer, self._bar = self._timer, self._bar, None, None
            if bar is not None:
                with suppress(OSError):  # the terminal has gone
                    bar.stop()
        if timer is not None:
            timer.cancel()
            timer.join()

    def _update(self, is_new_step: bool) -> None:
        if self._timer is None:
            timer = threading.Timer(QUIET_SECONDS, self._appear)
            timer.daemon = True
            timer.start()
            self._timer, self._began = timer, time.monotonic()
        elif self._bar is not None:
            if is_new_step:  # a task of rich's cannot lose its total
                for task in self._bar.task_ids:
                    self._bar.remove_task(task)
                self._bar.add_task(printable(self._status or "Working"), total=None)
                self._bar.tasks[0].start_time = self._began
            self._bar.update(self._bar.task_ids[0], completed=self._done, total=self._total)

    def _appear(self) -> None:
        bar = _new_bar()
        with self._lock:
            if self._timer is threading.current_thread():  # it was not hidden meanwhile
                self._bar = bar
                self._update(is_new_step=True)
                bar.start()


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True)
    console.width = max(console.width - 3, 1)  # or the echo of Ctrl-C would wrap, and the line stay
    status = Column(no_wrap=True, max_width=max(console.width - 13, 1))  # leaves room for the rest
    return progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TimeElapsedColumn(Column(no_wrap=True)),
        progress.TextColumn("{task.description}", markup=False, table_column=status),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
