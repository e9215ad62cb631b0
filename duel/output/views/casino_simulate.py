"""What play earns in dealt shoes."""

import math

from duel.casino.analyses.simulate import AtCount, Simulation
from duel.core.messages import note, setting
from duel.output.blocks import CHANCE, Blocks, Figures, Headline, Items, Notes, Paragraph, Table
from duel.output.dispatch import describe, document, figures
from duel.output.documents import Document, fields_of
from duel.output.words.casino import (
    RUNNING_INDICES,
    running_index_lines,
    score_words,
    table_words,
)
from duel.output.words.common import plural, precision_words

_WAYS = {"chart": "the best chart", "dealer": "the dealer's rule", "your chart": "your chart"}
_RARE = 0.001
_MOST_COUNTS = 25


@describe.register
def describe_simulation(result: Simulation) -> Blocks:
    yield Headline(verdict(result))
    yield Paragraph(players_words(result), *result.notes)
    yield Items(*running_index_lines(result.running_indices), lead=RUNNING_INDICES)
    if len(result.by_count) > 1:
        yield from _by_count(result)
    rows = [
        ["mean bet", f"{result.mean_bet:.4f}"],
        ["gain", f"{result.gain:+.5f}"],
        ["its standard error", _figure(result.gain_stderr, ".5f")],
        ["standard deviation", f"{result.sd:.4f}"],
    ]
    yield Table(["a player's round", "units"], rows)
    yield Paragraph(
        rounds_words(result),
        score_words(result.score, result.score_stderr, result.n0),
        *precision_words(result.precision, result.precise, result.interrupted),
    )
    yield Notes(table_words(result.rules))


def _by_count(result: Simulation) -> Blocks:
    shown = common_counts(result, _MOST_COUNTS)
    yield Paragraph(
        f"By the {result.ramp.goes_by} count before the deal ({result.system}), rounded down:"
    )
    rows = [
        [
            f"{count:+}" if count else "0",
            f"{at.frequency:.2%}",
            f"{at.edge:+.2%}",
            _figure(at.stderr, ".2%"),
        ]
        for count, at in shown.items()
    ]
    yield Table(["count", "rounds", "edge", "standard error"], rows, left=0)
    if len(shown) < len(result.by_count):
        rest = sum(at.frequency for count, at in result.by_count.items() if count not in shown)
        hint = setting("json") + " lists them."
        yield Notes(note(f"Other counts make up {rest:.2%} of the rounds.", hint))


def _figure(number: float, style: str) -> str:
    return "-" if math.isnan(number) else format(number, style)


def common_counts(result: Simulation, most: int | None = None) -> dict[int, AtCount]:
    """The counts that are not rare, in order; the commonest, if there are too many."""
    ranked = sorted(result.by_count.items(), key=lambda item: -item[1].frequency)[:most]
    return {count: at for count, at in sorted(ranked) if at.frequency >= _RARE}


def players_words(result: Simulation) -> str:
    """Sentences on who played, how, and from what shoe."""
    way = _WAYS.get(result.play, f"the chart in {result.play}")
    if result.indices:
        way += f" with {result.indices} {'index' if result.indices == 1 else 'indices'}"
    bets = set(result.ramp.bets)
    stake = f"bets of {result.ramp} ({result.ramp.goes_by} count = units)"
    if len(bets) == 1:
        stake = f"flat bets of {max(bets):g}"
    shuffle = f" The shuffle comes after {100 * result.penetration:.4g}% of the shoe."
    if not result.penetration:
        shuffle = " The shoe is shuffled before every round."
    shuffle *= not result.rules.infinite
    return f"{plural(result.players, 'player')}, by {way}, with {stake}.{shuffle}"


def rounds_words(result: Simulation) -> str:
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
    if result.too_close_to_tell:
        reading = "too close to zero to tell who wins"
    return f"{figure}, with a standard error of {stderr:.3%}: {reading}."


@document.register
def simulation_document(result: Simulation) -> Document:
    results = {f"{net:.12g}": often for net, often in result.results.items()}
    return fields_of(result) | {"ramp": str(result.ramp), "results": results}


@figures.register
def _figures(result: Simulation) -> Figures:
    rows = [[count, at.frequency, at.edge, at.stderr] for count, at in result.by_count.items()]
    caption = (
        f"By the {result.ramp.goes_by} count before the deal ({result.system}), rounded down. "
        f"{table_words(result.rules)}"
    )
    forms = {"frequency": CHANCE, "edge": "+z.2%", "stderr": ".2%"}
    return Figures(["count", "frequency", "edge", "stderr"], rows, forms, caption)
