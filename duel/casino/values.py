"""The value of every action on every hand, splits included, and of each card's removal."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.casino.rules import Rules
from duel.casino.table import (
    ACTIONS,
    ANY,
    CARDS,
    DOUBLE,
    HIT,
    KEPT,
    NO_BLACKJACK,
    SPLIT,
    STAND,
    SURRENDER,
    CasinoTable,
    Play,
)
from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.coupling import Factor, paying_blocks, ratios, sum_over_pairs, tabulate
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE

# Sums over the player's hands and the dealer's at once, for a play that is already chosen.
#
# A term is Σₐ x(a) Σ_b yᵤ(b) · R(a, b) · W(a, b) · payoff(a, b). A split is a few terms, and so is
# a whole round. See "A split is one weighted hand" in docs/background/casino-method.md.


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


def weight_grid(longest: int) -> tuple[Ints, Ints]:
    """Return the axes of a weight: copies of the card in the two hands, and cards in them."""
    counts = np.arange(2 * longest + 1)
    return counts[:, None], counts[None, :]


def played_out(
    table: CasinoTable, play: Play, dealt: Plan, actions: Ints, weights: Floats
) -> list[Term]:
    """Return what comes back, less what is bet, on two-card hands that stand, hit or double.

    The hands `dealt` must differ, and `actions` is [one of them, start]. Their chances have one
    more axis than usual, [one of them, weight, start], and each weight gets its own terms.
    """
    hands, actions = table.hands, actions[:, None]
    stood, hit, doubled = (dealt.chances * (actions == each) for each in (STAND, HIT, DOUBLE))
    bets = Plan(dealt.hands, stood + hit + 2 * doubled)
    ends = [Plan(dealt.hands, stood), _one_more_card(hands, _reached(dealt.hands, 2 * doubled))]
    # Few hands are ever hit, so following those alone is faster than `Hands.forward`.
    hitting = _reached(dealt.hands, hit)
    while len(hitting.hands):
        made, chances = _one_more_card(hands, hitting)
        stands = (play.stand[made] | ~hands.chooses[made, None])[:, None]
        ends.append(Plan(made, chances * stands))
        hitting = _reached(made, chances * ~stands)
    return [
        Term(_reached(plan.hands, plan.chances[:, number]), payoff, weight)
        for plan, payoff in ((_joined(ends), table.returned), (bets, -table.at_stake))
        for number, weight in enumerate(weights)
    ]


def _one_more_card(hands: Hands, plan: Plan) -> Plan:
    """Return the unbusted hands that one more card makes."""
    child = hands.child[plan.hands]
    parent, card = np.nonzero(child != GONE)
    held, child = plan.hands[parent], child[parent, card]
    made = np.bincount(child).nonzero()[0]
    draws = np.zeros((len(made), len(plan.hands)))
    draws[made.searchsorted(child), parent] = hands.copies_left[held, card] / hands.cards_left[held]
    rest = plan.chances.shape[1:]
    chances = draws @ plan.chances.reshape(-1, math.prod(rest))
    return Plan(made, chances.reshape(-1, *rest))


def _reached(hands: Ints, chances: Floats) -> Plan:
    """Return the plan without the hands that have no chance."""
    reached = np.flatnonzero(chances.any(axis=tuple(range(1, chances.ndim))))
    return Plan(hands[reached], chances.take(reached, axis=0))


def _joined(plans: Sequence[Plan]) -> Plan:
    hands, chances = zip(*plans, strict=True)
    return Plan(np.concatenate(hands), np.concatenate(chances))


def as_pairs(table: CasinoTable, terms: Sequence[Term], card: int) -> Pairs:
    """Return the terms as one sum. Their weights count the copies of `card`."""
    plan, hands = _joined([term.plan for term in terms]), table.hands
    outcomes, paid = [], list[Floats]()
    for before, term in zip([None, *terms], terms, strict=False):
        if not (before and before.payoff is term.payoff):  # or else they are summed together
            first_row = len(paid)
            paid.extend(table.paid(term.payoff))
        outcomes.append(table.totals(term.payoff, term.plan.hands) + first_row)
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


# The exact value of splitting, with a fixed way to play each hand (CDZ−).
#
# Cards can be dealt in any order without changing a chance. So each split hand may be valued as if
# it were played first, and the dealer next; the cards that made the other hands then come from what
# is left. See "A split is one weighted hand" in docs/background/casino-method.md.

_NEGLIGIBLE = 1e-19  # adds nothing to a float


def split_values(table: CasinoTable, play: Play, unsplit: Floats, cards: Sequence[int]) -> Floats:
    """Return the gain from splitting a pair of each card, where it is played out: [card, start].

    `unsplit` is that same gain for [action, two-card hand, start].
    """
    if table.rules.infinite:
        return np.array([_on_an_infinite_deck(table, play, unsplit, card) for card in cards])
    return np.array([_from_a_shoe(table, play, card) for card in cards])


def hands_made(
    matching: Array, cards: Array, most: float, finite: bool = True
) -> tuple[Floats, Floats]:
    """Return E₋ and E₌: the mean second cards that a split deals below `most` hands, and at it.

    Of the `cards` left, so many are `matching` the pair. Below the limit a match is split again,
    so only the other cards make a hand there; at the limit, any card does.
    """
    matching, cards = np.broadcast_arrays(matching, cards)
    below, at_limit = np.zeros((2, *cards.shape))
    reach = np.ones((1, *cards.shape))  # [matches so far, ...]: the chance, after `drawn` cards
    drawn = 0
    while len(reach) and reach.max() > _NEGLIGIBLE:
        matches = np.arange(len(reach)).reshape(-1, *[1] * cards.ndim)
        waiting = 2 + 2 * matches - drawn  # hands that still need a second card
        reach = reach * (waiting > 0)
        if len(reach) + 1 >= most:  # the last row has made the most hands
            at_limit += reach[-1] * waiting[-1]
            reach, matches = reach[:-1], matches[:-1]
        below += reach.sum(axis=0)
        match = _share(matching - matches * finite, cards - drawn * finite)
        reach, drawn = _after_a_card(reach, match), drawn + 1
    return below, at_limit


def _after_a_card(reach: Floats, match: Floats) -> Floats:
    """Return the chance of each number j of matches a card later: P(j) (1 − m) + P(j − 1) m."""
    after = np.zeros((len(reach) + 1, *reach.shape[1:]))
    after[:-1] = reach * (1 - match)
    after[1:] += reach * match
    return after


def _share(some: Array, among: Array) -> Floats:
    """Return the chance of drawing one of `some` cards from `among`; 0 if there are none."""
    share: Floats = np.maximum(some, 0) / np.maximum(np.maximum(among, some), 1)
    return share


def split_starts(table: CasinoTable, card: int) -> tuple[Ints, Floats]:
    """Return, for each second card to this one, the two-card hand that it makes and its chance."""
    hands, first = table.hands, table.upcards[CARDS.index(card)]
    return hands.child[first] - table.two.start, hands.copies_left[first] / hands.cards_left[first]


def _actions(table: CasinoTable, play: Play, card: int) -> Ints:
    """Return what a split hand of this card does first, as [second card, start]."""
    two_cards, _ = split_starts(table, card)
    actions: Ints = play.after_split[two_cards]
    return actions if card != 1 or table.rules.hit_split_aces else np.full_like(actions, STAND)


def _on_an_infinite_deck(table: CasinoTable, play: Play, unsplit: Floats, card: int) -> Floats:
    """Return a split's gain for each start: E₋ · gain(no match) + E₌ · gain(any second card)."""
    two_cards, chances = split_starts(table, card)
    chances = chances * (1 - table.wild)
    actions = _actions(table, play, card)
    gains = np.take_along_axis(unsplit[:, two_cards], actions[None], axis=0)[0]
    match = chances[card - 1]
    any_card: Floats = chances @ gains + table.wild * gains.max(axis=0)
    no_match: Floats = any_card - match * gains[card - 1]
    below, at_limit = hands_made(match, np.ones(()), table.rules.most_hands(card), finite=False)
    return below * no_match + at_limit * any_card


