"""A shared deck that is beyond the exact method: the others are dealt, and my draws are summed.

See "Simulated values" in docs/background/larger-tables.md.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from joblib import Parallel, cpu_count

from duel.core.arrays import Array
from duel.core.status import announce, announced
from duel.engines.exact.game import BUSTED
from duel.engines.table.kernels import Dials, play_hands, sum_order_chances
from duel.engines.table.table import Endings, Seating
from duel.engines.table.worth import LOST, Figures, Lead, over_losing, settled_by
from duel.game.policy import Detail, Strategy
from duel.game.rules import FIRST, Rules, Seat
from duel.simulation.randomness import generator
from duel.simulation.runs.jobs import in_order

SEED = 1  # so that a command repeats
BATCHES = 16  # independent ones, whose spread gives the standard errors
_WORK = 7e9  # deals × hands weighed; about two seconds
_DEALING = 400  # what dealing the others costs, in hands weighed
_SEEN_COSTS = 4  # times as much, since the later seats are dealt again for each of my totals
_FEWEST_DEALS = 20_000
_RANDOM_SHARE = 0.1  # of an earlier seat's hands are played at random, to show every total
_RANDOM_WEIGHT = 1e-30  # so those count only towards a sight that nothing else shows
_LEAST_SHARE = 0.02  # of the deals for a sight, where a certain one would have 1
_AT_ONCE = 128  # deals that are weighed together
_ROWS_OF_DIALS = 256  # where there are more leads, some share a row


class _Deals(NamedTuple):
    """The other seats' hands so far. Each array has a row for each deal."""

    left: Array  # [deal, card value]: the copies left
    best: Array  # outcome
    before: Array  # how many seats before mine hold that outcome
    after: Array

    def take(self, rows: Array) -> "_Deals":
        return _Deals(*(each.take(rows, axis=0) for each in self))


class _Plans(NamedTuple):
    """How one seat plays."""

    stand: Array  # [plan, hand]; the last plan draws at random
    number: Array  # [policy, lead] → plan
    shares: Array  # of each policy


class _Walk(NamedTuple):
    """Some hands in depth-first order, for `sum_order_chances`."""

    hands: Array
    steps: Array
    alone: Array  # each hand's chance in one order, from the full deck


class _Sums(NamedTuple):
    """Sums of R, the chance of my hand after a deal over its chance from the full deck."""

    shown: Array  # [batch, sight]: the weight of each deal that shows the sight
    earlier: Array  # [batch, sight, hand]: after the earlier seats
    ending: Array  # [batch, sight, hand, 3]: after all, times 1, the edge over losing, and a win
    busting: Array  # the same for a bust that is not listed, and the first sight alone


