"""The game over all strategies, by the double oracle of McMahan, Gordon and Blum (2003).

Solve the game among the plans found so far, add each side's best reply, and stop when neither
gains. With a shared deck that is slow to finish, so `close_calls` gets turns at finishing it.
The proof does not trust that search: it is the best replies to the finished charts.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats
from duel.core.errors import ProofError
from duel.core.status import announce
from duel.engines.accuracy import PROVED, never_negative
from duel.engines.exact.game import Game
from duel.engines.exact.hands import Hands, Sparse
from duel.engines.exact.plans import ends_of, make_plans, plans_by_sight
from duel.engines.exact.replies import (
    Reply,
    Verdicts,
    best_reply,
    reply_to,
    standing_values,
    surprise_values,
    verdicts,
    verdicts_from,
    with_surprises,
)
from duel.engines.solver.charting import Playbook, chart_rows, playbook_of, write_down
from duel.engines.solver.close_calls import Settler
from duel.game.policy import Detail
from duel.game.rules import FIRST, SEATS, SECOND, Rules, Seat, other_seat

# The plans that the double oracle has found for a seat, and how a mixture of them plays.


class Pool:
    """The pure plans found for one seat; each is for one sight."""

    def __init__(self, hands: Hands, sights: int) -> None:
        self.hands = hands
        self.sights = sights
        self.known: set[tuple[int, bytes]] = set()
        self.sight_of = np.zeros(0, dtype=np.intp)
        self.ends = np.zeros((0, len(hands)))  # [plan, hand]
        self.stand = np.zeros((0, len(hands)), dtype=bool)

    def add(self, stand: Array) -> int:
        """Take in a plan for each sight, [hand, sight]; return how many of them are new."""
        ends = ends_of(self.hands, stand)
        keys = list(enumerate(map(bytes, np.packbits(ends.T > 0, axis=1))))
        new = [sight for sight, key in enumerate(keys) if key not in self.known]
        self.known.update(keys)
        self.sight_of = np.concatenate([self.sight_of, np.array(new, dtype=np.intp)])
        self.ends = np.vstack([self.ends, ends.T[new]])
        self.stand = np.vstack([self.stand, stand.T[new]])
        return len(new)

    def mix(self, by_plan: Array, chances: Array) -> Array:
        """[hand, sight], from [plan, hand] and each plan's chance within its sight."""
        used = np.flatnonzero(chances)
        shape = (self.sights, len(chances))
        return (Sparse(self.sight_of[used], used, chances[used], shape) @ by_plan).T

    def behaviour(self, chances: Array, reply: Reply) -> Array:
        """Chances of standing that play as the mixture, or as `reply` where it never goes."""
        flow = self.hands.forward(self.stand.T)
        stands, arrives = (
            _merged(self.hands, self.mix(x.T, chances)) for x in (flow.stands, flow.arrives)
        )
        chance = reply.stand.astype(float)
        np.divide(stands, arrives, out=chance, where=arrives > 0)
        return chance.round(14)


def _merged(hands: Hands, flow: Array) -> Array:
    """Sums over hands that a chart cannot tell apart, which have the same future."""
    if hands.detail > Detail.TOTAL:
        return flow
    steps = hands.in_steps(hands.score)
    alike = np.where(hands.chooses, 1 + steps * (hands.high_aces.max() + 1) + hands.high_aces, 0)
    sums: Floats = np.zeros((alike.max() + 1, flow.shape[1]))
    np.add.at(sums, alike, flow)
    return sums[alike]


# The game among the plans found so far, in which the second player mixes anew for each sight.

# HiGHS ignores entries below 1e-9 and has absolute tolerances, so payoffs are magnified.
_MAGNIFY = 1e4


def solve_master(edge: Array, sight_of: Array) -> tuple[Array, Array]:
    """Both mixtures, for `edge[first's plan, second's plan]`; `sight_of` gives each column's sight.

    The first player maximises the sum over sights of the least that any plan there concedes.
    """
    if not sight_of.any() and (pure := _saddle(edge)):
        return pure
    from scipy.optimize import linprog
    from scipy.sparse import coo_array, hstack

    plans, replies = edge.shape
    _, leader, sight = np.unique(sight_of, return_index=True, return_inverse=True)
    # Only differences within a sight constrain; and they are far smaller than the payoffs.
    base = edge[:, leader].sum(axis=1)
    extra = (edge - edge[:, leader[sight]]) * _MAGNIFY
    in_sight = coo_array((np.ones(replies), (np.arange(replies), sight)))
    for method in ("highs-ds", "highs-ipm"):
        solved = linprog(  # type: ignore[call-overload]  # the stubs lack sparse constraints
            -np.concatenate([(base - base.mean()) * _MAGNIFY, np.ones(len(leader))]),
            A_ub=hstack([coo_array(-extra.T), in_sight]),
            b_ub=np.zeros(replies),
            A_eq=np.concatenate([np.ones(plans), np.zeros(len(leader))])[None],
            b_eq=[1],
            bounds=[(0, None)] * plans + [(None, None)] * len(leader),
            method=method,
            options={
                "presolve": False,
                "primal_feasibility_tolerance": 1e-9,
                "dual_feasibility_tolerance": 1e-9,
            },
        )
        if solved.success:
            first, second = (
                np.where(x > 1e-11, x, 0) for x in (solved.x[:plans], -solved.ineqlin.marginals)
            )
            return first / first.sum(), second / np.bincount(sight, second)[sight]
    raise ProofError(f"The linear program for the equilibrium failed: {solved.message}")


