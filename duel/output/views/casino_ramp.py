"""The best ramp of bets, and several side by side."""

import math
from collections.abc import Iterator

from duel.casino.analyses.ramp import BestRamp
from duel.core.messages import note, setting
from duel.output.blocks import Blocks, Figures, Headline, Items, Notes, Paragraph, Table, Verbatim
from duel.output.dispatch import describe, figures
from duel.output.words.casino import (
    RUNNING_INDICES,
    SCORE_MEANING,
    running_index_lines,
    table_words,
)
from duel.output.words.common import percent, plural, precision_words


@describe.register
def describe_ramp(result: BestRamp) -> Blocks:
    indices = f"{result.indices} {'index' if result.indices == 1 else 'indices'}"
    if len(result.compared) > 1:
        yield from _compared(result)
    yield Paragraph(
        f"The best ramp from {result.spread[0]} to {result.spread[1]} units, for {result.system} "
        f"with {indices if result.indices else 'no indices'}, {plural(result.players, 'player')} "
        f"and {100 * result.penetration:.4g}% of the shoe dealt:"
    )
    yield _steps(result)
    yield Verbatim(setting("ramp", result.ramp))
    if result.pivot is not None:
        key = "" if result.key_count is None else f"The key count is {result.key_count:+}. "
        yield Paragraph(
            f"Start the count at {result.starting_count:+zg} after a shuffle. {key}The pivot is "
            f"{result.pivot:+g}.",
        )
        yield Items(*running_index_lines(result.running_indices), lead=RUNNING_INDICES)
    yield Headline(_verdict(result))
    if result.played:
        yield Paragraph(SCORE_MEANING * bool(result.score))
        yield Paragraph(*_money_words(result))
        yield Paragraph(*_rounding_words(result))
    stopped = "Interrupted after " if result.interrupted else ""
    yield Notes(
        f"{stopped}{plural(result.rounds, 'round')}, with seed {result.seed}. The ramp was chosen "
        "on a fifth of them, and measured on the rest.",
        *precision_words(result.precision, result.precise, result.interrupted),
        *result.notes,
        table_words(result.rules),
    )


def _compared(result: BestRamp) -> Blocks:
    def figure(number: float | None, style: str) -> str:
        return "-" if number is None else format(number, style)

    rows = [
        [
            each.system,
            f"{100 * each.penetration:.4g}%",
            figure(each.score, ".1f"),
            figure(each.score_stderr, ".1f"),
            figure(each.n0, ",.0f"),
            f"{each.bet:,.2f}",
            f"{each.hourly:+,.2f}",
        ]
        for each in result.compared
    ]
    yield Paragraph("On the same shoes, each with its own best ramp:")
    yield Table(["system", "dealt", "SCORE", "standard error", "N0", "unit", "an hour"], rows)
    ramps = [[*row[:2], each.ramp] for row, each in zip(rows, result.compared, strict=True)]
    yield Table(["system", "dealt", "ramp"], ramps, left=3)


def _steps(result: BestRamp) -> Table:
    ramp = result.steps
    spans = [f"from {count:+g}" for count in ramp.counts]
    spans[0] = f"below {ramp.counts[1]:+g}" if len(spans) > 1 else "any"
    rows = [
        [span, f"{bet:g}", f"{bet * result.bet:,.2f}"] if bet else [span, "sit out", ""]
        for span, bet in zip(spans, ramp.bets, strict=True)
    ]
    return Table([f"{ramp.goes_by} count", "units", "bet"], rows)


def _verdict(result: BestRamp) -> str:
    if not result.played:
        return "The count never called for a bet, so there is no SCORE."
    if result.too_close_to_tell:
        hint = "Raise " + setting("rounds") + "."
        return note("The simulation cannot tell whether this ramp wins.", hint)
    if result.score is None:
        return "Even the best ramp loses at this table, so it has no SCORE."
    return (
        f"SCORE {result.score:.1f}, with a standard error of {result.score_stderr:.1f}. "
        f"N0 is {result.n0:,.0f} rounds."
    )


def _rounding_words(result: BestRamp) -> Iterator[str]:
    if (rounding := result.rounding) is None:
        return
    if not math.isclose(rounding.bet, result.bet):
        cost = rounding.hourly_cost
        yield (
            f"In chips of {result.chip:,.12g}, the unit goes from {rounding.bet:,.2f} to "
            f"{result.bet:,.2f}, which {'costs' if cost >= 0 else 'adds'} {abs(cost):,.2f} an hour."
        )
    if rounding.risk is not None:
        yield f"The risk of ruin with that unit is {percent(rounding.risk)}."
    if rounding.score_lost is not None:
        yield f"Whole units cost about {rounding.score_lost:.1%} of the SCORE of unrounded bets."


def _money_words(result: BestRamp) -> list[str]:
    words = []
    if result.unit is not None:
        words.append(
            f"A bankroll of {result.bankroll:,.12g} has a {100 * result.risk:.4g}% risk of ruin "
            f"with a unit of {result.unit:,.2f}."
        )
    words.append(
        f"With a unit of {result.bet:,.2f} and {result.hands_per_hour:,.12g} rounds an hour, "
        f"expect {result.hourly:+,.2f} an hour (standard error {result.hourly_stderr:,.2f}), with "
        f"a standard deviation of {result.hourly_sd:,.2f}."
    )
    if result.leave_below is not None:
        words.append(f"You bet on {result.played:.1%} of the rounds.")
    if result.bankroll is None and result.score:
        settings = setting("bankroll") + " and " + setting("risk")
        words.append(note("", settings + " give the unit that you can afford."))
    return words


@figures.register
def _figures(result: BestRamp) -> Figures:
    ramp = result.steps
    rows = [[at, bet, bet * result.bet] for at, bet in zip(ramp.counts, ramp.bets, strict=True)]
    caption = (
        f"The bet from each {ramp.goes_by} count up ({result.system}); the first holds below it "
        f"too. {table_words(result.rules)}"
    )
    return Figures(["count", "units", "bet"], rows, {"count": "+zg", "bet": ",.2f"}, caption)
