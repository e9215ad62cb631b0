"""The Gymnasium id, and hands as text."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import duel


@pytest.mark.parametrize(
    "options", [{}, {"rules": "chat-bot-turns"}, {"rules": duel.Rules(players=3)}, {"rules": "pig"}]
)
def test_the_id_passes_gymnasiums_checks(options):
    env = gymnasium.make("duel.envs:Duel-v0", against=17, render_mode="ansi", **options)
    check_env(env.unwrapped)


def test_a_hidden_hand_shows_only_at_the_end():
    env = duel.gym_env(17, seat="second", render_mode="ansi")
    (total, _), _ = env.reset(seed=1)
    (line,) = env.render().splitlines()
    assert line.startswith("second seat (you): ")
    assert line.endswith(f"({total})")
    reward = env.step(0)[1]
    theirs, mine, last = env.render().splitlines()
    assert theirs.startswith("first seat: ")
    assert (mine, last) == (line, f"reward: {reward:+g}")


def test_a_hand_that_a_card_busts_has_no_total():
    env = duel.gym_env(2, duel.Rules(bust_on="10"), render_mode="ansi")
    env.reset(seed=1)
    while not env.step(1)[2]:
        pass
    assert env.render().splitlines()[0].endswith(" (bust)")
