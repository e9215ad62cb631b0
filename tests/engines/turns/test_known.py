"""Known values, the cache, progress and Ctrl-C."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import duel
from duel.analyses.play import Match
from duel.core.errors import DuelError
from duel.core.status import listening
from duel.engines.turns import solutions
from duel.engines.turns.game import turn_game
from tests.engines.turns import walking

SMALL = duel.Rules(
    cards={"1..7": 1}, target=9, start_cards=1, ace_bonus=0, face_down=1, turns="alternate"
)
TWELVE_CARDS = replace(SMALL, cards={"1..4": 3}, target=8, start_cards=2, bust_ends=True)


# Each value is from a sequence-form linear programme over every history.
@pytest.mark.parametrize(
    ("rules", "value"),
    [
        (replace(SMALL, both_bust="closer"), -0.004563492063),
        (replace(SMALL, both_bust="closer", stand_is_final=False), -0.010173476621),
        (replace(SMALL, turns="whole"), -0.054629629630),
        (replace(SMALL, face_down=0), -0.048809523810),
        (replace(SMALL, cards={"1..4": 3}, target=6, ace_bonus=3), -0.006926406926),
        (TWELVE_CARDS, -0.024561263678),
    ],
)
def test_small_games_to_seven_places(rules, value):
    low, high, *_ = solutions.solve(turn_game(rules), 1e-7)
    assert low - 1e-12 <= value <= high + 1e-12 <= low + 1.1e-7


def test_an_opening_of_the_eleven_card_game():
    """A plain solver, scripts/baseline_turns.cpp, gives +0.0280, to within 2e-4."""
    low, high, *_ = solutions.solve(turn_game(duel.load_rules("eleven-open")), 1e-3, ((1,), (4,)))
    assert low - 2e-4 <= 0.0280 <= high + 2e-4


@pytest.mark.parametrize("preset", ["eleven-open", "eleven-pass"])
def test_the_order_of_the_draws_changes_nothing_between_limits(preset):
    hidden, in_turns = (duel.matrix(rules=duel.load_rules(p)) for p in ("eleven-cards", preset))
    assert in_turns.edge.array == pytest.approx(hidden.edge.array, abs=1e-14)


def spoil_entry(path, array, spoil):
    """Change one array, and leave the entry's checksums and contents right."""
    with np.load(path) as kept:
        arrays = dict(kept)
    member = f"arr_{arrays['contents'][1:].tolist().index(array)}"
    np.savez(path, **arrays | {member: spoil(arrays[member])})


def test_a_cached_solution_is_used_unless_the_kernels_could_not_read_it(cache_folder):
    game = turn_game(SMALL)
    bounds = solutions.solve(game, 1e-4)[:2]
    (entry,) = cache_folder.iterdir()
    for spoil, is_used in ((np.copy, True), (lambda child: child + 10**6, False)):
        spoil_entry(entry, "first_child", spoil)
        before = entry.read_bytes()
        assert solutions.solve(game, 1e-4)[:2] == pytest.approx(bounds, abs=1e-15)
        assert (entry.read_bytes() == before) == is_used  # a new search replaces it


def test_the_whole_answer_comes_from_the_cache_without_the_kernels(cache_folder):
    script = (
        "import duel, json, sys; from tests.engines.turns.test_known import TWELVE_CARDS as rules;"
        "print(json.dumps(duel.equilibrium(rules=rules, over='all').to_dict()));"
        "assert 'numba' not in sys.modules"
    )
    solved = duel.equilibrium(rules=TWELVE_CARDS, over="all").to_dict()
    again = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert json.loads(again.stdout) == solved


def test_progress_gives_the_openings_the_bounds_and_the_time_left():
    said = []
    with listening(said.append):
        duel.equilibrium(rules=TWELVE_CARDS, over="all")
    pattern = r"Solving: \d+/16 openings, edge [-+][\d.]+% to [-+][\d.]+%, \d+ s left"
    assert any(re.fullmatch(pattern, status) for status in said)


def test_ctrl_c_leaves_true_bounds():
    def interrupt(status):
        if " openings" in status:
            raise KeyboardInterrupt

    with listening(interrupt):
        result = duel.equilibrium(rules=TWELVE_CARDS, over="all")
    low, high = result.bounds
    assert result.interrupted
    assert low < -0.024561263678 < high < low + 0.2


