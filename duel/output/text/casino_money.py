"""On the terminal: what play earns in simulated shoes, and in money."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from duel import casino
from duel.output.text.terminal import say, show_table
from duel.output.words.casino import (
    common_counts,
    rounds_dealt,
    simulation_setting,
    simulation_verdict,
    table_words,
)
from duel.output.words.common import precision_words

if TYPE_CHECKING:
    from duel.analyses.casino.money import Bankroll

_MOST_COUNTS = 25
_MOST_INDICES = 22


def _figure(number: float, style: str) -> str:
    return "-" if math.isnan(number) else format(number, style)


def _score_words(result: casino.Simulation | casino.Money, stderr_share: float) -> list[str]:
    """`stderr_share` is the gain's standard error, as a share of the gain."""
    if result.score is None:
        return []
    error = f" (standard error {2 * stderr_share * result.score:,.1f})" if stderr_share > 0 else ""
    return [f"The SCORE is {result.score:,.1f}{error}, and N0 is {result.n0:,.0f} rounds."]


def running_index_words(indices: Mapping[str, float]) -> list[str]:
    if not indices:
        return []
    lines = [f"  {play} {count:+g}" for play, count in indices.items()]
    more = ["  --json lists the rest."] * (len(lines) > _MOST_INDICES)
    return ["Indices by the running count, with a chart's codes:", *lines[:_MOST_INDICES], *more]


def show_simulation(result: casino.Simulation) -> None:
    say(table_words(result.rules), simulation_setting(result), *result.notes)
    say(*running_index_words(result.running_indices), "")
    if len(result.by_count) > 1:
        _show_counts(result)
    rows = [
        ["mean bet", f"{result.mean_bet:.4f}"],
        ["gain", f"{result.gain:+.5f}"],
        ["its standard error", _figure(result.gain_stderr, ".5f")],
        ["standard deviation", f"{result.sd:.4f}"],
    ]
    show_table(["a player's round", "units"], rows)
    say(
        "",
        rounds_dealt(result),
        *_score_words(result, result.gain_stderr / (result.gain or 1)),
        *precision_words(result.precision, result.precise, result.interrupted),
    )
    say(simulation_verdict(result), style="bold")


def _show_counts(result: casino.Simulation) -> None:
    shown = common_counts(result, _MOST_COUNTS)
    say(f"By the {result.ramp.goes_by} count before the deal ({result.system}), rounded down:", "")
    rows = [
        [
            f"{count:+}" if count else "0",
            f"{at.frequency:.2%}",
            f"{at.edge:+.2%}",
            _figure(at.stderr, ".2%"),
        ]
        for count, at in shown.items()
    ]
    show_table(["count", "rounds", "edge", "stderr"], rows, left=0)
    if len(shown) < len(result.by_count):
        rest = sum(at.frequency for count, at in result.by_count.items() if count not in shown)
        say("", f"Other counts make up {rest:.2%} of the rounds; --json lists them.")
    say("")


def _chance(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _hours(result: casino.Money) -> str:
    return f"{result.hours:,.12g} hour{'s' * (result.hours != 1)}"


def _money_verdict(result: casino.Money) -> str:
    hourly, comps = result.hourly, result.hourly_comps
    if abs(hourly) < 2 * result.hourly_stderr:
        return (
            f"The estimate is a {'loss' if hourly < 0 else 'gain'} of {abs(hourly):,.2f} an hour, "
            "but the simulation cannot tell that from 0. Raise --rounds."
        )
    if hourly >= 0:
        return f"Expect to {f'gain {hourly:,.2f} an hour' if hourly else 'break even'}."
    after = f" With comps it is {hourly + comps:+,.2f}." if comps else ""
    return f"The expectation is a loss: {-hourly:,.2f} an hour.{after}"


def _source_words(result: casino.Money) -> str:
    source, depth = "as given" if result.source == "given" else result.source, result.penetration
    if depth is None:
        return source
    shuffle = f"after {100 * depth:.4g}% of the shoe" if depth else "before every round"
    return f"{source} with a shuffle {shuffle}"


def show_money(result: casino.Money) -> None:
    bets = (
        f"of {result.bet:,.12g}"
        if result.mean_bet == result.bet
        else f"averaging {result.mean_bet:,.2f}"
    )
    error = f" (standard error {result.hourly_stderr:,.2f} an hour)" if result.hourly_stderr else ""
    say(
        table_words(result.rules),
        "",
        f"Your edge is {result.player_edge:+z.3%}, {_source_words(result)}{error}. One round's "
        f"standard deviation is {result.sd:.2f} units.",
        f"At {result.hands_per_hour:,.12g} hands an hour, with bets {bets}:",
        "",
    )
    spans = [("an hour", 1.0), *[(_hours(result), result.hours)] * (result.hours != 1)]
    rows = [
        [
            name,
            f"{result.hourly * hours:+z,.2f}",
            f"{result.hourly_sd * hours**0.5:,.2f}",
            f"{result.hourly_comps * hours:,.2f}",
        ]
        for name, hours in spans
    ]
    show_table(["", "expected", "standard deviation", "comps"], rows)
    say("")
    say(_money_verdict(result), style="bold")
    say(f"The chance of being ahead after {_hours(result)} is {_chance(result.chance_ahead)}.")
    say(*_score_words(result, result.hourly_stderr / (result.hourly or 1)))
    if result.bankroll:
        say("", *_bankroll_words(result, result.bankroll))
    if bonus := result.bonus:
        left = f"keeps {bonus.kept:.1%} of it" if bonus.kept >= 0 else "loses more than the bonus"
        worth = (
            f"is worth {bonus.value:,.2f}"
            if bonus.value >= 0
            else f"is a loss of {-bonus.value:,.2f}"
        )
        say(
            "",
            f"Wagering {bonus.wagered:,.12g} for a bonus of {bonus.amount:,.12g} {left} on "
            f"average. The chance of going broke first is {_chance(bonus.broke_first)}. As play "
            f"stops there, the offer {worth}.",
        )
    if sticky := result.sticky:
        say(
            "",
            f"A sticky bonus of {sticky.amount:,.12g}, staked whole again and again at a winning "
            f"chance of {sticky.win_chance:.2%}, is worth {sticky.value:,.2f}.",
        )
    if result.notes:
        say("", *result.notes)


def _bankroll_words(result: casino.Money, bankroll: Bankroll) -> list[str]:
    ruin = (
        f"With a bankroll of {bankroll.amount:,.12g}, the risk of ruin within {_hours(result)} is "
        f"{_chance(bankroll.ruin_in_time)}."
    )
    if not bankroll.kelly_bet:
        return [f"{ruin} Play for ever, and ruin is certain.", "The Kelly bet is 0: do not bet."]
    return [
        f"{ruin} Playing for ever, it is {_chance(bankroll.ruin_ever)}.",
        f"The Kelly bet is a unit of {bankroll.kelly_bet:,.2f}.",
    ]
