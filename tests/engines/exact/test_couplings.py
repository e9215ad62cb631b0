"""The sub-hands' short cuts for sights, against the same sums taken pair by pair."""

import numpy as np
import pytest

from duel.engines.exact import sub_hands
from duel.engines.exact.coupling import PairByPair
from duel.engines.exact.game import Game
from duel.game.rules import Rules


@pytest.mark.parametrize("cells_at_once", [1, 500, 10**6])
def test_sights_are_summed_alike_in_batches_of_any_size(cells_at_once):
    game = Game(Rules(target=11, second_sees=("count", "bust")))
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
