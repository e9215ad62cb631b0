"""Solves the openings of a game side by side, and keeps their solutions."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.basics.status import announce
from duel.game.rules import differences
from duel.game.seats import SEAT_NAMES, SEATS
from duel.runs import cache
from duel.solver.proof import never_negative
from duel.strategies.policy import Policy, Strategy
from duel.strategies.script import NONE, Opening, Script
from duel.turns.cores import on_all_cores
from duel.turns.game import TurnGame
from duel.turns.scripts import joined
from duel.turns.search import SolvedOpening, proved, solve_opening
from duel.turns.usual import usual_play

_ARRAYS = ("child", "slot", "chances")


class SolvedTurns(NamedTuple):
    """The first player's edge is between `low` and `high`, which the two strategies secure."""

    low: float
    high: float
    strategies: tuple[Strategy, ...]  # by seat
    interrupted: bool


def solve(game: TurnGame, gap: float, openings: Sequence[Opening] = ()) -> SolvedTurns:
    """Solve these openings, or else all, each to within `gap`.

    After Ctrl-C, each opening that is left gets one round, so that the bounds hold all the same.
    """
    chances = {opening: game.openings[opening] for opening in openings or game.openings}
    usual, stop = [usual_play(game, seat) for seat in SEATS], Event()
    solved: dict[Opening, SolvedOpening] = {}

    def work(opening: Opening) -> None:
        if opening not in solved:
            solved.setdefault(opening, _recalled_or_solved(game, opening, gap, usual, stop))

    try:
        for done, _ in enumerate(on_all_cores(work, chances), start=1):
            announce(f"Solving the game to a gap of {gap:g}: {done} of {len(chances)} deals")
    except KeyboardInterrupt:
        stop.set()
        announce("Finding the bounds reached")
        list(on_all_cores(work, chances))
    finally:
        interrupted = stop.is_set()
        stop.set()  # other threads may still be at work, after an error
        announce("")
    found = [solved[opening] for opening in chances]
    low, high = np.average([each[:2] for each in found], axis=0, weights=list(chances.values()))
    scripts = [
        replace(joined([each.scripts[seat] for each in found]), optimal_for=(game.rules, seat))
        for seat in SEATS
    ]
    return SolvedTurns(
        float(low),
        float(low + never_negative("the gap between the bounds", high - low)),
        tuple(Strategy.of("optimal", script) for script in scripts),
        interrupted,
    )


def _recalled_or_solved(
    game: TurnGame, opening: Opening, gap: float, usual: Sequence[Policy], stop: Event
) -> SolvedOpening:
    key = {"turns": repr(differences(game.rules)), "opening": opening, "gap": gap}
    kept = cache.recall(key)
    if kept and (scripts := _unpacked(game, opening, usual, kept)):
        checked = proved(game, opening, scripts)
        if checked.high - checked.low <= gap:
            return checked
    solved = solve_opening(game, opening, gap, usual, stop)
    if solved.high - solved.low <= gap and not stop.is_set():
        cache.keep(key, _packed(solved.scripts))
    return solved


def _packed(scripts: Sequence[Script]) -> dict[str, Array]:
    return {
        f"{seat}_{name}": getattr(script, name)
        for seat, script in zip(SEAT_NAMES, scripts, strict=True)
        for name in _ARRAYS
    }


def _unpacked(
    game: TurnGame, opening: Opening, usual: Sequence[Policy], kept: dict[str, Array]
) -> list[Script] | None:
    """The scripts in a cache entry, if the kernels, which check no index, can safely read them."""
    scripts = []
    for seat, empty in zip(SEAT_NAMES, map(game.empty_script, usual), strict=True):
        arrays = {name: kept.get(f"{seat}_{name}", np.array(None)) for name in _ARRAYS}
        if any(_form(array) != _form(getattr(empty, name)) for name, array in arrays.items()):
            return None
        child, slot, chances = arrays.values()
        in_range = (
            len(child) == len(slot)
            and ((child >= NONE) & (child < len(child))).all()
            and ((slot >= NONE) & (slot < len(chances))).all()
            and ((chances >= 0) & (chances <= 1)).all()
        )
        if not in_range:
            return None
        openings = {opening: 0} if len(slot) else {}
        scripts.append(replace(empty, openings=openings, child=child, slot=slot, chances=chances))
    return scripts


def _form(array: Array) -> tuple[object, ...]:
    return array.dtype, array.ndim, array.shape[1:]
