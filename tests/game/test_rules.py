"""Rules are checked when they are made, and so is whether the deck can run out."""

import pickle
from dataclasses import FrozenInstanceError
from functools import cache

import pytest
from hypothesis import given, strategies as st

from duel.core.errors import DuelError
from duel.game.cards import Deck, can_run_out
from duel.game.rules import Rules
from tests.generators import examples


def test_the_standard_game():
    rules = Rules()
    assert (rules.shoe.size, rules.shoe.points) == (52, 340)
    assert rules.limits == range(12, 22)
    assert rules.symmetric
    assert rules.shared
    assert repr(rules) == "Rules()"


def test_rules_are_frozen_values():
    cards = {2: 30, 1: 30}
    rules = Rules(cards=cards, decks=2)
    cards[3] = 1
    assert repr(rules) == "Rules(cards={1: 30, 2: 30}, decks=2)"
    assert {rules} == {Rules(cards={1: 30, 2: 30}, decks=2), pickle.loads(pickle.dumps(rules))}
    with pytest.raises(FrozenInstanceError):
        rules.target = 31


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ({"decks": " 6 "}, {"decks": 6}),
        ({"decks": float("inf")}, {"decks": "inf"}),
        ({"tie": "Second"}, {"tie": "second"}),
        ({"second_sees": "total, bust"}, {"second_sees": ["bust", "total", "bust"]}),
        ({"second_sees": "none"}, {}),
        ({"cards": {"1": 50, "2": 0}}, {"cards": {1: 50}}),
    ],
    ids=str,
)
def test_other_spellings_give_the_same_rules(typed, plain):
    assert Rules(**typed) == Rules(**plain)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"decks": 0}, "decks must be a whole number from 1"),
        ({"decks": 1.5}, "decks must be"),
        ({"decks": True}, "decks must be"),
        ({"decks": 10**8}, "decks × cards is 5,200,000,000"),
        ({"target": 0}, "target must be"),
        ({"target": 2001}, "target must be a whole number or a half, from 0.5 to 2,000"),
        ({"ace_bonus": -1}, "ace_bonus must be"),
        ({"start_cards": 0}, "start_cards must be"),
        ({"separate_decks": "yes"}, "separate_decks must be true or false"),
        ({"tie": "secnd"}, "Did you mean second"),
        ({"tie": "closer"}, "tie cannot be 'closer'"),
        ({"both_bust": "x"}, "Choose from: draw, first, second, closer"),
        ({"second_sees": ["suit"]}, "second_sees cannot be 'suit'"),
        ({"second_sees": True}, "second_sees must be a list"),
        ({"cards": [1, 2]}, "cards must be a table"),
        ({"cards": {1: 0}}, "cards is empty"),
        ({"cards": {-1: 4}}, "A value in cards"),
        ({"cards": {0: 4}}, "Nobody can ever score"),
        ({"race_to": 50, "target": 1}, "Nobody can ever score"),
        ({"race_to": 50, "target": "none"}, "need never end"),
        ({"decks": "inf", "target": "none", "bust_on": 1}, "need never end"),
        ({"decks": "inf", "cards": {0: 1, 5: 1}}, "need never end"),
        ({"bust_on": 11}, "The deck has no 11"),
        ({"bust_on": "repeat", "face_down": 1}, "face_down=1 cannot go with bust_on"),
        ({"race_to": 50, "players": 3}, "a race is for two"),
        ({"race_ends": "round"}, "needs race_to"),
        ({"race_to": 50, "charlie_bonus": 5}, "needs charlie"),
        ({"cards": {1: -4}}, "copies of 1"),
        ({"cards": {1: 40, "1": 40}}, "one value twice"),
        ({"cards": dict.fromkeys(range(1, 1002), 1)}, "over 1,000 values"),
        ({"natural": 0}, "natural must be"),
        ({"natural": float("nan")}, "natural must be"),
        ({"natural": True}, "natural must be"),
        ({"max_cards": 1}, "max_cards=1 contradicts start_cards=2"),
        ({"charlie": 2}, "charlie=2 contradicts start_cards=2"),
        ({"charlie": 6, "max_cards": 5}, "charlie=6 contradicts max_cards=5"),
        ({"cards": dict.fromkeys(range(1, 7), 1)}, "The deck can run out"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_rules_are_refused_with_the_cause(keys, cause):
    with pytest.raises(DuelError, match=cause):
        Rules(**keys)


@pytest.mark.parametrize(("twos", "draws_up_to"), [(4, 3), (5, 3), (6, 4)])
def test_a_sure_bust_is_forbidden_only_where_it_could_empty_the_deck(twos, draws_up_to):
    assert Rules(cards={2: twos}, target=4).draws_up_to == draws_up_to


def runs_out_in_some_deal(cards, shared, start, most, draws_up_to):
    @cache
    def fails(left, held, points, players_after):
        if held >= start and players_after and fails(left, 0, 0, players_after - 1):
            return True
        if held >= start and (points > draws_up_to or held >= most):
            return False
        return not left or any(
            fails(left[:at] + left[at + 1 :], held + 1, points + card, players_after)
            for at, card in enumerate(left)
        )

    return fails(tuple(sorted(cards)), 0, 0, int(shared))


@examples(60)
@given(st.lists(st.integers(1, 7), min_size=1, max_size=8), st.integers(1, 3), st.integers(0, 6))
def test_running_out_against_trying_every_deal(cards, start, extra):
    deck = Deck({card: cards.count(card) for card in cards})
    for shared, draws_up_to in [(s, t) for s in (True, False) for t in range(sum(cards) + 1)]:
        play = {"shared": shared, "start": start, "most": start + extra, "draws_up_to": draws_up_to}
        truth, players = runs_out_in_some_deal(cards, **play), 1 + play.pop("shared")
        assert can_run_out(deck, players=players, **play) == truth, (players, play)
