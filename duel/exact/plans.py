"""Turns strategies into plans: the chance of ending on each hand, alone with the deck."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.census import check_table
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.game.seats import FIRST, Seat
from duel.game.seen import NOTHING
from duel.strategies.policy import Policy, Strategy


class Plans(NamedTuple):
    """Some strategies for one seat. Policies and sights that play alike share a plan."""

    ends: Array  # [hand, plan]; the empty hand has 1, to carry the busts that are not listed
    used: Array  # [sight, policy] → plan
    weights: Array | None  # [policy, strategy]; None where each strategy is one policy
    unit: int = 1  # what stands for 1 in ends × weights

    def mixed(self, by_policy: Array) -> Array:
        """Return figures for [..., strategy], given those for [..., policy]."""
        return by_policy if self.weights is None else by_policy @ self.weights

    def of_first_seat(self) -> Array:
        """Return the plans as [hand, strategy], for the seat that has a single sight."""
        return self.mixed(self.ends[:, self.used[0]])


def _ways_to_play(game: Game, policy: Policy, seat: Seat) -> tuple[Iterable[Array], Array]:
    """Return each way that a policy plays, as chances of standing, and each sight's way."""
    hands, sights = game.hands[seat], game.sights_of(seat)
    if policy.uses_seen or seat == FIRST or not game.rules.second_sees:
        return (policy.stand(hands, seen) for seen in sights), np.arange(len(sights))
    sure, kind_of = game.sure_wins
    return np.where(sure, True, policy.stand(hands, NOTHING)), kind_of


def stand_chances(game: Game, policy: Policy, seat: Seat) -> list[Array]:
    """Return a policy's chance of standing on each hand, for each of the seat's sights."""
    ways, way_of = _ways_to_play(game, policy, seat)
    listed = list(ways)
    return [listed[way] for way in way_of]


def ends_of(hands: Hands, stand: Array) -> Array:
    """Return the plans, [hand, plan], for chances of standing that have no gaps."""
    ends = hands.forward(stand).stands
    ends[0] = 1
    return ends


def plans_by_sight(ends: Array) -> Plans:
    """Return one strategy, from its plan for each sight: [hand, sight]."""
    return Plans(ends, np.arange(ends.shape[1])[:, None], None)


def anything_goes(hands: Hands) -> Plans:
    """Return a first player who tosses a coin at every choice, and so may show anything."""
    return plans_by_sight(ends_of(hands, np.full((len(hands), 1), 0.5)))


def make_plans(game: Game, strategies: Sequence[Strategy], seat: Seat) -> Plans:
    """Return the strategies' plans for a seat. One that reaches a gap in its chart is refused."""
    hands, sights = game.hands[seat], game.sights_of(seat)
    policies = list(dict.fromkeys(policy for s in strategies for _, policy in s.parts))
    used = np.empty((len(sights), len(policies)), dtype=np.intp)
    numbers: dict[bytes, int] = {}
    stands: list[Array] = []
    for column, policy in enumerate(policies):
        ways, way_of = _ways_to_play(game, policy, seat)
        plans = []
        for stand in ways:
            plans.append(numbers.setdefault(stand.tobytes(), len(stands)))
            if len(numbers) > len(stands):
                stands.append(stand.copy())
        used[:, column] = np.take(plans, way_of)
        check_table(len(hands), len(stands), "a way to play", ["Name fewer strategies."])
    stand = np.stack(stands, axis=1)
    gaps = np.isnan(stand) & hands.chooses[:, None]
    flow = hands.forward(np.where(gaps, True, stand) if gaps.any() else stand, game.exact)
    for hand, plan in np.argwhere(gaps)[flow.arrives[gaps] > 0][:1]:
        sight, column = np.argwhere(used == plan)[0]
        raise DuelError(policies[column].describe_gap(hands, hand, sights[sight]))
    flow.stands[0] = flow.unit
    weights, parts = _weights(strategies, policies, game.exact)
    return Plans(flow.stands, used, weights, flow.unit * parts)


def _weights(
    strategies: Sequence[Strategy], policies: list[Policy], exact: bool
) -> tuple[Array | None, int]:
    """Return `Plans.weights`, and the number that stands for 1 in them."""
    if [strategy.parts for strategy in strategies] == [
        ((Fraction(1), policy),) for policy in policies
    ]:
        return None, 1
    parts = math.lcm(*(w.denominator for s in strategies for w, _ in s.parts)) if exact else 1
    row = {policy: index for index, policy in enumerate(policies)}
    weights = np.zeros((len(policies), len(strategies)), dtype=object if exact else float)
    for column, strategy in enumerate(strategies):
        for weight, policy in strategy.parts:
            weights[row[policy], column] += int(weight * parts) if exact else float(weight)
    return weights, parts