def _saddle(edge: Array) -> tuple[Array, Array] | None:
    """The only solution, if it is one plan each. It spares the second that scipy takes to load."""
    row, column = edge.min(axis=1).argmax(), edge.max(axis=0).argmin()
    rivals = np.append(edge[row, column] - edge[:, column], edge[row] - edge[row, column])
    if (rivals < 1e-12).sum() > 2:  # the cell itself is in both its row and its column
        return None
    return 1.0 * (np.arange(len(edge)) == row), 1.0 * (np.arange(edge.shape[1]) == column)


_CONVERGED = 1e-12
_MOST_ROUNDS = 2_000
_SETTLE_AFTER = (5, 20, 40, 80, 160, 320)  # so many rounds
_PATIENCE = 6  # settling ends after so many steps that take less than a quarter off the gap
_MOST_PASSES = 3
_CLEAR_LEAD = 1e-7  # a smaller one may be a tie that the linear program left uneven


class Solved(NamedTuple):
    """A game's value to the first player, and how each seat plays to secure it."""

    value: float
    exploitability: float
    playbooks: dict[Seat, Playbook]


def solve_outright(rules: Rules, settle_after: Sequence[int] = _SETTLE_AFTER) -> Solved:
    """The equilibrium over all strategies, as a playbook for each seat, with its proof.

    `settle_after` lists the rounds after which the close calls are settled.
    """
    assert not rules.in_turns, "games of turns have a solver of their own"
    game = Game(rules)
    try:
        if game.shows_cards:
            announce("Solving the game: the best play after each hand that can be shown")
            return proved(game, _with_cards_shown(game))
        found = _search(game, settle_after)
    finally:
        announce("")
    # Where a draw is hopeless too, the search may leave either. A draw is never the worse.
    stands = {seat: np.where(game.sure_losses(seat), 0.0, found[seat]) for seat in SEATS}
    try:
        return proved(game, _written(game, *_put_right(game, stands)))
    except ProofError:
        # Play after a surprise may be what deters it, and then it must stay as it was found.
        advice = {seat: _advised(game, seat, stands)[1] for seat in SEATS}
        solved = proved(game, _written(game, stands, advice))
    import logging

    logging.getLogger("duel").warning(
        "These charts cannot be exploited, but where best play rarely or never goes they may "
        "differ from the advice for one hand: following that there could be exploited."
    )
    return solved


def _with_cards_shown(game: Game) -> dict[Seat, Playbook]:
    """No search is needed: whatever the first player does, the second's best play is the same.

    It needs an array of hands by sights, which is large, so the game is taken in parts.
    """
    first, second = game.hands
    standing = np.zeros((len(first), 1))
    for part in game.parts():
        stand = reply_to(part, SECOND, surprise_values(part)).stand
        standing += standing_values(part, FIRST, plans_by_sight(ends_of(second, stand)))
    advice = verdicts_from(game, FIRST, standing)
    plan, rows = plans_by_sight(ends_of(first, advice.stand)), []
    for part in game.parts():
        reply = verdicts(part, SECOND, plan)
        rows.append(chart_rows(part, SECOND, reply.stand, reply))
    return {
        FIRST: write_down("optimal", game, FIRST, advice.stand, advice),
        SECOND: playbook_of("optimal", game.rules, SECOND, rows),
    }


def _written(
    game: Game, stands: dict[Seat, Array], advice: dict[Seat, Verdicts]
) -> dict[Seat, Playbook]:
    source = {seat: FIRST if game.rules.symmetric else seat for seat in SEATS}
    return {
        seat: write_down("optimal", game, seat, stands[like], advice[like])
        for seat, like in source.items()
    }


def _put_right(
    game: Game, found: dict[Seat, Array]
) -> tuple[dict[Seat, Array], dict[Seat, Verdicts]]:
    """Both seats' play, once each agrees with the advice against the other; and that advice."""
    stands, advice = dict(found), {}
    for _ in range(_MOST_PASSES):
        before = ends_of(game.hands[FIRST], stands[FIRST])
        if game.rules.symmetric:
            stands[SECOND] = stands[FIRST]
        else:
            stands[SECOND], advice[SECOND] = _advised(game, SECOND, stands)
        stands[FIRST], advice[FIRST] = _advised(game, FIRST, stands)
        if np.array_equal(before, ends_of(game.hands[FIRST], stands[FIRST])):
            break
    return stands, advice


