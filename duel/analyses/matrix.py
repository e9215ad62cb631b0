"""The result of every pairing: exact, unless a table of three or more is too large for that."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from duel.analyses.lineup import gathered
from duel.analyses.match import MAX_FIRST_TO, check_match, match_chances
from duel.analyses.options import STANDARD, Columns, Fractions, GameRules, HandsIfSimulated, Rows
from duel.analyses.pairings import check_named_fractions
from duel.analyses.scores import rows_and_columns, scores
from duel.basics.arrays import Array, Grid
from duel.basics.notebook import Shown
from duel.basics.options import Option, checked, whole
from duel.errors import DuelError
from duel.exact.payoffs import Payoffs
from duel.game.rules import Rules
from duel.game.seats import FIRST
from duel.messages import command
from duel.runs.settings import Seed
from duel.strategies.policy import Strategy


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix(Shown):
    """Rows sit first, and all the other seats play the column; every figure is the row's."""

    rules: Rules
    edge: Grid
    win: Grid
    draw: Grid
    loss: Grid
    notes: tuple[str, ...] = ()
    stderr: Grid | None = None  # of `edge`; this and the next two are None unless it was dealt
    hands: int | None = None
    seed: int | None = None

    @property
    def exact(self) -> bool:
        return self.stderr is None

    @property
    def rows(self) -> tuple[str, ...]:
        return self.edge.rows

    @property
    def columns(self) -> tuple[str, ...]:
        return self.edge.columns

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.edge.__array__(dtype, copy)

    def to_nashpy(self) -> Any:
        """The edges as a zero-sum `nashpy.Game`."""
        check_zero_sum(self.rules, "A nashpy game")
        return self.edge.to_nashpy()


def check_zero_sum(rules: Rules, form: str) -> None:
    """Refuse to pass off a table of three or more as a game between its row and its column."""
    if rules.players > 2:
        raise DuelError(
            f"{form} holds a game of two players, and this table has {rules.players}: its "
            "equilibrium would be wrong.",
            hint=["Save the edges as .csv.", "For the equilibrium, run: " + command("equilibrium")],
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Match(Matrix):
    """A matrix with `match`: the row's chance of winning `first_to` hands before the column."""

    first_to: int
    match: Grid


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
        table = matrix(strategies, against, rules=rules, fractions=fractions)
        match, endless = match_chances(table.win, table.loss, first_to)
        return Match(
            **vars(replace(table, notes=table.notes + endless)), first_to=first_to, match=match
        )
    if fractions:
        strategies, against = gathered(strategies), gathered(against)
        check_named_fractions(rules, strategies, against)
    rows, columns, notes = rows_and_columns(strategies, against, rules)
    return tabulate(rules, rows, columns, notes, fractions, hands, seed)


def tabulate(
    rules: Rules,
    rows: list[Strategy],
    columns: list[Strategy],
    notes: tuple[str, ...] = (),
    fractions: bool = False,
    hands: int | None = None,
    seed: int | None = None,
) -> Matrix:
    cells, dealt = scores(rules, FIRST, rows, columns, fractions, hands, seed)
    table = named(cells, rules, rows, columns, notes)
    if dealt is None:
        return table
    stderr = Grid(table.rows, table.columns, dealt.stderr)
    notes = (dealt.note(), *notes)
    return replace(table, stderr=stderr, hands=dealt.hands, seed=dealt.seed, notes=notes)


def named(
    cells: Payoffs,
    rules: Rules,
    rows: list[Strategy],
    columns: list[Strategy],
    notes: tuple[str, ...] = (),
) -> Matrix:
    names = tuple(s.name for s in rows), tuple(s.name for s in columns)
    edge, win, draw, loss = (Grid(*names, table) for table in cells[:4])
    return Matrix(rules=rules, edge=edge, win=win, draw=draw, loss=loss, notes=notes)
