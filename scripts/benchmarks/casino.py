"""Casino blackjack, exactly."""

import duel
from benchmarks import Case, Work, command
from benchmarks.shoe import RAMP


def house_edge(decks: int) -> Work:
    return lambda: duel.casino.edge(rules=duel.casino.Rules(decks=decks))


CASES = [
    Case("house edge, six decks", house_edge(6), 1.2, megabytes=500),
    Case("house edge, one deck", house_edge(1), 0.6, megabytes=500),
    Case("effects of removal, six decks", lambda: duel.casino.removal(), 8),
    Case("edge by tens, six decks", lambda: duel.casino.removal().tens, 55),
    Case("indices, six decks", lambda: duel.casino.indices(), 600),
    Case("money, ramp and 18 indices", command(f"casino money --ramp {RAMP} --indices 18"), 100),
]
