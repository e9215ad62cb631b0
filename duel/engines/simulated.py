"""The engine for three to six players where the exact one cannot go. See `interface`.

Fixed strategies are dealt. Hands are valued by dealing the other seats and summing one's own draws.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from duel.core.arrays import Array, Floats, Payoffs, standard_error
from duel.core.status import announce
from duel.engines.accuracy import Accuracy
from duel.engines.interface import Profile, Scores, Solution, others_of
from duel.engines.limits import limits
from duel.engines.table import replies
from duel.engines.table.engine import (
    TableEngine,
    are_unchanging,
    by_name,
    even,
    likely_choices,
    mixtures_by_name,
    no_fractions,
    seats_alike,
    table_solution,
)
from duel.engines.table.equilibrium import NamedEquilibrium, equilibrium_among
from duel.engines.table.scope import why_no_values
from duel.engines.table.table import Seating
from duel.game.policy import Strategy, in_seat
from duel.game.rules import FIRST, Rules, Seat
from duel.simulation.dealing import tallied
from duel.simulation.runs.settings import RunSettings

DEFAULT_SEED = 1  # so that a command repeats
_MOST_HANDS, _FEWEST_HANDS = 1_000_000, 10_000  # by default
_CARDS_TO_DEAL = 800_000_000  # by default; a few seconds' work
# Shares of a simulated table's usual number of deals. A search takes several such tables.
_SHARE_TO_SEARCH, _SHARE_TO_CHECK = 0.2, 1.7
Estimates = Callable[[Seat, Sequence[Strategy], Sequence[Strategy]], tuple[Floats, Floats]]


class SimulatedEngine(TableEngine):
    why_simulated: str

    def __init__(
        self, rules: Rules, reason: str, hands: int | None = None, seed: int | None = None
    ) -> None:
        super().__init__(rules)
        self.why_simulated = reason
        # Seats that differ are searched one by one. With turns, that is refused at once.
        self.is_slow_among_named = not (rules.symmetric or rules.in_turns)
        self.hands, self.seed = hands, DEFAULT_SEED if seed is None else seed

    def figures(
        self,
        seat: Seat,
        candidates: Sequence[Strategy],
        profiles: Sequence[Profile],
        fractions: bool = False,
    ) -> Scores:
        own = [in_seat(each, seat) for each in candidates]
        fields = [others_of(profile, seat) for profile in profiles]
        tallies, hands = self._deal(seat, own, fields, fractions)
        is_even = even(self.rules, own, fields)
        pooled = np.where(is_even[..., None], tallies.sum(axis=2), tallies[:, :, seat])
        figures, stderr = tallied(self.rules, pooled)
        edge, stderr = np.where(is_even, 0.0, (figures.edge, stderr))
        return self._scores(figures._replace(edge=edge), stderr, hands)

    def figures_by_seat(self, profile: Profile, fractions: bool = False) -> Scores:
        rules, alike = self.rules, seats_alike(self.rules, profile)
        tallies, hands = self._deal(FIRST, profile[:1], [profile[1:]], fractions)
        figures, _ = tallied(rules, alike @ tallies[0, 0])
        if alike.all():
            figures = figures._replace(edge=np.zeros(rules.players))
        # Seats that are alike share their hands. Their mean is at least as precise as one of them,
        # and as the other seats' sum, which is minus theirs.
        _, single = tallied(rules, tallies[0, 0])
        stderr = np.minimum(alike @ single, ~alike @ single) / alike.sum(axis=1)
        return self._scores(figures, stderr, hands)

    def equilibrium_among(
        self, named: Sequence[Sequence[Strategy]], fractions: bool = False
    ) -> Solution:
        """Search on one set of hands. The figures are from another, since a search favours luck."""
        self._check_equilibrium(fractions)
        rules, fresh = self.rules, self._with_seed(self.seed + 1)
        found, estimate = self._searched(named), fresh._estimator(_SHARE_TO_CHECK)
        profile = tuple(found.strategies)
        alike = rules.symmetric and all(own == profile[FIRST] for own in profile)
        checks = [
            estimate(seat, named[seat], others_of(profile, seat))
            for seat in range(1 if alike else rules.players)
        ]
        values, errors = zip(*checks * (rules.players if alike else 1), strict=True)
        gains = [
            max(0.0, float(v.max() - v @ own)) for v, own in zip(values, found.chances, strict=True)
        ]
        scores = fresh.figures_by_seat(profile)
        return replace(
            table_solution(mixtures_by_name(named, found), scores.figures.edge.tolist(), gains),
            **scores.accuracy.with_stderr(tuple(scores.stderr().tolist())),
            gains_over="named",
            alternatives=by_name(named, values),
            alternatives_stderr=by_name(named, errors),
            notes=(self.why_simulated,),
        )

    def _valuing_table(self, strategies: Sequence[Strategy] = ()) -> Seating:
        self.check_size()
        return (_cached_simulation if are_unchanging(strategies) else _simulation)(self.rules)

    def _best_limits(self) -> Profile:
        return _simulated_limits(self.rules)

    def _with_seed(self, seed: int) -> "SimulatedEngine":
        return SimulatedEngine(self.rules, self.why_simulated, self.hands, seed)

    def _scores(self, figures: Payoffs, stderr: Array, hands: int) -> Scores:
        accuracy = Accuracy(exact=False, stderr=stderr, hands=hands, seed=self.seed)
        return Scores(figures, accuracy, self.why_simulated)

    def _deal(
        self, seat: Seat, players: Sequence[Strategy], fields: Sequence[Profile], fractions: bool
    ) -> tuple[Array, int]:
        """Return the tallies, and the number of hands for each pairing."""
        if fractions:
            raise no_fractions(self.why_simulated)
        from duel.simulation.dealing import TableDealing
        from duel.simulation.runs import runner

        job, hands = TableDealing(self.rules, seat, players, fields), self.hands
        job.dealer.check_no_gaps()
        if hands is None:
            affordable = int(float(f"{_CARDS_TO_DEAL / job.work:.1g}"))
            hands = min(max(affordable, _FEWEST_HANDS), _MOST_HANDS)
        outcome = runner.run_job(RunSettings("hands", hands, self.seed), job)
        if outcome.interrupted:
            raise KeyboardInterrupt
        return outcome.tallies, outcome.plays

    def _dealt_edges(
        self, seat: Seat, players: Sequence[Strategy], others: Sequence[Strategy]
    ) -> tuple[Floats, Floats]:
        announce(f"Dealing against {', '.join(other.name for other in others)}")
        scores = self.figures(seat, players, [(*others[:seat], players[0], *others[seat:])])
        return scores.figures.edge[:, 0], scores.stderr()[:, 0]

    def _estimator(self, share: float) -> Estimates:
        """Return what gives players' edges in a seat most precisely, with their standard errors.

        Where the seats are alike, summing one's own draws is ten times as precise as dealing them.
        """
        if not self.rules.symmetric or why_no_values(self.rules):
            return self._dealt_edges
        from duel.engines.table.simulated import SimulatedTable

        table = SimulatedTable(self.rules, share, self.seed, evenly=True)

        def summed(
            seat: Seat, players: Sequence[Strategy], others: Sequence[Strategy]
        ) -> tuple[Floats, Floats]:
            batches = replies.scores_of(table, seat, players, others).round(14) + 0.0
            return batches.mean(axis=-1), standard_error(batches)

        return summed

    def _searched(self, named: Sequence[Sequence[Strategy]]) -> NamedEquilibrium:
        estimate, start = self._estimator(_SHARE_TO_SEARCH), likely_choices(self.rules, named)
        return equilibrium_among(self.rules, lambda *asked: estimate(*asked)[0], named, start)


@lru_cache(maxsize=4)
def _simulated_limits(rules: Rules) -> Profile:
    """Return each seat's play in the equilibrium among limits, as `equilibrium_among` finds it."""
    named = [limits(rules.limits)] * rules.players
    return tuple(SimulatedEngine(rules, "")._searched(named).strategies)


def _simulation(rules: Rules) -> Seating:
    from duel.engines.table.simulated import SimulatedTable

    return SimulatedTable(rules)


_cached_simulation = lru_cache(maxsize=1)(_simulation)
