"""Writes a way of playing as a chart: a rule by totals, then its exceptions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

import numpy as np

from duel.core.arrays import Array
from duel.engines.exact.game import Game
from duel.engines.exact.hands import Hands
from duel.engines.exact.replies import Verdicts
from duel.game.cards import Points, points_of
from duel.game.charts import Chart, Row, Totals, exact_pattern
from duel.game.hands import BUST, NOTHING, Seen, visible
from duel.game.policy import Strategy
from duel.game.rules import FIRST, ORDINALS, Rules, Seat, other_seat
from duel.game.strategies import Limit, Pace


@dataclass(frozen=True)
class Departure:
    """A hand on which play departs from the rule for its total."""

    row: Row
    total: Totals
    worth: float  # what is lost by following the rule on this hand alone


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoreGuide:
    """Play that goes by two scores, for a person. Costs are edge given up to the same opponent."""

    stops: Array  # [hard or soft, my score, theirs] → the total that it mostly stops on; in steps
    rule_of_thumb: Pace
    rule_cost: float
    limit: Points  # the plain limit that costs least
    limit_cost: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Playbook(Strategy):
    """A computed strategy. Pass it wherever a strategy is named."""

    seat: str
    rule: tuple[Row, ...]  # by sight, then hard before soft, then by total
    exceptions: tuple[Departure, ...]  # the most valuable first
    chart: Chart
    worth_in: str = "stakes"  # or "wins"
    # Whether the rule is only near to its play, which goes by more than a chart can list.
    simple: bool = False
    guide: ScoreGuide | None = None  # where play goes by scores; `rule` is then a plain limit

    @property
    def simple_play(self) -> Strategy:
        """The part of it that a person can remember."""
        if self.guide:
            return Strategy.of("the rule", self.guide.rule_of_thumb)
        return Strategy.of("the rule", Chart(self.rule, has_seen=self.chart.uses_seen))

    def __repr__(self) -> str:
        return f"<{self.name} for the {self.seat} seat, with {len(self.exceptions)} exceptions>"


class Chartable(Protocol):
    """As much of a game as a chart is written from."""

    @property
    def rules(self) -> Rules: ...

    @property
    def hands(self) -> Sequence[Hands]:
        """By seat."""

    def sights_of(self, seat: Seat) -> Sequence[Seen]: ...


def write_down(name: str, game: Chartable, seat: Seat, stand: Array, advice: Verdicts) -> Playbook:
    """A playbook that plays as `stand`, [hand, sight], does, even where it never goes."""
    return playbook_of(name, game.rules, seat, [chart_rows(game, seat, stand, advice)])


ChartRows = tuple[list[Row], list[Departure]]  # the rule, and its exceptions


def chart_rows(game: Chartable, seat: Seat, stand: Array, advice: Verdicts) -> ChartRows:
    """The rows that play as `stand` does, after each of the game's sights."""
    hands = game.hands[seat]
    choices = np.flatnonzero(hands.chooses)
    meets, margin = advice.possible[choices], advice.margin
    reach = hands.forward(stand).arrives[choices] * meets
    target = game.rules.steps(game.rules.highest)
    totals = (hands.high_aces[choices] > 0) * (target + 1) + hands.in_steps(hands.score[choices])
    rule: list[Row] = []
    exceptions = []
    for sight, seen in enumerate(game.sights_of(seat)):
        chance, weight = stand[choices, sight].astype(float), reach[:, sight]
        held = meets[:, sight] & hands.possible[choices]
        usual = _usual_chances(totals, chance, weight, held)
        _fill_impossible(usual, totals, meets[:, sight], target)
        rule += _runs(usual, game.rules, seen)
        for index in np.flatnonzero((chance != usual[totals]) & held):
            hand = choices[index]
            worth = weight[index] * (chance[index] - usual[totals[index]]) * margin[hand, sight]
            row = Row(exact_pattern(hands, hand), float(chance[index]), seen)
            exceptions.append(Departure(row, _total_of(hands, hand), max(0.0, float(worth))))
    return rule, exceptions


def playbook_of(name: str, rules: Rules, seat: Seat, rows: Sequence[ChartRows]) -> Playbook:
    """One playbook from the rows of different sights."""
    rule = [row for some, _ in rows for row in some]
    exceptions = [exception for _, some in rows for exception in some]
    exceptions.sort(key=lambda exception: (-exception.worth, exception.row.stand in (0, 1)))
    chart = Chart(
        [*rule, *(exception.row for exception in exceptions)],
        has_seen=seat != FIRST and bool(rules.second_sees),
        source=name,
        rounded=True,
    )
    parts = Strategy.of(name, chart).parts
    return Playbook(
        name,
        parts,
        seat=ORDINALS[seat],
        rule=tuple(rule),
        exceptions=tuple(exceptions),
        chart=chart,
    )


