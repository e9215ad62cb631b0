"""Deals whole races card by card, with the simulator's own hands and scoring."""

import hashlib
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError, TooLargeError
from duel.game.policy import Strategy, detail_needed, every_way
from duel.game.rules import FIRST, SECOND, Rules, Seat, differences
from duel.simulation.automaton import Automaton, build_automaton, laid_out_deck
from duel.simulation.compiling import compiled, inner, unshared
from duel.simulation.dealing import batch_size, check_dealable, portable
from duel.simulation.kernel import DRAW, LOSS, RESULTS, WIN
from duel.simulation.randomness import Words, generator, one_below
from duel.simulation.runs.jobs import Identity, StrategyFingerprint
from duel.simulation.teams import CERTAIN

MAX_TURNS = 1_000_000  # in one race
MAX_CHANCES = 60_000_000  # of standing, between 0 and 1, in one strategy's tables
_CARDS_A_POINT = 4  # about, as the time for so many cards of a one-hand duel
_index = np.uint64  # numba tests a signed index for being negative, at every use


class RaceRules(NamedTuple):
    goal: int  # in steps, as all scores are
    put_back: bool
    whole_round: bool
    tie: int  # the result of equal scores


class Racer(NamedTuple):
    """One strategy in one seat. Its tables by hand are those of its own `Automaton`."""

    child: Array  # [row, card] → hand
    row: Array  # hand → its row; −1 if it may not draw
    choice: Array  # hand → its place among the choices; −1 if it leaves none
    banks: Array  # hand → the steps that it adds to the score
    shares: Array  # part of a mixture → the chance of it or an earlier one
    plan: Array  # [part, my score, theirs] → a row of `stands`; or if negative, ~ one of `chances`
    stands: Array  # [plan, choice], packed eight to a byte
    chances: Array  # [plan, choice], in parts of CERTAIN


