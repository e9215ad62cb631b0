"""What each of my hands is worth when no one sees another's hand.

Every figure is a weighted sum of the chances of a few events. See "Events" in
docs/background/larger-tables.md.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Bools
from duel.exact.hands import as_fraction
from duel.exact.showdown import BUSTED, Showdown
from duel.game.rules import Rules
from duel.game.seats import FIRST, Seat
from duel.many.pot import LOST, Figures, Worth, coefficients_from, over_losing, settled_by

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
    if not rules.natural or strengths[-1] != rules.target + 2:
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
