"""Turns scripts into the tables that the kernel of moves follows.

The kernel finds an opening, or a set of hidden cards, by its key: the sum of a random 64-bit tag
for each card, whatever their order, and one for the script.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.game.cards import Cards
from duel.game.rules import Rules
from duel.simulation.teams import CERTAIN
from duel.strategies.script import NONE, Script


class Lines(NamedTuple):
    """Several scripts end to end. See `Script`."""

    child: Array  # [line, move number] → the next line, or NONE
    slot: Array  # line → where its run of chances starts, or NONE
    chance: Array  # of standing, in parts of CERTAIN
    card_tag: Array  # [the seat that was dealt it face up, or last if it is hidden, card value]
    script_tag: Array  # [script, 0 for its openings or 1 for its hidden cards]
    whole_hand: Array  # [script]
    keys: Array  # in rising order
    found: Array  # for each key, an opening's first line, or the place of hidden cards in a run


def join_lines(rules: Rules, seats: int, scripts: Sequence[Script]) -> Lines:
    """Return the tables of these scripts, which may be none."""
    tags = np.random.SFC64(0)
    card_tag = tags.random_raw((seats + 1, len(rules.cards)))
    script_tag = tags.random_raw((len(scripts), 2))
    tag_of = [dict(zip(rules.cards, row, strict=True)) for row in card_tag.tolist()]

    def key(start: int, piles: Iterable[tuple[int, Cards]]) -> int:
        return (start + sum(tag_of[row][card] for row, cards in piles for card in cards)) % 2**64

    found: dict[int, int] = {}
    child = [np.zeros((0, len(rules.cards) + 2), dtype=np.int32)]
    slot, chance = [np.zeros(0, dtype=np.int32)], [np.zeros(0, dtype=np.uint32)]
    for script, (openings_tag, hidden_tag) in zip(scripts, script_tag.tolist(), strict=True):
        lines, chances = sum(map(len, slot)), sum(map(len, chance))
        for opening, line in script.openings.items():
            found[key(openings_tag, enumerate(opening))] = NONE if line == NONE else lines + line
        for hidden, place in script.place.items():
            found[key(hidden_tag, [(seats, hidden)])] = place
        child.append(_shifted(script.child, lines))
        slot.append(_shifted(script.slot, chances))
        chance.append(np.rint(script.chances * CERTAIN).astype(np.uint32))
    keys = sorted(found)
    return Lines(
        child=np.concatenate(child),
        slot=np.concatenate(slot),
        chance=np.concatenate(chance),
        card_tag=card_tag,
        script_tag=script_tag,
        whole_hand=np.array([script.whole_hand for script in scripts], dtype=bool),
        keys=np.array(keys, dtype=np.uint64),
        found=np.array([found[each] for each in keys], dtype=np.int32),
    )


def _shifted(numbers: Array, by: int) -> Array:
    return np.where(numbers == NONE, numbers, numbers + by).astype(np.int32, order="C", copy=False)
