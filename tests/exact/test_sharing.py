"""Games of the same rules share their hands and sub-hands, unless they are large."""

import gc
import weakref

import pytest

from duel.analyses.matrix import matrix
from duel.exact import descent
from duel.exact.game import Game
from duel.game.rules import Rules
from duel.strategies.policy import Detail


def test_a_second_game_reuses_the_first_ones_work():
    first, second = Game(Rules(target=12)), Game(Rules(target=12), Detail.CARDS)
    assert second.hands[0] is first.hands[0]
    assert second.coupling is first.coupling
    assert Game(Rules(target=12), exact=True).coupling is not first.coupling
    assert Game(Rules(target=12, tie="first")).hands[0].rules.tie == "first"


def test_a_table_is_not_summed_twice(monkeypatch):
    before = matrix([16, 17]).edge[16, 17]
    assert matrix([17, 18]).edge[17, 18] == pytest.approx(0.006679, abs=1e-6)
    monkeypatch.setattr(descent, "totals", lambda *_: pytest.fail("summed again"))
    assert matrix([16, 17]).edge[16, 17] == before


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
