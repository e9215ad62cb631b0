"""Solves one opening. The proof does not trust the search: it is two best replies."""

import math
from collections.abc import Iterator, Sequence
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Floats
from duel.engines.turns.game import Solved, TurnGame
from duel.engines.turns.replies import script_of
from duel.engines.turns.sweeps import Memory, learn
from duel.engines.turns.tails import Lean
from duel.engines.turns.usual import usual_play
from duel.engines.turns.walk import TREMBLE, Walk, grown
from duel.game.charts import Opening
from duel.game.policy import Policy, Strategy
from duel.game.rules import FIRST, SEATS, SECOND, other_seat

# All of these were found by trial, on the presets and on small games.
_DISCOUNT_POWER = 2  # round t keeps t^p / (t^p + 1) of the regrets
_WEIGHT_POWER = 10  # and counts t^p times in the average
_CUT, _CUT_POWER = 600, 5  # and cuts draws that weigh less than c / t^p,
_CUT_FOR_A_GAP = 0.2  # or than c × the gap / t, if that is more
_FINER_PROOF = 20  # a proof has only bounds for what it cuts, so it cuts this much less
_TREMBLE = 0.3
_FULL_EVERY = 4  # the other rounds are light
_LIGHT_UNTIL = 128  # light rounds can stall the search, so a long one goes on without them
_FIRST_CHECK = 20
_MOST_ROUNDS = 100_000
_GAP_POWER = 5  # the gap falls about as this power of the rounds
_PROOF_ROUNDS = 6  # a proof is about as much work as so many rounds
_STALLED = 0.85  # the share of the gap that twice the rounds must not leave


class Proof(NamedTuple):
    """Bounds on the first player's edge, in each of some openings."""

    low: Floats
    high: Floats
    work: int
    is_full: bool  # whether a tree had no more room


def search(
    game: TurnGame, opening: Opening, gap: float, budget: float, stop: Event
) -> Iterator[Solved]:
    """Learn from the usual play on, and yield each better pair of scripts that is proved.

    It ends within the `gap` or the `budget` of work, or once trees that are full stop helping.
    """
    usual = [usual_play(game, seat) for seat in SEATS]
    start = [game.entrant(Strategy.of("usual", policy)) for policy in usual]
    walk = Walk(game, (opening,), start, by_reach=False)
    next_check, gaps, proofs, finest = float(_FIRST_CHECK), {0: math.inf}, 0, 0.0
    for number, memory, work in _rounds(walk, gap):
        if stop.is_set():
            return
        is_last = walk.work + proofs + work * _PROOF_ROUNDS >= budget
        if number < next_check and not is_last:
            continue
        stand, reach = _average(walk, memory, gap * min(_FIRST_CHECK / number, 1))
        scripts = [script_of(walk, seat, stand, reach, usual[seat]) for seat in SEATS]
        threshold = max(walk.sweep.threshold / _FINER_PROOF, finest)
        while (found := proof(game, (opening,), scripts, threshold)).is_full and threshold < 1:
            finest = threshold = 3 * threshold  # a full tree is cut by depth, which proves less
        low, high, proofs = found.low.item(), found.high.item(), proofs + found.work
        if high - low < min(gaps.values()):
            yield Solved(low, high, scripts)
        earlier = min(left for rounds, left in gaps.items() if rounds <= number / 2)
        gaps[number] = high - low
        is_stuck = (finest or walk.is_full) and gaps[number] > _STALLED * earlier
        if gaps[number] <= gap or is_last or is_stuck:
            return
        next_check = number * np.clip((gaps[number] / gap) ** (1 / _GAP_POWER), 1.1, 2)


def _rounds(walk: Walk, gap: float) -> Iterator[tuple[int, Memory, int]]:
    """Play rounds in which each seat learns in turn. Yield each one's number, memory and work."""
    memory, kept = Memory(np.zeros((0, 2)), np.zeros((0, 2))), [1.0]
    for number in range(1, _MOST_ROUNDS):
        power = max(number - 1, 1) ** _DISCOUNT_POWER
        kept.append(kept[-1] * power / (power + 1))
        threshold, work = (
            max(_CUT / max(number, 14) ** _CUT_POWER, _CUT_FOR_A_GAP * gap / number),
            0,
        )
        light = number < _LIGHT_UNTIL and number % _FULL_EVERY != 0
        for seat in SEATS:
            work += walk.down(seat, threshold, _TREMBLE, light)
            walk.up()
            memory = Memory(*(grown(array, len(walk.worth)) for array in memory))
            weight = float(number) ** _WEIGHT_POWER
            learn(walk.layout, walk.tree, walk.sweep, walk.worth, memory, np.array(kept), weight)
        yield number, memory, work


def _average(walk: Walk, memory: Memory, negligible: float) -> tuple[Floats, Floats]:
    """The chances of standing over all rounds, and how often each slot was reached.

    Dropping the rarest moves keeps the trees of later questions small.
    """
    stood, hit = memory.played[: len(walk.stand)].T
    reach = stood + hit
    stand = np.divide(stood, reach, out=walk.stand.copy(), where=reach > 0)
    return np.where(np.abs(stand - 0.5) > 0.5 - negligible, stand.round(), stand), reach


def proof(
    game: TurnGame, openings: tuple[Opening, ...], plays: Sequence[Policy], threshold: float
) -> Proof:
    """The bounds that best replies to both seats' play give.

    Each reply gets the most that it could from the draws that are cut.
    """
    gains, work, is_full = [], 0, False
    for seat, policy in enumerate(plays):
        replier = other_seat(seat)
        rival, own = (game.entrant(Strategy.of("", p)) for p in (policy, usual_play(game, replier)))
        walk = Walk.against(game, openings, replier, rival, own)
        work += walk.down(replier, threshold, TREMBLE)
        walk.up(best=True, lean=Lean.MOST)
        gains.append(walk.by_opening() / walk.deals.chance)
        is_full |= walk.is_full
    return Proof(-gains[FIRST], gains[SECOND], work, is_full)
