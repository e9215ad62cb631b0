"""Settling the close calls saves rounds, and finds what the rounds alone would."""

import pytest

import duel
from duel.core.status import listening
from duel.engines.solver import double_oracle


def solve(rules, **options):
    heard = []
    with listening(heard.append):
        return double_oracle.solve_outright(rules, **options), len(heard)


def test_it_finds_the_same_value_sooner():
    rules = duel.Rules(target=18, second_sees="count")
    settled, steps = solve(rules)
    plain, rounds = solve(rules, settle_after=())
    assert settled.value == pytest.approx(plain.value, abs=1e-11)
    assert steps < rounds


@pytest.mark.parametrize(
    "keys",
    [
        {"second_sees": "count"},
        {"second_sees": "total", "decks": "inf"},
        {"tie": "second", "bust_ends": True},
    ],
)
def test_a_game_with_halves_is_worth_the_same_as_its_double(keys):
    keys = keys | {"ace_bonus": 0, "start_cards": 1}
    halves, _ = solve(
        duel.Rules(cards={0.5: 4, 1: 3, 2: 3, 3.5: 4}, target=5.5, **keys), settle_after=[1]
    )
    double, _ = solve(
        duel.Rules(cards={1: 4, 2: 3, 4: 3, 7: 4}, target=11, **keys), settle_after=[1]
    )
    assert halves.value == pytest.approx(double.value, abs=1e-11)


def test_removed_cards_are_as_if_never_there():
    keys = {"ace_bonus": 0, "target": 9, "second_sees": "count"}
    removed, _ = solve(duel.Rules(cards={1: 4, 2: 4, 3: 4, 5: 4}, removed=[5, 2], **keys))
    smaller, _ = solve(duel.Rules(cards={1: 4, 2: 3, 3: 4, 5: 3}, **keys))
    assert removed.value == pytest.approx(smaller.value, abs=1e-11)
