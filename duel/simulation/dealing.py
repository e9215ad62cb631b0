"""A tournament as a job for the runner."""

import hashlib
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.game.rules import Rules, differences
from duel.game.seats import FIRST, SECOND, Seat
from duel.runs.identity import Identity, Way
from duel.simulation.automaton import Automaton, build_automaton, natural_rank
from duel.simulation.kernel import DRAW, LOSS, RESULTS, WIN, DealRules, empty_room, play_teams
from duel.simulation.randomness import generator
from duel.simulation.teams import CERTAIN, Team, form_teams, team_of_one
from duel.strategies.policy import Strategy, detail_needed

MAX_DEALT_DECK = 1_000_000
MAX_LANES = 2_000
MAX_CARDS_IN_LANES = 4_000_000
MAX_BATCH = 125_000
CARDS_IN_BATCH = 20_000_000  # about a twentieth of a second
_NEARLY = 8  # parts of CERTAIN: a chance this near 0 or 1 may be a solver's rounding


def check_dealable(rules: Rules) -> None:
    """Refuse a deck that is too large to lay out card by card."""
    if rules.shoe.size > MAX_DEALT_DECK:
        advice = "Use fewer copies of each card." if rules.infinite else 'Try decks = "inf".'
        raise DuelError(
            f"A deck of {rules.shoe.size:,} cards is too large to deal; the most is "
            f"{MAX_DEALT_DECK:,}. {advice}"
        )


class Dealing:
    """Every row against every column. Tallies are [row, column, result]."""

    def __init__(self, rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> None:
        check_dealable(rules)
        hands = build_automaton(rules, detail_needed([*rows, *columns]))
        self._first = form_teams(hands, rows, FIRST)
        alike = list(rows) == list(columns) and not rules.second_sees
        self._rules, self._rows, self._columns = rules, rows, rows if alike else columns
        self._second = self._first if alike else form_teams(hands, columns, SECOND)
        self._shape = (len(rows), len(columns), len(RESULTS))
        self._deck = np.repeat(
            np.arange(len(rules.shoe), dtype=np.uint16), list(rules.shoe.values())
        )
        result = {"first": WIN, "second": LOSS}
        self._table = DealRules(
            lanes=MAX_LANES
            if rules.infinite
            else min(MAX_LANES, MAX_CARDS_IN_LANES // rules.shoe.size),
            deck_size=rules.shoe.size,
            start_cards=rules.start_cards,
            put_back=rules.infinite,
            shared=rules.shared,
            tie=result.get(rules.tie, DRAW),
            both_bust=result.get(rules.both_bust, DRAW),
            natural=natural_rank(rules),
        )
        self.batch_size = _batch_size(rules, self._first, self._second)

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        table, random = self._table, generator(seed)
        room = empty_room(table, self._deck)
        tallies = np.zeros(self._shape, dtype=np.int64)
        for first in self._first:
            for second in self._second:
                play_teams(table, first, second, room, count, random, tallies)
        return tallies

    def identity(self) -> Identity:
        # Each strategy is judged in its own detail, so that a change to one alters no other.
        hands = cache(partial(build_automaton, self._rules))
        ways = {
            "rows": [_way(hands(detail_needed([s])), s, FIRST) for s in self._rows],
            "columns": [_way(hands(detail_needed([s])), s, SECOND) for s in self._columns],
        }
        return Identity("tournament", differences(self._rules), ways, self._shape, self.batch_size)

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules and strategies travel; the tables are built again where they arrive."""
        rows, columns = (
            [Strategy(s.name, tuple((w, policy.portable()) for w, policy in s.parts)) for s in side]
            for side in (self._rows, self._columns)
        )
        return Dealing, (self._rules, rows, rows if self._columns is self._rows else columns)


def _way(hands: Automaton, strategy: Strategy, seat: Seat) -> Way:
    """Return where the strategy stands, draws or tosses a coin, and the chances of its coins."""
    team = team_of_one(hands, strategy, 0, seat)
    chances = team.chance.reshape(-1, len(hands))
    kinds = (chances > _NEARLY).astype(np.uint8) + (chances >= CERTAIN - _NEARLY)
    digests = [hashlib.sha256(kind.tobytes()).digest() for kind in kinds]
    coins = [chance[kind == 1] for chance, kind in zip(chances, kinds, strict=True)]
    plans = (team.plans.ravel() // len(hands)).tolist()
    figures = np.concatenate([team.shares[:-1], *(coins[plan] for plan in plans)]) / CERTAIN
    way = Way.of(strategy.name, b"".join(digests[plan] for plan in plans), figures)
    return way._replace(solved=strategy.is_optimal(hands.rules, seat))


def _batch_size(rules: Rules, first: list[Team], second: list[Team]) -> int:
    """Return a size that keeps a batch short, by a rough count of the cards that a hand takes."""
    cards = rules.start_cards + int(rules.target * rules.shoe.size // rules.shoe.points)
    cards = min(cards, rules.most_cards)
    replies = sum(min(len(team.strategies), cards) for team in first)
    per_hand = (len(first) + replies) * len(second) * cards
    return max(1, min(MAX_BATCH, CARDS_IN_BATCH // per_hand))
