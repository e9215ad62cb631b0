"""On the terminal: how to play against an opponent, and how a strategy fares."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import duel
from duel.game.cards import card_names
from duel.output.text.playbook import show_playbook
from duel.output.text.terminal import say, show_table
from duel.output.words.answers import reply_headline
from duel.output.words.common import listing, percent, plural, rules_words, seat_words, share_words
from duel.output.words.rules import notes_with_rules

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
        edge = percent(result.stand, True)
        say(f"Stand: the rules allow no more cards. Your edge is {edge}.", *result.notes)
        return
    show_table(["", "edge"], [["stand", f"{result.stand:+.2%}"], ["hit", f"{result.hit:+.2%}"]])
    gain = abs(result.hit - result.stand)
    reason = f"it is better by {percent(gain)} of the stake" if gain > 1e-12 else "both are as good"
    say("")
    say(f"{result.action.capitalize()}: {reason}.", style="bold")
    say(f"The chance that the next card busts is {percent(result.bust)}.", *result.notes)


def show_replies(result: duel.Response, best: str, others: Sequence[Sequence[str]] = ()) -> None:
    """A table of the best limit and pair, any `others`, and the reply that is named `best`."""
    replies = [(f"best limit, {result.best_limit}", result.best_limit_edge, result.best_limit_win)]
    if result.rules.soft_cards:
        replies.append(
            (f"best pair, {result.best_pair}", result.best_pair_edge, result.best_pair_win)
        )
    replies.append((best, result.edge, result.win))
    *simple, last = ([name, f"{edge:+z.4%}", f"{win:.4%}"] for name, edge, win in replies)
    show_table(["reply", "edge", "wins"], [*simple, *others, last])


def show_response(result: duel.Response, all_exceptions: bool = False) -> None:
    say(rules_words(result.rules), f"{reply_headline(result)}:", "")
    show_playbook(result.strategy, result.rules, in_full=all_exceptions)
    say("")
    show_replies(result, "best of all, above")
    if result.maximize == "edge":
        say(
            "",
            f"Its edge is {percent(result.edge, True)} a hand, which is "
            f"{percent(result.edge - result.best_limit_edge)} more than the best limit gets.",
        )
    else:
        say(
            "",
            f"It wins {percent(result.win)} of hands. That costs {percent(result.edge_given_up)} a "
            f"hand: its edge is {percent(result.edge, True)}, where "
            f"{percent(result.edge + result.edge_given_up, True)} could be had.",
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
        *notes_with_rules(result.notes, result.rules),
        f"The field: {field}.",
        "",
    )
    rows = [
        [
            e.strategy,
            f"{e.edge:+z.3%}",
            f"{e.worst:+z.3%}",
            e.worst_against,
            "-" if e.exploitability is None else f"{e.exploitability:.3%}",
        ]
        for e in result.ranking
    ]
    show_table(["strategy", "edge", "worst", "against", "exploitability"], rows)
    best = result.ranking[0]
    safest = min(result.ranking, key=lambda entry: round(entry.exploitability or 0, 12))
    seat = seat_words(result.rules, result.seat)
    say(
        "",
        f"{best.strategy} does best against this field{seat}: {percent(best.edge, True)} a hand.",
    )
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
        f"Against every limit, {result.strategy} wins at least {percent(win.value)} of hands "
        f"(worst: {win.against}), and its edge is at least {percent(edge.value, True)} "
        f"(worst: {edge.against}).",
    )


def show_saved_values(result: duel.Values, path: Path) -> None:
    say(
        rules_words(result.rules),
        f"Wrote {plural(len(result), 'row')} to {path}: the edges of standing and of hitting"
        f"{seat_words(result.rules, result.seat)}, against {result.opponent}.",
        *notes_with_rules(result.notes, result.rules),
    )
