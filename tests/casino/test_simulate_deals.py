"""Single rounds from stacked shoes. Cards go player, upcard, player, hole card, then draws."""

import math
from collections import Counter

import numpy as np
import pytest

from duel.casino import Rules
from duel.casino.charts import ROWS, CasinoChart, dealer_chart
from duel.casino.counting import parse_system
from duel.casino.simulation import kernel, kernel as one_round
from duel.casino.simulation.job import IndexPlay, Shoes
from duel.casino.simulation.naming import joker_names
from duel.simulation.compiling import compiled

VALUES = {"*": 0, "A": 1, "T": 10} | {str(card): card for card in range(2, 10)}
INSURE = IndexPlay("insurance", "A", -50, True, "insure")


# Python can run the parts of a kernel as machine code only through kernels of their own.
@compiled
def play_round(game):
    one_round.play_round(game)


@compiled
def true_count(game):
    return kernel.true_count(game, False)


@compiled
def draw(game):
    return kernel.draw(game)


@compiled
def needs_shuffle(game):
    return kernel.needs_shuffle(game)


@compiled
def shuffle(game):
    kernel.shuffle(game)


def stacked(cards, cells=None, departures=(), players=1, system="hi-lo", **keys):
    """The player mimics the dealer, but for the rows in `cells`."""
    rules = Rules(**{"decks": 1} | keys)
    plain = dealer_chart(rules)
    chart = CasinoChart(plain.columns, plain.codes.copy())
    for row, code in (cells or {}).items():
        chart.codes[ROWS.index(row)] = code
    names = joker_names(Rules(**keys | {"decks": "inf"}), chart) if rules.jokers else {}
    job = Shoes(
        rules=rules,
        chart=chart,
        system=parse_system(system),
        departures=departures,
        players=players,
        names=names,
    )
    game = job.new_game(np.random.SeedSequence(1))
    top = [VALUES[card] for card in cards.replace(" ", "")]
    rest = Counter(game["cards"][: game["size"]].tolist()) - Counter(top)
    game["cards"][: game["size"]] = [*top, *rest.elements()]
    game["shuffled"] = game["size"]
    return game


def result(cards, *more, **keys):
    """The first seat's result, from a round that must use exactly these cards."""
    game = stacked(cards, *more, **keys)
    play_round(game)
    assert game["dealt"] == len(cards.replace(" ", ""))
    return game["halves"][0] / 2 + game["paid"][0] * game["payout"]


EIGHTS, ACES = {"pair 8": "P", "hard 11": "D"}, {"pair A": "P", "soft 16": "D"}
GIVE_UP = {"hard 16": "R"}
EXPOSED, JOKER = {"variant": "double-exposure"}, {"variant": "joker", "decks": 2}


@pytest.mark.parametrize(
    ("cards", "cells", "keys", "expected"),
    [
        ("AT T9", {}, {}, 1.5),
        ("AT T9", {}, {"blackjack": "6:5"}, 1.2),
        ("AT TA", {}, {}, 0),
        ("AT TA", {}, {"peek": False}, 0),
        ("AT TA", {}, {"tied_blackjack": "wins"}, 1.5),
        ("AT TA", {}, {"tied_blackjack": "loses"}, -1),
        ("T6 8A", {}, {}, 1),
        ("T6 8A 4", {}, {"h17": True}, -1),
        ("T6 6T T", {}, {}, -1),  # the dealer does not draw against a bust
        ("8T 87 3T T", EIGHTS, {}, 3),
        ("8T 87 3T T", EIGHTS, {"das": False}, 2),
        ("8T 87 8 TTT", EIGHTS, {}, 3),
        ("8T 87 82 T", EIGHTS, {"split_hands": 2}, 2),
        ("8T 87 2", EIGHTS, {"split_hands": 1}, 1),
        ("9T 97 7 T", {"pair 9": "P", "hard 16": "RS"}, {"surrender": "late"}, 0),
        ("AT A7 T T", ACES, {}, 2),  # 21 on a split ace is no blackjack
        ("AT A7 A 5", ACES, {}, -2),
        ("AT A7 A 999", ACES, {"resplit_aces": True}, 3),
        ("AT A7 54 9", ACES, {"hit_split_aces": True}, 3),
        ("AT A7 54 9", ACES, {"hit_split_aces": True, "das": False}, 2),
        ("5T 47 T", {"hard 9": "D"}, {"double": "9-11"}, 2),
        ("5T 47 T", {"hard 9": "D"}, {"double": "10-11"}, 1),
        ("AT 87 2", {"soft 19": "DS"}, {"double": "9-11"}, 2),
        ("AT 77", {"soft 18": "DS"}, {"double": "9-11"}, 1),
        ("2T 37 6T", {"hard 11": "D"}, {}, 1),  # three cards may not double
        ("TT 67 5", {"hard 21": "H"}, {}, 1),
        ("TT 69", GIVE_UP, {"surrender": "late"}, -0.5),
        ("TT 6A", GIVE_UP, {"surrender": "late"}, -1),
        ("TT 6A", GIVE_UP, {"surrender": "late", "peek": False}, -1),
        ("TT 6A", GIVE_UP, {"surrender": "early"}, -0.5),
        ("TT 6A", GIVE_UP, {"surrender": "early", "peek": False}, -0.5),
        ("8T 8A", EIGHTS, {}, -1),
        ("8T 8A 3T T", EIGHTS, {"peek": False}, -3),
        ("TT 99", {}, {}, 0),
        ("TT 99", {}, EXPOSED, -1),
        ("AT T9", {}, EXPOSED, 1),
        ("*T T9", {}, JOKER, 1.5),
        ("*T *A", {}, JOKER, 0),
        ("T*T 5*6 * *4", {}, JOKER, 1),  # the dealer discards three, and the player makes 21
        ("8T 87 *T T", EIGHTS, JOKER, 3),  # it is named a 3, to double on
    ],
)
def test_a_stacked_round(cards, cells, keys, expected):
    assert result(cards, cells, **keys) == expected


