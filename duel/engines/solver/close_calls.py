"""A step towards equilibrium that settles all the close calls at once, for a shared deck.

Near an equilibrium nearly every choice is plain, and best replies get it right. What they overdo
is the few close calls. With the plain choices fixed, the game over those is a small linear program.
See "The game over all strategies" in docs/background/mathematics.md.
"""

from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.engines.exact.coupling import Factor, all_factors, sum_over_pairs
from duel.engines.exact.game import Game
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE
from duel.engines.exact.plans import ends_of, plans_by_sight
from duel.engines.exact.replies import ROUNDING, Reply, standing_values
from duel.game.rules import FIRST, SEATS, SECOND, Seat, other_seat

# More new calls save steps, but make the linear program slower. That pays only in a large game.
_FEWEST_NEW_CALLS, _MOST_NEW_CALLS, _HANDS_FOR_A_CALL = 40, 90, 100
_NEAR = 0.004  # of the usual lead of a choice that is played wrongly; a smaller lead is near a tie
_RARE = 1e-12  # a call that comes up less often is scaled as if it came up this often
_MAGNIFY = 1e4  # HiGHS ignores entries below 1e-9, and has absolute tolerances
_DUST = 1e-9  # a chance so near 0 or 1 is the linear program's rounding


class CloseCalls(NamedTuple):
    """One seat's close calls. A plan is linear in the chance of arriving at each and drawing."""

    hand: Ints
    sight: Ints
    reach: Floats  # about how often each comes up, alone with the deck
    stand: Floats  # [hand, sight]: the best reply, except that it stands on every call
    plain: Floats  # [hand, sight]: the plan of that play
    arrives: Floats  # how often that play arrives at each call
    leads_to: Floats  # [call, call]: the chance of arriving at one, by drawing on the other
    change: Any  # [hand, call], in sparse rows: what drawing on the call adds to the plan


