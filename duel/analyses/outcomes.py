"""Where a strategy's hands end, and the least that it is sure of."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from duel.analyses.lineup import StrategyLike, checked_one, opponents_of, resolve_one
from duel.analyses.options import STANDARD, GameRules, OneStrategy, SeatName, strategy_name
from duel.core.arrays import Array, standard_error
from duel.core.errors import TooLargeError, UnsupportedError
from duel.core.messages import command, setting
from duel.core.options import Option, checked
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.choose import engine_for
from duel.engines.interface import Opponents, everyone
from duel.engines.limits import limits
from duel.game.policy import Strategy
from duel.game.rules import ORDINALS, Rules, Seat, other_seat, seat_named


@dataclass(frozen=True, kw_only=True)
class Floor:
    """The worst that a figure gets against any limit, and that limit."""

    value: float
    against: str
    stderr: float | None = None  # where the figure is dealt


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes(Accuracy[None], Shown):
    """The final totals of one strategy. Unless it is `exact`, the floors are simulated."""

    rules: Rules
    strategy: str
    seat: str
    against: str | None  # the opponent, where their play changes the totals
    totals: Mapping[str, float]  # "17" … "21", "bust" → chance
    win_floor: Floor
    edge_floor: Floor
    notes: tuple[str, ...] = ()


@checked
def outcomes(
    strategy: OneStrategy,
    *,
    rules: GameRules = STANDARD,
    seat: SeatName = "first",
    against: Annotated[
        StrategyLike, Option(strategy_name, "The opponent, where their play changes your totals.")
    ] = "optimal",
) -> Outcomes:
    """The chance of each final total, and the win chance and edge that no limit can push below.

    The totals depend on `against` only where the strategy can see its play, or in a game of turns
    where its bust can cut a hand short.
    """
    mine = seat_named(seat, rules.players)
    checked_one(against, rules, other_seat(mine))
    player = resolve_one(strategy, rules, mine)
    engine = engine_for(rules)
    others = _opponents(against, rules, mine, player)
    batches = engine.final_totals(mine, player, others.profile if others else None)
    by_score, notes = batches.mean(axis=-1), others.notes if others else ()
    if error := standard_error(np.vstack([batches, batches.sum(axis=0)])).max():
        notes += (f"The totals are simulated. Their standard errors are at most {error:.2%}.",)
    if rules.bust_ends and mine == rules.players - 1 and (rules.second_sees or others is None):
        notes += (
            "These are the totals of a hand that is played out. A bust loses at once, so this seat "
            "need not draw at all when everyone before it has bust.",
        )
    totals = {str(rules.points(at)): p for at, p in enumerate(by_score.tolist()) if p > 0}
    opponents = limits(rules.limits)
    profiles = [everyone(limit, rules) for limit in opponents]
    scores = engine_for(rules, [player, *opponents]).figures(mine, [player], profiles)
    cells = scores.figures
    win, edge = _floor(cells.win[0], opponents), _floor(cells.edge[0], opponents)
    if hands := scores.accuracy.hands:
        win = replace(win, stderr=(win.value * (1 - win.value) / hands) ** 0.5)
        edge = replace(edge, stderr=float(scores.stderr()[0, cells.edge[0].argmin()]))
    return Outcomes(
        **scores.accuracy.with_stderr(),
        rules=rules,
        strategy=player.name,
        seat=ORDINALS[mine],
        against=others.name_for(mine) if others else None,
        totals={**totals, "bust": max(0.0, round(1 - float(by_score.sum()), 15))},
        win_floor=win,
        edge_floor=edge,
        notes=(*notes, *scores.notes("The least chance and edge")),
    )


def _opponents(
    against: StrategyLike, rules: Rules, seat: Seat, player: Strategy
) -> Opponents | None:
    """The other seats, if the player's totals depend on them."""
    engine = engine_for(rules)
    if not engine.opponents_matter(seat, player):
        return None
    depends = f"Where {player.name} ends depends on the others under these rules, and "
    try:
        engine.check_size()
    except UnsupportedError:
        raise UnsupportedError(
            depends + f"that is not worked out for {rules.players} players.",
            hint="For its edge, run: " + command("seats", "STRATEGY..."),
        ) from None
    try:
        return opponents_of(against, rules, seat)
    except TooLargeError:
        raise TooLargeError(
            depends + "this game is too large to solve for optimal.",
            field="against",
            hint="Name a limit with " + setting("against") + ".",
        ) from None


def _floor(values: Array, opponents: list[Strategy]) -> Floor:
    worst = int(values.argmin())
    return Floor(value=round(float(values[worst]), 15) + 0.0, against=opponents[worst].name)
