"""Basic strategy on one page."""

import numpy as np
from matplotlib.figure import Figure

from duel.casino.analyses.chart import BasicStrategy
from duel.output.dispatch import figure
from duel.output.plots.chart_sheet import draw_chart
from duel.output.views.casino_chart import margin_cell, margin_words, title, verdict
from duel.output.words import casino as layout


@figure.register
def plot_chart(result: BasicStrategy, values: bool = False) -> Figure:
    figures = f" Small figures: the {margin_words(result)}." * values
    notes = [f"{verdict(result)} A soft total counts an ace as 11.{figures}", *result.notes]
    margins = np.ndenumerate(result.margins.array) if values else ()
    marks = {(row, column): margin_cell(margin) for (row, column), margin in margins}
    lines = layout.lines(result, merge=not values)
    return draw_chart(result, title(result), notes, lines, layout.key(result), marks)
