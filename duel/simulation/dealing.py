"""A tournament as a job for the runner."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby, product
from typing import Any

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.game.rules import Rules, check_two_players, differences
from duel.game.seats import FIRST, SEATS, SECOND, Seat
from duel.messages import setting
from duel.runs.identity import Identity, StrategyFingerprint
from duel.simulation.automaton import Automaton, build_automaton, laid_out_deck, natural_rank
from duel.simulation.dealer import Dealer
from duel.simulation.kernel import DRAW, LOSS, RESULTS, WIN, DealRules, empty_room, play_teams
from duel.simulation.randomness import generator
from duel.simulation.scripts import join_lines
from duel.simulation.teams import CERTAIN, form_teams, team_of_one
from duel.strategies.policy import Strategy, detail_needed
from duel.strategies.script import Script

MAX_DEALT_DECK = 1_000_000
MAX_LANES = 2_000
MAX_CARDS_IN_LANES = 4_000_000
MAX_BATCH = 125_000
CARDS_IN_BATCH = 20_000_000  # about a twentieth of a second
_NEARLY = 8  # parts of CERTAIN: a chance this near 0 or 1 may be a solver's rounding
_OPTIMAL_INSIDE = re.compile(r"[:,]optimal[,=]")  # in the name of a mixture, or of play with slips


def check_dealable(rules: Rules) -> None:
    """Refuse a deck that is too large to lay out card by card."""
    if rules.shoe.size > MAX_DEALT_DECK:
        advice = (
            "Use fewer copies of each card."
            if rules.infinite
            else "Try " + setting("decks", "inf") + "."
        )
        raise DuelError(
            f"A deck of {rules.shoe.size:,} cards is too large to deal; the most is "
            f"{MAX_DEALT_DECK:,}.",
            field="cards" if rules.infinite else "decks",
            hint=advice,
        )


def typical_cards(rules: Rules) -> int:
    """Return about how many cards a player takes."""
    cards = rules.start_cards + int(rules.target * rules.shoe.size // rules.shoe.points)
    return min(cards, rules.most_cards)


def batch_size(cards: int) -> int:
    """Return the hands in a batch, if one hand of every pairing takes so many cards."""
    return max(1, min(MAX_BATCH, CARDS_IN_BATCH // cards))


def portable(strategies: Sequence[Strategy]) -> list[Strategy]:
    """Return the strategies in a form that can be sent to another machine."""
    return [Strategy(s.name, tuple((w, p.portable()) for w, p in s.parts)) for s in strategies]


class Dealing:
    """Every row against every column, for two players. Tallies are [row, column, result]."""

    def __init__(self, rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> None:
        check_two_players(rules)
        check_dealable(rules)
        alike = list(rows) == list(columns) and not rules.second_sees
        self._rules, self._rows, self._columns = rules, rows, rows if alike else columns
        self._shape = (len(rows), len(columns), len(RESULTS))
        method = _MoveByMove if rules.in_turns or rules.bust_ends else _InLanes
        self._method = method(rules, self._rows, self._columns)
        self.batch_size = batch_size(self._method.work(typical_cards(rules)))

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        tallies = np.zeros(self._shape, dtype=np.int64)
        self._method.play(count, generator(seed), tallies)
        return tallies

    def identity(self) -> Identity:
        # Each strategy is judged in its own detail, so that a change to one alters no other.
        hands = cache(partial(build_automaton, self._rules))
        ways = {
            "rows": [fingerprint_of(hands(detail_needed([s])), s, FIRST) for s in self._rows],
            "columns": [
                fingerprint_of(hands(detail_needed([s])), s, SECOND) for s in self._columns
            ],
        }
        return Identity("tournament", differences(self._rules), ways, self._shape, self.batch_size)

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules and strategies travel; the tables are built again where they arrive."""
        rows, columns = portable(self._rows), portable(self._columns)
        return Dealing, (self._rules, rows, rows if self._columns is self._rows else columns)


class _InLanes:
    """The fast method, for rules under which each plays out their hand in one go."""

    def __init__(self, rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> None:
        hands = build_automaton(rules, detail_needed([*rows, *columns]))
        self._first = form_teams(hands, rows, FIRST)
        alike = columns is rows and not rules.second_sees
        self._second = self._first if alike else form_teams(hands, columns, SECOND)
        self._deck = laid_out_deck(rules)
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

    def work(self, cards: int) -> int:
        """Return the cards dealt for one hand of every pairing, if a player takes about `cards`."""
        replies = sum(min(len(team.strategies), cards) for team in self._first)
        return (len(self._first) + replies) * len(self._second) * cards

    def play(self, count: int, random: Array, tallies: Array) -> None:
        room = empty_room(self._table, self._deck)
        for first, second in product(self._first, self._second):
            pairings = np.ix_(first.strategies, second.strategies)
            tallies[pairings] = play_teams(self._table, first, second, room, count, random)


class _MoveByMove:
    """The method for turns and declared busts. Each pairing is dealt cards of its own."""

    def __init__(self, rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> None:
        self._dealer = Dealer(rules, [rows, columns])
        self._pairings = list(product(range(len(rows)), range(len(columns))))

    def work(self, cards: int) -> int:
        """As `_InLanes.work`, where a card takes about half as long."""
        return 2 * len(self._pairings) * len(SEATS) * cards

    def play(self, count: int, random: Array, tallies: Array) -> None:
        for pairing in self._pairings:
            tallies[pairing] = self._dealer.play(pairing, count, random)[FIRST]


def fingerprint_of(hands: Automaton, strategy: Strategy, seat: Seat) -> StrategyFingerprint:
    """Return where the strategy stands, draws or tosses a coin, and the chances of its coins."""
    team = team_of_one(hands, strategy, 0, seat)
    distinct = [_digest_and_coins(chance) for chance in team.chance.reshape(-1, len(hands))]
    plans = (team.plans // len(hands)).tolist()
    if hands.rules.in_turns:  # a total that is played alike, hard or soft, counts once
        totals = (seen.total for seen in hands.face_up.sights)
        plans = [alike for (_, alike), _ in groupby(zip(totals, plans, strict=True))]
    pieces = [distinct[plan] for by_part in plans for plan in by_part]
    for part, (_, policy) in enumerate(strategy.parts):
        if hands.rules.in_turns and isinstance(policy, Script):
            lines = join_lines(hands.rules, len(SEATS), [policy])
            layout = np.array(part), lines.child, lines.slot, lines.keys, lines.found
            pieces.append(_digest_and_coins(lines.chance, *layout))
    digests, coins = zip(*pieces, strict=True)
    figures = np.concatenate([team.shares[:-1], *coins]) / CERTAIN
    solved = strategy.is_optimal(hands.rules, seat) or _OPTIMAL_INSIDE.search(strategy.name)
    return StrategyFingerprint.of(
        strategy.name, b"".join(digests), figures, asked="optimal" if solved else ""
    )


def _digest_and_coins(chance: Array, *layout: Array) -> tuple[bytes, Array]:
    """Return a digest of the layout and of which chances are 0, 1 or between, and those between."""
    kind = (chance > _NEARLY).astype(np.uint8) + (chance >= CERTAIN - _NEARLY)
    digest = hashlib.sha256(b"".join(array.tobytes() for array in (kind, *layout)))
    return digest.digest(), chance[kind == 1]
