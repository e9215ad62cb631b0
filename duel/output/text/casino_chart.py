"""On the terminal: basic strategy, and the wrong cells of a user's chart."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from rich.text import Text

from duel.analyses.casino.chart import BasicStrategy, ChartCheck
from duel.basics.arrays import Grid
from duel.output.text.casino_odds import show_step
from duel.output.text.terminal import say, show_grid, show_table
from duel.output.words import chart_layout as layout
from duel.output.words.casino import edge_words, table_words
from duel.output.words.common import plural

# By a code's first letter.
_STYLES = {"H": "red", "S": "blue", "D": "bold green", "P": "bold yellow", "R": "bold magenta"}
_AFTER_HIT_TABLES = (("hard", range(4, 12)), ("hard", range(12, 21)), ("soft", range(12, 21)))


def show_chart(result: BasicStrategy, values: bool) -> None:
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


def show_check(check: ChartCheck) -> None:
    say(table_words(check.rules), *check.notes, "")
    if not check.wrong:
        say(f"No cell is wrong. By your chart, {edge_words(check.house_edge)}.", style="bold")
        return
    rows = [[c.hand, c.dealer, c.given, c.best, f"{c.cost:.6%}"] for c in check.wrong]
    show_table(["hand", "dealer", "yours", "best", "cost"], rows, left=4)
    say("Each cost is what that cell alone adds to the house edge.", "")
    say(
        f"Your chart is wrong in {plural(len(rows), 'cell')}. By it, "
        f"{edge_words(check.house_edge)}; by the best chart, {check.best_house_edge:.4%}.",
        style="bold",
    )
