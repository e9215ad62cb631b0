"""Bounds hold however much is cut: against `State`, and against whole trees of larger games."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import duel
from duel.analyses.lineup import resolve_one
from duel.core.errors import DuelError
from duel.engines.turns import replies, search
from duel.engines.turns.game import game_between, turn_game
from duel.engines.turns.scripts import joined
from duel.engines.turns.tails import Lean
from duel.engines.turns.walk import TREMBLE, Walk
from duel.game.policy import Strategy
from duel.game.rules import SEATS
from tests.engines.turns import walking
from tests.engines.turns.test_against_state import as_player, opponents
from tests.engines.turns.test_known import SMALL, TWELVE_CARDS
from tests.engines.turns.walking import Moody, endings, rules_with_turns
from tests.generators import examples

ROUNDING = 1e-12


def bounds(rules, seat, player, rival, threshold):
    """The least and the most for the player, the most for a best reply, and whether it was cut."""
    game = game_between(rules, {seat: player, 1 - seat: rival})
    walk = Walk.against(game, tuple(game.openings), seat, game.entrant(rival), game.entrant(player))
    walk.down(seat, threshold, TREMBLE)
    least, most = walk.up(lean=Lean.LEAST), walk.up(lean=Lean.MOST)
    return least, most, walk.up(best=True, lean=Lean.MOST), walk.is_cut


@examples(20)
@given(rules_with_turns(), st.sampled_from(SEATS), st.integers(0, 99), st.data())
def test_cut_bounds_hold_what_every_history_gives(rules, seat, mood, data):
    games, moody = list(endings(rules)), Moody(mood)
    rival, rival_plays = data.draw(opponents(rules))
    plays = [rival_plays] * 2
    plays[seat] = [(1, moody.player(rules))]
    edge = walking.edge(games, *plays) * (1 - 2 * seat)
    best = walking.best_values(games, seat, rival_plays)[()]
    strategies = Strategy.of("moody", moody), resolve_one(rival, rules, 1 - seat)
    for threshold in (10, 0.1, 0.01):
        least, most, most_of_all, _ = bounds(rules, seat, *strategies, threshold)
        assert least - ROUNDING <= edge <= most + ROUNDING
        assert best <= most_of_all + ROUNDING


@st.composite
def longer_games(draw):
    keys = {
        "cards": draw(st.sampled_from([{"1..5": 2}, {"1..4": 4}, {"1..3": 3, 5: 6}, {"2..5": 3}])),
        "decks": draw(st.sampled_from([1, 1, "inf"])),
        "separate_decks": draw(st.booleans()),
        "target": draw(st.sampled_from([8, 9])),
        "ace_bonus": draw(st.sampled_from([0, 2, 4])),
        "start_cards": draw(st.sampled_from([1, 2])),
        "face_down": draw(st.sampled_from([0, 1, 1, 2])),
        "turns": (turns := draw(st.sampled_from(["alternate", "whole"]))),
        "stand_is_final": turns == "whole" or draw(st.booleans()),
        "bust_ends": draw(st.booleans()),
        "both_bust": draw(st.sampled_from(["draw", "closer", "second"])),
        "charlie": draw(st.sampled_from([None, None, 4])),
        "natural": draw(st.sampled_from([None, 1.5])),
    }
    try:
        return duel.Rules(**keys)
    except DuelError:
        assume(False)


@examples(25)
@given(longer_games(), st.sampled_from(SEATS), st.integers(0, 99), st.booleans())
def test_cut_bounds_hold_what_the_whole_tree_gives(rules, seat, mood, against_a_script):
    player = Strategy.of("moody", Moody(mood))
    rival = resolve_one("mix:5=1,7=1" if mood % 2 else Strategy.of("", Moody(mood + 1)), rules, 0)
    if against_a_script:
        rival = duel.respond(player, rules=rules, seat=2 - seat).strategy
    edge, _, best, was_cut = bounds(rules, seat, player, rival, 0)
    assert not was_cut
    for threshold in (10, 1e-2, 1e-3):
        least, most, most_of_all, _ = bounds(rules, seat, player, rival, threshold)
        assert least - ROUNDING <= edge <= most + ROUNDING
        assert best <= most_of_all + ROUNDING


# The values are from a sequence-form linear programme over every history.
@pytest.mark.parametrize(
    ("rules", "value"),
    [(replace(SMALL, both_bust="closer"), -0.004563492063), (TWELVE_CARDS, -0.024561263678)],
)
def test_a_search_that_is_cut_short_proves_the_very_play_that_it_gives(rules, value):
    game, games = turn_game(rules), list(endings(rules))
    gaps = []
    for work in (10**3, 10**7):
        budget = search.Budget(work, work)
        found = [[*search.search(game, each, 1e-3, budget, Event())][-1] for each in game.openings]
        low, high = np.average([each[:2] for each in found], 0, list(game.openings.values()))
        scripts = (joined([each.scripts[seat] for each in found]) for seat in SEATS)
        first, second = (as_player(Strategy.of("", script), rules) for script in scripts)
        assert low - ROUNDING <= -walking.best_values(games, 1, first)[()] < value
        assert value < walking.best_values(games, 0, second)[()] <= high + ROUNDING
        gaps.append(high - low)
    assert gaps[0] > 2 * gaps[1]


# From scripts/baseline_turns.cpp, on the whole tree.
@pytest.mark.parametrize(
    ("second", "low", "high"), [(10, -0.041269, -0.041250), (9, 0.103263, 0.103282)]
)
def test_two_openings_of_the_game_with_52_cards(second, low, high):
    game = turn_game(duel.load_rules("chat-bot-turns"))
    *_, found = search.search(game, ((10,), (second,)), 3e-4, search.Budget(), Event())
    assert found.low <= high
    assert low <= found.high <= found.low + 3e-4


def test_a_figure_from_a_cut_tree_is_within_its_doubt():
    rules = replace(SMALL, cards={"1..9": 1}, target=15)
    rival = Strategy.of("moody", Moody(1))
    rough, fine = (replies.best_edge(rules, 0, rival, work) for work in (1e5, 3e7))
    assert 0 < abs(rough.value - fine.value) <= rough.doubt + fine.doubt
    assert fine.doubt < rough.doubt / 10
