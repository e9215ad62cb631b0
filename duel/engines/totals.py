"""A total stands for several hands: which they are, and where their cards change the advice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Array, Bools
from duel.errors import DuelError
from duel.exact.hands import Hands
from duel.exact.listing import GONE
from duel.game.cards import Cards, card_names
from duel.game.holding import Total

_MOST_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class OtherPlay:
    """A hand that does better by leaving the advice for its total."""

    cards: Cards  # smallest first
    action: str
    gain: float  # over following that advice, for a stake of 1
    share: float  # of the times that the total comes up


def making(total: Total, hands: Hands) -> Bools:
    """Which hands make a total. Unless it is said to be soft, it is hard if any such hand is."""
    scoring = hands.possible & (hands.score == total.score)
    for soft in (False, True) if total.soft is None else (total.soft,):
        found: Bools = scoring & ((hands.high_aces > 0) == soft)
        if found.any():
            return found
    raise DuelError(f"No hand makes {total} under these rules.", field="cards")


def other_plays(hands: Hands, actions: Array, gains: Array, shares: Array) -> tuple[OtherPlay, ...]:
    """The hands that have a gain from an action of their own, those worth the most first."""
    places = np.flatnonzero(gains > 1e-12).tolist()
    cards = cards_of_each(hands) if places else []
    plays = (
        OtherPlay(
            cards=cards[at], action=str(actions[at]), gain=float(gains[at]), share=float(shares[at])
        )
        for at in places
    )
    return tuple(sorted(plays, key=lambda play: (-play.share * play.gain, len(play.cards))))


def cards_matter(plays: Sequence[OtherPlay], aces: bool = True, exact: bool = True) -> str:
    """A sentence on whether knowing the cards would change the advice."""
    if not plays:
        if not exact:
            return "No cards that make this total clearly call for the other choice."
        return "The advice is the same whichever cards make this total."
    named: dict[str, list[str]] = {}
    for play in plays[:_MOST_NAMED]:
        named.setdefault(play.action, []).append(card_names(play.cards, aces).replace(" ", "-"))
    ways = "; ".join(f"{action} on {' or '.join(hands)}" for action, hands in named.items())
    if (more := len(plays) - _MOST_NAMED) > 0:
        ways += f", and {more:,} more {'hands differ' if more > 1 else 'hand differs'}"
    share = sum(play.share for play in plays)
    often = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    answer = "an exact answer" if exact else "advice on them"
    return f"The cards matter {often} of the time: {ways}. Give your cards for {answer}."


def cards_of_each(hands: Hands) -> list[Cards]:
    """Each hand's cards; for a graph of totals, the fewest cards that make it."""
    if hands.counts is not None:
        return hands.cards
    found: dict[int, Cards] = {0: ()}
    queue = [0]
    for hand in queue:
        for card, child in zip(hands.rules.cards, hands.child[hand].tolist(), strict=True):
            if child != GONE and child not in found:
                found[child] = tuple(sorted((*found[hand], card)))
                queue.append(child)
    return [found.get(hand, ()) for hand in range(len(hands))]