def test_open_twenty_with_cards_put_back():
    """A plain recursion over its 780 positions gives this."""
    rules = replace(duel.load_rules("open-twenty"), decks="inf")
    best = duel.equilibrium(rules=rules).best
    assert best.exact
    assert best.bounds == (best.value, best.value)
    assert best.value == pytest.approx(-0.040997304137, abs=1e-12)
    assert duel.respond("optimal", rules=rules).edge == pytest.approx(best.value, abs=1e-12)


def test_slips_in_an_open_game_too_large_for_a_whole_tree_have_exact_figures():
    table = duel.matrix(["optimal", "rash:optimal,0.1"], "optimal", rules="open-twenty")
    assert table.exact
    assert table.edge["rash:optimal,0.1", "optimal"] < table.edge["optimal", "optimal"] - 0.01


def test_a_plain_choice_is_advised_without_solving():
    said = []
    with listening(said.append):
        advice = duel.advise("10 2 6", rules="chat-bot-turns", theirs="10 9")
    assert (advice.action, advice.opponent) == ("hit", "near-optimal")
    assert advice.stand == pytest.approx(-1)
    assert not any("Solving" in status for status in said)


def test_advice_and_play_solve_only_the_opening_at_hand(cache_folder):
    advice = duel.advise("2 10", rules="chat-bot-turns", theirs="10")
    assert (advice.action, advice.opponent) == ("hit", "optimal")
    assert len(list(cache_folder.iterdir())) == 1
    match = Match("optimal", "eleven-open", seed=1)
    review = match.review([match.play(1, lambda cards, _: True)])
    assert review.expected - review.cost + review.luck == pytest.approx(review.result)
    assert len(list(cache_folder.iterdir())) == 2


@pytest.mark.parametrize(
    ("question", "seat", "moves"),
    [
        ({"cards": "3 7", "theirs": "5"}, "first", ""),
        ({"cards": "3 7", "theirs": "5 2"}, "second", "hit"),
        ({"cards": "3 7", "theirs": "5", "seat": "second"}, "second", "stand"),
        ({"cards": "3 7 1 2", "theirs": "5 4"}, "first", "hit hit hit stand"),
        ({"cards": "3 7 1", "theirs": "5 4", "moves": "hh"}, "first", "hit hit"),
    ],
)
def test_the_moves_follow_from_the_cards(question, seat, moves):
    advice = duel.advise(against=17, rules=duel.load_rules("eleven-open"), **question)
    assert (advice.seat, " ".join(advice.moves)) == (seat, moves)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"cards": "3 7"}, "face-up cards with theirs"),
        ({"cards": "3 7", "theirs": "7"}, "the deck has 1"),
        ({"cards": "16", "theirs": "7"}, "the cards matter"),
        ({"cards": "3 7", "theirs": "5", "moves": "hit"}, "no card is given"),
        ({"cards": "3 7", "theirs": "5", "moves": "stand stand"}, "end the hand"),
        ({"cards": "3 7", "theirs": "5", "moves": "fold"}, "Cannot read"),
        ({"cards": "3 7", "theirs": "10 11 2"}, "cannot be"),
        ({"cards": "3 7 1 2", "theirs": "10 11 4"}, "could not have drawn"),
    ],
)
def test_a_position_that_cannot_be_is_refused(question, cause):
    with pytest.raises(DuelError, match=cause):
        duel.advise(against=17, rules=duel.load_rules("eleven-open"), **question)


def test_advice_goes_on_after_a_move_that_the_opponent_never_makes():
    advice = duel.advise("3 7 1", 17, rules=duel.load_rules("eleven-open"), theirs="2")
    assert "slipped" in advice.notes[0]
    assert sum(each.chance for each in advice.hidden) == pytest.approx(1)


def test_a_best_reply_to_a_limit_is_dealt_as_it_was_computed():
    reply = duel.respond(5, rules=TWELVE_CARDS)
    dealt = duel.tournament(reply.strategy, 5, rules=TWELVE_CARDS, hands=400_000, seed=1)
    assert dealt.agrees
    assert reply.edge > reply.rule_edge + 4 * dealt.stderr.array.item()


def test_a_game_so_small_that_only_one_seat_has_draws_to_cut():
    rules = replace(TWELVE_CARDS, cards={"1..2": 12}, target=3, start_cards=1)
    low, high = duel.equilibrium(rules=rules, over="all").bounds
    value = walking.value_by_linear_programme(list(walking.endings(rules)))
    assert low - 1e-9 <= value <= high + 1e-9 <= low + 1e-4


def test_a_game_with_too_many_totals_is_refused():
    rules = replace(SMALL, cards={"600..700": 1}, target=2_000)
    with pytest.raises(DuelError, match="too large"):
        duel.advise([600], 1_500, rules=rules)
