"""What fixed strategies and best replies are worth, over a game or at one point of a hand."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from duel.core.arrays import Array, Floats
from duel.core.errors import DuelError
from duel.core.status import announce
from duel.engines.exact.replies import ROUNDING
from duel.engines.turns.game import Entrant, TurnGame, game_between, on_all_cores
from duel.engines.turns.tree import Record, hidden_parts
from duel.engines.turns.walk import Walk
from duel.game.cards import Cards
from duel.game.charts import NONE, Opening, Script, move_number, opening_of
from duel.game.policy import Strategy
from duel.game.rules import FIRST, SEATS, Rules, Seat, other_seat
from duel.game.scoring import ending_of
from duel.game.state import HIT, STAND, Observation
from duel.game.strategies import Limit

# What fixed strategies are worth in a game of turns, and the best reply to one.

Result = TypeVar("Result")


def over_openings(
    game: TurnGame,
    seat: Seat,
    opponent: Strategy,
    measure: Callable[[Walk], Result],
    player: Strategy | None = None,
    light: bool = False,
) -> list[Result]:
    """Measure a walk for each opening. `player` must not be a mixture."""
    rival, mine = game.entrant(opponent), game.entrant(player) if player else game.bystander

    def work(opening: Opening) -> Result:
        return measure(Walk.against(game, opening, seat, rival, mine, light=light))

    results = []
    try:
        for result in on_all_cores(work, game.openings):
            results.append(result)
            deals = f"{len(results)} of {len(game.openings)} deals"
            announce(f"Following every move against {opponent.name}: {deals}")
    finally:
        announce("")
    return results


def best_edge(rules: Rules, seat: Seat, opponent: Strategy) -> float:
    """The edge of the best reply, over all strategies, that this seat has to an opponent."""
    game = game_between(rules, {other_seat(seat): opponent})
    return sum(over_openings(game, seat, opponent, lambda walk: walk.up(best=True)))


def pairing(rules: Rules, first: Strategy, second: Strategy) -> tuple[float, ...]:
    """The first player's edge, win, draw, loss and mean square gain."""
    players = first, second
    game = game_between(rules, dict(enumerate(players)))
    tables = [game.showdown.wins(seat) for seat in SEATS]
    if rules.natural:
        tables += [game.gains[FIRST], game.gains[FIRST] ** 2]
    # A walk follows all of one seat's moves, and only those that the other makes.
    seat = min(SEATS, key=lambda seat: _is_narrow(players[seat]))
    win, loss, *with_naturals = _means(game, seat, players[seat], players[other_seat(seat)], tables)
    edge, mean_square = with_naturals or (win - loss, win + loss)
    return edge, win, max(1 - win - loss, 0), loss, mean_square


def final_means(
    rules: Rules, seat: Seat, player: Strategy, opponent: Strategy, figures: Array
) -> Floats:
    """The mean of each figure, given as [figure, hand], over the hands that a seat ends on.

    The sweeps pay by a hand's outcome, so hands with the same figures are made one outcome.
    """
    game = copy(game_between(rules, {seat: player, other_seat(seat): opponent}))
    paid, outcome = np.unique(figures, axis=1, return_inverse=True)
    game.layout = game.layout._replace(outcome=outcome.ravel().astype(game.layout.outcome.dtype))
    by_column = [np.tile(row, (len(row), 1)) for row in paid]
    tables = [table.T if seat == FIRST else table for table in by_column]
    return np.array(_means(game, seat, player, opponent, tables))


def _means(
    game: TurnGame, seat: Seat, player: Strategy, opponent: Strategy, tables: Sequence[Array]
) -> list[float]:
    """The mean of each table when a seat plays so, which may be a mixture."""

    def measure(walk: Walk) -> list[float]:
        return [walk.up(table) for table in tables]

    means = np.zeros(len(tables))
    for weight, policy in player.parts:
        part = Strategy.of(player.name, policy)
        found = over_openings(game, seat, opponent, measure, part, light=True)
        means += float(weight) * np.sum(found, axis=0)
    return [float(mean) for mean in means]


def _is_narrow(strategy: Strategy) -> bool:
    """Whether it rules out most moves."""
    return all(isinstance(policy, Limit | Script) for _, policy in strategy.parts)


# What standing and hitting are worth at one point of a hand, and what the other player holds.


