"""Sets of rules side by side, each under best play."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from duel.analyses.balancing.summaries import GameSummary, Seated, SeatSummary, seat_summary
from duel.analyses.balancing.sweep import RulesLike, swept
from duel.analyses.engines import BestPlay, engine_for, pairings
from duel.analyses.lineup import (
    StrategyLike,
    best_limits,
    checked_one,
    limits,
)
from duel.analyses.options import strategy_name
from duel.basics.notebook import Shown
from duel.basics.options import Option, as_given, checked
from duel.exact.game import Game
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat, other_seat


@dataclass(frozen=True, kw_only=True)
class Comparison(Shown):
    """The games in the order given. `varied` has the rules that take several values, with those."""

    games: tuple[GameSummary, ...]
    fairest: tuple[
        str, ...
    ] = ()  # the names of all that are closest to even, or not clearly further
    varied: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


@checked
def compare(
    games: Annotated[
        Iterable[RulesLike] | Mapping[str, RulesLike],
        Option(as_given("RULES"), "Presets or rules files.", argument=True, repeats=True),
    ] = (),
    *,
    careless: Annotated[
        "StrategyLike | None",
        Option(strategy_name, "By default, going by feel around the best limit."),
    ] = None,
    vary: Mapping[str, object] | None = None,
) -> Comparison:
    """Solve each game outright and describe it. A game is a `Rules`, a rules file or a preset.

    `vary` sets rules in every game, or in the standard one if none is named. Where it gives
    several values, as in `{"target": range(19, 24)}`, there is a game for each.

    By default the `careless` player goes by feel around the best limit, with a spread of a tenth
    of the largest card.
    """
    if isinstance(games, Mapping):
        named = list(games.items())
    else:
        listed = games if isinstance(games, Iterable) and not isinstance(games, str) else [games]
        named = [(str(game), game) for game in listed]
    loaded, varied = swept(named, {} if vary is None else vary)
    for _, rules in loaded:
        _check_size(rules)  # before any is solved; and so is a bad name refused
        if careless is not None:
            for seat in range(rules.players):
                checked_one(careless, rules, seat)
    found = tuple(_summary(name, rules, careless) for name, rules in loaded)
    least = min(found, key=lambda game: game.unfairness)
    fairest = tuple(
        game.name
        for game in found
        if game.unfairness - least.unfairness < 1e-12 + 2 * math.hypot(doubt(game), doubt(least))
    )
    return Comparison(games=found, fairest=fairest, varied=varied)


def doubt(game: GameSummary) -> float:
    """The largest standard error of a seat's edge; 0 unless the game is simulated."""
    return float(max(getattr(game, "stderr", None) or [0]))


def _check_size(rules: Rules) -> None:
    if rules.players == 2:
        Game(rules)
    else:
        from duel.analyses.many_tables import check_has_values

        check_has_values(rules)


def _summary(name: str, rules: Rules, careless: "StrategyLike | None") -> GameSummary:
    if rules.players > 2:
        from duel.analyses.balancing.many import table_summary

        return table_summary(name, rules, careless)
    solution = engine_for(rules).best_play()
    best = solution or _best_limits(rules)
    cells = pairings(rules, [best.strategies[FIRST]], [best.strategies[SECOND]])
    value = best.value if solution else cells.edge.item()
    first, second = (
        _one_of_two(rules, seat, edge, win.item(), best, bool(solution), careless)
        for seat, edge, win in ((FIRST, value, cells.win), (SECOND, 0 - value, cells.loss))
    )
    return GameSummary(
        name=name,
        rules=rules,
        value=value,
        draw=cells.draw.item(),
        first=first,
        second=second,
        bounds=(best.low, best.high) if best.doubt else None,
        solved=bool(solution),
    )


def _best_limits(rules: Rules) -> BestPlay:
    """Each seat's best limit, and the bounds that the best replies to them set on the value."""
    engine, (first, second) = engine_for(rules), limits(best_limits(rules))
    return BestPlay(
        -engine.best_edge(SECOND, first), engine.best_edge(FIRST, second), (first, second)
    )


def _one_of_two(
    rules: Rules,
    seat: Seat,
    edge: float,
    win: float,
    best: BestPlay,
    is_solved: bool,
    careless: "StrategyLike | None",
) -> SeatSummary:
    engine, opponent = engine_for(rules), best.strategies[other_seat(seat)]
    edges_of = partial(engine.edges, seat, opponent=opponent)
    drawing = engine.bust_and_cards(seat, best.strategies[seat], opponent)
    seated = Seated(rules, seat, opponent, edges_of, edge, win, *drawing)
    return seat_summary(seated, best.doubt if is_solved else None, careless)
