"""The game over all strategies, by the double oracle of McMahan, Gordon and Blum (2003).

Solve the game among the plans found so far, add each side's best reply, and stop when neither
gains. With a shared deck that is slow to finish, so `close_calls` gets turns at finishing it.
The proof does not trust that search: it is the best replies to the finished charts.
"""

import logging
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.basics.status import announce
from duel.errors import ProofError
from duel.exact.game import Game
from duel.exact.plans import ends_of, make_plans, plans_by_sight
from duel.exact.replies import (
    Reply,
    Verdicts,
    best_reply,
    reply_to,
    standing_values,
    surprise_values,
    verdicts,
    with_surprises,
)
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, SECOND, Seat, other_seat
from duel.solver.charting import Playbook, write_down
from duel.solver.close_calls import Settler
from duel.solver.master import solve_master
from duel.solver.pool import Pool
from duel.solver.proof import PROVED, never_negative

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
    logging.getLogger("duel").warning(
        "These charts cannot be exploited, but where best play rarely or never goes they may "
        "differ from the advice for one hand: following that there could be exploited."
    )
    return solved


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
    against_first, against_second = (
        best_reply(game, other_seat(seat), make_plans(game, [playbooks[seat]], seat)).value
        for seat in SEATS
    )
    exploitability = never_negative("the exploitability", (against_first + against_second) / 2)
    if exploitability >= PROVED:
        raise ProofError(
            f"The solution failed its check, so there is no answer: it can be exploited for "
            f"{exploitability:.3g}."
        )
    return Solved((against_second - against_first) / 2, exploitability, playbooks)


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
