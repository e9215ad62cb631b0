"""A game of turns on the terminal: its solution, a best reply, and advice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duel.game.cards import card_names
from duel.output.text.playbook import show_rule
from duel.output.text.replies import held_words, show_replies
from duel.output.text.terminal import say, show_table
from duel.output.words import turns
from duel.output.words.answers import reply_headline
from duel.output.words.common import percent, rules_words

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.analyses.respond import Response
    from duel.engines.interface import Advice


def show_solution(result: Equilibrium, all_exceptions: bool = False) -> None:
    assert result.bounds
    say(rules_words(result.rules), "")
    say(turns.bounds_words(result.bounds), style="bold")
    if result.interrupted:
        say(
            "Interrupted: those are the bounds reached, and they hold. There is no rule to show, "
            "save or draw. If the cache is on, a new run skips the deals that were finished."
        )
        return
    say("", turns.SIMPLE_RULE)
    for seat, book in (result.playbooks or {}).items():
        say("")
        show_rule(book, result.rules, f"{seat.capitalize()} player:")
        say(turns.cost_words(result, seat))
        if bluffs := turns.bluff_lines(result, seat):
            say(turns.BLUFFING)
            say(*(f"  {line}" for line in bluffs))
    say(
        "",
        "Proof: each bound is the edge of an exact best reply to one seat's play; --gap sets how "
        "close they must be. Name that play as optimal in any command, or ask duel advise about "
        "one position. --save writes the simple rule.",
    )


def show_response(result: Response, all_exceptions: bool = False) -> None:
    say(rules_words(result.rules), "")
    edge, wins = percent(result.edge, True), percent(result.win)
    say(f"{reply_headline(result)}: an edge of {edge}, and {wins} of hands won.", style="bold")
    if result.maximize != "edge":
        say(f"That gives up {percent(result.edge_given_up)} a hand in edge.")
    say("", turns.SIMPLE_RULE, "")
    show_rule(result.strategy, result.rules, "The simple rule:")
    say("")
    show_replies(result, "best of all", [["simple rule, above", f"{result.rule_edge:+.4%}", ""]])
    say("", "--save writes the simple rule. For the best move in one position, ask duel advise.")


def show_advice(result: Advice) -> None:
    rules = result.rules
    theirs = card_names(result.theirs, rules.soft_cards) if result.theirs else "no card"
    say(
        rules_words(rules),
        f"Holding {held_words(result)} in the {result.seat} seat, against {result.opponent}, who "
        f"shows {theirs}:",
        "",
    )
    say(turns.verdict(result), style="bold")
    say("")
    edges = {"stand": result.stand, "hit": result.hit}
    show_table(["", "edge"], [[name, f"{e:+z.2%}"] for name, e in edges.items() if e is not None])
    say("")
    if result.bust is not None:
        say(f"The chance that the next card busts is {percent(result.bust)}.")
    say(*turns.hidden_words(result), turns.moves_words(result), *result.notes)
