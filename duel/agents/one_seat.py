"""The Gymnasium environment: one agent, against a fixed strategy."""

from bisect import bisect
from functools import partial
from itertools import accumulate
from typing import Any, Self

from gymnasium import Env
from gymnasium.spaces import Discrete, Space, Tuple
from gymnasium.vector.utils import CloudpickleWrapper

from duel.agents.table import Numbers, table_for
from duel.analyses.lineup import StrategyLike, is_optimal, profile_facing
from duel.core.errors import DuelError, UnsupportedError
from duel.engines.choose import engine_for
from duel.engines.interface import Moves, Profile
from duel.engines.unjudged import Unjudged
from duel.game.cards import card_names
from duel.game.rules import ORDINALS, Rules, Seat, seat_named
from duel.game.scoring import is_bust, score_of
from duel.game.state import HIT, NOBODY, STAND


class OneSeat(Env[Numbers, Any]):
    """If a hand ends before the agent has a choice, its one action is ignored.

    So every hand is an episode, and the mean reward is the edge.
    """

    def __init__(
        self,
        against: StrategyLike,
        rules: Rules,
        seat: str | int,
        cards: bool,
        render_mode: str | None,
    ) -> None:
        self.metadata, self.render_mode = {"render_modes": ["ansi"], "render_fps": 1}, render_mode
        self._seat, self._table = seat_named(seat, rules.players), table_for(rules, cards)
        self._others = _Others(rules, self._seat, _profile(against, rules, self._seat))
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
        generator = self.np_random
        self._table.deal(generator)
        self._parts = [bisect(shares, generator.random()) for shares in self._others.shares]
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

    def render(self) -> Any:
        """With the mode "ansi", return what the agent knows as text, and at the end every hand."""
        if self.render_mode is None:
            return None
        if not self._table.hands:
            raise DuelError("No hand is in play. Call reset().")
        state, rules = self._table.state(), self._table.rules
        known, aces = state.observation(self._seat), rules.soft_cards
        is_over = self._table.to_move == NOBODY
        lines = []
        for seat, hand in enumerate(state.hands):
            if is_over or seat == self._seat:
                total = "bust" if is_bust(hand, rules) else f"{score_of(hand, rules).total:g}"
                held = f"{card_names(hand, aces)} ({total})"
            elif known.face_up and known.face_up[seat]:
                held = f"shows {card_names(known.face_up[seat], aces)}"
            else:
                continue
            lines.append(f"{ORDINALS[seat]} seat{' (you)' * (seat == self._seat)}: {held}")
        if not (is_over or known.face_up) and (seen := known.seen.text(aces)):
            lines.append(f"seen: {seen}")
        if known.scores:
            lines.append("scores: yours {:g}, theirs {:g}".format(*known.scores))
        if is_over:
            lines.append(f"reward: {self._table.returns()[self._seat]:+g}")
        return "\n".join(lines) + "\n"

    def _let_others_move(self) -> Numbers:
        table, random = self._table, self.np_random.random
        while (seat := table.to_move) not in (self._seat, NOBODY):
            table.act(STAND if random() < self._stand_chance(seat) else HIT)
        return table.observe(self._seat)

    def _stand_chance(self, seat: Seat) -> float:
        table, part = self._table, self._parts[seat]
        policy = self._others.plays[seat][part][1]

        def ask() -> float:
            observation = table.state().observation(seat)
            return self._others.moves.stand_chance(seat, policy, observation)

        if table.rules.in_turns and policy.uses_seen:  # it may go by the order of the moves
            return ask()
        key = "stands", part, tuple(sorted(table.hands[seat])), table.shows(seat)
        return table.remembered(key, ask)


class _Others:
    """How the other seats play. It never changes, so copies of an environment share it."""

    def __init__(self, rules: Rules, seat: Seat, profile: Profile) -> None:
        self._rebuild = partial(_Others, rules, seat, profile)
        self.moves = _moves(rules, seat, profile)
        self.plays = [strategy.parts for strategy in profile]
        self.shares = [
            list(accumulate(float(share) for share, _ in parts))[:-1] for parts in self.plays
        ]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return CloudpickleWrapper(self._rebuild), ()  # a strategy may be a lambda


def _profile(against: StrategyLike, rules: Rules, seat: Seat) -> Profile:
    """Whom the agent faces. Best play for two may be solved deal by deal, as hands come up."""
    if is_optimal(against) and rules.players == 2:
        return engine_for(rules).opponents_in_play(seat).profile
    return profile_facing(against, rules, seat)


def _moves(rules: Rules, seat: Seat, profile: Profile) -> Moves:
    """The other seats' moves, which need no solution of the game."""
    try:
        return engine_for(rules).opposition(seat, profile)
    except UnsupportedError:
        return Unjudged(rules, profile)
