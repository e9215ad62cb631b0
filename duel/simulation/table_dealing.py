"""Hands at a table of three to six, as a job for the runner."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.game.rules import Rules, differences
from duel.game.seats import Seat
from duel.runs.identity import Identity, StrategyFingerprint
from duel.simulation.automaton import build_automaton
from duel.simulation.dealer import Dealer
from duel.simulation.dealing import (
    batch_size,
    check_dealable,
    fingerprint_of,
    portable,
    typical_cards,
)
from duel.simulation.randomness import generator
from duel.strategies.policy import Strategy, detail_needed

MAX_PAIRINGS = 10_000


class TableDealing:
    """Each player takes `seat` against each field: the strategies of the other seats, in order.

    Tallies are [player, field, seat, result], with the results of `Dealer.play`.
    """

    def __init__(
        self,
        rules: Rules,
        seat: Seat,
        players: Sequence[Strategy],
        fields: Sequence[Sequence[Strategy]],
    ) -> None:
        check_dealable(rules)
        if len(players) * len(fields) > MAX_PAIRINGS:
            raise DuelError(
                f"That is {len(players) * len(fields):,} pairings; with three or more players, the "
                f"most that can be dealt is {MAX_PAIRINGS:,}. Name fewer strategies."
            )
        self._rules, self._seat, self._players, self._fields = rules, seat, players, fields
        self._by_seat: list[Sequence[Strategy]] = list(zip(*fields, strict=True))
        self._by_seat.insert(seat, players)
        self.dealer = Dealer(rules, self._by_seat)
        others, own = rules.players - 1, len(players)
        hands = others + own if self.dealer.unwatched else 2 * (others + 1) * own  # twice as slow
        self.work = len(fields) * hands * typical_cards(rules)  # cards for a hand of every pairing
        self.batch_size = batch_size(self.work)

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        random, others = generator(seed), self._rules.players - 1
        by_field = [
            self.dealer.play_each(self._seat, [field] * others, count, random)
            for field in range(len(self._fields))
        ]
        return np.stack(by_field, axis=1)

    def identity(self) -> Identity:
        rules = self._rules
        hands = cache(partial(build_automaton, rules))
        ways: dict[str, list[StrategyFingerprint]] = {
            f"strategies in seat {seat + 1}": [
                fingerprint_of(hands(detail_needed([each])), each, seat) for each in strategies
            ]
            for seat, strategies in enumerate(self._by_seat)
        }
        shape = len(self._players), len(self._fields), rules.players, rules.players + 3
        return Identity("tournament", differences(rules), ways, shape, self.batch_size)

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules and strategies travel; the tables are built again where they arrive."""
        fields = [portable(field) for field in self._fields]
        return TableDealing, (self._rules, self._seat, portable(self._players), fields)
