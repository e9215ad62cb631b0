"""Where a strategy's hands end, and the least that it is sure of."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from duel.analyses.engines import engine_for
from duel.analyses.lineup import StrategyLike, checked_one, is_optimal, limits, resolve_one
from duel.analyses.options import STANDARD, GameRules, OneStrategy, SeatName, strategy_name
from duel.analyses.rivals import rival_for
from duel.analyses.scores import scores
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.basics.options import Option, checked
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, SECOND, Seat, other_seat, seat_named
from duel.messages import command, setting
from duel.strategies.policy import Strategy


@dataclass(frozen=True, kw_only=True)
class Floor:
    """The worst that a figure gets against any limit, and that limit."""

    value: float
    against: str
    stderr: float | None = None  # where the figure is dealt


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes(Shown):
    """The final totals of one strategy."""

    rules: Rules
    strategy: str
    seat: str
    against: str | None  # the opponent, where their play changes the totals
    totals: Mapping[str, float]  # "17" … "21", "bust" → chance
    win_floor: Floor
    edge_floor: Floor
    exact: bool = True  # or else the floors are dealt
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
    read = checked_one(against, rules, other_seat(mine))
    player = resolve_one(strategy, rules, mine)
    notes: tuple[str, ...] = ()
    if rules.players == 2:
        by_score, opponent = _between_two(rules, mine, player, read)
    else:
        by_score, opponent, notes = _at_table(rules, mine, player, against)
    if rules.bust_ends and not rules.in_turns and mine == rules.players - 1:
        notes += (
            "These are the totals of a hand that is played out. A bust loses at once, so this seat "
            "need not draw at all when everyone before it has bust.",
        )
    totals = {str(rules.points(at)): p for at, p in enumerate(by_score.tolist()) if p > 0}
    opponents = limits(rules.limits)
    cells, dealt = scores(rules, mine, [player], opponents)
    win, edge = _floor(cells.win[0], opponents), _floor(cells.edge[0], opponents)
    if dealt:
        win = replace(win, stderr=(win.value * (1 - win.value) / dealt.hands) ** 0.5)
        edge = replace(edge, stderr=float(dealt.stderr[0, cells.edge[0].argmin()]))
        notes += (dealt.note("The least chance and edge"),)
    return Outcomes(
        rules=rules,
        strategy=player.name,
        seat=ORDINALS[mine],
        against=opponent.name if opponent else None,
        totals={**totals, "bust": max(0.0, round(1 - float(by_score.sum()), 15))},
        win_floor=win,
        edge_floor=edge,
        exact=dealt is None,
        notes=notes,
    )


def _between_two(
    rules: Rules, seat: Seat, player: Strategy, against: StrategyLike
) -> tuple[Array, Strategy | None]:
    """The chance of each total, and the opponent if that depends on them."""
    engine, opponent = engine_for(rules), None
    if engine.opponent_matters(seat, player):
        if is_optimal(against) and engine.best_play() is None:
            raise DuelError(
                f"Where {player.name} ends depends on the opponent under these rules, and this "
                "game is too large to solve for optimal.",
                field="against",
                hint="Name a limit, as in "
                + setting("against", rules.limits[len(rules.limits) // 2])
                + ".",
            )
        opponent = resolve_one(against, rules, other_seat(seat))
    return engine.final_totals(seat, player, opponent), opponent


def _at_table(
    rules: Rules, seat: Seat, player: Strategy, against: StrategyLike
) -> tuple[Array, Strategy | None, tuple[str, ...]]:
    """As `_between_two`, with notes. A hand that nobody affects ends as it would between two."""
    pair, like = engine_for(replace(rules, players=2)), min(seat, SECOND)
    if not pair.opponent_matters(like, player):
        return pair.final_totals(like, player, None), None, ()
    if (rival := rival_for(against, rules, seat)).rules is None:
        raise DuelError(
            f"Where {player.name} ends depends on the others under these rules, and that "
            f"is not worked out for {rules.players} players.",
            hint="For its edge, run: " + command("seats", "STRATEGY..."),
        )
    from duel.analyses.engines.many import ManyEngine
    from duel.many.replies import standard_error

    batches, notes = ManyEngine(rules).totals_by_batch(seat, player, rival.strategy), rival.notes
    if error := standard_error(np.vstack([batches, batches.sum(axis=0)])).max():
        notes += (f"The totals are simulated. Their standard errors are at most {error:.2%}.",)
    return batches.mean(axis=-1), rival.strategy, notes


def _floor(values: Array, opponents: list[Strategy]) -> Floor:
    worst = int(values.argmin())
    return Floor(value=round(float(values[worst]), 15) + 0.0, against=opponents[worst].name)
