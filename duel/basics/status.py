"""Lets a slow step deep inside an analysis, on any thread, say how it is going."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_listeners: list[Callable[[str], object]] = []  # only the last one hears


def announce(status: str) -> None:
    """An empty status says that the step is over."""
    for listener in _listeners[-1:]:
        listener(status)


@contextmanager
def listening(listener: Callable[[str], object]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
