"""Results as files for other tools."""

from pathlib import Path

from duel.basics.writing import cannot_write as cannot_write, check_writable as check_writable
from duel.errors import quoted as quoted
from duel.output import view_for

PICTURES = (".png", ".svg", ".pdf")
_FOR_READERS = (".md", ".nfg")  # in the other formats a program looks a name up as it was given
VIEWS = {
    "Matrix": "tables.save_matrix",
    "Values": "tables.save_values",
    "Equilibrium": "charts.save_solution",
    "Response": "charts.save_response",
    "Fit": "charts.save_fitted_reply",
    "BasicStrategy": "charts.save_casino_chart",
    "Indices": "casino_indices.save_indices",
}


def save(result: object, path: Path, *details: object) -> None:
    """Write a result's table or chart. `details` are the further arguments of its view."""
    if path.suffix.lower() in _FOR_READERS:
        from duel.output.publishing import without_folders

        result = without_folders(result)
    view_for(result, __name__, VIEWS)(result, path, *details)
