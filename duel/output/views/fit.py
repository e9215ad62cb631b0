"""A fitted player, and the reply to them."""

from collections.abc import Sequence

from duel.analyses.fit import Counterplay, Fit, PlayerFit
from duel.core.errors import DuelError
from duel.core.messages import command, note, setting
from duel.game.rules import Rules
from duel.game.strategies import parse_name
from duel.opponents.belief import Estimate
from duel.opponents.checking import Observed
from duel.output.blocks import (
    Blocks,
    Figures,
    Folded,
    Heading,
    Headline,
    Notes,
    Paragraph,
    Table,
    Verbatim,
)
from duel.output.dispatch import describe, document, figures, file_text
from duel.output.documents import Document, fields_of
from duel.output.files import chart_text
from duel.output.views.playbook import playbook_blocks
from duel.output.words.common import about, plural, rules_in_brief, seat_words
from duel.output.words.strategies import habit_words

FEWEST_FOR_TABLES = 10  # hands
_MOST_ROWS = 40
_LONGEST_NAME = 45
_COLUMNS = ("you play", "edge", "95% interval")


@describe.register
def _describe(result: Fit, all_exceptions: bool = False) -> Blocks:
    rules = result.rules
    skipped = f"Skipped in all: {plural(result.skipped, 'hand')}." if result.skipped else ""
    for fitted in result.players.values():
        yield Heading(player_words(fitted, rules))
        yield Headline(recommendation(fitted))
        for model in parse_name(fitted.strategy, rules) or ():
            yield Paragraph(f"The likeliest model of this player {habit_words(model, rules)}.")
        yield from model_blocks(fitted)
        yield from reply_blocks(fitted, rules, all_exceptions)
    yield Notes(*result.notes, skipped, rules_in_brief(rules))


@document.register
def _document(result: Fit) -> Document:
    """One player's figures are at the top level, and those of several under "players"."""
    if len(result.players) > 1:
        return fields_of(result)
    (only,) = result.players.values()
    return fields_of(only) | fields_of(result, "players") | {"notes": result.notes + only.notes}


@file_text.register
def _file_text(result: Fit, extension: str) -> str:
    if result.reply is None:
        (only,) = result.players.values()
        raise DuelError("There is no reply to save, since the log is in doubt. " + only.notes[0])
    return chart_text({result.reply.seat: result.reply.strategy.chart}, result.rules)


def player_words(fitted: PlayerFit, rules: Rules) -> str:
    seat = seat_words(rules, fitted.seat)
    return f"{fitted.player or 'The player'}{seat}, from {plural(fitted.hands, 'hand')}"


def model_blocks(fitted: PlayerFit) -> Blocks:
    """Yield the best model with any warnings, and then what it rests on."""
    warnings = ["Warning: " + each for each in fitted.notes]
    if fitted.hands < FEWEST_FOR_TABLES:
        yield Verbatim(f"Best guess so far: {fitted.strategy}")
        yield Notes(f"With so few hands, it mostly assumes that {fitted.prior}.", *warnings)
        return
    ranges = (f"  {name}: {_range_words(each)}" for name, each in fitted.parameters.items())
    yield Verbatim(f"Best model: {fitted.strategy}", *ranges)
    yield Notes(*warnings)
    models = [
        [model.family, _shortened(model.strategy or "ruled out"), f"{model.chance:.0%}"]
        for model in fitted.models
    ]
    yield Folded("The models tried", [Table(["model", "its best", "chance"], models, left=2)])
    if fitted.choices:
        yield Folded("How often they stood", [_observed_table(fitted.choices, "holding", "stood")])
    if fitted.totals:
        yield Folded("Where they ended", [_observed_table(fitted.totals, "ended on", "hands")])


def _range_words(estimate: Estimate) -> str:
    digits = 4 if estimate.value >= 10 else 3
    value, low, high = (f"{x:.{digits}g}" for x in (estimate.value, estimate.low, estimate.high))
    return value if low == high else f"{value} (95%: {low} to {high})"


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return name[: _LONGEST_NAME - 3].rpartition(",")[0] + ",..."


