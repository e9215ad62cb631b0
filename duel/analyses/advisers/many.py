"""What any hand is worth, against given players at a table of three to six."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.weighing import Figures, advice_from
from duel.analyses.many_tables import table_for
from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.replies import ROUNDING, ActionValues
from duel.game.cards import Cards
from duel.game.holding import Total
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.game.seen import NOTHING, Seen, as_sight
from duel.many.lead import seen_of
from duel.many.replies import action_values
from duel.strategies.policy import Strategy


class ManyAdviser:
    """Values any number of hands against the other seats. What is seen is the best total so far."""

    def __init__(self, rules: Rules, seat: Seat, others: Sequence[Strategy], name: str) -> None:
        self.seat, self.others, self.name = seat, others, name
        self.table = table_for(rules, others)
        self.hands = self.table.hands
        self.leads = self.table.leads(seat)
        self._seen = [seen_of(self.table.showdown, lead) for lead in self.leads]
        self.sights = list(dict.fromkeys(self._seen))  # these come first among the leads

    def columns(self, seen: Seen) -> list[int]:
        """The leads that look like this: if one earlier seat holds the best total, if two do, …"""
        sight = as_sight(seen, self.table.rules)
        if found := [column for column, each in enumerate(self._seen) if each == sight]:
            return found
        if seen == NOTHING or (seen.total is None and not seen.bust):
            raise DuelError(
                'Give the best total before yours, such as --seen "total 18", or --seen bust if '
                "all have bust."
            )
        raise DuelError(f"No finished hand looks like that: {seen}.")

    def advise(self, held: Cards | Total, seen: Seen, holders: int = 1) -> Advice:
        """`holders` is how many earlier seats hold the total that was seen."""
        column = self.columns(seen)[:holders][-1]
        possible = self.hands.possible
        values = ActionValues(*(each[:, column] * possible for each in self._values))
        return advice_from(values, self.hands, held, self.seat, seen, self.name, ())

    def figures(self, hands: Array, sights: Sequence[int]) -> Figures:
        """Many hands and sights at once, given by their places in `hands` and `sights`."""
        _, stand, hit, bust = (each[np.ix_(hands, np.array(sights))] for each in self._values)
        possible = np.broadcast_to(self.hands.possible[hands, None], stand.shape)
        draws = self.hands.chooses[hands, None] & (hit > stand + ROUNDING)
        return Figures(possible, np.zeros_like(possible), draws, stand, hit, np.maximum(bust, 0))

    @cached_property
    def _values(self) -> ActionValues:
        return action_values(self.table, self.seat, self.others)
