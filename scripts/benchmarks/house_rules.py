"""Larger games, and games in which something is seen."""

import duel
from benchmarks import Case, Work


def ten_limits(target: int, both_bust: str = "draw") -> Work:
    return lambda: duel.matrix(rules=duel.Rules(target=target, both_bust=both_bust))


def solved(preset: str) -> Work:
    return lambda: duel.equilibrium(rules=duel.load_rules(preset), over="all")


def all_cards_seen() -> object:
    return duel.equilibrium(rules=duel.Rules(second_sees="cards", target=26), over="all")


CASES = [
    Case("ten limits, target 31", ten_limits(31), 4, megabytes=400),
    Case("ten limits, target 41", ten_limits(41), 30, megabytes=1000),
    Case("ten limits, target 41, closer", ten_limits(41, "closer"), 100, megabytes=1000),
    Case("count and bust seen, solved", solved("chat-bot"), 10),
    Case("all cards seen, target 26, solved", all_cards_seen, 400, megabytes=1000),
    Case("100-sided dice, solved", solved("dice"), 10),
]