def _racer(hands: Automaton, strategy: Strategy, seat: Seat) -> Racer:
    rules, choices = hands.rules, len(hands.choices)
    stands, chances = (
        [np.zeros((0, -(-choices // 8)), np.uint8)],
        [np.zeros((0, choices), np.uint32)],
    )
    rows: list[int] = []

    def keep(ways: Array) -> None:
        if ways.dtype != bool:
            ways = np.nan_to_num(ways.astype(float), nan=1.0)  # a gap is never reached
        if ways.dtype == bool or not (ways % 1).any():
            rows.extend(sum(map(len, stands)) + np.arange(len(ways)))
            stands.append(np.packbits(ways.astype(bool), axis=1, bitorder="little"))
            return
        rows.extend(~(sum(map(len, chances)) + np.arange(len(ways))))
        chances.append(np.rint(ways * CERTAIN).astype(np.uint32))
        if sum(each.size for each in chances) > MAX_CHANCES:
            raise TooLargeError(
                f"{strategy.name} is too large to deal: it tosses a coin in over "
                f"{MAX_CHANCES:,} positions."
            )

    plans = []
    for _, policy in strategy.parts:
        rows.clear()
        way_of = every_way(policy, hands.choices, seat, keep)
        plans.append(np.array(rows, dtype=np.int32)[way_of])
    points = hands.score + rules.charlie_bonus * (hands.size == rules.charlie)
    shares = accumulate(weight for weight, _ in strategy.parts)
    return Racer(
        child=hands.child,
        row=np.where(hands.draws, hands.row, -1),
        choice=np.where(hands.chooses, hands.chooses.cumsum() - 1, -1),
        banks=np.where(hands.score > rules.highest, 0, points / rules.step).astype(np.intp),
        shares=np.array([round(share * CERTAIN) for share in shares]),
        plan=np.array(plans),
        stands=np.concatenate(stands),
        chances=np.concatenate(chances),
    )


@inner
def _turn(
    rules: RaceRules, racer: Racer, plan: int, deck: Array, words: Words
) -> tuple[int, Words]:
    """Play one hand from a whole deck, and return what it banks."""
    hand, gone = _index(0), 0
    while racer.row[hand] >= 0:
        choice = racer.choice[hand]
        if choice >= 0:
            if plan >= 0:
                stands = racer.stands[_index(plan), _index(choice >> 3)] >> (choice & 7) & 1 == 1
            else:
                coin, words = one_below(words, CERTAIN)
                stands = coin < racer.chances[_index(~plan), _index(choice)]
            if stands:
                break
        below_top, words = one_below(words, len(deck) - gone)
        top = _index(gone)
        card = deck[top + below_top]
        if not rules.put_back:
            deck[top + below_top], deck[top] = deck[top], card
            gone += 1
        hand = _index(racer.child[_index(racer.row[hand]), card])
    return racer.banks[hand], words


@inner
def _pick_part(racer: Racer, words: Words) -> tuple[int, Words]:
    coin, words = one_below(words, CERTAIN)
    part = 0
    for share in racer.shares[:-1]:
        part += coin >= share
    return part, words


@compiled
def _play_races(
    rules: RaceRules,
    first: Racer,
    second: Racer,
    deck: Array,
    races: int,
    random: Array,
    tally: Array,
) -> bool:
    """Count the first seat's results in `tally`. Return False if a race was too long to finish."""
    words = (random[0], random[1], random[2], random[3])
    for _ in range(races):
        first_part, words = _pick_part(first, words)
        second_part, words = _pick_part(second, words)
        one = two = turns = 0
        while one < rules.goal and two < rules.goal:
            turns += 2
            if turns > MAX_TURNS:
                return False
            banked, words = _turn(rules, first, first.plan[first_part, one, two], deck, words)
            one += banked
            if one < rules.goal or rules.whole_round:
                banked, words = _turn(
                    rules, second, second.plan[second_part, two, one], deck, words
                )
                two += banked
        tally[WIN if one > two else LOSS if one < two else rules.tie] += 1
    random[0], random[1], random[2], random[3] = words
    return True


class Racing:
    """Each row against each column, as a job for the runner. Tallies are [row, column, result]."""

    def __init__(self, rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> None:
        check_dealable(rules)
        self._rules, self._sides = rules, (rows, columns)
        hands = cache(partial(build_automaton, rules))
        self._racers = [
            [_racer(hands(detail_needed([each])), each, seat) for each in side]
            for seat, side in enumerate(self._sides)
        ]
        self._shape = (len(rows), len(columns), len(RESULTS))
        self._table = RaceRules(
            goal=rules.steps(rules.race_to or 0),
            put_back=rules.infinite,
            whole_round=rules.race_ends == "round",
            tie={"first": WIN, "second": LOSS}.get(rules.tie, DRAW),
        )
        self.batch_size = batch_size(len(rows) * len(columns) * _CARDS_A_POINT * self._table.goal)

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        tallies = unshared(np.zeros(self._shape, dtype=np.int64))
        random, deck = generator(seed), unshared(laid_out_deck(self._rules))
        for (row, first), (column, second) in product(*map(enumerate, self._racers)):
            if not _play_races(
                self._table, first, second, deck, count, random, tallies[row, column]
            ):
                names = self._sides[FIRST][row].name, self._sides[SECOND][column].name
                raise DuelError(
                    f"A race of {' against '.join(names)} lasted over {MAX_TURNS:,} turns, which "
                    "is too long to deal."
                )
        return tallies

    def identity(self) -> Identity:
        ways = {
            part: [self._fingerprint(seat, *each) for each in zip(side, racers, strict=True)]
            for seat, (part, side, racers) in enumerate(
                zip(("rows", "columns"), self._sides, self._racers, strict=True)
            )
        }
        return Identity("tournament", differences(self._rules), ways, self._shape, self.batch_size)

    def _fingerprint(self, seat: Seat, strategy: Strategy, racer: Racer) -> StrategyFingerprint:
        digests = b"".join(
            hashlib.sha256(table.tobytes()).digest() for table in (racer.plan, racer.stands)
        )
        figures = np.append(racer.shares[:-1], racer.chances.mean(axis=1)) / CERTAIN
        asked = "optimal" * strategy.is_optimal(self._rules, seat)
        return StrategyFingerprint.of(strategy.name, digests, figures, asked)

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules and strategies travel; the tables are built again where they arrive."""
        return Racing, (self._rules, *map(portable, self._sides))
