"""The Gymnasium environment: one agent, against a fixed strategy."""

from bisect import bisect
from itertools import accumulate
from typing import Any

from gymnasium import Env
from gymnasium.spaces import Discrete, Space, Tuple

from duel.agents.observing import Numbers
from duel.agents.table import Table
from duel.analyses.engines import engine_for
from duel.analyses.lineup import StrategyLike, resolve_one
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import Seat, other_seat, seat_named
from duel.game.state import HIT, NOBODY, STAND


class OneSeat(Env[Numbers, Any]):
    """If a hand ends before the agent has a choice, its one action is ignored.

    So every hand is an episode, and the mean reward is the edge.
    """

    def __init__(self, against: StrategyLike, rules: Rules, seat: str | int, cards: bool) -> None:
        self._seat, self._table = seat_named(seat, rules.players), Table(rules, cards)
        self._rival = resolve_one(against, rules, other_seat(self._seat))
        self._opposition = engine_for(rules).opposition(self._seat, self._rival)
        self._shares = list(accumulate(float(share) for share, _ in self._rival.parts))[:-1]
        self._in_play = False
        sizes = self._table.observer.sizes
        self.fields = tuple(sizes)
        spaces: list[Space[Any]] = [Discrete(size) for size in sizes.values()]
        self.observation_space = Tuple(spaces)
        self.action_space = Discrete(2)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Numbers, dict[str, Any]]:
        super().reset(seed=seed)
        random = self.np_random.random
        self._table.deal(random)
        self._parts = [bisect(self._shares, random()) for _ in self._table.hands]
        self._in_play = True
        return self._let_others_move(), {}

    def step(self, action: Any) -> tuple[Numbers, float, bool, bool, dict[str, Any]]:
        if not self._in_play:
            raise DuelError("No hand is in play. Call reset().")
        self._table.act(action)
        observation = self._let_others_move()
        self._in_play = self._table.to_move != NOBODY
        reward = 0.0 if self._in_play else self._table.returns()[self._seat]
        return observation, reward, not self._in_play, False, {}

    def _let_others_move(self) -> Numbers:
        table, random = self._table, self.np_random.random
        while (seat := table.to_move) not in (self._seat, NOBODY):
            table.act(STAND if random() < self._stand_chance(seat) else HIT)
        return table.observe(self._seat)

    def _stand_chance(self, seat: Seat) -> float:
        table, part = self._table, self._parts[seat]
        policy = self._rival.parts[part][1]

        def ask() -> float:
            return self._opposition.stand_chance(seat, policy, table.state().observation(seat))

        if table.rules.in_turns and policy.uses_seen:  # it may go by the order of the moves
            return ask()
        key = "stands", part, tuple(sorted(table.hands[seat])), table.shows(seat)
        return table.remembered(key, ask)
