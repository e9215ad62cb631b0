"""The engine against dealing card by card, and properties that hold for any rules."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from duel.analyses.matrix import matrix
from duel.analyses.tournament import tournament
from duel.game.rules import Rules
from tests import literal
from tests.generators import (
    examples,
    lineups,
    rules_with_bust_cards,
    small_rules,
    symmetric_rules,
    totals_of,
)


def cell(table, row, column):
    return tuple(getattr(table, figure).array[row, column] for figure in literal.Result._fields)


def check_against_dealing(rules, rows, columns):
    names = [row.strategy for row in rows], [column.strategy for column in columns]
    exact, floats = (matrix(*names, rules=rules, fractions=flag) for flag in (True, False))
    for i, row in enumerate(rows):
        for j, column in enumerate(columns):
            dealt = literal.result(rules, row.player, column.player)
            assert sum(dealt[1:]) == 1
            assert cell(exact, i, j) == dealt
            assert cell(floats, i, j) == pytest.approx(tuple(map(float, dealt)), abs=1e-12)


@pytest.mark.parametrize(
    "fixed",
    [{}, {"second_sees": ()}, {"decks": "inf"}, {"decks": 1, "separate_decks": False}],
    ids=["any", "hidden", "put back", "one shared deck"],
)
@examples(50)
@given(data=st.data())
def test_the_engine_equals_literal_dealing(fixed, data):
    rules = data.draw(small_rules(**fixed))
    check_against_dealing(rules, data.draw(lineups(rules)), data.draw(lineups(rules)))


@examples(40)
@given(data=st.data())
def test_cards_that_bust_equal_literal_dealing_and_the_simulator(data):
    rules = data.draw(rules_with_bust_cards())
    rows, columns = data.draw(lineups(rules, 1)), data.draw(lineups(rules, 1))
    check_against_dealing(rules, rows, columns)
    sides = rows[0].strategy, columns[0].strategy
    assert tournament(*sides, rules=rules, hands=5_000, seed=1, jobs=1).agrees


@examples(40)
@given(data=st.data())
def test_a_mirrored_table_equals_literal_dealing(data):
    rules = data.draw(symmetric_rules())
    both = data.draw(lineups(rules))
    check_against_dealing(rules, both, both)


@examples(25)
@given(small_rules(), st.sampled_from([0.3, 1, 2.5]))
def test_feel_equals_literal_dealing(rules, spread):
    centre = max(1, rules.target - 2)

    def stand(cards, seen):
        score = literal.score(rules, cards)
        return (
            1
            if score == rules.target
            else 1 / (1 + math.exp((centre - rules.step / 2 - score) / spread))
        )

    player = literal.taking_sure_wins(rules, stand)
    dealt = tuple(map(float, literal.result(rules, player, player)))
    table = matrix(f"feel:{centre},{spread}", rules=rules)
    assert cell(table, 0, 0) == pytest.approx(dealt, abs=1e-12)


@examples(30)
@given(symmetric_rules())
def test_swapping_like_seats_negates_the_edge(rules):
    # The columns are in another order, so that the engine cannot fill the table by mirroring.
    limits = totals_of(rules)
    table = matrix(limits, limits[::-1], rules=rules, fractions=True)
    edge, win, loss = (grid.array[:, ::-1] for grid in (table.edge, table.win, table.loss))
    assert (edge == -edge.T).all()
    assert (win == loss.T).all()


@examples(40)
@given(small_rules())
def test_chances_are_not_negative_and_sum_to_one(rules):
    table = matrix(rules=rules)
    chances = np.array([table.win, table.draw, table.loss])
    assert chances.min() >= 0
    assert chances.sum(axis=0) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(target=15, natural=1.5, charlie=4, second_sees="count")], ids=repr
)
def test_many_decks_approach_the_infinite_deck(rules):
    infinite = matrix(rules=replace(rules, decks="inf")).edge.array
    gaps = [
        abs(matrix(rules=replace(rules, decks=decks)).edge.array - infinite).max()
        for decks in (100, 10_000, 1_000_000)
    ]
    assert gaps[0] < 1e-3
    assert gaps == pytest.approx([gaps[0], gaps[0] / 100, gaps[0] / 10_000], rel=0.02)
