"""What the players should play, with its proof."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Annotated, Any

from numpy.typing import ArrayLike

from duel.analyses.lineup import Strategies, as_list, resolve
from duel.analyses.matrix import Matrix, named
from duel.analyses.options import STANDARD, Fractions, Rows
from duel.analyses.own_table import TableEquilibrium, solve_table
from duel.core.arrays import CLEAR, Array
from duel.core.errors import DuelError, UnsupportedError
from duel.core.messages import note, setting
from duel.core.options import Option, as_given, checked, number, one_of
from duel.core.results import Shown
from duel.engines.accuracy import PROVED
from duel.engines.choose import engine_for, pairings
from duel.engines.interface import Opposition, Scores, Solution, Wait, everyone
from duel.engines.limits import around, best_limits, best_pair, blend, hard_and_soft, limits, paired
from duel.engines.solver.matrix_game import earnings_in, solve_matrix
from duel.engines.two_players import TIED
from duel.game.cards import points_of
from duel.game.policy import Strategy
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, SECOND, Rules, Seat
from duel.reading.rules import rules_option

_MOST_PAIRED = 20  # limits, for the table to have all their pairs
_NEAR = 7  # hard limits, and soft ones, around each pair that the search finds


@dataclass(frozen=True, eq=False, kw_only=True)
class Equilibrium(Solution, Shown):
    """What each seat should play. `Solution` has most of the fields."""

    rules: Rules
    value: Any = field(init=False)  # the first player's edge
    first: Mapping[str, Any] = field(init=False)  # this and the next are the first two `seats`
    second: Mapping[str, Any] = field(init=False)
    matrix: Matrix | None = None  # among named strategies, for two players
    # Only in `best`, by seat: the edge that the playbook's rule by totals adds to that of the
    # limit. The opponent keeps to the limit where the seats are alike, and otherwise plays best.
    # A game of turns has `rule_costs` instead.
    rule_gains: Mapping[str, float] | None = None
    asked_gap: float | None = None  # if one was given, this need not be the play named optimal

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", self.edges[FIRST])
        for name, mixture in zip(SEAT_NAMES, self.seats, strict=False):
            object.__setattr__(self, name, mixture)

    @property
    def among_limits(self) -> bool:
        """Whether the strategies were just the limits, and all of them."""
        names = self.matrix.rows if self.matrix else chain(*self.alternatives[:1])
        return list(names) == list(map(str, self.rules.limits))

    @cached_property
    def best(self) -> "Equilibrium | None":
        """Beside an equilibrium among limits, that over all strategies, if it is quick to find."""
        engine = engine_for(self.rules)
        if not self.among_limits or engine.solving_time() > Wait.MOMENT:
            return None
        try:
            solution = engine.solve()
        except UnsupportedError:  # the answer among limits still holds
            return None
        if solution.interrupted:
            raise KeyboardInterrupt
        gains = _gains(self, solution) if engine.best_play_is_a_chart else None
        return Equilibrium(**vars(solution), rules=self.rules, rule_gains=gains)

    @property
    def shares(self) -> tuple[Any, ...]:
        """Each seat's share of the pot."""
        return tuple((1 + edge) / self.rules.players for edge in self.edges)

    @property
    def unbeatable(self) -> bool:
        """Whether it is proved that no strategy at all gains against it."""
        return self.exploitability is not None and self.exploitability < PROVED

    @property
    def wastes_sight(self) -> bool:
        """Whether it is among limits, which ignore something that it pays to look at."""
        shows = self.rules.shows_others_to(SECOND)
        return shows and self.among_limits and not self.unbeatable

    def earnings(self, seat: Seat) -> dict[str, float]:
        """Return the edge of a seat's mixture against each opposing strategy in `matrix`."""
        return earnings_in(self.matrix.edge, seat, self.seats[seat]) if self.matrix else {}

    @property
    def too_close(self) -> bool:
        """Whether a simulation cannot tell the answer from another, as with any mixture."""
        unsure = (len(own) > 1 or self.close_to(seat) for seat, own in enumerate(self.seats))
        return self.simulated and any(unsure)

    def close_to(self, seat: Seat) -> list[str]:
        """The strategies that a seat does not play, and that are not clearly worse."""
        if self.alternatives_stderr is None:
            return []
        edges, errors = self.alternatives[seat], self.alternatives_stderr[seat]
        usual = max(self.seats[seat], key=self.seats[seat].__getitem__)
        return [
            name
            for name, edge in edges.items()
            if name not in self.seats[seat]
            and edges[usual] - edge < CLEAR * math.hypot(errors[usual], errors[name])
        ]


