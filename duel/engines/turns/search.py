"""Solves one opening. The proof does not trust the search: it is two best replies."""

import math
from collections.abc import Iterator, Sequence
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Floats
from duel.engines.turns.game import Solved, TurnGame, on_all_cores
from duel.engines.turns.regrets import Memory, learn
from duel.engines.turns.replies import script_of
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
_FASTEST_CUT = 1.5  # or than the last threshold over this,
_CUT_FOR_A_GAP = 300  # until all that is cut weighs less than c × the gap / t
_FINER_PROOF = 20  # a proof has only bounds for what it cuts, so it cuts this much less
_TREMBLE = 0.3
_FULL_EVERY = 4  # the other rounds are light
_LIGHT_UNTIL = 128  # light rounds can stall the search, so a long one goes on without them
_FIRST_CHECK = 20
_FINE, _FIRST_FINE_CHECK = 3e-4, 44  # no sooner is such a gap reached, so a proof would be wasted
_MOST_ROUNDS = 50_000
_WORK_FOR_A_ROUND = 10**5  # beside that of its sweeps
_GAP_POWERS = 2.5, 4
_AIM = 0.85  # of the gap, so that few proofs just miss it
_PROOF_ROUNDS = 6  # a proof is about as much work as so many rounds
_LEAST_PROOF = 0.15  # of the budget, for each best reply
_FEWEST_ROUNDS = 50  # a tree stops growing if the budget would not pay for so many more
_COARSEST = 0.02
_WIDE = 0.05  # a gap
_QUICK_WORK = 2 * 10**7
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
    is_long = gap < _FINE and budget == Budget()
    next_check = float(_FIRST_FINE_CHECK if is_long else _FIRST_CHECK)
    gaps, limit = {0: math.inf}, budget.enough
    learner, threshold, work = _Learner(walk), _COARSEST, 0
    for number in range(1, _MOST_ROUNDS):
        if stop.is_set():
            return
        if work * _FEWEST_ROUNDS < limit and learner.cut_weight * number > _CUT_FOR_A_GAP * gap:
            threshold = min(max(_CUT / number**_CUT_POWER, threshold / _FASTEST_CUT), threshold)
        work = learner.play_round(threshold)
        left = limit - walk.work - proofs.work
        is_last = left <= work * _PROOF_ROUNDS
        if number < next_check and not is_last:
            continue
        stand, reach = learner.average(gap * min(_FIRST_CHECK / number, 1))
        effort = threshold / _FINER_PROOF, max(left / 3, limit * _LEAST_PROOF)
        proofs.prove([script_of(walk, seat, stand, reach, usual[seat]) for seat in SEATS], *effort)
        if proofs.gap > _WIDE:  # with no script, far more lines merge
            proofs.prove([*map(game.empty_script, usual)], *effort)
        yield proofs.best
        earlier = min(wide for rounds, wide in gaps.items() if rounds <= number / 2)
        gaps[number] = proofs.gap
        if proofs.gap > _WIDE / 10 and limit < budget.most:
            limit, is_last = min(max(limit, 2 * (walk.work + proofs.work)), budget.most), False
        is_stalled = proofs.gap > _STALLED * earlier
        is_stuck = is_stalled and (proofs.were_short or walk.fullness >= 1)
        if is_stalled and work * _FEWEST_ROUNDS < limit:  # the cut may be in the way
            threshold /= _FINER_PROOF
        if proofs.gap <= gap or is_last or (is_stuck and limit >= budget.most):
            return
        next_check = _next_check(gaps, gap)


def _next_check(gaps: dict[int, float], gap: float) -> float:
    """The round by which the gap should be reached, as it falls about as a power of the rounds."""
    *_, (before, wider), (last, reached) = gaps.items()
    power = math.log(wider / reached) / math.log(last / before) if before else math.inf
    factor = (reached / (_AIM * gap)) ** (1 / np.clip(power, *_GAP_POWERS))
    return last * float(np.clip(factor, 1.1, 2))


