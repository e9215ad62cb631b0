"""The result of every pairing: exact, unless a table of three or more is too large for that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from duel.analyses.lineup import Strategies, as_list, read_names, resolve, rows_and_columns
from duel.analyses.options import STANDARD, Columns, Fractions, GameRules, HandsIfSimulated, Rows
from duel.core.arrays import Array, Grid
from duel.core.errors import DuelError
from duel.core.messages import command, setting
from duel.core.options import Option, checked, one_of, refusal, whole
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


def _decided(win: Array, loss: Array) -> tuple[Array, Array]:
    """Return the chance of a win when draws are played again, and whether every hand is a draw."""
    decided = win + loss
    endless = decided <= (0 if decided.dtype == object else _NO_CHANCE)
    return np.where(endless, 0 * decided, win) / np.where(endless, 1, decided), endless


def _match_chance(p: Array, q: Array, first_to: int) -> Array:
    """Return the starter's chance of a match, if it wins hands with chance p and q in turn.

    That is its chance of most of 2N - 1 hands, N at p and N - 1 at q. The same holds if the loser
    of a hand starts the next, since no match then has more hands of either kind, and playing out
    the rest changes no winner (Anderson, "Note on the advantage of first serve", 1977).

    Each hand added to N adds a multiple of the chance that n pairs of hands are split evenly, and
    those chances follow the recurrence of Legendre's polynomials.
    """
    split, apart = p * (1 - q) + q * (1 - p), (p - q) ** 2
    before, level, total = 0 * p, 0 * p + 1, 0 * p
    for n in range(1, first_to):
        total = total + level
        before, level = level, ((2 * n - 1) * split * level - (n - 1) * apart * before) / n
    lead = (2 * p - 1) / 2
    chance: Array = p + total * p * (1 - p) * (2 * q - 1) + lead * (total * (1 - split) + level - 1)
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
    starter: str | None = None  # who sits first in a match's next hand; the row does in its first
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

    def mirror_match(self) -> tuple[str, float, float] | None:
        """Return the safest strategy that meets itself in a match, and the row's chance there.

        The last figure is what that chance would be if the players kept their seats.
        """
        if not (self.match and self.first_to):
            return None
        worst = dict(zip(self.rows, self.worst("match").tolist(), strict=True))
        name = max(filter(self.columns.__contains__, worst), key=worst.__getitem__, default=None)
        if name is None:
            return None
        won, endless = _decided(*(np.array([float(g[name, name])]) for g in (self.win, self.loss)))
        kept = _match_chance(won, won, self.first_to).item()
        return None if endless else (name, float(self.match[name, name]), kept)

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
    starter: Annotated[
        str | None,
        Option(
            one_of("same", "alternate", "loser"),
            "Who sits first in a match's next hand: always the row (the default), each in turn, "
            "or the last hand's loser.",
        ),
    ] = None,
    hands: HandsIfSimulated = None,
    seed: Seed = None,
) -> Matrix:
    """The exact edge, win, draw and loss of each strategy against each opponent.

    By default the strategies are the limits, and the opponents are the strategies. With
    `fractions`, the cells are `Fraction`s. With `first_to`, the result also has `match`: the row
    starts it, and `starter` says who sits first after that. A table of three or more that cannot
    be worked out exactly is dealt, for `hands` hands from `seed`.
    """
    if first_to is not None:
        check_match(first_to, rules, fractions)
    elif starter is not None:
        raise DuelError(
            setting("starter") + " is for a match, so it needs " + setting("first_to") + ".",
            field="starter",
        )
    strategies, against = as_list(strategies), as_list(against)
    if fractions:
        _check_fractions(strategies, against, rules)
    rows, columns, notes = rows_and_columns(strategies, against, rules)
    table = tabulate(rules, rows, columns, notes, fractions, hands, seed)
    if first_to is None:
        return table
    as_first, endless = _decided(table.win.array, table.loss.array)
    as_second = as_first
    if starter not in (None, "same") and first_to > 1:
        swapped = _swapped(table, strategies or rows, against or strategies or rows, fractions)
        as_second, stuck = _decided(swapped.loss.array.T, swapped.win.array.T)
        endless = endless | stuck
    chances = np.where(endless, 0 * as_first, _match_chance(as_first, as_second, first_to))
    never = "Where every hand is a draw, the match never ends, and its chance is given as 0."
    return replace(
        table,
        notes=table.notes + (never,) * bool(endless.any()),
        first_to=first_to,
        starter=starter or "same",
        match=Grid(table.rows, table.columns, chances),
    )


def _swapped(table: Matrix, rows: Strategies, columns: Strategies, fractions: bool) -> Matrix:
    """Return the table with the columns in the first seat, and each strategy read for its seat."""
    rules = table.rules
    first, second = resolve(columns, rules, FIRST), resolve(rows, rules, SECOND)
    if (len(second), len(first)) != table.edge.array.shape:
        raise DuelError(
            "Two strategies of one name play alike in one seat only. Give each a name of its own."
        )
    return tabulate(rules, first, second, fractions=fractions)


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
