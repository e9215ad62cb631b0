"""What a user of a release does: the files that they write, their commands and their Python.

Each question has the tolerance that its method supports on any machine.
"""

EXACT = 1e-9  # sums in floats, and seeded dealing
FITTED = 1e-3  # a search that stops near the peak, and a weighted sample around it
BOUNDED = 2e-4  # two searches that each stop within the default gap of the value
SHAPE = None  # one of many right answers, so only its keys and their types are pinned

_CASINO_ROWS = (
    *((f"hard {total}", "HS"[total >= 17]) for total in range(4, 22)),
    *((f"soft {total}", "HS"[total >= 17]) for total in range(12, 22)),
    *((f"pair {card}", "HS"[card in ("9", "10")]) for card in [*map(str, range(2, 11)), "A"]),
)
FILES = {
    "hands.csv": "player,cards\n" + "Sam,10 7\nSam,9 3 K\nSam,A 5 Q 4\nSam,10 6\nSam,5 4 9\n" * 8,
    "two.csv": "player,total\n" + "Sam,17\nAl,19\nSam,bust\nAl,20\n" * 3,
    "table.csv": ",left,right\nup,3,-1\ndown,-2,4\n",
    "mine.csv": "limit,16,17,18\n16,,-6253,-5085\n17,,,-8120\n",
    "friend.csv": "hand,stand\nhard 4..15,0\nhard 16,0.5\nhard 17..21,1\nsoft 12..18,0\n"
    "soft 19..21,1\n",
    "dealer.csv": "hand,2,3,4,5,6,7,8,9,10,A\n"
    + "".join(f"{hand}{f',{code}' * 10}\n" for hand, code in _CASINO_ROWS),
    "indices.txt": "Insurance +3\n16 v 10: 0\nT,T vs 5 split at +5\n13 v 2 hit below -1\n",
    "small.toml": 'cards = { "1..7" = 1 }\nace_bonus = 0\ntarget = 9\nstart_cards = 1\n'
    'face_down = 1\nturns = "alternate"\n',
    "short.toml": 'cards = { "1..6" = 3 }\nace_bonus = 0\ntarget = 8\nstart_cards = 1\n',
}
TYPED = "h\ns\ns\nh\nh\n" + "s\n" * 20  # the answers that `play` and `drill` read

