"""The simulator's own account of what a player's face-up cards show."""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.game.rules import Rules
from duel.game.seen import BUST, Seen, visible
from duel.simulation.numbering import Numbering


class FaceUp(NamedTuple):
    """A "pile" is some face-up cards, known by their total and high aces. Pile 0 is empty."""

    child: Array  # [pile, card value] → pile
    sight: Array  # pile → its place in `sights`
    sights: list[Seen]  # a bust, then the totals from the lowest, each soft before hard


def build_face_up(rules: Rules) -> FaceUp:
    """Return all piles, found by adding every card to every pile. All busts are one pile."""
    values, ace = np.array([rules.steps(value) for value in rules.cards]), rules.steps(1)
    target, bonus = rules.steps(rules.target), rules.steps(rules.ace_bonus)
    shape = (target + 2, target + 1)
    numbering = Numbering()
    _, fresh = numbering.add(np.zeros(1, dtype=np.int64))
    children = []
    while len(fresh):
        hard, high = np.unravel_index(fresh[:, None], shape)
        hard = np.minimum(hard + values, target + 1)
        room = np.maximum(target - hard, 0) // bonus if bonus else 0
        high = np.minimum(high + (values == ace), room)
        child, fresh = numbering.add(np.ravel_multi_index((hard, high), shape))
        children.append(child)
    hard, high = np.unravel_index(numbering.keys(), shape)
    order = np.where(hard > target, -1, 2 * (hard + bonus * high) + (high == 0))
    shown, sight = np.unique(order, return_inverse=True)
    totals = [visible(rules, rules.points(n // 2), n % 2 == 0) for n in shown[1:].tolist()]
    return FaceUp(np.concatenate(children), sight.astype(np.uint32), [BUST, *totals])
