"""A fitted player and the reply to them, on the terminal."""

from collections.abc import Sequence

from duel.analyses.counter import Counterplay
from duel.analyses.fit import Fit, PlayerFit
from duel.game.rules import Rules
from duel.messages import command
from duel.opponents.checking import Observed
from duel.output.streams import write
from duel.output.text.playbook import show_playbook, show_rule
from duel.output.text.terminal import say, show_table
from duel.output.words.common import plural, printable, rules_words, seat_words
from duel.output.words.fit import (
    FEWEST_FOR_TABLES,
    edge_words,
    interval_words,
    range_words,
    recommendation,
    spot_name,
)

_MOST_ROWS = 40
_LONGEST_NAME = 45


def show_fit(result: Fit, all_exceptions: bool = False) -> None:
    say(rules_words(result.rules), *result.notes)
    if result.skipped:
        say(f"Skipped in all: {plural(result.skipped, 'hand')}.")
    for fitted in result.players.values():
        seat = seat_words(result.rules, fitted.seat)
        say("")
        say(
            f"{fitted.player or 'The player'}{seat}, from {plural(fitted.hands, 'hand')}",
            style="bold",
        )
        if fitted.hands < FEWEST_FOR_TABLES:
            _show_too_few(fitted, result.rules)
            continue
        write(printable(f"Best model: {fitted.strategy}") + "\n")
        say(*(f"  {name}: {range_words(e)}" for name, e in fitted.parameters.items()))
        say(*("Warning: " + note for note in fitted.notes), "")
        _show_models(fitted)
        _show_observed(fitted.choices, ["holding", "stood"])
        _show_observed(fitted.totals, ["ended on", "hands"])
        if fitted.reply is None:
            say("")
        elif result.rules.in_turns:
            _show_simple_reply(fitted.reply, result.rules)
        else:
            _show_reply(fitted.reply, result.rules, all_exceptions)
        say(recommendation(fitted, result.rules), style="bold")


def _show_too_few(fitted: PlayerFit, rules: Rules) -> None:
    say(recommendation(fitted, rules))
    say(*("Warning: " + note for note in fitted.notes))
    write(printable(f"Best guess so far: {fitted.strategy}") + "\n")
    say(f"It leans on the prior: {fitted.prior}.")


def _show_models(fitted: PlayerFit) -> None:
    rows = [
        [model.family, _shortened(model.strategy or "ruled out"), f"{model.chance:.0%}"]
        for model in fitted.models
    ]
    show_table(["model", "its best", "chance"], rows, left=2)


def _shortened(name: str) -> str:
    return (
        name
        if len(name) <= _LONGEST_NAME
        else name[: _LONGEST_NAME - 3].rpartition(",")[0] + ",..."
    )


def _show_observed(rows: Sequence[Observed], titles: list[str]) -> None:
    if not rows:
        return
    step = -(-len(rows) // _MOST_ROWS)
    body = [
        [
            spot_name(row),
            f"{row.times:,} of {row.of:,}",
            f"{row.times / row.of:.0%}",
            f"{row.low:.0%} to {row.high:.0%}",
            f"{row.fitted:.0%}",
        ]
        for row in rows[::step]
    ]
    say("")
    show_table([*titles, "share", "95% interval", "model"], body)
    if step > 1:
        say(f"That is one total in {step}; --json and --plot have them all.")


def _show_reply(reply: Counterplay, rules: Rules, all_exceptions: bool) -> None:
    say("")
    lead = f"The full reply{seat_words(rules, reply.seat)}:"
    show_playbook(reply.strategy, rules, lead, all_exceptions)
    options = [
        ("the full reply", reply.edge, reply.risk),
        (f"the simple rule {reply.simple}", reply.simple_edge, reply.simple_risk),
        ("optimal", reply.baseline_edge, 0),
    ]
    rows = [[n, edge_words(e.value), interval_words(e), f"{risk:z.2%}"] for n, e, risk in options]
    say("")
    show_table(["you play", "edge", "95% interval", "risk"], rows)
    say(
        "Risk: how far it can fall below optimal's guarantee if the model is wrong.",
        f"The full reply gains {edge_words(reply.gain.value)} over optimal "
        f"(95%: {interval_words(reply.gain)}).",
        "",
    )


def _show_simple_reply(reply: Counterplay, rules: Rules) -> None:
    """In a game of turns, where the reply is a limit or a pair."""
    say("")
    show_rule(reply.strategy, rules, f"The best simple reply{seat_words(rules, reply.seat)}:")
    options = {
        f"the reply, {reply.simple}": reply.edge,
        f"the usual limit, {reply.baseline}": reply.baseline_edge,
    }
    say("")
    rows = [[name, edge_words(edge.value), interval_words(edge)] for name, edge in options.items()]
    show_table(["you play", "edge", "95% interval"], rows)
    say(
        f"The reply gains {edge_words(reply.gain.value)} (95%: "
        f"{interval_words(reply.gain)}). It goes by your own total, unless what they "
        "show is sure to beat it. For one that reads their cards and moves, name the "
        "best model in: " + command("respond", "MODEL", seat=reply.seat),
        "",
    )
