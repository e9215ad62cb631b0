"""One line on the terminal that shows that slow work is going on, and how far it has come."""

import os
import threading
import time
from contextlib import suppress
from itertools import cycle
from typing import TextIO

QUIET_SECONDS = 1.5
FRAME_SECONDS = 0.15


class Spinner:
    """It draws from a thread of its own, and without rich, which a quick command need not load."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._status = ""
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        self._switching = threading.Lock()

    def show(self, status: str = "") -> None:
        """Say what is being done. The line appears once the work has proved slow."""
        with self._switching:
            self._status = status
            if self._thread is None:
                self._stopped.clear()
                self._thread = threading.Thread(target=self._spin, daemon=True)
                self._thread.start()

    def hide(self) -> None:
        """Rub out the line, until the next `show`."""
        with self._switching:
            if self._thread is not None:
                self._stopped.set()
                self._thread.join()
                self._thread = None

    def _spin(self) -> None:
        began, width = time.monotonic(), 0
        if self._stopped.wait(QUIET_SECONDS):
            return
        with suppress(OSError, ValueError):  # the terminal has gone
            for frame in cycle("|/-\\"):
                line = f"{frame} {time.monotonic() - began:.0f} s  {self._status or 'Working'}"
                width = min(max(width, len(line)), self._columns() - 1)  # a wrapped line would stay
                self._draw(line.ljust(width)[:width])
                if self._stopped.wait(FRAME_SECONDS):
                    break
            self._draw(" " * width)

    def _columns(self) -> int:
        return os.get_terminal_size(self._terminal.fileno()).columns or 80

    def _draw(self, line: str) -> None:
        print(f"\r{line}\r", end="", file=self._terminal, flush=True)
