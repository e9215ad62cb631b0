"""The names of limits, pairs, mixtures and players who go by feel."""

from fractions import Fraction

import pytest

from duel.analyses.matrix import matrix
from duel.core.errors import DuelError
from duel.game.rules import Rules
from duel.game.strategies import Feel, Limit, parse_name


def parts(name):
    (strategy,) = parse_name(name, Rules())
    return {policy: weight for weight, policy in strategy.parts}


@pytest.mark.parametrize(
    ("name", "policy"),
    [
        ("17", Limit(17, 17)),
        (" 17 / 19 ", Limit(17, 19)),
        ("17..17", Limit(17, 17)),
        ("mix:16=0,17/19=1", Limit(17, 19)),
        ("Feel: 17, 1", Feel(17, 17, 1)),
        ("feel:16.5/19,0.5", Feel(16.5, 19, 0.5)),
        ("feel:17,0", Limit(17, 17)),
    ],
)
def test_single_policies(name, policy):
    assert parts(name) == {policy: 1}


@pytest.mark.parametrize(
    "name", ["mix:16=0.3,17=0.7", "MIX: 16=30%, 17=70%", "mix:16=3,17=7", "mix:17=7/10,16=3e-1"]
)
def test_weights_are_exact_however_written(name):
    assert parts(name) == {Limit(16, 16): Fraction(3, 10), Limit(17, 17): Fraction(7, 10)}


def test_rounded_weights_are_scaled_to_one():
    assert set(parts("mix:16=0.333,17=0.333,18=0.333").values()) == {Fraction(1, 3)}


def test_a_table_keeps_the_order_given_and_names_each_strategy_once():
    table = matrix(["18", "16..18", 17, "17/19"], "mix:16=0.3,17=0.7")
    assert table.rows == ("18", "16", "17", "17/19")
    assert table.columns == ("mix:16=0.3,17=0.7",)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("22", "limit 22 is past the target, 21"),
        ("17/22", "limit 22 is past the target"),
        ("15..999999999", "past the target"),
        ("0", "limits start at 1"),
        ("-3", "limits start at 1"),
        ("19..15", r"backwards. Write 15\.\.19"),
        ("mix:", "needs a weight"),
        ("mix:16,17", "needs a weight"),
        ("mix:16=-0.3,17=1.3", "needs a weight of 0 or more"),
        ("mix:16=1/0", "needs a weight"),
        ("mix:16=nan", "needs a weight"),
        ("mix:16=0,17=0", "are all 0"),
        ("mix:16=0.3,17=0.3", "sum to 0.6, not 1"),
        ("mix:16=0.5,16/16=0.5", "twice"),
        ("mix:x=1", "Unknown strategy 'x'"),
        ("mix:16=1,", "needs a weight"),
        ("mix:15..17=1", "Name one strategy"),
        ("mix:mix:16=1,17=1=1", "mixture inside it"),
        ("slip:optimal", "Write slip:STRATEGY,CHANCE"),
        ("slip:optimal,2", "from 0 to 1"),
        pytest.param("slip:" * 999 + "17" + ",0" * 999, "one inside another", id="deep"),
        ("randon", "random"),
        ("feel:17", "Write feel:CENTRE,SPREAD"),
        ("feel:17,-1", "spread .* 0 or more"),
        ("feel:17,inf", "spread"),
        ("feel:nan,1", "centre"),
        ("feel:30,1", "past the target"),
        ("seventeen", "Unknown strategy 'seventeen'"),
        ("1 7", "Unknown strategy"),
        ("17.5", "Unknown strategy"),
    ],
)
def test_bad_names_are_refused_with_the_cause(name, cause):
    with pytest.raises(DuelError, match=cause):
        matrix(name)


def test_signed_chances_must_sum_to_one_too():
    with pytest.raises(DuelError, match=r"sum to 0\.6"):
        parse_name("mix:16=+0.3,17=+0.3", Rules())
