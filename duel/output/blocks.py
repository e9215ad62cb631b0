"""What a view says about a result, as blocks. The terminal, pages and notebooks all render these.

Text may be a `Message`, which each of them words in its own terms.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

Tint = Literal["gain", "loss", "hit", "stand", "mix", "double", "split", "surrender"]


class Tinted(NamedTuple):
    """Text in the colour of what it means."""

    text: str
    tint: Tint


Cell = str | Tinted


class _Sentences:
    """Sentences that belong together. Empty ones are left out."""

    def __init__(self, *lines: str) -> None:
        self.lines = tuple(filter(None, lines))

    def __bool__(self) -> bool:
        return bool(self.lines)


class Headline(_Sentences):
    """The answer."""


class Paragraph(_Sentences):
    pass


class Notes(_Sentences):
    """What qualifies the answer."""


class Items(_Sentences):
    """A list. The sentence that leads to it is left out too if the list is empty."""

    def __init__(self, *lines: str, lead: str = "") -> None:
        super().__init__(*lines)
        self.lead = lead


class Verbatim(_Sentences):
    """Lines to copy, such as long fractions, which must not be wrapped."""


@dataclass(frozen=True, eq=False, repr=False)
class Heading:
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """The first `left` columns are text, and the others are figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    left: int = 1
    caption: str = ""  # above it
    key: str = ""  # below it
    bars: Sequence[float] = ()  # a share for each row, which a page draws as a bar


class Heat(NamedTuple):
    """The figures behind a grid's cells, for a page that colours them and tells more of each."""

    values: Sequence[Sequence[float]]
    unit: Literal["%", "standard errors"]
    facts: Callable[[int, int], Mapping[str, str]]  # of the cell at a row and a column


@dataclass(frozen=True, eq=False, repr=False)
class CellGrid:
    """A cell for each row and column. It may be too wide for one screen."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Cell]]
    corner: str = ""
    caption: str = ""
    key: str = ""
    margins: Mapping[str, Sequence[Cell]] = field(default_factory=dict)  # columns that sum rows up
    heat: Heat | None = None


class ChartCell(NamedTuple):
    action: Literal["hit", "stand", "mix"]
    has_exceptions: bool


@dataclass(frozen=True, eq=False, repr=False)
class StandChart:
    """When to stand: "hard" and "soft", or "" where no hand is soft → total → what to do."""

    plays: Mapping[str, Mapping[float, ChartCell]]


@dataclass(frozen=True, eq=False, repr=False)
class Folded:
    """Details. A page shows them on request, and the terminal shows them at once."""

    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True, eq=False, repr=False)
class SideBySide:
    """Columns of blocks, for an answer that must be seen whole. They stack if there is no room."""

    columns: Sequence[Sequence["Block"]]
    caption: str = ""


Block = (
    Headline
    | Heading
    | Paragraph
    | Items
    | Notes
    | Verbatim
    | Table
    | CellGrid
    | StandChart
    | Folded
    | SideBySide
)
Blocks = Iterable[Block]


@dataclass(frozen=True, eq=False, repr=False)
class Figures:
    """A result's main table, unrounded: for frames, files and papers. None is an empty cell."""

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    forms: Mapping[str, str] = field(default_factory=dict)  # column → its format for a reader
    caption: str = ""
    is_grid: bool = False  # the first column names the rows, as the header does the columns

    @classmethod
    def of_records(
        cls, records: Iterable[Any], keys: Iterable[str], caption: str = "", **forms: str
    ) -> Self:
        """Return a row for each record, with a column for each of these attributes."""
        header = list(keys)
        return cls(header, [[getattr(x, key) for key in header] for x in records], forms, caption)

    @classmethod
    def of_columns(
        cls, columns: Mapping[str, Iterable[Any]], caption: str = "", **forms: str
    ) -> Self:
        return cls(list(columns), list(zip(*columns.values(), strict=True)), forms, caption)

    @classmethod
    def of_mixtures(cls, seats: Mapping[str, Mapping[str, Any]], caption: str) -> Self:
        rows = [[seat, *part] for seat, mixture in seats.items() for part in mixture.items()]
        return cls(["seat", "strategy", "chance"], rows, {"chance": CHANCE}, caption)

    @classmethod
    def of_grid(
        cls,
        rows: Iterable[str],
        columns: Iterable[str],
        cells: Iterable[Iterable[Any]],
        corner: str = "",
        caption: str = "",
        form: str = "",
    ) -> Self:
        header = [corner, *columns]
        named = [[name, *row] for name, row in zip(rows, cells, strict=True)]
        return cls(header, named, dict.fromkeys(header, form), caption, is_grid=True)


EDGE, CHANCE = "+z.4%", "z.4%"  # the usual formats of `Figures`
