"""Strategies as plans, the chance of ending on each hand; and the payoffs between plans."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Payoffs
from duel.core.errors import DuelError
from duel.engines.exact.game import Game
from duel.engines.exact.hands import Hands, as_fraction
from duel.engines.exact.listing import check_fractions, check_table
from duel.game.hands import NOTHING
from duel.game.policy import WHOLE, Policy, Strategy
from duel.game.rules import FIRST, SEATS, SECOND, Seat

# Turns strategies into plans: the chance of ending on each hand, alone with the deck.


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
        used[:, column] = np.array(plans)[way_of]
        check_table(len(hands), len(stands), "a way to play", ["Name fewer strategies."])
    stand = np.stack(stands, axis=1)
    gaps = np.isnan(stand) & hands.chooses[:, None]
    has_gaps = gaps.any()
    flow = hands.forward(np.where(gaps, True, stand) if has_gaps else stand, game.exact)
    if has_gaps and (met := gaps & (flow.arrives > 0)).any():
        hand, plan = np.argwhere(met)[0]
        sight, column = np.argwhere(used == plan)[0]
        raise DuelError(policies[column].describe_gap(hands, hand, sights[sight]))
    flow.stands[0] = flow.unit
    weights, parts = _weights(strategies, policies, game.exact)
    return Plans(flow.stands, used, weights, flow.unit * parts)


def _weights(
    strategies: Sequence[Strategy], policies: list[Policy], exact: bool
) -> tuple[Array | None, int]:
    """Return `Plans.weights`, and the number that stands for 1 in them."""
    if [strategy.parts for strategy in strategies] == [((WHOLE, policy),) for policy in policies]:
        return None, 1
    parts = math.lcm(*(w.denominator for s in strategies for w, _ in s.parts)) if exact else 1
    row = {policy: index for index, policy in enumerate(policies)}
    weights = np.zeros((len(policies), len(strategies)), dtype=object if exact else float)
    for column, strategy in enumerate(strategies):
        for weight, policy in strategy.parts:
            weights[row[policy], column] += int(weight * parts) if exact else float(weight)
    return weights, parts


# The edge, win, draw and loss of every pairing of some strategies.


def payoffs(game: Game, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> Payoffs:
    """Return the figures of each row, in the first seat, against each column, in the second."""
    rules, showdown = game.rules, game.showdown
    if game.exact:
        hands = game.hands[FIRST]
        draws = min(len(hands.levels), rules.most_cards)
        check_fractions(rules, len(hands), draws, len(rows) * len(columns))
    same_plans = not rules.second_sees and list(rows) == list(columns)
    mirrored = same_plans and rules.symmetric
    second = make_plans(game, columns, SECOND)
    first = second if same_plans else make_plans(game, rows, FIRST)
    winners = SEATS[:1] if mirrored else SEATS
    tables = [showdown.wins(seat) for seat in winners]
    if rules.natural:
        tables += [showdown.wins(seat) * showdown.natural for seat in winners]
    ready = [showdown.over_bust(table, FIRST) for table in tables]
    sums = _sums(game, first, second, ready)
    payout = np.array(rules.natural or 1)
    if game.exact:
        unit = np.array(Fraction(1, first.unit * second.unit * game.coupling.unit))
        sums, payout = [total * unit for total in sums], np.array(as_fraction(rules.natural or 1))
    if mirrored:
        sums = [side for total in sums for side in (total, total.T)]
    win, loss, *naturals = map(_chance, sums)
    edge, mean_square = win - loss, win + loss
    if naturals:
        edge = edge + (payout - 1) * (naturals[0] - naturals[1])
        mean_square = mean_square + (payout**2 - 1) * (naturals[0] + naturals[1])
    return Payoffs(edge, win, _chance(1 - win - loss), loss, mean_square)


def _sums(game: Game, first: Plans, second: Plans, tables: Sequence[Array]) -> list[Array]:
    """Return Σₐ x(a) v(a) for each table, as [first player's strategy, second's]."""
    both = [first.ends] if first is second else [first.ends, second.ends]
    width = sum(ends.shape[1] for ends in both)
    if game.descends(width):
        cells = np.ix_(first.used[0], second.used[0] + width - second.ends.shape[1])
        by_plan = game.totals(np.hstack(both), tables)
        return [second.mixed(first.mixed(total[cells].T).T) for total in by_plan]
    ends = first.of_first_seat().T
    if len(game.sights) == 1 and len(ends) < second.ends.shape[1]:  # push the fewer plans
        ready = [game.showdown.over_bust(table, SECOND) for table in tables]
        values = game.coupling.values(game.sides[FIRST], ends.T, game.sides[SECOND], ready)
        return [second.mixed((v.T @ second.ends)[:, second.used[0]]) for v in values]
    return [second.mixed(ends @ v) for v in game.values_for_first(second.ends, second.used, tables)]


def _chance(sums: Array) -> Array:
    """Return the sums as chances: from 0 to 1, and exactly 0 where only rounding is left."""
    return sums if sums.dtype == object else np.where(sums < 2e-15, 0, np.minimum(sums, 1))
