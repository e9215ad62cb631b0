"""What the engines for two players share: all that follows from one's gain being the other's loss.

`Engine` describes each method.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from duel.core.arrays import Grid, Payoffs
from duel.core.errors import DuelError, TooLargeError, UnsupportedError
from duel.core.messages import command, setting
from duel.engines.accuracy import never_negative, rounded_up
from duel.engines.exact.game import Game
from duel.engines.interface import (
    BestPlay,
    Margin,
    Opponents,
    Opposition,
    Profile,
    Scores,
    Solution,
    check_has_fractions,
    full_use_note,
    ignores_sight,
)
from duel.engines.limits import blend
from duel.game.policy import Strategy
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, Rules, Seat, other_seat

if TYPE_CHECKING:
    from duel.engines.advice import Question
    from duel.engines.solver.matrix_game import MatrixSolution

TIED = 1e-12


class TwoPlayerEngine(ABC):
    why_simulated: str | None = None
    pairs_all_limits = True
    is_slow_among_named = False
    best_play_is_a_chart = True

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._reply_doubt = 0.0  # the most, among the best replies found so far

    @abstractmethod
    def payoffs(
        self, rows: Sequence[Strategy], columns: Sequence[Strategy], fractions: bool = False
    ) -> Scores:
        """Return the figures of each row, in the first seat, against each column."""

    @abstractmethod
    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> Opposition: ...

    @abstractmethod
    def best_play(self) -> BestPlay: ...

    def nearest_to_optimal(self, seat: Seat, question: "Question | None" = None) -> Opponents:
        return Opponents(self.best_play().profile)

    def opponents_in_play(self, seat: Seat) -> Opponents:
        return self.nearest_to_optimal(seat)

    def compact(self, seat: Seat, strategy: Strategy) -> Strategy:
        return strategy

    def check_size(self) -> None:
        Game(self.rules)

    def figures(
        self,
        seat: Seat,
        candidates: Sequence[Strategy],
        profiles: Sequence[Profile],
        fractions: bool = False,
    ) -> Scores:
        opponents = [profile[other_seat(seat)] for profile in profiles]
        if fractions:
            check_has_fractions(self.rules, [*candidates, *opponents])
        if seat == FIRST:
            return self.payoffs(candidates, opponents, fractions)
        cells, accuracy, _ = self.payoffs(opponents, candidates, fractions)
        return Scores(_for_second(Payoffs(*(figure.T for figure in cells))), accuracy)

    def figures_by_seat(self, profile: Profile, fractions: bool = False) -> Scores:
        first, accuracy, _ = self.figures(FIRST, profile[:1], [profile], fractions)
        both = zip(first, _for_second(first), strict=True)
        return Scores(Payoffs(*(np.append(*figure) for figure in both)), accuracy)

    def equilibrium_among(
        self, named: Sequence[Sequence[Strategy]], fractions: bool = False
    ) -> Solution:
        from duel.engines.solver.matrix_game import dominated_in, mixtures_in, solve_matrix

        rows, columns = named
        cells = self.figures(FIRST, rows, [(each, each) for each in columns], fractions).figures
        solution = solve_matrix(cells.edge)
        played = blend(rows, solution.first.tolist()), blend(columns, solution.second.tolist())
        notes, exploitability, game_bounds = [], None, None
        try:
            (first, first_doubt), (second, second_doubt) = (self._reply(s, played) for s in SEATS)
            game_bounds = -second - second_doubt, first + first_doubt
            never_negative("the exploitability", game_bounds[1] - game_bounds[0])
            exploitability = max(0.0, (first + second) / 2)
        except UnsupportedError as error:
            notes.append("The exploitability is unknown. " + error.message)
        grid = Grid(tuple(s.name for s in rows), tuple(s.name for s in columns), cells.edge)
        value = solution.value if fractions else float(solution.value)
        return Solution(
            seats=tuple(mixtures_in(grid, solution)),
            edges=(value, 0 - value),
            exploitability=exploitability,
            notes=(*notes, *self.unused_sight(columns)),
            payoffs=cells,
            regrets=(float(solution.regrets[0]), float(solution.regrets[1])),
            game_bounds=game_bounds,
            margin=_thinnest_margin(cells, solution, named),
            dominated=dominated_in(grid, solution),
        )

    def exploitability(self, seat: Seat, play: Callable[[Seat], Strategy]) -> float:
        player = play(seat)
        edges, doubt = self._value()
        reply, reply_doubt = self._reply(other_seat(seat), (player, player))
        name = f"the exploitability of {player.name}"
        return never_negative(name, reply + edges[seat], doubt + reply_doubt)

    def exploitability_notes(self) -> tuple[str, ...]:
        _, doubt = self._value()
        causes = {
            "the game's value is known only between bounds": doubt,
            "the rarest lines of a best reply are estimated": self._reply_doubt,
        }
        why = " and ".join(cause for cause, amount in causes.items() if amount)
        most = rounded_up(sum(causes.values()))
        return (f"Exploitability may be off by up to {most}, since {why}.",) if why else ()

    def unused_sight(self, later_players: Sequence[Strategy]) -> tuple[str, ...]:
        text = full_use_note(
            "In the second seat these strategies only stand early on a certain win, so most of "
            "what is seen goes unused."
        )
        return (text,) if ignores_sight(self.rules, later_players) else ()

    def _reply(self, seat: Seat, profile: Profile) -> tuple[float, float]:
        """Return the edge of a seat's best reply, and the most that it can be off by."""
        facing = self.opposition(seat, profile)
        edge, doubt = facing.best_edge().item(), facing.accuracy.within or 0.0
        self._reply_doubt = max(self._reply_doubt, doubt)
        return edge, doubt

    def _value(self) -> tuple[Sequence[float], float]:
        """Return each seat's edge under best play, and the most that it can be off by."""
        if self.rules.symmetric:  # neither seat can be ahead, so the game need not be solved
            return (0.0, 0.0), 0.0
        try:
            best = self.best_play()
        except TooLargeError:
            raise TooLargeError(
                "It is measured from best play, and this game is too large to solve.",
                hint="For what a best reply wins against a strategy, run: "
                + command("respond", "STRATEGY"),
            ) from None
        return best.edges, best.accuracy.doubt


def refuse_fractions(fractions: bool) -> None:
    """Best play for two comes from a search in floats."""
    if fractions:
        raise DuelError(
            setting("fractions")
            + " is for named strategies, so it cannot go with "
            + setting("over", "all")
            + ".",
            field="fractions",
        )


def _for_second(first: Payoffs) -> Payoffs:
    return Payoffs(0 - first.edge, first.loss, first.draw, first.win, first.mean_square)


def _thinnest_margin(
    cells: Payoffs, solution: "MatrixSolution", sides: Sequence[Sequence[Strategy]]
) -> Margin | None:
    margins = []
    for seat, sign, opponent in zip(SEATS, (1, -1), (solution.second, solution.first), strict=True):
        edge, square = (
            ((table if seat == FIRST else table.T) @ opponent).astype(float)
            for table in (cells.edge, cells.mean_square)
        )
        cost = sign * (float(solution.value) - edge)
        if (cost > TIED).any():
            closest = int(np.where(cost > TIED, cost, np.inf).argmin())
            variance = square[closest] - edge[closest] ** 2
            hands = max(1, math.ceil(4 * variance / cost[closest] ** 2))
            name = sides[seat][closest].name
            margins.append(
                Margin(seat=SEAT_NAMES[seat], strategy=name, cost=float(cost[closest]), hands=hands)
            )
    return min(margins, key=lambda margin: round(margin.cost, 13), default=None)
