"""What each of a seat's hands is worth: who takes the pot, with hands hidden or totals seen."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools
from duel.engines.exact.game import BUSTED, Showdown
from duel.engines.exact.hands import as_fraction
from duel.game.hands import BUST, NOTHING, Seen, visible
from duel.game.rules import FIRST, Rules, Seat

# Who takes the pot: what a seat's figures are, given how many tie with it and none beats it.


class Figures(NamedTuple):
    """One seat's results in a hand: floats, or Fractions if the table is exact."""

    edge: Any
    win: Any  # the chance of taking the whole pot
    draw: Any  # of sharing it
    loss: Any
    mean_square: Any  # of the gain


class Worth(NamedTuple):
    """What a seat's hands are worth against the others, as [hand, sight, one of `Figures`]."""

    ending: Array  # for ending on the hand, given the sight
    busting: Array  # for a bust that is not listed, with the hand's cards gone from the deck
    chance: Array  # of each sight


LOST = np.array(Figures(-1, 0, 0, 1, 1), dtype=object)


def over_losing(rules: Rules, sharers: int) -> Array:
    """Return the figures of a seat that is one of so many to share the pot, less `LOST`."""
    gain = Fraction(rules.players, sharers) - 1
    shared: Array = np.array(Figures(gain, int(sharers == 1), int(sharers > 1), 0, gain**2)) - LOST
    return shared


def settled_by(rules: Rules, strength: float) -> str:
    """Return who wins among the best hands, if they have this strength: first, second or draw."""
    if strength == 0 and rules.bust_ends:  # the last player left has won before they could bust
        return "second"
    rule = rules.tie if strength > 0 else rules.both_bust
    return "draw" if rule == "closer" else rule


def coefficients_from(points: Sequence[Fraction]) -> Array:
    """Return what each value of a polynomial adds to each coefficient, as [point, power]."""
    rows = []
    for point in points:
        basis = np.array([Fraction(1)])
        for other in points:
            if other != point:
                basis = (np.append(0, basis) - other * np.append(basis, 0)) / (point - other)
        rows.append(basis)
    return np.array(rows)


# What each of my hands is worth when no one sees another's hand.
#
# Every figure is a weighted sum of the chances of a few events. See "Events" in
# docs/background/larger-tables.md.

Together = Callable[[Sequence[Array], Bools], Array]  # see `Pooling.together`


class Event(NamedTuple):
    """No opponent does better than an outcome. Each who ties it multiplies the chance by z."""

    outcome: int
    z: tuple[Fraction, ...]  # by opponent


Terms = list[tuple[Event, Array]]  # each event, and what its chance adds to `Figures`


def hidden_worth(
    showdown: Showdown, seat: Seat, others: Sequence[Array], pooled: Together | None
) -> Worth:
    """Return the worth of a seat's hands, given each opponent's chance of ending on each hand."""
    hands, outcome, dtype = showdown.hands[FIRST], showdown.outcome[FIRST], others[0].dtype
    ending, busting = np.tile(LOST.astype(dtype), (2, len(hands), 1))
    parts = [(ending, np.flatnonzero(outcome == own), own) for own in range(showdown.anything)]
    if not hands.with_busts:
        parts.append((busting, np.arange(len(hands)), BUSTED))
    strengths = tuple(showdown.strength.tolist())
    sums = [
        (figures, mine, _terms(showdown.rules, strengths, seat, own))
        for figures, mine, own in parts
        if len(mine)
    ]
    events = list(dict.fromkeys(event for _, _, terms in sums for event, _ in terms))
    # Opponents who do not share my deck count only by outcome, so are summed at once.
    theirs = others if pooled else [by_outcome(showdown, ends) for ends in others]
    weights, column = _distinct_weights(showdown, events, theirs, by_hand=pooled is not None)

    def cells(mine: Array, terms: Terms) -> tuple[Array, Array]:
        return mine[:, None], np.array([column[event] for event, _ in terms])

    wanted = np.zeros((len(hands), weights[0].shape[1]), dtype=bool)
    for _, mine, terms in sums:
        wanted[cells(mine, terms)] = True
    if pooled:
        chances = pooled(weights, wanted)
    else:
        chances = np.broadcast_to(math.prod(each.sum(axis=0) for each in weights), wanted.shape)
    for figures, mine, terms in sums:
        adds = np.array([added for _, added in terms], dtype=dtype)
        figures[mine] += chances[cells(mine, terms)] @ adds
    return Worth(ending[:, None], busting[:, None], np.ones(1, dtype=dtype))


