"""Tables of three to six players: who sits at them, and their solutions, kept for reuse."""

from collections.abc import Sequence
from functools import lru_cache

from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.many.optimal import Optimal, equilibrium_over_all
from duel.many.scope import why_no_values, why_not_solved
from duel.many.table import Seating, Table
from duel.strategies.chart import Chart
from duel.strategies.policy import Detail, Policy, Strategy, detail_needed
from duel.strategies.seated import ByHolders, BySeat, in_seat
from duel.strategies.slips import Slips
from duel.strategies.totals import Coin, Feel, Limit

_kept_table = lru_cache(maxsize=2)(Table)


def table_for(rules: Rules, strategies: Sequence[Strategy] = (), exact: bool = False) -> Table:
    """The table that tells apart all the hands that these strategies do."""
    make = _kept_table if _are_unchanging(strategies) else Table
    return make(rules, detail_needed(strategies) if rules.infinite else Detail.CARDS, exact)


def valuing_table(rules: Rules, strategies: Sequence[Strategy] = ()) -> Seating:
    """The table that values hands against these strategies: exact if it can be, or simulated."""
    check_has_values(rules)
    if not why_not_solved(rules):
        return table_for(rules, strategies)
    return (_kept_simulation if _are_unchanging(strategies) else _simulation)(rules)


def _simulation(rules: Rules) -> Seating:
    from duel.many.simulated import SimulatedTable

    return SimulatedTable(rules)


_kept_simulation = lru_cache(maxsize=1)(_simulation)


def _are_unchanging(strategies: Sequence[Strategy]) -> bool:
    return not any(_may_change(policy) for each in strategies for _, policy in each.parts)


def _may_change(policy: Policy) -> bool:
    """A function may answer otherwise next time."""
    if isinstance(policy, Slips):
        return _may_change(policy.meant)
    return not isinstance(policy, Limit | Feel | Coin | Chart | ByHolders)


def simulation_note(table: Seating) -> str:
    return (
        f"These figures are simulated, not exact: the other seats were dealt {table.deals:,} "
        f"times, with seed {table.seed}."
    )


def check_has_values(rules: Rules) -> None:
    """Refuse rules under which no best reply can be worked out or simulated."""
    if reason := why_no_values(rules):
        raise DuelError(reason)


def solved_table(rules: Rules, exact: bool = False) -> Optimal:
    """The equilibrium over all strategies, which `optimal` names. It may be refused."""
    solution = _solution_or_refusal(rules, exact)
    if isinstance(solution, str):
        raise DuelError(solution)
    return solution


@lru_cache(maxsize=4)
def _solution_or_refusal(rules: Rules, exact: bool) -> Optimal | str:
    """A search that fails is as slow as one that does not, so its refusal is kept too."""
    if reason := why_not_solved(rules):
        return reason
    try:
        solution = equilibrium_over_all(table_for(rules, exact=exact))
    except DuelError as error:
        return error.message
    for seat, play in reversed(list(enumerate(solution.plays))):  # seats alike share a policy
        ((_, policy),) = play.strategy.parts
        policy.optimal_for = (rules, seat)
    return solution


def optimal_at_table(rules: Rules, seat: Seat) -> Strategy:
    """What `optimal` names in one seat. As the play of all the others, it follows their seats."""
    plays = tuple(play.strategy for play in solved_table(rules).plays)
    return plays[seat] if rules.symmetric else BySeat("optimal", plays[seat].parts, plays)


def other_seats(rules: Rules, seat: Seat) -> list[Seat]:
    return [other for other in range(rules.players) if other != seat]


def all_playing(rules: Rules, seat: Seat, opponent: Strategy) -> list[Strategy]:
    """What each other seat plays, if all play as this opponent does."""
    return [in_seat(opponent, other) for other in other_seats(rules, seat)]
