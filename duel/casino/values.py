"""The value of every action on every hand, with perfect play or with a given one."""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.casino.actions import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER, Play
from duel.casino.shoe import CARDS
from duel.casino.splits import split_values
from duel.casino.table import CasinoTable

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
    """[action, two-card hand]. A hand of 21 always stands."""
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


def best_of(values: Array) -> Array:
    """The best along the first axis; the earliest, where only rounding tells them apart."""
    return np.asarray((values >= values.max(axis=0) - _TIE).argmax(axis=0))


def evaluate(table: CasinoTable, play: Play | None = None, every_split: bool = False) -> Gains:
    """Value a play, or find the perfect one. A given play's splits are valued only where it makes
    them, unless `every_split`."""
    hands, two, standing = table.hands, table.two, table.standing
    _, drawing = hands.backward(standing, None if play is None else play.stand, table.wild)
    _, one_card = hands.backward(standing, np.ones(standing.shape, dtype=bool), table.wild)
    stand, hit = standing - table.played, drawing - table.played
    first = np.full((len(ACTIONS), *stand[two].shape), -np.inf)
    first[[STAND, HIT, DOUBLE]] = stand[two], hit[two], 2 * (one_card[two] - table.played[two])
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


def _with_the_deal(table: CasinoTable, first: Array) -> Array:
    """Fill in what is settled on the deal: a surrender, and the player's blackjack."""
    rules, natural = table.rules, table.natural[table.two]
    safe = table.no_blackjack[table.two]
    blackjack = table.chance[table.two] - safe
    first[SURRENDER] = -safe / 2 - blackjack / (2 if rules.surrender == "early" else 1)
    first[STAND, natural] = (float(rules.payout) * safe + float(rules.tied_payout) * blackjack)[
        natural
    ]
    return first


def _over_deals(table: CasinoTable, values: Array) -> Array:
    """The mean over the player's two cards. Jokers are named for the best value."""
    mean = table.dealt[table.two] @ values
    if not table.wild:
        return np.asarray(mean)
    one_joker = table.dealt[table.upcards] @ values[
        table.hands.child[table.upcards] - table.two.start
    ].max(axis=1)
    wild, plain = table.wild, 1 - table.wild
    return np.asarray(plain**2 * mean + 2 * plain * wild * one_joker + wild**2 * values.max(axis=0))
