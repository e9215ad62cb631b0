"""The chart on one page, with each index in its cell."""

from pathlib import Path

from duel.analyses.casino.chart import BasicStrategy
from duel.analyses.casino.indices import Indices
from duel.casino.charts import ROWS
from duel.casino.index_plays import INSURANCE, Steps, cells_of, steps
from duel.output.plots.casino_chart import draw_chart
from duel.output.words import chart_layout as layout
from duel.output.words.indices import side, subject


def plot_indices(result: Indices, path: Path, chart: BasicStrategy) -> None:
    marks, used, notes = {}, set(chart.codes.flat), []
    for (hand, dealer), found in cells_of(result.indices).items():
        if hand == INSURANCE:
            notes += [f"Insurance: {i.play} {side(i)} {i.true_count:+z.1f}." for i in found]
            continue
        row, column = ROWS.index(hand), chart.columns.index(dealer)
        changes = steps(chart, hand, dealer, found)
        marks[row, column] = _departures(changes, chart.codes[row, column])
        used.update(changes.codes)
    notes.append(
        "Small print: S ≥ +2.0 is to stand from a true count of +2.0 up, and H < −1.0 to hit below "
        "−1.0. The farthest one passed wins."
    )
    marked = {row for (row, _), text in marks.items() if text}
    key = {code: meaning for code, meaning in layout.MEANINGS.items() if code in used}
    lines = layout.lines(chart, merge=True, apart=marked)
    draw_chart(chart, path, subject(result), [*notes, *result.notes], lines, key, marks)


def _departures(changes: Steps, usual: str) -> str:
    """A line for each change, read outwards from where the chart's own code holds."""
    counts, codes = changes
    home = codes.index(usual) if usual in codes else 0
    lines = [f"{codes[at]} < {count:+z.1f}" for at, count in enumerate(counts[:home])]
    lines += [f"{codes[at + 1]} ≥ {counts[at]:+z.1f}" for at in range(home, len(counts))]
    if usual not in codes:
        lines.insert(0, f"{codes[0]} < {counts[0]:+z.1f}" if counts else f"{codes[0]} always")
    return "\n".join(lines).replace("-", "−")
