"""Pictures as .png, .svg or .pdf. They need no display."""

import logging
from pathlib import Path

from duel.output import view_for

VIEWS = {
    "Matrix": "matrix.plot_matrix",
    "Equilibrium": "equilibrium.plot_equilibrium",
    "TableEquilibrium": "equilibrium.plot_own_table",
    "Tournament": "matrix.plot_tournament",
    "Response": "playbook.plot_response",
    "TurnEquilibrium": "turns.plot_solution",
    "TurnResponse": "turns.plot_response",
    "Comparison": "compare.plot_comparison",
    "Fit": "fit.plot_fit",
    "BasicStrategy": "casino_chart.plot_chart",
    "Removal": "casino_counting.plot_removal",
    "BestRamp": "casino_ramp.plot_ramp",
    "Simulation": "casino_counting.plot_simulation",
}

# Without a handler, matplotlib's remarks on its font cache or a read-only home go to stderr.
logging.getLogger("matplotlib").addHandler(logging.NullHandler())


def draw(result: object, path: Path, *details: object) -> None:
    """Save a result's picture. `details` are the further arguments of its view."""
    view_for(result, __name__, VIEWS)(result, path, *details)
