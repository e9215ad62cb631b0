"""Sets one table or several for the kernels, and turns what they count into tallies."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from duel.casino.betting import Sample
from duel.casino.charts import CODES, ROWS, CasinoChart
from duel.casino.counting import ONE_DECK, Ramp, System
from duel.casino.rules import JOKERS, MAX_SPLIT_HANDS, Rules
from duel.casino.simulation import kernel, layout
from duel.casino.simulation.layout import (
    ACE,
    BUST,
    DOUBLE,
    HIT,
    SOFT,
    SPLIT,
    STAND,
    SURRENDER,
    GameRecord,
)
from duel.core.arrays import Array
from duel.game.rules import differences
from duel.simulation.randomness import generator
from duel.simulation.runs.jobs import Identity, StrategyFingerprint

# Tables from which the kernels measure a round's luck, so that it can be taken out.
#
# A card's luck is what it is worth to the player, less the mean worth of the cards that could have
# come in its place. Whatever the worths, that averages exactly 0, so taking it out adds no bias.
# Good worths only remove more noise. These follow a lone player's round as far as a split, with the
# decisions of one count and the chances of a fresh shoe.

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
    step = _CardByCard(game, count).step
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


class _CardByCard:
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


# Sets a table for the kernels, and turns what they count into tallies that add up exactly.

_BITS = (STAND, HIT, DOUBLE, SPLIT, SURRENDER)  # in the order of ACTIONS
_WISHES = {code: (_BITS[wanted], _BITS[otherwise]) for code, (wanted, otherwise) in CODES.items()}
_SEATS_IN_A_BATCH = 250_000
_FAR = 1e6  # stands for an index that is never reached
_LIMBS = 2.0 ** np.array([32, 0, -32])  # a sum is carried as three whole numbers of these

_HARD, _IS_SOFT = np.arange(layout.HANDS) % SOFT, np.arange(layout.HANDS) >= SOFT
_SCORES = np.minimum(_HARD + 10 * _IS_SOFT, layout.BUST)


class IndexPlay(NamedTuple):
    """A cell's code becomes `play` from a true count up, or else below it."""

    hand: str  # a row of the chart, or "insurance"
    dealer: str
    true_count: float
    above: bool
    play: str