class SimulatedTable(Seating):
    """Estimates the `endings` of a seat for the shared deck, from `deals` deals of the others."""

    deals: int
    seed: int

    def __init__(
        self, rules: Rules, share: float = 1, seed: int = SEED, evenly: bool = False
    ) -> None:
        """`share` scales the usual number of deals. `evenly` draws their cards by `Dials`."""
        super().__init__(rules, Detail.CARDS)
        cost = (len(self.hands) + _DEALING) * (_SEEN_COSTS if rules.second_sees else 1)
        affordable = int(float(f"{share * _WORK / max(cost, 3000):.1g}"))
        self.deals, self.seed = max(affordable, _FEWEST_DEALS), seed
        self._evenly = evenly
        self._sums = lru_cache(1)(self._find_sums)
        self._walk = lru_cache(None)(self._find_walk)
        self._paid = lru_cache(None)(self._find_paid)

    def endings(
        self, seat: Seat, others: Sequence[Strategy], goal: Figures, leads: Sequence[Lead]
    ) -> Endings:
        """The `goal` may count the edge and wins."""
        sums = self._sums(FIRST if self.rules.symmetric else seat, tuple(others), tuple(leads))
        chance = (sums.shown * sums.earlier[..., 0]).mean(axis=0)
        weight = (sums.shown / np.where(chance > 0, chance, 1))[..., None]
        # A hand that few deals have the cards for has no standard error, so it has no figures.
        known = (sums.ending[..., 0] > 0).sum(axis=0) >= BATCHES // 2
        odds = weight * sums.earlier * (known | ~self.hands.dealt)

        def paid(tallies: Array) -> Array:
            """Each batch's share of the ratio paid / fitting, to first order."""
            sights = tallies.shape[1]
            own, fitting = odds[:, :sights], weight[:, :sights] * tallies[..., 0]
            gained = weight[:, :sights] * (tallies[..., 1:] @ np.array(goal[:2], dtype=float))
            whole = np.where(fitting.any(axis=0), fitting.sum(axis=0), np.inf)
            mean = gained.sum(axis=0) / whole
            figures: Array = mean * own + (gained - mean * fitting) * (own.sum(axis=0) / whole)
            return figures

        lost = float(LOST @ goal) * odds
        ending, busting = paid(sums.ending), np.zeros_like(odds)
        busting[:, :1] = paid(sums.busting)
        surprising = chance < _RANDOM_WEIGHT**0.5
        return Endings((lost + ending).T, (lost + busting).T, odds.T, chance, surprising)

    def independent_endings(self, seat: Seat, others: Sequence[Strategy], goal: Figures) -> Endings:
        """Return the `endings` if no hand took cards from another: a guess, never a figure."""
        worth = self._summed_worth(seat, others, None)
        return self._endings_of(worth, seat, goal, self.leads(seat))

    def _find_sums(
        self, seat: Seat, others: tuple[Strategy, ...], leads: tuple[Lead, ...]
    ) -> _Sums:
        seated = {n + (n >= seat): other for n, other in enumerate(others)}
        plans = {at: self._plans_of(other, at) for at, other in seated.items()}
        shape = BATCHES, len(leads), len(self.hands)
        tallies = np.zeros((*shape, 3)), np.zeros((BATCHES, 1, len(self.hands), 3))
        sums = _Sums(np.zeros(shape[:2]), np.zeros(shape), *tallies)
        seeds = np.random.SeedSequence(self.seed).spawn(BATCHES)

        def add(batch: int) -> int:
            random = np.random.default_rng(seeds[batch])
            self._add_batch(_Sums(*(each[batch] for each in sums)), seat, plans, leads, random)
            return batch + 1

        threads = Parallel(min(cpu_count(), BATCHES), "threading", return_as="generator")
        with announced("Simulating the other seats"):
            for done in in_order(threads, add, range(BATCHES)):
                announce(f"Simulating the other seats: {done / BATCHES:.0%}")
        return sums

    def _add_batch(
        self,
        sums: _Sums,
        seat: Seat,
        plans: dict[Seat, _Plans],
        leads: Sequence[Lead],
        random: np.random.Generator,
    ) -> None:
        """Fill in the sums of one batch."""
        sees, outcomes = bool(self.rules.second_sees), range(self.showdown.anything)
        deals, sight, weight = self._earlier_seats(seat if sees else FIRST, plans, leads, random)
        sums.shown[sight] = weight
        if sees and seat != FIRST:
            every = self._walk(None)
            sights, found = self._weigh(deals.left, sight, every)
            sums.earlier[np.ix_(sights, every.hands)] = found
        else:
            sums.earlier[:] = len(sight)
        later = [at for at in plans if at > seat or not sees]
        # Those who see my total play otherwise for each, so each has deals of its own.
        for own in outcomes if sees and later else [None]:
            rows = np.flatnonzero(deals.best <= (max(outcomes) if own is None else own))
            rest = deals.take(rows)
            for at in later:
                plan = _pick_plans(plans[at], self._lead_numbers(rest, own), random)
                if own is not None:
                    plan[rest.best > own] = -1  # I have lost already
                rest = self._play(rest, plans[at].stand, plan, at < seat, random)
            if len(rows):
                self._tally(sums, rest, sight[rows], own, leads[0].outcome == BUSTED)
        for column, lead in enumerate(leads):
            behind = self.showdown.outcome[FIRST] < lead.outcome
            sums.ending[column, behind, 0] = sums.earlier[column, behind]

    def _earlier_seats(
        self,
        seats: int,
        plans: dict[Seat, _Plans],
        leads: Sequence[Lead],
        random: np.random.Generator,
    ) -> tuple[_Deals, Array, Array]:
        """Deal the seats that I see. Return the deals, their places in `leads`, and their weights.

        After each seat the deals are drawn again, so that a rare lead has enough of them.
        """
        count = self.deals // BATCHES
        left = np.tile(self.hands.copies.astype(np.int32), (count, 1))
        deals, weight = (
            _Deals(left, *np.zeros((3, count), dtype=np.int32)),
            np.full(count, 1 / count),
        )
        column = np.array([leads.index(e) if e in leads else -1 for e in self.leads(seats)])
        for at in range(seats):
            plan = _pick_plans(plans[at], self._lead_numbers(deals), random)
            at_random = random.random(len(plan)) < _RANDOM_SHARE
            plan[at_random] = len(plans[at].stand) - 1
            weight = weight * np.where(at_random, _RANDOM_WEIGHT, 1 / (1 - _RANDOM_SHARE))
            deals = self._play(deals, plans[at].stand, plan, True, random)
            lead = self._lead_numbers(deals)
            highest = max(each.outcome for each in leads)
            wanted = column[lead] >= 0 if at == seats - 1 else deals.best <= highest
            rows, weight = _resampled(lead, weight * wanted, count, random)
            deals = deals.take(rows)
        return deals, column[self._lead_numbers(deals)], weight

    def _lead_numbers(self, deals: _Deals, own: int | None = None) -> Array:
        """Return the place in `leads` of what the next seat sees, if I have ended on `own`."""
        if not self.rules.second_sees:
            return np.zeros_like(deals.best)
        best, holders = deals.best, deals.before + deals.after
        if own is not None:
            best, holders = np.full_like(best, own), 1 + holders * (best == own)
        return np.where(best == BUSTED, 0, (holders - 1) * (self.showdown.anything - 1) + best)

    def _plans_of(self, strategy: Strategy, seat: Seat) -> _Plans:
        shares, policies = zip(*strategy.parts, strict=True)
        stand = [self.stand_chances(policy, seat) for policy in policies]
        every = self.hands.within_rules(np.hstack([*stand, np.full((len(self.hands), 1), 0.5)]))
        number = np.arange(every.shape[1] - 1).reshape(len(policies), -1)
        return _Plans(np.ascontiguousarray(every.T, float), number, np.array(shares, dtype=float))

    def _play(
        self, deals: _Deals, stand: Array, plan: Array, is_before: bool, random: np.random.Generator
    ) -> _Deals:
        """Return the deals after one more seat. The cards are taken from `deals.left` itself."""
        ended = np.full(len(plan), -1)
        words = generator(np.random.SeedSequence(random.integers(2**63)))
        play_hands(deals.left, plan, stand, self._child, words, self._dials(deals, random), ended)
        outcome = np.append(self.showdown.outcome[FIRST], BUSTED).astype(np.int32)[ended]
        stays, joins = outcome <= deals.best, outcome >= deals.best
        return _Deals(
            deals.left,
            np.maximum(deals.best, outcome),
            deals.before * stays + (joins & is_before),
            deals.after * stays + (joins & (not is_before)),
        )

    def _dials(self, deals: _Deals, random: np.random.Generator) -> Dials:
        """Return a dial for each lead so far, and each size and total of the hand being played."""
        lead = deals.best * self.rules.players + deals.before + deals.after
        shape = _ROWS_OF_DIALS if self._evenly else 0, self._column.max() + 1
        return Dials(lead % _ROWS_OF_DIALS, self._column, random.random(shape))

    def _tally(
        self, sums: _Sums, deals: _Deals, sight: Array, own: int | None, may_all_bust: bool
    ) -> None:
        """Add finished deals to the sums of the hands that end on `own`, or of all hands."""
        kind_of, paid = self._paid(own)
        busts = own in (None, BUSTED) and not self.hands.with_busts and may_all_bust
        walk = self._walk(None if busts else own)
        kind = kind_of[deals.best, deals.before, deals.after]
        groups, found = self._weigh(deals.left, sight * len(paid) + kind, walk)
        outcome = self.showdown.outcome[FIRST][walk.hands]
        mine = outcome < self.showdown.anything if own is None else outcome == own
        hands, outcome = walk.hands[mine], outcome[mine]
        for group, chances in zip(groups.tolist(), found, strict=True):
            column, kind = divmod(group, len(paid))
            sums.ending[column, hands] += chances[mine, None] * paid[kind, outcome]
            if busts and column == 0:
                sums.busting[0, walk.hands] += chances[:, None] * paid[kind, BUSTED]

    def _weigh(self, left: Array, group: Array, walk: _Walk) -> tuple[Array, Array]:
        """Return the groups that have deals, and their sums of R: [group, hand of the walk]."""
        order = np.argsort(group.astype(np.min_scalar_type(group.max(initial=0))), kind="stable")
        counts = np.bincount(group)
        groups = np.flatnonzero(counts)
        starts = np.append(0, counts[groups].cumsum())
        sums = np.zeros((len(groups), len(walk.hands)))
        work = np.zeros((3, max(left.shape[1], self.hands.longest + 1), _AT_ONCE))
        sum_order_chances(left.take(order, axis=0), starts, walk.steps, work, sums)
        return groups, sums / walk.alone

    def _find_paid(self, own: int | None) -> tuple[Array, Array]:
        """Sort the others' results into kinds that pay alike, if I end on `own` or on anything.

        Return the kind of each [best, before, after], and `_Sums.ending`'s [kind, outcome, 3].
        """
        outcomes, players = self.showdown.anything, self.rules.players
        paid = np.zeros((outcomes, players, players, outcomes, 3))
        for best, before, after in np.ndindex(paid.shape[:3]):
            if 0 < before + after < players:
                for mine in range(outcomes) if own is None else [own]:
                    figures = self._over_losing(mine, best, before, after)
                    paid[best, before, after, mine] = 1, *figures
        numbers: dict[bytes, int] = {}
        rows = paid.reshape(-1, outcomes, 3)
        kinds = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows])
        return kinds.reshape(paid.shape[:3]), rows[np.unique(kinds, return_index=True)[1]]

    def _over_losing(self, mine: int, best: int, before: int, after: int) -> tuple[float, float]:
        """Return what I gain over losing my stake, and 1 if I take the whole pot."""
        rules, strength = self.rules, self.showdown.strength
        payout = rules.natural if strength[max(mine, best)] == rules.highest + 2 else None
        if mine < best:
            return (1 - payout if payout and before + after == 1 else 0), 0
        if mine > best:
            return 1 + (payout or 1) * (rules.players - 1), 1
        rule = settled_by(rules, strength[mine])
        if rule == "draw":
            return float(over_losing(rules, 1 + before + after)[0]), 0
        wins = not (before if rule == "first" else after)
        return rules.players * wins, wins

    def _find_walk(self, own: int | None) -> _Walk:
        """Return the hands with this outcome and those on the way to them, or else all hands."""
        hands, values = self.hands, {card: at for at, card in enumerate(self.rules.cards)}
        wanted = np.arange(len(hands))
        if own is not None:
            wanted = np.flatnonzero(self.showdown.outcome[FIRST] == own)
        ends = [hands.cards[hand] for hand in wanted.tolist()]
        every = sorted({(), *(cards[:size] for cards in ends for size in range(len(cards) + 1))})
        steps, alone, path = [(0, 0, 0)], [1.0], [1.0]
        for cards in every[1:]:
            size, value, held = len(cards), values[cards[-1]], cards.count(cards[-1]) - 1
            chance = (hands.copies[value] - held) / (self.rules.shoe.size - size + 1)
            path[size:] = [path[size - 1] * chance]
            steps.append((size, value, held))
            alone.append(path[size])
        numbers = np.array([self._numbers[cards] for cards in every])
        return _Walk(numbers, np.array(steps), np.array(alone))

    @cached_property
    def _numbers(self) -> dict[object, int]:
        return {cards: hand for hand, cards in enumerate(self.hands.cards)}

    @cached_property
    def _column(self) -> Array:
        """Each hand's column of dials."""
        hands = self.hands
        alike = np.column_stack([hands.size, hands.hard, hands.score])
        return np.unique(alike, axis=0, return_inverse=True)[1].ravel()

    @cached_property
    def _child(self) -> Array:
        return self.hands.child.astype(np.int32)


