"""The dealer's totals as text and JSON."""

from typing import Any

from duel.analyses.casino.dealer import Chances, Dealer
from duel.output.casino.steps import show_step
from duel.output.casino.words import chance_cell, dealer_words
from duel.output.terminal import say, show_grid
from duel.output.words import percent


def document(result: Dealer) -> dict[str, Any]:
    return vars(result)


def show(result: Dealer, steps: bool) -> None:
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
