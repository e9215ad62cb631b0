"""One game of a comparison, where three to six play."""

from dataclasses import dataclass, replace

from duel.analyses.balancing.summaries import GameSummary, Seated, SeatSummary, seat_summary
from duel.analyses.engines import engine_for
from duel.analyses.lineup import StrategyLike, resolve_one
from duel.analyses.many_opponents import opponents_of
from duel.analyses.many_tables import simulation_note, valuing_table
from duel.analyses.scores import seat_scores
from duel.basics.arrays import Array
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat
from duel.many.replies import scores_of, standard_error
from duel.many.table import Table
from duel.strategies.policy import Strategy
from duel.strategies.seated import BySeat, in_seat


@dataclass(frozen=True, kw_only=True)
class TableSummary(GameSummary):
    """Unless the figures are `exact`, the rest are given. Each tuple goes by seat."""

    exact: bool = True
    stderr: tuple[float, ...] | None = None  # of each seat's edge
    careless_stderr: tuple[float, ...] | None = None  # of its `careless_cost`
    hands: int | None = None
    seed: int | None = None


def table_summary(name: str, rules: Rules, careless: "StrategyLike | None") -> TableSummary:
    others, plays, notes = opponents_of("optimal", rules, FIRST)
    first = others[0] if rules.symmetric else opponents_of("optimal", rules, SECOND).others[0]
    seated, solved = [first, *others], plays == "optimal"
    everyone = BySeat(plays, first.parts, tuple(seated))
    # Only where cards are put back can the careless player need a table of more detail.
    detailed = [resolve_one(careless, rules, SECOND)] if careless and rules.infinite else []
    table, engine = valuing_table(rules, [*seated, *detailed]), engine_for(rules)
    if isinstance(table, Table):
        edges, wins, *_ = zip(*table.seats(seated), strict=True)
        dealt = None
    else:  # dealt together, so that the seats' edges add up to 0
        figures, dealt = seat_scores(rules, seated)
        edges, wins = figures.edge.tolist(), figures.win.tolist()

    def summary(seat: Seat) -> tuple[SeatSummary, float]:
        """With the standard error of the careless player's cost."""
        batches: dict[str, Array] = {}

        def edges_of(players: list[Strategy]) -> Array:
            own = [in_seat(player, seat) for player in players]
            found = scores_of(table, seat, own, seated[:seat] + seated[seat + 1 :])
            batches.update(zip((player.name for player in players), found, strict=True))
            return found.mean(axis=-1)  # type: ignore[no-any-return]

        bust = cards = 0.0
        for weight, policy in seated[seat].parts:
            busts, held = engine.bust_and_cards(seat, Strategy.of(plays, policy), everyone)
            bust, cards = bust + weight * busts, cards + weight * held
        edge = round(edges[seat], 14) + 0.0
        best = Seated(rules, seat, everyone, edges_of, edge, wins[seat], bust, cards)
        own = seat_summary(best, 0.0 if solved else None, careless)
        return own, float(standard_error(batches[own.simple] - batches[own.careless]))

    seats = range(rules.players)
    by_seat = [summary(FIRST)] * len(seats) if rules.symmetric else list(map(summary, seats))
    summaries, errors = zip(*by_seat, strict=True)
    game = TableSummary(
        name=name,
        rules=rules,
        value=summaries[FIRST].edge,
        draw=max(0.0, round(1 - sum(wins), 14)),
        first=summaries[FIRST],
        second=summaries[SECOND],
        later=summaries[2:],
        solved=solved,
        notes=notes,
    )
    if dealt is None:
        return game
    return replace(
        game,
        notes=(*notes, simulation_note(table)),
        exact=False,
        stderr=tuple(dealt.stderr.tolist()),
        careless_stderr=errors,
        hands=dealt.hands,
        seed=dealt.seed,
    )
