"""Basic strategy, and the wrong cells of a user's chart."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from duel.casino.analyses.chart import BasicStrategy, ChartCheck
from duel.casino.charts import ROWS
from duel.core import arrays
from duel.output.blocks import (
    Blocks,
    Cell,
    CellGrid,
    Figures,
    Headline,
    Notes,
    Paragraph,
    SideBySide,
    Table,
    Tint,
    Tinted,
)
from duel.output.dispatch import describe, document, figures, file_text
from duel.output.documents import Document, fields_of
from duel.output.files import csv_text
from duel.output.words import casino as layout
from duel.output.words.casino import (
    edge_words,
    step_grid,
    table_words,
)
from duel.output.words.common import percent, plural, points

# By a code's first letter.
_TINTS: dict[str, Tint] = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
_AFTER_HIT_TABLES = (("hard", range(4, 12)), ("hard", range(12, 21)), ("soft", range(12, 21)))


@describe.register
def describe_chart(result: BasicStrategy, values: bool = False) -> Blocks:
    if values and result.after_hit and result.stand and result.hit:
        yield from _after_hit(result.after_hit)
        figure = "chance of winning" if result.maximize == "wins" else "edge"
        yield Paragraph(f"The {figure} on standing, in per cent:")
        yield from _figures(result, result.stand, _figure_cell)
        yield Paragraph(f"The {figure} on hitting, then playing by the chart, in per cent:")
        yield from _figures(result, result.hit, _figure_cell)
    dealer = "total" if result.rules.exposed else "upcard"
    caption = f"{title(result)}, by your hand and the dealer's {dealer}:"
    lines, codes = layout.lines(result, merge=True), result.codes.tolist()
    if values or result.rules.exposed:
        yield Paragraph(caption)
        yield from _grids(result, lines, codes)
        yield _key(result)
    else:
        totals = _grids(result, [line for line in lines if line.kind != "pair"], codes, "dealer")
        pairs = _grids(result, [line for line in lines if line.kind == "pair"], codes, "dealer")
        yield SideBySide([totals, [*pairs, _key(result)]], caption)
    if values:
        yield Paragraph(f"Each cell's {margin_words(result)}:")
        yield from _figures(result, result.margins, margin_cell)
    yield Headline(verdict(result))
    yield Notes(*result.notes, table_words(result.rules))


def _grids(
    result: BasicStrategy,
    lines: Sequence[layout.ShownRow],
    cells: Sequence[Sequence[str]],
    corner: str = "",
) -> list[CellGrid]:
    """Cells [row of ROWS][column], each in the colour of the chart's action there."""
    width = max(2, *(len(cell) for row in cells for cell in row))

    def cell(row: int, column: int) -> Cell:
        return Tinted(cells[row][column].rjust(width), _TINTS[result.codes[row, column][0]])

    return [
        CellGrid(
            [f"{line.kind} {line.label}" for line in lines],
            panel.labels,
            [[cell(line.row, column) for column in panel.columns] for line in lines],
            corner=f"dealer {panel.kind}" if panel.kind else corner,
        )
        for panel in layout.panels(result.columns)
        if lines
    ]


def _figures(result: BasicStrategy, figures: arrays.Grid, words: Callable[[float], str]) -> Blocks:
    cells = [list(map(words, row)) for row in figures.array.tolist()]
    return _grids(result, layout.lines(result, merge=False), cells)


def _key(result: BasicStrategy) -> Table:
    key = layout.key(result)
    return Table(["", ""], [[Tinted(code, _TINTS[code[0]]), key[code]] for code in key], left=2)


def _after_hit(after_hit: Mapping[str, Mapping[str, float]]) -> Blocks:
    yield Paragraph("Totals after one hit, in per cent. Yours is on top, the new one on the left.")
    for kind, totals in _AFTER_HIT_TABLES:
        held = {str(t): after_hit[f"{kind} {t}"] for t in totals if f"{kind} {t}" in after_hit}
        if held:
            yield step_grid(f"from {kind}", held)


