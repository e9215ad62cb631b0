"""A simulation of shoes as text and JSON."""

import math
from typing import Any

from duel.analyses.casino.shoe_figures import AtCount, Simulation
from duel.output.casino.words import table_words
from duel.output.long_runs import precision_keys, precision_words
from duel.output.terminal import say, show_table
from duel.output.words import plural

_WAYS = {"chart": "the best chart", "dealer": "the dealer's rule", "your chart": "your chart"}
_MOST_COUNTS = 25
_RARE = 0.001
_CLEAR = 2  # standard errors


def document(result: Simulation) -> dict[str, Any]:
    by_count = {count: _without_nan(vars(at)) for count, at in result.by_count.items()}
    results = {f"{net:.12g}": often for net, often in result.results.items()}
    figures = {k: v for k, v in vars(result).items() if k not in ("precision", "precise")}
    return _without_nan(figures) | {
        "ramp": str(result.ramp),
        "results": results,
        "by_count": by_count,
        **precision_keys(result.precision, result.precise),
    }


def _without_nan(figures: dict[str, Any]) -> dict[str, Any]:
    return {k: None if isinstance(v, float) and math.isnan(v) else v for k, v in figures.items()}


def common_counts(result: Simulation, most: int | None = None) -> dict[int, AtCount]:
    """The counts that are not rare, in order; the commonest, if there are too many."""
    ranked = sorted(result.by_count.items(), key=lambda item: -item[1].frequency)[:most]
    return {count: at for count, at in sorted(ranked) if at.frequency >= _RARE}


def setting(result: Simulation) -> str:
    """Who played, how, and from what shoe."""
    way = _WAYS.get(result.play, f"the chart in {result.play}")
    if result.indices:
        way += f" with {result.indices} {'index' if result.indices == 1 else 'indices'}"
    bets = set(result.ramp.bets)
    stake = f"bets of {result.ramp} (true count = units)"
    if len(bets) == 1:
        stake = f"flat bets of {max(bets):g}"
    shuffle = f" The shuffle comes after {100 * result.penetration:.4g}% of the shoe."
    if not result.penetration:
        shuffle = " The shoe is shuffled before every round."
    shuffle *= not result.rules.infinite
    return f"{plural(result.players, 'player')}, by {way}, with {stake}.{shuffle}"


def dealt(result: Simulation) -> str:
    stopped = "Interrupted after " if result.interrupted else ""
    shoes = "" if result.rules.infinite else f" from {plural(result.shoes, 'shoe')}"
    return f"{stopped}{plural(result.rounds, 'round')}{shoes}, with seed {result.seed}."


def verdict(result: Simulation) -> str:
    edge, stderr = result.player_edge, result.stderr
    if math.isnan(edge):
        return "The count never called for a bet, so there is no edge."
    figure = f"The player's edge is {edge:+.3%} of the first bets"
    if math.isnan(stderr):
        return f"{figure}, but a single shoe gives no standard error."
    reading = "the player wins in the long run" if edge > 0 else "a loss in the long run"
    if abs(edge) <= _CLEAR * stderr:
        reading = "too close to zero to tell who wins"
    return f"{figure}, with a standard error of {stderr:.3%}: {reading}."


def _figure(number: float, style: str) -> str:
    return "-" if math.isnan(number) else format(number, style)


def show(result: Simulation) -> None:
    say(table_words(result.rules), setting(result), *result.notes, "")
    if len(result.by_count) > 1:
        _show_counts(result)
    rows = [
        ["mean bet", f"{result.mean_bet:.4f}"],
        ["gain", f"{result.gain:+.5f}"],
        ["its standard error", _figure(result.gain_stderr, ".5f")],
        ["standard deviation", f"{result.sd:.4f}"],
    ]
    show_table(["a player's round", "units"], rows)
    say("", dealt(result), *precision_words(result.precision, result.precise, result.interrupted))
    say(verdict(result), style="bold")


def _show_counts(result: Simulation) -> None:
    shown = common_counts(result, _MOST_COUNTS)
    say(f"By the true count before the deal ({result.system}), rounded down:", "")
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
