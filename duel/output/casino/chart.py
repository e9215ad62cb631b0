"""A chart as text, JSON and CSV."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.text import Text

from duel.analyses.casino.chart import BasicStrategy
from duel.basics.arrays import Grid
from duel.casino.charts import ROWS, CasinoChart
from duel.output.casino import layout
from duel.output.casino.steps import show_step
from duel.output.casino.words import table_words
from duel.output.files import csv_text, write_file
from duel.output.terminal import say, show_grid, show_table

# By a code's first letter.
_STYLES = {"H": "red", "S": "blue", "D": "bold green", "P": "bold yellow", "R": "bold magenta"}
_AFTER_HIT_TABLES = (("hard", range(4, 12)), ("hard", range(12, 21)), ("soft", range(12, 21)))


def document(result: BasicStrategy) -> dict[str, Any]:
    rest = {
        name: _by_name(value) if isinstance(value, Grid) else value
        for name, value in vars(result).items()
        if name != "codes" and value is not None
    }
    return {"hard": result.hard, "soft": result.soft, "pairs": result.pairs, **rest}


def _by_name(grid: Grid) -> dict[str, dict[str, float | None]]:
    figures = np.where(np.isfinite(grid.array), grid.array.astype(object), np.array(None))
    return {
        row: dict(zip(grid.columns, cells, strict=True))
        for row, cells in zip(grid.rows, figures.tolist(), strict=True)
    }


def save_chart(chart: CasinoChart, path: Path) -> None:
    rows = ([row, *codes] for row, codes in zip(ROWS, chart.codes.tolist(), strict=True))
    write_file(path, csv_text([["hand", *chart.columns], *rows]))


def show(result: BasicStrategy, values: bool) -> None:
    say(table_words(result.rules), *result.notes)
    if result.after_hit and result.stand and result.hit:
        _show_after_hit(result.after_hit)
        figure = "chance of winning" if result.maximize == "wins" else "edge"
        for action, grid in (("standing", result.stand), ("hitting", result.hit)):
            onwards = ", then playing by the chart" * (action == "hitting")
            say("", f"The {figure} on {action}{onwards}, in per cent:")
            _show_figures(result, grid, _figure_cell)
    dealer = "total" if result.rules.exposed else "upcard"
    say("", f"{layout.title(result)}, by your hand and the dealer's {dealer}:")
    _show_cells(result, layout.lines(result, merge=True), result.codes.tolist())
    say("")
    _show_key(layout.key(result))
    if values:
        say("", f"Each cell's {layout.margin_words(result)}:")
        _show_figures(result, result.margins, layout.margin_cell)
    say("")
    say(layout.verdict(result), style="bold")


def _figure_cell(share: float) -> str:
    return "-" if np.isnan(share) else f"{share * 100:z.1f}"


def _show_figures(result: BasicStrategy, grid: Grid, words: Callable[[float], str]) -> None:
    cells = [list(map(words, row)) for row in grid.array.tolist()]
    _show_cells(result, layout.lines(result, merge=False), cells)


def _show_cells(
    result: BasicStrategy, lines: Sequence[layout.Line], cells: Sequence[Sequence[str]]
) -> None:
    """Cells [row of ROWS][column], each in the colour of the chart's action there."""
    width = max(len(cell) for row in cells for cell in row)
    for panel in layout.panels(result.columns):
        body = [
            [
                Text(cells[row][column].rjust(max(2, width)), _STYLES[result.codes[row, column][0]])
                for column in panel.columns
            ]
            for _, _, row in lines
        ]
        names = [f"{line.kind} {line.label}" for line in lines]
        say("")
        corner = f"dealer {panel.kind}" if panel.kind else ""
        show_grid(corner, names, panel.labels, body, gap=1 if panel.kind or width > 2 else 2)


def _show_after_hit(after_hit: Mapping[str, Mapping[str, float]]) -> None:
    say("", "Totals after one hit, in per cent. Yours is on top, the new one on the left.")
    for kind, totals in _AFTER_HIT_TABLES:
        held = {str(t): after_hit[f"{kind} {t}"] for t in totals if f"{kind} {t}" in after_hit}
        if held:
            say("")
            show_step(f"from {kind}", held)


def _show_key(key: Mapping[str, str]) -> None:
    entries = [Text.assemble((code.ljust(3), _STYLES[code[0]]), key[code]) for code in key]
    show_table(["", ""], [entries[at : at + 2] for at in range(0, len(entries), 2)], left=2)