class Position(NamedTuple):
    """Edges are given all that the seat knows, with best play afterwards."""

    stand: float
    hit: float | None  # None where the rules allow no more cards
    bust: float | None  # the chance that the next card busts
    hidden: dict[Cards, float]  # the other player's hidden cards → their chance
    surprising: bool  # the opponent never plays so, and is taken to have slipped
    lost: bool = False  # standing loses to all that this opponent may hold or do


def assess(game: TurnGame, seat: Seat, observation: Observation, opponent: Entrant) -> Position:
    """The position of a seat whose move it is."""
    moves, opening = observation.moves, list(opening_of(observation, game.rules))
    if seat in game.unwatched:
        moves = tuple(move._replace(card=None) if move.seat == seat else move for move in moves)
        opening[seat] = ()
    path = [move_number(move, game.rules) for move in moves]
    for trembles_for in (0, len(path)):
        rival = opponent._replace(player=opponent.player._replace(trembles_for=trembles_for))
        walk = Walk.against(game, tuple(opening), seat, rival, path=path)
        number = 0
        for move in path:
            number = NONE if number == NONE else walk.tree.child[number, move]
        if number != NONE and (hidden := _hidden_cards(walk, walk.nodes[number], observation)):
            break
    else:
        raise DuelError("No hidden cards fit those moves: the other player could not have drawn.")
    node, held = walk.nodes[number], observation.cards
    walk.up(np.ones_like(game.gains[seat]))
    chance, _ = _worth(walk, node, held)
    walk.up(best=True)
    stand, hit = _worth(walk, node, held)
    if ending_of(held, game.rules):
        return Position(stand / chance, None, None, hidden, trembles_for > 0)
    theirs = observation.face_up[other_seat(seat)]
    bust = sum(p * _bust_chance(game, held, (*theirs, *cards)) for cards, p in hidden.items())
    lost = False
    if stand / chance < ROUNDING - min(game.rules.natural or 1, 1):
        walk.up(1 - game.showdown.wins(other_seat(seat)), best=True)
        lost = _worth(walk, node, held)[0] == 0
    return Position(stand / chance, hit / chance, bust, hidden, trembles_for > 0, lost)


def _worth(walk: Walk, node: Record, held: Cards) -> tuple[float, float]:
    """What standing and hitting are worth on these cards, by the last sweep up."""
    rules = walk.game.rules
    part = walk.game.place[tuple(sorted(held[: walk.game.hidden_cards[walk.sweep.seat]]))]
    if not ending_of(held, rules):
        worth = walk.worth[node["slot"] + part]
        return float(worth[STAND]), float(worth[HIT])
    visit = walk.sweep.visit[node["visit"]]
    if visit["after_stand"] != NONE:
        visit = walk.sweep.visit[visit["after_stand"]]
    return float(walk.sweep.figures[visit["value"] + part]), math.nan


def _hidden_cards(walk: Walk, node: Record, observation: Observation) -> dict[Cards, float]:
    """The chance of each set of hidden cards, the likeliest first; empty if none fits the moves."""
    game, other = walk.game, other_seat(walk.sweep.seat)
    rules, face_up = game.rules, observation.face_up[other]
    first, parts = hidden_parts(walk.layout, node, other)
    start = walk.sweep.visit[node["visit"]]["reach"]
    reach = walk.sweep.figures[start:][: walk.tree.kinds[other] * parts].reshape(-1, parts).sum(0)
    left = _left(game, face_up, observation.cards)
    weights = {}
    for part in np.flatnonzero(reach).tolist():
        cards = game.hands.cards_of(first + part)
        ways = math.prod(game.arrange(left[card], n) for card, n in Counter(cards).items())
        if ways and not (rules.bust_ends and sum(chain(cards, face_up)) > rules.target):
            weights[cards] = float(reach[part]) * ways
    total = sum(weights.values())
    return {cards: weights[cards] / total for cards in sorted(weights, key=lambda c: -weights[c])}


def _left(game: TurnGame, drawer: Cards, watcher: Cards) -> Counter[float]:
    """The deck that a player draws from, once these cards of theirs and the other's are out."""
    rules = game.rules
    gone = () if rules.infinite else (*drawer, *watcher) if rules.shared else drawer
    return Counter(rules.shoe) - Counter(gone)


def _bust_chance(game: TurnGame, mine: Cards, theirs: Cards) -> float:
    left, room = _left(game, mine, theirs), game.rules.target - sum(mine)
    return sum(copies for card, copies in left.items() if card > room) / left.total()
