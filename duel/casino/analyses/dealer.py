"""How the dealer's hand ends, and the steps on the way."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from duel.casino.analyses.options import STANDARD, TableRules
from duel.casino.charts import ROWS, total_rows
from duel.casino.rules import Rules
from duel.casino.table import BLACKJACK, BUST, CARDS, DEALER_ENDS, table_of
from duel.core.arrays import Array
from duel.core.options import Option, checked, switch
from duel.core.results import Shown
from duel.game.cards import card_names

Chances = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dealer(Shown):
    """The dealer's chances, with no card of the player's known. Totals read like "hard 16"."""

    rules: Rules
    no_blackjack: bool  # whether the chances are given that the dealer has no blackjack
    upcards: Chances  # upcard → "17" … "21", "blackjack", "bust" → chance
    two_cards: Chances  # upcard → the total with the hole card, or "blackjack" → chance
    from_totals: Chances  # total → "17" … "21", "bust" → chance, over the hands that reach it

    @property
    def busts(self) -> dict[str, float]:
        """Upcard → the chance of a bust, the highest first."""
        busts = {card: ends["bust"] for card, ends in self.upcards.items()}
        return dict(sorted(busts.items(), key=lambda item: -item[1]))


@checked
def dealer(
    *,
    rules: TableRules = STANDARD,
    no_blackjack: Annotated[
        bool, Option(switch, "Given that the dealer has no blackjack.")
    ] = False,
) -> Dealer:
    """Return the chance of each of the dealer's final totals, for each upcard in the shoe."""
    table = table_of(rules)  # a dealer discards jokers, so they change nothing here
    hands, stands = table.hands, table.dealer_stands
    ends = (table.end_of[:, None] == np.arange(BUST)) * stands[:, None] * 1.0
    ends, _ = hands.backward(ends, stands[:, None])
    ends = np.hstack([ends, (1 - ends.sum(axis=1, keepdims=True)).round(15).clip(0)])
    names = np.where(table.natural, "blackjack", np.array(ROWS)[total_rows(table)])
    upcards, two_cards = {}, {}
    for card, hand in zip(card_names(CARDS).split(), table.upcards, strict=True):
        holes = hands.copies_left[hand] * ~(no_blackjack & table.natural[hands.child[hand]])
        if table.dealt[hand] and holes.any():
            chances = holes / holes.sum()
            upcards[card] = _named(chances @ ends[hands.child[hand]])
            two_cards[card] = dict(
                zip(names[hands.child[hand]].tolist(), chances.tolist(), strict=True)
            )
    reach = hands.forward(stands[:, None]).arrives[:, 0] * hands.dealt
    from_totals = {}
    for total in ROWS:
        if (weights := reach * (names == total)).any():
            from_totals[total] = _named(weights @ ends / weights.sum())
            del from_totals[total][DEALER_ENDS[BLACKJACK]]
    return Dealer(
        rules=rules,
        no_blackjack=no_blackjack,
        upcards=upcards,
        two_cards=two_cards,
        from_totals=from_totals,
    )


def _named(chances: Array) -> dict[str, float]:
    return dict(zip(DEALER_ENDS, chances.tolist(), strict=True))