def _pick_plans(plans: _Plans, lead: Array, random: np.random.Generator) -> Array:
    """Return a plan for each deal. A mixture picks its policy anew for each."""
    several = len(plans.shares) > 1
    policy = random.choice(len(plans.shares), len(lead), p=plans.shares) if several else 0
    picked: Array = plans.number[policy, lead]
    return picked


def _resampled(
    lead: Array, weight: Array, count: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Draw about `count` deals again, by weight. Return their rows and their new weights.

    Each lead keeps its weight, and gets deals by the square root of that.
    """
    totals = np.bincount(lead, weight)
    rows, weights = [np.zeros(0, dtype=np.intp)], [np.zeros(0)]
    if totals.any():
        shares = np.where(totals > 0, np.sqrt(totals / totals.sum()) + _LEAST_SHARE, 0)
        for each in np.flatnonzero(totals):
            own = np.flatnonzero((lead == each) & (weight > 0))
            drawn, passed = int(np.ceil(count * shares[each] / shares.sum())), weight[own].cumsum()
            marks = (np.arange(drawn) + random.random()) / drawn * passed[-1]
            rows.append(own[passed.searchsorted(marks)])
            weights.append(np.full(drawn, totals[each] / drawn))
    return np.concatenate(rows), np.concatenate(weights)