@checked
def equilibrium(
    strategies: Rows = None,
    *,
    rules: Annotated[Rules | None, rules_option(Rules, "duel")] = None,
    over: Annotated[
        str,
        Option(
            one_of("limits", "soft", "all"), "Choose among limits, hard/soft pairs, or all play."
        ),
    ] = "limits",
    fractions: Fractions = False,
    matrix: Annotated[
        str | os.PathLike[str] | ArrayLike | None,
        Option(
            as_given("FILE"),
            "Solve your own zero-sum table instead: CSV, text, a workbook, JSON or .nfg; "
            "- reads standard input.",
        ),
    ] = None,
    gap: Annotated[
        float | None,
        Option(
            number(1e-8, 1 - 1e-12, "a number such as 1e-4, below 1 and no finer than 1e-8", "G"),
            "Over all strategies, with turns: search until the bounds are this close. Without it, "
            "the search aims at 1e-4 and stops at a fixed budget of work.",
        ),
    ] = None,
) -> "Equilibrium | TableEquilibrium":
    """The checked equilibrium among some strategies.

    With none named, it is `over` the "limits", the hard/"soft" pairs, or "all" strategies.
    `matrix` is a zero-sum table of your own to solve instead: a file or an array.

    A game of turns with hidden cards is solved over all strategies by a search, which goes on
    until the bounds on its value are within `gap`. With no `gap` it aims at 1e-4 and stops at a
    fixed budget of work, the same on every machine. `bounds` are those reached, also after Ctrl-C.

    Among limits, the result's `best` is the equilibrium over all strategies, if that is quick.
    """
    if gap is not None and over != "all":
        raise DuelError(
            setting("gap")
            + " is for the search over all strategies, so it needs "
            + setting("over", "all")
            + ".",
            field="gap",
        )
    if matrix is not None:
        if as_list(strategies) or rules is not None or over != "limits":
            raise DuelError(
                setting("matrix")
                + " gives the whole game, so leave out "
                + setting("strategies")
                + ", "
                + setting("rules")
                + " and "
                + setting("over")
                + ".",
                field="matrix",
            )
        return solve_table(matrix, fractions)
    rules, given = rules or STANDARD, as_list(strategies)
    if given and over != "limits":
        raise DuelError(
            "Either name the strategies or give " + setting("over", over) + ", not both.",
            field="over",
        )
    engine = engine_for(rules)
    if over == "all":
        return Equilibrium(**vars(engine.solve(gap, fractions)), rules=rules, asked_gap=gap)
    listed, notes = _pairs(rules) if over == "soft" else (given or limits(rules.limits), ())
    sides = [resolve(listed, rules, seat) for seat in range(rules.players)]
    found = engine.equilibrium_among(sides, fractions)
    return Equilibrium(
        **vars(replace(found, notes=(*notes, *found.notes))),
        rules=rules,
        matrix=found.payoffs and named(Scores(found.payoffs), rules, sides[FIRST], sides[SECOND]),
    )


def _gains(among_limits: Equilibrium, best: Solution) -> dict[str, float]:
    """What each seat gains by going from its limit to the rule by totals of best play."""
    rules, books, gains = among_limits.rules, best.playbooks or {}, {}
    for seat, (book, mixture) in enumerate(zip(books.values(), among_limits.seats, strict=True)):
        limit = blend(limits(map(points_of, mixture)), list(mixture.values()))
        others = everyone(limit, rules) if rules.symmetric else tuple(books.values())
        scores = engine_for(rules).figures(seat, [book.simple_play, limit], [others])
        better, plain = scores.figures.edge.ravel().tolist()
        gains[book.seat] = better - plain
    return gains


def _pairs(rules: Rules) -> tuple[Strategies, tuple[str, ...]]:
    """The hard/soft pairs; of very many, enough to hold their equilibrium, and a note."""
    every = rules.limits
    if not rules.soft_cards:
        text = "No hand is soft under these rules, so the pairs are just the limits."
        return limits(every), (text,)
    if len(every) <= _MOST_PAIRED:
        return paired(every, every), ()
    centres = [(limit, limit) for limit in best_limits(rules)]
    listed: list[Strategy] = []
    while centres:
        near = (paired(*(around([x], _NEAR, rules) for x in centre)) for centre in centres)
        listed = sorted({*listed, *chain(*near)}, key=hard_and_soft)
        centres = [hard_and_soft(pair) for pair in _better_pairs(rules, listed)]
    return listed, (
        note(
            f"Of {len(every) ** 2:,} pairs, these are the {len(listed)} around the "
            "equilibrium. None of the others was found to do better against it.",
            "For every strategy, use " + setting("over", "all") + ".",
        ),
    )


def _better_pairs(rules: Rules, listed: list[Strategy]) -> list[Strategy]:
    """Each seat's best pair against the equilibrium of those listed, if it beats them all."""
    solution, better = solve_matrix(pairings(rules, listed, listed).edge), []
    profile = blend(listed, solution.first.tolist()), blend(listed, solution.second.tolist())
    for seat, value in zip(SEATS, (solution.value, -solution.value), strict=True):
        edges = partial(_edges, engine_for(rules).opposition(seat, profile))
        pair = best_pair(rules, best_limits(rules)[seat], edges)
        if pair not in listed and edges([pair]).item() > value + TIED:
            better.append(pair)
    return better


def _edges(facing: Opposition, players: list[Strategy]) -> Array:
    return facing.scores(players)[:, 0]
