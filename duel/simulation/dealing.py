"""Dealing hands as a job for the runner, and whether the result fits the exact figures."""

import hashlib
import math
import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby, product
from typing import Any

import numpy as np

from duel.core.arrays import Array, Payoffs
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.game.charts import NONE, Script
from duel.game.policy import Strategy, detail_needed
from duel.game.rules import FIRST, SEATS, SECOND, Rules, Seat, check_two_players, differences
from duel.simulation.automaton import Automaton, build_automaton, laid_out_deck, natural_rank
from duel.simulation.compiling import unshared
from duel.simulation.kernel import (
    DRAW,
    LOSS,
    NATURAL_LOSS,
    RESULTS,
    WIN,
    DealRules,
    empty_room,
    play_teams,
)
from duel.simulation.moves import PART, SEAT, MoveRules, Tables, play_hands, play_unwatched
from duel.simulation.randomness import generator
from duel.simulation.runs.jobs import Identity, StrategyFingerprint
from duel.simulation.teams import CERTAIN, check_no_gaps, form_teams, join_lines, team_of_one

# Whether what was dealt could have come from the exact figures.

FALSE_ALARMS = 1e-3
ROUNDING = 1e-14  # an exact chance may be this far out, so none is taken for 0 or 1


def consistent(plays: int, means: Sequence[tuple[Array, Array]]) -> bool:
    """Return whether each observed mean, of values from 0 to 1, is near its expected one.

    A mean of n such values strays from p as far as q with a chance of at most exp(−n KL(q, p))
    (Hoeffding 1963, theorem 1), however small n or p is. Each direction of each mean gets an equal
    share of FALSE_ALARMS, so the means need not be independent.
    """
    directions = 2 * sum(observed.size for observed, _ in means)
    most = math.log(directions / FALSE_ALARMS)
    return all(bool(np.all(plays * _divergence(*pair) <= most)) for pair in means)


def _divergence(observed: Array, expected: Array) -> Array:
    """Return KL(q, p) for coins that fall heads with the chances q, observed, and p, expected."""
    q, p = (np.clip(mean, ROUNDING, 1 - ROUNDING) for mean in (observed, expected))
    divergence: Array = q * np.log(q / p) + (1 - q) * (np.log1p(-q) - np.log1p(-p))
    return divergence


def tallied(rules: Rules, tallies: Array) -> tuple[Payoffs, Array]:
    """The figures and the edge's standard error, from the simulator's counts of each result."""
    players, payout = rules.players, rules.natural or 1
    shared = [players / sharers - 1 for sharers in range(players, 0, -1)]
    gains = np.array([-payout, -1, *shared, payout * (players - 1)])
    hands = tallies.sum(axis=-1)
    edge, square = tallies @ gains / hands, tallies @ gains**2 / hands
    loss, draw, win = (part.sum(axis=-1) / hands for part in np.split(tallies, [2, -2], axis=-1))
    stderr = np.sqrt(np.maximum(square - edge**2, 0) / np.maximum(hands - 1, 1))
    return Payoffs(edge, win, draw, loss, square), stderr


# Seats strategies at a table of any size, for the kernel that deals move by move.


