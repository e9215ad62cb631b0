"""The result of every pairing: exact, unless a table of three or more is too large for that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from duel.analyses.lineup import Strategies, as_list, read_names, rows_and_columns
from duel.analyses.options import STANDARD, Columns, Fractions, GameRules, HandsIfSimulated, Rows
from duel.core.arrays import Array, Grid
from duel.core.messages import command, setting
from duel.core.options import Option, checked, refusal, whole
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.choose import engine_for
from duel.engines.interface import Scores, check_has_fractions, everyone
from duel.game.policy import Strategy
from duel.game.rules import FIRST, SECOND, Rules, check_two_players
from duel.simulation.runs.settings import Seed

# The chance of winning a match: so many hands before the opponent does.

MAX_FIRST_TO = 10_000
MAX_IN_FRACTIONS = 100  # each further hand makes them longer
_NO_CHANCE = 1e-14


def check_match(first_to: int, rules: Rules, fractions: bool) -> None:
    check_two_players(rules, "A match (" + setting("first_to") + ")")
    if fractions and first_to > MAX_IN_FRACTIONS:
        raise refusal("first_to", f"from 1 to {MAX_IN_FRACTIONS} with fractions", first_to)


def match_chances(win: Grid, loss: Grid, first_to: int) -> tuple[Grid, tuple[str, ...]]:
    """The row's chance of each match, with draws played again; and a note if some never end."""
    decided = win.array + loss.array
    endless = decided <= (0 if decided.dtype == object else _NO_CHANCE)
    won = np.where(endless, 0 * decided, win.array) / np.where(endless, 1, decided)
    note = "Where every hand is a draw, the match never ends, and its chance is given as 0."
    return Grid(win.rows, win.columns, _race(won, first_to)), (note,) * bool(endless.any())


def _race(won: Array, first_to: int) -> Array:
    """The chance of so many wins before so many losses, in floats or in fractions.

    With p for a win and q for a loss, going from n to n + 1 adds C(2n - 1, n) (pq)^n (p - q).
    """
    split = won * (1 - won)
    term, total = split, 0 * won
    for n in range(1, first_to):
        total = total + term
        term = term * split * (4 * n + 2) / (n + 1)
    chance: Array = won + total * (2 * won - 1)
    return chance if chance.dtype == object else chance.clip(0, 1)


_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix(Accuracy[Grid], Shown):
    """Rows sit first, and all the other seats play the column; every figure is the row's.

    `stderr` is that of `edge`.
    """

    rules: Rules
    edge: Grid
    win: Grid
    draw: Grid
    loss: Grid
    notes: tuple[str, ...] = ()
    first_to: int | None = None
    match: Grid | None = None  # the row's chance of winning `first_to` hands before the column

    @property
    def rows(self) -> tuple[str, ...]:
        return self.edge.rows

    @property
    def columns(self) -> tuple[str, ...]:
        return self.edge.columns

    def means(self, figure: str = "edge") -> Array:
        """Return each row's mean "edge", "win", "draw", "loss" or "match"."""
        means: Array = getattr(self, figure).array.mean(axis=1)
        return means

    def worst(self, figure: str = "edge") -> Array:
        """Return each row's highest chance of a loss, or its lowest of any other figure."""
        cells = getattr(self, figure).array
        worst: Array = cells.max(axis=1) if figure == "loss" else cells.min(axis=1)
        return worst

    def safest(self, figure: str = "edge") -> dict[str, float]:
        """Return the rows whose worst is best, each with that worst."""
        worst = self.worst(figure).astype(float)
        best = worst.min() if figure == "loss" else worst.max()
        by_row = zip(self.rows, worst.tolist(), strict=True)
        return {row: each for row, each in by_row if abs(each - best) < _ROUNDING}

    def largest_stderr(self, figure: str = "edge") -> float | None:
        """Return a bound on the standard errors of a simulated figure."""
        if self.stderr is None or not self.hands:
            return None
        return float(self.stderr.array.max() if figure == "edge" else self.hands**-0.5 / 2)

    def best_replies(self) -> Array:
        """Return, as [row, column], whether no row has more edge against that column."""
        edge = self.edge.array.astype(float)
        best: Array = edge > edge.max(axis=0) - _ROUNDING
        return best

    def solve(self) -> tuple[list[dict[str, Any]], Any]:
        """Return each seat's equilibrium mixture in this table, as name → chance, and the value."""
        from duel.engines.solver.matrix_game import mixtures_in, solve_matrix

        check_zero_sum(self.rules, "A pair of mixtures")
        solution = solve_matrix(self.edge.array)
        return mixtures_in(self.edge, solution), solution.value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.edge.__array__(dtype, copy)

    def to_nashpy(self) -> Any:
        """The edges as a zero-sum `nashpy.Game`."""
        check_zero_sum(self.rules, "A nashpy game")
        return self.edge.to_nashpy()


