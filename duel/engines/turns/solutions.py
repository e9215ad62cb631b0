"""Solves the openings of a game side by side, says how that is going, and caches what it finds.

The kernels take long to load, so an answer from the cache does without them.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.core.status import announce, announced
from duel.engines.accuracy import never_negative
from duel.engines.exact.hands import Hands
from duel.engines.interface import Bluff
from duel.engines.turns.game import Solved, TurnGame, on_all_cores, position_hands
from duel.engines.turns.scripts import joined, packed, unpacked
from duel.engines.turns.usual import Explained, usual_play
from duel.game.cards import Cards, points_of
from duel.game.charts import Opening
from duel.game.policy import Strategy
from duel.game.rules import SEAT_NAMES, SEATS, differences
from duel.simulation.runs import cache

DEFAULT_GAP = 1e-4
_LEAST_SHARE = 0.25  # of the gap, for any opening
# With no gap given: the work for an opening, so that advice is quick; the most for one whose bounds
# are then still wide; and the most for a whole game.
_WORK_FOR_AN_OPENING, _MOST_FOR_AN_OPENING, _MOST_FOR_A_GAME = 4 * 10**8, 10**10, 5 * 10**10


class SolvedTurns(NamedTuple):
    """The first player's edge is between `low` and `high`, which the two strategies secure."""

    low: float
    high: float
    strategies: tuple[Strategy, ...]  # by seat; none after Ctrl-C


def solve(game: TurnGame, gap: float | None, only: Opening | None = None) -> SolvedTurns:
    """Solve the game to within `gap`; or with none, as near to 1e-4 as a fixed budget allows.

    An opening gets the same play whether it is the `only` one solved or not. After Ctrl-C there are
    just the bounds reached.
    """
    if hands := position_hands(game.rules):
        return _as_one(game, {tuple(game.openings): _by_position(game, hands)})
    chances = {each: game.openings[each] for each in ((only,) if only else game.openings)}
    solved = {o: found for o in chances if (found := _recalled(game, (o,), gap))}
    progress = _Progress(game, chances, solved)
    try:
        if len(solved) < len(chances):
            _search(game, gap, [each for each in chances if each not in solved], progress)
    except KeyboardInterrupt:
        return SolvedTurns(*progress.bounds(), ())
    finally:
        announce("")
    return _as_one(game, {(each,): solved[each] for each in chances})


class _Progress:
    """The best bounds so far in each opening."""

    def __init__(
        self, game: TurnGame, chances: dict[Opening, float], solved: dict[Opening, Solved]
    ) -> None:
        most = float(np.abs(game.gains[0]).max())
        self.chances, self.solved = chances, solved
        self.ends = dict.fromkeys(chances, (-most, most)) | {o: s[:2] for o, s in solved.items()}
        self._recalled, self._start, self._said = len(solved), time.monotonic(), -math.inf

    def bounds(self) -> tuple[float, float]:
        low, high = np.average(list(self.ends.values()), 0, list(self.chances.values()))
        return float(low), float(high)

    def say(self) -> None:
        done, openings, now = len(self.solved), len(self.chances), time.monotonic()
        if now - self._said < openings * 1e-4:  # the sums take long if there are thousands
            return
        self._said, (low, high) = now, self.bounds()
        words = [f"{done:,}/{openings:,} openings"] * (openings > 1)
        words.append(f"edge {low:+.2%} to {high:+.2%}")
        if done - self._recalled > 2:
            seconds = (now - self._start) / (done - self._recalled) * (openings - done)
            left = f"{seconds / 60:.0f} min" if seconds > 90 else f"{math.ceil(seconds)} s"
            words.append(f"{left} left")
        announce(f"Solving: {', '.join(words)}")


def _search(
    game: TurnGame, gap: float | None, openings: list[Opening], progress: _Progress
) -> None:
    from duel.engines.turns.search import Budget, search, usual_bounds

    stop, gaps = Event(), _shares_of_gap(game, gap or DEFAULT_GAP)
    most = min(_MOST_FOR_AN_OPENING, _MOST_FOR_A_GAME / len(game.openings))
    budget = Budget() if gap else Budget(min(_WORK_FOR_AN_OPENING, most), most)

    def work(opening: Opening) -> None:
        for found in search(game, opening, gaps[opening], budget, stop):
            progress.ends[opening] = found[:2]
            if len(openings) == 1:
                progress.say()
        if not stop.is_set():
            progress.solved[opening] = found
            _keep(game, (opening,), gap, found)

    announce("Solving")
    if len(openings) > 1:
        ends = usual_bounds(game, tuple(openings)).tolist()
        progress.ends |= zip(openings, map(tuple, ends), strict=True)
        progress.say()
    # Low cards leave the most to play. Taken in a mixed order, they do not skew the time left.
    openings = [openings[at] for at in np.argsort(np.arange(len(openings)) * 0.618 % 1)]
    try:
        for _ in on_all_cores(work, openings):
            progress.say()
    finally:
        stop.set()  # other threads may still be at work, after an error or Ctrl-C


