"""The true counts at which the chart's decisions change, and what other counts would cost."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from duel.casino.analyses.chart import BasicStrategy, chart
from duel.casino.analyses.options import (
    STANDARD,
    USUAL_PENETRATION,
    CountingSystem,
    Penetration,
    TableRules,
    TrueCountRamp,
)
from duel.casino.counting import HI_LO, Ramp, countable
from duel.casino.index_plays import INSURANCE, Index, Steps, cells_of, steps
from duel.casino.index_sets import IndicesLike, parse_indices, with_counts
from duel.casino.rules import Rules
from duel.casino.sweep import in_whole_counts, priced, rounded, swept
from duel.core.options import Option, as_given, checked, switch
from duel.core.results import Shown
from duel.core.status import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class Indices(Shown):
    """The counts at which to leave the chart: the most valuable first, or a file's costliest."""

    rules: Rules
    system: str
    penetration: float
    ramp: str
    unseen: int  # the size of the typical shoes
    indices: tuple[Index, ...]
    source: str | None = None  # the named set or the file
    # Of a file's counts or of whole ones, against the computed ones, in units a round.
    cost: float | None = None
    whole: bool = False  # whether the counts were rounded
    from_file: bool = False
    notes: tuple[str, ...] = ()

    @property
    def worth(self) -> float:
        """What they gain together over the chart, in units a round."""
        return sum(index.worth for index in self.indices)

    @cached_property
    def chart(self) -> BasicStrategy:
        """The chart that they depart from."""
        return chart(rules=self.rules)

    @property
    def cells(self) -> dict[tuple[str, str], Steps]:
        """(hand, dealer) → the play at every count, for each cell of the chart with an index."""
        cells = cells_of(self.indices).items()
        return {at: steps(self.chart, *at, found) for at, found in cells if at[0] != INSURANCE}

    def top(self, most: int) -> "Indices":
        """Return the result with only its first indices."""
        kept = self.indices[:most]
        cost = None if self.cost is None else sum(index.cost or 0 for index in kept)
        return replace(self, indices=kept, cost=cost)


@checked
def indices(
    *,
    rules: TableRules = STANDARD,
    system: CountingSystem = HI_LO,
    penetration: Penetration = USUAL_PENETRATION,
    ramp: TrueCountRamp = None,
    progress: Progress = None,
    indices: Annotated[
        IndicesLike,
        Option(
            as_given("SET|FILE"),
            "illustrious-18 or fab-4; or your own, to see what each wrong one costs.",
            flags=("--indices", "--check"),
        ),
    ] = "all",
    whole: Annotated[
        bool, Option(switch, "Round the counts to whole numbers, and say what that costs.")
    ] = False,
) -> Indices:
    """Return the indices for these rules and this system, by their worth under the bet `ramp`.

    `indices` is "all", how many, "illustrious-18", "fab-4", or a file whose indices are priced.
    With `whole`, each is moved to the nearest whole count, and priced.
    """
    rules, bets = countable(rules), ramp or Ramp()
    wanted = parse_indices(indices, rules)
    sweep = swept(rules, system, penetration, progress)
    found, notes = with_counts(wanted, rules, system, penetration, bets)
    if wanted.from_file:
        found = tuple(priced(list(map(in_whole_counts, found)) if whole else found, sweep, bets))
        found = tuple(sorted(found, key=lambda index: (-(index.cost or 0), -index.worth)))
    else:
        if wanted.name is not None:
            found = tuple(priced(found, sweep, bets))
        found = tuple(replace(index, best_true_count=None, cost=None) for index in found)
        if whole:
            found = tuple(rounded(found, sweep, bets))
        found = tuple(sorted(found, key=lambda index: -index.worth))
    return Indices(
        rules=rules,
        system=sweep.system.name,
        penetration=sweep.penetration,
        ramp=str(bets),
        unseen=sweep.size,
        indices=found,
        source=wanted.name,
        cost=sum(index.cost or 0 for index in found) if wanted.from_file or whole else None,
        whole=whole,
        from_file=wanted.from_file,
        notes=notes,
    )