def check_zero_sum(rules: Rules, form: str) -> None:
    """Refuse to pass off a table of three or more as a game between its row and its column."""
    hints = ["Save the edges as .csv.", "For the equilibrium, run: " + command("equilibrium")]
    check_two_players(rules, form, hints)


@checked
def matrix(
    strategies: Rows = None,
    against: Columns = None,
    *,
    rules: GameRules = STANDARD,
    fractions: Fractions = False,
    first_to: Annotated[
        int | None, Option(whole(1, MAX_FIRST_TO), "Give the chance of winning N hands first.")
    ] = None,
    hands: HandsIfSimulated = None,
    seed: Seed = None,
) -> Matrix:
    """The exact edge, win, draw and loss of each strategy against each opponent.

    By default the strategies are the limits, and the opponents are the strategies. With
    `fractions`, the cells are `Fraction`s. With `first_to`, the result also has `match`. A table
    of three or more that cannot be worked out exactly is dealt, for `hands` hands from `seed`.
    """
    if first_to is not None:
        check_match(first_to, rules, fractions)
    strategies, against = as_list(strategies), as_list(against)
    if fractions:
        _check_fractions(strategies, against, rules)
    rows, columns, notes = rows_and_columns(strategies, against, rules)
    table = tabulate(rules, rows, columns, notes, fractions, hands, seed)
    if first_to is None:
        return table
    match, endless = match_chances(table.win, table.loss, first_to)
    return replace(table, notes=table.notes + endless, first_to=first_to, match=match)


def _check_fractions(strategies: Strategies, against: Strategies, rules: Rules) -> None:
    """Refuse a strategy that has no fractions, without first solving for `optimal` beside it."""
    for given, seat in ((strategies, FIRST), (against, SECOND)):
        items = read_names(given, rules, seat)
        read = items.values() if isinstance(items, Mapping) else items
        check_has_fractions(rules, [each for each in read if isinstance(each, Strategy)])


def tabulate(
    rules: Rules,
    rows: list[Strategy],
    columns: list[Strategy],
    notes: tuple[str, ...] = (),
    fractions: bool = False,
    hands: int | None = None,
    seed: int | None = None,
) -> Matrix:
    engine = engine_for(rules, [*rows, *columns], hands, seed)
    scores = engine.figures(FIRST, rows, [everyone(each, rules) for each in columns], fractions)
    return named(scores, rules, rows, columns, notes)


def named(
    scores: Scores,
    rules: Rules,
    rows: list[Strategy],
    columns: list[Strategy],
    notes: tuple[str, ...] = (),
) -> Matrix:
    names = tuple(s.name for s in rows), tuple(s.name for s in columns)
    edge, win, draw, loss = (Grid(*names, table) for table in scores.figures[:4])
    return Matrix(
        **scores.accuracy.with_stderr(Grid(*names, scores.stderr())),
        rules=rules,
        edge=edge,
        win=win,
        draw=draw,
        loss=loss,
        notes=(*scores.notes(), *notes),
    )
