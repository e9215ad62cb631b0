"""`State` against the literal dealer, and the exact engine against `State`."""

from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, strategies as st

import duel
from duel.core.errors import DuelError
from duel.game.hands import NOTHING, Seen
from duel.game.rules import FIRST, SECOND, Rules
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State
from tests import literal
from tests.generators import examples, small_rules, whims


def after(rules, *actions):
    state = State(rules)
    for action in actions:
        state = state.apply(action)
    return state


def first_players_edge(state, players):
    """The mean return over every way that the hand can go on."""
    if state.to_move == NOBODY:
        return state.returns()[FIRST]
    if state.to_move == CHANCE:
        chances = state.chance_outcomes()
    else:
        cards, seen, *_ = state.observation(state.to_move)
        stands = Fraction(players[state.to_move](tuple(sorted(cards)), seen))
        chances = {STAND: stands, HIT: 1 - stands}
    return sum(p * first_players_edge(state.apply(a), players) for a, p in chances.items() if p)


def test_a_hand_is_dealt_played_and_paid():
    dealt = after(Rules(second_sees="count"), 10, 2, 10, 8)
    assert (dealt.to_move, dealt.legal_actions()) == (FIRST, (STAND, HIT))
    assert dealt.apply(HIT).chance_outcomes()[10] == Fraction(14, 48)
    assert dealt.observation(SECOND)[:2] == ((10, 8), NOTHING)
    bust = dealt.apply(HIT).apply(10)
    assert (bust.to_move, bust.returns()) == (SECOND, (0, 0))
    assert bust.observation(SECOND)[:2] == ((10, 8), Seen(size=3))
    assert (bust.apply(STAND).to_move, bust.apply(STAND).returns()) == (NOBODY, (-1, 1))
    assert dealt.hands == ((10, 2), (10, 8))


@pytest.mark.parametrize("actions", [(11,), (1, 1, 1, 1, HIT, 1), (9, 9, 9, 9, STAND, STAND, HIT)])
def test_an_illegal_action_is_refused(actions):
    with pytest.raises(DuelError, match="not one of"):
        after(Rules(), *actions)


@examples(150)
@given(small_rules(), st.integers(0, 10**6))
def test_random_play_follows_the_literal_rules(rules, seed):
    random, state = Random(seed), State(rules)
    while state.to_move != NOBODY:
        if state.to_move == CHANCE:
            assert sum(state.chance_outcomes().values()) == 1
        else:
            assert not literal.must_stand(rules, state.hands[state.to_move])
        state = state.apply(random.choice(state.legal_actions()))
    first, second = (tuple(sorted(hand)) for hand in state.hands)
    cut_short = rules.bust_ends and any(literal.is_bust(rules, hand) for hand in state.hands)
    for seat, hand in enumerate((first, second)):
        assert seat in state.stood or literal.must_stand(rules, hand) or cut_short
    gain = float(literal.gain(rules, first, second))
    assert state.returns() == (gain, -gain)
    if not cut_short:
        assert state.observation(SECOND).seen == literal.sight(rules, first)


@examples(25)
@given(small_rules(target=5, start_cards=1), st.data())
def test_the_exact_engine_agrees_with_walking_every_state(rules, data):
    first, second = (data.draw(whims(rules)) for _ in range(2))
    edge = duel.matrix(first.strategy, second.strategy, rules=rules).edge.array.item()
    walked = first_players_edge(State(rules), (first.player, second.player))
    assert edge == pytest.approx(walked, abs=1e-12)
