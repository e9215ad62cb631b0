"""One turn of a race: its hands as a graph, and what they are worth at some scores."""

from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.core.errors import DuelError, TooLargeError
from duel.core.messages import setting
from duel.engines.exact.hands import build_hands
from duel.engines.exact.listing import CAP_CARDS, FEWER_VALUES, GONE, MAX_RACE_STEPS
from duel.game.policy import Detail, Holdings, scores_shape
from duel.game.rules import SECOND, Rules, Seat

MAX_SCORES = 3_000  # that a race can end on
DRAWS_AT_ONCE = 4
TIED = 1e-14  # of two edges this close, best play stands, unless that loses for certain
_SHORTER_RACE = ("Use a lower " + setting("race_to") + ".", FEWER_VALUES, CAP_CARDS)


class Graph(NamedTuple):
    """The hands that may draw, as nodes. Each draw leads to a later node, or is a bust.

    After the nodes comes an end for each total, in steps: a hand that must stand leads there.
    """

    to: Array  # [node, draw] → node or end; padded to a multiple of DRAWS_AT_ONCE
    chance: Array  # [node, draw]
    draws: Array  # node → how many
    end: Array  # node → where standing leads
    kind: Array  # node → which limit is for it: 0 if hard, 1 if soft
    dealing: int  # so many nodes come first, which lack starting cards and leave no choice


class Banking(NamedTuple):
    """What a seat's turn comes to, for each of its policy's distinct ways of playing."""

    way_of: Ints  # [my score, theirs] → way
    totals: Array  # [way, steps] → the chance of standing on that many; the rest is a bust
    scoring: Array  # way → the chance of banking more than 0
    span: Ints  # way → the least total above 0 that it banks, and one past the most
    draws: Array  # way → the mean number of cards taken by choice
    limits: Ints  # [way, kind of hand] → the limit that would make the most choices alike


class Turn:
    """`choices` are the hands on which a player may choose, in the order of their nodes."""

    def __init__(self, rules: Rules, detail: Detail) -> None:
        self.rules, self.ends = rules, rules.steps(rules.most_banked) + 1
        if scores_in(rules) > MAX_SCORES:
            raise _too_large(f"it can end on over {MAX_SCORES:,} scores")
        self.hands = hands = build_hands(rules, detail)
        self.banked = hands.in_steps(
            hands.score + rules.charlie_bonus * (hands.size == rules.charlie)
        )
        self.choosing = at = np.flatnonzero(hands.chooses & hands.possible)
        self.work = int(np.prod(scores_shape(rules, SECOND))) * len(at) * len(rules.cards)
        if self.work > MAX_RACE_STEPS:
            raise _too_large(
                f"it takes {self.work:,} steps to work out, and the most is {MAX_RACE_STEPS:,}"
            )
        self.choices = Holdings(
            rules=rules,
            detail=hands.detail,
            score=hands.score[at],
            high_aces=hands.high_aces[at],
            size=hands.size[at],
            chooses=hands.chooses[at],
            counts=None if hands.counts is None else hands.counts[at],
        )
        self.places = lru_cache(maxsize=4)(self._places)

    @cached_property
    def graph(self) -> Graph:
        return self.make_graph(exact=False)

    def make_graph(self, exact: bool) -> Graph:
        """Return the graph; if `exact`, its chances are fractions."""
        hands = self.hands
        nodes = np.append(np.flatnonzero(~hands.dealt), self.choosing)
        node_of = len(nodes) + self.banked
        end = node_of[nodes]
        node_of[nodes] = np.arange(len(nodes))
        safe = (hands.child[nodes] != GONE) & (hands.copies_left[nodes] > 0)
        safe_first = np.argsort(~safe, axis=1, kind="stable")
        to, copies = (
            np.pad(
                np.take_along_axis(np.where(safe, each, otherwise), safe_first, axis=1),
                [(0, 0), (0, -safe.shape[1] % DRAWS_AT_ONCE)],
                constant_values=otherwise,
            )
            for each, otherwise in (
                (node_of[hands.child[nodes]], len(nodes)),
                (hands.copies_left[nodes], 0),
            )
        )
        left = hands.cards_left[nodes, None]
        return Graph(
            to=np.ascontiguousarray(to, dtype=np.uint32),
            chance=np.frompyfunc(Fraction, 2, 1)(copies, left) if exact else copies / left,
            draws=safe.sum(axis=1),
            end=end,
            kind=np.minimum(hands.high_aces[nodes], 1).astype(np.intp),
            dealing=len(nodes) - len(self.choosing),
        )

    def _places(self, asked: Holdings) -> Ints:
        """Return where each of some hands, told apart at least as finely, is among `choices`."""

        def keys(hands: Holdings) -> list[Any]:
            if self.choices.counts is not None:
                return hands.cards
            size = hands.size * (self.choices.detail >= Detail.SIZE)
            return list(
                zip(hands.score.tolist(), hands.high_aces.tolist(), size.tolist(), strict=True)
            )

        place = {key: at for at, key in enumerate(keys(self.choices))}
        return np.array([place.get(key, 0) for key in keys(asked)], dtype=np.intp)

    def values(self, edges: Floats, seat: Seat, mine: int, theirs: int) -> tuple[Floats, Floats]:
        """Return a seat's edge by standing on each hand, and by drawing with best play afterwards.

        `edges` are those of the seat to move, as [that seat, its score, the other's].
        """
        after = -edges[1 - seat, theirs, mine:]
        standing = after[self.banked]
        _, gain = self.hands.backward((standing - after[0])[:, None])
        return standing, gain[:, 0] + after[0]


def turn_for(rules: Rules, detail: Detail = Detail.TOTAL) -> Turn:
    """Return the turn whose hands are told apart in at least this detail."""
    plain = _kept_turn(rules, Detail.TOTAL)
    return plain if detail <= plain.hands.detail else _kept_turn(rules, detail)


_kept_turn = lru_cache(maxsize=4)(Turn)


def scores_in(rules: Rules) -> int:
    """Return how many scores there are, with all that a race can end on."""
    return rules.steps((rules.race_to or 0) + rules.most_banked)


def _too_large(why: str) -> DuelError:
    return TooLargeError(f"This race is too large: {why}.", field="race_to", hint=_SHORTER_RACE)
