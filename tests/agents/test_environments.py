import copy
import pickle
from collections import defaultdict
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import duel
from duel.game.scoring import score_of
from duel.game.state import NOBODY

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # advice on style, from both
SMALL = {"cards": {1: 4, 2: 4, 3: 4, 4: 6}, "target": 8, "ace_bonus": 4}
GAMES = {
    "hidden": {"natural": 1.5, "charlie": 4},
    "seen": {"second_sees": ["total", "count"]},
    "halves": {"cards": {0.5: 4, 2: 6, 3: 6}, "target": 7.5, "bust_ends": True},
    "turns": {"face_down": 1, "turns": "alternate", "stand_is_final": False},
    "three": {"players": 3, "second_sees": ["total"], "decks": "inf"},
}


@pytest.fixture(params=GAMES)
def rules(request):
    return duel.Rules(**SMALL | GAMES[request.param])


def test_the_libraries_own_tests(rules):
    api_test(duel.env(rules=rules, cards=True), num_cycles=50)
    seed_test(lambda: duel.env(rules=rules), num_cycles=20)
    check_env(duel.gym_env(against=6, rules=rules, seat="second"), skip_render_check=True)


def test_remembered_answers_are_those_of_state(rules):
    table, random = duel.env(rules=rules, cards=True)._table, np.random.default_rng(1)
    for _ in range(200):
        table.deal(random)
        while True:
            state = table.state()
            assert table.to_move == state.to_move
            for seat in range(rules.players):
                cards, seen, *_ = state.observation(seat)
                expected = table.observer.numbers(*score_of(cards, rules), cards, seen)
                assert table.observe(seat) == expected
            if state.to_move == NOBODY:
                break
            table.act(int(random.random() < 0.5))
        assert table.returns() == state.returns()


def test_mean_reward_is_the_exact_edge(rules):
    def agent(observation):
        return int(observation[0] < rules.steps(5) + observation[-1] % 2)

    env, total, hands = duel.gym_env("mix:5=1,7=1", rules, seat="second"), 0, 4000
    for hand in range(hands):
        (observation, _), over = env.reset(seed=None if hand else 1), False
        while not over:
            observation, reward, over, *_ = env.step(agent(observation))
        total += reward
    exact = duel.score_agent(agent, "mix:5=1,7=1", rules=rules, seat="second").edge
    assert total / hands == pytest.approx(exact, abs=4 / hands**0.5)


@pytest.mark.parametrize("game", ["hidden", "turns"])
def test_a_mistake_costs_what_mending_it_gains(game):
    rules = duel.Rules(**SMALL | GAMES[game])
    table = np.full(duel.env(rules).observation_space("player_0").nvec, 0.5)
    before = duel.score_agent(table, 6, rules=rules)
    worst = before.mistakes[0]
    table[worst.observation] += (worst.better - 0.5) * 1e-4
    gained = duel.score_agent(table, 6, rules=rules).edge - before.edge
    assert gained == pytest.approx(worst.cost * 1e-4, rel=1e-3)


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (17, "function, a mapping or an array"),
        (lambda _: "hit", "must give an action"),
        (lambda _: 2, "must give an action"),
        (lambda _: (np.zeros(2), None), "must give an action"),
        (lambda seen: {(5, 0): 1}[seen], "no answer for"),
        (lambda _, coin=Random(1): coin.random() < 0.5, "two different answers"),  # noqa: B008
        (np.zeros((2, 2)), "no answer for"),
        (np.zeros((32, 11, 2)), r"needs \(10, 2\), or \(10, 2, 2\)"),
        (np.zeros((2, 10)), "shape"),
        ({5: 1}, r"not an observation.*\(total, soft\)"),
        ({"(5, 0)": 1}, "not an observation"),
        ({((5, 0), 1): 0.3}, "not an observation"),
        ({(5, 0): 1, (5, 10, False): 1}, "not an observation"),
        (defaultdict(float, {(5, 10, False): 1}), "not an observation"),
        ({(0, 5): 1}, "never occur: soft"),
        ({(4.5, 0): 1}, "never occur: total"),
        ({(0, 1): 1, (9, 0): 0}, "None of the agent's 2 keys"),
        ({}, "None of the agent's 0 keys"),
    ],
)
def test_an_agent_that_does_not_fit_is_refused(agent, cause):
    with pytest.raises(duel.DuelError, match=cause):
        duel.score_agent(agent, 6, rules=duel.Rules(**SMALL))


def test_a_partial_table_stands_or_plays_its_default():
    rules = duel.Rules(**SMALL)
    hits = {(np.int64(total), soft): [0, 1] for total in range(6) for soft in (False, np.True_)}
    stands = defaultdict(lambda: 1, {(total, soft): 0 for total in (6, 7, 8) for soft in (0, 1)})
    exact = duel.matrix(6, 7, rules=rules).edge[6, 7]
    for agent in (hits, stands):
        assert duel.score_agent(agent, 7, rules=rules).edge == pytest.approx(exact, abs=1e-12)
    assert len(stands) == 6


def played_on(env, steps=60):
    """Return all that an environment of either kind shows while its agents play by a habit."""
    shown = []
    for step in range(steps):
        if hasattr(env, "agents"):
            observation, reward, over, *_ = env.last()
            env.step(None if over else step % 2)
            over = not env.agents
        else:
            observation, reward, over, *_ = env.step(step % 2)
        shown.append((tuple(observation), reward))
        if over:
            env.reset()
    return shown


@pytest.mark.parametrize("against", [None, "mix:5=1,7=1", lambda hand: hand.total > 5])
def test_a_copy_in_mid_hand_goes_on_alike_and_alone(rules, against):
    env = duel.gym_env(against, rules, seat="second") if against else duel.env(rules)
    env.reset(seed=1)
    played_on(env, 7)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = played_on(env)
    assert len(set(expected)) > 5
    assert [played_on(each) for each in copies] == [expected, expected]


@pytest.mark.parametrize(
    ("changes", "against"),
    [
        ({"bust_ends": True, "players": 3}, "mix:5=1,7=1"),
        ({"face_down": 1, "turns": "alternate", "players": 3}, "feel:6,1"),
    ],
)
def test_a_larger_table_that_cannot_be_solved_pays_the_exact_edge(changes, against):
    rules = duel.Rules(**SMALL | {"ace_bonus": 0, "start_cards": 1} | changes)
    env, total, hands = duel.gym_env(against, rules), 0, 2500
    for hand in range(hands):
        (observation, _), over = env.reset(seed=None if hand else 1), False
        while not over:
            observation, reward, over, *_ = env.step(int(observation[0] < 5))
        total += reward
    exact = duel.matrix([5], [against], rules=rules).edge[5, against]
    assert total / hands == pytest.approx(exact, abs=5 / hands**0.5)


def test_the_last_seat_of_a_larger_table_plays_its_own_optimal():
    """Once all the others are bust it risks nothing, though an earlier seat would draw on."""
    rules = duel.Rules(**SMALL | GAMES["three"] | {"players": 4, "ace_bonus": 0, "start_cards": 1})
    env, unopposed = duel.gym_env("optimal", rules), []
    for hand in range(1000):
        env.reset(seed=None if hand else 1)
        while not env.step(1)[2]:
            pass
        *earlier, last = map(sum, env._table.hands)
        if min(earlier) > rules.target:
            unopposed.append(last)
    assert len(unopposed) > 20
    assert max(unopposed) <= rules.target