def _from_a_shoe(table: CasinoTable, play: Play, card: int) -> Floats:
    """Return a split's gain for each start: one weighted hand, over the chance of the pair."""
    pair, copies = float(table.dealt[table.two][table.pairs[CARDS.index(card)]]), table.hands.copies
    if not pair:
        return np.zeros(len(table.starts))
    weights = split_weights(table, card, copies[card - 1], copies.sum())
    return total(table, split_terms(table, play, card, weights), card) / pair


def split_weights(table: CasinoTable, card: int, copies: float, cards: float) -> Floats:
    """Return W for a hand whose second card differs, m (E₋ + E₌), and for one that matches, m E₌.

    m is the chance of the pair's other card. All are dealt from what the hand and dealer leave of
    a shoe with so many `cards`, and `copies` of this one.
    """
    return _split_weights(copies, cards, table.rules.most_hands(card), table.hands.longest)


@lru_cache(len(CARDS))  # most cards of a shoe have as many copies as some other
def _split_weights(copies: float, cards: float, most: float, longest: int) -> Floats:
    held, size = weight_grid(longest)
    matching, left = copies - held, cards - size
    below, at_limit = hands_made(matching - 1, left - 1, most)
    return _share(matching, left) * np.array([below + at_limit, at_limit])


def split_terms(
    table: CasinoTable, play: Play, card: int, weights: Floats, where: Floats | float = 1
) -> list[Term]:
    """Return the terms of one split hand with those two weights, times `where` for each start."""
    two_cards, second = split_starts(table, card)
    dealt = table.dealt[table.upcards[CARDS.index(card)]] * second  # [second card]
    matches = np.arange(1, 11) == card
    chances = np.stack([dealt * ~matches, dealt * matches], axis=1) * weights.any(axis=(1, 2))
    plan = Plan(two_cards + table.two.start, chances[..., None] * where)
    return played_out(table, play, plan, _actions(table, play, card), weights)


