"""The sub-hands' short cuts for sights, against the same sums taken pair by pair."""

import numpy as np
import pytest

from duel.engines.exact import sub_hands
from duel.engines.exact.coupling import PairByPair
from duel.engines.exact.game import Game
from duel.engines.exact.plans import make_plans
from duel.engines.exact.replies import standing_values, surprise_values
from duel.engines.limits import limits
from duel.game.rules import FIRST, SECOND, Rules


@pytest.mark.parametrize("sees", ["count,bust", "total"])
@pytest.mark.parametrize("cells_at_once", [1, 500, 10**6])
def test_sights_are_summed_alike_in_batches_of_any_size(cells_at_once, sees):
    game = Game(Rules(target=11, second_sees=sees))
    first, second = game.sides
    random = np.random.default_rng(0)
    table = random.random((game.showdown.anything + 1,) * 2)
    plans = random.random((len(second.hands), len(game.sights))) * second.hands.possible[:, None]
    plan = random.random(len(first.hands)) * first.hands.possible
    quick = sub_hands.SubHands(
        second.hands, first.hands.longest, exact=False, cells_at_once=cells_at_once
    )

    met = second, plans, first, table, game.sight_of
    by_part = first, plan, second, table, game.sight_of
    mine, theirs = first.hands.possible, second.hands.possible
    assert quick.values_met(*met)[mine] == pytest.approx(PairByPair().values_met(*met)[mine])
    assert quick.values_by_part(*by_part)[theirs] == pytest.approx(
        PairByPair().values_by_part(*by_part)[theirs]
    )


def test_the_parts_of_a_game_make_up_the_whole():
    game = Game(Rules(target=17, second_sees="cards"))
    parts = list(game.parts())

    def for_first(each):
        return standing_values(each, FIRST, make_plans(each, limits([14]), SECOND))

    assert len(parts) > 1
    assert np.allclose(sum(map(for_first, parts)), for_first(game), rtol=0, atol=1e-12)
    side_by_side = np.hstack([surprise_values(part) for part in parts])
    assert np.allclose(side_by_side, surprise_values(game), rtol=0, atol=1e-12)