class Tallies(NamedTuple):
    """What the kernels counted. Packed as integers, batches add up without rounding."""

    sums: Array  # [ratio, sum]
    results: Array  # [paid, EVEN + halves]
    run_outs: int

    def packed(self) -> Array:
        limbs, left = [], np.abs(self.sums).ravel()
        for unit in _LIMBS:
            limb, left = np.divmod(left, unit)
            limbs.append((limb * np.sign(self.sums).ravel()).astype(np.int64))
        return np.concatenate([*limbs, self.results.ravel(), [self.run_outs]])

    @classmethod
    def unpacked(cls, tallies: Array) -> "Tallies":
        limbs, results = np.split(tallies[:-1], [len(_LIMBS) * layout.RATIOS * 6])
        sums = (_LIMBS[:, None] * limbs.reshape(len(_LIMBS), -1)).sum(axis=0)
        return cls(sums.reshape(layout.RATIOS, 6), results.reshape(2, -1), int(tallies[-1]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Shoes:
    """A job for the runner. Every seat bets and plays alike."""

    rules: Rules
    chart: CasinoChart
    chart_name: str = "chart"
    system: System
    ramp: Ramp = field(default_factory=Ramp)
    penetration: float = 0.75
    players: int = 1
    departures: tuple[IndexPlay, ...] = ()
    indices: int = 0  # that those come from; one can change a total's cell and a pair's
    indices_asked: str = ""  # such as "all" or "4", if duel computed them
    names: Mapping[str, Array] = field(default_factory=dict)  # for jokers, by field of the record
    notes: tuple[str, ...] = ()  # on how the chart and the indices were read
    luck: Luck | None = None  # if it is taken out of the gains

    @property
    def batch_size(self) -> int:
        return _SEATS_IN_A_BATCH // self.players

    @property
    def unit(self) -> float:
        """The bet that the sums count as 1, so that tiny bets lose no digits."""
        return min(bet for bet in self.ramp.bets if bet)

    def without_luck(self, count: float) -> "Shoes":
        """Return the job with less noise in its gains, most of all for bets made at that count.

        It is unchanged where the tables of luck could not follow the cards of a round.
        """
        rules = self.rules
        if self.players > 1 or rules.jokers or rules.infinite or sum(rules.shoe.values()) < 52:
            return self
        return replace(self, luck=luck_tables(self.new_game(np.random.SeedSequence(0)), count))

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        game = self.new_game(seed)
        kernel.join_table(game)
        kernel.play_rounds(game, count)
        return Tallies(game["sums"], game["results"], game["run_outs"]).packed()

    def identity(self) -> Identity:
        steps = zip(self.ramp.counts, self.ramp.bets, strict=True)
        settings = differences(self.rules) | {
            "penetration": self.penetration,
            "players": self.players,
            "system": [float(tag) for tag in self.system.tags],
            "ramp": "running:" * self.ramp.running
            + ",".join(f"{count:.15g}={bet:.15g}" for count, bet in steps),
            "indices": len(self.departures),
        }
        # Indices of equal worth may be ranked either way round.
        departures = sorted(self.departures)
        cells = [f"{d.hand} {d.dealer} {d.above:d} {d.play}" for d in departures]
        counts = np.clip([d.true_count for d in departures], -_FAR, _FAR)
        chart_asked = "chart" if self.chart_name == "chart" else ""
        ways = [
            StrategyFingerprint.of(
                self.chart_name, " ".join(self.chart.codes.flat).encode(), asked=chart_asked
            ),
            StrategyFingerprint.of(
                "indices", ",".join(cells).encode(), counts, asked=self.indices_asked
            ),
        ]
        computed = () if self.indices_asked in ("", str(len(departures))) else ("indices",)
        shape = (len(_LIMBS) * layout.RATIOS * 6 + math.prod(layout.GAME["results"].shape) + 1,)
        return Identity(
            "casino simulate", settings, {"play": ways}, shape, self.batch_size, computed
        )

    def new_game(self, seed: np.random.SeedSequence) -> GameRecord:
        """Return the record for one batch, with the rules, the play and the shoe filled in."""
        game = np.zeros(1, layout.GAME)[0]
        game["random"], game["players"] = generator(seed), self.players
        _set_scoring(game, self.rules)
        _set_options(game, self.rules)
        _set_shoe(game, self.rules, self.system, self.penetration, self.ramp.running)
        _set_chart(game, self.chart)
        _set_departures(game, self.chart, self.departures)
        game["steps"] = steps = len(self.ramp.bets)
        game["step_counts"][:steps] = self.ramp.counts
        game["step_bets"][:steps] = np.array(self.ramp.bets) / self.unit
        for name, cards in self.names.items():
            game[name][tuple(map(slice, cards.shape))] = cards
        if self.luck:
            worth, following, game["luck_start"] = self.luck
            game["luck_worth"][: len(worth)] = worth
            game["luck_following"][: len(worth)] = following
        return game


def _set_scoring(game: GameRecord, rules: Rules) -> None:
    cards = np.arange(layout.CARDS)
    hard = np.minimum(_HARD[:, None] + cards, layout.BUST)
    soft = (_IS_SOFT[:, None] | (cards == layout.ACE)) & (hard <= 11)
    game["after"][:, cards], game["score"] = hard + SOFT * soft, _SCORES
    game["dealer_hits"] = 17 + (rules.h17 & _IS_SOFT) > _SCORES
    dealer, player = np.ogrid[:32, :32]
    wins = (player > dealer) | (dealer == layout.BUST)
    game["showdown"] = np.where(wins, 1, np.where((player == dealer) & (not rules.exposed), 0, -1))
    game["exposed"], game["peek"], game["payout"] = rules.exposed, rules.peek, float(rules.payout)
    game["tied_paid"] = rules.tied_blackjack == "wins"
    game["tied_halves"] = -2 * (rules.tied_blackjack == "loses")


def _set_options(game: GameRecord, rules: Rules) -> None:
    doubles = DOUBLE * np.isin(_HARD, rules.double_totals)
    game["may_first"] = STAND | HIT | doubles | SURRENDER * (rules.surrender != "none")
    game["may_after_split"] = STAND | HIT | doubles * rules.das
    if not rules.hit_split_aces:
        game["may_after_split"][layout.ACE] = STAND
    game["early_surrender"] = rules.surrender == "early"
    game["most_hands"] = [min(rules.most_hands(c), MAX_SPLIT_HANDS) for c in range(layout.CARDS)]


def _set_shoe(
    game: GameRecord, rules: Rules, system: System, penetration: float, running: bool
) -> None:
    jokers = JOKERS * rules.jokers * (1 if rules.infinite else int(rules.decks))
    cards = np.repeat(np.arange(layout.CARDS), [jokers, *rules.shoe.values()])
    game["pack" if rules.infinite else "cards"][: len(cards)] = cards
    game["infinite"], game["size"], game["end"] = rules.infinite, len(cards), len(cards)
    if not rules.infinite:
        tags = np.rint(np.array(system.tags) * layout.TAG_UNIT).astype(np.int64)
        game["weight"][1:] = tags if running else 52 * tags - ONE_DECK @ tags
        game["running"], game["pivot"] = running, ONE_DECK @ tags
        game["count"] = game["fresh_count"] = -game["weight"][cards].sum()
        game["cut"] = round(penetration * len(cards))


def _place(name: str) -> int:
    """Return the hand or row of "hard 16", "soft 18" or "pair A"; or the hand of an upcard."""
    kind, _, label = name.rpartition(" ")
    number = layout.ACE if label == "A" else int(label)
    if kind == "pair":
        return layout.PAIR + number
    return number + (SOFT - 10 if kind == "soft" else SOFT * (label == "A"))


def _set_chart(game: GameRecord, chart: CasinoChart) -> None:
    game["column"][[_place(name) for name in chart.columns]] = range(len(chart.columns))
    wishes, rows = game["wishes"][0], np.array([_place(name) for name in ROWS])
    for code, actions in _WISHES.items():
        row, column = np.nonzero(chart.codes == code)
        wishes[rows[row], column] = actions
    wishes[: layout.HANDS][_SCORES >= 21] = STAND


def _set_departures(
    game: GameRecord, chart: CasinoChart, departures: tuple[IndexPlay, ...]
) -> None:
    game["insure_from"], game["insure_below"] = math.inf, -math.inf
    cells = defaultdict(list)
    for each in departures:
        if each.hand == "insurance":
            game["insures"] = not game["exposed"]
            game["insure_from" if each.above else "insure_below"] = each.true_count
        elif not each.hand.endswith(" 21"):
            cells[_place(each.hand), chart.columns.index(each.dealer)].append(each)
    for (row, column), found in cells.items():
        game["indexed"][row, column] = True
        usual = tuple(game["wishes"][0, row, column])
        counts = sorted({each.true_count for each in found})
        game["changes_at"][: len(counts) + 1, row, column] = [*counts, math.inf]
        for code, count in enumerate([-math.inf, *counts]):
            passed = [each for each in found if (count >= each.true_count) == each.above]
            farthest = max(passed, key=_how_far, default=None)
            game["wishes"][code, row, column] = _WISHES[farthest.play] if farthest else usual


def _how_far(departure: IndexPlay) -> float:
    return departure.true_count if departure.above else -departure.true_count


# Deals the same shoes to several tables, and tallies each count in two separate samples.
#
# Play does not depend on the bet, so these tallies value any ramp.

_CHOOSING = 5  # one round in so many goes to the sample that chooses the ramp
_STEP = 2.0**-8  # sums are carried as whole numbers of this
_SHAPE = (2, 4, layout.COUNTS)  # [sample, sum, count]


@dataclass(frozen=True, eq=False)
class Survey:
    """A job for the runner. The tables have the same rules and players."""

    tables: tuple[Shoes, ...]

    @property
    def batch_size(self) -> int:
        return 4 * self.tables[0].batch_size

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        shares = count // _CHOOSING, count - count // _CHOOSING
        samples = list(zip(shares, seed.generate_state(8).reshape(2, 4).tolist(), strict=True))
        sums = [_deal(table, *sample) for table in self.tables for sample in samples]
        tallies: Array = np.rint(np.ravel(sums) / _STEP).astype(np.int64)
        return tallies

    def identity(self) -> Identity:
        each = [table.identity() for table in self.tables]
        settings = dict(each[0].settings) | {
            key: [one.settings.get(key) for one in each]
            for key in ("system", "penetration", "ramp", "indices")
        }
        ways = {"play": [way for one in each for way in one.ways["play"]]}
        shape = (len(each) * int(np.prod(_SHAPE)),)
        computed = {key for one in each for key in one.computed}
        return Identity("casino ramp", settings, ways, shape, self.batch_size, computed)


def samples_of(tallies: Array) -> list[tuple[Sample, Sample]]:
    """Return, for each table, the sample to choose a ramp on and the one to measure it on."""

    def sample(sums: Array) -> Sample:
        seen = np.flatnonzero(sums[0])
        return Sample(seen - layout.FARTHEST_COUNT, *sums[:, seen])

    return [(sample(one), sample(other)) for one, other in tallies.reshape(-1, *_SHAPE) * _STEP]


def _deal(table: Shoes, rounds: int, entropy: list[int]) -> Array:
    joining, shuffling = np.random.SeedSequence(entropy).spawn(2)
    game = table.new_game(joining)
    game["order"], game["order_random"] = game["cards"], generator(shuffling)
    game["same_shoes"] = True
    kernel.join_table(game)
    kernel.play_rounds(game, rounds)
    return np.vstack([game["sums"][: layout.COUNTS, [layout.X, layout.Y]].T, game["squares"].T])