# The value of every action on every hand, with perfect play or with a given one.

_TIE = 1e-14


class Gains(NamedTuple):
    """Gains from before the peek, each multiplied by the chance of the dealer's start."""

    play: Play
    first: Array  # [action, two-card hand, start]; −inf where it is not allowed or not valued
    stand: Array  # [hand, start], for a hand that is no blackjack
    hit: Array  # [hand, start]
    by_start: Array  # [start]: each one's part of the player's edge

    @property
    def edge(self) -> float:
        return float(self.by_start.sum())


def allowed(table: CasinoTable, after_split: bool = False) -> Array:
    """Return what the rules allow, as [action, two-card hand]. A hand of 21 always stands."""
    rules, hard = table.rules, table.hands.hard[table.two]
    may = np.zeros((len(ACTIONS), len(hard)), dtype=bool)
    may[HIT] = True
    may[DOUBLE] = np.isin(hard, rules.double_totals) & (rules.das or not after_split)
    if not after_split:
        may[SPLIT, table.pairs] = rules.most_hands(2) > 1
        may[SURRENDER] = rules.surrender != "none"
    may &= ~table.natural[table.two]
    may[STAND] = True
    return may


def best_of(values: Array) -> Ints:
    """Return the place of the best along the first axis; the first, if only rounding differs."""
    best: Ints = (values >= values.max(axis=0) - _TIE).argmax(axis=0)
    return best


