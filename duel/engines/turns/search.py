"""Solves one opening. The proof does not trust the search: it is two best replies."""

import math
from collections.abc import Callable, Iterator
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Floats
from duel.engines.turns.game import Solved, TurnGame, on_all_cores
from duel.engines.turns.replies import script_of
from duel.engines.turns.sweeps import Memory, learn
from duel.engines.turns.tails import Lean
from duel.engines.turns.usual import usual_play
from duel.engines.turns.walk import TREMBLE, Walk, grown
from duel.game.charts import Opening, Script
from duel.game.policy import Policy, Strategy
from duel.game.rules import FIRST, SEATS, SECOND, Seat, other_seat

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
_LEAST_PROOF = 0.15  # of the budget, for each best reply
_FEWEST_ROUNDS = 50  # a tree stops growing if the budget would not pay for so many more
_COARSEST = 0.02
_WIDE = 0.05  # a gap
_QUICK_WORK = 4 * 10**7
_STALLED = 0.85  # the share of the gap that twice the rounds must not leave


class Budget(NamedTuple):
    """Work for one opening. Past what is `enough`, a search goes on only if its gap is wide."""

    enough: float = math.inf
    most: float = math.inf


def search(
    game: TurnGame, opening: Opening, gap: float, budget: Budget, stop: Event
) -> Iterator[Solved]:
    """Learn from the usual play on, and after each proof yield the best scripts so far.

    It ends within the `gap` or the `budget`, or once trees that are full stop helping.
    """
    usual = [usual_play(game, seat) for seat in SEATS]
    start = [game.entrant(Strategy.of("usual", policy)) for policy in usual]
    walk, proofs = Walk(game, (opening,), start, by_reach=False), _Proofs(game, opening)
    next_check, gaps, limit = float(_FIRST_CHECK), {0: math.inf}, budget.enough
    for number, memory, work in _rounds(walk, gap, lambda: limit):
        if stop.is_set():
            return
        left = limit - walk.work - proofs.work
        is_last = left <= work * _PROOF_ROUNDS
        if number < next_check and not is_last:
            continue
        stand, reach = _average(walk, memory, gap * min(_FIRST_CHECK / number, 1))
        threshold, share = walk.sweep.threshold, max(left / 3, limit * _LEAST_PROOF)
        for seat in SEATS:
            script = script_of(walk, seat, stand, reach, usual[seat])
            proofs.prove(seat, script, threshold / _FINER_PROOF, share)
        if proofs.gap > _WIDE:  # with no script, far more lines merge
            for seat in SEATS:
                proofs.prove(seat, game.empty_script(usual[seat]), threshold / _FINER_PROOF, share)
        yield proofs.best
        earlier = min(wide for rounds, wide in gaps.items() if rounds <= number / 2)
        gaps[number] = proofs.gap
        if proofs.gap > _WIDE / 10 and limit < budget.most:
            limit, is_last = min(max(limit, 2 * (walk.work + proofs.work)), budget.most), False
        is_stuck = (proofs.were_short or walk.is_full) and proofs.gap > _STALLED * earlier
        if proofs.gap <= gap or is_last or is_stuck:
            return
        next_check = number * np.clip((proofs.gap / gap) ** (1 / _GAP_POWER), 1.1, 2)


class _Proofs:
    """For each seat, the script against which a best reply is proved to gain the least."""

    def __init__(self, game: TurnGame, opening: Opening) -> None:
        self.game, self.opening = game, opening
        self.work, self.were_short = 0, False  # of work or room, for the cut that was wanted
        self._gains, self._scripts = [math.inf] * len(SEATS), dict[Seat, Script]()
        self._start = math.inf

    @property
    def best(self) -> Solved:
        return Solved(-self._gains[FIRST], self._gains[SECOND], [self._scripts[s] for s in SEATS])

    @property
    def gap(self) -> float:
        return sum(self._gains)

    def prove(self, seat: Seat, script: Script, threshold: float, work: float) -> None:
        walk = _replying(self.game, (self.opening,), seat, script)
        walk.refine(work, TREMBLE, threshold, self._start)
        gain = walk.up(best=True, lean=Lean.MOST) / self.game.openings[self.opening]
        self.were_short = walk.is_cut and walk.sweep.threshold > threshold
        self.work, self._start = self.work + walk.work, walk.sweep.threshold * _FINER_PROOF
        if gain < self._gains[seat]:
            self._gains[seat], self._scripts[seat] = gain, script


def _replying(game: TurnGame, openings: tuple[Opening, ...], seat: Seat, policy: Policy) -> Walk:
    """A walk for the other player, against a seat's play."""
    replier = other_seat(seat)
    rival, own = (game.entrant(Strategy.of("", p)) for p in (policy, usual_play(game, replier)))
    return Walk.against(game, openings, replier, rival, own)


def _rounds(
    walk: Walk, gap: float, budget: Callable[[], float]
) -> Iterator[tuple[int, Memory, int]]:
    """Play rounds in which each seat learns in turn. Yield each one's number, memory and work."""
    memory, kept, threshold, work = Memory(np.zeros((0, 2)), np.zeros((0, 2))), [1.0], _COARSEST, 0
    for number in range(1, _MOST_ROUNDS):
        power = max(number - 1, 1) ** _DISCOUNT_POWER
        kept.append(kept[-1] * power / (power + 1))
        if work * _FEWEST_ROUNDS < budget():
            wanted = max(_CUT / number**_CUT_POWER, _CUT_FOR_A_GAP * gap / number)
            threshold = min(max(wanted, threshold / 2), threshold)
        light, work = number < _LIGHT_UNTIL and number % _FULL_EVERY != 0, 0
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


def usual_bounds(game: TurnGame, openings: tuple[Opening, ...]) -> Floats:
    """[opening, low or high]: wide bounds that are quick to prove, by the usual play."""

    def most_conceded(seat: Seat) -> Floats:
        walk = _replying(game, openings, seat, usual_play(game, seat))
        walk.refine(_QUICK_WORK, TREMBLE).up(best=True, lean=Lean.MOST)
        return walk.by_opening() / walk.deals.chance

    first, second = on_all_cores(most_conceded, SEATS)
    return np.column_stack([-first, second])
