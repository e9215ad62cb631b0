"""Lets a slow step deep inside an analysis, on any thread, say how it is going."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from duel.core.options import Option, Parser, refusal


def _read_callback(name: str, given: object) -> object:
    if not callable(given):
        raise refusal(name, "a function of (done, total)", given)
    return given


# The command has no flag for this: it draws a bar.
PROGRESS = Option(Parser(_read_callback, ""), "Called with (done, total) as the work goes on.")
Progress = Annotated[Callable[[int, int], object] | None, PROGRESS]

_listeners: list[Callable[[str], object]] = []  # only the last one hears
_latest = ""  # the status to go back to after an aside


def announce(status: str) -> None:
    """An empty status says that the step is over."""
    global _latest
    _latest = status
    announce_aside(status)


def announce_aside(status: str | None) -> None:
    """Say what holds up the step that is under way; or with None, that the step goes on."""
    for listener in _listeners[-1:]:
        listener(_latest if status is None else status)


@contextmanager
def announced(status: str) -> Iterator[None]:
    """Announce a step, and its end."""
    announce(status)
    try:
        yield
    finally:
        announce("")


@contextmanager
def reported_step(status: str, progress: Progress) -> Iterator[Callable[[int, int], object]]:
    """Give the function to call with (done, total). If anyone follows it, announce the step."""
    if progress is None:
        yield lambda done, total: None
        return
    with announced(status):
        yield progress


@contextmanager
def listening(listener: Callable[[str], object]) -> Iterator[None]:
    global _latest
    _latest = ""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
