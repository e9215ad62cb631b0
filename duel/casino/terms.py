"""Sums over the player's hands and the dealer's at once, for a play that is already chosen.

A term is Σₐ x(a) Σ_b yᵤ(b) · R(a, b) · W(a, b) · payoff(a, b). A split is a few terms, and so is a
whole round. See "A split is one weighted hand" in docs/background/casino-method.md.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Floats, Ints
from duel.casino.actions import DOUBLE, HIT, STAND, Play
from duel.casino.table import CasinoTable
from duel.exact.hands import Hands
from duel.exact.listing import GONE
from duel.exact.shared_deck import Factor, sum_over_pairs, tabulate


class Plan(NamedTuple):
    """x(a): the hands that some play reaches, which may repeat, and chance × bet on each."""

    hands: Ints
    chances: Floats  # [one of those hands, start]


class Term(NamedTuple):
    plan: Plan
    payoff: Floats
    weight: Floats  # W, as [copies of one card in the two hands, cards in the two hands]


class Pairs(NamedTuple):
    """Several terms as one sum over pairs of hands."""

    plan: Plan
    factors: list[Factor]  # their product is R · W
    outcome: Ints  # for each of the plan's hands: its row of `paid`
    paid: Floats  # [outcome, dealer's hand]


def weight_grid(hands: Hands, card: int) -> tuple[Ints, Ints]:
    """Return the axes of a weight: copies of the card in the two hands, and cards in them."""
    held, size = np.ogrid[: 2 * hands.held[:, card - 1].max() + 1, : 2 * hands.longest + 1]
    return held, size


def played_out(
    table: CasinoTable, play: Play, dealt: Plan, actions: Ints, weight: Floats
) -> list[Term]:
    """Return what comes back, less what is bet, on two-card hands that stand, hit or double.

    The hands `dealt` must differ, and `actions` is [one of them, start].
    """
    hands = table.hands
    stood, hit, doubled = (dealt.chances * (actions == each) for each in (STAND, HIT, DOUBLE))
    bets = _reached(dealt.hands, stood + hit + 2 * doubled)
    ends = [Plan(dealt.hands, stood), _one_more_card(hands, _reached(dealt.hands, 2 * doubled))]
    # Few hands are ever hit, so following those alone is faster than `Hands.forward`.
    hitting = _reached(dealt.hands, hit)
    while len(hitting.hands):
        made, chances = _one_more_card(hands, hitting)
        stands = play.stand[made] | ~hands.chooses[made, None]
        ends.append(Plan(made, chances * stands))
        hitting = _reached(made, chances * ~stands)
    return [
        Term(_reached(*_joined(ends)), table.returned, weight),
        Term(bets, -table.at_stake, weight),
    ]


def _one_more_card(hands: Hands, plan: Plan) -> Plan:
    """Return the unbusted hands that one more card makes."""
    parent, card = np.nonzero(hands.child[plan.hands] != GONE)
    held = plan.hands[parent]
    child = hands.child[held, card]
    made = np.flatnonzero(np.bincount(child))
    draws = np.zeros((len(made), len(plan.hands)))
    draws[made.searchsorted(child), parent] = hands.copies_left[held, card] / hands.cards_left[held]
    return Plan(made, draws @ plan.chances)


def _reached(hands: Ints, chances: Floats) -> Plan:
    """Return the plan without the hands that have no chance."""
    reached = chances.any(axis=1)
    return Plan(hands[reached], chances[reached])


def _joined(plans: Sequence[Plan]) -> Plan:
    hands, chances = zip(*plans, strict=True)
    return Plan(np.concatenate(hands), np.concatenate(chances))


def as_pairs(table: CasinoTable, terms: Sequence[Term], card: int) -> Pairs:
    """Return the terms as one sum. Their weights count the copies of `card`."""
    plan, hands = _joined([term.plan for term in terms]), table.hands
    outcomes, paid = [], list[Floats]()
    for term in terms:
        outcomes.append(table.totals(term.payoff)[term.plan.hands] + len(paid))
        paid.extend(table.paid(term.payoff))
    weights = np.array([term.weight for term in terms])

    def weighted(a: Ints, b: Ints) -> Floats:
        (term, my_held, my_size), (held, size) = a[..., None], b
        product: Floats = weights[term, my_held + held, my_size + size]
        product *= table.size_ratios[my_size, size]
        return product

    term_of = np.repeat(np.arange(len(terms)), [len(each) for each in outcomes])
    facts = np.stack([hands.held[:, card - 1], hands.size])
    mine = np.vstack([term_of, facts.take(plan.hands, axis=1)])
    factors = [Factor(each.table, each.kind_of[plan.hands]) for each in table.value_factors]
    factors.append(tabulate(weighted, mine, facts.take(table.dealer.hands, axis=1)))
    return Pairs(plan, factors, np.concatenate(outcomes), np.array(paid))


def total(table: CasinoTable, terms: Sequence[Term], card: int) -> Floats:
    """Return the sum of the terms for each start. Their weights count the copies of `card`."""
    plan, factors, outcome, paid = as_pairs(table, terms, card)
    means = sum_over_pairs(factors, outcome, paid, table.dealer.chances)
    by_start: Floats = (plan.chances * means).sum(axis=0)
    return by_start
