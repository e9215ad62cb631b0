"""A strategy to put in someone's game: how strong it is, how to make it easier, and its table."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from duel.analyses.lineup import StrategyLike, resolve_one
from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted
from duel.core.results import Shown
from duel.engines.accuracy import accuracy_notes, to_within
from duel.engines.choose import engine_for
from duel.engines.exact.hands import Hands
from duel.engines.interface import Sight
from duel.game.cards import Points, card_names
from duel.game.charts import NONE, Script
from duel.game.hands import Seen
from duel.game.policy import Detail, Strategy, in_seat
from duel.game.rules import FIRST, ORDINALS, Rules, Seat, seat_named
from duel.game.strategies import slipping

_CLOSE = 1e-8  # to the loss asked for, before the chance of a slip is rounded
_MOST_STEPS = 60


@dataclass(frozen=True, kw_only=True)
class Bot(Shown):
    """The figures are against `optimal`, and None where that cannot be found."""

    rules: Rules
    strategy: str  # a name that every command accepts, if it was given by name
    seat: str
    edge: float | None
    loses: float | None  # the edge given up, beside that of `optimal` in this seat
    slips: float | None = None  # the chance of a slip, if a loss was asked for
    rash: bool = False  # whether only a stand slips
    # If it was shortened to ship: the edge that this gives up, and what a best reply then gains.
    shortening_cost: float | None = None
    exploitability: float | None = None
    file: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def seat_edge(self) -> float | None:
        """The edge of `optimal` in the bot's seat."""
        return None if self.edge is None or self.loses is None else self.edge + self.loses


def make_bot(
    given: StrategyLike,
    rules: Rules,
    seat_name: str | int,
    wanted: float | None,
    to_ship: bool = False,
) -> tuple[Bot, Strategy]:
    """The bot's figures, and its play: with enough slips to give up the edge `wanted`, if any.

    One that is `to_ship` may be shortened first.
    """
    seat = seat_named(seat_name, rules.players)
    strategy = resolve_one(given, rules, seat)
    bot = Bot(rules=rules, strategy=strategy.name, seat=ORDINALS[seat], edge=None, loses=None)
    engine, whole = engine_for(rules), strategy
    strategy = engine.compact(seat, whole) if to_ship else whole
    try:
        profile = engine.best_play().profile
    except DuelError as error:
        if wanted is not None:
            raise
        return replace(
            bot, notes=("Its edge against optimal is unknown. " + error.message,)
        ), strategy

    doubts = [0.0]

    @cache
    def edge(player: Strategy) -> float:
        scores = engine.figures(seat, [player], [profile])
        doubts.append(scores.accuracy.within or 0)
        return float(scores.figures.edge.item())

    meant, best = strategy, profile[seat]
    if meant is not whole:
        risk = engine.exploitability(seat, lambda _: meant)
        bot = replace(bot, shortening_cost=edge(whole) - edge(meant), exploitability=risk)
    if wanted is not None:
        strategy, slips = _losing(wanted, meant, rules, seat, lambda play: edge(best) - edge(play))
        bot = replace(bot, strategy=strategy.name, slips=slips, rash=rules.shows_others_to(seat))
    bot = replace(bot, edge=edge(strategy), loses=edge(best) - edge(strategy))
    return replace(bot, notes=accuracy_notes(to_within(max(doubts)), decimals=2)), strategy


def weakened(rules: Rules, seat: Seat, wanted: float) -> tuple[Strategy, float]:
    """Best play with enough slips to give up the edge `wanted`, and the chance of a slip.

    It is for playing against, so nothing else about it is measured.
    """
    engine = engine_for(rules)
    best = engine.best_play()

    def loss(play: Strategy) -> float:
        scores = engine.figures(seat, [play], [best.profile])
        return best.edges[seat] - float(scores.figures.edge.item())

    # Slips are far quicker to fit to shortened play, and it is meant to lose anyway.
    return _losing(wanted, engine.compact(seat, best.profile[seat]), rules, seat, loss)


def usual_slips(wanted: float) -> str:
    """The chance of a slip that gives up an edge in the standard game.

    It stands in for games where that loss cannot be measured.
    """
    return f"{weakened(Rules(), FIRST, wanted)[1]:.3g}"


