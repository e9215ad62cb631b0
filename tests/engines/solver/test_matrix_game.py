from fractions import Fraction

import nashpy
import numpy as np
import pytest
import scipy.optimize
from hypothesis import given, settings, strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import duel
from duel.engines.solver.matrix_game import check, regrets, solve_matrix, to_fractions

# Rock, paper, scissors with unequal stakes: the only equilibrium is (3, 2, 1) / 6.
LOPSIDED = np.array([[0.0, -1, 2], [1, 0, -3], [-2, 3, 0]])


@pytest.mark.parametrize("scale", [1e-300, 1e-12, 1e-6, 1, 1e9])
def test_a_mixed_game_is_solved_at_any_scale(scale):
    solution = solve_matrix(LOPSIDED * scale)
    assert solution.first == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=1e-12)
    assert solution.second == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=1e-12)


def test_small_differences_on_a_large_offset():
    solution = solve_matrix(1 + LOPSIDED * 2.0**-30)
    assert solution.first == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=1e-12)


def test_a_tiny_game_inside_a_large_one():
    game = np.zeros((4, 4))
    game[:3, :3] = LOPSIDED * 1e-10
    game[3, :3] = [1, -5, -5]
    game[:3, 3] = -game[3, :3]
    assert solve_matrix(game).first == pytest.approx([1 / 2, 1 / 3, 1 / 6, 0], abs=1e-9)


def test_a_rectangular_game():
    solution = solve_matrix(np.array([[3.0, -1, 5], [-2, 1, 4]]))
    assert solution.value == pytest.approx(1 / 7)
    assert solution.first == pytest.approx([3 / 7, 4 / 7])
    assert solution.second == pytest.approx([2 / 7, 5 / 7, 0])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(-2, 2)))
def test_degenerate_games_agree_in_floats_and_fractions(game):
    exact = solve_matrix(to_fractions(game))
    assert min(exact.first @ game) == exact.value == max(game @ exact.second)
    rounded = solve_matrix(game * 1.0)
    assert min(rounded.first @ game) == pytest.approx(float(exact.value), abs=1e-12)
    assert max(game @ rounded.second) == pytest.approx(float(exact.value), abs=1e-12)


def gap(game, solution):
    """How far apart the two players' guarantees are. Only an equilibrium brings it to 0."""
    return max(game @ solution.second) - min(solution.first @ game)


@pytest.mark.parametrize("points", [100, 115, 130])
def test_the_silent_duel_is_fair(points):
    x, y = np.meshgrid(*[np.linspace(0, 1, points)] * 2, indexing="ij")
    game = x - y + np.sign(y - x) * x * y
    solution = solve_matrix(game)
    assert abs(solution.value) < 1e-12
    assert gap(game, solution) < 1e-12
    # In the continuous game nobody fires before 1/3.
    assert solution.first[x[:, 0] < 0.32].sum() < 1e-9


@pytest.mark.parametrize("penalty", [-1e6, 1e6, -1e12])
@pytest.mark.parametrize("cells", [1, 40])
@pytest.mark.parametrize("seed", range(3))
def test_forbidden_pairings_cost_no_accuracy(penalty, cells, seed):
    random = np.random.default_rng(seed)
    game = random.uniform(-1, 1, (60, 60))
    game.flat[random.choice(game.size, cells)] = penalty
    assert gap(game, solve_matrix(game)) < 1e-11


@st.composite
def badly_scaled(draw):
    """Tables full of ties and repeats, whose rows, columns or cells differ widely in size."""
    height, width = shape = draw(array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=9))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    game = random.integers(-2, 3, shape) + draw(st.sampled_from([0, 1e-8, 1])) * random.random(
        shape
    )
    scaled = draw(st.sampled_from([(height, 1), (1, width), shape]))
    reach = draw(st.sampled_from([0, 3, 8, 20]))
    game *= 10.0 ** random.integers(-reach, reach + 1, scaled)
    return np.vstack([game, game[: draw(st.integers(0, 2))]])


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(badly_scaled())
def test_badly_scaled_games_agree_in_floats_and_fractions(game):
    fractions = to_fractions(game)
    exact, rounded = solve_matrix(fractions), solve_matrix(game)
    assert min(exact.first @ fractions) == exact.value == max(fractions @ exact.second)
    size = max(rounded.first @ abs(game) @ rounded.second, np.median(abs(game)))
    assert abs(rounded.value - exact.value) <= 1e-10 * size
    assert gap(game, rounded) <= 1e-11 * abs(game).max()