def _figure_cell(share: float) -> str:
    return "-" if np.isnan(share) else f"{share * 100:z.1f}"


def margin_cell(margin: float) -> str:
    return "-" if np.isnan(margin) else points(margin, signed=False)


def margin_words(result: BasicStrategy) -> str:
    unit = "hands won" if result.maximize == "wins" else "the bet"
    return f"lead over the next best action, in per cent of {unit}"


def title(result: BasicStrategy) -> str:
    if result.true_count is not None:
        return f"Strategy at a true count of {result.true_count:+zg}"
    if result.stand is None:
        return "Basic strategy"
    return f"Hit or stand, for the {'most wins' if result.maximize == 'wins' else 'best edge'}"


def verdict(result: BasicStrategy) -> str:
    if result.true_count is not None:
        return f"From that count, {edge_words(result.house_edge)}."
    # A cut card can take the whole of a small edge.
    when = " after a shuffle" * (result.house_edge < 0 and not result.rules.infinite)
    return f"By this chart, {edge_words(result.house_edge)}{when}."


def plain_verdict(result: BasicStrategy) -> tuple[str, str]:
    """Whose edge it is, and what that means, for someone who is new to the game."""
    edge = result.house_edge
    when = "By this chart" if result.rules.infinite else "With a shuffle before every round"
    return (
        f"{'Your' if edge < 0 else 'The house'} edge is {percent(abs(edge))}.",
        f"{when}, on average {_outcome(-edge)} for every 100 in first bets.",
    )


def cut_card_words(penetration: float, player_edge: float, stderr: float) -> str:
    """What follows the `plain_verdict`, once real shoes have been dealt."""
    return (
        f"With {penetration:.0%} of each shoe dealt, {_outcome(player_edge)} "
        f"(standard error {100 * stderr:.3f})."
    )


def _outcome(gain: float) -> str:
    return f"you {'win' if gain > 0 else 'lose'} {100 * abs(gain):.2f}"


@document.register
def chart_document(result: BasicStrategy) -> Document:
    rest = {
        name: _by_name(value) if isinstance(value, arrays.Grid) else value
        for name, value in fields_of(result, "codes").items()
        if value is not None
    }
    return {"hard": result.hard, "soft": result.soft, "pairs": result.pairs, **rest}


def _by_name(grid: arrays.Grid) -> Document:
    """Row → column → figure."""
    return {
        row: dict(zip(grid.columns, cells, strict=True))
        for row, cells in zip(grid.rows, grid.array.tolist(), strict=True)
    }


@file_text.register
def chart_file(result: BasicStrategy, extension: str = ".csv") -> str:
    rows = ([row, *codes] for row, codes in zip(ROWS, result.codes.tolist(), strict=True))
    return csv_text([["hand", *result.columns], *rows])


@describe.register
def describe_check(check: ChartCheck) -> Blocks:
    if check.wrong:
        yield Headline(
            f"Your chart is wrong in {plural(len(check.wrong), 'cell')}. By it, "
            f"{edge_words(check.house_edge)}; by the best chart, {check.best_house_edge:.4%}."
        )
        yield Table(
            ["hand", "dealer", "yours", "best", "cost"],
            [[c.hand, c.dealer, c.given, c.best, f"{c.cost:.6%}"] for c in check.wrong],
            left=4,
            key="Each cost is what that cell alone adds to the house edge.",
        )
    else:
        yield Headline(f"No cell is wrong. By your chart, {edge_words(check.house_edge)}.")
    yield Notes(*check.notes, table_words(check.rules))


@figures.register
def _chart_figures(result: BasicStrategy) -> Figures:
    caption = f"{title(result)}. {table_words(result.rules)}"
    return Figures.of_grid(ROWS, result.columns, result.codes.tolist(), "hand", caption)


@figures.register
def _check_figures(check: ChartCheck) -> Figures:
    keys = ["hand", "dealer", "given", "best", "cost"]
    caption = f"The wrong cells, and what each adds to the house edge. {table_words(check.rules)}"
    return Figures.of_records(check.wrong, keys, caption, cost=".6%")
