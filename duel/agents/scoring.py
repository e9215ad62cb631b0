"""The exact worth of a policy or a Q-table over observations."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from duel.agents.observing import Numbers, Observer
from duel.analyses.engines import engine_for
from duel.analyses.lineup import StrategyLike, checked_rules, resolve_one
from duel.analyses.rank import exploitability
from duel.analyses.rivals import one_in_other_seats
from duel.basics.arrays import Array
from duel.basics.checks import flag
from duel.basics.notebook import Shown
from duel.errors import DuelError, quoted
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.exact.plans import make_plans, stand_chances
from duel.exact.replies import reply_to, standing_values
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat, other_seat, seat_named
from duel.game.seen import Seen
from duel.strategies.function import Hand
from duel.strategies.policy import Strategy, detail_needed

_MOST_MISTAKES = 10


@dataclass(frozen=True, kw_only=True)
class AgentMistake:
    observation: Numbers
    better: int  # the action to take there
    cost: float  # the edge that taking it would add, to first order


@dataclass(frozen=True, eq=False, kw_only=True)
class AgentScore(Shown):
    """With three or more players, `exploitability` is None and no `mistakes` are listed."""

    rules: Rules
    edge: float
    best_edge: float  # of the best reply to the same opponent
    exploitability: float | None
    mistakes: tuple[AgentMistake, ...]  # the costliest first
    strategy: Strategy  # pass it wherever a strategy is named


def score_agent(
    agent: Any,
    against: StrategyLike = "optimal",
    *,
    rules: Rules | None = None,
    seat: str | int = "first",
    cards: bool = False,
) -> AgentScore:
    """Score a function, mapping or array that takes the environments' observations.

    For each it gives an action, a chance of hitting, or the values of the two actions.
    """
    rules = checked_rules(rules)
    mine, observer = seat_named(seat, rules.players), Observer(rules, flag("cards", cards))
    answer = _answers(agent)

    def stands(hand: Hand) -> float:
        held = hand.cards if observer.needs_cards else ()
        observation = observer.numbers(hand.total, hand.soft, held, hand.seen)
        return _stand_chance(answer, observation)

    player = Strategy("agent", resolve_one(stands, rules, mine).parts)
    rival, engine = one_in_other_seats(against, rules, mine), engine_for(rules)
    two = rules.players == 2
    return AgentScore(
        rules=rules,
        edge=float(engine.edges(mine, [player], rival)[0]),
        best_edge=engine.best_edge(mine, rival),
        exploitability=exploitability(player, rules=rules, seat=ORDINALS[mine]) if two else None,
        mistakes=_mistakes(observer, mine, player, rival) if two else (),
        strategy=player,
    )


def _answers(agent: Any) -> Callable[[Numbers], Any]:
    if isinstance(agent, Mapping):
        return lambda observation: agent.get(observation, 0)
    if isinstance(agent, np.ndarray):
        return agent.__getitem__
    if not callable(agent):
        raise DuelError(f"An agent is a function, a mapping or an array; not {quoted(agent)}.")
    return agent  # type: ignore[no-any-return]


def _stand_chance(answer: Callable[[Numbers], Any], observation: Numbers) -> float:
    try:
        given = answer(observation)
    except IndexError:
        raise DuelError(f"The agent has no place for the observation {observation}.") from None
    numbers = np.asarray(given)
    if numbers.dtype.kind in "biuf" and not np.isnan(numbers).any():
        if numbers.shape == (2,):
            return float(numbers[0] >= numbers[1])
        if numbers.shape == () and 0 <= numbers <= 1:
            return 1 - float(numbers)
    raise DuelError(
        f"For {observation} the agent gave {quoted(given)}. It must give an action, a chance of "
        "hitting, or two action values."
    )


def _mistakes(
    observer: Observer, seat: Seat, player: Strategy, rival: Strategy
) -> tuple[AgentMistake, ...]:
    gains: Counter[Numbers] = Counter()
    chances: dict[Numbers, float] = {}
    by_sight = _gains_in_turns if observer.rules.in_turns else _hidden_gains
    for hands, seen, stand, gain in by_sight(observer.rules, seat, player, rival):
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


# For each sight, by hand: the chance of standing, and how fast the edge rises with that chance.
Gains = Iterator[tuple[Hands, Seen, Array, Array]]


def _hidden_gains(rules: Rules, seat: Seat, player: Strategy, rival: Strategy) -> Gains:
    game = Game(rules, detail_needed([player, rival]))
    hands, stand = game.hands[seat], np.stack(stand_chances(game, player.parts[0][1], seat), axis=1)
    standing = standing_values(game, seat, make_plans(game, [rival], other_seat(seat)))
    gains = hands.forward(stand).arrives * reply_to(game, seat, standing, stand).margin
    for at, seen in enumerate(game.sights_of(seat)):
        yield hands, seen, stand[:, at], gains[:, at]


def _gains_in_turns(rules: Rules, seat: Seat, player: Strategy, rival: Strategy) -> Gains:
    from duel.turns.game import game_between
    from duel.turns.replies import over_openings
    from duel.turns.walk import Walk

    game = game_between(rules, {seat: player, other_seat(seat): rival})

    def measure(walk: Walk) -> Array:
        walk.up()
        choices, gains = walk.choices(seat), np.zeros((len(game.sights), len(game.hands)))
        gain = walk.own_reach()[choices.slot] * walk.margins(choices.slot)
        np.add.at(gains, (choices.sight, choices.hand), gain)
        return gains

    gains = np.sum(over_openings(game, seat, rival, measure, player), axis=0)
    for seen, gain in zip(game.sights, gains, strict=True):
        yield game.hands, seen, player.parts[0][1].stand(game.hands, seen), gain
