"""Plain `equilibrium` leads with the game, and does not take the limits' answer for the game's."""

import re

import pytest

import duel


def prose(run):
    return " ".join(run.stdout.split())


def test_the_wheel_for_three_leads_with_the_published_shares(cli):
    # Michael Shackleford's shares for the Showcase Showdown.
    line = "equilibrium --rules wheel --players 3"
    said = prose(cli(line))
    assert said.index("30.82%, 32.96% and 36.22%") < said.index("among the limits")
    found = cli(line + " --json").json
    assert found["best"]["shares"] == pytest.approx([0.3082, 0.3296, 0.3622], abs=5e-5)
    assert found["first"] == {"14": 1}


def test_a_table_that_is_slow_to_solve_is_left_unsolved():
    assert duel.equilibrium(rules=duel.Rules(players=3)).best is None


def test_level_limits_do_not_make_a_game_even(cli):
    found = duel.equilibrium(rules="eleven-open")
    assert found.value == pytest.approx(0, abs=1e-12)
    said = prose(cli("equilibrium --rules eleven-open"))
    assert "is even" not in said
    assert "--over all" in said
    low, high = (float(each) / 100 for each in re.findall(r"([-+][\d.]+)%", said)[:2])
    assert (low, high) == pytest.approx(found.game_bounds, abs=1e-3)
    assert low <= found.game_bounds[0] < found.game_bounds[1] <= high


def test_a_seat_that_is_proved_to_lose_is_named(cli):
    said = prose(cli("equilibrium --rules eleven-open --tie second --both-bust second"))
    assert said.index("the first seat is sure to lose") < said.index("With limits alone")
