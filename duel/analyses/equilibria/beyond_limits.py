"""What a player gains by going from the best limit to the rule of the solved game."""

from collections.abc import Mapping
from typing import NamedTuple

from duel.analyses.equilibria.equilibrium import blend
from duel.analyses.equilibria.result import Equilibrium
from duel.analyses.lineup import limits, solved
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.payoffs import payoffs
from duel.game.deck import points_of
from duel.game.seats import FIRST, SEAT_NAMES, SEATS, SECOND
from duel.solver.charting import Playbook
from duel.strategies.chart import Chart
from duel.strategies.policy import Strategy, detail_needed

# Past these sizes, solving outright would hold up the short answer for many seconds.
_MOST_HANDS = 10_000
_MOST_CELLS = 50_000  # the second player's hands, times the things that they may see


class BeyondLimits(NamedTuple):
    """The solved game, beside the equilibrium among limits."""

    value: float
    playbooks: Mapping[str, Playbook]
    # By seat: the edge that the rule by totals adds to that of the limit. The opponent keeps to
    # the limit where the seats are alike, and otherwise plays best.
    gains: Mapping[str, float]


def is_among_limits(result: Equilibrium) -> bool:
    """Whether the strategies were just the limits, and all of them."""
    return result.matrix is not None and result.matrix.rows == tuple(map(str, result.rules.limits))


def beyond_limits(result: Equilibrium) -> BeyondLimits | None:
    """What lies beyond an equilibrium among limits; None, if that takes long to find."""
    rules = result.rules
    if rules.in_turns or rules.players > 2:
        return None
    game = Game(rules)
    cells = len(game.hands[SECOND]) * len(game.sights)
    if len(game.hands[FIRST]) > _MOST_HANDS or cells > _MOST_CELLS:
        return None
    try:
        value, _, books = solved(rules)
    except DuelError:  # too large in some other way; the answer among limits still holds
        return None
    gains = {}
    for seat, mixture in zip(SEATS, (result.first, result.second), strict=True):
        book = books[seat]
        by_totals = Strategy.of("the rule", Chart(book.rule, has_seen=book.chart.uses_seen))
        limit = blend(limits(map(points_of, mixture)), list(mixture.values()))
        mine = [by_totals, limit]
        theirs = [limit if rules.symmetric else books[SECOND if seat == FIRST else FIRST]]
        sides = (mine, theirs) if seat == FIRST else (theirs, mine)
        better, plain = payoffs(Game(rules, detail_needed(mine + theirs)), *sides).edge.ravel()
        gains[SEAT_NAMES[seat]] = float(better - plain if seat == FIRST else plain - better)
    return BeyondLimits(value, {book.seat: book for book in books.values()}, gains)
