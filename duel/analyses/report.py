"""Everything about one game that a page to share needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, TypeVar, cast

import numpy as np

from duel.analyses.advise import LEVEL
from duel.analyses.equilibrium import Equilibrium, equilibrium
from duel.analyses.lineup import as_list, rows_and_columns
from duel.analyses.matrix import Matrix, tabulate
from duel.analyses.options import STANDARD, Columns, GameRules, Rows
from duel.analyses.tournament import Tournament, tournament
from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.messages import command, joined, note
from duel.core.options import Option, checked
from duel.core.results import Shown
from duel.core.status import Progress
from duel.engines.accuracy import accuracy_notes
from duel.engines.choose import engine_for
from duel.engines.exact.hands import Hands
from duel.engines.interface import HandErrors
from duel.engines.solver.charting import Playbook
from duel.game.cards import Points, points_of
from duel.game.hands import Seen
from duel.game.policy import Strategy
from duel.game.rules import FIRST, ORDINALS, Rules, Seat
from duel.simulation.runs.settings import Jobs, Seed, how_many, seed_or_fresh

MOST_STRATEGIES = 40  # on one side of the table
MOST_HANDS = 100_000  # in one seat's advice
MOST_ADVICE = 1_200_000  # hands × things seen

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False, kw_only=True)
class AdviceTable:
    """What `advise` says against optimal, for many hands. The figures are [hand, sight]."""

    seat: str
    hands: Hands
    listed: Array  # the hands that the rows are for
    sights: tuple[Seen, ...]
    possible: Array  # whether the deck holds both the hand and what was seen
    surprising: Array  # optimal never shows that, so the opponent is taken to draw at random
    draws: Array  # whether to hit
    mix: Array  # where the solution leaves the choice to chance, that of standing; elsewhere 0
    stand: Array
    hit: Array  # with `bust`, 0 where the rules allow no more cards
    bust: Array
    left_out: str  # which hands are covered, if not all
    errors: HandErrors | None = None  # where the figures are simulated
    notes: tuple[str, ...] = ()  # on what the figures are


@dataclass(frozen=True, eq=False, kw_only=True)
class Report(Shown):
    """A part that is too large to compute is None or empty, and `gaps` says why."""

    rules: Rules
    matrix: Matrix
    equilibrium: Equilibrium | None
    among_limits: bool  # or else among the strategies named
    solved: Equilibrium | None  # over all strategies
    advice: tuple[AdviceTable, ...]  # one serves both seats where they are alike
    tournament: Tournament | None
    gaps: tuple[str, ...]


HandsToCheck = Annotated[
    int | None, Option(how_many, "Hands for each pairing, in the check by dealing; 1e6 by default.")
]


@checked
def report(
    strategies: Rows = None,
    against: Columns = None,
    *,
    rules: GameRules = STANDARD,
    hands: HandsToCheck = None,
    seed: Seed = None,
    jobs: Jobs = None,
    progress: Progress = None,
) -> Report:
    """The table, its check by dealing, the equilibrium, the whole solution and its advice.

    The equilibrium is among the strategies named if both seats have the same; else, the limits.
    """
    given, opponents = as_list(strategies), as_list(against)
    seed = seed_or_fresh(seed)
    gaps: list[str] = []

    def attempt(name: str, compute: Callable[[], Part]) -> Part | None:
        try:
            return compute()
        except DuelError as error:
            gaps.append(f"There is no {name}. " + error.message)
            return None

    field = None if opponents else given
    balanced = cache(
        lambda: attempt("equilibrium", lambda: cast(Equilibrium, equilibrium(field, rules=rules)))
    )

    def played() -> list[Mapping[str, float]]:
        """What the equilibrium plays, by seat."""
        found = balanced()
        return list(found.seats) if found else [{}, {}]

    def centres() -> list[Points]:
        return [points_of(name) for mixture in played() for name in mixture]

    rows, columns, notes = rows_and_columns(given, opponents, rules, centres)
    gaps += [
        note(
            f"The table shows {MOST_STRATEGIES} of its {len(side):,} {name}.",
            "For all of them, name the same strategies and run: " + command("matrix"),
        )
        for name, side in (("rows", rows), ("columns", columns))
        if len(side) > MOST_STRATEGIES
    ]
    first, *later = played()
    rows, columns = _shown(rows, set(first)), _shown(columns, set[str]().union(*later))
    table = tabulate(rules, rows, columns, notes, seed=seed)

    balance = balanced()
    solution, advice = _best_play(rules, gaps)
    gaps += [each.left_out for each in advice if each.left_out]
    dealt = None
    if not engine_for(
        rules, [*rows, *columns]
    ).why_simulated:  # a table that is dealt has nothing to check
        dealt = attempt(
            "check by dealing",
            lambda: tournament(
                rows, columns, rules=rules, hands=hands, seed=seed, jobs=jobs, progress=progress
            ),
        )
    return Report(
        rules=rules,
        matrix=table,
        equilibrium=balance,
        among_limits=not field,
        solved=solution,
        advice=advice,
        tournament=dealt,
        gaps=tuple(gaps),
    )


def _shown(side: list[Strategy], played: set[str]) -> list[Strategy]:
    """As many of a side as fit, in order: those that are played, and those listed nearest."""
    centres = [at for at, strategy in enumerate(side) if strategy.name in played] or [0]
    nearest = sorted(range(len(side)), key=lambda at: min(abs(at - centre) for centre in centres))
    return [side[at] for at in sorted(nearest[:MOST_STRATEGIES])]


def _best_play(rules: Rules, gaps: list[str]) -> tuple[Equilibrium | None, tuple[AdviceTable, ...]]:
    """The game over all strategies, and the advice against that. It adds to `gaps`."""
    engine, solution, advice = engine_for(rules), None, tuple[AdviceTable, ...]()
    lacking: dict[str, list[str]] = {}  # why → the parts that it rules out
    about: tuple[str, ...] = ()
    try:
        engine.hands_and_sights(FIRST)  # a game with no such table need not be solved for it
        opponents = engine.nearest_to_optimal(FIRST)
        accuracy = engine.opposition(FIRST, opponents.profile).accuracy
        about = (*opponents.notes, *accuracy_notes(accuracy))
        seats = range(1 if rules.symmetric else rules.players)
        advice = tuple(advice_table(rules, seat) for seat in seats)
    except DuelError as error:
        lacking[error.message] = ["adviser"]
    if about:
        gaps.append(joined(["There is no optimal chart. About the adviser:", *about]))
    else:
        try:
            solution = _solved(rules)
        except DuelError as error:
            lacking.setdefault(error.message, []).insert(0, "optimal chart")
    gaps += [f"There is no {' or '.join(parts)}. " + why for why, parts in lacking.items()]
    return solution, advice


def _solved(rules: Rules) -> Equilibrium:
    found = engine_for(rules).solve()
    if found.interrupted:
        raise KeyboardInterrupt
    return Equilibrium(**vars(found), rules=rules)


def advice_table(rules: Rules, seat: Seat, most_hands: int = MOST_HANDS) -> AdviceTable:
    engine = engine_for(rules)
    profile = engine.nearest_to_optimal(seat).profile
    adviser, own = engine.opposition(seat, profile).value_table(), profile[seat]
    hands, sights = adviser.hands, tuple(adviser.sights)
    listed, covered = _within(hands, min(most_hands, MOST_ADVICE // len(sights)))
    figures = adviser.figures(listed, range(len(sights)))
    chooses = hands.chooses[listed, None]
    level = figures.possible & (np.abs(figures.hit - figures.stand) < LEVEL)
    whose = "" if rules.symmetric else f" in the {ORDINALS[seat]} seat"
    mixes = _mixes(own, hands, sights)[listed] if isinstance(own, Playbook) else 0
    return AdviceTable(
        seat=ORDINALS[seat],
        hands=hands,
        listed=listed,
        sights=sights,
        possible=figures.possible,
        surprising=figures.surprising,
        draws=figures.draws,
        mix=np.where(chooses & level, mixes, 0),
        stand=figures.stand,
        hit=figures.hit * chooses,
        bust=figures.bust * chooses,
        errors=adviser.errors(listed, range(len(sights))),
        notes=adviser.notes,
        left_out=covered
        and note(
            f"To keep the page small, the adviser{whose} covers {covered}.",
            "For the others, run: " + command("advise", "CARDS"),
        ),
    )


def _mixes(book: Playbook, hands: Hands, sights: tuple[Seen, ...]) -> Array:
    """The chance of standing as [hand, sight], or 0 where the choice is certain."""
    chances = np.stack([book.chart.stand(hands, seen) for seen in sights], axis=1)
    return np.where(chances < 1, chances, 0)


def _within(hands: Hands, most: int) -> tuple[Array, str]:
    """The unbusted hands; or, with words for them, the shortest or highest of them that fit."""
    live = np.flatnonzero(hands.dealt & (hands.hard <= hands.rules.highest))
    if len(live) <= most:
        return live, ""
    by_cards = hands.counts is not None
    rank = (hands.size if by_cards else -hands.score)[live]
    cut = points_of(np.sort(rank)[most])
    kept = live[rank < cut]
    if not len(kept):
        raise DuelError(
            f"Even the shortest hands are over {most:,}.",
            hint="For one hand, run: " + command("advise", "CARDS"),
        )
    lowest = points_of(hands.rules.step - cut)
    which = f"hands of up to {cut - 1} cards" if by_cards else f"totals of {lowest:,} or more"
    return kept, f"only {which} ({len(kept):,} of {len(live):,} hands)"
