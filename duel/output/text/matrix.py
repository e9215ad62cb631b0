"""The matrix on the terminal."""

from typing import Any

from rich.text import Text

from duel.analyses.matrix import Matrix
from duel.basics.arrays import Array
from duel.output.streams import write
from duel.output.text.terminal import say, show_grid
from duel.output.words.common import (
    FIGURES,
    decimals_for,
    listing,
    percent,
    points,
    printable,
    ratio,
    rounded,
    rules_words,
)


def _cell(share: Any, is_edge: bool, stderr: float | None) -> Text | str:
    text = points(share, is_edge)
    if stderr and share:
        text = f"{100 * share:{'+' * is_edge}z.{decimals_for(stderr, 1 + (abs(share) < 0.1))}f}"
    tint = "blue" if share > 1e-13 else "red" if share < -1e-13 else ""
    return Text(text, style=tint) if is_edge else text


def show_matrix(table: Matrix, figure: str = "edge") -> None:
    cells = getattr(table, figure).array
    say(rules_words(table.rules), *table.notes)
    columns = "the column second" if table.rules.players == 2 else "and all others play the column"
    say(f"The row's {FIGURES[figure]} in per cent. The row sits first, {columns}.", "")
    # A draw is neither good nor bad, so its last column is just the lowest.
    worst = cells.max(axis=1) if figure == "loss" else cells.min(axis=1)
    summary = ["mean", "least" if figure == "draw" else "worst"]
    stderr = None
    if table.stderr is not None and table.hands:
        stderr = table.stderr.array.max() if figure == "edge" else table.hands**-0.5 / 2
    body = [
        [_cell(x, figure == "edge", stderr) for x in (*row, row.mean(), last)]
        for row, last in zip(cells, worst, strict=True)
    ]
    show_grid("", table.rows, [*table.columns, *summary], body)
    if cells.dtype == object:
        say("", f"The {FIGURES[figure]}, exactly:")
        for name, row in zip(table.rows, cells, strict=True):
            for column, cell in zip(table.columns, row, strict=True):
                write(printable(f"{name} v {column}: {ratio(cell)}") + "\n")
    verdict = _verdict(table.rows, figure, cells.astype(float), stderr)
    say("", verdict if table.exact else f"As dealt, {verdict[0].lower()}{verdict[1:]}")


def _verdict(names: tuple[str, ...], figure: str, cells: Array, stderr: float | None) -> str:
    """The row whose last column is best, by the figure that the table shows."""
    floors = (-cells if figure == "loss" else cells).min(axis=1)
    best = floors.max()
    leaders = listing(name for name, f in zip(names, floors, strict=True) if f > best - 1e-13)
    shown, signed = (best, True) if figure == "edge" else (abs(best), False)
    floor = rounded(shown, stderr, signed) if stderr else percent(shown, signed)
    if figure == "edge":
        return f"Safest: {leaders}, whose worst edge here is {floor}."
    title = {"win": "Surest to win", "draw": "Surest to draw", "loss": "Least likely to lose"}
    return (
        f"{title[figure]}: {leaders}, whose {FIGURES[figure]} here is at "
        f"{'most' if figure == 'loss' else 'least'} {floor}. To see what earns "
        "most, counting both wins and losses, use --show edge."
    )
