"""What every result can do: print briefly, and become HTML, a picture, a dict or a table."""

import reprlib
from dataclasses import fields, is_dataclass
from fractions import Fraction
from importlib import import_module
from inspect import get_annotations
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from duel.core.errors import DuelError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH, HEIGHT = 80, 24
_NOISE = 1e-13  # of a stake or a chance: what rounding leaves where theory says 0


class Shown:
    """The base of every result's dataclass."""

    def __init_subclass__(cls) -> None:
        # A dataclass writes a repr of all that it holds, unless the class itself has one.
        if "__repr__" not in vars(cls):
            cls.__repr__ = Shown.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        lines: list[str] = []
        for item in _BRIEF.items(self, _BRIEF.maxlevel):
            if lines and len(lines[-1]) + len(item) + 2 < WIDTH:
                lines[-1] += f" {item},"
            else:
                lines.append(f"  {item},")
        lines += self._table_lines()
        if len(lines) > HEIGHT - 2:
            lines[HEIGHT - 3 :] = ["  ..."]
        cut = (line if len(line) <= WIDTH else f"{line[: WIDTH - 3]}..." for line in lines)
        return "\n".join([f"{type(self).__name__}(", *cut, ")"])

    def _table_lines(self) -> list[str]:
        """Return the first table among the fields, to print below them."""
        for name, value in _filled_fields(self).items():
            if isinstance(value, Shown) and hasattr(value, "array"):
                return [f"  {name}:", *value._table_lines()]
        return []

    def _repr_html_(self) -> str | None:
        try:
            blocks = _output("dispatch").describe(self)
        except DuelError:
            return None  # a notebook then prints it
        return str(_output("web.blocks").notebook_html(blocks))

    def plot(self) -> "Figure":
        """The picture that `--plot` saves, as a matplotlib figure. Not every result has one."""
        figure: Figure = _output("dispatch").figure(self)
        return figure

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints, as plain dicts, lists, numbers and text."""
        import json

        return dict(json.loads(_output("documents").json_text(_output("dispatch").document(self))))

    def to_frame(self) -> Any:
        """Its table as a pandas `DataFrame`, with the figures unrounded."""
        return _output("tables").frame(_output("dispatch").figures(self))

    def to_markdown(self) -> str:
        """Its table in Markdown, as `--out` writes it."""
        return str(_output("dispatch").table_as(self, ".md"))

    def to_latex(self) -> str:
        """Its table as a LaTeX `tabular`, which needs no package."""
        return str(_output("dispatch").table_as(self, ".tex"))


def _output(module: str) -> Any:
    """The one call up through the layers. It goes by name, so no result depends on its views."""
    return import_module(f"duel.output.{module}")


def _filled_fields(record: Any) -> dict[str, Any]:
    """The fields of a dataclass that hold something: its own, and then those that it inherits."""
    shown = {field.name for field in fields(record) if field.repr}
    declared = (name for kind in type(record).__mro__ for name in get_annotations(kind))
    found = {name: getattr(record, name) for name in declared if name in shown}
    return {
        name: value
        for name, value in found.items()
        if not (value is None or (isinstance(value, tuple | str) and not value))
    }


def short_number(value: Any, digits: int = 6) -> str:
    """Return a table's cell, rounded. A chart's cells are text, and stay so."""
    if isinstance(value, str):
        return value
    return "0" if abs(float(value)) < _NOISE else f"{float(value):.{digits}g}"


class _Brief(reprlib.Repr):
    """A value on one line. What is large or deep is cut short."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 2 * WIDTH, 2 * WIDTH

    def items(self, record: Any, level: int) -> list[str]:
        return [f"{k}={self.repr1(v, level)}" for k, v in _filled_fields(record).items()]

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, float | Fraction):
            return short_number(x)
        if isinstance(x, np.generic):
            return self.repr1(x.item(), level)
        if isinstance(array := getattr(x, "array", x), np.ndarray):
            return f"<{' x '.join(f'{side:,}' for side in array.shape)}>"
        if isinstance(x, dict):  # which reprlib would sort
            pairs = (f"{k!r}: {self.repr1(v, level - 1)}" for k, v in islice(x.items(), WIDTH // 4))
            return f"{{{', '.join(pairs)}}}"
        if hasattr(x, "parts") and not isinstance(x, str):  # a strategy
            return f"<{x.name!r}>"
        if is_dataclass(x) and type(x).__name__ != "Rules":
            inside = ", ".join(self.items(x, level - 1)) if level > 0 else "..."
            return f"{type(x).__name__}({inside})"
        return " ".join(super().repr1(x, level).split())


_BRIEF = _Brief()
