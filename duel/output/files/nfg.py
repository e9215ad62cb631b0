"""A zero-sum table in Gambit's .nfg format."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

from duel.analyses.matrix import Matrix
from duel.basics.arrays import Grid
from duel.basics.writing import write_file
from duel.output.words.common import listing, ratio

_OPENSPIEL_MOST = 2**31 - 1  # it reads a fraction with a larger part as 0, and gives no error


def save_nfg(path: Path, table: Matrix, edge: Grid, rounded: list[str]) -> Matrix:
    """Write the edges as fractions, and give back the table with notes on the file."""
    write_file(path, nfg_text(edge, "duel, partly rounded" if rounded else "duel"))
    notes = list(table.notes)
    if rounded:
        notes.append(
            f"There are no exact fractions for {listing(rounded)}: in those cells, the file has "
            "the computed decimals, written as fractions."
        )
    if any(max(abs(x.numerator), x.denominator) > _OPENSPIEL_MOST for x in edge.array.flat):
        notes.append(
            "For OpenSpiel, add --decimals: it loads this file, but takes fractions this long for "
            "0. Gambit reads them exactly."
        )
    return replace(table, notes=tuple(notes))


def nfg_in_decimals(table: Matrix, figure: str) -> str:
    """The text of an .nfg file without fractions, which OpenSpiel reads correctly."""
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
