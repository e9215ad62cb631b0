"""A table: the dealer as a limit-17 plan, and what each of the player's hands is worth against it.

Arrays are [hand, start], where a start is what the dealer shows: an upcard, or both cards in
Double Exposure. Every figure is a mean given the hand, multiplied by the chance of that start, so
no step needs to condition on it. See docs/background/casino-method.md.
"""

import math
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from duel.casino.rules import JOKERS, Rules
from duel.core.arrays import Array, Floats, Ints
from duel.core.errors import DuelError
from duel.core.messages import command, note, setting
from duel.engines.exact.coupling import Factor, size_ratios, sum_over_pairs, value_factors
from duel.engines.exact.game import over_bust
from duel.engines.exact.hands import Hands, build_hands
from duel.game.cards import Points, card_names
from duel.game.hands import NOTHING
from duel.game.rules import Rules as DuelRules
from duel.game.strategies import Limit

# The duel's graph of hands, dealt from a casino shoe.

CARDS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)  # in the order of a chart
# Splits past this many hands are too rare to use up a shoe, unless their card is very common.
_HANDS_ALLOWED_FOR = 8
_COMMON = 0.45


def shoe_hands(rules: Rules) -> Hands:
    """Return every unbusted hand, with all cards and pairs, even those that the shoe has lost."""
    listed: dict[Points, int] = {value: max(copies, 2) for value, copies in rules.shoe.items()}
    graph = build_hands(DuelRules(cards=listed, decks="inf" if rules.infinite else 1))
    return dealt_from(graph, np.array(list(rules.shoe.values())))


def dealt_from(hands: Hands, copies: Array) -> Hands:
    """Return the same hands from another shoe, whose copies of 1 to 10 need not be whole."""
    return replace(hands, copies=copies)


def check_finishes(rules: Rules, copies: Array) -> None:
    """Refuse a shoe that a round could use up.

    A hand takes at most 20 points and one more card, and the dealer can want a card on 16.
    """
    values = np.flatnonzero(copies > 0) + 1
    points = float(copies @ np.arange(1, 11))
    most = np.where(copies > _COMMON * copies.sum(), np.inf, _HANDS_ALLOWED_FOR)
    splits = (min(rules.most_hands(int(v)), math.floor(copies[v - 1]), most[v - 1]) for v in values)
    hands = int(max([1, *splits]))
    needed = 17 + hands * (20 + values.max(initial=1))
    if not rules.infinite and points < needed:
        split = f" that is split to {hands} hands" if hands > 1 else ""
        raise DuelError(
            f"The shoe is too small to be sure of finishing a round{split}. With aces as 1, its "
            f"{copies.sum():.0f} cards total {points:.0f}, and a round can take {needed}.",
            field="removed" if rules.removed else "decks",
            hint=[
                "Remove fewer cards." if rules.removed else "Raise " + setting("decks") + ".",
                "Lower " + setting("split_hands") + "." if split else "",
            ],
        )


# What a player may do, and a way of playing as arrays over a table's hands.

ACTIONS = ("stand", "hit", "double", "split", "surrender")  # in the order that settles ties
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(ACTIONS))


class Play(NamedTuple):
    """What to do with every hand at a table. It holds only actions that the rules allow."""

    first: Array  # [two-card hand, start] → action
    after_split: Array  # [two-card hand, start] → stand, hit or double
    stand: Array  # [hand, start]: whether to stand, once it has drawn


KEPT = 4  # tables, and what was found on them; each takes about 10 MB

DEALER_ENDS = ("17", "18", "19", "20", "21", "blackjack", "bust")
BLACKJACK, BUST = 5, 6
_UNFINISHED = len(DEALER_ENDS)  # the row that `over_bust` adds

# Payoffs are [the player's total: 16 or less, then 17 to 21; how the dealer ends].
_MINE, _THEIRS = np.ogrid[16:22, 17:24]
WINS: Floats = ((_THEIRS < _MINE) | (_THEIRS == 17 + BUST)) * 1.0
TIES: Floats = (_THEIRS == _MINE) * 1.0
ANY = np.ones((1, len(DEALER_ENDS)))
NO_BLACKJACK: Floats = ANY * (np.arange(len(DEALER_ENDS)) != BLACKJACK)


class DealerPlan(NamedTuple):
    """The dealer's unbusted final hands from 17 up, and then the starts, which carry the busts."""

    hands: Ints
    ends: Ints  # for each of those hands: its place in DEALER_ENDS, or _UNFINISHED
    chances: Floats  # [one of those hands, start]: yᵤ(b), alone with the shoe


def exact_rules(rules: Rules) -> tuple[Rules, tuple[str, ...]]:
    """Return the rules that exact figures are for, and a note if they leave the decks open.

    Joker blackjack is exact only for an infinite deck, so any shoe that is asked for is refused.
    """
    if not rules.jokers or rules.infinite:
        return rules, ()
    text = "Joker blackjack is exact for an infinite deck only"
    simulate = "For the edge of a real shoe, use " + command("casino simulate", penetration=0) + "."
    if rules.removed:
        raise DuelError(f"{text}, so no card can be removed.", field="removed", hint=simulate)
    if rules.states_decks:
        hints = [
            "Use " + setting("decks", "inf") + ".",
            simulate,
            "For what it is worth in money, use " + command("casino money") + ".",
        ]
        raise DuelError(f"{text}.", field="decks", hint=hints)
    infinite = note(
        "These Joker figures are for an infinite deck.",
        "For a real shoe, use " + command("casino simulate") + ".",
    )
    return replace(rules, decks="inf"), (infinite,)


