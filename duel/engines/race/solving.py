"""Whole races: what a policy banks, what two come to, and the best play at all scores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.core.errors import DuelError
from duel.core.status import announced
from duel.engines.exact.hands import as_fraction
from duel.engines.race.turn import TIED, Banking, scores_in, turn_for
from duel.game.hands import NOTHING, Seen
from duel.game.policy import (
    Detail,
    Hand,
    Holdings,
    Policy,
    Ways,
    every_way,
    in_batches,
    scores_shape,
)
from duel.game.rules import FIRST, SEATS, SECOND, Rules, Seat, differences
from duel.game.state import parse_scores

NOBODY = -1
_TIE = {"first": 1, "draw": 0, "second": -1}


def verdicts(rules: Rules, tie: int) -> Ints:
    """Return the first seat's result if the race ends on some scores, as [first's, second's]."""
    scores = np.arange(scores_in(rules))
    lead = scores[:, None] - scores
    return np.where(lead == 0, tie, np.sign(lead))


class Played(NamedTuple):
    """A race between two fixed plays."""

    results: Array  # the first seat's chance of a win, a draw and a loss
    turns: tuple[Array, Array]  # by seat: its mean number of turns at [its score, the other's]


@lru_cache(maxsize=2)
def _endings(rules: Rules) -> list[Ints]:
    """Return the pairs of scores, by number, that end a race in a win, a draw and a loss."""
    goal, _ = scores_shape(rules, FIRST)
    results = verdicts(rules, _TIE[rules.tie])
    results[:goal, :goal] = 2
    return [np.flatnonzero(results == result) for result in (1, 0, -1)]


def race(rules: Rules, first: Banking, second: Banking) -> Played:
    """Return how a race goes. It is in fractions if what the seats bank is."""
    from duel.engines.race.kernels import in_fractions, play_race

    kind, size, (goal, ahead) = first.totals.dtype, scores_in(rules), second.way_of.shape
    firsts, seconds = np.zeros((size, size), kind), np.zeros((goal, size), kind)
    firsts[0, 0] = 1
    if not (in_fractions(play_race) if kind.hasobject else play_race)(
        first, second, firsts, seconds
    ):
        raise DuelError(
            "This race need never end: it can reach scores at which neither strategy ever banks."
        )
    results = np.array([firsts.take(ending).sum() for ending in _endings(rules)], kind)
    results[0] += seconds[:, ahead:].sum()  # the first seat has won, and the second gets no turn
    return Played(results, (firsts[:goal, :goal], seconds[:, :ahead]))


def best_edges(
    rules: Rules, fixed_seat: Seat, fixed: Banking | None, draws_lose: bool = False
) -> Floats:
    """Return the edge of the seat to move, as [that seat, its score, the other's].

    Each seat plays best, but for one that is `fixed`. If `draws_lose`, the other plays for wins.
    """
    from duel.engines.race.kernels import empty_room, solve_race

    turn = turn_for(rules)
    ends = verdicts(rules, _TIE[rules.tie] or draws_lose * (1 if fixed_seat == FIRST else -1))
    edges = np.ascontiguousarray([ends, -ends.T], dtype=float)
    whole, chances = np.zeros((0, 0), np.intp), np.zeros((0, 0))
    fixed = fixed or Banking(whole, chances, chances.ravel(), whole, chances.ravel(), whole)
    room = empty_room(turn.graph, turn.ends)
    with announced("Solving the race" if fixed_seat == NOBODY else "Finding a best reply"):
        solve_race(turn.graph, fixed, fixed_seat, *scores_shape(rules, SECOND), edges, room)
    return edges


def edge_at_start(edges: Floats, seat: Seat) -> float:
    return float(edges[FIRST, 0, 0] if seat == FIRST else 0 - edges[FIRST, 0, 0])


