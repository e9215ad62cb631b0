"""Any strategy, played carelessly."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from duel.basics.arrays import Array
from duel.game.seen import Seen
from duel.strategies.policy import Detail, Holdings, Policy, Strategy
from duel.strategies.seated import ByHolders, seat_by_seat


@dataclass(frozen=True)
class Slips(Policy):
    """A policy whose every choice goes the other way with some chance, except on the target."""

    meant: Policy
    chance: float | Fraction  # as a float, 1 - 0.07 is not quite 0.93
    rash: bool = False  # only a stand slips, so it never stands where it meant to draw

    @property
    def detail(self) -> Detail:
        return self.meant.detail

    @property
    def uses_seen(self) -> bool:
        return self.meant.uses_seen

    @property
    def rational(self) -> bool:
        return self.meant.rational

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        chance = _blurred(self.meant.stand(hands, seen), self.chance, self.rational, self.rash)
        return np.where(hands.score >= hands.rules.target, 1.0, chance)

    def portable(self) -> Policy:
        return replace(self, meant=self.meant.portable())

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        return self.meant.describe_gap(hands, hand, seen)


def slipping(name: str, strategy: Strategy, chance: Fraction, rash: bool = False) -> Strategy:
    """The strategy with slips. A mixture still picks its part first, and then slips in it."""
    from duel.strategies.script import Script

    def slips(policy: Policy) -> Policy:
        if isinstance(policy, ByHolders):
            return ByHolders(tuple(map(slips, policy.policies)))
        if not isinstance(policy, Script):
            return Slips(policy, chance, rash)
        chances = _blurred(policy.chances, chance, rational=False, rash=rash)
        return replace(policy, chances=chances, usual=slips(policy.usual), optimal_for=None)

    def careless(meant: Strategy) -> Strategy:
        return Strategy(name, tuple((weight, slips(policy)) for weight, policy in meant.parts))

    return seat_by_seat(careless, strategy)


def _blurred(stand: Array, chance: float | Fraction, rational: bool, rash: bool) -> Array:
    """Chances of standing after slips. If `rational`, each is the float nearest its fraction."""
    to_stand = 0 * chance if rash else chance
    keeps, slips = (np.asarray(x, dtype=float) for x in (1 - chance, to_stand))
    if stand.dtype == bool:
        return np.where(stand, keeps, slips)
    blurred: Array = stand * keeps + (1 - stand) * slips
    if rational:
        for value in set(stand[(stand > 0) & (stand < 1)].tolist()):
            meant = Fraction(value).limit_denominator(10**7)
            blurred[stand == value] = meant * (1 - chance) + (1 - meant) * to_stand
    return blurred
