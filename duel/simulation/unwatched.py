"""Deals to a table where no one watches the others, so that seats may play in any order.

See "Three to six players" in docs/background/simulator.md.
"""

import numpy as np

from duel.basics.arrays import Array
from duel.simulation.compiling import compiled, inner
from duel.simulation.moves import MoveRules, Tables, count_ending
from duel.simulation.randomness import Words, one_below
from duel.simulation.teams import CERTAIN

_index = np.uint64  # numba tests a signed index for being negative, at every use
_NO_RANK = -(2**31)


@inner
def _play_out(
    rules: MoveRules,
    tables: Tables,
    part: np.uint64,
    deck: Array,
    top: int,
    laid: int,
    words: Words,
) -> tuple[int, int, Words]:
    """Play a hand from the card at `top`. Return its rank, the next top, and the generator's words.

    Cards above `laid` are already shuffled. `part` is the first of the strategy's mixture.
    """
    if tables.parts[part].share < CERTAIN:
        coin, words = one_below(words, CERTAIN)
        while coin >= tables.parts[part].share:
            part += _index(1)
    plan, hand = tables.plans[part, 0], np.uint32(0)
    while True:
        gone = 0 if rules.put_back else top
        place = _index(gone)
        if rules.put_back or top >= laid:
            below, words = one_below(words, rules.deck_size - gone)
            deck[place], deck[place + below] = deck[place + below], deck[place]
        top += 1
        hand = tables.child[_index(tables.onward[hand] + deck[place])]
        chance = tables.chance[plan + hand]
        if chance % CERTAIN:
            coin, words = one_below(words, CERTAIN)
            chance = np.uint32(coin < chance)
        if chance:
            return tables.rank[hand], top, words


@compiled
def play_unwatched(
    rules: MoveRules,
    tables: Tables,
    seat: int,
    players: Array,
    others: Array,
    deck: Array,
    hands: int,
    random: Array,
    tallies: Array,
) -> None:
    """Play `hands` hands of the others, and against each let every player take `seat`.

    `players` and `others` hold each strategy's first part. `tallies` has those of `count_ending`
    for each player. `Rules` has made sure that the deck lasts.
    """
    words = (random[0], random[1], random[2], random[3])
    for _ in range(hands):
        best, level, top = _NO_RANK, 0, 0
        for number in range(len(others)):
            rank, top, words = _play_out(rules, tables, others[number], deck, top, top, words)
            top *= rules.shared  # shuffled afresh, one deck serves as a deck for each
            level = level * (rank <= best) | (rank >= best) << (number + (number >= seat))
            best = max(best, rank)
        laid = top
        for number in range(len(players)):
            rank, end, words = _play_out(rules, tables, players[number], deck, top, laid, words)
            laid = max(laid, end)
            leaders = level * (rank <= best) | (rank >= best) << seat
            count_ending(rules, max(best, rank), leaders, tallies[number])
    random[0], random[1], random[2], random[3] = words
