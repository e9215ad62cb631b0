"""Finds hands that a chart reaches and has no rule for, where no exact engine has looked."""

import numpy as np

from duel.errors import DuelError
from duel.game.seats import Seat
from duel.game.seen import NOTHING, Seen
from duel.simulation.automaton import Automaton
from duel.simulation.teams import sights_of
from duel.strategies.policy import Policy, Strategy


def check_no_gaps(hands: Automaton, strategy: Strategy, seat: Seat) -> None:
    """Refuse a strategy that reaches such a hand in this seat. The kernels would stand on it."""
    for _, policy in strategy.parts if len(hands.choices) else ():
        for seen in sights_of(hands, seat) if policy.uses_seen else [NOTHING]:
            _check(hands, policy, seen)


def _check(hands: Automaton, policy: Policy, seen: Seen) -> None:
    stand = np.array(policy.stand(hands.choices, seen), dtype=float)
    if not np.isnan(stand).any():
        return
    draws, reached = hands.draws.copy(), np.zeros(len(hands), dtype=bool)
    draws[hands.chooses] = stand < 1
    fresh = np.zeros(1, dtype=np.intp)
    while len(fresh):
        reached[fresh] = True
        after = np.unique(hands.child[hands.row[fresh[draws[fresh]]]])
        fresh = after[~reached[after]]
    for gap in np.flatnonzero(np.isnan(stand) & reached[hands.chooses])[:1]:
        raise DuelError(policy.describe_gap(hands.choices, gap, seen))