def by_outcome(showdown: Showdown, ends: Array) -> Array:
    """Return plans, [hand, ...], summed by outcome. The last row is the empty hand's 1."""
    sums = np.zeros((showdown.anything + 1, *ends.shape[1:]), dtype=ends.dtype)
    np.add.at(sums, showdown.outcome[FIRST], ends)
    return sums


def _distinct_weights(
    showdown: Showdown, events: list[Event], others: Sequence[Array], by_hand: bool
) -> tuple[list[Array], dict[Event, int]]:
    """Return each opponent's plan weighed by each event, and the column that each event has.

    Events that differ only in outcomes that no one ends on have the same column. "At most this
    outcome" is "anything" less the better outcomes, so busts need no list.
    """
    outcomes, dtype = np.arange(showdown.anything + 1), others[0].dtype
    own = np.array([event.outcome for event in events])
    at_most, below = (
        np.where(outcomes[:, None] == showdown.anything, 1, -1 * (outcomes[:, None] > highest))
        * (highest >= 0)
        for highest in (own, own - 1)
    )
    outcome_of = showdown.outcome[FIRST] if by_hand else outcomes
    tables = [below + (at_most - below) * z for z in np.array([e.z for e in events], dtype).T]
    ended = [np.bincount(outcome_of, ends != 0, len(outcomes)) > 0 for ends in others]
    telling = np.vstack([table[rows] for table, rows in zip(tables, ended, strict=True)])
    first_alike: dict[tuple[float, ...], int] = {}
    alike = [first_alike.setdefault(tuple(key), n) for n, key in enumerate(telling.T.tolist())]
    kept = list(first_alike.values())
    weights = [
        table[:, kept][outcome_of] * ends[:, None]
        for table, ends in zip(tables, others, strict=True)
    ]
    return weights, dict(zip(events, np.searchsorted(kept, alike).tolist(), strict=True))


@lru_cache(4096)
def _terms(rules: Rules, strengths: tuple[float, ...], seat: Seat, own: int) -> Terms:
    """Return the terms that give the figures, less `LOST`, of a seat that ends on an outcome."""
    opponents, rule = rules.players - 1, settled_by(rules, strengths[own])
    if rule == "draw":
        terms = _by_ties(own, [over_losing(rules, 1 + ties) for ties in range(rules.players)])
    else:
        yields = ((other >= seat) == (rule == "first") for other in range(opponents))
        terms = [(Event(own, tuple(map(Fraction, yields))), over_losing(rules, 1))]
    if not rules.natural or strengths[-1] != rules.highest + 2:
        return terms
    # A lone natural changes what is paid: no one ties with mine, or just one opponent has one.
    natural, payout = len(strengths) - 1, as_fraction(rules.natural)
    gain, ties = (opponents, 0) if own == natural else (-1, 1)
    extra = np.array(Figures((payout - 1) * gain, 0, 0, 0, (payout**2 - 1) * gain**2))
    return terms + _by_ties(natural, [extra * (n == ties) for n in range(rules.players)])


def _by_ties(outcome: int, paid: list[Array]) -> Terms:
    """Return the terms that pay `paid[k]` when just k opponents tie an outcome and none beats it.

    That chance is the coefficient of z to the power k.
    """
    opponents = len(paid) - 1
    points = [Fraction(step, opponents) for step in range(len(paid))]
    adds = coefficients_from(points) @ np.array(paid)
    return [(Event(outcome, (z,) * opponents), add) for z, add in zip(points, adds, strict=True)]


# Seats that see the earlier totals, with independent hands: only the lead so far matters.
#
# See "Seats that see earlier totals" in docs/background/larger-tables.md.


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
