"""Sweeps of a rule, matches and populations, each against another way to the answer."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import duel
from duel.analyses.compare import swept
from duel.analyses.rank import evolution

pytestmark = pytest.mark.filterwarnings("error")
SMALL = duel.Rules(cards={"1..4": 3}, ace_bonus=0, target=7, start_cards=1)


@pytest.mark.parametrize(
    ("key", "given", "values"),
    [
        ("target", "19..21", [19, 20, 21]),
        ("target", "20..20.5, 23", [20, 20.5, 23]),
        ("target", range(19, 21), [19, 20]),
        ("decks", "1,2,6,inf", [1, 2, 6, "inf"]),
        ("face_down", "0..1,all", [0, 1, "all"]),
        ("tie", "draw,first,second", ["draw", "first", "second"]),
        ("second_sees", "none or bust,count", [(), ("bust", "count")]),
        ("removed", "none or A,10", ["", "A 10"]),
        ("bust_ends", [False, True], [False, True]),
    ],
)
def test_a_rule_takes_a_range_or_a_list(key, given, values):
    assert [getattr(rules, key) for _, rules in swept([], {key: given})[0]] == values


def test_commas_in_what_is_seen_or_removed_are_one_value():
    games, varied = swept([], {"second_sees": "bust,count", "removed": "A,10", "decks": "1,2"})
    assert varied == {"decks": ("1", "2")}
    assert games[1] == ("decks 2", duel.Rules(second_sees="bust,count", removed="A 10", decks=2))


def test_each_game_of_a_sweep_is_as_it_would_be_alone(cli):
    found = cli("compare wheel --tie first,second --target 19..20 --json").json
    assert found["games"][1]["name"] == "target 19, tie second"
    for game in found["games"]:
        alone = duel.equilibrium(rules=duel.Rules(**game["rules"]), over="all")
        assert game["value"] == pytest.approx(alone.value, abs=1e-9)
    assert found["fairest"] == [min(found["games"], key=lambda game: abs(game["value"]))["name"]]


def test_equally_fair_games_are_said_to_be_so(cli):
    assert "All are equally fair: no seat" in cli("compare --target 11,12 --decks inf").stdout
    mirrored = duel.compare([SMALL], vary={"tie": "first,second"})
    assert mirrored.fairest == ("tie first", "tie second")


@pytest.mark.parametrize("first_to", [1, 2, 5])
@pytest.mark.parametrize("starter", ["same", "alternate", "loser"])
def test_a_match_is_won_as_often_as_counting_hand_by_hand_says(starter, first_to):
    match = {"rules": replace(SMALL, both_bust="second"), "first_to": first_to, "starter": starter}
    table = duel.matrix([4, 6], [5], **match, fractions=True)
    rounded = duel.matrix([4, 6], [5], **match)
    hand = duel.matrix([4, 5, 6], rules=match["rules"], fractions=True)

    @cache
    def chance(row, mine, theirs, starts):
        if first_to in (mine, theirs):
            return Fraction(mine == first_to)
        win = hand.win[row, 5] if starts else hand.loss[5, row]
        loss = hand.loss[row, 5] if starts else hand.win[5, row]
        after = {"same": (True, True), "alternate": (not starts,) * 2, "loser": (False, True)}
        won = chance(row, mine + 1, theirs, after[starter][0])
        lost = chance(row, mine, theirs + 1, after[starter][1])
        return (win * won + loss * lost) / (win + loss)

    for row in table.rows:
        assert table.match[row, 5] == chance(row, 0, 0, True)
        assert rounded.match[row, 5] == pytest.approx(float(table.match[row, 5]), abs=1e-13)


def test_players_who_change_seats_play_the_optimal_of_each(cli):
    from scipy.stats import binom

    hand = duel.matrix("optimal", rules="wheel")
    win, loss = hand.win.array.item(), hand.loss.array.item()
    first, wins = win / (win + loss), np.arange(10_001)
    expected = binom.pmf(wins, 10_000, first) @ binom.sf(9_999 - wins, 9_999, 1 - first)
    line = "matrix optimal --rules wheel --first-to 10000 --starter loser"
    found = cli(line + " --json").json
    assert found["starter"] == "loser"
    assert found["match"] == [[pytest.approx(expected, abs=1e-10)]]
    said = " ".join(cli(line).stdout.split())
    assert "starts wins 50.0% of matches. If they kept their seats, it would be 0.0%" in said


def test_a_long_match_agrees_with_the_beta_function(cli):
    from scipy.special import betainc

    found = cli("matrix 15..18 --first-to 10000 --json --out match.csv").json
    win, loss = np.array(found["win"]), np.array(found["loss"])
    assert np.allclose(found["match"], betainc(1e4, 1e4, win / (win + loss)), rtol=0, atol=1e-11)


@pytest.mark.parametrize("fractions", [False, True])
def test_a_match_of_draws_never_ends(fractions):
    rules = duel.Rules(cards={2: 20}, target=7)
    table = duel.matrix(6, rules=rules, first_to=2, fractions=fractions)
    assert table.match[6, 6] == 0
    assert "never ends" in table.notes[-1]


def test_two_strategies_follow_the_logistic_curve():
    rules = duel.load_rules("wheel")
    found = duel.rank([8, 12], weights={"8": 9}, rules=rules, evolve=True).evolution
    edge = duel.matrix([8, 12], rules=rules).edge
    odds = np.exp((edge[12, 8] - edge[8, 12]) / 2 * np.array(found.times)) / 9
    assert found.history["12"] == pytest.approx(odds / (1 + odds), abs=1e-5)
    assert found.settled


def test_the_best_limit_takes_over(cli):
    assert "17 takes over the population." in cli("rank --evolve").stdout


def test_a_circle_of_strategies_averages_to_its_equilibrium():
    edges = np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]]) / 10
    found = evolution(dict.fromkeys("abc", 1 / 3), edges)
    assert not found.settled
    assert list(found.shares.values()) == pytest.approx([3 / 6, 2 / 6, 1 / 6], abs=0.02)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare", "not 1"),
        ("compare --target 23..19", "A range for --target"),
        ("compare --decks 1..inf", "A range for --decks"),
        ("compare --target 1..2000", "over 20 values"),
        ("compare --target 15..21 --decks 1..3", "not 21"),
        ("compare --target 19,19..20", "twice"),
        ("compare --target 19,20,", "target must be"),
        ("compare --tie draw,nobody", "tie cannot be"),
        ("matrix --starter same", "needs --first-to"),
        ("matrix --first-to 3 --starter winner", "cannot be"),
        ("matrix --first-to 0", "from 1 to 10,000"),
        ("matrix --first-to 3 --show win", "leave out --show"),
        ("matrix --first-to 3 --out a.nfg", "cannot go with --first-to"),
        ("rank --plot a.png", "needs --evolve"),
        ("rank 17 --evolve", "from 2 to 200"),
        ("rank --evolve --against 17", "Leave out --against"),
    ],
)
def test_bad_input_is_named(cli, line, cause):
    run = cli(line)
    assert run.code == 2
    assert cause in " ".join(run.stderr.split())