def evaluate(table: CasinoTable, play: Play | None = None, every_split: bool = False) -> Gains:
    """Return the gain of every action under a play; by default, under the perfect one.

    A given play's splits are valued only where it makes them, unless `every_split`.
    """
    hands, two, standing = table.hands, table.two, table.standing
    _, drawing = hands.backward(standing, None if play is None else play.stand, table.wild)
    stand, hit = standing - table.played, drawing - table.played
    first = np.full((len(ACTIONS), *stand[two].shape), -np.inf)
    first[[STAND, HIT, DOUBLE]] = stand[two], hit[two], 2 * (_one_card(table) - table.played[two])
    perfect = play is None
    if play is None:
        after_split = best_of(np.where(allowed(table, after_split=True)[..., None], first, -np.inf))
        play = Play(after_split, after_split, (stand >= hit - _TIE) | (hands.score == 21)[:, None])
    may = allowed(table)
    splits = may[SPLIT, table.pairs] & (
        perfect or every_split or (play.first[table.pairs] == SPLIT).any(axis=1)
    )
    if splits.any():
        cards = np.array(CARDS)[splits].tolist()
        first[SPLIT, table.pairs[splits]] = split_values(table, play, first, cards)
    peeked = table.chance - table.played  # the bet is lost before the hand is played
    first = np.where(may[..., None], _with_the_deal(table, first - peeked[two]), -np.inf)
    if perfect:
        play = play._replace(first=best_of(first))
    chosen = np.take_along_axis(first, play.first[None], axis=0)[0]
    return Gains(play, first, stand - peeked, hit - peeked, _over_deals(table, chosen))


@lru_cache(KEPT)
def perfect_play(table: CasinoTable) -> Gains:
    """Return the gains under perfect play. They are shared, so their arrays must not be changed."""
    return evaluate(table)


def _one_card(table: CasinoTable) -> Floats:
    """Return Σᵣ p(r) · stand(a + r) for the two-card hands. A joker is the best card."""
    hands, two = table.hands, table.two
    child = hands.child[two]
    after = table.standing[child] * (child != GONE)[..., None]  # [hand, card, start]
    plain = np.einsum("hc,hcs->hs", hands.copies_left[two], after) / hands.cards_left[two, None]
    drawn: Floats = (1 - table.wild) * plain + table.wild * after.max(axis=1)
    return drawn


def settled_by_the_deal(rules: Rules, safe: Floats, blackjack: Floats) -> tuple[Floats, Floats]:
    """Return the gain of a surrender and of a blackjack.

    `blackjack` is the chance that the dealer has one, and `safe` that the dealer does not.
    """
    surrender = -safe / 2 - blackjack / (2 if rules.surrender == "early" else 1)
    return surrender, float(rules.payout) * safe + float(rules.tied_payout) * blackjack


def _with_the_deal(table: CasinoTable, first: Array) -> Array:
    """Return the gains with what the deal settles filled in: a surrender, and a blackjack."""
    natural, safe = table.natural[table.two], table.no_blackjack[table.two]
    first[SURRENDER], paid = settled_by_the_deal(table.rules, safe, table.chance[table.two] - safe)
    first[STAND, natural] = paid[natural]
    return first


def _over_deals(table: CasinoTable, values: Floats) -> Floats:
    """Return the mean over the player's two cards for each start. Jokers take the best value."""
    no_joker: Floats = table.dealt[table.two] @ values
    if not table.wild:
        return no_joker
    with_a_second_card = values[table.hands.child[table.upcards] - table.two.start]
    one_joker: Floats = table.dealt[table.upcards] @ with_a_second_card.max(axis=1)
    two_jokers: Floats = values.max(axis=0)
    wild, plain = table.wild, 1 - table.wild
    return plain**2 * no_joker + 2 * plain * wild * one_joker + wild**2 * two_jokers


# The edge of one play with each card removed in turn, from one pass over the full shoe.
#
# A round that uses k of the N cards, j of them among the n copies of a card, has its chance
# multiplied by (n − j) / n · N / (N − k) when one copy is removed. See "Effects of removal" in
# docs/background/casino-method.md.