def made_easier(meant: Strategy, rules: Rules, seat: Seat, chance: str) -> Strategy:
    """The strategy with slips. One that sees another hand slips only by drawing.

    A blind slip could stand on a certain loss.
    """
    rash = rules.shows_others_to(seat)
    name = f"{'rash' if rash else 'slip'}:{meant.name},{chance}"
    return slipping(name, meant, Fraction(chance), rash)


def _losing(
    wanted: float, meant: Strategy, rules: Rules, seat: Seat, loss: Callable[[Strategy], float]
) -> tuple[Strategy, float]:
    """The strategy with the slips that make its `loss` the one wanted, and the chance of a slip."""

    def play(chance: float) -> Strategy:
        return made_easier(meant, rules, seat, repr(chance)) if chance else meant

    chance = float(f"{_slips_for(wanted, cache(lambda x: loss(play(x))), meant.name):.6g}")
    return play(chance), chance


def _slips_for(wanted: float, loss: Callable[[float], float], name: str) -> float:
    """The chance of a slip at which the loss is the one wanted.

    This is false position with the Illinois step. Importing scipy's takes longer than the search.
    """
    if abs((least := loss(0.0)) - wanted) <= _CLOSE:
        return 0.0
    if least > wanted:
        raise DuelError(
            f"With no slips, {quoted(name)} already loses {least:.3%}, which is over {wanted:.3%}.",
            field="loses",
            hint="Start from a stronger strategy, such as optimal.",
        )
    # Past an even chance it mostly does the opposite of what it means, so that is a last resort.
    end = next((chance for chance in (0.5, 1.0) if loss(chance) >= wanted), None)
    if end is None:
        most = math.floor(max(loss(0.5), loss(1.0)) * 1000) / 1000
        raise DuelError(
            f"Slips cannot make {quoted(name)} lose {wanted:.3%}: "
            + (f"ask for {most:.1%} or less." if most > 0 else "they cost it next to nothing."),
            field="loses",
            hint="For an easier bot, start from a weaker strategy, such as a limit.",
        )
    kept, kept_miss, chance, miss = 0.0, least - wanted, end, loss(end) - wanted
    for _ in range(_MOST_STEPS):
        if abs(miss) <= _CLOSE:
            break
        guess = chance - miss * (chance - kept) / (miss - kept_miss)
        guess_miss = loss(guess) - wanted
        kept, kept_miss = (chance, miss) if guess_miss * miss < 0 else (kept, kept_miss / 2)
        chance, miss = guess, guess_miss
    return chance


# A strategy as plain data, for a program that has no other part of duel.
#
# See "Bot tables" in docs/reference/formats.md. The modules in `output/bots` read the table.

BotTable = dict[str, Any]


def bot_table(strategy: Strategy, rules: Rules, seat: Seat) -> BotTable:
    strategy = in_seat(strategy, seat)
    weights, policies = zip(*strategy.parts, strict=True)
    hands, by_part, needs_moves, by_scores = engine_for(rules).charts(seat, strategy)
    parts = [
        {"weight": float(weight), **_charts(hands, by_sight)}
        | ({"script": _script(policy, rules)} if isinstance(policy, Script) else {})
        for weight, policy, by_sight in zip(weights, policies, by_part, strict=True)
    ]
    more: BotTable = {}  # what the first format lacks
    if rules.bust_on:
        more["bust_on"] = list(rules.bust_cards) or rules.bust_on
    if by_scores:
        more["step"] = rules.step
        parts = [{"weight": 1.0, **_charts_by_scores(hands, *by_scores)}]
    return {
        "format": 3 if by_scores else 2 if more else 1,
        "strategy": strategy.name,
        "seat": seat,
        "game": {
            "cards": list(rules.cards),
            "target": rules.highest,
            "ace_bonus": rules.ace_bonus,
            "start_cards": rules.start_cards,
            "most_cards": rules.most_cards,
            "draws_up_to": rules.draws_up_to,
            "natural": rules.natural is not None,
            "in_turns": rules.in_turns,
            "hidden_cards": rules.hidden_cards,
            "alternate": rules.turns == "alternate",
            "stand_is_final": rules.stand_is_final,
            **more,
        },
        "looks_at": [
            *(
                name
                for name in Seen._fields
                if any(getattr(s, name) is not None for s, _ in by_part[0])
            ),
            *["holders"] * any(holders > 1 for _, holders in by_part[0]),
        ],
        "needs_moves": needs_moves,
        "parts": parts,
    }


