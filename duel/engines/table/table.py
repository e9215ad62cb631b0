"""A table of three to six players under some rules, and what strategies get at it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools
from duel.core.errors import DuelError
from duel.engines.exact.game import Showdown
from duel.engines.exact.hands import Flow, build_hands
from duel.engines.exact.listing import SHOW_LESS, check_fractions, check_table
from duel.engines.table.pooling import Pooling
from duel.engines.table.scope import ranks_busts, why_not_exact
from duel.engines.table.worth import (
    Figures,
    Lead,
    Together,
    Worth,
    hidden_worth,
    lead_worth,
    leads_before,
    seen_of,
)
from duel.game.policy import Detail, Policy, Strategy, facing
from duel.game.rules import FIRST, Rules, Seat

_KEPT = 32  # plans, and the worths of hands


class Endings(NamedTuple):
    """One figure of a seat's hands, as [hand, sight, batch]. The mean over batches estimates it.

    Exact figures have one batch. `ending` and `busting` are those of `Worth`, times `odds`.
    """

    ending: Array
    busting: Array
    odds: Array  # the chance of the sight given the hand, over `chance`; 0 if it has no figures
    chance: Array  # of each sight
    surprising: Bools  # by sight: the others never show it, so are taken to draw at random


class Seating(ABC):
    """The hands and sights of a table, and how strategies play them.

    Wherever a method takes `others`, they are the strategies of the other seats, in order.
    """

    deals: int | None = None  # of the other seats, with the `seed`, where figures are simulated
    seed: int | None = None

    def __init__(self, rules: Rules, detail: Detail, exact: bool = False) -> None:
        self.rules, self.exact = rules, exact
        self.hands = build_hands(rules, detail, with_busts=ranks_busts(rules))
        self.showdown = Showdown(rules, [self.hands])
        self._plan = lru_cache(_KEPT)(self._make_plan)

    @abstractmethod
    def endings(
        self, seat: Seat, others: Sequence[Strategy], goal: Figures, leads: Sequence[Lead]
    ) -> Endings:
        """Return the figures after some of the seat's leads, summed with the weights in `goal`."""

    def leads(self, seat: Seat) -> list[Lead]:
        """Return the seat's sights. There is just one if hands are hidden."""
        return leads_before(self.showdown, seat)

    def over_bust(self, ending: Array, busting: Array) -> Array:
        """Return what ending on each hand gains over a bust. The empty hand has the bust itself."""
        over: Array = (ending - busting) * self.hands.dealt[:, None, None]
        over[0] = busting[0]
        return over

    def plan(self, strategy: Strategy, seat: Seat) -> Array:
        """Return the chance of ending on each hand, [hand, sight], with 1 for the empty hand."""
        return self._plan(strategy, seat if self.rules.second_sees else FIRST)

    def flow(self, policy: Policy, seat: Seat) -> Flow:
        """Return where one policy goes. One that reaches a gap in its chart is refused."""
        return self._followed(policy, seat)[1]

    def stand_chances(self, policy: Policy, seat: Seat) -> Array:
        """Return the chances of standing behind `flow`, as [hand, sight]."""
        return self._followed(policy, seat)[0]

    def stand(self, policy: Policy, seat: Seat, lead: Lead) -> Array:
        """Return the chances of standing. One who does not look still takes a sure win, if last."""
        if policy.uses_seen:
            return facing(policy, lead.holders).stand(self.hands, seen_of(self.showdown, lead))
        stand = policy.stand(self.hands, seen_of(self.showdown, self.leads(FIRST)[0]))
        if seat < self.rules.players - 1 or not self.rules.second_sees:
            return stand
        wins = self.showdown.outcome[FIRST] + (self.rules.tie == "second") > lead.outcome
        return np.where(wins, 1.0, stand)

    def _summed_worth(
        self, seat: Seat, others: Sequence[Strategy], pooled: Together | None
    ) -> Worth:
        """Return the exact worth of a seat's hands. Unless `pooled`, hands are independent."""
        plans = [self.plan(other, n + (n >= seat)) for n, other in enumerate(others)]
        if self.rules.second_sees:
            return lead_worth(self.showdown, seat, plans)
        return hidden_worth(self.showdown, seat, [plan[:, 0] for plan in plans], pooled)

    def _endings_of(
        self, worth: Worth, seat: Seat, goal: Figures, leads: Sequence[Lead]
    ) -> Endings:
        columns, counted = list(map(self.leads(seat).index, leads)), np.flatnonzero(goal)
        ending, busting = (
            each[..., counted][:, columns].astype(float) @ np.array(goal)[counted, None]
            for each in worth[:2]
        )
        chance = worth.chance[columns].astype(float)
        return Endings(ending, busting, np.ones_like(ending), chance, np.zeros(len(leads), bool))

    def _make_plan(self, strategy: Strategy, seat: Seat) -> Array:
        number = Fraction if self.exact else float
        parts = [number(weight) * self._ends(policy, seat) for weight, policy in strategy.parts]
        plan: Array = np.sum(parts, axis=0)
        plan[0] = number(1)
        return plan

    def _ends(self, policy: Policy, seat: Seat) -> Array:
        flow = self.flow(policy, seat)
        return flow.stands * np.array(Fraction(1, flow.unit)) if self.exact else flow.stands

    def _followed(self, policy: Policy, seat: Seat) -> tuple[Array, Flow]:
        hands, leads = self.hands, self.leads(seat)
        stand = np.stack([self.stand(policy, seat, lead) for lead in leads], axis=1)
        gaps = np.isnan(stand) & hands.chooses[:, None]
        stand = np.where(gaps, 1.0, stand)
        flow = hands.forward(stand, self.exact)
        for hand, sight in np.argwhere(gaps)[flow.arrives[gaps] > 0][:1]:
            raise DuelError(policy.describe_gap(hands, hand, seen_of(self.showdown, leads[sight])))
        return stand, flow


