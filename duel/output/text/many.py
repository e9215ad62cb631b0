"""Three to six players on the terminal: an equilibrium, and a best reply."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from duel.game.rules import Rules
from duel.game.seats import ORDINALS
from duel.output.streams import write
from duel.output.text import replies
from duel.output.text.equilibrium import field_words
from duel.output.text.playbook import show_playbook, show_rule
from duel.output.text.terminal import say, show_table
from duel.output.words import many
from duel.output.words.common import estimate, players_words, ratio, rules_words
from duel.output.words.playbook import distinct_playbooks, sight_rules
from duel.solver.proof import PROVED

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.analyses.respond import Response
    from duel.solver.charting import Playbook

_CLOSEST = 5  # strategies listed for a seat


def show_equilibrium(result: Equilibrium, all_exceptions: bool = False) -> None:
    say(rules_words(result.rules), "")
    if result.playbooks:
        _show_over_all(result, all_exceptions)
    else:
        _show_among(result)
    say(many.TOGETHER)
    if result.notes:
        say("", *result.notes)


def _show_over_all(result: Equilibrium, all_exceptions: bool) -> None:
    rules = result.rules
    say(f"The equilibrium of {players_words(rules)} over all strategies:")
    for book in distinct_playbooks(result.playbooks, rules):
        whose = "" if rules.symmetric else f"{book.seat.capitalize()} player:"
        say("")
        if book.exceptions or not rules.second_sees:
            show_playbook(book, rules, whose, all_exceptions)
        else:
            show_rule(book, rules, whose)
        _show_ties(book, rules)
    say("")
    _show_shares(result)
    say(
        "",
        "Proof: the best reply to it was worked out for each seat, and gains nothing by playing "
        "otherwise. Name it as optimal in any command.",
    )


def _show_among(result: Equilibrium) -> None:
    rules, field = result.rules, field_words(tuple(result.alternatives[0]))
    if result.among_limits:
        field = f"the limits {field}"
    say(f"The equilibrium of {players_words(rules)} among {field}:")
    say(*many.advice_words(result), style="bold")
    if result.too_close:
        say("That is a best guess: the choice is too close to call.")
    _show_shares(result)
    if many.are_alike(result):
        say("", "If one player changes and the others do not:")
        _show_alternatives(result)
    if result.exact:
        say("", f"Checked: among {field}, no one gains by changing alone.")
    else:
        say("", many.DEALT, *many.doubt_words(result))
    say(many.exploitability_words(result))
    if rules.second_sees and result.gains_over == "all" and (result.exploitability or 0) >= PROVED:
        say("For play that makes full use of what is seen, run this again with --over all.")


def _show_shares(result: Equilibrium) -> None:
    say(many.shares_words(result))
    seats = range(result.rules.players)
    if not many.are_alike(result):
        errors = result.stderr or [None] * len(seats)
        rows = [
            [ORDINALS[seat], many.pot_share(result, seat), _edge(result.edges[seat], errors[seat])]
            for seat in seats
        ]
        say("")
        show_table(["seat", "share of pot", "edge"], rows)
    if isinstance(result.value, Fraction):
        say("", "Exactly, in fractions:")
        for seat, edge in enumerate(result.edges):
            share = ratio((1 + edge) / len(seats))
            write(f"{ORDINALS[seat]} seat: share {share}, edge {ratio(edge)}\n")


def _show_alternatives(result: Equilibrium) -> None:
    edges, errors = result.alternatives[0], (result.alternatives_stderr or [{}])[0]
    closest = sorted(edges, key=edges.__getitem__)[-max(_CLOSEST, len(result.first)) :]
    rows = [[name, _edge(edges[name], errors.get(name))] for name in edges if name in closest]
    show_table(["plays", "edge"], rows)


def _edge(edge: float, stderr: float | None) -> str:
    return "0" if stderr == edge == 0 else estimate(edge, stderr, most=3)


def _show_ties(book: Playbook, rules: Rules) -> None:
    cases = many.when_tied(book)
    for words, changed in cases:
        say(words)
        show_table(["seen", "rule"], sight_rules(changed, rules), left=2)
    if cases:
        say(f"A chart from --save {many.TIES_LEFT_OUT}")


def show_response(result: Response, all_exceptions: bool = False) -> None:
    replies.show_response(result, all_exceptions)
    say("A win is the whole pot.")
    if not result.exact and result.strategy.exceptions:
        say("The worths of exceptions are rough, and the smallest are too close to call.")
    if many.when_tied(result.strategy):
        say("", "The rule above is for when one earlier seat holds the best total.")
        _show_ties(result.strategy, result.rules)
    if result.notes:
        say("", *result.notes)
