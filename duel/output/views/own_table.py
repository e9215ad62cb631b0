"""The equilibrium of a user's own zero-sum table."""

from fractions import Fraction

from duel.analyses.own_table import TableEquilibrium
from duel.output.blocks import Blocks, Figures, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe, document, figures
from duel.output.documents import Document, fields_of
from duel.output.views.equilibrium import dominance_blocks, fraction_blocks
from duel.output.words.answers import proof_blocks
from duel.output.words.common import percent, plural

_ROUNDING = 1e-14  # of the largest payoff


@describe.register
def describe_own_table(result: TableEquilibrium, proof: bool = True) -> Blocks:
    grid = result.matrix
    rows = [
        [player, name, percent(chance)]
        for player, mixture in {"first": result.first, "second": result.second}.items()
        for name, chance in mixture.items()
    ]
    bars = [float(chance) for chance in (*result.first.values(), *result.second.values())]
    yield Table(["player", "plays", "chance"], rows, left=2, bars=bars)
    yield Headline(table_value_words(result))
    yield from fraction_blocks(result)
    yield Notes(
        f"That is the equilibrium of a table of {plural(len(grid.rows), 'row')} and "
        f"{plural(len(grid.columns), 'column')}. The first player picks a row and gains the cell; "
        "the second picks a column and pays it.",
        *result.notes,
    )
    yield from proof_blocks(
        proof,
        Paragraph("Checked: neither player gains by switching to any other row or column."),
        *dominance_blocks(result.dominated, symmetric=False, side="player"),
    )


def table_value_words(result: TableEquilibrium) -> str:
    exact = isinstance(result.value, Fraction)
    noise = 0 if exact else _ROUNDING * abs(result.matrix.array).max()
    value = f"{float(result.value):.6g}" if abs(result.value) > noise else "0"
    return f"The value of the game is {value}: the first player's mean payoff if both play so."


@document.register
def own_table_document(result: TableEquilibrium) -> Document:
    """Return the keys that the card game's equilibrium has too."""
    return fields_of(result, "matrix") | {"margin": None, "rules": None}


@figures.register
def _figures(result: TableEquilibrium) -> Figures:
    seats = {"first": result.first, "second": result.second}
    return Figures.of_mixtures(seats, table_value_words(result))
