"""One game of a comparison, where three to six play."""

from duel.analyses.balancing.summaries import GameSummary, Seated, SeatSummary, seat_summary
from duel.analyses.engines import engine_for
from duel.analyses.lineup import StrategyLike, resolve_one
from duel.analyses.many_opponents import opponents_of
from duel.analyses.many_tables import table_for
from duel.basics.arrays import Array
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat
from duel.strategies.policy import Strategy
from duel.strategies.seated import BySeat, in_seat


def table_summary(name: str, asked: Rules, careless: "StrategyLike | None") -> GameSummary:
    rules, others, plays, notes = opponents_of("optimal", asked, FIRST)
    first = others[0] if rules.symmetric else opponents_of("optimal", rules, SECOND).others[0]
    seated, solved = [first, *others], plays == "optimal"
    everyone = BySeat(plays, first.parts, tuple(seated))
    # Only where cards are put back can the careless player need a table of more detail.
    detailed = [resolve_one(careless, rules, SECOND)] if careless and rules.infinite else []
    table, engine = table_for(rules, [*seated, *detailed]), engine_for(rules)
    figures = table.seats(seated)

    def summary(seat: Seat) -> SeatSummary:
        def edges_of(players: list[Strategy]) -> Array:
            own = [in_seat(player, seat) for player in players]
            return table.edges(seat, own, seated[:seat] + seated[seat + 1 :])

        bust = cards = 0.0
        for weight, policy in seated[seat].parts:
            busts, held = engine.bust_and_cards(seat, Strategy.of(plays, policy), everyone)
            bust, cards = bust + weight * busts, cards + weight * held
        edge, win = round(figures[seat].edge, 14) + 0.0, figures[seat].win
        found = Seated(rules, seat, everyone, edges_of, edge, win, bust, cards)
        return seat_summary(found, 0.0 if solved else None, careless)

    seats = range(rules.players)
    summaries = [summary(FIRST)] * len(seats) if rules.symmetric else list(map(summary, seats))
    return GameSummary(
        name=name,
        rules=asked,
        value=summaries[FIRST].edge,
        draw=max(0.0, round(1 - sum(each.win for each in figures), 14)),
        first=summaries[FIRST],
        second=summaries[SECOND],
        later=tuple(summaries[2:]),
        solved=solved,
        notes=notes,
    )
