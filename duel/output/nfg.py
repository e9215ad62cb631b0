"""A zero-sum table in Gambit's .nfg format."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

from duel.analyses.matrix import Matrix
from duel.core.arrays import Grid
from duel.core.messages import setting
from duel.core.writing import write_file
from duel.output.publishing import without_folders
from duel.output.words.common import ratio

_OPENSPIEL_MOST = 2**31 - 1  # it reads a fraction with a larger part as 0, and gives no error


def save_in_fractions(table: Matrix, path: Path) -> Matrix:
    """Write a table of fractions exactly, and return it with a note if OpenSpiel would misread."""
    write_file(path, nfg_text(without_folders(table.edge), "duel"))
    if all(max(abs(x.numerator), x.denominator) <= _OPENSPIEL_MOST for x in table.edge.array.flat):
        return table
    warning = (
        "For OpenSpiel, leave out "
        + setting("fractions")
        + ": it loads this file, but takes fractions this long for 0. Gambit reads them "
        "exactly."
    )
    return replace(table, notes=(*table.notes, warning))


def nfg_in_decimals(table: Matrix, figure: str) -> str:
    """The text of an .nfg file in decimals, which both Gambit and OpenSpiel read."""
    cells = getattr(table, figure).array.astype(float)
    return nfg_text(Grid(table.rows, table.columns, cells), "duel, rounded")


def nfg_text(edge: Grid, title: str) -> str:
    """The text of an .nfg file in which the row gains each cell and the column pays it."""
    # OpenSpiel takes no labels and Gambit only ASCII, so the names go in the title, as in URLs.
    rows, columns = (
        " ".join(quote(name, safe="/:,=", errors="replace") for name in names)
        for names in (edge.rows, edge.columns)
    )
    title = f"{title}; rows: {rows}; columns: {columns}"
    header = f'NFG 1 R "{title}" {{ "first" "second" }} {{ {len(edge.rows)} {len(edge.columns)} }}'
    cells = (f"{_payoff(x)} {_payoff(-x)}" for x in edge.array.T.flat)  # the row changes fastest
    return "\n".join([header, "", *cells, ""])


def _payoff(number: Fraction | float) -> str:
    return ratio(number) if isinstance(number, Fraction) else f"{Decimal(str(number)):zf}"