# A command → its tolerance, or a table of them by key, in which "" stands for all other keys.
COMMANDS = {
    "matrix": EXACT,
    "matrix 16 17/19 mix:16=0.3,17=0.7 slip:17,0.05 --against friend.csv --fractions": EXACT,
    "matrix 17 --against 14..16 --first-to 10": EXACT,
    "equilibrium --tie second --fractions": EXACT,
    "equilibrium --over soft --decks inf": EXACT,
    "equilibrium --over all": EXACT,
    "equilibrium --over all --rules wheel": EXACT,
    "equilibrium --matrix table.csv --fractions": EXACT,
    "outcomes 17 --seat second --against 16 --second-sees total": EXACT,
    "tournament --seed 1 --hands 1e5": EXACT,
    "tournament 17 feel:17,1 mix:16=1,18=1 --second-sees bust,count --hands 3e5 --seed 2": EXACT,
    "tournament 55 60 --rules dice --precision 2e-3 --seed 3": EXACT,
    "tournament 17 18 --rules eleven-cards --hands 1e5 --seed 4": EXACT,
    "respond feel:17,1 --maximize wins": EXACT,
    "advise A,7 --against 17": EXACT,
    "advise soft 18 --against 17": EXACT,
    "advise 10,6 --against 17 --second-sees count --seen '3 cards'": EXACT,
    "values --rules eleven-cards --against 17": EXACT,
    "rank 15..18 --weight 15=3 --seat second": EXACT,
    "rank 15..18 --evolve": {"": EXACT, "evolution": SHAPE},
    "rules": EXACT,
    "rules ochko": EXACT,
    "compare wheel eleven-cards": EXACT,
    "compare short.toml --target 7..8": EXACT,
    "fit hands.csv": FITTED,
    "fit two.csv --decks inf": FITTED,
    "check mine.csv --hands 100000": EXACT,
    "play --against feel:17,1 --hands 6 --seed 1": EXACT,
    "play --against mix:16=1,18=1 --hands 6 --seed 2 --seat second --second-sees total": EXACT,
    "play --against 17 --hands 6 --seed 3 --decks inf --second-sees bust": EXACT,
    "report page.html 16..18 --hands 1e4 --seed 1": EXACT,
    "export optimal --out bot.py": EXACT,
    "export 17/19 --loses 5% --seat second --out bot.js": 1e-5,  # the slips have six digits
    # Games of turns.
    "matrix 5..7 --rules small.toml": EXACT,
    "equilibrium --rules small.toml": EXACT,
    "equilibrium --rules small.toml --over all": {"": SHAPE, "value": BOUNDED, "bounds": BOUNDED},
    "respond 6 --rules small.toml --seat second": {"": EXACT, "chart": SHAPE, "rule_edge": SHAPE},
    "advise 3 2 --theirs 4 --moves hh --rules small.toml --against 6": EXACT,
    "tournament 6 7 --rules small.toml --hands 1e5 --seed 1": EXACT,
    "play --against 6 --rules small.toml --hands 4 --seed 1": EXACT,
    "export 6 --rules small.toml": {"": EXACT, "edge": SHAPE, "loses": SHAPE},
    # Larger tables.
    "seats 17 18 feel:17,1": EXACT,
    "seats 5 6 6 6 --rules short.toml --fractions": EXACT,
    "seats 16 17 18 19 20 --hands 1e4": EXACT,
    "matrix 5..7 --players 3 --rules short.toml": EXACT,
    "equilibrium --players 3 --rules short.toml": EXACT,
    "equilibrium --players 3 --rules wheel --over all --fractions": EXACT,
    "respond 6 --players 3 --rules short.toml": EXACT,
    "advise 2 3 --players 3 --rules short.toml --against 6": EXACT,
    "rank 5..7 --players 3 --rules short.toml": EXACT,
    "outcomes 6 --players 3 --rules short.toml": EXACT,
    "play --players 3 --seat 2 --rules short.toml --against 6 --hands 4 --seed 1": EXACT,
    # The casino.
    "casino dealer --decks 1 --steps": EXACT,
    "casino hand 8,8 A --decks 1 --surrender late": EXACT,
    "casino hand 16 vs 10 --decks 2": EXACT,
    "casino chart --decks 2 --h17": EXACT,
    "casino chart --rules textbook --hit-stand-only": EXACT,
    "casino chart --decks 1 --check dealer.csv": EXACT,
    "casino edge --decks inf --effects": EXACT,
    "casino rules": EXACT,
    "casino rules double-exposure": EXACT,
    "casino count 4,9,K,5 --decks 1 --system ko": EXACT,
    "casino removal --decks 1": EXACT,
    "casino indices --decks 1": EXACT,
    "casino indices --decks 1 --indices indices.txt": EXACT,
    "casino simulate --rounds 3e5 --seed 1 --players 2 --ramp 1=1,2=4 --precision 1e-4": EXACT,
    "casino simulate --rounds 1e5 --seed 2 --rules joker": EXACT,
    "casino ramp --decks 1 --spread 1-4 --bankroll 10000 --rounds 3e5 --seed 1": EXACT,
    "casino money --house-edge 0.5% --sd 1.15 --bankroll 500 --bonus 100 --wagering 20 "
    "--sticky 50 --win-chance 40%": EXACT,
    "casino money --decks 1 --ramp 1=1,2=4 --rounds 1e5": EXACT,
    "casino drill --decks 1 --questions 4 --seed 1": EXACT,
}

