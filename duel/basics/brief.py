"""A result as text that fits one screen, however much it holds."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from inspect import get_annotations
from itertools import islice
from typing import Any

import numpy as np

WIDTH, HEIGHT = 80, 24
_INDENT = "  "
_MOST_ITEMS = 12
_LONGEST_NAME = 14
_NOISE = 1e-13  # of a stake or a chance: what rounding leaves where theory says 0


def filled_fields(record: Any) -> dict[str, Any]:
    """The fields of a dataclass that hold something: its own, and then those that it inherits."""
    shown = {field.name for field in fields(record) if field.repr}
    declared = (name for kind in type(record).__mro__ for name in get_annotations(kind))
    found = {name: getattr(record, name) for name in declared if name in shown}
    return {
        name: value
        for name, value in found.items()
        if not (value is None or (isinstance(value, tuple | str) and not value))
    }


def brief(result: Any) -> str:
    """A result's fields, each cut to a line, and as much of its first table as will fit."""
    kind = type(result).__name__
    if _is_grid(result):
        return "\n".join([_short(result), *_table(result, HEIGHT - 1)])
    filled = filled_fields(result)
    lines = [_cut(f"{_INDENT}{name}={_short(value)}") for name, value in filled.items()]
    room = HEIGHT - 2
    if len(lines) > room:
        lines = _packed(lines)
    if len(lines) > room:
        lines[room - 1 :] = [f"{_INDENT}..."]
    elif grid := next((name for name, value in filled.items() if _is_grid(value)), None):
        after = next((n + 1 for n, x in enumerate(lines) if x.startswith(f"{_INDENT}{grid}=")), 0)
        lines[after:after] = _table(filled[grid], room - len(lines)) if after else []
    return "\n".join([f"{kind}(", *lines, ")"])


def _is_grid(value: Any) -> bool:
    return all(hasattr(value, name) for name in ("rows", "columns", "array"))


def _cut(text: str, width: int = WIDTH) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def _packed(lines: list[str]) -> list[str]:
    """Short lines side by side."""
    packed = lines[:1]
    for line in lines[1:]:
        joined = f"{packed[-1]}, {line.strip()}"
        packed[-1:] = [joined] if len(joined) <= WIDTH else [packed[-1], line]
    return packed


def _number(value: float | Fraction, digits: int) -> str:
    return "0" if abs(float(value)) < _NOISE else f"{float(value):.{digits}g}"


def _short(value: Any) -> str:
    """A value on one line. What is large or deep is only named and counted."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float | Fraction):
        return _number(value, 6)
    if _is_grid(value):
        return f"<Grid of {len(value.rows):,} x {len(value.columns):,}>"
    if isinstance(value, np.ndarray):
        return f"<array of {' x '.join(f'{side:,}' for side in value.shape)}>"
    if hasattr(value, "parts") and not isinstance(value, str):  # a strategy
        return f"<{_name(value.name, WIDTH)}>"
    if is_dataclass(value) and type(value).__name__ != "Rules":
        inside = [f"{k}={_short(v)}" for k, v in filled_fields(value).items() if k != "rules"]
        return f"{type(value).__name__}({', '.join(inside)})"
    if isinstance(value, Mapping):
        items = [f"{k!r}: {_short(v)}" for k, v in islice(value.items(), _MOST_ITEMS)]
        return f"{{{', '.join(items + ['...'] * (len(value) > _MOST_ITEMS))}}}"
    if type(value) in (tuple, list):
        text = f"({', '.join(map(_short, value[:_MOST_ITEMS]))})"
        whole = len(value) <= _MOST_ITEMS and len(text) < WIDTH * 3 // 4
        return text if whole else f"<{len(value):,} in all> {text[:-1]}, ...)"
    return " ".join(repr(value).split())


def _name(name: str, width: int = _LONGEST_NAME) -> str:
    return _cut(repr(name)[1:-1], width)


def _table(grid: Any, height: int) -> list[str]:
    """The top left corner of a grid, in at most so many lines."""
    if height < 4:
        return []
    shown = len(grid.rows) if len(grid.rows) < height else height - 2
    names = ["", *map(_name, grid.rows[:shown])]
    lines = [2 * _INDENT + name.ljust(max(map(len, names))) for name in names]
    for title, column in zip(grid.columns, grid.array[:shown].T, strict=True):
        cells = [_name(title), *(_number(x, 3) for x in column.tolist())]
        width = 1 + max(map(len, cells))
        if len(lines[0]) + width > WIDTH - len(" ..."):
            lines = [f"{line} ..." for line in lines]
            break
        lines = [line + cell.rjust(width) for line, cell in zip(lines, cells, strict=True)]
    return lines + [f"{2 * _INDENT}..."] * (shown < len(grid.rows))
