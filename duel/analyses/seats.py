"""What each seat gets, at a table where each plays its own strategy."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from duel.analyses.lineup import StrategyLike, as_list, read_names, resolve_one
from duel.analyses.options import STANDARD, Fractions, GameRules, HandsIfSimulated, strategy_name
from duel.core.errors import DuelError
from duel.core.options import Option, checked
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.choose import engine_for
from duel.game.policy import in_seat
from duel.game.rules import MAX_PLAYERS, SECOND, Rules
from duel.simulation.runs.settings import Seed


@dataclass(frozen=True, eq=False, kw_only=True)
class Seats(Accuracy[tuple[float, ...]], Shown):
    """Each tuple of figures has an entry for each seat, in order. `stderr` is of `edges`."""

    rules: Rules
    strategies: tuple[str, ...]
    edges: tuple[Any, ...]
    wins: tuple[Any, ...]  # the chance of taking the whole pot
    draws: tuple[Any, ...]  # of sharing it
    losses: tuple[Any, ...]
    notes: tuple[str, ...] = ()

    @property
    def leaders(self) -> list[int]:
        """The seats with the most edge, from 0, and any that luck alone could have put behind."""
        least = max(self.edges) - 3 * max(self.stderr or [0]) - 1e-13
        return [seat for seat, edge in enumerate(self.edges) if edge >= least]

    @property
    def chance_stderr(self) -> float | None:
        """A bound on the standard error of each simulated win, draw and loss."""
        return self.hands**-0.5 / 2 if self.hands else None


@checked
def seats(
    strategies: Annotated[
        Iterable[StrategyLike],
        Option(
            strategy_name, "One for each of 2 to 6 seats, in order.", argument=True, repeats=True
        ),
    ],
    *,
    rules: GameRules = STANDARD,
    fractions: Fractions = False,
    hands: HandsIfSimulated = None,
    seed: Seed = None,
) -> Seats:
    """Each seat's edge and chances, when the first plays the first strategy, and so on.

    The number of strategies sets the rule `players`. A table that cannot be worked out exactly is
    dealt, for `hands` hands from `seed`.
    """
    given = as_list(strategies)
    items: list[StrategyLike] = []
    for item in given.values() if not isinstance(given, list) else given:
        # A range fills a seat for each limit. A file is read later, once its seat is known.
        is_range = isinstance(item, str) and ".." in item and item[:1].isdigit()
        items += read_names(item, rules, SECOND) if is_range else [item]
    if not 2 <= len(items) <= MAX_PLAYERS:
        raise DuelError(
            f"Name a strategy for each of 2 to {MAX_PLAYERS} seats, as in 17 18 18; "
            f"not {len(items)}."
        )
    rules = replace(rules, players=len(items))
    seated = [resolve_one(item, rules, seat) for seat, item in enumerate(items)]
    names = [each.name for each in seated] if isinstance(given, list) else map(str, given)
    profile = tuple(in_seat(each, seat) for seat, each in enumerate(seated))
    scores = engine_for(rules, profile, hands, seed).figures_by_seat(profile, fractions)
    edges, wins, draws, losses = (tuple(figure.tolist()) for figure in scores.figures[:4])
    return Seats(
        **scores.accuracy.with_stderr(tuple(scores.stderr().tolist())),
        rules=rules,
        strategies=tuple(names),
        edges=edges,
        wins=wins,
        draws=draws,
        losses=losses,
        notes=scores.notes(),
    )