class _Learner:
    """Both seats' regrets and average play, in one tree."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self._rounds = walk, 0
        powers = np.maximum(np.arange(_MOST_ROUNDS) - 1, 1.0) ** _DISCOUNT_POWER
        self._kept = np.cumprod(
            powers / (powers + 1)
        )  # by round: the share of a regret that is left
        self._memory = Memory(np.zeros((0, 2)), np.zeros((0, 2)))
        self.cut_weight = 1.0  # of all the draws that a sweep of the last round cut

    def play_round(self, threshold: float) -> int:
        """Let each seat learn in turn. Return the work."""
        self._rounds += 1
        walk, number, before = self.walk, self._rounds, self.walk.work
        kept, weight = self._kept[: number + 1], float(number) ** _WEIGHT_POWER
        light = number < _LIGHT_UNTIL and number % _FULL_EVERY != 0
        self.cut_weight, walk.work = 0.0, walk.work + _WORK_FOR_A_ROUND
        for seat in SEATS:
            walk.down(seat, threshold, _TREMBLE, light)
            self.cut_weight = max(self.cut_weight, walk.cut_weight)
            walk.up()
            self._memory = Memory(*(grown(array, len(walk.worth)) for array in self._memory))
            learn(walk.layout, walk.tree, walk.sweep, walk.worth, self._memory, kept, weight)
        return walk.work - before

    def average(self, negligible: float) -> tuple[Floats, Floats]:
        """The chances of standing over all rounds, and how often each slot was reached.

        Dropping the rarest moves keeps the trees of later questions small.
        """
        stood, hit = self._memory.played[: len(self.walk.stand)].T
        reach = stood + hit
        stand = np.divide(stood, reach, out=self.walk.stand.copy(), where=reach > 0)
        return np.where(np.abs(stand - 0.5) > 0.5 - negligible, stand.round(), stand), reach


class _Proofs:
    """For each seat, the script against which a best reply is proved to gain the least."""

    def __init__(self, game: TurnGame, opening: Opening) -> None:
        self.game, self.opening = game, opening
        self.work, self.were_short = 0, False  # of work or room, for the cut that was wanted
        self._gains, self._scripts = [math.inf] * len(SEATS), dict[Seat, Script]()
        self._start = math.inf  # the threshold of the first trial in the next proof

    @property
    def best(self) -> Solved:
        return Solved(-self._gains[FIRST], self._gains[SECOND], [self._scripts[s] for s in SEATS])

    @property
    def gap(self) -> float:
        return sum(self._gains)

    def prove(self, scripts: Sequence[Script], threshold: float, work: float) -> None:
        """Each reply gets the most that it could from the draws that are cut."""
        start, self._start, self.were_short = self._start, 0.0, False
        for seat, script in enumerate(scripts):
            walk = _replying(self.game, (self.opening,), seat, script)
            walk.refine(work, TREMBLE, threshold, start)
            gain = walk.up(best=True, lean=Lean.MOST) / self.game.openings[self.opening]
            self.were_short |= walk.is_cut and walk.sweep.threshold > threshold
            self.work += walk.work
            is_large = walk.fullness > 0.2 or walk.work > work / 5  # or else it needs no trial
            self._start = max(self._start, walk.sweep.threshold * _FINER_PROOF * is_large)
            if gain < self._gains[seat]:
                self._gains[seat], self._scripts[seat] = gain, script


def _replying(game: TurnGame, openings: tuple[Opening, ...], seat: Seat, policy: Policy) -> Walk:
    """A walk for the other player, against a seat's play."""
    replier = other_seat(seat)
    rival, own = (game.entrant(Strategy.of("", p)) for p in (policy, usual_play(game, replier)))
    return Walk.against(game, openings, replier, rival, own)


def usual_bounds(game: TurnGame, openings: tuple[Opening, ...]) -> Floats:
    """[opening, low or high]: wide bounds that are quick to prove, by the usual play."""

    def most_conceded(seat: Seat) -> Floats:
        walk = _replying(game, openings, seat, usual_play(game, seat))
        walk.refine(_QUICK_WORK, TREMBLE).up(best=True, lean=Lean.MOST)
        return walk.by_opening() / walk.deals.chance

    first, second = on_all_cores(most_conceded, SEATS)
    return np.column_stack([-first, second])