def _shares_of_gap(game: TurnGame, gap: float) -> dict[Opening, float]:
    """A gap for each opening, whose mean is `gap`.

    A rare opening counts for less, and one with many hands to come costs more to narrow, so those
    get wider gaps. The powers were found by trial.
    """
    openings, chances = tuple(game.openings), np.array(list(game.openings.values()))
    hands_to_come = np.ones(len(openings))
    for cards in zip(*openings, strict=True):
        counts = {each: _hands_with(game, each) for each in set(cards)}
        hands_to_come *= np.array([counts[each] for each in cards])
    shares = hands_to_come**0.6 / chances**0.45
    shares = np.maximum(shares / (shares @ chances), _LEAST_SHARE)
    return dict(zip(openings, (gap * shares / (shares @ chances)).tolist(), strict=True))


def _hands_with(game: TurnGame, cards: Cards) -> float:
    """How many unbusted hands these cards can become."""
    hands, start = game.hands, np.zeros((len(game.hands), 1))
    start[hands.find(cards)] = 1
    reached = hands.forward(np.zeros_like(start), start=start).arrives[:, 0] > 0
    return 1.0 + np.count_nonzero(reached & hands.chooses)


def _by_position(game: TurnGame, hands: Hands) -> Solved:
    openings = tuple(game.openings)
    if found := _recalled(game, openings, None):
        return found
    with announced("Solving every position"):
        from duel.engines.turns.open_games import OpenGame

        found = OpenGame(game, hands).solve()
    _keep(game, openings, None, found)
    return found


def _as_one(game: TurnGame, parts: dict[tuple[Opening, ...], Solved]) -> SolvedTurns:
    chances = [sum(map(game.openings.__getitem__, openings)) for openings in parts]
    low, high = np.average([each[:2] for each in parts.values()], axis=0, weights=chances).tolist()
    scripts = [
        replace(
            joined([each.scripts[seat] for each in parts.values()]), optimal_for=(game.rules, seat)
        )
        for seat in SEATS
    ]
    strategies = tuple(Strategy.of("optimal", script) for script in scripts)
    return SolvedTurns(
        low, low + never_negative("the gap between the bounds", high - low), strategies
    )


def _key(game: TurnGame, what: object, gap: float | None) -> dict[str, object]:
    return {"turns": repr(differences(game.rules)), "what": what, "gap": gap}


def _keep(game: TurnGame, openings: Sequence[Opening], gap: float | None, found: Solved) -> None:
    arrays = {"bounds": np.array(found[:2])}
    for seat, script in zip(SEAT_NAMES, found.scripts, strict=True):
        arrays |= packed(script, openings, seat)
    cache.keep(_key(game, openings, gap), arrays)


def _recalled(game: TurnGame, openings: Sequence[Opening], gap: float | None) -> Solved | None:
    if not (kept := cache.recall(_key(game, openings, gap))):
        return None
    empty = (game.empty_script(usual_play(game, seat)) for seat in SEATS)
    first, second = map(partial(unpacked, kept, openings), empty, SEAT_NAMES)
    low, high = kept["bounds"].tolist()
    return Solved(low, high, (first, second)) if first and second else None


def explained(game: TurnGame, gap: float | None, solved: SolvedTurns) -> list[Explained]:
    """Each seat's simple rule and bluffs, for the game that was solved to this gap."""
    key = _key(game, "explained", None if position_hands(game.rules) else gap)
    if kept := cache.recall(key):
        return [_as_explained(kept, seat) for seat in SEAT_NAMES]
    from duel.engines.turns.playbooks import explain

    # A pass over the positions of an open game takes one core, where the sweeps take them all.
    for_each = on_all_cores if position_hands(game.rules) else map
    found = list(for_each(lambda seat: explain(game, seat, solved.strategies), SEATS))
    arrays: dict[str, Array] = {}
    for seat, (limits, *figures, bluffs) in zip(SEAT_NAMES, found, strict=True):
        rows = np.array([list(vars(bluff).values()) for bluff in bluffs])
        arrays |= {f"{seat}_limits": limits, f"{seat}_figures": np.array(figures), seat: rows}
    cache.keep(key, arrays)
    return found


def _as_explained(kept: dict[str, Array], seat: str) -> Explained:
    edge, worst, edge_doubt, worst_doubt = kept[f"{seat}_figures"].tolist()
    bluffs = [
        Bluff(points_of(total), points_of(showing), chance, share)
        for total, showing, chance, share in kept[seat].tolist()
    ]
    return Explained(kept[f"{seat}_limits"], edge, worst, edge_doubt, worst_doubt, bluffs)
