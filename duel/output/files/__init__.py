"""Results as files for other tools."""

from pathlib import Path

from duel.basics.writing import write_file
from duel.output import view_for
from duel.output.dispatch import file_text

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
    if (text := file_text(result, path.suffix.lower(), *details)) is not None:
        write_file(path, text)
    else:
        view_for(result, __name__, VIEWS)(result, path, *details)