@pytest.mark.parametrize(
    ("cards", "expected"),
    [("AA 7T", 0), ("AA 77", -0.5), ("AA TT", 1), ("AA T7", 1), ("TT TA", -1)],
)
def test_insurance_is_taken_on_soft_hands_and_blackjacks_against_an_ace(cards, expected):
    assert result(cards, {}, (INSURE,)) == expected


def test_an_index_does_not_override_surrender():
    stand = (IndexPlay("hard 16", "10", -50, True, "RS"),)
    assert result("TT 67", GIVE_UP, stand, surrender="late") == -0.5
    assert result("TT 27 4", GIVE_UP, stand, surrender="late") == -1


@pytest.mark.parametrize("above", [True, False])
def test_an_index_goes_by_the_unseen_cards_and_the_hole_card_is_one(above):
    seen = -52 / 49  # 10, 10 and 6; the hole card is a ten too
    for threshold, passed in ((seen, above), (math.nextafter(seen, 0), not above)):
        index = (IndexPlay("hard 16", "10", threshold, above, "S"),)
        assert result("TT 6T" if passed else "TT 6T 5", {}, index) == (-1 if passed else 1)


def test_the_farthest_index_passed_wins():
    steps = [(-9, True, "S"), (-5, True, "D"), (5, True, "H")]
    assert result("TT 6T 5", {}, tuple(IndexPlay("hard 16", "10", *s) for s in steps)) == 2
    steps = [(9, False, "S"), (5, False, "D"), (-5, False, "H")]
    assert result("TT 6T 5", {}, tuple(IndexPlay("hard 16", "10", *s) for s in steps)) == 2


def test_other_players_cards_are_counted():
    index = (IndexPlay("hard 16", "10", -3, False, "S"),)
    assert result("TTT 6TT", {}, index, players=2) == -1


@pytest.mark.parametrize("name", ["hi-lo", "ko", "ten-count", "A=-1.5,5=0.25"])
def test_the_true_count_is_right_down_to_the_last_card(name):
    game, system = stacked("", system=name, removed="5 5 K"), parse_system(name)
    for dealt in range(49):
        unseen = np.bincount(game["cards"][dealt:49], minlength=11)[1:]
        assert true_count(game) == pytest.approx(system.true_count(unseen), abs=1e-9)
        draw(game)
    assert true_count(game) == 0


def test_a_shoe_that_runs_out_goes_on_with_the_discards_alone():
    game = stacked("TT TT")
    game["cards"][48:52], game["cards"][:48] = (2, 3, 2, 3), 10
    game["dealt"] = 48
    play_round(game)
    assert (game["halves"][0], game["dealt"], game["end"], game["run_outs"]) == (-2, 2, 48, 1)
    assert true_count(game) == 52
    assert needs_shuffle(game)


def test_a_batch_starts_at_a_round_picked_evenly_from_all_shoes():
    job = Shoes(rules=Rules(decks=1), chart=dealer_chart(Rules()), system=parse_system("ko"))
    game, joined, running = job.new_game(np.random.SeedSequence(2)), [], []
    for _ in range(20_000):
        kernel.join_table(game)
        joined.append(int(game["dealt"]))
    for _ in range(20_000):
        play_round(game)
        if needs_shuffle(game):
            shuffle(game)
        running.append(int(game["dealt"]))
    assert np.mean(joined) == pytest.approx(np.mean(running), abs=0.35)
    assert joined.count(0) == pytest.approx(running.count(0), abs=190)
