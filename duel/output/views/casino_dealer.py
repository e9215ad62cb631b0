"""How the dealer's hand ends."""

from duel.casino.analyses.dealer import Chances, Dealer
from duel.casino.rules import Rules
from duel.core.messages import setting
from duel.output.blocks import CHANCE, Blocks, CellGrid, Figures, Headline, Notes, Paragraph
from duel.output.dispatch import describe, figures
from duel.output.words.casino import chance_cell, removed_words, step_grid, table_rule_words
from duel.output.words.common import percent


@describe.register
def describe_dealer(result: Dealer, steps: bool = False) -> Blocks:
    given = ", given no blackjack" * result.no_blackjack
    if steps:
        yield Paragraph(f"Step 1. From the upcard to a two-card total, in per cent{given}:")
        yield step_grid("upcard", result.two_cards)
        yield Paragraph("Step 2. From any total to the final total, in per cent:")
        yield _ends("total", result.from_totals)
        if not result.rules.infinite:
            yield Notes(
                "Each row is a mean over the hands with that total. The cards in a hand matter, "
                "so the steps multiply out exactly only with " + setting("decks", "inf") + "."
            )
    yield Paragraph(f"The dealer's final total by upcard, in per cent{given}:")
    yield _ends("upcard", result.upcards)
    busts = [f"{card} ({percent(chance)})" for card, chance in result.busts.items()]
    yield Headline(
        f"The dealer busts most often showing {busts[0]}, and least often showing {busts[-1]}."
    )
    yield Notes(_rules_words(result.rules))


def _rules_words(rules: Rules) -> str:
    """A sentence with the rules that bear on the dealer's hand."""
    phrases = f"{table_rule_words('decks', rules.decks)}, {table_rule_words('h17', rules.h17)}"
    return f"Rules: {phrases}{' and discards jokers' * rules.jokers}.{removed_words(rules)}"


def _ends(corner: str, chances: Chances) -> CellGrid:
    cells = [list(map(chance_cell, ends.values())) for ends in chances.values()]
    return CellGrid(list(chances), list(next(iter(chances.values()))), cells, corner)


@figures.register
def _figures(result: Dealer) -> Figures:
    given = ", given no blackjack" * result.no_blackjack
    caption = f"The dealer's final total by upcard{given}. {_rules_words(result.rules)}"
    ends = [each.values() for each in result.upcards.values()]
    totals = next(iter(result.upcards.values()))
    return Figures.of_grid(result.upcards, totals, ends, "upcard", caption, CHANCE)
