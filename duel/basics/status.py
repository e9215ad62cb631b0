"""Lets a slow step deep inside an analysis say how it is going, if anyone listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


def announce(status: str) -> None:
    """An empty status says that the step is over."""
    if listener := _listener.get():
        listener(status)


@contextmanager
def listening(listener: Callable[[str], object] | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
