"""What standing and hitting are worth at one point of a hand, and what the other player holds."""

import math
from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np

from duel.errors import DuelError
from duel.exact.replies import ROUNDING
from duel.game.cards import Cards
from duel.game.scoring import ending_of
from duel.game.seats import Seat, other_seat
from duel.game.state import HIT, STAND, Observation
from duel.strategies.script import NONE, move_number, opening_of
from duel.turns.game import Entrant, TurnGame
from duel.turns.tree import Record, hidden_parts
from duel.turns.walk import Walk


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
