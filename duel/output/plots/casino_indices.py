"""The chart on one page, with each index in its cell."""

from matplotlib.figure import Figure

from duel.casino.analyses.indices import Indices
from duel.casino.charts import ROWS
from duel.casino.index_plays import INSURANCE, Steps
from duel.output.dispatch import figure
from duel.output.plots.chart_sheet import draw_chart
from duel.output.views.casino_indices import Top, count_text, shown, side, title
from duel.output.words import casino as layout


@figure.register
def plot_indices(result: Indices, top: Top = None) -> Figure:
    result = shown(result, top)
    chart = result.chart
    marks, used = {}, set(chart.codes.flat)
    for (hand, dealer), changes in result.cells.items():
        cell = ROWS.index(hand), chart.columns.index(dealer)
        marks[cell] = _departures(changes, chart.codes[cell], result.whole)
        used.update(changes.codes)
    insurance = (index for index in result.indices if index.hand == INSURANCE)
    notes = [
        *(
            f"Insurance: {i.play} {side(i)} {count_text(i.true_count, result.whole)}."
            for i in insurance
        ),
        "Small print: S ≥ +2 is to stand from a true count of +2 up, and H < −1 to hit below −1. "
        "The farthest one passed wins.",
        *result.notes,
    ]
    marked = {row for (row, _), text in marks.items() if text}
    key = {code: meaning for code, meaning in layout.MEANINGS.items() if code in used}
    lines = layout.lines(chart, merge=True, apart=marked)
    return draw_chart(chart, title(result), notes, lines, key, marks)


def _departures(changes: Steps, usual: str, whole: bool) -> str:
    """A line for each change, read outwards from where the chart's own code holds."""
    counts, codes = [count_text(count, whole) for count in changes.counts], changes.codes
    home = codes.index(usual) if usual in codes else 0
    lines = [f"{codes[at]} < {count}" for at, count in enumerate(counts[:home])]
    lines += [f"{codes[at + 1]} ≥ {counts[at]}" for at in range(home, len(counts))]
    if usual not in codes:
        lines.insert(0, f"{codes[0]} < {counts[0]}" if counts else f"{codes[0]} always")
    return "\n".join(lines).replace("-", "−")
