"""The plans that the double oracle has found for a seat, and how a mixture of them plays."""

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.exact.hands import Hands
from duel.exact.plans import ends_of
from duel.exact.replies import Reply
from duel.exact.sparse import Sparse
from duel.strategies.policy import Detail


class Pool:
    """The pure plans found for one seat; each is for one sight."""

    def __init__(self, hands: Hands, sights: int) -> None:
        self.hands = hands
        self.sights = sights
        self.known: set[tuple[int, bytes]] = set()
        self.sight_of = np.zeros(0, dtype=np.intp)
        self.ends = np.zeros((0, len(hands)))  # [plan, hand]
        self.stand = np.zeros((0, len(hands)), dtype=bool)

    def add(self, stand: Array) -> int:
        """Take in a plan for each sight, [hand, sight]; return how many of them are new."""
        ends = ends_of(self.hands, stand)
        keys = list(enumerate(map(bytes, np.packbits(ends.T > 0, axis=1))))
        new = [sight for sight, key in enumerate(keys) if key not in self.known]
        self.known.update(keys)
        self.sight_of = np.concatenate([self.sight_of, np.array(new, dtype=np.intp)])
        self.ends = np.vstack([self.ends, ends.T[new]])
        self.stand = np.vstack([self.stand, stand.T[new]])
        return len(new)

    def mix(self, by_plan: Array, chances: Array) -> Array:
        """[hand, sight], from [plan, hand] and each plan's chance within its sight."""
        used = np.flatnonzero(chances)
        shape = (self.sights, len(chances))
        return (Sparse(self.sight_of[used], used, chances[used], shape) @ by_plan).T

    def behaviour(self, chances: Array, reply: Reply) -> Array:
        """Chances of standing that play as the mixture, or as `reply` where it never goes."""
        flow = self.hands.forward(self.stand.T)
        stands, arrives = (
            _merged(self.hands, self.mix(x.T, chances)) for x in (flow.stands, flow.arrives)
        )
        chance = reply.stand.astype(float)
        np.divide(stands, arrives, out=chance, where=arrives > 0)
        return chance.round(14)


def _merged(hands: Hands, flow: Array) -> Array:
    """Sums over hands that a chart cannot tell apart, which have the same future."""
    if hands.detail > Detail.TOTAL:
        return flow
    steps = hands.in_steps(hands.score)
    alike = np.where(hands.chooses, 1 + steps * (hands.high_aces.max() + 1) + hands.high_aces, 0)
    sums: Floats = np.zeros((alike.max() + 1, flow.shape[1]))
    np.add.at(sums, alike, flow)
    return sums[alike]
