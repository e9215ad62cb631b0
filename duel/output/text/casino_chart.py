"""On the terminal: basic strategy, and the wrong cells of a user's chart."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from textwrap import wrap

import numpy as np
from rich.console import Console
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
_SCREEN = (80, 24)  # columns and lines
_AFTER_HIT_TABLES = (("hard", range(4, 12)), ("hard", range(12, 21)), ("soft", range(12, 21)))


def show_chart(result: BasicStrategy, values: bool) -> None:
    say(table_words(result.rules), *result.notes)
    if values and result.after_hit and result.stand and result.hit:
        _show_after_hit(result.after_hit)
        figure = "chance of winning" if result.maximize == "wins" else "edge"
        for action, grid in (("standing", result.stand), ("hitting", result.hit)):
            onwards = ", then playing by the chart" * (action == "hitting")
            say("", f"The {figure} on {action}{onwards}, in per cent:")
            _show_figures(result, grid, _figure_cell)
    dealer = "total" if result.rules.exposed else "upcard"
    heading = f"{layout.title(result)}, by your hand and the dealer's {dealer}:"
    lines, key = layout.lines(result, merge=True), layout.key(result)
    if values or result.rules.exposed or Console().width < _SCREEN[0]:
        say("", heading)
        _show_cells(result, lines, result.codes.tolist())
        say("")
        _show_key(key)
        if values:
            say("", f"Each cell's {layout.margin_words(result)}:")
            _show_figures(result, result.margins, layout.margin_cell)
        say("")
    else:
        body = _side_by_side(result, lines, key)
        above = sum(
            len(wrap(text, _SCREEN[0])) for text in (table_words(result.rules), *result.notes)
        )
        # The heading, the verdict and the next prompt take three lines. Only the heading can go.
        spare = _SCREEN[1] - above - len(body) - 3
        say(*[""] * (spare > 0), *[heading] * (spare >= 0), *[""] * (spare > 2))
        show_table([""], [[line] for line in body])
        say(*[""] * (spare > 1))
    say(layout.verdict(result), style="bold")


def _side_by_side(
    result: BasicStrategy, lines: Sequence[layout.Line], key: Mapping[str, str]
) -> list[Text]:
    """The totals on the left; the pairs and the key on the right."""

    def block(shown: list[layout.Line]) -> list[Text]:
        names = [f"{line.kind} {line.label}" for line in shown]
        width = max(map(len, names))
        rows = [Text("dealer".ljust(width) + "".join(f"{name:>3}" for name in result.columns))]
        for name, line in zip(names, shown, strict=True):
            cells = ((f"{code:>3}", _STYLES[code[0]]) for code in result.codes[line.row])
            rows.append(Text.assemble(name.ljust(width), *cells))
        return rows

    left = block([line for line in lines if line.kind != "pair"])
    pairs = [line for line in lines if line.kind == "pair"]
    right = [*(block(pairs) if pairs else []), Text(), *_key_entries(key)]
    rows = zip_longest(left, right, fillvalue=Text(" " * len(left[0])))
    return [Text("   ").join(row)[: _SCREEN[0]] for row in rows]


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


def _key_entries(key: Mapping[str, str]) -> list[Text]:
    return [Text.assemble((code.ljust(3), _STYLES[code[0]]), key[code]) for code in key]


def _show_key(key: Mapping[str, str]) -> None:
    entries = _key_entries(key)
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
