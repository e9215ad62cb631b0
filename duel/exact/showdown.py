"""Who wins: each finished hand has an outcome, and a payoff is a table of outcome by outcome."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Bools, Ints
from duel.exact.hands import Hands, is_natural
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat, other_seat

BUSTED = 0  # the outcome of a bust that is not listed


def over_bust(paid: Array, bust: Array) -> Array:
    """Return payoffs, [one player's outcome, ...], in a form that needs no list of their busts.

    Each row becomes what it gains over `bust`, and a last row is `bust` itself. Pay that row to
    what the player holds before drawing, which is certain, and the mean is the same.
    """
    return np.vstack([paid - bust, bust])


def _strength(hands: Hands) -> Array:
    """Return a number for each hand that is higher for a better one, and at most 0 for a bust."""
    rules = hands.rules
    strength = np.where(hands.size == rules.charlie, rules.target + 1, hands.score)
    strength[is_natural(rules, hands.score, hands.size)] = rules.target + 2
    bust = (rules.target - hands.hard) * (rules.both_bust == "closer")
    if rules.bust_ends:  # the later a bust comes, the better; those in the deal come together
        drawn = hands.size - rules.most_cards if rules.turns == "alternate" else 0
        bust = np.where(hands.size > rules.start_cards, drawn, bust - rules.most_cards)
    return np.where(hands.hard > rules.target, bust, strength)


class Standing(NamedTuple):
    """What standing on each of a seat's hands can come to. An impossible hand has neither."""

    lost: Bools  # a certain loss, where a draw is allowed and can be no worse
    alive: Bools  # some hand that the other player may hold does not beat it


class Showdown:
    """Tables are [the first player's outcome, the second's], from the first player's side.

    Outcomes are numbered from the worst. One more number, `anything`, stands for the empty hand,
    which carries the busts that are not listed: see `over_bust`.
    """

    def __init__(self, rules: Rules, hands: Sequence[Hands]) -> None:
        self.rules = rules
        self.hands = hands
        strengths = [_strength(held) for held in hands]
        finished = [strength[held.dealt] for strength, held in zip(strengths, hands, strict=True)]
        # np.unique would import numpy.ma, which costs more than the whole matrix.
        self.strength = np.array(sorted({0}.union(*(each.tolist() for each in finished))))
        self.anything = len(self.strength)
        self.outcome = tuple(  # for each seat, the outcome of each hand
            np.where(held.dealt, self.strength.searchsorted(strength), self.anything)
            for strength, held in zip(strengths, hands, strict=True)
        )

    @cached_property
    def result(self) -> Ints:
        """1 for a win, 0 for a draw, −1 for a loss."""
        first, second = self.strength[:, None], self.strength[None, :]
        winner = {"first": 1, "second": -1}
        level = np.where(
            first > 0, winner.get(self.rules.tie, 0), winner.get(self.rules.both_bust, 0)
        )
        if self.rules.bust_ends:  # of two busts on the same turn, the first player's comes first
            level = np.where((first <= 0) & (first > -self.rules.most_cards), -1, level)
        return np.where(first == second, level, np.where(first > second, 1, -1))

    @cached_property
    def natural(self) -> Bools:
        """Whether just one of the two has a natural."""
        has: Bools = self.strength == self.rules.target + 2
        return has[:, None] ^ has[None, :]

    def gain(self, seat: Seat) -> Array:
        """Return the table of what this seat is paid."""
        to_first: Array = self.result * np.where(self.natural, self.rules.natural or 1, 1)
        return to_first if seat == FIRST else -to_first

    def wins(self, seat: Seat) -> Ints:
        """Return the table that is 1 where this seat wins, and 0 elsewhere."""
        return np.where(self.result == (1 if seat == FIRST else -1), 1, 0)

    def standing(self, seat: Seat, theirs: Ints) -> Standing:
        """Return where standing is a certain loss, if the other player ends on one of `theirs`.

        It is certain if each of those hands that the deck holds beside this seat's beats it. A bust
        counts among them, unless the rules would have declared it.
        """
        rules, other = self.rules, other_seat(seat)
        mine, others = self.hands[seat], self.hands[other]
        if rules.bust_ends:
            theirs = theirs[others.hard[theirs] <= rules.target]
        outcomes, outcome_of = np.unique(self.outcome[other][theirs], return_inverse=True)
        choices = np.flatnonzero(mine.chooses & (mine.score < rules.target))
        beaten = self.wins(other).swapaxes(0, seat)[self.outcome[seat][choices, None], outcomes] > 0
        lost, alive = np.zeros((2, len(mine)), dtype=bool)
        waiting = np.arange(len(choices))
        # From their worst hand up, so that the first one that fits beside a hand decides.
        for place in np.argsort(outcome_of, kind="stable").tolist():
            fits = np.ones(len(waiting), dtype=bool)
            if rules.shared and len(outcomes) > 1:
                room = others.copies - others.held[theirs[place]]
                fits = (mine.held[choices[waiting]] <= room).all(axis=1)
            decided, waiting = waiting[fits], waiting[~fits]
            lost[choices[decided]] = beaten[decided, outcome_of[place]]
            alive[choices[decided]] = ~beaten[decided, outcome_of[place]]
            if not len(waiting):
                break
        return Standing(lost, alive)

    def lowest_limits(self, seat: Seat, theirs: Ints) -> Ints:
        """Return the lowest hard and soft limits, in steps, that stand on no total that is lost."""
        hands, (lost, alive) = self.hands[seat], self.standing(seat, theirs)
        totals, soft = hands.in_steps(hands.score), hands.high_aces > 0
        hopeless = (
            np.setdiff1d(totals[lost & kind], totals[alive & kind]) for kind in (~soft, soft)
        )
        return np.array([each.max(initial=-1) + 1 for each in hopeless])

    def over_bust(self, table: Array, seat: Seat) -> Array:
        """Return the table with this seat's unlisted busts carried by its empty hand."""
        own = table.swapaxes(0, seat)
        unlisted = own[BUSTED] * (not self.hands[seat].with_busts)
        return over_bust(own, unlisted).swapaxes(0, seat)

    def in_full(self, table: Array, seat: Seat) -> Array:
        """Return the table as it is, with nothing paid to this seat's empty hand."""
        return np.pad(table, [(0, seat == FIRST), (0, seat == SECOND)])
