"""On the terminal: how to play against an opponent, and how a strategy fares."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import duel
from duel.game.cards import card_names
from duel.output.text.playbook import show_playbook
from duel.output.text.terminal import say, show_table
from duel.output.words.answers import reply_headline
from duel.output.words.common import (
    estimate,
    figure,
    listing,
    percent,
    plural,
    rounded,
    rules_words,
    seat_words,
    share_words,
)

_BAR_WIDTH = 40


def held_words(result: duel.Advice) -> str:
    rules = result.rules
    kind = ("soft " if result.soft else "hard ") if rules.soft_cards else ""
    if result.cards:
        return f"{card_names(result.cards, rules.soft_cards)} ({kind}{result.total})"
    return f"{kind or 'a total of '}{result.total}"


def show_advice(result: duel.Advice) -> None:
    rules, held = result.rules, held_words(result)
    seen = f", having seen {result.seen}" if result.seen else ""
    say(
        rules_words(rules),
        f"Holding {held}{seat_words(rules, result.seat)}, against {result.opponent}{seen}:",
        "",
    )
    if result.hit is None:
        edge = figure(result.stand, result.stand_stderr, signed=True)
        say(f"Stand: the rules allow no more cards. Your edge is {edge}.", *result.notes)
        return
    rows = [
        ["stand", estimate(result.stand, result.stand_stderr)],
        ["hit", estimate(result.hit, result.hit_stderr)],
    ]
    show_table(["", "edge"], rows)
    gain = figure(abs(result.hit - result.stand), result.stderr)
    if result.too_close:
        verdict = f"Too close to call: {result.action} came out ahead by {gain} of the stake."
    elif abs(result.hit - result.stand) > 1e-12:
        verdict = f"{result.action.capitalize()}: it is better by {gain} of the stake."
    else:
        verdict = f"{result.action.capitalize()}: both are as good."
    say("")
    say(verdict, style="bold")
    busts = figure(result.bust, result.bust_stderr)
    say(f"The chance that the next card busts is {busts}.", *result.notes)


def _errors_of(result: duel.Response) -> Mapping[str, float]:
    """The standard errors of a simulated reply's figures, by name."""
    return result.figures_stderr or {}


def show_replies(result: duel.Response, best: str, others: Sequence[Sequence[str]] = ()) -> None:
    """A table of the best limit and pair, any `others`, and the reply that is named `best`."""
    errors = _errors_of(result)

    def row(name: str, prefix: str) -> list[str]:
        edge, win = f"{prefix}edge", f"{prefix}win"
        return [
            name,
            estimate(getattr(result, edge), errors.get(edge), most=2 if errors else 4),
            estimate(getattr(result, win), errors.get(win), False, most=2 if errors else 4),
        ]

    simple = [row(f"best limit, {result.best_limit}", "best_limit_")]
    if result.rules.soft_cards:
        simple.append(row(f"best pair, {result.best_pair}", "best_pair_"))
    show_table(["reply", "edge", "wins"], [*simple, *others, row(best, "")])


def show_response(result: duel.Response, all_exceptions: bool = False) -> None:
    say(rules_words(result.rules), f"{reply_headline(result)}:", "")
    show_playbook(result.strategy, result.rules, in_full=all_exceptions)
    say("")
    show_replies(result, "best of all, above")
    errors = _errors_of(result)
    edge = figure(result.edge, errors.get("edge"), signed=True)
    if result.maximize == "edge":
        more = figure(result.edge - result.best_limit_edge, errors.get("over_best_limit"))
        say("", f"Its edge is {edge} a hand, which is {more} more than the best limit gets.")
    else:
        wins = figure(result.win, errors.get("win"))
        cost = figure(result.edge_given_up, errors.get("edge_given_up"))
        most = figure(result.edge + result.edge_given_up, errors.get("edge"), signed=True)
        say(
            "",
            f"It wins {wins} of hands. That costs {cost} a hand: its edge is {edge}, where {most} "
            "could be had.",
        )


def show_ranking(result: duel.Ranking) -> None:
    if len(set(result.field.values())) == 1:
        field = f"{listing(result.field)}, in equal shares"
    else:
        field = listing(
            f"{name} ({share_words(share)})" for name, share in result.field.items() if share
        )
    say(
        rules_words(result.rules),
        *result.notes,
        f"The field: {field}.",
        "",
    )
    doubt = max(e.stderr or 0 for e in result.ranking)
    rows = [
        [
            e.strategy,
            estimate(e.edge, e.stderr, most=3),
            rounded(e.worst, doubt, most=3),
            e.worst_against,
            "-" if e.exploitability is None else f"{e.exploitability:.3%}",
        ]
        for e in result.ranking
    ]
    show_table(["strategy", "edge", "worst", "against", "exploitability"], rows)
    best = result.ranking[0]
    safest = min(result.ranking, key=lambda entry: round(entry.exploitability or 0, 12))
    seat = seat_words(result.rules, result.seat)
    edge = figure(best.edge, best.stderr, signed=True)
    say("", f"{best.strategy} does best against this field{seat}: {edge} a hand.")
    if close := [
        e.strategy
        for e in result.ranking[1:]
        if best.edge - e.edge < 2 * math.hypot(best.stderr or 0, e.stderr or 0)
    ]:
        say(f"Between that and {listing(close)}, it is too close to call.")
    if safest is not best and safest.exploitability is not None and best.exploitability:
        say(
            f"Against an opponent who adapts, {safest.strategy} is safer: it can be exploited for "
            f"{percent(safest.exploitability)}, and {best.strategy} for "
            f"{percent(best.exploitability)}."
        )


def show_outcomes(result: duel.Outcomes) -> None:
    seat = seat_words(result.rules, result.seat)
    against = f", against {result.against}" if result.against else ""
    say(
        rules_words(result.rules),
        *result.notes,
        f"Where {result.strategy} ends{seat}{against}:",
        "",
    )
    tallest = max(result.totals.values())
    rows = [
        [total, f"{chance:7.2%}", "#" * round(_BAR_WIDTH * chance / tallest)]
        for total, chance in result.totals.items()
    ]
    show_table(["total", " chance", ""], rows, left=3)
    win, edge = result.win_floor, result.edge_floor
    say(
        "",
        "No single chance of winning applies: it depends on where the opponent stops.",
        f"Against every limit, {result.strategy} wins at least {figure(win.value, win.stderr)} of "
        f"hands (worst: {win.against}), and its edge is at least "
        f"{figure(edge.value, edge.stderr, signed=True)} (worst: {edge.against}).",
    )


def show_saved_values(result: duel.Values, path: Path) -> None:
    say(
        rules_words(result.rules),
        f"Wrote {plural(len(result), 'row')} to {path}: the edges of standing and of hitting"
        f"{seat_words(result.rules, result.seat)}, against {result.opponent}.",
        *result.notes,
    )
