"""Solves one opening. The proof does not trust the search: it is two best replies."""

from collections.abc import Iterator, Sequence
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Bools, Floats
from duel.errors import ProofError
from duel.game.seats import FIRST, SEATS, SECOND, other_seat
from duel.strategies.policy import Policy, Strategy
from duel.strategies.script import Opening, Script
from duel.turns.game import TurnGame
from duel.turns.learning import Memory, learn
from duel.turns.scripts import cut_down, whole_script
from duel.turns.walk import Walk, grown

# Both powers were found by trial, on the eleven-card game and on small ones.
_DISCOUNT_POWER = 2.3  # round t keeps t^p / (t^p + 1) of the regrets
_WEIGHT_POWER = 5  # and counts t^p times in the average
_FULL_EVERY = 8  # the other rounds are light
_LIGHT_UNTIL = 128  # light rounds can stall the search, so a long one goes on without them
_FIRST_CHECK = 16
_MOST_ROUNDS = 100_000
_GROWTH = 8  # the first round may take this part of the memory, so that a refusal comes early
_REMEMBERED = (2, 4)  # draws of a whole turn to try, before all of them
_STALLED = 0.7  # the share of the gap that twice the rounds must not leave


class SolvedOpening(NamedTuple):
    """The first player's edge, given the opening, is between `low` and `high`."""

    low: float
    high: float
    scripts: Sequence[Script]  # by seat


def solve_opening(
    game: TurnGame, opening: Opening, gap: float, usual: Sequence[Policy], stop: Event
) -> SolvedOpening:
    """Learn from each seat's `usual` policy on, until the bounds are within `gap` or `stop` is set.

    With whole turns, the order of the first player's early draws tells little, and makes the tree
    many times larger. So it is left out for as long as the bounds keep closing.
    """
    start = [game.entrant(Strategy.of("usual", policy)) for policy in usual]
    for remembered in (*(() if game.layout.alternate else _REMEMBERED), None):
        walk = Walk(game, opening, start, by_reach=False)
        if remembered:
            walk.remember(remembered)
        if solved := _search(walk, gap, usual, stop, gives_up=remembered is not None):
            return solved
    raise ProofError(f"The bounds did not close to {gap:g}. Ask for a wider gap.")


def _search(
    walk: Walk, gap: float, usual: Sequence[Policy], stop: Event, gives_up: bool
) -> SolvedOpening | None:
    next_check, gaps = float(_FIRST_CHECK), dict[int, float]()
    for number, memory in _rounds(walk):
        if number < next_check and not stop.is_set():
            continue
        stand, reached = _average(walk, memory, gap * min(_FIRST_CHECK / number, 1))
        scripts = [whole_script(walk, seat, stand, usual[seat]) for seat in SEATS]
        low, high, _ = proved(walk.game, walk.opening, scripts)
        if high - low <= gap or stop.is_set():
            return SolvedOpening(low, high, [cut_down(scripts[s], walk, s, reached) for s in SEATS])
        gaps[number] = high - low
        earlier = [left for rounds, left in gaps.items() if rounds <= number / 2]
        if gives_up and len(earlier) > 1 and gaps[number] > _STALLED * earlier[-1]:
            break
        # The gap falls about as the cube of the rounds.
        next_check = number * np.clip((gaps[number] / gap) ** (1 / 3), 1.1, 2)
    return None


def _rounds(walk: Walk) -> Iterator[tuple[int, Memory]]:
    """Play rounds in which each seat learns in turn. Yield the count and the memory after each."""
    memory, kept = Memory(np.zeros((0, 2)), np.zeros((0, 2))), [1.0]
    most_bytes, walk.most_bytes = walk.most_bytes, walk.most_bytes // _GROWTH
    for number in range(1, _MOST_ROUNDS):
        power = max(number - 1, 1) ** _DISCOUNT_POWER
        kept.append(kept[-1] * power / (power + 1))
        for seat in SEATS:
            walk.down(seat, light=number < _LIGHT_UNTIL and number % _FULL_EVERY != 2)
            walk.up()
            memory = Memory(*(grown(array, len(walk.worth)) for array in memory))
            weight = float(number) ** _WEIGHT_POWER
            learn(walk.layout, walk.tree, walk.sweep, walk.worth, memory, np.array(kept), weight)
        walk.most_bytes = most_bytes
        yield number, memory


def _average(walk: Walk, memory: Memory, negligible: float) -> tuple[Floats, Bools]:
    """The chances of standing over all rounds, and whether each slot was ever reached.

    Dropping the rarest moves keeps the trees of later questions small.
    """
    stood, hit = memory.played[: len(walk.stand)].T
    reached = stood + hit > 0
    stand = np.divide(stood, stood + hit, out=walk.stand.copy(), where=reached)
    return np.where(np.abs(stand - 0.5) > 0.5 - negligible, stand.round(), stand), reached


def proved(game: TurnGame, opening: Opening, scripts: Sequence[Script]) -> SolvedOpening:
    """The bounds that best replies to these scripts give."""
    gains = []
    for seat, script in enumerate(scripts):
        walk = Walk.against(game, opening, other_seat(seat), game.entrant(Strategy.of("", script)))
        gains.append(walk.up(best=True) / game.openings[opening])
    return SolvedOpening(-gains[FIRST], gains[SECOND], scripts)
