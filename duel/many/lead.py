"""Seats that see the earlier totals, with independent hands: only the lead so far matters.

See "Seats that see earlier totals" in docs/background/larger-tables.md.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.exact.showdown import BUSTED, Showdown
from duel.game.seats import FIRST, Seat
from duel.game.seen import BUST, NOTHING, Seen, visible
from duel.many.hidden import by_outcome
from duel.many.pot import LOST, Worth, over_losing, settled_by


class Lead(NamedTuple):
    """The best outcome among the earlier seats, and how many of them hold it."""

    outcome: int
    holders: int

    def after(self, outcome: int) -> "Lead":
        """Return the lead once one more seat has ended on an outcome."""
        if outcome == self.outcome:
            return Lead(outcome, self.holders + 1)
        return Lead(outcome, 1) if outcome > self.outcome else self


def leads_before(showdown: Showdown, seat: Seat) -> list[Lead]:
    """Return every lead that a seat may see. With hidden hands, it is always the first seat's."""
    if not showdown.rules.second_sees:
        seat = FIRST
    totals = range(BUSTED + 1, showdown.anything)
    return [Lead(BUSTED, seat), *(Lead(best, n + 1) for n in range(seat) for best in totals)]


def seen_of(showdown: Showdown, lead: Lead) -> Seen:
    if lead.outcome == BUSTED:
        return BUST if lead.holders else NOTHING
    return visible(showdown.rules, showdown.strength[lead.outcome])


def lead_worth(showdown: Showdown, seat: Seat, others: Sequence[Array]) -> Worth:
    """Return the worth of a seat's hands, given the others' plans as [hand, lead]."""
    rules, dtype = showdown.rules, others[0].dtype
    seats = [other for other in range(rules.players) if other != seat]
    ends = [_chances(showdown, other, plans) for other, plans in zip(seats, others, strict=True)]
    leads = leads_before(showdown, seat)
    paid = np.array([over_losing(rules, n + 1) for n in range(rules.players)], dtype=dtype)
    figures = np.tile(LOST.astype(dtype), (showdown.anything + 1, len(leads), 1))
    for own in range(showdown.anything):
        rule = settled_by(rules, showdown.strength[own])
        not_beaten: dict[Lead, list[int]] = {}  # the sights after which I hold each lead
        for sight, lead in enumerate(leads):
            if lead.outcome <= own:
                not_beaten.setdefault(lead.after(own), []).append(sight)
        for mine, met in not_beaten.items():
            for final, chance in _holding_on(mine, ends[seat:]).items():
                if rule == "draw":
                    figures[own, met] = figures[own, met[0]] + chance * paid[final - 1]
                elif mine.holders == (1 if rule == "first" else final):
                    figures[own, met] = figures[own, met[0]] + chance * paid[0]
    reached = _reached(ends[:seat])
    ending = figures[showdown.outcome[FIRST]]
    chances = np.array([reached.get(lead, 0) for lead in leads], dtype=dtype)
    return Worth(ending, np.broadcast_to(figures[BUSTED], ending.shape), chances)


def _chances(showdown: Showdown, seat: Seat, plans: Array) -> dict[Lead, Array]:
    """Return a seat's chance of each outcome, after each lead."""
    chances = by_outcome(showdown, plans)[:-1]
    chances[BUSTED] = 1 - chances.sum(axis=0)
    return dict(zip(leads_before(showdown, seat), chances.T, strict=True))


def _reached(earlier: Sequence[dict[Lead, Array]]) -> dict[Lead, float]:
    """Return the chance of each lead once these seats have played."""
    reached: dict[Lead, float] = {Lead(BUSTED, 0): 1}
    for ends in earlier:
        before, reached = reached, {}
        for lead, chance in before.items():
            for outcome in np.flatnonzero(ends[lead]).tolist():
                after = lead.after(outcome)
                reached[after] = reached.get(after, 0) + chance * ends[lead][outcome]
    return reached


def _holding_on(lead: Lead, later: Sequence[dict[Lead, Array]]) -> dict[int, float]:
    """Return the chance that no later seat beats the lead, by how many hold it in the end."""
    best = lead.outcome
    holding: dict[int, float] = {lead.holders: 1}
    for ends in later:
        before, holding = holding, {}
        for holders, chance in before.items():
            chances = ends[Lead(best, holders)]
            holding[holders + 1] = holding.get(holders + 1, 0) + chance * chances[best]
            if best != BUSTED:
                holding[holders] = holding.get(holders, 0) + chance * chances[:best].sum()
    return holding
