"""The house edge, and what each rule is worth."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from duel.casino.analyses.chart import given_chart
from duel.casino.analyses.options import STANDARD, ChartLike, TableRules
from duel.casino.charts import CasinoChart, best_chart, chart_play, dealer_chart, reading_notes
from duel.casino.rules import Rules
from duel.casino.table import exact_rules, table_of
from duel.casino.values import evaluate, perfect_play
from duel.core.errors import DuelError, quoted, suggestion
from duel.core.messages import setting
from duel.core.options import Option, as_given, checked, switch
from duel.core.results import Shown

PLAYS = ("perfect", "chart", "dealer")

_CHOICES: dict[str, tuple[Any, ...]] = {
    "decks": (1, 2, 4, 6, 8, "inf"),
    "h17": (False, True),
    "das": (False, True),
    "double": ("any", "9-11", "10-11"),
    "split_hands": (1, 2, 3, 4, "inf"),
    "resplit_aces": (False, True),
    "hit_split_aces": (False, True),
    "surrender": ("none", "late", "early"),
    "peek": (False, True),
    "blackjack": ("3:2", "6:5", "1:1"),
    "tied_blackjack": ("push", "wins", "loses"),
}


@dataclass(frozen=True, kw_only=True)
class Effect:
    """One rule changed, with play adapted to it unless the chart is the user's."""

    rule: str
    value: Any
    house_edge: float
    change: float  # in the house edge


@dataclass(frozen=True, eq=False, kw_only=True)
class HouseEdge(Shown):
    """The player's expected loss, as a share of the first bet, from a fresh shoe. No insurance."""

    rules: Rules
    play: str
    house_edge: float
    effects: tuple[Effect, ...]
    notes: tuple[str, ...]


@checked
def edge(
    *,
    rules: TableRules = STANDARD,
    play: Annotated[
        ChartLike,
        Option(
            as_given("HOW"),
            "perfect (by the exact cards held), chart, dealer (mimic the dealer), or a chart file.",
        ),
    ] = "perfect",
    effects: Annotated[bool, Option(switch, "What changing each rule would be worth.")] = False,
) -> HouseEdge:
    """Return the house edge of "perfect" play, the best "chart", the "dealer"'s, or a chart file.

    Splits are read as CDZ−: a split hand plays as the same cards would unsplit, and a pair that
    was split is split again when it may be.
    """
    rules, notes = exact_rules(rules)
    name, way = way_to_play(play, rules)
    notes += reading_notes(way)
    house_edge = _house_edge(rules, way)
    found = []
    for rule, value, changed in _single_changes(rules) if effects else ():
        try:
            other = _house_edge(changed, way)
        except DuelError:  # that shoe would be too small
            continue
        found.append(Effect(rule=rule, value=value, house_edge=other, change=other - house_edge))
    return HouseEdge(
        rules=rules, play=name, house_edge=house_edge, effects=tuple(found), notes=notes
    )


def way_to_play(play: ChartLike, rules: Rules) -> tuple[str, str | CasinoChart]:
    """Return the play's name, and one of PLAYS or the user's chart."""
    if isinstance(play, str) and (word := play.strip().lower()) in PLAYS:
        return word, word
    if isinstance(play, str) and play.isalpha() and not os.path.exists(play):
        raise DuelError(
            setting("play") + f" cannot be {quoted(play)}.",
            field="play",
            hint=[suggestion(play, PLAYS), "You can also name a chart file."],
        )
    name = "your chart" if isinstance(play, CasinoChart) else str(play)
    return name, given_chart("play", play, rules)


def _house_edge(rules: Rules, way: str | CasinoChart) -> float:
    table = table_of(rules)
    if way == "perfect":
        return -perfect_play(table).edge
    if way == "chart":
        return -best_chart(table).values.edge
    chart = dealer_chart(rules) if isinstance(way, str) else way
    return -evaluate(table, chart_play(table, chart)).edge


def _single_changes(rules: Rules) -> Iterator[tuple[str, Any, Rules]]:
    """Yield each usual change of one rule: its key, its value, and the rules that result."""
    for rule, values in _CHOICES.items():
        for value in values:
            try:
                changed, _ = exact_rules(replace(rules, **{rule: value}))
            except DuelError:  # it contradicts another rule
                continue
            if changed != rules:
                yield rule, value, changed
