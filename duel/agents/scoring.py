"""The exact worth of a policy or a Q-table over observations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, cast

import numpy as np

from duel.agents.table import Numbers, Observer, ObservesCards
from duel.analyses.lineup import profile_facing, resolve_one
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatName
from duel.core.arrays import standard_error
from duel.core.errors import DuelError, UnsupportedError, quoted
from duel.core.options import checked
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.choose import engine_for
from duel.engines.interface import Gains
from duel.game.policy import Hand, Strategy
from duel.game.rules import ORDINALS, Rules, Seat, seat_named
from duel.game.state import STAND

_MOST_MISTAKES = 10
_ROUNDING = 1e-6  # by which a network's two answers to one question may differ


@dataclass(frozen=True, kw_only=True)
class AgentMistake:
    observation: Numbers
    better: int  # the action to take there
    cost: float  # the edge that taking it would add, to first order


@dataclass(frozen=True, eq=False, kw_only=True)
class AgentScore(Accuracy[float], Shown):
    """With three or more players, `exploitability` is None and no `mistakes` are listed.

    `stderr` is that of `edge`.
    """

    rules: Rules
    edge: float
    best_edge: float  # of the best reply to the same opponent
    exploitability: float | None
    mistakes: tuple[AgentMistake, ...]  # the costliest first
    strategy: Strategy  # pass it wherever a strategy is named
    best_edge_stderr: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Its fields as plain values. An agent is not one, so `strategy` is only its name."""
        return Shown.to_dict(replace(self, strategy=cast(Any, self.strategy.name)))


@checked
def score_agent(
    agent: Any,
    against: Opponent = "optimal",
    *,
    rules: GameRules = STANDARD,
    seat: SeatName = "first",
    cards: ObservesCards = False,
) -> AgentScore:
    """Score a function, mapping or array that takes the environments' observations.

    For each it gives an action, a chance of hitting, or the values of the two actions.
    """
    mine, observer = seat_named(seat, rules.players), Observer(rules, cards)
    answer, chances = _answers(agent, observer), dict[Numbers, float]()

    def stands(hand: Hand) -> float:
        held = hand.cards if observer.needs_cards else ()
        observation = observer.numbers(hand.total, hand.soft, held, hand.seen, hand.scores)
        chance = _stand_chance(answer, observation)
        if abs(chances.setdefault(observation, chance) - chance) > _ROUNDING:
            raise DuelError(
                f"The agent gave two different answers for {observation}. To score one that "
                "chooses at random, have it give its chance of hitting."
            )
        return chance

    player = Strategy("agent", resolve_one(stands, rules, mine).parts)
    engine = engine_for(rules)
    facing = engine.opposition(mine, profile_facing(against, rules, mine), [player])
    edges, best = facing.scores([player])[0], facing.best_edge()
    if isinstance(agent, Mapping) and chances and not any(key in agent for key in chances):
        _refuse_unused(agent, observer, mine, max(chances))
    mistakes, exploitability = tuple[AgentMistake, ...](), None
    with suppress(UnsupportedError):
        mistakes = _mistakes(observer, facing.standing_gains(player))
        exploitability = engine.exploitability(mine, lambda _: player)
    return AgentScore(
        **facing.accuracy.with_stderr(float(standard_error(edges))),
        rules=rules,
        edge=float(edges.mean()),
        best_edge=float(best.mean()),
        exploitability=exploitability,
        mistakes=mistakes,
        strategy=player,
        best_edge_stderr=float(standard_error(best)) if facing.accuracy.simulated else None,
    )


def _answers(agent: Any, observer: Observer) -> Callable[[Numbers], Any]:
    """Return the agent as a function. A table must have been made for these observations."""
    if isinstance(agent, Mapping):
        _check_keys(agent, observer)
        table = agent.copy() if isinstance(agent, defaultdict) else agent  # asking adds keys
        has_default = getattr(table, "default_factory", hasattr(table, "__missing__"))
        return lambda key: table[key] if has_default or key in table else STAND
    if isinstance(agent, np.ndarray):
        _check_shape(agent.shape, observer)
        return agent.__getitem__
    if not callable(agent):
        raise DuelError(f"An agent is a function, a mapping or an array; not {quoted(agent)}.")
    return agent  # type: ignore[no-any-return]