class ExactTable(Seating):
    """Strategies are scored in floats, or with `exact` in Fractions."""

    def __init__(self, rules: Rules, detail: Detail = Detail.TOTAL, exact: bool = False) -> None:
        if reason := why_not_exact(rules, exact):
            raise DuelError(reason)
        super().__init__(rules, detail, exact)
        sights = len(self.leads(rules.players - 1))
        check_table(len(self.hands), sights * len(Figures._fields), "a thing seen", SHOW_LESS)
        if exact:
            draws = min(len(self.hands.levels), rules.most_cards)
            check_fractions(rules, len(self.hands), draws * rules.players, sights * rules.players)
        self._pooled = Pooling(self.hands, exact).together if rules.shared else None
        self._worth = lru_cache(rules.players)(self._summed_worth)

    def seats(self, strategies: Sequence[Strategy]) -> list[Figures]:
        """Return the figures of each seat, when each plays its own strategy."""
        return [
            self.figures(seat, [own], [*strategies[:seat], *strategies[seat + 1 :]])[0]
            for seat, own in enumerate(strategies)
        ]

    def figures(
        self, seat: Seat, players: Sequence[Strategy], others: Sequence[Strategy]
    ) -> list[Figures]:
        """Return the figures of each of some players, were they to take this seat."""
        worth = self.worth(seat, others)
        standing = self.over_bust(worth.ending, worth.busting)
        paid = (standing * worth.chance[:, None]).reshape(-1, len(Figures._fields))
        sums = np.array([self.plan(player, seat).ravel() for player in players]) @ paid
        if not self.exact:  # a chance is from 0 to 1, and exactly 0 where only rounding is left
            sums[:, 1:4] = np.where(sums[:, 1:4] < 1e-14, 0, np.minimum(sums[:, 1:4], 1))
        return [Figures(*row) for row in sums.tolist()]

    def edges(self, seat: Seat, players: Sequence[Strategy], others: Sequence[Strategy]) -> Array:
        """Return just the edges of `figures`, in floats."""
        return np.array([each.edge for each in self.figures(seat, players, others)], dtype=float)

    def worth(self, seat: Seat, others: Sequence[Strategy]) -> Worth:
        """Return what each of a seat's hands is worth. This is the costly step."""
        if len(others) != self.rules.players - 1:
            raise DuelError(
                f"The rules have {self.rules.players} players, but {len(others) + 1} are seated."
            )
        return self._worth(FIRST if self.rules.symmetric else seat, tuple(others), self._pooled)

    def endings(
        self, seat: Seat, others: Sequence[Strategy], goal: Figures, leads: Sequence[Lead]
    ) -> Endings:
        return self._endings_of(self.worth(seat, others), seat, goal, leads)