class Settler:
    """Takes steps. A choice once left open stays open, or the steps would go round in circles."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.is_open = [
            np.zeros((len(game.hands[seat]), len(game.sights_of(seat))), bool) for seat in SEATS
        ]

    def step(
        self, stands: dict[Seat, Array], replies: dict[Seat, Reply]
    ) -> dict[Seat, Array] | None:
        """Return both seats' next chances of standing, given the best replies to the present ones.

        Nothing is promised: the result may be further from equilibrium, or None.
        """
        game = self.game
        shown = _sight_chances(game, stands[FIRST])
        wanted = max(map(len, game.hands)) // _HANDS_FOR_A_CALL
        wanted = min(max(wanted, _FEWEST_NEW_CALLS), _MOST_NEW_CALLS)
        first, second = calls = [
            _open_more(
                game.hands[seat], self.is_open[seat], stands[seat], replies[seat], chances, wanted
            )
            for seat, chances in zip(SEATS, (np.ones(1), shown), strict=True)
        ]
        if not len(first.hand) or not len(second.hand):
            return None
        alone = [_gains(game, seat, calls[seat], calls[other_seat(seat)]) for seat in SEATS]
        scale = np.where(shown > 0, shown, 1)[second.sight]
        draws = _solve(first, second, alone, _together(game, first, second), scale)
        if draws is None:
            return None
        return {seat: _played(calls[seat], draws[seat], replies[seat]) for seat in SEATS}


def _sight_chances(game: Game, stand: Array) -> Floats:
    """Return the chance that the first player shows each sight."""
    if not game.rules.second_sees:
        return np.ones(1)
    ends = game.hands[FIRST].forward(stand).stands[:, 0]
    return np.bincount(game.sight_of, ends, len(game.sights)).astype(float)


def _open_more(
    hands: Hands, is_open: Bools, now: Array, reply: Reply, shown: Floats, wanted: int
) -> CloseCalls:
    """Mark so many more close calls in `is_open`, [hand, sight]; return all that are marked."""
    stand = np.where(shown > 0, reply.stand, now).astype(float)
    reach = np.maximum(hands.forward(now).arrives, hands.forward(stand).arrives)
    lead = np.abs(reply.margin) / np.where(shown > 0, shown, 1)
    merit = _merit(reach * shown * hands.chooses[:, None], lead, np.abs(stand - now))
    merit[is_open] = 0
    new = min(wanted, int(np.count_nonzero(merit)))
    is_open.flat[np.argpartition(-merit, max(new - 1, 0), axis=None)[:new]] = True

    hand, sight = np.nonzero(is_open)
    stand[is_open] = 1
    plain = ends_of(hands, stand)
    change = _changes(hands, stand, hand, sight)
    leads_to = change[hand].toarray() * (sight[:, None] == sight) + np.eye(len(hand))
    usual = np.maximum(reach[is_open], _RARE)
    return CloseCalls(hand, sight, usual, stand, plain, plain[is_open], leads_to, change)


def _merit(often: Floats, lead: Floats, departure: Floats) -> Floats:
    """Rank choices: first those where the reply departs from present play, then near ties."""
    regret = often * departure * lead
    near = _NEAR * np.average(lead, weights=regret + 1e-300) + ROUNDING
    merit: Floats = often * (departure + 0.1 / (1 + lead / near) ** 2)
    return merit


def _changes(hands: Hands, stand: Floats, hand: Ints, sight: Ints) -> Any:
    """Return `Calls.change`. A draw leads to few hands, so only those are followed."""
    from scipy.sparse import coo_array

    calls = len(hand)
    at, call, chance = hand, np.arange(calls), np.ones(calls)
    entries = [(at, call, -chance)]
    while len(at):
        row, card = np.nonzero(hands.child[at] != GONE)
        parent = at[row]
        chance = chance[row] * hands.copies_left[parent, card] / hands.cards_left[parent]
        child = hands.child[parent, card].astype(np.intp)
        cells, cell_of = np.unique(child * calls + call[row], return_inverse=True)
        at, call = np.divmod(cells, calls)
        chance = np.bincount(cell_of, chance).astype(float)  # adds up the ways to one hand
        stays = np.where(hands.chooses[at], stand[at, sight[call]], 1)
        ends, goes_on = stays > 0, stays < 1
        entries.append((at[ends], call[ends], (chance * stays)[ends]))
        at, call, chance = at[goes_on], call[goes_on], (chance * (1 - stays))[goes_on]
    at, call, chance = map(np.concatenate, zip(*entries, strict=True))
    return coo_array((chance, (at, call)), (len(hands), calls)).tocsr()


def _gains(game: Game, seat: Seat, mine: CloseCalls, theirs: CloseCalls) -> Floats:
    """Return what drawing on each call gains, if the opponent stands on all of theirs."""
    standing = standing_values(game, seat, plans_by_sight(theirs.plain))
    change = mine.change.tocoo()
    gains = change.data * standing[change.row, mine.sight[change.col]]
    return np.bincount(change.col, gains, len(mine.hand)).astype(float)


def _together(game: Game, first: CloseCalls, second: CloseCalls) -> Floats:
    """Return what drawing on both of two calls adds to the first player's edge: [first, second].

    A call changes the chances of few hands, so these are taken pair by pair.
    """
    showdown, (mine, theirs) = game.showdown, game.sides
    table = showdown.over_bust(showdown.over_bust(showdown.gain(FIRST), FIRST), SECOND)
    my_hands, their_hands = (np.flatnonzero(np.diff(c.change.indptr)) for c in (first, second))
    factors = all_factors(mine.hands, my_hands, theirs.hands, their_hands)
    change, paid = second.change[their_hands].toarray(), table[:, theirs.outcome[their_hands]]
    values = np.zeros((len(my_hands), len(second.hand)))
    for sight in np.unique(second.sight):
        showing, calls = np.flatnonzero(game.sight_of[my_hands] == sight), second.sight == sight
        reached = np.flatnonzero(change[:, calls].any(axis=1))
        some = [Factor(kinds.take(reached, axis=1), kind_of[showing]) for kinds, kind_of in factors]
        values[np.ix_(showing, calls)] = sum_over_pairs(
            some, mine.outcome[my_hands[showing]], paid[:, reached], change[np.ix_(reached, calls)]
        )
    together: Floats = first.change[my_hands].T @ values
    return together


def _solve(
    first: CloseCalls, second: CloseCalls, alone: list[Floats], together: Floats, shown: Floats
) -> tuple[Floats, Floats] | None:
    """Return each seat's chance of arriving at each call and drawing there, in equilibrium.

    `alone` is each seat's `_gains`, and `shown` the chance of the sight of each of the second's
    calls. The unknowns are the first player's draws, and what arriving at each call is worth to
    the second, whose draws are the duals. All are scaled, as a call or its sight may be rare.
    """
    from scipy.optimize import linprog

    mine, theirs = (np.eye(len(calls.hand)) - calls.leads_to for calls in (first, second))
    no_regret = np.hstack([-together.T * first.reach, -theirs.T * shown]) / shown[:, None]
    in_reach = np.hstack([mine * first.reach, np.zeros_like(together)]) / first.reach[:, None]
    solved = linprog(
        np.concatenate([-alone[FIRST] * first.reach, second.arrives * shown]) * _MAGNIFY**2,
        A_ub=np.vstack([no_regret * _MAGNIFY, in_reach]),
        b_ub=np.concatenate([-alone[SECOND] / shown * _MAGNIFY, first.arrives / first.reach]),
        options={"presolve": False, "maxiter": 50 * sum(together.shape)},
    )
    if not solved.success or solved.x is None:
        return None
    duals = -solved.ineqlin.marginals[: len(shown)]
    return solved.x[: len(mine)] * first.reach, duals / shown / _MAGNIFY


def _played(calls: CloseCalls, draws: Floats, reply: Reply) -> Array:
    """Return the chances of standing that make these draws, or as `reply` on a call never met."""
    arrives = calls.arrives + calls.leads_to @ draws
    hits = 1.0 - reply.stand[calls.hand, calls.sight]
    np.divide(draws, arrives, out=hits, where=arrives > _DUST * calls.reach)
    stand = calls.stand.copy()
    stand[calls.hand, calls.sight] = np.select([hits < _DUST, hits > 1 - _DUST], [1, 0], 1 - hits)
    return stand.round(14)
