"""The house edge as text and JSON."""

from typing import Any

from duel.analyses.casino.edge import PLAYS, HouseEdge
from duel.output.casino.words import edge_words, rule_words, table_words
from duel.output.terminal import say, show_table

_WAYS = {
    "perfect": "With perfect play",
    "chart": "By the best chart",
    "dealer": "Mimicking the dealer",
}


def document(result: HouseEdge) -> dict[str, Any]:
    return vars(result)


def show(result: HouseEdge) -> None:
    say(table_words(result.rules), *result.notes, "")
    way = _WAYS.get(result.play, f"By the chart in {result.play}")
    say(f"{way}, {edge_words(result.house_edge)}.", style="bold")
    say("That is for the first round after a shuffle, without insurance.")
    if result.play != "dealer" and result.rules.most_hands(2) > 1:
        say(
            "Splits are read as CDZ-: a split hand plays as the same cards would unsplit, and a "
            "pair that was split is split again whenever it may be."
        )
    if result.effects:
        adapted = "play adapted to it" if result.play in PLAYS else "the same chart"
        say("", f"One rule changed at a time, with {adapted}. Minus is good for you.", "")
        rows = [
            [rule_words(each.rule, each.value), f"{each.house_edge:.4%}", f"{each.change:+z.4%}"]
            for each in result.effects
        ]
        show_table(["instead", "house edge", "change"], rows)
