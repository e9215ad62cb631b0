"""Questions on keeping the running count through a shoe, and on turning it into a true count."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from duel.analyses.casino.drill.questions import RUNNING, TRUE, CountQuestion, Question
from duel.analyses.casino.sweep import Sweep
from duel.casino.counting import Ramp
from duel.casino.values import evaluate

_RUN = 8  # cards in a question
_ERRORS = np.linspace(-2.5, 2.5, 20)  # in standard deviations
_CHANCES = np.exp(-(_ERRORS**2) / 2) / np.exp(-(_ERRORS**2) / 2).sum()


class CountSubject:
    """The count. An error costs what the misplaced bets lose, when scaled to the same risk."""

    def __init__(self, sweep: Sweep, ramp: Ramp) -> None:
        self.ramp, self.notes = ramp, tuple[str, ...]()
        self._sweep, self._counts, self._often = sweep, sweep.fine, sweep.stakes(Ramp())
        ends = np.quantile(self._counts, [0.45, 0.7])  # around the counts at which bets rise
        low, high = map(self._edge_at, ends.tolist())
        self._edge = low + (high - low) * (self._counts - ends[0]) / (ends[1] - ends[0])
        self._gain, self._risk = self._betting(0)
        self.stakes = {RUNNING: self._running_cost(1)}
        if not sweep.system.pivot:  # dividing by the decks left needs a balanced system
            self.stakes[TRUE] = self._true_cost(1)

    def _edge_at(self, true_count: float) -> float:
        table = self._sweep.table_at(true_count)
        return self._sweep.at_depth(table, evaluate(table), true_count).edge

    def _betting(self, error: float) -> tuple[float, float]:
        """Return a round's gain and root mean square bet, with normal errors in the true count."""
        bets = self.ramp.bet(self._counts + error * _ERRORS[:, None])
        gain = _CHANCES @ bets @ (self._often * self._edge)
        return float(gain), math.sqrt(_CHANCES @ bets**2 @ self._often)

    def _true_cost(self, error: float) -> float:
        gain, risk = self._betting(error)
        return max(0.0, self._gain - gain * self._risk / risk) if risk else 0.0

    def _running_cost(self, error: float) -> float:
        """Slips add up like a random walk, here as far as the middle of the cards dealt."""
        dealt = self._sweep.size * self._sweep.penetration / 2
        runs, unseen = max(1, dealt / _RUN), self._sweep.size - dealt
        return self._true_cost(error * math.sqrt(runs) * 52 / unseen)

    def question(self, decision: str, chance: Random, earlier: Sequence[Question]) -> Question:
        if decision == TRUE:
            return self._true_count(chance)
        last = earlier[-1] if earlier else None
        return self._next_cards(chance, last if isinstance(last, CountQuestion) else None)

    def _next_cards(self, chance: Random, last: CountQuestion | None) -> CountQuestion:
        system, shoe = self._sweep.system, self._sweep.shoe
        cut = max(_RUN, shoe.sum() * (1 - self._sweep.penetration))
        if last is None or sum(last.unseen) <= cut:
            last, unseen, before = None, shoe.tolist(), system.pivot - float(shoe @ system.tags)
        else:
            unseen, before = list(last.unseen), last.exact
        cards = []
        for _ in range(min(_RUN, sum(unseen))):
            cards += chance.choices(range(1, 11), unseen)
            unseen[cards[-1] - 1] -= 1
        tags = tuple(system.tags[card - 1] for card in cards)
        return CountQuestion(
            decision=RUNNING,
            before=round(before, 9),
            shuffled=last is None,
            cards=tuple(cards),
            tags=tags,
            unseen=tuple(unseen),
            exact=round(before + sum(tags), 9),
            error_cost=self._running_cost,
        )

    def _true_count(self, chance: Random) -> CountQuestion:
        decks = int(self._sweep.shoe.sum()) / 52
        step = 0.25 if decks <= 2 else 0.5  # as finely as a player judges the cards left
        left = decks * (1 - self._sweep.penetration * chance.random())
        left = step * max(1, round(left / step))
        running = round(left * chance.uniform(*np.quantile(self._counts, [0.35, 0.8]).tolist()))
        return CountQuestion(
            decision=TRUE,
            before=running,
            decks=left,
            exact=running / left,
            error_cost=self._true_cost,
        )
