"""What `equilibrium` gives back, under any rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from duel.analyses.equilibria.named_solution import Dominated
from duel.analyses.matrix import Matrix
from duel.basics.notebook import Shown
from duel.game.rules import Rules
from duel.solver.charting import Playbook


@dataclass(frozen=True, kw_only=True)
class Margin:
    """The strategy that comes closest to the equilibrium without matching it."""

    seat: str
    strategy: str
    cost: float  # in edge, against the other seat's equilibrium
    hands: int  # until that cost is two standard errors


@dataclass(frozen=True, eq=False, kw_only=True)
class Equilibrium(Shown):
    """`value` and the chances are `Fraction`s if fractions were asked for."""

    rules: Rules
    value: Any  # the first player's edge
    first: Mapping[str, Any]  # name → chance, for those above zero
    second: Mapping[str, Any]
    exploitability: float  # what a best reply over all strategies gains, averaged over the seats
    notes: tuple[str, ...] = ()
    # Over named strategies only:
    matrix: Matrix | None = None
    regrets: tuple[float, float] | None = None  # what each seat could gain among them
    margin: Margin | None = None
    dominated: tuple[Dominated, ...] = ()
    # Over all strategies only:
    playbooks: Mapping[str, Playbook] | None = None
