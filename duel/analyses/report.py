"""Everything about one game that a page to share needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, TypeVar, cast

import numpy as np

from duel.analyses.advisers.hidden import Adviser
from duel.analyses.advisers.many import Errors, ManyAdviser
from duel.analyses.equilibria.equilibrium import equilibrium
from duel.analyses.equilibria.many import ManyEquilibrium, over_all_at_table
from duel.analyses.equilibria.result import Equilibrium
from duel.analyses.lineup import gathered, line_up, solved
from duel.analyses.many_opponents import opponents_of
from duel.analyses.many_tables import simulation_note, valuing_table
from duel.analyses.matrix import Matrix, tabulate
from duel.analyses.options import STANDARD, Columns, GameRules, Rows
from duel.analyses.pairings import why_dealt
from duel.analyses.rivals import in_other_seats, rival_for
from duel.analyses.tournament import Tournament, tournament
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.basics.options import Option, checked
from duel.basics.status import Progress
from duel.errors import DuelError
from duel.exact.hands import Hands
from duel.game.deck import Points, points_of
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, Seat, other_seat
from duel.game.seen import Seen
from duel.messages import command, joined, note
from duel.runs.settings import DEFAULT_COUNT, Jobs, Seed, how_many, seed_or_fresh
from duel.solver.charting import Playbook
from duel.solver.double_oracle import Solved
from duel.strategies.policy import Strategy

if TYPE_CHECKING:
    from duel.analyses.equilibria.turns import TurnEquilibrium

MOST_STRATEGIES = 40  # on one side of the table
MOST_HANDS = 100_000  # in one seat's advice
MOST_ADVICE = 1_200_000  # hands × things seen
MOST_HANDS_WITH_PASSES = 200  # past this, a page does not wait for the game to be solved
LEVEL = 1e-4  # edges this close are alike, to the precision that advice is shown in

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
    errors: Errors | None = None  # where the figures are simulated


@dataclass(frozen=True, eq=False, kw_only=True)
class Report(Shown):
    """A part that is too large to compute is None or empty, and `gaps` says why."""

    rules: Rules
    matrix: Matrix
    equilibrium: Equilibrium | None
    among_limits: bool  # or else among the strategies named
    solved: Solved | None
    advice: tuple[AdviceTable, ...]  # one serves both seats where they are alike
    tournament: Tournament | None
    gaps: tuple[str, ...]
    turns: "TurnEquilibrium | None" = None  # the bounds, costs and bluffs, in a game of turns
    table: ManyEquilibrium | None = None  # over all strategies, with three or more players


HandsToCheck = Annotated[int, Option(how_many, "Hands for each pairing, in the check by dealing.")]


@checked
def report(
    strategies: Rows = None,
    against: Columns = None,
    *,
    rules: GameRules = STANDARD,
    hands: HandsToCheck = DEFAULT_COUNT,
    seed: Seed = None,
    jobs: Jobs = None,
    progress: Progress = None,
) -> Report:
    """The table, its check by dealing, the equilibrium, the whole solution and its advice.

    The equilibrium is among the strategies named if both seats have the same; else, the limits.
    """
    given, opponents = gathered(strategies), gathered(against)
    wanted, seed = hands, seed_or_fresh(seed)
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
        if isinstance(found, ManyEquilibrium):
            return list(found.seats)
        return [found.first, found.second] if found else [{}, {}]

    def centres() -> list[Points]:
        return [points_of(name) for mixture in played() for name in mixture]

    rows, columns, notes = line_up(given, opponents, rules, centres)
    if rules.players > 2 and (opponents or given):
        columns = in_other_seats(opponents or given, rules, FIRST)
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
    turns, at_table, solution, seats = None, None, None, range(0)
    if rules.players > 2:
        at_table, seats = _solved_at_table(rules, gaps)
        solution = _as_solved(at_table) if at_table else None
    elif rules.in_turns:
        turns = attempt("simple rule or value of the game", lambda: _solved_in_turns(rules))
        solution = _as_solved(turns) if turns else None
        gaps.append(_no_adviser(against_optimal=turns is not None))
    elif solution := attempt("optimal chart or adviser", lambda: solved(rules)):
        seats = range(2)
    seats = seats[:1] if rules.symmetric else seats
    advice = attempt("adviser", lambda: tuple(advice_table(rules, seat) for seat in seats)) or ()
    gaps += [each.left_out for each in advice if each.left_out]
    dealt = None
    if not why_dealt(rules, [*rows, *columns]):  # a table that is dealt has nothing to check
        dealt = attempt(
            "check by dealing",
            lambda: tournament(
                rows, columns, rules=rules, hands=wanted, seed=seed, jobs=jobs, progress=progress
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
        turns=turns,
        table=at_table,
    )


def _shown(side: list[Strategy], played: set[str]) -> list[Strategy]:
    """As many of a side as fit, in order: those that are played, and those listed nearest."""
    centres = [at for at, strategy in enumerate(side) if strategy.name in played] or [0]
    nearest = sorted(range(len(side)), key=lambda at: min(abs(at - centre) for centre in centres))
    return [side[at] for at in sorted(nearest[:MOST_STRATEGIES])]


def _solved_at_table(rules: Rules, gaps: list[str]) -> tuple[ManyEquilibrium | None, range]:
    """The solution for three or more, and the seats that can be advised. It adds to `gaps`."""
    rival = rival_for("optimal", rules, FIRST)
    if rival.rules is None:
        gaps.append(
            "There is no optimal chart or adviser: best play cannot be worked out for "
            f"{rules.players} players under these rules."
        )
        return None, range(0)
    if rival.notes:
        table = valuing_table(rules)
        notes = [*rival.notes, *([simulation_note(table)] if table.deals else [])]
        gaps.append(joined(["There is no optimal chart. About the adviser:", *notes]))
        return None, range(rules.players)
    return over_all_at_table(rules, fractions=False), range(rules.players)


def _solved_in_turns(rules: Rules) -> "TurnEquilibrium":
    from duel.turns.game import turn_game

    if not rules.stand_is_final and len(turn_game(rules).hands) > MOST_HANDS_WITH_PASSES:
        raise DuelError(
            "With passes, a game of this size takes too long to solve for a page.",
            hint="To solve it, run: " + command("equilibrium", over="all"),
        )
    found = cast("TurnEquilibrium", equilibrium(rules=rules, over="all"))
    if found.interrupted:
        raise KeyboardInterrupt
    return found


def _as_solved(found: Equilibrium) -> Solved:
    books = dict(enumerate((found.playbooks or {}).values()))
    return Solved(found.value, found.exploitability, books)


def _no_adviser(against_optimal: bool) -> str:
    against = {} if against_optimal else {"against": "LIMIT"}
    return note(
        "There is no adviser: in a game of turns the best move depends on every move "
        "so far, which is too much for a page.",
        "For one position, run: " + command("advise", "CARDS", theirs="CARDS", **against),
    )


def advice_table(rules: Rules, seat: Seat) -> AdviceTable:
    adviser: Adviser | ManyAdviser
    if rules.players > 2:
        others, name, _ = opponents_of("optimal", rules, seat)
        adviser = ManyAdviser(rules, seat, others, name)
        hands, sights, own = adviser.hands, tuple(adviser.sights), None  # no one tosses a coin
    else:
        playbooks = solved(rules).playbooks
        adviser, own = Adviser(playbooks[other_seat(seat)], rules, seat), playbooks[seat]
        hands, sights = adviser.game.hands[seat], tuple(adviser.game.sights_of(seat))
    listed, covered = _within(hands, min(MOST_HANDS, MOST_ADVICE // len(sights)))
    figures = adviser.figures(listed, range(len(sights)))
    chooses = hands.chooses[listed, None]
    level = figures.possible & (np.abs(figures.hit - figures.stand) < LEVEL)
    whose = "" if rules.symmetric else f" in the {ORDINALS[seat]} seat"
    errors = None
    if isinstance(adviser, ManyAdviser) and adviser.table.deals:
        errors = adviser.errors(listed, range(len(sights)))
    return AdviceTable(
        seat=ORDINALS[seat],
        hands=hands,
        listed=listed,
        sights=sights,
        possible=figures.possible,
        surprising=figures.surprising,
        draws=figures.draws,
        mix=np.where(chooses & level, _mixes(own, hands, sights)[listed] if own else 0, 0),
        stand=figures.stand,
        hit=figures.hit * chooses,
        bust=figures.bust * chooses,
        errors=errors,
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
    live = np.flatnonzero(hands.dealt & (hands.hard <= hands.rules.target))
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
