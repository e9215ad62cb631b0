"""What any hand is worth, against given players at a table of three to six."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from duel.core.arrays import Array, is_too_close, standard_error
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.engines.advice import Advice, TooRareError, advice_from, cards_matter, hands_meant
from duel.engines.exact.replies import ROUNDING, ActionValues
from duel.engines.interface import HandErrors, HandFigures
from duel.engines.table.replies import MOST_EDGE, action_values, draws_on
from duel.engines.table.table import Seating
from duel.engines.table.worth import seen_of
from duel.game.cards import Cards
from duel.game.hands import NOTHING, Seen, Total, as_sight
from duel.game.policy import Strategy
from duel.game.rules import Seat
from duel.game.state import Observation


class TableAdviser:
    """Values any number of hands against the other seats. What is seen is the best total so far.

    If `only` one sight is asked about, a simulation spends all its deals on that.
    """

    def __init__(
        self, table: Seating, seat: Seat, others: Sequence[Strategy], only: Seen | None = None
    ) -> None:
        self.table, self.seat, self.others, self.name = table, seat, others, others[0].name
        self.hands, self.leads = table.hands, table.leads(seat)
        self._seen = [seen_of(table.showdown, lead) for lead in self.leads]
        if only is not None:
            self.leads = [self.leads[column] for column in self.columns(only)]
            self._seen = [as_sight(only, table.rules)] * len(self.leads)
        self.sights = list(dict.fromkeys(self._seen))  # these come first among the leads
        self._advice = lru_cache(maxsize=10_000)(self._advise)

    @property
    def notes(self) -> tuple[str, ...]:
        text = "What is seen is the best total so far, supposing that just one seat holds it."
        return (text,) if len(self.leads) > len(self.sights) else ()

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        held, seen = total or observation.cards, observation.seen
        advice = self._advice(held, seen, holders_of(observation))
        if observation.earlier or len(columns := self.columns(seen)) == 1:
            return advice
        tie = "This supposes that just one earlier seat holds that total."
        for holders in range(2, len(columns) + 1):
            with suppress(TooRareError):  # the deck may not have the cards for so many
                tied = self._advice(held, seen, holders)
                if tied.action != advice.action and not tied.too_close:
                    tie += f" If {holders} hold it, {tied.action}."
        return replace(advice, notes=(*advice.notes, tie))

    def columns(self, seen: Seen) -> list[int]:
        """The leads that look like this: if one earlier seat holds the best total, if two do, …"""
        sight = as_sight(seen, self.table.rules)
        if found := [column for column, each in enumerate(self._seen) if each == sight]:
            return found
        if seen == NOTHING or (seen.total is None and not seen.bust):
            raise DuelError(
                "Give the best total before yours.",
                field="seen",
                hint="That is "
                + setting("seen", "total 18")
                + " for example, or "
                + setting("seen", "bust")
                + " if all have bust.",
            )
        raise DuelError(f"No finished hand looks like that: {seen}.", field="seen")

    def figures(self, hands: Array, sights: Sequence[int]) -> HandFigures:
        """Many hands and sights at once, given by their places in `hands` and `sights`."""
        part, (chance, stand, hit, bust) = np.ix_(hands, np.array(sights)), self._given
        possible = (self.hands.possible[:, None] & (chance > 0))[part]
        surprising, draws = possible & self._surprising[part[1]], self._draws[part]
        return HandFigures(possible, surprising, draws, stand[part], hit[part], bust[part].clip(0))

    def errors(self, hands: Array, sights: Sequence[int]) -> HandErrors | None:
        return self._errors_at(hands, sights) if self.table.deals else None

    def _errors_at(self, hands: Array, sights: Sequence[int]) -> HandErrors:
        part = np.ix_(hands, np.array(sights))
        chance, *batches = (each[part] for each in self._batches)
        return _errors(chance, batches, self.hands.chooses[hands, None])

    def _advise(self, held: Cards | Total, seen: Seen, holders: int) -> Advice:
        """`holders` is how many earlier seats hold the total that was seen."""
        column = self.columns(seen)[:holders][-1]
        possible = self.hands.possible[:, None]
        batches = [each[:, column] * possible for each in self._batches]
        if not batches[0][hands_meant(held, self.hands)].any():
            raise TooRareError(
                "The deck does not hold those cards beside the other seats' hands, or so rarely "
                "that the simulation has no figures for them. Ask about a total, or fewer cards."
            )

        lost = self._draws[:, column] & (self._given.stand[:, column] < ROUNDING - 1)

        def advice_on(sums: Sequence[Array]) -> Advice:
            values = ActionValues(*sums)
            return advice_from(values, self.hands, held, self.seat, seen, self.name, (), lost)

        advice = advice_on([each.mean(axis=1) for each in batches])
        if not self.table.deals:
            return advice
        # The jackknife: each batch is left out in turn, and n − 1 times the change is its own.
        count = batches[0].shape[1]
        rest = [(each.sum(axis=1) - each.T) / (count - 1) for each in batches]
        others = [advice_on(sums) for sums in zip(*rest, strict=True)]
        figures = np.array([[each.stand, each.hit or 0, each.bust or 0] for each in others]).T
        errors = _errors(np.ones(count), figures * (count - 1), np.array(advice.hit is not None))
        return self._as_simulated(advice, errors, column)

    def _as_simulated(self, advice: Advice, errors: HandErrors, column: int) -> Advice:
        """The advice with its standard errors, and without the exceptions that may be luck."""
        notes, exceptions = advice.notes, advice.exceptions
        if not advice.cards:
            places = np.array([self.hands.find(each.cards) for each in exceptions], dtype=int)
            doubts = self._errors_at(places, [column]).stderr[:, 0]
            exceptions = tuple(
                each
                for each, doubt in zip(exceptions, doubts, strict=True)
                if not is_too_close(each.gain, doubt)
            )
            notes = (cards_matter(exceptions, advice.rules.soft_cards, exact=False),)
        if self._surprising[column]:
            notes += (
                f"{self.name} never shows that, so this supposes a player who draws at random.",
            )
        chooses = advice.hit is not None
        return replace(
            advice,
            notes=notes,
            exceptions=exceptions,
            exact=False,
            too_close=bool(is_too_close((advice.hit or 0) - advice.stand, errors.stderr)),
            stderr=float(errors.stderr) if chooses else None,
            stand_stderr=float(errors.stand_stderr),
            hit_stderr=float(errors.hit_stderr) if chooses else None,
            bust_stderr=float(errors.bust_stderr) if chooses else None,
            hands=self.table.deals,
            seed=self.table.seed,
        )

    @cached_property
    def _batches(self) -> ActionValues:
        return action_values(self.table, self.seat, self.others, self.leads)

    @cached_property
    def _given(self) -> ActionValues:
        """The figures given the hand and the sight, as [hand, lead]."""
        chance, *figures = (each.mean(axis=-1) for each in self._batches)
        return ActionValues(chance, *(each / np.where(chance > 0, chance, 1) for each in figures))

    @cached_property
    def _draws(self) -> Array:
        return draws_on(self.hands, self._given.stand, self._given.hit)

    @cached_property
    def _surprising(self) -> Array:
        return self.table.endings(self.seat, self.others, MOST_EDGE, self.leads).surprising


def _errors(chance: Array, figures: Sequence[Array] | Array, chooses: Array) -> HandErrors:
    """From batches, on the last axis, of stand, hit and bust, each multiplied by the `chance`."""
    mean = chance.mean(axis=-1, keepdims=True)
    share = chance / (mean := np.where(mean > 0, mean, 1))
    stand, hit, bust = ((x - x.mean(axis=-1, keepdims=True) * share) / mean for x in figures)
    between, of_hit, of_bust = (standard_error(x) * chooses for x in (hit - stand, hit, bust))
    return HandErrors(between, standard_error(stand), of_hit, of_bust)


def holders_of(observation: Observation) -> int:
    """Return how many earlier seats hold the best total; 1 where that is not seen."""
    return max(1, observation.earlier.count(observation.seen))
