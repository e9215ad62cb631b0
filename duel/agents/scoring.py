"""The exact worth of a policy or a Q-table over observations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from duel.agents.observing import Numbers, Observer, ObservesCards
from duel.analyses.engines import engine_for
from duel.analyses.lineup import resolve_one
from duel.analyses.many_tables import all_playing, valuing_table
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatName
from duel.analyses.rank import exploitability
from duel.analyses.rivals import one_in_other_seats
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.basics.options import checked
from duel.errors import DuelError, quoted
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.exact.plans import make_plans, stand_chances
from duel.exact.replies import reply_to, standing_values
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat, other_seat, seat_named
from duel.game.seen import Seen
from duel.game.state import STAND
from duel.many.replies import best_edges, scores_of, standard_error
from duel.strategies.function import Hand
from duel.strategies.policy import Strategy, detail_needed

_MOST_MISTAKES = 10
_ROUNDING = 1e-6  # by which a network's two answers to one question may differ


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
    exact: bool = True  # or else simulated, and then the rest are given
    stderr: float | None = None  # of `edge`
    best_edge_stderr: float | None = None
    hands: int | None = None  # the deals of the other seats
    seed: int | None = None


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
        observation = observer.numbers(hand.total, hand.soft, held, hand.seen)
        chance = _stand_chance(answer, observation)
        if abs(chances.setdefault(observation, chance) - chance) > _ROUNDING:
            raise DuelError(
                f"The agent gave two different answers for {observation}. To score one that "
                "chooses at random, have it give its chance of hitting."
            )
        return chance

    player = Strategy("agent", resolve_one(stands, rules, mine).parts)
    rival, engine = one_in_other_seats(against, rules, mine), engine_for(rules)
    if two := rules.players == 2:
        edges, best = engine.edges(mine, [player], rival), np.array([engine.best_edge(mine, rival)])
    else:  # by batch, as the table may be simulated
        others = all_playing(rules, mine, rival)
        table = valuing_table(rules, [player, *others])
        edges, best = scores_of(table, mine, [player], others)[0], best_edges(table, mine, others)
    if isinstance(agent, Mapping) and chances and not any(key in agent for key in chances):
        _refuse_unused(agent, observer, mine, max(chances))
    score = AgentScore(
        rules=rules,
        edge=float(edges.mean()),
        best_edge=float(best.mean()),
        exploitability=exploitability(player, rules=rules, seat=ORDINALS[mine]) if two else None,
        mistakes=_mistakes(observer, mine, player, rival) if two else (),
        strategy=player,
    )
    if two or not table.deals:
        return score
    return replace(
        score,
        exact=False,
        stderr=float(standard_error(edges)),
        best_edge_stderr=float(standard_error(best)),
        hands=table.deals,
        seed=table.seed,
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
