"""Indices, and how a set of them changes the cells of a chart.

A code answers up to four questions: whether to surrender, to split, to double and to stand. An
index changes only the answers on which its two codes differ. So an index for standing on 16 never
overrides a surrender, and the indices of one cell combine.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from duel.casino.charts import PAIR_ROWS, ROWS, CasinoChart

INSURANCE = "insurance"
MOST_IN_A_CELL = 7

_PLAYED_ON = {"surrender": False, "split": False, "double": False}
_ANSWERS: dict[str, dict[str, bool]] = {
    "S": _PLAYED_ON | {"stand": True},
    "H": _PLAYED_ON | {"stand": False},
    "D": _PLAYED_ON | {"double": True, "stand": False},
    "DS": _PLAYED_ON | {"double": True, "stand": True},
    "R": _PLAYED_ON | {"surrender": True, "stand": False},
    "RS": _PLAYED_ON | {"surrender": True, "stand": True},
    "P": {"surrender": False, "split": True},
    "RP": {"surrender": True, "split": True},
    "N": {"surrender": False, "split": False},  # a pair that plays by its total
    "insure": {"insure": True},
    "decline": {"insure": False},
}
_TOTAL_OF = {
    row: "soft 12" if row == "pair A" else f"hard {2 * int(row.split()[1])}" for row in PAIR_ROWS
}


@dataclass(frozen=True, kw_only=True)
class Index:
    """Use `play` at `true_count` or `above` it; or else, below it. The farthest one passed wins."""

    hand: str  # a row of the chart, or "insurance"
    dealer: str
    true_count: float
    above: bool
    play: str  # a code of the chart, "N" for not splitting, "insure" or "decline"
    instead_of: str
    worth: float = 0.0  # in betting units a round
    pair_too: bool = False  # whether a pair of this total follows it, where it is not split
    # Only if it is rounded or from a file: the computed count, if any, and what is lost by it.
    best_true_count: float | None = None
    cost: float | None = None

    @property
    def sides(self) -> tuple[dict[str, bool], dict[str, bool]]:
        """The answers that it gives below its count, and those from its count up."""
        low, high = _ANSWERS[self.instead_of], _ANSWERS[self.play]
        if not self.above:
            low, high = high, low
        return dict(low.items() - high.items()), dict(high.items() - low.items())

    @property
    def changes(self) -> set[tuple[str, bool]]:
        """The questions whose answer turns at its count, each with the answer from there up."""
        low, high = self.sides
        return {(question, high[question]) for question in low.keys() & high.keys()}

    @property
    def cells(self) -> list[tuple[str, str]]:
        """The hand and the dealer's card of each cell that it bears on."""
        pairs = [pair for pair, total in _TOTAL_OF.items() if self.pair_too and total == self.hand]
        return [(hand, self.dealer) for hand in (self.hand, *pairs)]


class Steps(NamedTuple):
    """A cell as the count rises: `codes[0]` below `counts[0]`, then `codes[1]`, and so on."""

    counts: list[float]
    codes: list[str]

    def at(self, true_count: float) -> str:
        return self.codes[sum(true_count >= count for count in self.counts)]


def decision_name(index: Index) -> str:
    return INSURANCE if index.hand == INSURANCE else f"{index.hand} v {index.dealer}"


def usual_code(chart: CasinoChart, hand: str, dealer: str) -> str:
    """Return what the chart does in a cell. It declines insurance."""
    if hand == INSURANCE:
        return "decline"
    return str(chart.codes[ROWS.index(hand), chart.columns.index(dealer)])


def cells_of(indices: Iterable[Index]) -> dict[tuple[str, str], list[Index]]:
    """Return the indices that bear on each cell."""
    found: dict[tuple[str, str], list[Index]] = {}
    for index in indices:
        for cell in index.cells:
            found.setdefault(cell, []).append(index)
    return found


def steps(chart: CasinoChart, hand: str, dealer: str, indices: Sequence[Index]) -> Steps:
    """Return how a cell is played at every count, given the indices that bear on it."""
    usual = _ANSWERS[usual_code(chart, hand, dealer)]
    by_total = _ANSWERS[usual_code(chart, _TOTAL_OF.get(hand, hand), dealer)]
    own = [index for index in indices if index.hand == hand]
    inherited = [index for index in indices if index.hand != hand]

    def code_at(count: float) -> str:
        said = _answers(own, count)
        if (usual | said).get("split"):
            return _code(usual | said)
        unsplit = by_total if usual.get("split") else usual
        return _code(unsplit | _answers(inherited, count) | said)

    found = Steps([], [code_at(-float("inf"))])
    for count in sorted({index.true_count for index in indices}):
        if (code := code_at(count)) != found.codes[-1]:
            found.counts.append(count)
            found.codes.append(code)
    return found


def _answers(indices: Sequence[Index], count: float) -> dict[str, bool]:
    """Return what the indices say at a count. The last one passed wins, or else the next."""
    ordered = sorted(indices, key=lambda index: index.true_count)
    ahead = [index.sides[0] for index in reversed(ordered) if count < index.true_count]
    passed = [index.sides[1] for index in ordered if count >= index.true_count]
    return {question: answer for side in (*ahead, *passed) for question, answer in side.items()}


def _code(answers: dict[str, bool]) -> str:
    if "insure" in answers:
        return "insure" if answers["insure"] else "decline"
    if answers["split"]:
        return "RP" if answers["surrender"] else "P"
    first = "R" if answers["surrender"] else "D" if answers["double"] else ""
    return first + "S" if answers["stand"] else first or "H"


def chart_at(chart: CasinoChart, indices: Iterable[Index], true_count: float) -> CasinoChart:
    """Return the chart as the indices change it at one count."""
    codes = chart.codes.copy()
    for (hand, dealer), found in cells_of(indices).items():
        if hand != INSURANCE:
            code = steps(chart, hand, dealer, found).at(true_count)
            codes[ROWS.index(hand), chart.columns.index(dealer)] = code
    return CasinoChart(chart.columns, codes)
