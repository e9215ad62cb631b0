"""The rule `players`: seats, what they see, and a deck that must last."""

from collections import Counter
from functools import cache, reduce

import pytest
from hypothesis import given, strategies as st

from duel.core.errors import DuelError
from duel.game.cards import Deck, can_run_out
from duel.game.rules import Rules, seat_named
from duel.game.state import STAND, State
from tests.generators import examples, small_decks


def test_seats_go_by_name_or_by_number():
    assert [seat_named(name, 3) for name in ("first", "2", 3, "third")] == [0, 1, 2, 2]
    for name in ("third", 3, "0"):
        with pytest.raises(DuelError, match="seat"):
            seat_named(name)


@pytest.mark.parametrize("players", [1, 7, 2.5])
def test_there_are_two_to_six_players(players):
    with pytest.raises(DuelError, match="players"):
        Rules(players=players)


def test_the_best_hands_share_the_pot_and_later_seats_see_all_before_them():
    rules = Rules(players=3, start_cards=1, second_sees="total")
    state = reduce(State.apply, [7, 9, 9, STAND, STAND], State(rules))
    known = state.observation(2)
    assert (known.seen.total, [seen.total for seen in known.earlier]) == (9, [7, 9])
    assert state.apply(STAND).returns() == (-1, 0.5, 0.5)


@examples(150)
@given(small_decks(), st.integers(3, 4), st.integers(1, 2), st.integers(2, 5), st.integers(1, 6))
def test_a_deck_runs_out_just_when_some_play_empties_it(cards, players, start, most, highest):
    @cache
    def empties(left, waiting, held, points):
        if held >= start and waiting and empties(left, waiting - 1, 0, 0):
            return True
        if held >= start and (points > highest or held >= most):
            return False
        return not left or any(
            empties(left[:n] + left[n + 1 :], waiting, held + 1, points + card)
            for n, card in enumerate(left)
        )

    truth = empties(tuple(sorted(Counter(cards).elements())), players - 1, 0, 0)
    keys = {"players": players, "start": start, "most": most, "draws_up_to": highest}
    assert can_run_out(Deck(cards), **keys) == truth
