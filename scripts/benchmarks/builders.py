"""Checking a simulator, and training an agent."""

from functools import cache
from typing import Any

import duel
from benchmarks import Case

WRONG = [[0, -6296, -9000], [6296, 0, -5413], [9000, 5413, 0]]


@cache
def environment(ours: bool) -> Any:
    from gymnasium.envs.toy_text import BlackjackEnv

    return duel.gym_env(against=17) if ours else BlackjackEnv()


def steps(ours: bool) -> None:
    env = environment(ours)
    observation, _ = env.reset()
    for _ in range(20_000):
        observation, _, over, *_ = env.step(int(observation[0] < 17))
        if over:
            observation, _ = env.reset()


CASES = [
    Case("check a wrong table", lambda: duel.check(WRONG, 10**5, limits="14..16"), 100),
    Case("steps v Gymnasium", lambda: steps(True), 1, against=lambda: steps(False)),
]
