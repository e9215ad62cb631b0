"""Kernels that shuffle, draw and count."""

import numpy as np

from duel.casino.simulation.layout import JOKER, TAG_UNIT, GameRecord
from duel.simulation.compiling import inner
from duel.simulation.randomness import one_below

_FEW = 6  # cards shuffled at a time past the cut card
_MANY = 512  # cards drawn at a time from an infinite deck


@inner
def random_below(game: GameRecord, bound: int) -> int:
    """Return a random number from 0 to `bound` − 1."""
    random = game.random
    number, words = one_below((random[0], random[1], random[2], random[3]), bound)
    random[0], random[1], random[2], random[3] = words
    return int(number)


@inner
def shuffle(game: GameRecord) -> None:
    """Start a new shoe. Its cards are put in random order later, as they are needed."""
    if not game.infinite:
        game.dealt = game.shuffled = 0
        game.end, game.count, game.ran_out = game.size, game.fresh_count, False


@inner
def shuffle_whole(game: GameRecord) -> None:
    """Order all of a new shoe, in a way that depends on neither the play nor the cut card."""
    random, order = game.order_random, game.order
    words = (random[0], random[1], random[2], random[3])
    for place in range(game.size):
        other, words = one_below(words, game.size - place)
        other += np.uint32(place)
        order[place], order[other] = order[other], order[place]
    for place in range(game.size):
        game.cards[place] = order[place]
    random[0], random[1], random[2], random[3] = words
    game.shuffled = game.size


@inner
def needs_shuffle(game: GameRecord) -> bool:
    return bool(game.dealt >= game.cut or game.ran_out)


@inner
def _run_out(game: GameRecord) -> None:
    """Go on with the discards; or, if there are none, with another shoe like the first."""
    game.run_outs += not game.ran_out
    game.end = game.discards if game.discards else game.size
    game.dealt = game.shuffled = game.discards = game.count = 0
    game.ran_out = True
    for place in range(game.end):
        game.count -= game.weight[game.cards[place]]


@inner
def _shuffle_on(game: GameRecord) -> None:
    """Settle the next cards, by Fisher and Yates's method."""
    random, cards = game.random, game.cards
    words = (random[0], random[1], random[2], random[3])
    if game.infinite:
        for place in range(_MANY):
            other, words = one_below(words, game.size)
            cards[place] = game.pack[other]
        game.dealt, game.shuffled = 0, _MANY
    else:
        if game.dealt == game.end:
            _run_out(game)
        end = game.end
        game.shuffled = min(max(game.cut, game.dealt) + _FEW, end)
        for place in range(game.dealt, game.shuffled):
            other, words = one_below(words, end - place)
            other += np.uint32(place)
            cards[place], cards[other] = cards[other], cards[place]
    random[0], random[1], random[2], random[3] = words


@inner
def draw(game: GameRecord) -> int:
    """Return the next card, and count it."""
    if game.dealt == game.shuffled:
        _shuffle_on(game)
    card: int = game.cards[game.dealt]
    game.dealt += 1
    game.count += game.weight[card]
    return card


@inner
def draw_for_dealer(game: GameRecord) -> int:
    """Return the next card that is not a joker."""
    while True:
        card = draw(game)
        if card != JOKER:
            return card


@inner
def true_count(game: GameRecord, hole_unseen: bool) -> float:
    """Return the count per 52 unseen cards, 0 if there are none; or else the running count."""
    unseen = np.int64(game.end) - np.int64(game.dealt) + hole_unseen
    count = game.count - hole_unseen * game.weight[game.hole]
    if game.running:
        return float((count + game.pivot) / TAG_UNIT)
    return float(count / (max(unseen, np.int64(1)) * TAG_UNIT))
