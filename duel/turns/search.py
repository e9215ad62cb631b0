"""Solves one opening. The proof does not trust the search: it is two best replies."""

from collections.abc import Sequence
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Floats
from duel.errors import ProofError
from duel.game.seats import FIRST, SEAT_NAMES, SEATS, SECOND, Seat, other_seat
from duel.game.state import STAND
from duel.strategies.policy import Policy, Strategy
from duel.strategies.script import Opening, Script
from duel.turns.game import TurnGame
from duel.turns.learning import Memory, learn
from duel.turns.scripts import cut_down, whole_script
from duel.turns.walk import Walk, grown

# Both powers were found by trial, on the eleven-card game and on small ones.
_DISCOUNT_POWER = 2.3  # round t keeps t^p / (t^p + 1) of the regrets
_WEIGHT_POWER = 5  # and counts t^p times in the average
_FIRST_CHECK = 16
_MOST_ROUNDS = 100_000
_GROWTH = 8  # from the first round to the last, a tree grows about so many times


class SolvedOpening(NamedTuple):
    """The first player's edge, given the opening, is between `low` and `high`."""

    low: float
    high: float
    scripts: tuple[Script, ...]  # by seat


def solve_opening(
    game: TurnGame, opening: Opening, gap: float, usual: Policy, stop: Event
) -> SolvedOpening:
    """Learn from the `usual` policy on, until the bounds are within `gap` or `stop` is set."""
    start = game.entrant(Strategy.of("usual", usual))
    walk = Walk(game, [opening], (start, start), by_reach=False)
    memory, kept = Memory(np.zeros((0, 2)), np.zeros((0, 2))), [1.0]
    most_bytes, walk.most_bytes = walk.most_bytes, walk.most_bytes // _GROWTH  # to refuse early
    next_check = _FIRST_CHECK
    for number in range(1, _MOST_ROUNDS):
        power = max(number - 1, 1) ** _DISCOUNT_POWER
        kept.append(kept[-1] * power / (power + 1))
        for seat in SEATS:
            walk.down(seat)
            walk.up()
            memory = Memory(*(grown(array, len(walk.worth)) for array in memory))
            weight = float(number) ** _WEIGHT_POWER
            learn(walk.layout, walk.tree, walk.sweep, walk.worth, memory, np.array(kept), weight)
        walk.most_bytes = most_bytes
        if number < next_check and not stop.is_set():
            continue
        solved = _checked(walk, _average(walk, memory, gap), usual)
        if solved.high - solved.low <= gap or stop.is_set():
            return solved
        # The gap falls about as the cube of the rounds.
        next_check = number * np.clip(((solved.high - solved.low) / gap) ** (1 / 3), 1.1, 2)
    raise ProofError(f"The bounds did not close to {gap:g}. Ask for a wider gap.")


def _average(walk: Walk, memory: Memory, negligible: float) -> Floats:
    """The chances of standing over all rounds. Dropping the rarest moves keeps a script small."""
    played = memory.played[: len(walk.stand)]
    reached = played.sum(axis=1)
    stand: Floats = np.divide(played[:, STAND], reached, out=walk.stand.copy(), where=reached > 0)
    return np.where(np.abs(stand - 0.5) > 0.5 - negligible, stand.round(), stand)


def _checked(walk: Walk, stand: Floats, usual: Policy) -> SolvedOpening:
    """The bounds that these chances give, and the scripts cut down to where each seat goes."""
    scripts, gains = [], []
    for seat in SEATS:
        script = whole_script(walk, seat, stand, usual)
        reply, gain = _reply_to(walk.game, walk.openings[0], script, seat)
        scripts.append(cut_down(script, walk, seat, reply.nodes[f"{SEAT_NAMES[seat]}_line"]))
        gains.append(gain)
    return SolvedOpening(-gains[FIRST], gains[SECOND], tuple(scripts))


def proved(game: TurnGame, opening: Opening, scripts: Sequence[Script]) -> SolvedOpening:
    """The bounds that best replies to these scripts give."""
    gains = [_reply_to(game, opening, scripts[seat], seat)[1] for seat in SEATS]
    return SolvedOpening(-gains[FIRST], gains[SECOND], tuple(scripts))


def _reply_to(game: TurnGame, opening: Opening, script: Script, seat: Seat) -> tuple[Walk, float]:
    """The tree of a best reply to a seat's script, and the reply's edge given the opening."""
    entrants = [game.entrant(Strategy.of("usual", script.usual))] * 2
    entrants[seat] = game.entrant(Strategy.of("script", script))
    walk = Walk(game, [opening], entrants)
    walk.down(other_seat(seat))
    return walk, walk.up(best=True) / game.openings[opening]