def _observed_table(observed: Sequence[Observed], *titles: str) -> Table:
    step = -(-len(observed) // _MOST_ROWS)
    listed = observed[::step]
    shares = [row.times / row.of for row in listed]
    rows = [
        [
            "bust" if row.total is None else f"{'soft ' * row.soft}{row.total}",
            f"{row.times:,} of {row.of:,}",
            f"{share:.0%}",
            f"{row.low:.0%} to {row.high:.0%}",
            f"{row.fitted:.0%}",
        ]
        for row, share in zip(listed, shares, strict=True)
    ]
    sample = note(
        f"That is one total in {step}.",
        setting("json") + " and " + setting("plot") + " have them all.",
    )
    header = [*titles, "share", "95% interval", "model"]
    return Table(header, rows, key=sample if step > 1 else "", bars=shares)


def reply_blocks(
    fitted: PlayerFit, rules: Rules, all_exceptions: bool = False, on_page: bool = False
) -> Blocks:
    """Yield the reply and what it earns. Where the log is short or in doubt, yield nothing."""
    if fitted.hands < FEWEST_FOR_TABLES or (reply := fitted.reply) is None:
        return
    solved = reply.optimal_edge is not None
    name = "The full reply" if solved else "The best simple reply"
    lead = f"{name}{seat_words(rules, reply.seat)}:"
    yield from playbook_blocks(reply.strategy, rules, lead, all_exceptions, on_page)
    yield from _full_gains(reply) if solved else _simple_gains(reply)


def _full_gains(reply: Counterplay) -> Blocks:
    rows = [
        [*_row("the full reply", reply.edge), f"{reply.risk:z.2%}"],
        [*_row(f"the simple rule {reply.simple}", reply.simple_edge), f"{reply.simple_risk:z.2%}"],
        [*_row("optimal", reply.baseline_edge), "0.00%"],
    ]
    risk = "Risk: how far it can fall below optimal's guarantee if the model is wrong."
    yield Table([*_COLUMNS, "risk"], rows, key=risk)
    yield Paragraph(f"The full reply gains {_gain_words(reply)}.")


def _simple_gains(reply: Counterplay) -> Blocks:
    """In a game of turns the reply is a limit or a pair, and nothing is solved."""
    rows = [
        _row(f"the reply, {reply.simple}", reply.edge),
        _row(f"the usual limit, {reply.baseline}", reply.baseline_edge),
    ]
    yield Table(_COLUMNS, rows)
    yield Paragraph(
        note(
            f"The reply gains {_gain_words(reply)}. It goes by your own total, unless what they "
            "show is sure to beat it.",
            "For one that reads their cards and moves, name the best model in: "
            + command("respond", "MODEL", seat=reply.seat),
        )
    )


def _row(name: str, edge: Estimate) -> list[str]:
    return [name, _edge_words(edge.value), _interval_words(edge)]


def _gain_words(reply: Counterplay) -> str:
    gain = reply.gain
    return f"{_edge_words(gain.value)} over {reply.baseline} (95%: {_interval_words(gain)})"


def _edge_words(edge: float) -> str:
    return f"{edge:+.2%}" if round(edge, 4) else "0.00%"


def _interval_words(estimate: Estimate) -> str:
    return f"{_edge_words(estimate.low)} to {_edge_words(estimate.high)}"


def recommendation(fitted: PlayerFit) -> str:
    """Return what to play against this player."""
    reply = fitted.reply
    if reply is None:
        return "No reply is given, since the log is in doubt. Put it right, and fit it again."
    choice = f"the reply, or simply {reply.simple}" if reply.simple_will_do else "the full reply"
    choice, usual = reply.simple if reply.strategy.simple else choice, reply.baseline
    verdict = {
        "gain": f"Play {choice}: the log is long enough to show that this gains.",
        "no gain": f"Play {usual}: there is next to nothing to gain.",
        "unsure": f"Play {usual} for now. The gain may be only luck in the log.",
        "few hands": f"Play {usual} for now. With so few choices, the model still assumes that "
        f"{fitted.prior}.",
    }[reply.reason]
    if fitted.hands < FEWEST_FOR_TABLES:
        verdict = f"There are too few hands to tell how they play. Play {usual} for now."
    if not reply.more_hands:
        return verdict
    return f"{verdict} About {about(reply.more_hands)} more hands should settle it."


@figures.register
def _figures(result: Fit | PlayerFit) -> Figures:
    rows = [
        [fitted.player, model.family, model.strategy, model.chance, model.log_likelihood]
        for fitted in (result.players.values() if isinstance(result, Fit) else [result])
        for model in fitted.models
    ]
    header = ["player", "family", "strategy", "chance", "log_likelihood"]
    return Figures(header, rows, {"chance": ".1%"}, "The models tried, the likeliest first.")
