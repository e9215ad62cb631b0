"""One seat's step of counterfactual regret minimisation.

Regrets are discounted (Brown and Sandholm, 2019), and play goes by the regrets as if the last
round were to come again (Farina, Kroer and Sandholm, 2021).
"""

from typing import NamedTuple

from duel.core.arrays import Floats
from duel.engines.turns.layout import Layout
from duel.engines.turns.sweep_down import CUT, FOLLOWED, VISITS, Visits
from duel.engines.turns.tree import (
    Tree,
    hidden_parts,
)
from duel.game.state import HIT, STAND
from duel.simulation.compiling import compiled


class Memory(NamedTuple):
    """Both arrays are [slot, action]."""

    regret: Floats
    played: Floats  # how often the action was taken, with later rounds counting for more


@compiled
def learn(
    layout: Layout,
    tree: Tree,
    sweep: Visits,
    worth: Floats,
    memory: Memory,
    kept: Floats,
    weight: float,
) -> None:
    """Update my regrets and my play, and add the other player's play to their average.

    Their average is added up in my sweep because it visits all that they reach; theirs does not.
    `kept` has an entry for each round so far: the share of a regret from the start that is left.
    """
    this_round = len(kept) - 1
    for number in range(sweep.used[VISITS]):
        visit = sweep.visit[number]
        node = tree.node[visit["node"]]
        if node["slot"] == 0:
            continue
        parts = hidden_parts(layout, node, node["mover"])[1]
        if node["mover"] != sweep.seat:
            for part in range(parts):
                slot, reach = node["slot"] + part, weight * sweep.figures[visit["reach"] + part]
                memory.played[slot, STAND] += reach * tree.stand[slot]
                memory.played[slot, HIT] += reach * (1 - tree.stand[slot])
            continue
        if visit["draws"] != (FOLLOWED if node["opened"] else CUT):
            continue  # a rough figure must not spoil what was learnt from exact ones
        discount = kept[this_round] / kept[node["last_round"]]  # also for the rounds it missed
        node["last_round"] = this_round
        for slot in range(node["slot"], node["slot"] + parts):
            margin = worth[slot, STAND] - worth[slot, HIT]
            if margin == 0:
                continue
            for_standing, for_hitting = (1 - tree.stand[slot]) * margin, -tree.stand[slot] * margin
            stand = max(memory.regret[slot, STAND], 0) * discount + for_standing
            hit = max(memory.regret[slot, HIT], 0) * discount + for_hitting
            memory.regret[slot, STAND], memory.regret[slot, HIT] = stand, hit
            stand, hit = max(stand + for_standing, 0), max(hit + for_hitting, 0)
            if stand + hit > 0:
                tree.stand[slot] = stand / (stand + hit)
