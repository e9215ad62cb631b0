"""Heatmaps and charts as plain values. `heatmap.js` draws a `Heatmap` from its JSON."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict

import numpy as np

from duel.analyses.matrix import Matrix
from duel.analyses.tournament import Tournament
from duel.basics.arrays import Grid
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.output.plots import palette
from duel.output.words.common import percent, points, printable
from duel.output.words.many import when_tied
from duel.output.words.playbook import by_total, exception_lines, is_blind, sight_rules
from duel.solver.charting import Playbook

_MOST_TILES = 45  # totals; past that, a tile is a run of them
_MOST_SIGHTS = 120
_MOST_EXCEPTIONS = 100


class Cell(TypedDict):
    text: str
    fill: str
    ink: str
    facts: list[str]


class Heatmap(TypedDict):
    title: str
    unit: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: list[list[Cell]]
    labels: tuple[str, ...]  # of each cell's facts
    key: list[Cell]


def _heatmap(
    title: str,
    unit: str,
    grid: Grid,
    scale: palette.Scale,
    text: Callable[[float], str],
    facts: dict[str, tuple[Grid, Callable[[float], str]]],
) -> Heatmap:
    def painted(values: list[float]) -> list[Cell]:
        depths = np.where(np.abs(values) > palette.ZERO, scale.norm(np.array(values)), np.nan)
        return [
            Cell(
                text=text(value),
                fill="#" + bytes(round(255 * part) for part in colour[:3].tolist()).hex(),
                ink="#fff" if palette.ink_on(colour) == "white" else "#000",
                facts=[],
            )
            for value, colour in zip(values, scale.colours(depths), strict=True)
        ]

    flat, width = painted(grid.array.ravel().tolist()), len(grid.columns)
    for each, words in facts.values():
        for cell, figure in zip(flat, each.array.ravel().tolist(), strict=True):
            cell["facts"].append(words(figure))
    return Heatmap(
        title=title,
        unit=unit,
        rows=tuple(map(printable, grid.rows)),
        columns=tuple(map(printable, grid.columns)),
        cells=[flat[start : start + width] for start in range(0, len(flat), width)],
        labels=tuple(facts),
        key=painted(scale.ticks),
    )


def _signed(edge: float) -> str:
    return percent(edge, signed=True)


def edge_map(table: Matrix) -> Heatmap:
    chances = {name.title(): (getattr(table, name), percent) for name in ("win", "draw", "loss")}
    scale = palette.sign_scale(table.edge.array)
    title = "The edge of each row against each column, in per cent"
    return _heatmap(
        title, "%", table.edge, scale, points, {**chances, "Edge": (table.edge, _signed)}
    )


def error_map(dealt: Tournament) -> Heatmap:
    assert dealt.errors is not None
    assert dealt.exact is not None
    return _heatmap(
        "The dealt edge less the exact edge, in standard errors",
        "standard errors",
        dealt.errors,
        palette.noise_scale(dealt.errors.array, 5),
        "{:+z.1f}".format,
        {
            "Dealt": (dealt.edge, "{:+z.3%}".format),
            "Exact": (dealt.exact, "{:+z.3%}".format),
            "Standard error": (dealt.stderr, "{:.3%}".format),
        },
    )


class Tile(NamedTuple):
    totals: str
    action: str  # "hit", "stand" or "mix"
    excepted: bool


class ChartFigure(NamedTuple):
    """A seat that sees nothing has `tiles`; one that sees something has `cases`."""

    seat: str
    tiles: dict[str, list[Tile]]
    cases: list[tuple[str, str]]
    sampled: bool  # whether some things that can be seen have no case
    exceptions: list[tuple[str, str, str, str]]  # seen, cards, total, action
    exception_count: int
    tied: list[tuple[str, list[tuple[str, str]]]]  # other cases, where earlier seats tie


def chart(book: Playbook, rules: Rules) -> ChartFigure:
    cases = [] if is_blind(book) else sight_rules(book, rules)
    step = len(cases) // (_MOST_SIGHTS + 1) + 1
    listed = exception_lines(book, rules, _MOST_EXCEPTIONS)
    return ChartFigure(
        book.seat,
        {} if cases else _tiles(book, rules),
        cases[::step],
        step > 1 or any(row.seen.cards for row in book.rule),
        [(line.seen, line.cards, line.total, line.action) for line in listed],
        len(book.exceptions),
        [(words, sight_rules(changed, rules)) for words, changed in when_tied(book)],
    )


def _tiles(book: Playbook, rules: Rules) -> dict[str, list[Tile]]:
    kinds = by_total(book.rule, rules)
    excepted = {(each.total.soft, each.total.low) for each in book.exceptions}
    tiles = {}
    for soft, chances in kinds.items():
        runs: list[tuple[list[Points], str, bool]] = []
        for total, chance in chances.items():
            action = "stand" if chance == 1 else "mix" if chance else "hit"
            look = action, (soft, total) in excepted
            if len(chances) <= _MOST_TILES or not runs or runs[-1][1:] != look:
                runs.append(([], *look))
            runs[-1][0].append(total)
        name = "Soft totals" if soft else "Hard totals" if len(kinds) > 1 else "Totals"
        tiles[name] = [
            Tile(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]), action, starred)
            for run, action, starred in runs
        ]
    return tiles
