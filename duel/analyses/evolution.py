"""Which strategies take over a population, when each spreads as fast as it wins."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Floats
from duel.basics.notebook import Shown
from duel.errors import DuelError
from duel.game.rules import Rules, check_two_players
from duel.messages import setting

MAX_EVOLVING = 200
_MOST_STEPS = 1_500
_AT_REST = 1e-9  # the most edge that any strategy has against a settled population
_STRIDE = 0.02  # of the population, moved in one step


@dataclass(frozen=True, eq=False, kw_only=True)
class Evolution(Shown):
    """A population under replicator dynamics. Its members take each seat half the time."""

    shares: Mapping[str, float]  # at the end; if not settled, the mean over the later half
    settled: bool  # whether it came to a mixture that none of its strategies beats
    times: tuple[float, ...]  # in hands: an edge of 1% grows a share by 1% of itself in each
    history: Mapping[str, tuple[float, ...]]  # name → its share at each time

    def share_after(self, name: str, hands: float) -> float:
        """Return a strategy's share once each member has played so many hands."""
        return float(np.interp(hands, self.times, self.history[name]))


def check_population(size: int, has_opponents: bool, rules: Rules) -> None:
    check_two_players(rules, "A population (" + setting("evolve") + ")")
    if has_opponents:
        raise DuelError(
            "In a population the strategies play each other.",
            field="against",
            hint="Leave out " + setting("against") + ".",
        )
    if not 2 <= size <= MAX_EVOLVING:
        raise DuelError(f"A population needs from 2 to {MAX_EVOLVING} strategies, not {size}.")


def evolution(start: Mapping[str, float], edges: Floats) -> Evolution:
    """Follow the shares from `start`. `edges` are those of the first seat, in the same order."""
    import nashpy

    payoffs = (edges - edges.T) / 2
    game = nashpy.Game(payoffs)
    times, path = [0.0], [np.array(list(start.values()))]
    while True:
        now = path[-1]
        growth = np.where(now > 0, payoffs @ now, 0)
        settled = bool(growth.max() <= _AT_REST)
        if settled or len(times) > _MOST_STEPS:
            break
        # Edges differ by orders of magnitude, so the steps lengthen as the population slows.
        step = min(0.1 + times[-1] / 20, _STRIDE / (now @ np.abs(growth)), 0.5 / growth.max())
        after = game.replicator_dynamics(y0=now, timepoints=np.array([0, step]))[-1]
        after = after.clip(0)  # a share rounded below 0 could grow without bound
        times.append(times[-1] + float(step))
        path.append(after / after.sum())
    # Where strategies beat each other in a circle, the shares go round for ever.
    spans = np.diff(np.maximum(times, times[-1] / 2))
    shares = now if settled else np.average(path[1:], axis=0, weights=spans)
    return Evolution(
        shares=dict(zip(start, shares.tolist(), strict=True)),
        settled=settled,
        times=tuple(times),
        history=dict(zip(start, map(tuple, np.transpose(path).tolist()), strict=True)),
    )
