"""Games of the same rules share their hands and sub-hands, unless they are large."""

import gc
import weakref

import pytest

from duel.analyses.lineup import resolve
from duel.engines.exact.game import Game
from duel.engines.exact.plans import make_plans
from duel.game.policy import Detail
from duel.game.rules import FIRST, Rules


def test_a_second_game_reuses_the_first_ones_work():
    first, second = Game(Rules(target=12)), Game(Rules(target=12), Detail.CARDS)
    assert second.hands[0] is first.hands[0]
    assert second.coupling is first.coupling
    assert Game(Rules(target=12), exact=True).coupling is not first.coupling
    assert Game(Rules(target=12, tie="first")).hands[0].rules.tie == "first"


def test_a_table_is_not_summed_twice():
    def summed(limit):
        game = Game(Rules())
        plans = make_plans(game, resolve(limit, game.rules, "first"), FIRST)
        return game.totals(plans.ends, [game.showdown.over_bust(game.showdown.wins(FIRST), FIRST)])

    before = summed(16)
    assert summed(17)[0] != before[0]
    assert summed(16) is before


def test_shared_hands_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        Game(Rules(target=12)).hands[0].score[0] = 1


def test_a_large_game_is_not_kept():
    hands = weakref.ref(Game(Rules(target=36)).hands[0])
    gc.collect()
    assert hands() is None


def test_only_the_latest_games_are_kept():
    hands = weakref.ref(Game(Rules(target=5)).coupling.sub_hands)
    for target in range(6, 12):
        assert Game(Rules(target=target)).coupling
    gc.collect()
    assert hands() is None
