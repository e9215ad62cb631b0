"""The PettingZoo environment: an agent in every seat."""

from random import Random
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from pettingzoo import AECEnv

from duel.agents.table import table_for
from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.game.rules import Rules
from duel.game.state import NOBODY


class EverySeat(AECEnv):  # type: ignore[misc]
    """If the deal leaves no one a choice, the first agent's action is ignored."""

    def __init__(self, rules: Rules, cards: bool) -> None:
        super().__init__()
        self.metadata = {"name": "duel_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None  # PettingZoo's wrappers read it
        self._table, self._random = table_for(rules, cards), Random()
        sizes = self._table.observer.sizes
        self.fields = tuple(sizes)
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self.agents: list[str] = []
        self._spaces = {
            agent: (MultiDiscrete(list(sizes.values())), Discrete(2))
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._random.seed(int(seed))
        self._table.deal(self._random)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[max(self._table.to_move, 0)]

    def observe(self, agent: str) -> Array:
        return np.array(self._table.observe(self.possible_agents.index(agent)), dtype=np.int64)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise DuelError("No hand is in play. Call reset().")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._table.act(action)
        if self._table.to_move == NOBODY:
            self.rewards = dict(zip(self.agents, self._table.returns(), strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[max(self._table.to_move, 0)]
