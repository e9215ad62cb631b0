"""The matrix, and every hand's values, as files for other tools."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from duel.analyses.matrix import Matrix
from duel.analyses.values import Values
from duel.basics.writing import write_file
from duel.game.cards import card_names
from duel.output.documents import document, json_text
from duel.output.files.nfg import nfg_in_decimals
from duel.output.files.spreadsheet import csv_text
from duel.output.words.common import FIGURES, printable, ratio, rules_words
from duel.output.words.terms import as_printed


def save_matrix(table: Matrix, path: Path, figure: str = "edge") -> None:
    """Write one figure of the matrix as .csv, .md or .nfg, or all of them as .json."""
    writer = {".csv": _csv, ".md": _markdown, ".nfg": nfg_in_decimals}.get(path.suffix.lower())
    write_file(path, writer(table, figure) if writer else json_text(document(table)))


def _csv(table: Matrix, figure: str) -> str:
    def kept(name: str) -> str:
        # The reader drops a leading apostrophe, and passes over a comment.
        return f"'{name}" if name.startswith(("'", "#", "//")) else name

    cells = getattr(table, figure).array.tolist()
    rows = ([kept(name), *row] for name, row in zip(table.rows, cells, strict=True))
    return csv_text([[figure, *map(kept, table.columns)], *rows])


def _markdown(table: Matrix, figure: str) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    def escaped(name: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$!#])", r"\\\1", printable(name))

    def figure_text(cell: Any) -> str:
        if isinstance(cell, Fraction):
            return ratio(cell)
        return f"{cell:+.4%}" if figure == "edge" else f"{cell:.4%}"

    cells = getattr(table, figure).array
    lines = [
        f"The row's {FIGURES[figure]} against the column. {rules_words(table.rules)}",
        *(() if table.exact else map(as_printed, table.notes[:1])),
        "",
        line(["", *map(escaped, table.columns)]),
        line(["---", *["---:"] * len(table.columns)]),
        *(line([escaped(n), *map(figure_text, r)]) for n, r in zip(table.rows, cells, strict=True)),
    ]
    return "\n".join(lines) + "\n"


def save_values(result: Values, path: Path) -> None:
    as_csv = path.suffix.lower() == ".csv"
    write_file(path, values_csv(result) if as_csv else json_text(document(result)))


def values_csv(result: Values) -> str:
    """CSV with a row for each hand and each thing seen."""
    everything = document(result)
    columns = {name: everything[name] for name in result.columns}
    names = {cards: card_names(cards, result.rules.soft_cards) for cards in set(columns["cards"])}
    columns["cards"] = [names[cards] for cards in columns["cards"]]
    for name in {"soft", "surprise", "too_close"} & set(columns):
        columns[name] = list(map(int, columns[name]))
    return csv_text([result.columns, *zip(*columns.values(), strict=True)])