def _check_keys(agent: Mapping[Any, Any], observer: Observer) -> None:
    sizes = observer.sizes
    for key in agent:
        shaped = isinstance(key, tuple) and len(key) == len(sizes)
        if not shaped or not all(isinstance(number, Real | np.bool_) for number in key):
            raise DuelError(
                f"The agent's key {quoted(key)} is not an observation. {_form(observer)}"
            )
        for (name, size), number in zip(sizes.items(), key, strict=True):
            if not 0 <= number < size or number % 1:
                raise DuelError(
                    f"The agent's key {quoted(key)} can never occur: {name} is a whole number "
                    f"from 0 to {size - 1}. {_form(observer)}"
                )


def _check_shape(shape: tuple[int, ...], observer: Observer) -> None:
    """An axis may stop short, as at the target: that matters only if the rest is asked for."""
    sizes = tuple(observer.sizes.values())
    fits = len(shape) >= len(sizes) and shape[len(sizes) :] in ((), (2,))
    if not fits or any(length > size for length, size in zip(shape, sizes, strict=False)):
        raise DuelError(
            f"The agent's array has the shape {shape}. It needs {sizes}, or {(*sizes, 2)} for "
            f"action values. {_form(observer)}"
        )


def _refuse_unused(
    agent: Mapping[Any, Any], observer: Observer, seat: Seat, example: Numbers
) -> None:
    """Refuse a table that was never used, unless it is a defaultdict that has yet to learn."""
    if agent or not getattr(agent, "default_factory", None):
        raise DuelError(
            f"None of the agent's {len(agent):,} keys is an observation at which the "
            f"{ORDINALS[seat]} seat has a choice, such as {example}. {_form(observer)}"
        )


def _form(observer: Observer) -> str:
    return (
        f"Here an observation is a tuple of whole numbers: ({', '.join(observer.sizes)}). Give "
        "score_agent the same rules, seat and cards as the environment."
    )


def _stand_chance(answer: Callable[[Numbers], Any], observation: Numbers) -> float:
    try:
        given = answer(observation)
    except LookupError as error:
        raise DuelError(f"The agent has no answer for the observation {observation}.") from error
    try:
        numbers = np.asarray(given)
    except ValueError:  # parts of unlike shapes
        numbers = np.array(np.nan)
    if numbers.dtype.kind in "biuf" and not np.isnan(numbers).any():
        if numbers.shape == (2,):
            return float(numbers[0] >= numbers[1])
        if numbers.shape == () and 0 <= numbers <= 1:
            return 1 - float(numbers)
    raise DuelError(
        f"For {observation} the agent gave {quoted(given)}. It must give an action, a chance of "
        "hitting, or two action values."
    )


def _mistakes(observer: Observer, by_sight: Gains) -> tuple[AgentMistake, ...]:
    gains: Counter[Numbers] = Counter()
    chances: dict[Numbers, float] = {}
    for hands, seen, stand, gain in by_sight:
        for at in np.flatnonzero(hands.chooses & (gain != 0)).tolist():
            held = hands.cards_of(at) if observer.needs_cards else ()
            observation = observer.numbers(hands.score[at], hands.high_aces[at] > 0, held, seen)
            gains[observation] += gain[at]
            chances[observation] = stand[at]
    found = [
        AgentMistake(
            observation=key, better=int(gain < 0), cost=float(gain * ((gain > 0) - chances[key]))
        )
        for key, gain in gains.items()
    ]
    costly = sorted((each for each in found if each.cost > 1e-13), key=lambda each: -each.cost)
    return tuple(costly[:_MOST_MISTAKES])
