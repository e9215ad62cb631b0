"""Questions about a game that has been asked about before."""

import duel
from benchmarks import Case, command

ADVISE = command("advise 10,6 --rules chat-bot")


def advise(cards: str) -> object:
    return duel.advise(cards, rules=duel.load_rules("chat-bot"))


CASES = [
    Case("advise from the cache v matrix", ADVISE, 1.3, against=command("matrix"), from_cache=True),
    Case("a second hand, same process", lambda: advise("9 7"), 1, after=lambda: advise("10 6")),
]