# Python that the library's pages describe, each an expression whose value fits in JSON.
CALLS = {
    "duel.matrix('15..18').edge['17', '18']": EXACT,
    "duel.matrix({'mine': lambda hand: hand.total >= 17}, 18).win['mine', 18]": EXACT,
    "np.asarray(duel.matrix([16, 17])).tolist()": EXACT,
    "duel.matrix([16, 17]).to_nashpy().payoff_matrices[1].tolist()": EXACT,
    "str(duel.matrix([12], [13], fractions=True).edge['12', '13'])": EXACT,
    "duel.equilibrium(rules=duel.Rules(tie='second')).first": EXACT,
    "duel.equilibrium().matrix.rows": EXACT,
    "duel.equilibrium(matrix=[[3, -1], [-1, 3]]).value": EXACT,
    "duel.equilibrium(over='all').playbooks['second'](duel.Hand((1, 7)))": EXACT,
    "duel.matrix(duel.respond(17).strategy, 17).edge.array.tolist()": EXACT,
    "duel.respond(6, rules=duel.load_rules('small.toml')).strategy.chart(duel.Hand((7, 2), "
    "rules=duel.load_rules('small.toml')))": EXACT,
    "duel.advise('soft 18', 17).action": EXACT,
    "duel.values(17, rules=duel.load_rules('short.toml', target=17, decks=2)).stand[:5].tolist()": (
        EXACT
    ),
    "duel.exploitability(17)": EXACT,
    "[game.unfairness for game in duel.compare(['wheel'], vary={'target': [19, 20]}).games]": EXACT,
    "duel.fit('hands.csv', 'Sam').hands": EXACT,
    "list(duel.fit('two.csv').players)": EXACT,
    "duel.check(np.zeros((2, 2)) + 0.3, 1000, limits='16..17').agrees": EXACT,
    "duel.gym_env(17).reset(seed=1)[0]": EXACT,
    "duel.env(rules=duel.Rules(second_sees='total')).fields": EXACT,
    "duel.score_agent(lambda seen: seen[0] < 16, 17).edge": EXACT,
    "duel.report('page.html', [16, 17], hands=1000, seed=1).name": EXACT,
    "duel.export('17/19').edge": EXACT,
    "type(duel.matrix([16, 17]).plot()).__name__": EXACT,
    "duel.casino.hand('8 8', '10', rules=duel.casino.Rules(decks=1)).best": EXACT,
    "duel.casino.count('2 3 K 5', system={5: 1, 'A': -1}).running": EXACT,
    "duel.casino.edge(rules=duel.casino.load_rules('textbook', h17=True)).house_edge": EXACT,
    "duel.casino.money(house_edge=0.005, sd=1.1, bet=25).hourly": EXACT,
}

_TOURNAMENT = "tournament 17 feel:17,1 --against optimal --tie second"
_TABLE = "tournament 5 6 --players 3 --rules short.toml"
_TURNS = "tournament 6 7 --rules small.toml"
_SHOES = "casino simulate --decks 1 --indices 4 --ramp 1=1,2=4"
_OWN_INDICES = "casino simulate --decks 1 --indices indices.txt --ramp 1=1,2=4"
_RAMP = "casino ramp --decks 1 --spread 1-4"


def _resumed(line, length):
    return (
        f"{line} {length} 3e5 --seed 5 --checkpoint {{}}",
        f"{line} {length} 6e5 --checkpoint {{}}",
    )


# A file that users keep → the command that writes it, and one that opens it. With no {} for the
# file's name, the first prints it.
STORED = {
    "rules.toml": ("rules sette-e-mezzo --bust-ends --removed 7", "rules {}"),
    "casino-rules.toml": ("casino rules --h17 --blackjack 6:5 --removed 5", "casino rules {}"),
    "joker.toml": ("casino rules joker", "casino simulate --rules {} --rounds 1e4 --seed 1"),
    "solved.csv": ("equilibrium --over all --save {}", "matrix {} --against 17"),
    "seen.csv": (
        "respond 17 --seat second --rules chat-bot --save {}",
        "matrix 17 --against {} --rules chat-bot",
    ),
    "turns.csv": (
        "equilibrium --over all --rules small.toml --save {}",
        "matrix {} --against 6 --rules small.toml",
    ),
    "three.csv": (
        "equilibrium --over all --rules wheel --players 3 --save {}",
        "seats {0} {0} {0} --rules wheel",
    ),
    "matrix.csv": ("matrix 15..18 --out {}", "equilibrium --matrix {}"),
    "matrix.nfg": ("matrix 15..18 --out {}", "equilibrium --matrix {}"),
    "played.csv": ("play --against 17 --hands 12 --seed 1 --log {}", "fit {}"),
    "casino-chart.csv": ("casino chart --decks 1 --save {}", "casino edge --decks 1 --play {}"),
    "casino-indices.csv": (
        "casino indices --decks 1 --top 8 --save {}",
        "casino simulate --decks 1 --indices {} --rounds 1e5 --seed 1",
    ),
    "tournament.json": _resumed(_TOURNAMENT, "--hands"),
    "table.json": _resumed(_TABLE, "--hands"),
    "turns.json": _resumed(_TURNS, "--hands"),
    "casino.json": _resumed(_SHOES, "--rounds"),
    "own-indices.json": _resumed(_OWN_INDICES, "--rounds"),
    "ramp.json": _resumed(_RAMP, "--rounds"),
}
BOTS = {
    "bot.json": "export mix:16=1,17/19=3 --out {}",
    "seeing-bot.json": "export 17 --seat second --second-sees total --out {}",
}