def limit_rows(hands: Hands, limits: Iterable[int], seen: Seen) -> list[Row]:
    """The rows that play a hard and a soft limit, given in steps, after one sight."""
    rules, rows = hands.rules, []
    for soft, limit in enumerate(limits):
        held = hands.dealt & (hands.score <= rules.highest) & ((hands.high_aces > 0) == soft)
        totals = np.unique(hands.in_steps(hands.score[held]))
        for stands, run in enumerate((totals[totals < limit], totals[totals >= limit])):
            if len(run):
                low, high = (rules.points(int(end)) for end in run[[0, -1]])
                rows.append(Row(Totals(bool(soft), low, high), float(stands), seen))
    return rows


def limit_in_turns(name: str, game: Game, seat: Seat, limit: Limit) -> Playbook:
    """A limit that draws on where the other player's face-up total makes standing a certain loss.

    It goes by totals alone, so it serves games that are too large for the engine of turns.
    """
    rules, hands, theirs = game.rules, game.hands[seat], game.hands[other_seat(seat)]
    plain = [rules.steps(limit.hard), rules.steps(limit.soft)]
    least, most = (rules.hidden_cards * card for card in (min(rules.cards), max(rules.cards)))
    totals = [rules.points(steps) for steps in range(rules.steps(rules.highest) + 1)]
    hard = [visible(rules, t) for t in totals if not rules.bust_ends or t + least <= rules.highest]
    limits = dict.fromkeys(hard if rules.bust_ends else [*hard, BUST], plain)
    if rules.soft_cards:
        limits |= {visible(rules, t, soft=True): plain for t in totals if t > rules.ace_bonus}
    for seen in limits:
        if not seen.total or (seen.total + most > rules.highest and not theirs.with_busts):
            continue  # they may be bust
        high_aces = np.arange(1, seen.total // (rules.ace_bonus + 1) + 1) if seen.soft else [0]
        hidden = np.add.outer(theirs.hard - seen.total, np.multiply(high_aces, rules.ace_bonus))
        fits = theirs.possible & ((hidden >= least) & (hidden <= most)).any(axis=1)
        if seen.soft:
            fits &= (theirs.high_aces > 0) | (theirs.hard + rules.ace_bonus > rules.highest)
        lowest = game.showdown.lowest_limits(seat, np.flatnonzero(fits))
        limits[seen] = np.maximum(plain, lowest).tolist()
    blind = limit_rows(hands, plain, NOTHING)
    watches = any(each != plain for each in limits.values())
    rule = [row for seen in limits if watches for row in limit_rows(hands, limits[seen], seen)]
    chart = Chart([*blind, *rule], has_seen=watches, source=name)
    parts = Strategy.of(name, chart if watches else limit).parts
    return Playbook(
        name,
        parts,
        seat=ORDINALS[seat],
        rule=tuple(rule or blind),
        exceptions=(),
        chart=chart,
        simple=True,
    )


def _total_of(hands: Hands, hand: int) -> Totals:
    score = points_of(hands.score[hand])
    return Totals(bool(hands.high_aces[hand]), score, score)


def _usual_chances(totals: Array, chance: Array, weight: Array, held: Array) -> Array:
    """For each total, the chance that all its hands share, or else the commoner action.

    The hands that are reached decide; failing those, the ones that can be `held`; or else all.
    """
    counted = weight > 0
    for others in (held, True):
        counted |= others & (np.bincount(totals, counted) == 0)[totals]
    totals, chance, weight = totals[counted], chance[counted], weight[counted] + 1e-300
    usual = np.where(np.bincount(totals, weight * (chance - 0.5)) >= 0, 1.0, 0.0)
    one_of_them = np.full(len(usual), np.nan)
    one_of_them[totals] = chance
    differ = np.bincount(totals, chance != one_of_them[totals]) > 0
    return np.where(differ, usual, one_of_them)


def _fill_impossible(usual: Array, totals: Array, meets: Array, target: int) -> None:
    """A total that needs cards shown in the other hand plays like the next one that does not."""
    possible = np.bincount(totals, meets) > 0
    for total in np.flatnonzero(~np.isnan(usual) & ~possible):
        higher = np.flatnonzero(possible[total : total - total % (target + 1) + target + 1])
        usual[total] = usual[total + higher[0]] if len(higher) else 1.0
        if not len(higher) and total > target and not np.isnan(usual[total - target - 1]):
            usual[total] = usual[total - target - 1]  # no soft hand is left: as the hard one


def _runs(usual: Array, rules: Rules, seen: Seen) -> list[Row]:
    rows, target = [], rules.steps(rules.highest)
    for soft in (False, True):
        chances = usual[soft * (target + 1) :][: target + 1]
        scores = np.flatnonzero(~np.isnan(chances)).tolist()
        for chance, run in groupby(scores, chances.tolist().__getitem__):
            low, *higher = map(rules.points, run)
            rows.append(Row(Totals(soft, low, max(higher, default=low)), chance, seen))
    return rows
