"""Tables of three to six players: who sits at them, and their solutions, kept for reuse."""

from collections.abc import Sequence
from functools import lru_cache

from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.many.optimal import Optimal, equilibrium_over_all
from duel.many.scope import why_not_solved
from duel.many.table import Table
from duel.strategies.chart import Chart
from duel.strategies.policy import Detail, Strategy, detail_needed
from duel.strategies.seated import ByHolders, BySeat, in_seat
from duel.strategies.totals import Limit

_kept_table = lru_cache(maxsize=2)(Table)
_UNCHANGING = (Limit, Chart, ByHolders)  # unlike a function, which may answer otherwise next time


def table_for(rules: Rules, strategies: Sequence[Strategy] = (), exact: bool = False) -> Table:
    """The table that tells apart all the hands that these strategies do."""
    policies = (policy for strategy in strategies for _, policy in strategy.parts)
    make = _kept_table if all(isinstance(each, _UNCHANGING) for each in policies) else Table
    return make(rules, detail_needed(strategies) if rules.infinite else Detail.CARDS, exact)


def check_solvable(rules: Rules) -> None:
    """Refuse rules under which no best reply can be worked out."""
    if reason := why_not_solved(rules):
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
    try:
        check_solvable(rules)
        solution = equilibrium_over_all(table_for(rules, exact=exact))
    except DuelError as error:
        return str(error)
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
