"""What a player may do, and a way of playing as arrays over a table's hands."""

from typing import NamedTuple

from duel.basics.arrays import Array

ACTIONS = ("stand", "hit", "double", "split", "surrender")  # in the order that settles ties
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(ACTIONS))


class Play(NamedTuple):
    """What to do with every hand at a table. It holds only actions that the rules allow."""

    first: Array  # [two-card hand, start] → action
    after_split: Array  # [two-card hand, start] → stand, hit or double
    stand: Array  # [hand, start]: whether to stand, once it has drawn