def test_nothing_follows_nashpy_when_it_is_right(monkeypatch):
    right = nashpy.Game(LOPSIDED).linear_program()
    monkeypatch.setattr(nashpy.Game, "linear_program", lambda _: right)
    monkeypatch.delattr(scipy.optimize, "linprog")
    assert solve_matrix(LOPSIDED).first == pytest.approx([1 / 2, 1 / 3, 1 / 6])


def test_a_failure_of_nashpy_is_made_good(monkeypatch):
    monkeypatch.setattr(nashpy.Game, "linear_program", lambda _: len(None))
    assert solve_matrix(LOPSIDED).first == pytest.approx([1 / 2, 1 / 3, 1 / 6])


def test_a_huge_payoff_does_not_excuse_a_wrong_answer(monkeypatch):
    game = np.random.default_rng(0).uniform(-1, 1, (250, 250))  # too large to solve in fractions
    game[0, 0] = -1e12
    even = np.append(0, np.full(249, 1 / 249))
    failure = scipy.optimize.OptimizeResult(success=False)
    monkeypatch.setattr(nashpy.Game, "linear_program", lambda _: (even, even))
    monkeypatch.setattr(scipy.optimize, "linprog", lambda *_, **__: failure)
    with pytest.raises(duel.ProofError, match="failed its check"):
        solve_matrix(game)


def test_a_wrong_answer_is_an_error():
    pure = np.array([1.0, 0, 0])
    with pytest.raises(duel.ProofError, match="regrets are 1 and 1"):
        check(regrets(LOPSIDED, pure, pure), pure, pure, tolerance=1e-9)


@pytest.mark.parametrize("game", [np.zeros((0, 2)), np.array([[np.nan]]), np.ones(3)])
def test_a_table_that_is_no_game_is_refused(game):
    with pytest.raises(duel.DuelError, match="finite numbers"):
        solve_matrix(game)


def test_the_standard_game_is_to_stop_at_17():
    result = duel.equilibrium()
    assert result.first == result.second == {"17": 1}
    assert result.value == 0
    # From a separate enumeration of every pair of finished hands.
    assert result.exploitability == pytest.approx(0.003963645743, abs=1e-10)
    assert result.margin.strategy == "18"
    assert result.margin.cost == pytest.approx(0.006679336467, abs=1e-10)
    variance = 1 - 0.196056591843 - 0.006679336467**2
    assert result.margin.hands == pytest.approx(4 * variance / 0.006679336467**2, abs=1)


def test_every_other_limit_falls_to_dominance():
    fallen = {d.strategy: d.round for d in duel.equilibrium().dominated if d.seat == "first"}
    assert set(fallen) == {str(limit) for limit in range(12, 22)} - {"17"}
    assert fallen["21"] < fallen["12"] < fallen["15"] < fallen["16"]


def test_naming_strategies_leaves_the_others_out():
    assert duel.equilibrium("12..15").first == {"15": 1}


def test_fractions_give_an_exact_mixed_equilibrium():
    result = duel.equilibrium("16..19", rules=duel.Rules(tie="second"), fractions=True)
    edge = result.matrix.edge
    assert isinstance(result.value, Fraction)
    for column in result.second:
        assert (
            sum(chance * edge[row, column] for row, chance in result.first.items()) == result.value
        )
    assert float(result.value) == pytest.approx(-0.095349019354, abs=1e-10)
    assert float(result.first["17"]) == pytest.approx(0.037314590685, abs=1e-10)
    assert float(result.second["17"]) == pytest.approx(0.663466398937, abs=1e-10)


def test_outcomes_of_the_dealers_rule():
    result = duel.outcomes("17")
    assert list(result.totals) == ["17", "18", "19", "20", "21", "bust"]
    expected = [0.145830, 0.138063, 0.134820, 0.175806, 0.121895, 0.283585]
    assert list(result.totals.values()) == pytest.approx(expected, abs=1e-6)
    assert result.win_floor.value == pytest.approx(0.405311372312, abs=1e-10)
    assert (result.win_floor.against, result.edge_floor.value) == ("18", 0)
