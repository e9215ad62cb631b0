"""Tables from which the kernels measure a round's luck, so that it can be taken out.

A card's luck is what it is worth to the player, less the mean worth of the cards that could have
come in its place. Whatever the worths, that averages exactly 0, so taking it out adds no bias.
Good worths only remove more noise. These follow a lone player's round as far as a split, with the
decisions of one count and the chances of a fresh shoe.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.casino.simulation import layout
from duel.casino.simulation.layout import ACE, BUST, DOUBLE, SPLIT, STAND, SURRENDER, GameRecord

_CARDS = range(1, layout.CARDS)

# What the next card is for: "deal", "player" or "dealer"; and then what is on the table.
_Stage = tuple[str, tuple[int, ...]]
_Step = tuple[float, _Stage | None]  # what a card wins at once, and the stage that it leads to


class Luck(NamedTuple):
    """By [stage, card]. Stage 0 is the end of the round."""

    worth: Array
    following: Array
    start: int


def luck_tables(game: GameRecord, count: float) -> Luck:
    """Return the tables for a game that is set up, and is played as at this count."""
    step = _Round(game, count).step
    shares = (np.bincount(game["cards"][: game["size"]], minlength=11) / game["size"]).tolist()
    worth, following = [[0.0] * layout.CARDS], [[0] * layout.CARDS]

    @cache
    def visit(stage: _Stage | None) -> tuple[int, float]:
        if stage is None:
            return 0, 0.0
        steps = [(won, *visit(then)) for won, then in (step(stage, card) for card in _CARDS)]
        worth.append([0.0, *(won + later for won, _, later in steps)])
        following.append([0, *(place for _, place, _ in steps)])
        return len(worth) - 1, sum(a * b for a, b in zip(worth[-1], shares, strict=True))

    start, _ = visit(("deal", ()))
    return Luck(np.array(worth), np.array(following), start)


class _Round:
    """One card at a time, in the order of the deal."""

    def __init__(self, game: GameRecord, count: float) -> None:
        self.game = game
        self.after, self.score = game["after"].tolist(), game["score"].tolist()
        code = (game["changes_at"] > count).argmax(axis=0) * game["indexed"]
        self.wishes = np.take_along_axis(game["wishes"], code[None, ..., None], 0)[0].tolist()
        self.insures = game["insures"] and not game["insure_below"] <= count < game["insure_from"]

    def step(self, stage: _Stage, card: int) -> _Step:
        kind, table = stage
        if kind == "dealer":
            dealer, score, stake = table
            return self._stood(self.after[dealer][card], score, stake)
        if kind == "player":
            hand, column, dealer, stake = table
            hand = self.after[hand][card]
            if self.score[hand] == BUST:
                return -stake, None
            if stake == 2 or self.wishes[hand][column][1] == STAND:
                return self._stood(dealer, self.score[hand], stake)
            return 0, ("player", (hand, column, dealer, stake))
        if len(table) < 2:
            return 0, ("deal", (*table, card))
        if len(table) == 2:
            return 0, ("deal", (min(table[0], card), table[1], max(table[0], card)))
        first, upcard, second = table
        won, then = self._dealt(first, second, self.after[0][upcard], card)
        insurance = (1 if card == 10 else -0.5) * (self.insures and upcard == ACE)
        return won + insurance, then

    def _dealt(self, first: int, second: int, shown: int, hole: int) -> _Step:
        game = self.game
        hand, dealer = self.after[self.after[0][first]][second], self.after[shown][hole]
        if self.score[dealer] == 21:
            return -(self.score[hand] != 21), None
        if self.score[hand] == 21:
            return float(game["payout"]), None
        column = int(game["column"][dealer if game["exposed"] else shown])
        may = int(game["may_first"][hand]) | SPLIT * (game["most_hands"][first] > 1)
        wishes = self.wishes[layout.PAIR + first][column] if first == second else []
        action = next((wish for wish in wishes + self.wishes[hand][column] if wish & may), STAND)
        if action in (SPLIT, SURRENDER):
            return -0.5 * (action == SURRENDER), None
        if action == STAND:
            return self._stood(dealer, self.score[hand], 1)
        return 0, ("player", (hand, column, dealer, 2 if action == DOUBLE else 1))

    def _stood(self, dealer: int, score: int, stake: int) -> _Step:
        if self.game["dealer_hits"][dealer]:
            return 0, ("dealer", (dealer, max(score, 16), stake))
        return stake * int(self.game["showdown"][self.score[dealer], score]), None
