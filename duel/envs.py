"""Importing this registers the Gymnasium id: `gymnasium.make("duel.envs:Duel-v0", against=17)`.

It is a public module of its own because `import duel` must not load Gymnasium.
"""

import gymnasium

gymnasium.register("Duel-v0", entry_point="duel:gym_env")
