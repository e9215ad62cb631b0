"""Solves the openings of a game side by side, and keeps their solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Event
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.core.errors import ProofError
from duel.core.status import announce
from duel.engines.accuracy import never_negative
from duel.engines.turns.game import TurnGame, on_all_cores, turn_game
from duel.engines.turns.sweeps import Memory, learn
from duel.engines.turns.usual import usual_play
from duel.engines.turns.walk import Walk, grown, runs
from duel.game.charts import NONE, Opening, Script
from duel.game.policy import Policy, Strategy
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, SECOND, Seat, differences, other_seat
from duel.simulation.runs import cache

# Cuts a seat's script out of a tree, and joins the scripts of several openings.


def whole_script(walk: Walk, seat: Seat, stand: Floats, usual: Policy) -> Script:
    """The script that has a line for every node, and these chances at its slots."""
    nodes = walk.nodes
    slot = np.where(
        (nodes["mover"] == seat) & (nodes["slot"] > 0), nodes["slot"].astype(np.int32), NONE
    )
    script = Script(
        {walk.opening: 0}, walk.tree.child[: len(nodes)], slot, stand, walk.game.place, usual
    )
    return _for_any_face_up(script, walk, seat) if seat in walk.game.unwatched else script


def _for_any_face_up(script: Script, walk: Walk, seat: Seat) -> Script:
    """An unwatched seat's script, made to play the real game, in which its cards do show."""
    other, hidden_draw = other_seat(seat), walk.layout.hidden_draw
    child, moves = script.child.copy(), walk.nodes["mover"] == seat
    child[moves, :hidden_draw] = child[moves, hidden_draw, None]
    real = [
        each for each in turn_game(walk.game.rules).openings if each[other] == walk.opening[other]
    ]
    openings = dict.fromkeys([walk.opening, *real], 0)
    return replace(script, openings=openings, child=child, whole_hand=True)


def cut_down(script: Script, walk: Walk, seat: Seat, chances_matter: Bools) -> Script:
    """A copy of `whole_script` with only the lines that lead to a departure from the usual.

    `chances_matter` says for each slot whether the seat ever gets there. The copy never ends a hand
    on a certain loss: a draw there is no worse, whatever the other player does.
    """
    choices = walk.choices(seat)
    usual = walk.game.usual_chances(script.usual)
    usually = usual[np.minimum(choices.sight, len(usual) - 1), choices.hand]
    stand = script.chances.copy()
    stand[choices.slot] = np.where(chances_matter[choices.slot], stand[choices.slot], usually)
    _, lost_for_good = walk.sure_losses(seat, choices)
    stand[choices.slot[lost_for_good]] = 0
    kept = _leading_to(walk, choices.node[stand[choices.slot] != usually])
    renumber = np.full(len(script.slot) + 1, NONE, dtype=np.int32)
    renumber[kept] = np.arange(len(kept))
    chooses = script.slot[kept] != NONE
    sizes = np.diff(walk.layout.first_of_size)
    lengths = sizes[walk.nodes[f"{SEAT_NAMES[seat]}_hidden"][kept]] * chooses
    slot = np.where(chooses, lengths.cumsum(dtype=np.intp) - lengths, NONE).astype(np.int32)
    chances = stand[np.add(*runs(script.slot[kept], lengths))]
    openings = script.openings if len(kept) else {}
    return replace(
        script, openings=openings, child=renumber[script.child[kept]], slot=slot, chances=chances
    )


def _leading_to(walk: Walk, nodes: Ints) -> Ints:
    """These nodes, and all from which they can be reached."""
    leads = np.zeros(len(walk.nodes) + 1, dtype=bool)  # the last entry is that of NONE
    leads[nodes] = True
    depth = walk.nodes["depth"].copy()
    for level in reversed(range(depth.max())):
        parents = np.flatnonzero(depth == level)
        leads[parents] |= leads[walk.tree.child[parents]].any(axis=1)
    return np.flatnonzero(leads)


def joined(scripts: Sequence[Script]) -> Script:
    """One script that plays each of these in its own openings."""
    openings: dict[Opening, int] = {}
    children, slots, lines, chances = [], [], 0, 0
    for script in scripts:
        openings |= {opening: line + lines for opening, line in script.openings.items()}
        children.append(np.where(script.child == NONE, script.child, script.child + lines))
        slots.append(np.where(script.slot == NONE, script.slot, script.slot + chances))
        lines, chances = lines + len(script.slot), chances + len(script.chances)
    return replace(
        scripts[0],
        openings=openings,
        child=np.concatenate(children),
        slot=np.concatenate(slots),
        chances=np.concatenate([script.chances for script in scripts]),
    )


# Solves one opening. The proof does not trust the search: it is two best replies.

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
