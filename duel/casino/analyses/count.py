"""The count after some cards, and what the rest of the shoe is worth."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Annotated

import numpy as np

from duel.casino.analyses.options import STANDARD, CountingSystem, TableRules
from duel.casino.counting import HI_LO, RunningScale, System, countable
from duel.casino.rules import Rules
from duel.casino.table import CasinoTable, table_of
from duel.casino.values import edges_less_one, evaluate, perfect_play
from duel.core.errors import DuelError
from duel.core.options import Option, as_given, checked
from duel.core.results import Shown
from duel.game.cards import cards_text, check_held, check_suits, standard_cards

_USUAL_PENETRATION = 0.75


@dataclass(frozen=True, kw_only=True)
class RunningPlay:
    """The count as it is kept by those who never turn it into a true count."""

    start: float  # after a shuffle
    count: float  # now; removed cards count as seen
    key_count: int | None  # the lowest with an edge, if 75% of each shoe is dealt
    pivot: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Shown):
    """The count after some cards. Figures about the unseen cards are None if none is left."""

    rules: Rules
    system: str
    cards: tuple[int, ...]
    running: tuple[float, ...]  # after each card, from 0
    unseen: int
    true_count: float | None  # the running count per 52 unseen cards
    # With an unbalanced system's drift taken out and removed cards counted: what indices go by.
    adjusted_true_count: float | None
    tens: float | None  # their share of the unseen cards
    insurance: float | None  # its gain for a side bet of 1; None where both dealer cards show
    insurance_pays: bool
    player_edge: float | None  # of the next round with perfect play; None if it might not finish
    notes: tuple[str, ...]
    by_running_count: RunningPlay | None = None  # for KO


@checked
def count(
    cards: Annotated[
        str | Iterable[int | str],
        Option(
            as_given("CARDS"),
            "The cards seen since the shuffle, such as 4 9 K.",
            argument=True,
            repeats=True,
        ),
    ],
    *,
    system: CountingSystem = HI_LO,
    rules: TableRules = STANDARD,
) -> Count:
    """Return the count of the cards seen since the shuffle, and what the rest are worth."""
    rules = countable(rules)
    text = cards_text(cards)
    seen = standard_cards(text)
    check_held(seen, rules.shoe)
    check_suits(text, rules.decks)
    left = replace(rules, removed=(*standard_cards(rules.removed), *seen))
    copies = np.array(list(left.shoe.values()))
    unseen, tens = int(copies.sum()), int(copies[-1])
    offered = unseen > 0 and not rules.exposed
    running = tuple(round(total, 9) for total in accumulate(system.tags[card - 1] for card in seen))
    try:
        edge, notes = evaluate(CasinoTable(left)).edge, tuple[str, ...]()
    except DuelError:
        edge, notes = None, ("Too few cards are left to be sure of finishing a round.",)
    return Count(
        rules=rules,
        system=system.name,
        cards=seen,
        running=running,
        unseen=unseen,
        true_count=52 * sum(running[-1:]) / unseen if unseen else None,
        adjusted_true_count=round(float(system.true_count(copies)), 12) + 0.0 if unseen else None,
        tens=tens / unseen if unseen else None,
        insurance=3 * tens / unseen - 1 if offered else None,
        insurance_pays=offered and 3 * tens > unseen,
        player_edge=edge,
        notes=notes,
        by_running_count=RunningPlay(
            start=system.starting_count(int(rules.decks)),
            count=system.pivot - float(copies @ system.tags),
            key_count=_key_count(system, replace(rules, removed="")),
            pivot=system.pivot,
        )
        if system.goes_by_running_count
        else None,
    )


def _key_count(system: System, rules: Rules) -> int | None:
    """Return the running count at which the effects of removal make up the house edge."""
    table = table_of(rules)
    full, shoe = perfect_play(table), table.hands.copies
    effects = edges_less_one(table, full.play) - full.edge
    size = shoe.sum()
    gone = shoe - system.typical_shoe(1, size, shoe)  # for each true count
    slope = float(gone @ effects) * (size - 1) / size
    if slope <= 0:
        return None
    return RunningScale.of(system, rules, _USUAL_PENETRATION).running_count(-full.edge / slope)
