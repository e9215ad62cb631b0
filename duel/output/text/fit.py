"""A fitted player and the reply to them, on the terminal."""

from collections.abc import Sequence

from duel.analyses.fit import Fit, PlayerFit
from duel.game.rules import Rules
from duel.opponents.belief import Estimate
from duel.opponents.checking import Observed
from duel.output.streams import write
from duel.output.text.playbook import show_playbook, show_rule
from duel.output.text.terminal import say, show_table
from duel.output.words.common import about, plural, printable, rules_words, seat_words

_MOST_ROWS = 40
_FEWEST_FOR_TABLES = 10  # hands
_LONGEST_NAME = 45


def show_fit(result: Fit) -> None:
    say(rules_words(result.rules), *result.notes)
    for fitted in result.players.values():
        seat = seat_words(result.rules, fitted.seat)
        say("")
        say(
            f"{fitted.player or 'The player'}{seat}, from {plural(fitted.hands, 'hand')}",
            style="bold",
        )
        if fitted.hands < _FEWEST_FOR_TABLES:
            _show_too_few(fitted)
            continue
        write(printable(f"Best model: {fitted.strategy}") + "\n")
        say(*(f"  {name}: {_range(e)}" for name, e in fitted.parameters.items()))
        say(*(f"Warning: {note}" for note in fitted.notes), "")
        _show_models(fitted)
        _show_observed(fitted.choices, ["holding", "stood"])
        _show_observed(fitted.totals, ["ended on", "hands"])
        (_show_simple_reply if result.rules.in_turns else _show_reply)(fitted, result.rules)
        say(_recommendation(fitted, result.rules), style="bold")


def _show_too_few(fitted: PlayerFit) -> None:
    more = fitted.reply.more_hands
    advice = f" About {about(more)} more hands should settle it." if more else ""
    say(f"That is too few to tell how they play. Play {fitted.reply.baseline} for now.{advice}")
    say(*(f"Warning: {note}" for note in fitted.notes))
    write(printable(f"Best guess so far: {fitted.strategy}") + "\n")
    say(f"It leans on the prior: {fitted.prior}.")


def _range(estimate: Estimate) -> str:
    digits = 4 if estimate.value >= 10 else 3
    value, low, high = (f"{x:.{digits}g}" for x in (estimate.value, estimate.low, estimate.high))
    return value if low == high else f"{value} (95%: {low} to {high})"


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


def _spot_name(row: Observed) -> str:
    return "bust" if row.total is None else f"{'soft ' * row.soft}{row.total}"


def _show_observed(rows: Sequence[Observed], titles: list[str]) -> None:
    if not rows:
        return
    step = -(-len(rows) // _MOST_ROWS)
    body = [
        [
            _spot_name(row),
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


def _show_reply(fitted: PlayerFit, rules: Rules) -> None:
    reply = fitted.reply
    say("")
    show_playbook(reply.strategy, rules, f"The full reply{seat_words(rules, reply.seat)}:")
    options = [
        ("the full reply", reply.edge, reply.risk),
        (f"the simple rule {reply.simple}", reply.simple_edge, reply.simple_risk),
        ("optimal", reply.baseline_edge, 0),
    ]
    rows = [[n, _edge(e.value), _interval(e), f"{risk:z.2%}"] for n, e, risk in options]
    say("")
    show_table(["you play", "edge", "95% interval", "risk"], rows)
    say(
        "Risk: how far it can fall below optimal's guarantee if the model is wrong.",
        f"The full reply gains {_edge(reply.gain.value)} over optimal "
        f"(95%: {_interval(reply.gain)}).",
        "",
    )


def _show_simple_reply(fitted: PlayerFit, rules: Rules) -> None:
    """In a game of turns, where the reply is a limit or a pair."""
    reply = fitted.reply
    say("")
    show_rule(reply.strategy, rules, f"The best simple reply{seat_words(rules, reply.seat)}:")
    options = {
        f"the reply, {reply.simple}": reply.edge,
        f"the usual limit, {reply.baseline}": reply.baseline_edge,
    }
    say("")
    rows = [[name, _edge(edge.value), _interval(edge)] for name, edge in options.items()]
    show_table(["you play", "edge", "95% interval"], rows)
    say(
        f"The reply gains {_edge(reply.gain.value)} (95%: {_interval(reply.gain)}). It looks only "
        "at your own total. For one that also reads their cards and moves, give the best model to "
        f"duel respond, with --seat {reply.seat} and these rules.",
        "",
    )


def _edge(edge: float) -> str:
    return f"{edge:+.2%}" if round(edge, 4) else "0.00%"


def _interval(estimate: Estimate) -> str:
    return f"{_edge(estimate.low)} to {_edge(estimate.high)}"


def _recommendation(fitted: PlayerFit, rules: Rules) -> str:
    reply = fitted.reply
    # Where something is seen, a simple rule can be worse than optimal.
    simple_will_do = reply.edge.value - reply.simple_edge.value < reply.gain.value / 4
    choice = f"the reply, or simply {reply.simple}" if simple_will_do else "the full reply"
    choice, usual = reply.simple if rules.in_turns else choice, reply.baseline
    verdict = {
        "gain": f"Play {choice}: the gain is more than luck in the log.",
        "no gain": f"Play {usual}: there is next to nothing to gain.",
        "doubtful log": f"Play {usual}: the model is in doubt, and these edges with it.",
        "unsure": f"Play {usual} for now. The gain may be only luck in the log.",
        "few hands": f"Play {usual} for now. So few choices lean on the prior ({fitted.prior}).",
    }[reply.reason]
    if reply.more_hands is None:
        return verdict
    return f"{verdict} About {about(reply.more_hands)} more hands should settle it."
