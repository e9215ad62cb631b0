"""Results as HTML tables and pictures, for notebooks. Every piece of text is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from html import escape
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any

from duel.basics.brief import brief, filled_fields

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SHOWN = 50  # rows, and columns


class Shown:
    """A dataclass that prints within one screen, and that a notebook shows as a table."""

    def __init_subclass__(cls) -> None:
        # A dataclass writes a repr of all that it holds, unless the class itself has one.
        if "__repr__" not in vars(cls):
            cls.__repr__ = Shown.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return brief(self)

    def _repr_html_(self) -> str:
        return _html(filled_fields(self))

    def plot(self) -> "Figure":
        """The picture that `--plot` saves, as a matplotlib figure. Not every result has one."""
        # The one call up through the layers. It goes by name, as views do, so that no result
        # depends on how it is drawn.
        figure: Figure = import_module("duel.output.dispatch").figure(self)
        return figure


def html_table(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], height: int | None = None
) -> str:
    """An HTML table of the first rows and columns. Each row starts with its name.

    Give `height`, the full number of rows, to have a caption say when some are left out.
    """
    lines = [_line("th", columns)] if columns else []
    lines += [_line("td", row) for row in islice(rows, MOST_SHOWN)]
    cut = [
        f"the first {MOST_SHOWN} of {count:,} {noun}"
        for count, noun in ((height or 0, "rows"), (len(columns) - 1, "columns"))
        if count > MOST_SHOWN
    ]
    caption = f"<caption>Showing {' and '.join(cut)}</caption>" if cut else ""
    # The classes stop a notebook from typesetting a name such as $5 or $6 as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore">{caption}{"".join(lines)}</table>'


def _line(tag: str, cells: Sequence[Any]) -> str:
    name, *rest = map(_html, cells[: MOST_SHOWN + 1])
    return f"<tr><th>{name}</th>{''.join(f'<{tag}>{cell}</{tag}>' for cell in rest)}</tr>"


def _fields(record: Any) -> dict[str, Any]:
    """The items of a mapping, dataclass or named tuple; none, for anything else."""
    if isinstance(record, Mapping):
        return dict(record)
    if is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in fields(record) if field.repr}
    return dict(record._asdict()) if hasattr(record, "_asdict") else {}


def _html(value: Any) -> str:
    if isinstance(value, Shown):
        return value._repr_html_()
    if isinstance(value, float | Fraction):
        return "" if value != value else f"{float(value):.6g}"
    if hasattr(value, "parts") and not isinstance(value, str):  # a strategy
        return escape(str(getattr(value, "name", value)))
    if type(value).__name__ == "Rules":  # of either game
        return f"<details><summary>Rules</summary>{_html(_fields(value))}</details>"
    if named := _fields(value):
        return _records(list(named), list(named.values()))
    if isinstance(value, tuple | list):
        if value and all(map(_fields, value)):
            return _records(range(1, len(value) + 1), value)
        return ", ".join(map(_html, value[:MOST_SHOWN])) + ", …" * (len(value) > MOST_SHOWN)
    return "" if value is None or isinstance(value, Mapping) else escape(str(value))


def _records(names: Sequence[Any], values: Sequence[Any]) -> str:
    """A table with a row for each value. Records of one kind get a column for each field."""
    records = [_fields(value) for value in values[:MOST_SHOWN]]
    alike = len(set(map(type, values))) == 1 and not hasattr(values[0], "parts")
    if not (alike and all(records)):
        return html_table((), zip(names, values, strict=True), len(names))
    columns = list(dict.fromkeys(key for record in records for key in record))
    rows = ([name, *map(each.get, columns)] for name, each in zip(names, records, strict=False))
    return html_table(["", *columns], rows, len(names))
