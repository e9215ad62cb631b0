"""Known values, the cache, Ctrl-C and the limit of size."""

from dataclasses import replace

import numpy as np
import pytest

import duel
from duel.core.errors import DuelError
from duel.core.status import listening
from duel.engines.turns import solving
from duel.engines.turns.game import TurnGame, turn_game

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
    low, high, *_ = solving.solve(turn_game(rules), 1e-7)
    assert low - 1e-12 <= value <= high + 1e-12 <= low + 1.1e-7


def test_an_opening_of_the_eleven_card_game():
    """A plain solver, scripts/baseline_turns.cpp, gives +0.0280, to within 2e-4."""
    low, high, *_ = solving.solve(turn_game(duel.load_rules("eleven-open")), 1e-3, [((1,), (4,))])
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


def test_a_kept_solution_is_used_only_if_it_passes_its_proof(cache_folder):
    game = turn_game(SMALL)
    bounds = solving.solve(game, 1e-4)[:2]
    (entry,) = cache_folder.iterdir()
    for name, spoil, is_used in (
        ("first_chances", np.copy, True),
        ("first_chances", np.ones_like, False),
        ("first_child", lambda child: child + 10**6, False),
    ):
        spoil_entry(entry, name, spoil)
        before = entry.read_bytes()
        assert solving.solve(game, 1e-4)[:2] == pytest.approx(bounds, abs=1e-15)
        assert (entry.read_bytes() == before) == is_used  # a new search replaces it


def test_ctrl_c_leaves_true_bounds():
    def interrupt(status):
        if " 2 of " in status:
            raise KeyboardInterrupt

    with listening(interrupt):
        result = duel.equilibrium(rules=TWELVE_CARDS, over="all")
    low, high = result.bounds
    assert result.interrupted
    assert low < -0.024561263678 < high < low + 0.2


def test_a_game_too_large_for_the_memory_is_refused():
    game = TurnGame(duel.load_rules("chat-bot-turns"))
    game.bytes_for_a_tree = 10**8
    with pytest.raises(DuelError, match=r"too large to solve exactly in the .* GB"):
        solving.solve(game, 1e-4)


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