def _advised(game: Game, seat: Seat, stands: dict[Seat, Array]) -> tuple[Array, Verdicts]:
    """A seat's play, put right where the search had no reason to care: what is rare, or never."""
    other = other_seat(seat)
    advice = verdicts(game, seat, plans_by_sight(ends_of(game.hands[other], stands[other])))
    in_play = advice.expected & (game.hands[seat].forward(stands[seat]).arrives > 0)
    # A mix keeps the opponent indifferent, so it stays, even if its own lead is not quite 0.
    mixed = (stands[seat] > 0) & (stands[seat] < 1)
    balanced = in_play & (mixed | (np.abs(advice.lead) < _CLEAR_LEAD))
    return np.where(balanced, stands[seat], advice.stand), advice


def proved(game: Game, playbooks: dict[Seat, Playbook]) -> Solved:
    """The value that two playbooks secure, if neither can be exploited; or else `ProofError`."""
    first, against_first = make_plans(game, [playbooks[FIRST]], FIRST), 0.0
    standing = np.zeros((len(game.hands[FIRST]), 1))
    for part in game.parts():
        against_first += best_reply(part, SECOND, first).value
        standing += standing_values(part, FIRST, make_plans(part, [playbooks[SECOND]], SECOND))
    against_second = reply_to(game, FIRST, standing).value
    exploitability = never_negative("the exploitability", (against_first + against_second) / 2)
    if exploitability >= PROVED:
        raise ProofError(
            f"The solution failed its check, so there is no answer: it can be exploited for "
            f"{exploitability:.3g}."
        )
    value = round((against_second - against_first) / 2, 15) + 0.0  # so that a fair game gives 0
    return Solved(value, exploitability, playbooks)


def _search(game: Game, settle_after: Sequence[int]) -> dict[Seat, Array]:
    """Each seat's chances of standing in equilibrium, as [hand, sight]."""
    first, second = pools = [Pool(game.hands[seat], len(game.sights_of(seat))) for seat in SEATS]
    surprise = surprise_values(game)
    second.add(reply_to(game, SECOND, surprise).stand)
    first.add(best_reply(game, FIRST, plans_by_sight(second.ends.T)).stand)
    against: list[Array] = []  # for each plan of the first, the second's standing values
    edge = np.zeros((0, 0))
    for rounds in range(1, _MOST_ROUNDS):
        against += [
            standing_values(game, SECOND, plans_by_sight(ends[:, None]))
            for ends in first.ends[len(against) :]
        ]
        edge = _extended(edge, against, second)
        chances = solve_master(edge, second.sight_of)
        standing = reduce(np.add, (c * v for c, v in zip(chances[0], against, strict=True) if c))
        replies, gap = _replies(game, second.mix(second.ends, chances[1]), standing, surprise)
        if gap < _CONVERGED:
            break
        if rounds in settle_after and game.rules.shared:
            stands, gap = _settled(game, _behaviours(pools, chances, replies), replies, surprise)
            if gap < _CONVERGED:
                return stands
        if not first.add(replies[FIRST].stand) + second.add(replies[SECOND].stand):
            break
    return _behaviours(pools, chances, replies)


def _behaviours(
    pools: Sequence[Pool], chances: Sequence[Array], replies: dict[Seat, Reply]
) -> dict[Seat, Array]:
    return {
        seat: pool.behaviour(np.pad(mixture, (0, len(pool.ends) - len(mixture))), replies[seat])
        for seat, pool, mixture in zip(SEATS, pools, chances, strict=True)
    }


def _settled(
    game: Game, stands: dict[Seat, Array], replies: dict[Seat, Reply], surprise: Floats
) -> tuple[dict[Seat, Array], float]:
    """Settle the close calls for as long as that helps; return the play, and the gap it leaves."""
    gap = least = np.inf
    settler, setbacks = Settler(game), 0
    while gap >= _CONVERGED and setbacks < _PATIENCE and (new := settler.step(stands, replies)):
        stands = new
        first, second = (ends_of(game.hands[seat], stands[seat]) for seat in SEATS)
        standing = standing_values(game, SECOND, plans_by_sight(first))
        replies, gap = _replies(game, second, standing, surprise)
        setbacks += gap > 0.75 * least
        least = min(least, gap)
    return stands, gap


def _replies(
    game: Game, second: Array, standing: Floats, surprise: Floats
) -> tuple[dict[Seat, Reply], float]:
    """The best replies to the second's plans and in their `standing_values`; and the gap left."""
    replies: dict[Seat, Reply] = {
        FIRST: best_reply(game, FIRST, plans_by_sight(second)),
        SECOND: reply_to(game, SECOND, with_surprises(standing, surprise)),
    }
    gap = replies[FIRST].value + reply_to(game, SECOND, standing).value
    announce(f"Solving the game: exploitability {gap / 2:.0e}, on the way to {_CONVERGED:.0e}")
    return replies, gap


def _extended(edge: Array, against: list[Array], second: Pool) -> Array:
    """The first player's edge, [their plan, the second's plan], with the new plans filled in."""
    grown = np.zeros((len(against), len(second.ends)))
    grown[: edge.shape[0], : edge.shape[1]] = edge
    for row, standing in enumerate(against):
        new = slice(edge.shape[1] if row < len(edge) else 0, None)
        grown[row, new] = -np.einsum("ph,ph->p", second.ends[new], standing.T[second.sight_of[new]])
    return grown
