"""Best replies, and the game over all strategies."""

import duel
from benchmarks import BARE_IMPORTS, Case, command

PAIRS = [f"{hard}/{soft}" for hard in range(12, 22) for soft in range(12, 22)]
CHAT_BOT_31 = duel.Rules(second_sees=("bust", "count"), target=31)
ADVISE = command("advise 10,6 --against 17")

CASES = [
    Case("best reply", lambda: duel.respond("17"), 0.4),
    Case("standard game solved outright", lambda: duel.equilibrium(over="all"), 3),
    Case("chat-bot at 31 solved", lambda: duel.equilibrium(rules=CHAT_BOT_31, over="all"), 1000),
    Case("100 x 100 hard/soft matrix", lambda: duel.matrix(PAIRS), 3),
    Case("duel advise v bare imports", ADVISE, 1.5, against=BARE_IMPORTS, megabytes=150),
]
