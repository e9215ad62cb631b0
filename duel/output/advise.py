"""Advice for a hand as text and JSON."""

from typing import Any

from duel.analyses.advise import Advice
from duel.game.cards import card_names
from duel.output.terminal import say, show_table
from duel.output.words import percent, rules_words, seat_words


def document(result: Advice) -> dict[str, Any]:
    return vars(result)


def show(result: Advice) -> None:
    rules = result.rules
    kind = ("soft " if result.soft else "hard ") if rules.soft_cards else ""
    seen = f", having seen {result.seen}" if result.seen else ""
    say(
        rules_words(rules),
        f"Holding {card_names(result.cards, rules.soft_cards)} ({kind}{result.total})"
        f"{seat_words(rules, result.seat)}, against {result.opponent}{seen}:",
        *result.notes,
        "",
    )
    if result.hit is None:
        say(f"Stand: the rules allow no more cards. Your edge is {percent(result.stand, True)}.")
        return
    show_table(["", "edge"], [["stand", f"{result.stand:+.2%}"], ["hit", f"{result.hit:+.2%}"]])
    gain = abs(result.hit - result.stand)
    reason = f"it is better by {percent(gain)} of the stake" if gain > 1e-12 else "both are as good"
    say("")
    say(f"{result.action.capitalize()}: {reason}.", style="bold")
    say(f"The chance that the next card busts is {percent(result.bust)}.")
