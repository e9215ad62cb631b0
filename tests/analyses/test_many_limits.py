"""Where a table shows only some limits or pairs, its answers are those of them all."""

from dataclasses import replace

import nashpy
import numpy as np
import pytest

import duel
from duel.analyses.report import report

DICE = replace(duel.load_rules("dice"), second_sees=())
GAMES = [
    replace(DICE, face_down=1),
    replace(DICE, tie="second"),
    replace(DICE, tie="draw", both_bust="draw"),
    duel.load_rules("dice"),
]
SOFT = replace(DICE, cards={"1..26": 1}, target=26, ace_bonus=7)


def pairs_up_to(target):
    return [f"{hard}/{soft}" for hard in range(1, target + 1) for soft in range(1, target + 1)]


@pytest.mark.parametrize("rules", GAMES)
def test_the_table_shown_has_the_answers_of_the_whole_table(rules):
    shown, whole = duel.matrix(rules=rules), duel.matrix("1..100", rules=rules)
    assert len(shown.rows) < 30
    solved = duel.equilibrium(matrix=shown.edge.array)
    mixtures = nashpy.Game(whole.edge.array).linear_program()
    assert solved.value == pytest.approx(mixtures[0] @ whole.edge.array @ mixtures[1], abs=1e-7)
    for mixture in mixtures:
        assert {str(at + 1) for at in np.flatnonzero(mixture > 1e-6)} <= set(shown.rows)
    for figure, sign in (("edge", 1), ("win", 1), ("draw", 1), ("loss", -1)):
        some, every = (sign * getattr(table, figure).array for table in (shown, whole))
        assert some.min(axis=1).max() == pytest.approx(every.min(axis=1).max(), abs=1e-11)


def test_against_a_named_opponent_every_limit_is_a_row():
    assert len(duel.matrix(against=95, rules=DICE).rows) == 100


def test_the_field_is_every_limit():
    edges = duel.matrix("1..100", rules=DICE).edge.array.mean(axis=1)
    best = duel.rank(rules=DICE).ranking[0]
    assert (best.strategy, best.edge) == (str(edges.argmax() + 1), pytest.approx(edges.max()))


def test_a_long_ranking_keeps_its_best_and_its_safest():
    rules = duel.Rules(cards={"1..201": 1}, decks="inf", ace_bonus=0, target=201, start_cards=1)
    some = duel.rank(rules=rules).ranking
    edges = duel.matrix("1..201", rules=rules).edge.array.mean(axis=1)
    assert (len(some), some[0].strategy) == (16, str(edges.argmax() + 1))
    near = duel.rank("128..138", rules=rules).ranking
    assert min(e.exploitability for e in some) == min(e.exploitability for e in near)


def test_a_report_that_is_cut_keeps_what_each_seat_plays():
    found = report("1..70", rules=DICE, hands=10, jobs=1)
    assert set(found.equilibrium.first) <= set(found.matrix.rows)
    assert set(found.equilibrium.second) <= set(found.matrix.columns)


def test_no_pair_beats_the_equilibrium_among_pairs():
    found, every = duel.equilibrium(rules=SOFT, over="soft"), pairs_up_to(26)
    edge = duel.matrix(every, rules=SOFT).edge.array
    first, second = ([mix.get(name, 0) for name in every] for mix in (found.first, found.second))
    assert (edge @ second).max() == pytest.approx(found.value, abs=1e-9)
    assert (first @ edge).min() == pytest.approx(found.value, abs=1e-9)


@pytest.mark.parametrize("target", [26, 54])
def test_the_best_pair_is_the_best_of_all_pairs(target):
    rules = replace(SOFT, cards={f"1..{target}": 1}, target=target, ace_bonus=target - 3)
    every = pairs_up_to(target)
    halves = (duel.matrix(every[half::2], "feel:5,3", rules=rules) for half in (0, 1))
    best = max(table.edge.array.max() for table in halves)
    assert duel.respond("feel:5,3", rules=rules).best_pair_edge == pytest.approx(best, abs=1e-12)