class TableDealer:
    """Deals to one strategy in each seat. `by_seat` lists those that may sit in each."""

    def __init__(self, rules: Rules, by_seat: Sequence[Sequence[Strategy]]) -> None:
        self._rules, self._by_seat = rules, by_seat
        hands = build_automaton(rules, detail_needed(s for seat in by_seat for s in seat))
        self._hands = hands
        sight = hands.face_up.sight if rules.in_turns else hands.sights[1]
        columns = (sight.max() + 1) * (len(by_seat) - 1 if rules.second_sees else 1)
        scripts: dict[Script, int] = {}
        parts: list[tuple[int, int, int]] = []
        plans: list[Array] = []
        chances: list[Array] = []
        self._parts_of: list[list[slice]] = [[] for _ in by_seat]
        for seat, strategies in enumerate(by_seat):
            for strategy in strategies:
                team = team_of_one(hands, strategy, 0, seat)
                self._parts_of[seat].append(slice(len(parts), len(parts) + len(team.shares)))
                shares, start = [*team.shares[:-1], CERTAIN], sum(map(len, chances))
                for (_, policy), share, plan in zip(
                    strategy.parts, shares, team.plans.T, strict=True
                ):
                    script = NONE
                    if rules.in_turns and isinstance(policy, Script):
                        script = scripts.setdefault(policy, len(scripts))
                    looks = (len(set(plan)) > 1) * (2 if policy.uses_seen else 1)
                    parts.append((share, looks, script))
                    plans.append(np.resize(plan.astype(np.uint64) + start, columns))
                chances.append(team.chance)
        self._lines = join_lines(rules, len(by_seat), list(scripts))
        self._tables = Tables(
            child=hands.child.ravel(),
            onward=(hands.row * len(rules.cards)).astype(np.uint32),
            rank=hands.rank,
            chooses=hands.chooses,
            sight=sight,
            pile_child=hands.face_up.child,
            parts=np.array(parts, dtype=PART),
            order=_orders(hands),
            plans=np.array(plans),
            chance=np.concatenate(chances),
        )
        self._move_rules = MoveRules(
            deck_size=rules.shoe.size,
            start_cards=rules.start_cards,
            hidden_cards=rules.hidden_cards,
            put_back=rules.infinite,
            shared=rules.shared,
            in_turns=rules.in_turns,
            alternate=rules.turns == "alternate",
            stand_is_final=rules.stand_is_final,
            bust_ends=rules.bust_ends,
            natural=natural_rank(rules),
        )
        self._deck = laid_out_deck(rules)
        watches = _informed(self._tables.parts) or rules.bust_ends or not rules.stand_is_final
        self.unwatched = not watches  # if so, `play_each` deals the other seats only once

    def check_no_gaps(self) -> None:
        """Refuse a strategy that reaches a hand for which it has no rule."""
        for seat, strategies in enumerate(self._by_seat):
            for strategy in strategies:
                check_no_gaps(self._hands, strategy, seat)

    def play_each(self, seat: Seat, others: Sequence[int], hands: int, random: Array) -> Array:
        """Return `play` for each strategy of one seat. `others` are the other seats' picks."""
        own = range(len(self._parts_of[seat]))
        if not self.unwatched:
            tables = ([*others[:seat], pick, *others[seat:]] for pick in own)
            return np.array([self.play(picks, hands, random) for picks in tables])
        starts = [np.array([p.start for p in parts], dtype=np.uint64) for parts in self._parts_of]
        players = starts.pop(seat)
        field = np.array([start[pick] for start, pick in zip(starts, others, strict=True)])
        seats = len(self._parts_of)
        endings = unshared(np.zeros((len(own), 2, 2, 2**seats), dtype=np.int64))
        table = self._move_rules, self._tables, seat, players, field, unshared(self._deck)
        play_unwatched(*table, hands, random, endings)
        return _results(self._rules, seats, endings)

    def play(self, picks: Sequence[int], hands: int, random: Array) -> Array:
        """Return [seat, result] for `hands` hands, where each seat plays its strategy in `picks`.

        Among n seats the results are a loss to a natural, a loss, a pot shared by n, by n − 1 and
        so on down to a win alone, and a win by a natural. For two, those are `kernel.RESULTS`.
        """
        picked = [parts[pick] for parts, pick in zip(self._parts_of, picks, strict=True)]
        informed = _informed(np.concatenate([self._tables.parts[own] for own in picked]))
        decks = len(picks) if self._rules.separate_decks else 1
        seats = unshared(np.zeros(len(picks), dtype=SEAT))
        seats["first_part"] = [own.start for own in picked]
        seats["deck"] = np.arange(len(picks)) % decks * len(self._deck)
        endings = unshared(np.zeros((2, 2, 2 ** len(picks)), dtype=np.int64))
        cards = unshared(np.tile(self._deck, decks))
        tables = self._move_rules, self._tables, self._lines
        if not play_hands(*tables, seats, cards, informed, hands, random, endings):
            raise DuelError(
                f"The deck ran out among {len(picks)} players.",
                hint=["Add to " + setting("cards") + ".", "Or raise " + setting("decks") + "."],
            )
        return _results(self._rules, len(picks), endings)


def _informed(parts: Array) -> bool:
    """Return whether any of these policies goes by the other seats' cards or moves."""
    return bool(parts["looks"].any() or (parts["script"] != NONE).any())


def _orders(hands: Automaton) -> Array:
    """Return `Tables.order`: by what it takes to be sure to win, and by the total that shows."""
    totals = [-1 if seen.bust else hands.rules.steps(seen.total or 0) for seen in hands.sights[0]]
    return np.array([hands.winning_ranks, totals], dtype=np.int32)


def _results(rules: Rules, seats: int, endings: Array) -> Array:
    """Return [..., seat, result], from the count of each way in which the kernel saw a hand end."""
    results = _result_of_each_ending(seats, rules.tie, rules.both_bust)
    # Floats count a batch exactly, and are much the faster to multiply.
    return np.tensordot(endings.astype(float), results, axes=3).astype(np.int64)


@cache
def _result_of_each_ending(seats: int, tie: str, all_bust: str) -> Array:
    """Return 1 at [the three indices of an ending, seat, its result], and 0 elsewhere."""
    found = np.zeros((2, 2, 2**seats, seats, seats + 3))
    for natural, unbusted, best in product((0, 1), (0, 1), range(1, 2**seats)):
        level = [seat for seat in range(seats) if best >> seat & 1]
        winners = {"first": level[:1], "second": level[-1:]}.get(
            tie if unbusted else all_bust, level
        )
        results = np.full(seats, NATURAL_LOSS if natural else LOSS)
        results[winners] = DRAW + seats - len(winners) + natural
        found[natural, unbusted, best, np.arange(seats), results] = 1
    return found


# A tournament as a job for the runner.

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
    cards = rules.start_cards + int(rules.highest * rules.shoe.size // rules.shoe.points)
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
        self._dealer = TableDealer(rules, [rows, columns])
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


# Hands at a table of three to six, as a job for the runner.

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
        self.dealer = TableDealer(rules, self._by_seat)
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
