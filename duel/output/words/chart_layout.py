"""How a casino chart is laid out, alike in the terminal and on paper."""

from collections.abc import Container, Sequence
from itertools import groupby
from typing import NamedTuple

from duel.analyses.casino.chart import BasicStrategy
from duel.casino.charts import ROWS, TOTAL_ROWS

MEANINGS = {
    "H": "hit",
    "S": "stand",
    "D": "double, or else hit",
    "DS": "double, or else stand",
    "P": "split",
    "R": "surrender, or else hit",
    "RS": "surrender, or else stand",
    "RP": "surrender, or else split",
}


class Line(NamedTuple):
    kind: str  # "hard", "soft" or "pair"
    label: str  # "16", or "13-16" for several rows
    row: int  # of ROWS: the first that it stands for


class Panel(NamedTuple):
    kind: str  # of the dealer's total: "hard" or "soft"; or "" for upcards
    labels: list[str]
    columns: list[int]


def lines(result: BasicStrategy, merge: bool, apart: Container[int] = ()) -> list[Line]:
    """The rows to show. Neighbouring totals that play alike can be merged, unless kept `apart`."""

    def likeness(row: int) -> tuple[str, object]:
        kind = ROWS[row].split()[0]
        merges = merge and kind != "pair" and row not in apart
        return kind, result.codes[row].tolist() if merges else row

    found = []
    shown = ROWS if result.stand is None else TOTAL_ROWS
    for (kind, _), run in groupby(range(len(shown)), likeness):
        rows = list(run)
        ends = dict.fromkeys(ROWS[row].split()[1] for row in (rows[0], rows[-1]))
        found.append(Line(kind, "-".join(ends), rows[0]))
    return found


def panels(columns: Sequence[str]) -> list[Panel]:
    """The upcards; or in Double Exposure, the dealer's hard totals and then the soft ones."""
    found: dict[str, Panel] = {}
    for index, name in enumerate(columns):
        kind, _, label = name.rpartition(" ")
        panel = found.setdefault(kind, Panel(kind, [], []))
        panel.labels.append(label)
        panel.columns.append(index)
    return list(found.values())


def key(result: BasicStrategy) -> dict[str, str]:
    """The codes that this chart uses, and what they mean."""
    return {code: meaning for code, meaning in MEANINGS.items() if (result.codes == code).any()}
