"""On the terminal: the dealer's totals, and the house edge."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from duel import casino
from duel.casino.charts import TOTAL_ROWS
from duel.output.text.terminal import say, show_grid, show_table
from duel.output.words.casino import (
    chance_cell,
    dealer_words,
    edge_words,
    table_rule_words,
    table_words,
)
from duel.output.words.common import percent

if TYPE_CHECKING:
    from duel.analyses.casino.dealer import Chances

_ENDS = (*TOTAL_ROWS, "blackjack", "bust", "joker")
_WAYS = {
    "perfect": "With perfect play",
    "chart": "By the best chart",
    "dealer": "Mimicking the dealer",
}


def show_dealer(result: casino.Dealer, steps: bool) -> None:
    say(dealer_words(result.rules))
    given = ", given no blackjack" * result.no_blackjack
    if steps:
        say("", f"Step 1. From the upcard to a two-card total, in per cent{given}:", "")
        show_step("upcard", result.two_cards)
        say("", "Step 2. From any total to the final total, in per cent:", "")
        _show_ends("total", result.from_totals)
        if not result.rules.infinite:
            say(
                "Each row is a mean over the hands with that total. The cards in a hand matter, "
                "so the steps multiply out exactly only with --decks inf."
            )
        say("")
    say(f"The dealer's final total by upcard, in per cent{given}:", "")
    _show_ends("upcard", result.upcards)
    busts = {card: ends["bust"] for card, ends in result.upcards.items()}
    most, least = (pick(busts, key=busts.__getitem__) for pick in (max, min))
    say("")
    say(
        f"The dealer busts most often showing {most} ({percent(busts[most])}), "
        f"and least often showing {least} ({percent(busts[least])}).",
        style="bold",
    )


def _show_ends(corner: str, chances: Chances) -> None:
    cells = [list(map(chance_cell, ends.values())) for ends in chances.values()]
    show_grid(corner, list(chances), list(next(iter(chances.values()))), cells, gap=2)


def show_step(corner: str, chances: Mapping[str, Mapping[str, float]]) -> None:
    """A column for each start, and a row for each total that any of them reaches."""
    ends = [end for end in _ENDS if any(each.get(end) for each in chances.values())]
    cells = [[chance_cell(each.get(end, 0)) for each in chances.values()] for end in ends]
    show_grid(corner, ends, list(chances), cells)


def show_edge(result: casino.HouseEdge) -> None:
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
        adapted = "play adapted to it" if result.play in _WAYS else "the same chart"
        say("", f"One rule changed at a time, with {adapted}. Minus is good for you.", "")
        rows = [
            [
                table_rule_words(each.rule, each.value),
                f"{each.house_edge:.4%}",
                f"{each.change:+z.4%}",
            ]
            for each in result.effects
        ]
        show_table(["instead", "house edge", "change"], rows)
