"""Measure how often `duel check` accuses a right table, and how often it names a mistake.

Each cell's wins, draws and losses are drawn from their exact chances, as a simulator's would be.
"""

import argparse
from collections import Counter

import numpy as np

import duel

LIMITS = "14..19"
MISTAKES = {
    "double-bust-loses": duel.Rules(both_bust="second"),
    "tie-first": duel.Rules(tie="first"),
    "aces-low": duel.Rules(ace_bonus=0),
    "cards-put-back": duel.Rules(decks="inf"),
}
FORMS = ("net wins", "edges", "per cent to 0.1", "mirrored", "triangle")


def causes(rules: duel.Rules, hands: int, tables: int, forms: tuple[str, ...]) -> Counter[str]:
    """What `check` says of tables that were dealt under these rules, in each form by turns."""
    exact, random = duel.matrix(LIMITS, rules=rules), np.random.default_rng(hands)
    chances = np.stack([exact.win, exact.draw, exact.loss], axis=-1)
    found: Counter[str] = Counter()
    for number in range(tables):
        net = random.multinomial(hands, chances) @ [1, 0, -1]
        upper = np.triu(net, 1)
        table = {
            "net wins": net,
            "edges": net / hands,
            "per cent to 0.1": (100 * net / hands).round(1),
            "mirrored": upper - upper.T,
            "triangle": np.where(np.tri(len(net)), np.nan, net),
        }[forms[number % len(forms)]]
        found[duel.check(table, hands, limits=LIMITS).cause or "agrees"] += 1
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--right", type=int, default=1000, help="right tables of each size")
    parser.add_argument("--wrong", type=int, default=5, help="tables with each mistake")
    options = parser.parse_args()
    for hands in (100, 10**4, 10**6):
        print(f"right, {hands:,} hands:", dict(causes(duel.Rules(), hands, options.right, FORMS)))
    for name, rules in MISTAKES.items():
        print(f"{name}, 100,000 hands:", dict(causes(rules, 10**5, options.wrong, FORMS[:3])))


if __name__ == "__main__":
    main()
