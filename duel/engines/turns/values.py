"""What standing and hitting are worth by hand and by the total that shows, whatever the moves."""

from collections.abc import Sequence

import numpy as np

from duel.core.arrays import Array, Floats
from duel.engines.exact.listing import GONE
from duel.engines.exact.replies import ROUNDING
from duel.engines.interface import HandFigures
from duel.engines.turns.game import watched_game
from duel.engines.turns.replies import over_openings
from duel.engines.turns.sweep_down import CUT, NO_DRAWS
from duel.engines.turns.tails import BUSTS
from duel.engines.turns.usual import usual_limits
from duel.engines.turns.walk import TREMBLE, Walk
from duel.game.charts import NONE
from duel.game.policy import Strategy
from duel.game.rules import SEAT_NAMES, Rules, Seat, other_seat
from duel.game.state import HIT, STAND

_SLIP = 1e-6  # a hand that best play never comes to is reached by so many slips
_AVERAGES = (
    "A hand's worth also depends on the order of the cards, and on whether the other player has "
    "stood. These figures are averages over all that, by how often it comes up."
)
_BY_TOTALS = "The rarest hands have the figures of their total."


class TurnValues:
    """A `ValueTable`."""

    def __init__(self, rules: Rules, seat: Seat, rival: Strategy) -> None:
        game = watched_game(rules, rival)
        self.hands = hands = game.hands
        found, are_cut = zip(*over_openings(game, seat, rival, _sums), strict=True)
        sums, shown = np.sum(found, axis=0), usual_limits(game, seat).sights
        self.sights, sums = [game.sights[at] for at in shown], sums[:, :, shown]
        self.is_cut = any(are_cut)
        self.notes = (_AVERAGES, *[_BY_TOTALS] * self.is_cut)
        self._is_held = hands.possible & (hands.hard <= rules.highest)
        if self.is_cut:
            total = np.unique(2 * hands.in_steps(hands.score) + (hands.high_aces > 0), False, True)[
                1
            ]
            by_total = np.zeros((len(sums), total.max() + 1, len(shown)))
            np.add.at(
                by_total.swapaxes(0, 1), total, (sums * hands.chooses[:, None]).swapaxes(0, 1)
            )
            sums = np.where((sums[0] > 0) | ~hands.chooses[:, None], sums, by_total[:, total])
        self._sums = sums

    def figures(self, hands: Array, sights: Sequence[int]) -> HandFigures:
        chance, *sums = self._sums[:, hands][:, :, list(sights)]
        stand, hit, bust = (each / np.where(chance > 0, chance, 1) for each in sums)
        is_lost = stand < ROUNDING - min(self.hands.rules.natural or 1, 1)
        draws = self.hands.chooses[hands, None] & ((hit > stand + ROUNDING) | is_lost)
        possible = (chance > 0) & self._is_held[hands, None]
        return HandFigures(possible, np.zeros_like(possible), draws, stand, hit, bust)

    def errors(self, hands: Array, sights: Sequence[int]) -> None:
        return None


def _sums(walk: Walk, work: float) -> tuple[Floats, bool]:
    """[figure, hand, sight]: its chance; and that times the worth of a stand, a hit and a bust."""
    game, seat = walk.game, walk.sweep.seat
    walk.refine(work, TREMBLE).up(best=True)
    visits = walk.visits[walk.nodes["mover"][walk.visits["node"]] == seat]
    at, part, hand = walk.hands_at(visits["node"], seat)
    at, part, hand = (each[hand != GONE] for each in (at, part, hand))
    nodes = walk.nodes[visits["node"]]
    chooses = game.hands.chooses[hand] & (visits["draws"][at] != NO_DRAWS)
    slot = (nodes["slot"][at] + part) * chooses
    stood = np.where(visits["after_stand"] == NONE, visits, walk.visits[visits["after_stand"]])

    def standing() -> Array:
        forced = walk.sweep.figures[stood["value"][at] + part]
        return np.asarray(np.where(chooses, walk.worth[slot, STAND], forced))

    stand, hit = standing(), walk.worth[slot, HIT] * chooses
    walk.stand[slot[chooses]] = walk.stand[slot[chooses]].clip(_SLIP, 1 - _SLIP)
    reach = walk.own_reach()[1][visits["value"][at] + part]
    walk.up(np.ones_like(game.gains[seat]))
    chance = standing()
    # With every draw cut, and only my bust paid, a hit is worth its chance of a bust.
    walk.visits["last_link"] = walk.visits["first_link"]
    walk.visits["draws"][walk.visits["draws"] != NO_DRAWS] = CUT
    busts = np.zeros((2, 2, 2, *[int(walk.layout.kind.max()) + 1] * 2))
    busts[1, :, BUSTS] = 1
    walk.up_with(np.zeros(game.gains[seat].shape), (busts, busts))
    sight = walk.layout.visible[nodes[f"{SEAT_NAMES[other_seat(seat)]}_up"]][at]
    shape = len(game.hands), len(game.sights)
    cell, figures = (
        np.ravel_multi_index((hand, sight), shape),
        (chance, stand, hit, walk.worth[slot, HIT] * chooses),
    )
    sums = [np.bincount(cell, reach * each, shape[0] * shape[1]) for each in figures]
    return np.reshape(sums, (-1, *shape)), walk.is_cut