class CasinoTable:
    """The player's hands and the dealer's plan. `hands` may be `dealt_from` another shoe."""

    def __init__(self, rules: Rules, hands: Hands | None = None) -> None:
        self.rules = rules
        self.hands = hands = hands or shoe_hands(rules)
        check_finishes(rules, hands.copies)
        self.wild = JOKERS / (52 + JOKERS) * rules.jokers  # the chance that a card is a joker
        self.two = hands.levels[2]  # the two-card hands
        # The chance of being dealt each hand of up to two cards.
        self.dealt: Floats = hands.forward(np.ones((len(hands), 1))).arrives[: self.two.stop, 0]
        self.natural = (hands.size == 2) & (hands.score == 21)
        values = np.array(CARDS) - 1
        self.upcards = hands.child[0, values]  # the one-card hands, in a chart's order
        self.pairs = hands.child[self.upcards, values] - self.two.start  # among the two-card hands
        self.starts = np.arange(len(hands))[self.two] if rules.exposed else self.upcards
        self.dealer_stands = Limit(17, 17 + rules.h17).stand(hands, NOTHING)
        self.end_of = np.where(self.natural, BLACKJACK, hands.score - 17)  # if the dealer stands

    @cached_property
    def dealer(self) -> DealerPlan:
        """yᵤ(b): the chance that the dealer shows the start u and ends on the hand b."""
        shows = (np.arange(len(self.dealt))[:, None] == self.starts) * self.dealt[:, None]
        stand = np.broadcast_to(self.dealer_stands[:, None], (len(self.hands), len(self.starts)))
        plan = self.hands.forward(stand, start=shows).stands
        finals = np.flatnonzero(plan.any(axis=1))
        finals = finals[np.argsort(self.end_of[finals], kind="stable")]
        return DealerPlan(
            hands=np.concatenate([finals, self.starts]),
            ends=np.concatenate([self.end_of[finals], np.full(len(self.starts), _UNFINISHED)]),
            chances=np.asfortranarray(np.vstack([plan[finals], shows[self.starts]])),
        )

    def mean(self, payoff: Floats) -> Floats:
        """Return Σ_b yᵤ(b) · R(a, b) · payoff(a, b) for all hands a: [hand, start]."""
        total, paid = self.totals(payoff, slice(None)), self.paid(payoff)
        if self.rules.infinite:
            by_total: Floats = paid @ self.dealer.chances
            return by_total.take(total, axis=0)
        size = self.hands.size
        by_size = Factor(self.size_ratios.take(size[self.dealer.hands], axis=1), size)
        return sum_over_pairs([*self.value_factors, by_size], total, paid, self.dealer.chances)

    def totals(self, payoff: Floats, hands: Ints | slice) -> Ints:
        """Return the row of a payoff for each of these hands."""
        rows: Ints = np.minimum(np.maximum(self.hands.score[hands] - 16, 0), len(payoff) - 1)
        return rows

    def paid(self, payoff: Floats) -> Floats:
        """Return a payoff as [the player's total, dealer's hand], with the busts on the starts."""
        by_end: Floats = over_bust(payoff.T, payoff[:, BUST]).T
        return by_end.take(self.dealer.ends, axis=1)

    @cached_property
    def value_factors(self) -> list[Factor]:
        """The part of R that depends on the cards held, for every hand and the dealer's."""
        held = self.hands.held
        return value_factors(self.hands.copies, held, held[self.dealer.hands])

    @cached_property
    def size_ratios(self) -> Floats:
        """The part of R that depends on the numbers of cards, as [the player's, the dealer's]."""
        return size_ratios(self.hands.copies.sum(), self.hands.longest)

    @cached_property
    def chance(self) -> Floats:
        """The chance of each start, given each hand."""
        return self.mean(ANY)

    @cached_property
    def no_blackjack(self) -> Floats:
        """The chance of each start with no dealer's blackjack, given each hand."""
        return self.mean(NO_BLACKJACK)

    @property
    def at_stake(self) -> Floats:
        """The payoff that is 1 when a bet is played out; a peek may end the round before that."""
        return NO_BLACKJACK if self.rules.peek else ANY

    @property
    def played(self) -> Floats:
        """The chance of each start and of playing on: what to divide by for a figure to show."""
        return self.no_blackjack if self.rules.peek else self.chance

    @property
    def returned(self) -> Floats:
        """The payoff of what a bet of 1 brings back: 2 for a win and 1 for a push."""
        return 2 * WINS if self.rules.exposed else 2 * WINS + TIES

    @cached_property
    def standing(self) -> Floats:
        """What a bet of 1 brings back on standing."""
        return self.mean(self.returned)

    @cached_property
    def columns(self) -> tuple[tuple[str, ...], Ints]:
        """The columns of a chart, and the one that each start belongs to."""
        names = column_names(self.rules)
        if not self.rules.exposed:
            return names, np.arange(len(names))
        soft, score = self.hands.high_aces[self.starts], self.hands.score[self.starts]
        # A blackjack leaves nothing to decide, so any column will do for it.
        shown = (
            f"{'soft' if s else 'hard'} {min(t, 20)}" for s, t in zip(soft, score, strict=True)
        )
        return names, np.array([names.index(name) for name in shown])


@lru_cache(KEPT)
def table_of(rules: Rules) -> CasinoTable:
    """Return the table for these rules. It is shared, so that later questions reuse its sums."""
    return CasinoTable(rules)


def column_names(rules: Rules) -> tuple[str, ...]:
    """Return a chart's column headings: the upcards, or the dealer's totals if both cards show."""
    if rules.exposed:
        return (*(f"hard {t}" for t in range(4, 21)), *(f"soft {t}" for t in range(12, 21)))
    return tuple(card_names(CARDS).split())
