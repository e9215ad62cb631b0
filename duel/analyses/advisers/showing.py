"""From what someone says that they saw to the first player's hands that look like it."""

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.exact.plans import Plans
from duel.game.cards import Cards
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat, other_seat
from duel.game.seen import BUST, SEEN_FORMS, Seen, shows_size
from duel.messages import setting


def showing_hands(game: Game, seen: Seen) -> tuple[Array, int]:
    """Which hands of the first player look like that, and the sight that they make."""
    first: Hands = game.hands[FIRST]
    shows = first.possible.copy()
    if seen.bust is not None:
        shows &= (first.score > game.rules.target) == seen.bust
    if seen.total is not None:
        shows &= first.score == seen.total
    if seen.size is not None and shows_size(game.rules):
        shows &= first.size == seen.size
    if seen.cards is not None and first.counts is not None:
        shows &= np.arange(len(first)) == first.index_of(seen.cards)
    elif seen.cards is not None:
        shows &= _can_be_dealt(seen.cards, game.rules)
    sights = sorted(set(game.sight_of[shows].tolist()))
    if not sights:
        raise DuelError(f"No finished hand looks like that: {seen}.", field="seen")
    if len(sights) > 1:
        raise DuelError(
            f"The second seat sees {' and '.join(game.rules.second_sees)}: say all that was seen.",
            field="seen",
            hint=[
                "For example: " + setting("seen", str(game.sights[sights[0]])) + ".",
                f"The forms are {SEEN_FORMS}.",
            ],
        )
    return shows, sights[0]


def still_in_play(game: Game, seat: Seat, opponent: Plans) -> Plans:
    """The opponent's plans, less the busts that end the hand before this seat has a choice."""
    rules, theirs = game.rules, game.hands[other_seat(seat)]
    if not rules.bust_ends or (seat == SECOND and BUST in game.sights):  # a sight tells it already
        return opponent
    declared = (theirs.hard > rules.target) & (seat == SECOND or theirs.size == rules.start_cards)
    return opponent._replace(ends=opponent.ends * ~declared[:, None])


def _can_be_dealt(cards: Cards, rules: Rules) -> bool:
    """Whether a hand can end on these cards: no card is drawn after a bust."""
    drawn = rules.start_cards < len(cards) <= rules.most_cards
    return len(cards) == rules.start_cards or (drawn and sum(cards) - max(cards) <= rules.target)
