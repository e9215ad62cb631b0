"""Equilibria among named strategies, or over all. See docs/background/larger-tables.md."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Floats
from duel.core.errors import DuelError, ProofError
from duel.engines.accuracy import PROVED, never_negative
from duel.engines.table.replies import TableReply, best_edge, best_reply
from duel.engines.table.table import ExactTable
from duel.game.policy import Strategy
from duel.game.rules import FIRST, Rules, Seat
from duel.game.strategies import Limit

# An equilibrium among named strategies. See "Equilibria" in docs/background/larger-tables.md.

_STARTS = 60  # of the search for a mixture
_FICTITIOUS_ROUNDS = 500
_MOST_STEPS = 40  # from each start
_NEGLIGIBLE = 1e-11

Supports = list[list[int]]  # for each seat, the numbers of the strategies that it may play
Edges = Callable[[Seat, Sequence[Strategy], Sequence[Strategy]], Floats]  # see `Table.edges`


class NamedEquilibrium(NamedTuple):
    """Each field has an entry for each seat."""

    chances: list[Floats]  # of each named strategy
    strategies: list[Strategy]  # the same, as a mixture
    edges: list[float]
    gains: list[float]  # the most that the seat gains by changing alone to a named strategy
    values: list[Floats]  # the edge of each named strategy, against the other seats


def equilibrium_among(
    rules: Rules,
    edges_of: Edges,
    named: Sequence[Sequence[Strategy]],
    start: Sequence[int] | None = None,
) -> NamedEquilibrium:
    """Return an equilibrium, given each seat's strategies. Seats that are alike play alike.

    `start` is a guess at the number of each seat's strategy.
    """
    search = _Search(rules, edges_of, named)
    supports = search.circle_of_replies(list(start or (len(own) // 2 for own in named)))
    while True:
        chances = search.mixtures(supports)
        values = [search.values(seat, chances) for seat in search.seats]
        edges = [float(value @ own) for value, own in zip(values, chances, strict=True)]
        gains = [float(value.max()) - edge for value, edge in zip(values, edges, strict=True)]
        if max(gains) < PROVED:
            break
        seat = int(np.argmax(gains))
        for each in search.seats if search.alike else [seat]:
            supports[each] = [*supports[each], int(values[seat].argmax())]
    strategies = [_mixture(*both) for both in zip(named, chances, strict=True)]
    gains = [never_negative("the gain from changing alone", gain) for gain in gains]
    return NamedEquilibrium(chances, strategies, edges, gains, values)


class _Search:
    """Works out a column, a seat's edges against one choice by each other seat, only when asked."""

    def __init__(self, rules: Rules, edges_of: Edges, named: Sequence[Sequence[Strategy]]) -> None:
        self.edges_of, self.named = edges_of, named
        self.seats = range(rules.players)
        self.alike = rules.symmetric and all(list(own) == list(named[0]) for own in named)
        self.movers = self.seats[:1] if self.alike else self.seats
        self._column = cache(self._find_column)

    def column(self, seat: Seat, others: Sequence[int]) -> Floats:
        if self.alike:
            return self._column(FIRST, tuple(sorted(others)))
        return self._column(seat, tuple(others))

    def _find_column(self, seat: Seat, others: tuple[int, ...]) -> Floats:
        seated = [self.named[n + (n >= seat)][choice] for n, choice in enumerate(others)]
        return self.edges_of(seat, self.named[seat], seated)

    def circle_of_replies(self, choices: list[int]) -> Supports:
        """Let seats change to their best strategy in turn. Return those that they come back to."""
        visited: list[list[int]] = []
        while choices not in visited:
            visited.append(list(choices))
            for seat in reversed(self.movers):
                edges = self.column(seat, choices[:seat] + choices[seat + 1 :])
                if edges.max() > edges[choices[seat]] + _NEGLIGIBLE:
                    choices[seat] = int(edges.argmax())
            choices = choices[:1] * len(choices) if self.alike else choices
        circle = visited[visited.index(choices) :]
        return [sorted(set(own)) for own in zip(*circle, strict=True)]

    def values(self, seat: Seat, chances: Sequence[Floats]) -> Floats:
        """Return the edge of each of a seat's strategies against the others' mixtures."""
        others = [own for other, own in enumerate(chances) if other != seat]
        values = np.zeros(len(self.named[seat]))
        for choices in product(*(np.flatnonzero(own).tolist() for own in others)):
            chance = math.prod(own[choice] for own, choice in zip(others, choices, strict=True))
            values += chance * self.column(seat, choices)
        return values

    def mixtures(self, supports: Supports) -> list[Floats]:
        """Return an equilibrium of the game in which each seat keeps to its support."""
        games = []
        for seat in self.movers:
            others = supports[:seat] + supports[seat + 1 :]
            columns = [self.column(seat, choices)[supports[seat]] for choices in product(*others)]
            games.append(np.array(columns).T.reshape(-1, *map(len, others)))
        solved = _solve(games)
        chances = [np.zeros(len(own)) for own in self.named]
        for seat in self.seats:
            chances[seat][supports[seat]] = solved[seat % len(solved)]
        return chances


