"""The engine for two players who play out hidden hands. `interface` describes each method."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from duel.core.arrays import Array
from duel.engines.exact.game import Game
from duel.engines.exact.hands import Hands
from duel.engines.exact.plans import Plans, make_plans, payoffs, stand_chances
from duel.engines.exact.replies import (
    best_reply,
    final_chances,
    reply_to,
    sight_chances,
    standing_values,
    values_of,
    verdicts,
)
from duel.engines.interface import (
    EXACT,
    BestPlay,
    BestReply,
    Charts,
    Gains,
    Opponents,
    Profile,
    Scores,
    Solution,
    Wait,
    has_choices,
)
from duel.engines.two_players import TwoPlayerEngine, refuse_fractions
from duel.game.cards import Cards
from duel.game.hands import NOTHING, Seen, as_sight
from duel.game.policy import Policy, Strategy, detail_needed
from duel.game.rules import FIRST, SEATS, SECOND, Rules, Seat, other_seat

if TYPE_CHECKING:
    from duel.engines.advice import Question
    from duel.engines.hidden.adviser import HiddenAdviser
    from duel.game.hands import Total
    from duel.game.state import Observation


# Past these sizes, solving takes many seconds.
_MOST_HANDS = 10_000
_MOST_CELLS = 50_000  # the second player's hands, times the things that they may see


class HiddenEngine(TwoPlayerEngine):
    def payoffs(
        self, rows: Sequence[Strategy], columns: Sequence[Strategy], fractions: bool = False
    ) -> Scores:
        game = Game(self.rules, detail_needed([*rows, *columns]), fractions)
        return Scores(payoffs(game, rows, columns))

    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> HiddenOpposition:
        return HiddenOpposition(self.rules, seat, profile[other_seat(seat)], candidates)

    def opponents_matter(self, seat: Seat, player: Strategy) -> bool:
        return seat == SECOND and bool(self.rules.second_sees)

    def final_totals(self, seat: Seat, player: Strategy, profile: Profile | None) -> Array:
        rules, watched = self.rules, profile[:1] if profile else ()
        game = Game(rules, detail_needed([player, *watched]))
        shown = make_plans(game, watched, FIRST) if watched else None
        ends = final_chances(game, seat, make_plans(game, [player], seat), shown)
        hands = game.hands[seat]
        return np.bincount(hands.in_steps(hands.score), ends)[
            : rules.steps(rules.highest) + 1, None
        ]

    def charts(self, seat: Seat, strategy: Strategy) -> Charts:
        game = Game(self.rules, detail_needed([strategy]))
        make_plans(game, [strategy], seat)  # this refuses a chart with a gap
        hands, sights = game.hands[seat], [(seen, 1) for seen in game.sights_of(seat)]
        by_part = [
            ({} if policy.uses_seen else {(NOTHING, 1): policy.stand(hands, NOTHING)})
            | dict(zip(sights, stand_chances(game, policy, seat), strict=True))
            for _, policy in strategy.parts
        ]
        return Charts(hands, by_part)

    def hands_and_sights(self, seat: Seat) -> tuple[Hands, Sequence[Seen]]:
        game = Game(self.rules)
        return game.hands[seat], game.sights_of(seat)

    def question(
        self,
        seat: str | int | None,
        held: Cards | Total,
        seen: object,
        theirs: Cards,
        moves: object,
    ) -> Question:
        from duel.engines.advice import question_by_sight

        return question_by_sight(self.rules, seat, held, seen, theirs, moves)

    def solving_time(self) -> Wait:
        game = Game(self.rules)
        cells = len(game.hands[SECOND]) * len(game.sights)
        is_small = len(game.hands[FIRST]) <= _MOST_HANDS and cells <= _MOST_CELLS
        return Wait.MOMENT if is_small else Wait.SECONDS

    def best_play(self) -> BestPlay:
        from duel.engines.hidden.solutions import solved  # the solver and the cache load slowly

        value, _, books = solved(self.rules)
        return BestPlay((books[FIRST], books[SECOND]), (value, 0 - value))

    def solve(self, gap: float | None = None, fractions: bool = False) -> Solution:
        refuse_fractions(fractions)
        from duel.engines.hidden.solutions import solved

        value, exploitability, books = solved(self.rules)
        return Solution(
            seats=({"optimal": 1}, {"optimal": 1}),
            edges=(value, 0 - value),
            exploitability=exploitability,
            playbooks={book.seat: book for book in books.values()},
        )

    def nearest_to_optimal(self, seat: Seat, question: Question | None = None) -> Opponents:
        if not question:
            return super().nearest_to_optimal(seat)
        from duel.engines.hidden.adviser import Optimal

        return Opponents(tuple(Strategy.of("optimal", Optimal(self.rules, each)) for each in SEATS))


class HiddenOpposition:
    accuracy = EXACT
    slow_to_score = False

    def __init__(
        self, rules: Rules, seat: Seat, rival: Strategy, candidates: Sequence[Strategy]
    ) -> None:
        self.rules, self.seat, self.rival = rules, seat, rival
        self._detail = detail_needed([rival, *candidates])
        self._standing = lru_cache(maxsize=None)(self._standing_values)
        self._chances = lru_cache(maxsize=None)(
            lambda policy: stand_chances(self._game, policy, other_seat(seat))
        )

    @property
    def offers_choices(self) -> bool:
        return has_choices(self._game.hands[self.seat])

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        game, seen = self._game, observation.seen
        if game.hands[FIRST].counts is None:  # cards that are put back go by their total
            seen = seen._replace(cards=None)
        sight = game.sights_of(seat).index(as_sight(seen, game.rules))
        return float(self._chances(policy)[sight][game.hands[seat].find(observation.cards)])

    def scores(self, candidates: Sequence[Strategy], goal: str = "edge") -> Array:
        plans = make_plans(self._game, candidates, self.seat)
        return values_of(plans, self._standing(goal))[:, None]

    def best_edge(self) -> Array:
        return np.array([best_reply(self._game, self.seat, self._plans).value])

    def best_reply(self, goal: str = "edge") -> BestReply:
        from duel.engines.solver.charting import write_down

        game, seat = self._game, self.seat
        if goal == "edge":
            reply = verdicts(game, seat, self._plans, standing=self._standing(goal))
        else:
            # Of ways to win equally often, this takes the most edge, and moves no figure visibly.
            table = game.showdown.wins(seat) + 1e-12 * game.showdown.gain(seat)
            reply = verdicts(game, seat, self._plans, table)
        edge, win = (
            np.array([reply_to(game, seat, self._standing(figure), reply.stand).value])
            for figure in ("edge", "wins")
        )
        book = write_down(f"reply to {self.rival.name}", game, seat, reply.stand, reply)
        return BestReply(book if goal == "edge" else replace(book, worth_in="wins"), edge, win)

    def adviser(self, only: Seen | None = None) -> HiddenAdviser:
        from duel.engines.hidden.adviser import adviser_against

        return adviser_against(self.rival, self.rules, self.seat)

    value_table = adviser

    def bust_and_cards(self, player: Strategy) -> tuple[float, float]:
        game, seat = self._game, self.seat
        hands, seen = game.hands[seat], sight_chances(game, seat, self._plans)
        unbusted = draws = 0.0
        for weight, policy in player.parts:
            flow = hands.forward(np.stack(stand_chances(game, policy, seat), axis=1))
            unbusted += weight * float((flow.stands * seen)[hands.hard <= self.rules.highest].sum())
            draws += weight * float(((flow.arrives - flow.stands) * seen).sum())
        return 1 - unbusted, self.rules.start_cards + draws

    def standing_gains(self, player: Strategy) -> Gains:
        game, seat, hands = self._game, self.seat, self._game.hands[self.seat]
        stand = np.stack(stand_chances(game, player.parts[0][1], seat), axis=1)
        margin = reply_to(game, seat, self._standing("edge"), stand).margin
        gains = hands.forward(stand).arrives * margin
        for at, seen in enumerate(game.sights_of(seat)):
            yield hands, seen, stand[:, at], gains[:, at]

    @cached_property
    def _game(self) -> Game:
        return Game(self.rules, self._detail)

    @cached_property
    def _plans(self) -> Plans:
        return make_plans(self._game, [self.rival], other_seat(self.seat))

    def _standing_values(self, goal: str) -> Array:
        table = None if goal == "edge" else self._game.showdown.wins(self.seat)
        return standing_values(self._game, self.seat, self._plans, table)
