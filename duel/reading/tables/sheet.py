"""The grid of cells that every kind of file becomes."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

Rows: TypeAlias = Iterator[tuple[int, list[str]]]  # each row's line number, and its cells

HEADER_WITHIN = 200  # rows from the top
COMMENT_LINE = re.compile(r"^[ \t]*(?://|#).*", re.MULTILINE)

_NOT_IN_KEY = re.compile(r"[\W_]+")


class Damaged(list[str]):
    """The cells of a row that cannot be trusted, for a reader that can do without one row."""

    def __init__(self, cells: list[str], cause: str) -> None:
        super().__init__(cells)
        self.cause = cause


class Sheet(NamedTuple):
    """Rows of cells: a worksheet, a list in JSON, or text cut at its separator."""

    source: str  # the name of its file, and perhaps its own, for messages
    rows: Callable[[], Rows]  # from the top, each time
    separator: str | None = None  # None in a workbook or JSON
    start: int | None = None  # its place in JSON; sheets that share it show the same data
    title: str = ""  # of a worksheet that has others beside it
    with_damaged: Callable[[], Rows] | None = None  # as `rows`, where that would raise at a bad one


def column_key(name: str) -> str:
    """Return a column's name without its case, spacing and punctuation."""
    return _NOT_IN_KEY.sub("", name.casefold())