def _solve(games: Sequence[Floats]) -> list[Floats]:
    """Return an equilibrium, from each seat's edges as [its choice, each other seat's choice].

    If only the first seat's edges are given, all seats play one mixture.
    """
    if all(game.size == 1 for game in games):
        return [np.ones(1) for _ in games]
    from scipy.optimize import least_squares

    cuts = np.cumsum([len(game) for game in games])

    def edges(seat: Seat, chances: Sequence[Floats]) -> Floats:
        game = games[seat]
        for other in reversed(range(game.ndim)):
            game = game if other == seat else game @ chances[other % len(chances)]
        return game

    def faults(unknowns: Floats) -> Floats:
        # a + b = √(a² + b²) just when neither is negative and one is 0.
        *chances, best = np.split(unknowns, cuts)
        played = np.concatenate(chances)
        short = 10 * np.concatenate([best[s] - edges(s, chances) for s in range(len(games))])
        return np.append(played + short - np.hypot(played, short), [c.sum() - 1 for c in chances])

    random = np.random.default_rng(0)
    for attempt in range(_STARTS):
        start = [random.dirichlet(np.ones(len(game))) for game in games]
        # Fictitious play comes near an equilibrium in most games. Every other start does without.
        for rounds in range(2, 0 if attempt % 2 else _FICTITIOUS_ROUNDS):
            for seat, own in enumerate(start):
                own[edges(seat, start).argmax()] += 1 / rounds
                own /= own.sum()
        guess = np.hstack([*start, [edges(seat, start).max() for seat in range(len(games))]])
        found = least_squares(faults, guess, xtol=1e-15, gtol=1e-15, max_nfev=_MOST_STEPS).x
        if np.abs(faults(found)).max() < _NEGLIGIBLE:
            chances = np.split(np.where(found > _NEGLIGIBLE, found, 0), cuts)[:-1]
            return [own / own.sum() for own in chances]
    raise ProofError("No equilibrium was found among these strategies. Try naming fewer.")


def _mixture(named: Sequence[Strategy], chances: Floats) -> Strategy:
    played = [(Fraction(p), own) for p, own in zip(chances.tolist(), named, strict=True) if p]
    if len(played) == 1:
        return played[0][1]
    whole = sum(chance for chance, _ in played)
    parts = [(p / whole * weight, policy) for p, own in played for weight, policy in own.parts]
    return Strategy(", ".join(f"{float(p):.1%} {own.name}" for p, own in played), tuple(parts))


# An equilibrium over all strategies. See "Equilibria" in docs/background/larger-tables.md.

_MOST_ROUNDS = 20


class Optimal(NamedTuple):
    """Each field has an entry for each seat."""

    plays: list[TableReply]  # with the edge that the seat has in the equilibrium
    gains: list[float]  # the most that the seat gains by changing alone to any strategy


def equilibrium_over_all(table: ExactTable, name: str = "optimal") -> Optimal:
    """Return an equilibrium in which no one tosses a coin. A game in which none is met is refused.

    The seats change to their best reply in turn, from the last. Where totals are seen, that is a
    backward induction, and one round is enough.
    """
    rules, seats = table.rules, range(table.rules.players)
    movers = seats[:1] if rules.symmetric else seats
    limit = rules.limits[len(rules.limits) // 2]
    seated = [Strategy.of(name, Limit(limit, limit))] * rules.players
    visited: list[list[Strategy]] = []
    plays: dict[int, TableReply] = {}

    def others(seat: int) -> list[Strategy]:
        return seated[:seat] + seated[seat + 1 :]

    while seated not in visited and len(visited) < _MOST_ROUNDS:
        visited.append(list(seated))
        for seat in reversed(movers):
            reply = best_reply(table, seat, others(seat), name)
            for each in seats if rules.symmetric else [seat]:
                plays[each], seated[each] = reply.in_seat(each), reply.strategy
        edges = [figures.edge for figures in table.seats(seated)]
        gains = [best_edge(table, seat, others(seat)) - float(edges[seat]) for seat in seats]
        if max(gains) < _NEGLIGIBLE:
            return Optimal(
                [plays[seat]._replace(edge=edges[seat]) for seat in seats],
                [never_negative("the gain from changing alone", gain) for gain in gains],
            )
    raise DuelError(
        f"No equilibrium over all strategies was found for {rules.players} players under these "
        "rules: the best replies do not settle, so it may need chance. One among named strategies, "
        "such as the limits, can still be found."
    )