_ANY_CARD = 10  # for a weight that counts no card's copies


def edges_less_one(table: CasinoTable, play: Play) -> Floats:
    """Return the player's edge with one of each card, 1 to 10, removed; 0 if the shoe has none."""
    copies = table.hands.copies
    unsplit = _unsplit_terms(table, play, _per_card_left(table))
    sums = _times_copies_left(table, unsplit, _ANY_CARD)
    for card, pair in zip(CARDS, table.pairs, strict=True):
        splits = play.first[pair] == SPLIT
        if splits.any() and copies[card - 1] > 1:
            sums += _split_sums(table, play, card, splits * 1.0)
    edges: Floats = sums * copies.sum() / np.maximum(copies, 1)
    return edges


def _per_card_left(table: CasinoTable) -> Floats:
    """Return the weight 1 / (N − k)."""
    held, size = weight_grid(table.hands.longest)
    weight: Floats = np.ones(held.shape) / np.maximum(table.hands.copies.sum() - size, 1)
    return weight


def _unsplit_terms(table: CasinoTable, play: Play, weight: Floats) -> list[Term]:
    """Return the terms of a round, apart from what its splits gain."""
    hands, natural = np.arange(len(table.hands))[table.two], table.natural[table.two, None]
    dealt = np.broadcast_to(table.dealt[table.two, None], play.first.shape)
    surrenders, paid_at_once = play.first == SURRENDER, natural & (play.first == STAND)
    plays_on = Plan(hands, dealt * ~surrenders * ~paid_at_once)
    surrender, blackjack = settled_by_the_deal(table.rules, NO_BLACKJACK, ANY - NO_BLACKJACK)
    return [
        Term(Plan(hands, dealt * surrenders), surrender, weight),
        Term(Plan(hands, dealt * paid_at_once), blackjack, weight),
        Term(plays_on, table.at_stake - ANY, weight),  # lost to the peek
        *played_out(table, play, Plan(hands, plays_on.chances[:, None]), play.first, weight[None]),
    ]


def _split_sums(table: CasinoTable, play: Play, card: int, where: Floats) -> Floats:
    """Return the ten sums for the splits of a card, which are made against the starts `where`.

    W is dealt from the smaller shoe, so it differs when the card removed is the pair's own.
    """
    copies, cards = table.hands.copies[card - 1], table.hands.copies.sum()
    per_card, (held, _) = _per_card_left(table), weight_grid(table.hands.longest)
    other = split_weights(table, card, copies, cards - 1) * per_card
    own = split_weights(table, card, copies - 1, cards - 1) * per_card * (copies - held)
    sums = _times_copies_left(table, split_terms(table, play, card, other, where), card)
    sums[card - 1] = total(table, split_terms(table, play, card, own, where), card).sum()
    return sums


def _times_copies_left(table: CasinoTable, terms: list[Term], card: int) -> Floats:
    """Return ten sums of the terms, with each pair of hands multiplied by n − j for one card.

    As j is the player's copies plus the dealer's, the sums by hand on each side are enough.
    """
    plan, factors, outcome, paid = as_pairs(table, terms, card)
    dealer, hands = table.dealer, table.hands
    by_mine, by_theirs = np.zeros(len(plan.hands)), np.zeros(len(dealer.hands))
    for ending, theirs, batches in paying_blocks(outcome, paid):
        paid_plans = dealer.chances[theirs].T * paid[ending, theirs]
        for mine in batches:
            pairs = ratios(factors, mine, theirs) * (plan.chances[mine] @ paid_plans)
            by_mine[mine] = pairs.sum(axis=1)
            by_theirs[theirs] += pairs.sum(axis=0)
    used = by_mine @ hands.held[plan.hands] + by_theirs @ hands.held[dealer.hands]
    sums: Floats = by_mine.sum() * hands.copies - used
    return sums