def _by_total(hands: Hands, choices: Array) -> dict[str, list[int]]:
    """These hands by total: the hard ones from the lowest, then the soft."""
    by_total: dict[str, list[int]] = {}
    for hand in choices[np.lexsort((hands.score[choices], hands.high_aces[choices] > 0))].tolist():
        by_total.setdefault(_total_key(hands, hand), []).append(hand)
    return by_total


def _charts_by_scores(hands: Hands, ways: Array, way_of: Array) -> BotTable:
    """For each way of playing, a chart for each number of cards. Ways share the charts."""
    charts, by_size = list[dict[str, float]](), []
    for size in range(1, hands.size[hands.chooses].max(initial=1) + 1):
        choices = np.flatnonzero(hands.chooses & (hands.size == size))
        by_total, numbers, column = _by_total(hands, choices), dict[bytes, int](), []
        for chances in ways:
            column.append(numbers.setdefault(chances[choices].tobytes(), len(charts)))
            if column[-1] == len(charts):
                chart = _chart(hands, by_total, np.nan_to_num(chances, nan=1.0))
                charts.append(_only_changes(chart, by_total))
        by_size.append(column)
    return {"way_at": way_of.tolist(), "ways": np.transpose(by_size).tolist(), "charts": charts}


def _only_changes(chart: dict[str, float], totals: Iterable[str]) -> dict[str, float]:
    """The chart without the totals that are played like the one before."""
    alike = {b for a, b in pairwise(totals) if a[:4] == b[:4] and chart[a] == chart[b]}
    return {key: chance for key, chance in chart.items() if key not in alike}


def _charts(hands: Hands, by_sight: Mapping[Sight, Array]) -> BotTable:
    """A chart for each way of playing, and the number of the chart for each sight."""
    choices = np.flatnonzero(hands.chooses)
    by_total = _by_total(hands, choices)
    numbers: dict[bytes, int] = {}
    charts: list[dict[str, float]] = []
    chart_after = {}
    for (seen, holders), stand in by_sight.items():
        chances = np.nan_to_num(stand.astype(float), nan=1.0)  # its gaps are never reached
        number = numbers.setdefault(chances[choices].tobytes(), len(numbers))
        if number == len(charts):
            charts.append(_chart(hands, by_total, chances))
        chart_after[seen.text(aces=False) + f", held by {holders}" * (holders > 1)] = number
    return {"chart_after": chart_after, "charts": charts}


def _chart(hands: Hands, by_total: Mapping[str, list[int]], chances: Array) -> dict[str, float]:
    """The commonest chance for each total, and then the hands that have another."""
    usual, exceptions = {}, {}
    for total, alike in by_total.items():
        own = chances[alike]
        if len(own) == 1:  # as with dice, of whose races there may be thousands of charts
            usual[total] = _short(own[0])
            continue
        values, counts = np.unique(own, return_counts=True)
        usual[total] = _short(values[counts.argmax()])
        for hand in (alike[at] for at in np.flatnonzero(own != usual[total])):
            exceptions[_exact_key(hands, hand)] = _short(chances[hand])
    return usual | exceptions


def _total_key(hands: Hands, hand: int) -> str:
    return f"{'soft' if hands.high_aces[hand] else 'hard'} {hands.score[hand]:g}"


def _exact_key(hands: Hands, hand: int) -> str:
    if hands.counts is not None:
        return _cards_key(hands.cards_of(hand))
    size = f", size {hands.size[hand]}" if hands.detail >= Detail.SIZE else ""
    return f"{_total_key(hands, hand)}, high aces {hands.high_aces[hand]}{size}"


def _cards_key(cards: Iterable[Points]) -> str:
    return card_names(cards, aces=False)


def _short(chance: float) -> float:
    """Most chances are 0 or 1, which are shorter without a decimal point."""
    return int(chance) if chance in (0, 1) else float(chance)


def _script(script: Script, rules: Rules) -> BotTable:
    moves = [*(_cards_key([card]) for card in rules.cards), "hit", "stand"]
    return {
        "openings": {"|".join(map(_cards_key, key)): int(n) for key, n in script.openings.items()},
        "next": [
            {move: line for move, line in zip(moves, lines, strict=True) if line != NONE}
            for lines in script.child.tolist()
        ],
        "slot": script.slot.tolist(),
        "whole_hand": script.whole_hand,
        "place": {_cards_key(cards): place for cards, place in script.place.items()},
        "chances": list(map(_short, script.chances.tolist())),
    }
