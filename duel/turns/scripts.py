"""Cuts a seat's script out of a tree, and joins the scripts of several openings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from duel.basics.arrays import Bools, Floats, Ints
from duel.game.seats import SEAT_NAMES, Seat, other_seat
from duel.strategies.policy import Policy
from duel.strategies.script import NONE, Opening, Script
from duel.turns.game import turn_game
from duel.turns.walk import Walk, runs


def whole_script(walk: Walk, seat: Seat, stand: Floats, usual: Policy) -> Script:
    """The script that has a line for every node, and these chances at its slots."""
    nodes = walk.nodes
    slot = np.where(
        (nodes["mover"] == seat) & (nodes["slot"] > 0), nodes["slot"].astype(np.int32), NONE
    )
    script = Script(
        {walk.opening: 0}, walk.tree.child[: len(nodes)], slot, stand, walk.game.place, usual
    )
    return _for_any_face_up(script, walk, seat) if seat in walk.game.unwatched else script


def _for_any_face_up(script: Script, walk: Walk, seat: Seat) -> Script:
    """An unwatched seat's script, made to play the real game, in which its cards do show."""
    other, hidden_draw = other_seat(seat), walk.layout.hidden_draw
    child, moves = script.child.copy(), walk.nodes["mover"] == seat
    child[moves, :hidden_draw] = child[moves, hidden_draw, None]
    real = [
        each for each in turn_game(walk.game.rules).openings if each[other] == walk.opening[other]
    ]
    openings = dict.fromkeys([walk.opening, *real], 0)
    return replace(script, openings=openings, child=child, whole_hand=True)


def cut_down(script: Script, walk: Walk, seat: Seat, chances_matter: Bools) -> Script:
    """A copy of `whole_script` with only the lines that lead to a departure from the usual.

    `chances_matter` says for each slot whether the seat ever gets there. The copy never ends a hand
    on a certain loss: a draw there is no worse, whatever the other player does.
    """
    choices = walk.choices(seat)
    usual = walk.game.usual_chances(script.usual)
    usually = usual[np.minimum(choices.sight, len(usual) - 1), choices.hand]
    stand = script.chances.copy()
    stand[choices.slot] = np.where(chances_matter[choices.slot], stand[choices.slot], usually)
    _, lost_for_good = walk.sure_losses(seat, choices)
    stand[choices.slot[lost_for_good]] = 0
    kept = _leading_to(walk, choices.node[stand[choices.slot] != usually])
    renumber = np.full(len(script.slot) + 1, NONE, dtype=np.int32)
    renumber[kept] = np.arange(len(kept))
    chooses = script.slot[kept] != NONE
    sizes = np.diff(walk.layout.first_of_size)
    lengths = sizes[walk.nodes[f"{SEAT_NAMES[seat]}_hidden"][kept]] * chooses
    slot = np.where(chooses, lengths.cumsum(dtype=np.intp) - lengths, NONE).astype(np.int32)
    chances = stand[np.add(*runs(script.slot[kept], lengths))]
    openings = script.openings if len(kept) else {}
    return replace(
        script, openings=openings, child=renumber[script.child[kept]], slot=slot, chances=chances
    )


def _leading_to(walk: Walk, nodes: Ints) -> Ints:
    """These nodes, and all from which they can be reached."""
    leads = np.zeros(len(walk.nodes) + 1, dtype=bool)  # the last entry is that of NONE
    leads[nodes] = True
    depth = walk.nodes["depth"].copy()
    for level in reversed(range(depth.max())):
        parents = np.flatnonzero(depth == level)
        leads[parents] |= leads[walk.tree.child[parents]].any(axis=1)
    return np.flatnonzero(leads)


def joined(scripts: Sequence[Script]) -> Script:
    """One script that plays each of these in its own openings."""
    openings: dict[Opening, int] = {}
    children, slots, lines, chances = [], [], 0, 0
    for script in scripts:
        openings |= {opening: line + lines for opening, line in script.openings.items()}
        children.append(np.where(script.child == NONE, script.child, script.child + lines))
        slots.append(np.where(script.slot == NONE, script.slot, script.slot + chances))
        lines, chances = lines + len(script.slot), chances + len(script.chances)
    return replace(
        scripts[0],
        openings=openings,
        child=np.concatenate(children),
        slot=np.concatenate(slots),
        chances=np.concatenate([script.chances for script in scripts]),
    )
