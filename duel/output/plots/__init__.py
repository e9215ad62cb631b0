"""Pictures as .png, .svg or .pdf, or as figures. They need no display."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from duel.errors import DuelError
from duel.output import listed_view, view_for
from duel.output.publishing import without_folders

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VIEWS = {
    "Matrix": "matrix.plot_matrix",
    "Equilibrium": "equilibrium.plot_equilibrium",
    "TableEquilibrium": "equilibrium.plot_own_table",
    "Tournament": "matrix.plot_tournament",
    "Response": "playbook.plot_response",
    "Equilibrium.gains": "many.plot_equilibrium",
    "Response.strategy.tied": "many.plot_response",
    "Equilibrium.bounds": "turns.plot_solution",
    "Response.rule_edge": "turns.plot_response",
    "Comparison": "compare.plot_comparison",
    "Matrix.match": "balance.plot_match",
    "Ranking.evolution": "balance.plot_evolution",
    "Fit": "fit.plot_fit",
    "BasicStrategy": "casino_chart.plot_chart",
    "Indices": "casino_indices.plot_indices",
    "Removal": "casino_counting.plot_removal",
    "BestRamp": "casino_ramp.plot_ramp",
    "Simulation": "casino_counting.plot_simulation",
}

# Without a handler, matplotlib's remarks on its font cache or a read-only home go to stderr.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())


def draw(result: object, path: Path, *details: object) -> None:
    """Save a result's picture. `details` are the further arguments of its view."""
    view_for(result, __name__, VIEWS)(without_folders(result), path, *details)


def figure_of(result: object, *details: object) -> "Figure":
    """A result's picture, for its `plot()`. Nothing is saved."""
    if not listed_view(result, VIEWS):
        raise DuelError(f"This result ({type(result).__name__}) has no picture.")
    from duel.output.plots.canvas import figures_kept

    with figures_kept() as figures:
        draw(result, Path(), *details)
    return figures[0]
