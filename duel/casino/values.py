"""The value of every action on every hand, with perfect play or with a given one."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.casino.actions import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER, Play
from duel.casino.rules import Rules
from duel.casino.shoe import CARDS
from duel.casino.splits import split_values
from duel.casino.table import KEPT, CasinoTable
from duel.exact.listing import GONE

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
