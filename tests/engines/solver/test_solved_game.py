"""The equilibrium over hard/soft pairs and over all strategies.

The figures come from a separate enumeration of every pair of finished hands, itself checked by
dealing card by card in fractions.
"""

from fractions import Fraction

import pytest

import duel
from duel.core.status import listening
from duel.output.words.playbook import rule_words


def close(expected, within=1e-10):
    return pytest.approx(expected, abs=within)


def test_over_pairs(cli):
    found = cli("equilibrium --over soft --json").json
    assert found["first"] == found["second"] == {"17/19": 1}
    assert (found["value"], found["exploitability"]) == close((0, 0.000043148880))


def test_over_all_strategies(cli):
    found = cli("equilibrium --over all --json").json
    assert found["first"] == found["second"] == {"optimal": 1}
    assert found["value"] == 0
    assert found["exploitability"] < 1e-9
    assert duel.respond("optimal").edge == close(0)
    shown = cli("equilibrium --over all").stdout
    assert "Stand on hard 17 or more and on soft 19 or more." in shown
    assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ({"tie": "second"}, close(-0.098572561642)),
        ({"second_sees": "bust"}, close(-0.064696722538)),
        ({"second_sees": "count"}, close(-0.013765928, 1e-9)),
        ({"second_sees": "total"}, close(-0.125755498121)),
        ({"second_sees": "cards"}, close(-0.125759422945)),
    ],
    ids=["tie", "bust", "count", "total", "cards"],
)
def test_the_value_under_other_rules(keys, value):
    solved = duel.equilibrium(rules=duel.Rules(**keys), over="all")
    assert solved.value == value
    assert solved.exploitability < 1e-9


def one_each(highest, **keys):
    cards = dict.fromkeys(range(1, highest + 1), 1)
    return duel.Rules(cards=cards, ace_bonus=0, start_cards=1, **keys)


def test_a_hundred_sided_die():
    keys = {"second_sees": "total", "tie": "first", "both_bust": "second"}
    solved = duel.equilibrium(rules=one_each(100, decks="inf", target=100, **keys), over="all")
    assert solved.value == close(-0.136612741909)
    assert rule_words(solved.playbooks["first"].rule, solved.rules) == "stand on 58 or more"
    assert not solved.playbooks["first"].exceptions


def test_six_numbered_cards():
    table = duel.matrix("4", "5", rules=one_each(6, target=7), fractions=True)
    chances = [grid["4", "5"] for grid in (table.win, table.draw, table.loss)]
    assert chances == [Fraction(131, 360), Fraction(1, 5), Fraction(157, 360)]


@pytest.mark.parametrize("rules", ["", "--tie second", "--second-sees count --target 13"])
def test_the_saved_solution_cannot_be_exploited_in_either_seat(cli, rules):
    value = cli(f"equilibrium --over all {rules} --save solved.csv --json").json["value"]
    for seat, sign in (("first", 1), ("second", -1)):
        reply = cli(f"respond solved.csv --seat {seat} {rules} --json").json
        assert reply["edge"] == close(sign * value, 1e-9)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("17 --over all", "not both"),
        ("--over all --fractions", "named strategies"),
        ("--over hard", "over cannot be"),
        ("--save solved.csv", "--over all"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, options, cause):
    done = cli(f"equilibrium {options}")
    assert (done.code, done.stdout) == (2, "")
    assert cause in " ".join(done.stderr.split())
    assert not list(tmp_path.iterdir())


def test_a_listener_hears_the_search_and_its_end():
    heard = []
    with listening(heard.append):
        duel.equilibrium(over="all", rules=duel.Rules(tie="second", decks="inf"))
    assert heard[0].startswith("Solving the game")
    assert heard[-1] == ""