@dataclass(frozen=True, eq=False, repr=False)
class ByEdges(Policy):
    """Makes the most of a turn, given the `edges` that follow it. It need not be a limit.

    The edges take far less room than all the choices that follow from them.
    """

    rules: Rules
    seat: Seat
    edges: Floats  # as from `best_edges`
    optimal_for: tuple[Rules, Seat] | None = None

    @property
    def detail(self) -> Detail:
        return turn_for(self.rules).hands.detail

    @property
    def uses_seen(self) -> bool:
        return True

    @property
    def rational(self) -> bool:
        return False

    @cached_property
    def banking(self) -> Banking:
        return _banking(self.rules, self, self.seat)

    def __call__(self, hand: Hand) -> float:
        """The chance of standing on one hand, at its scores. It is 1 where there is no choice."""
        turn, rules = turn_for(self.rules), self.rules
        mine, theirs = map(rules.steps, parse_scores(hand.scores, rules, self.seat) or ())
        choices = turn.choices
        fits = (choices.score == hand.total) & ((choices.high_aces > 0) == hand.soft)
        if choices.detail > Detail.TOTAL:
            fits &= choices.size == len(hand.cards)
        if choices.counts is not None:
            fits &= np.arange(len(choices)) == choices.index_of(hand.cards)
        return float(self._at_one(mine, theirs)[0, fits][:1].all())

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """Its play at the start of the race."""
        start: Array = next(self.by_scores(hands, self.seat, np.zeros((1, 2), np.intp))).stand[0]
        return start

    def by_scores(self, hands: Holdings, seat: Seat, scores: Ints) -> Iterator[Ways]:
        if hands.rules != self.rules:
            raise DuelError("Best play in a race holds only under the rules that it was found for.")
        turn = turn_for(self.rules)
        for batch in in_batches(scores, hands):
            stands = self._at_one(*batch[0]) if len(scores) == 1 else self._at_many(batch)
            asked = stands if hands is turn.choices else stands.take(turn.places(hands), axis=1)
            yield Ways(asked, np.arange(len(batch)))

    def _at_one(self, mine: int, theirs: int) -> Array:
        """One choice, as in a game against a person, is not worth loading the kernels for."""
        turn = turn_for(self.rules)
        stand, hit = turn.values(self.edges, self.seat, mine, theirs)
        return ((stand >= hit - TIED) & (stand > TIED - 1))[None, turn.choosing]

    def _at_many(self, scores: Ints) -> Array:
        from duel.engines.race.kernels import best_stands, empty_room

        turn = turn_for(self.rules)
        stands = np.zeros((len(scores), len(turn.choices)), dtype=bool)
        room = empty_room(turn.graph, turn.ends)
        best_stands(turn.graph, self.edges, self.seat, np.ascontiguousarray(scores), room, stands)
        return stands

    def portable(self) -> Policy:
        return replace(self)  # without what it has worked out


def banking_of(rules: Rules, policy: Policy, seat: Seat, exact: bool = False) -> Banking:
    if isinstance(policy, ByEdges) and (policy.rules, policy.seat) == (rules, seat):
        return policy.banking
    return _banking(rules, policy, seat, exact)


def limits_by_size(policy: ByEdges) -> tuple[Ints, Ints]:
    """Return the nearest limits as [way, cards held, hard or soft], and the way at all scores."""
    found = _banking(policy.rules, policy, policy.seat, by_size=True)
    return found.limits.reshape(len(found.limits), -1, 2), found.way_of


def _banking(
    rules: Rules, policy: Policy, seat: Seat, exact: bool = False, by_size: bool = False
) -> Banking:
    """Return what a policy banks: in fractions, if `exact`. A chart with a gap is refused.

    If `by_size`, each number of cards has two kinds of hand of its own.
    """
    from duel.engines.race.kernels import in_fractions, play_turns

    turn = turn_for(rules, policy.detail)
    graph = turn.make_graph(exact=True) if exact else turn.graph
    sizes = np.pad(turn.choices.size * by_size, (graph.dealing, 0))
    graph = graph._replace(kind=graph.kind + 2 * sizes)
    kind, play = (object, in_fractions(play_turns)) if exact else (float, play_turns)
    found: list[tuple[Array, ...]] = []

    def keep(ways: Array) -> None:
        stand = np.ascontiguousarray(ways, dtype=float)
        if exact:  # a gap stays NaN, which is not equal to itself
            stand = np.frompyfunc(lambda p: as_fraction(p) if p == p else p, 1, 1)(stand)
        totals, draws = np.zeros((len(ways), turn.ends), kind), np.zeros(len(ways), kind)
        stands_more = np.zeros((len(ways), 2 * (sizes.max() + 1), turn.ends), kind)
        arrives = np.zeros(len(graph.to) + turn.ends, kind)
        if (gap := play(graph, stand, arrives, totals, draws, stands_more)) >= 0:
            raise DuelError(policy.describe_gap(turn.choices, gap, NOTHING))
        found.append((totals, draws, _nearest_limits(stands_more)))

    way_of = every_way(policy, turn.choices, seat, keep)
    totals, draws, limits = map(np.concatenate, zip(*found, strict=True))
    banks = totals[:, 1:] > 0
    span = np.stack([1 + banks.argmax(axis=1), turn.ends - banks[:, ::-1].argmax(axis=1)], 1)
    return Banking(way_of, totals, totals[:, 1:].sum(axis=1), span, draws, limits)


def _nearest_limits(stands_more: Array) -> Ints:
    """Return the limits that make the most choices alike, given by total on the last axis.

    Of several, it is the first that is stood on, and not one that no hand reaches.
    """
    lowest = (stands_more.cumsum(axis=-1) - stands_more).argmin(axis=-1)
    stood = (stands_more > 0) & (np.arange(stands_more.shape[-1]) >= lowest[..., None])
    limits: Ints = np.where(stood.any(axis=-1), stood.argmax(axis=-1), lowest)
    return limits


@lru_cache(maxsize=2)
def solved(rules: Rules) -> tuple[ByEdges, ...]:
    """Return each seat's best play. It is cached between runs."""
    from duel.simulation.runs import cache

    turn_for(rules)  # this refuses a race that is too large
    key = {"race": differences(rules)}
    kept = cache.recall_or_make(key, lambda: {"edges": best_edges(rules, NOBODY, None)})
    return tuple(ByEdges(rules, seat, kept["edges"], (rules, seat)) for seat in SEATS)
