"""The engine for races. `interface` describes each method."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from duel.core.arrays import Array, Floats, Payoffs
from duel.core.errors import DuelError, UnsupportedError
from duel.core.messages import command, setting
from duel.engines.advice import Advice, Question, advice_from, question_by_sight
from duel.engines.exact.hands import Hands
from duel.engines.exact.replies import ActionValues
from duel.engines.interface import (
    EXACT,
    BestPlay,
    BestReply,
    Charts,
    Gains,
    Profile,
    RuleCost,
    Scores,
    Solution,
    ValueTable,
    Wait,
    has_choices,
)
from duel.engines.race.solving import ByEdges, banking_of, best_edges, edge_at_start, race, solved
from duel.engines.race.turn import TIED, Banking, turn_for
from duel.engines.two_players import TwoPlayerEngine, refuse_fractions
from duel.game.cards import Cards
from duel.game.hands import NOTHING, Seen, Total
from duel.game.policy import Detail, Policy, Strategy, every_way
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, SECOND, Rules, Seat, other_seat
from duel.game.strategies import Slips

if TYPE_CHECKING:
    from duel.engines.solver.charting import Playbook
    from duel.game.state import Observation

Found = TypeVar("Found")

_QUICK = 50_000_000  # of `Turn.work`
_MOST_FOR_FRACTIONS = 2_000_000  # that, times the pairings
_MOST_SHIPPED = 100_000  # that, for a bot that lists its hands by their cards
_MOST_SCORES_KEPT = 10_000


class RaceEngine(TwoPlayerEngine):
    """A mixture picks its part once for the whole race, as an equilibrium among limits needs."""

    best_play_is_a_chart = False

    def check_size(self) -> None:
        turn_for(self.rules)

    def payoffs(
        self, rows: Sequence[Strategy], columns: Sequence[Strategy], fractions: bool = False
    ) -> Scores:
        rules = self.rules
        if fractions and turn_for(rules).work * len(rows) * len(columns) > _MOST_FOR_FRACTIONS:
            raise DuelError(
                "This table is too large for fractions.",
                field="fractions",
                hint=[
                    "Name fewer strategies.",
                    "Or use a lower " + setting("race_to") + ".",
                    "Or leave out " + setting("fractions") + ".",
                ],
            )
        banking = cache(partial(banking_of, rules, exact=fractions))
        number = Fraction if fractions else float
        results = np.zeros((3, len(rows), len(columns)), dtype=object if fractions else float)
        for row, column in np.ndindex(len(rows), len(columns)):
            for weight, first in rows[row].parts:
                for share, second in columns[column].parts:
                    played = race(rules, banking(first, FIRST), banking(second, SECOND))
                    results[:, row, column] += played.results * number(weight * share)
        win, draw, loss = results
        return Scores(Payoffs(win - loss, win, draw, loss, win + loss))

    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> RaceOpposition:
        return RaceOpposition(self, seat, profile)

    def opponents_matter(self, seat: Seat, player: Strategy) -> bool:
        return False

    def final_totals(self, seat: Seat, player: Strategy, profile: Profile | None) -> Array:
        raise UnsupportedError(
            "A race has many hands, and where each ends depends on the scores, so it has no table "
            "of final totals.",
            hint="For the chance of winning, run: " + command("matrix", "STRATEGY", show="win"),
        )

    def charts(self, seat: Seat, strategy: Strategy) -> Charts:
        policy = _only_part(
            strategy,
            "a bot cannot tell from the cards and scores which to play",
            "Export each by itself, and let your game pick one before each race.",
        )
        turn, found = turn_for(self.rules, policy.detail), list[Array]()
        banking_of(self.rules, policy, seat)  # this refuses a chart with a gap
        way_of = every_way(policy, turn.choices, seat, found.append)
        ways = np.ones((way_of.max() + 1, len(turn.hands)))
        ways[:, turn.choosing] = np.concatenate(found)
        return Charts(turn.hands, [{(NOTHING, 1): ways[way_of[0, 0]]}], by_scores=(ways, way_of))

    def compact(self, seat: Seat, strategy: Strategy) -> Strategy:
        """Best play that goes by the cards becomes a limit for each number of them."""
        from duel.engines.race.playbooks import LimitsBySize

        def smaller(policy: Policy) -> Policy:
            if isinstance(policy, Slips):
                return replace(policy, meant=smaller(policy.meant))
            if isinstance(policy, ByEdges) and policy.detail > Detail.TOTAL:
                return LimitsBySize.nearest_to(policy)
            return policy

        parts = tuple((weight, smaller(policy)) for weight, policy in strategy.parts)
        if parts == strategy.parts or turn_for(self.rules).work <= _MOST_SHIPPED:
            return strategy
        return Strategy(strategy.name, parts)

    def hands_and_sights(self, seat: Seat) -> tuple[Hands, Sequence[Seen]]:
        raise _no_value_table()

    def question(
        self,
        seat: str | int | None,
        held: Cards | Total,
        seen: object,
        theirs: Cards,
        moves: object,
    ) -> Question:
        for name, given in {"seen": seen, "theirs": theirs, "moves": moves}.items():
            if given:
                raise DuelError(
                    setting(name) + " is not for a race, where only the scores carry over.",
                    field=name,
                    hint="Give those with " + setting("scores") + ".",
                )
        found = question_by_sight(self.rules, seat, held, None, (), None)
        return found._replace(observation=found.observation._replace(scores=(0, 0)))

    def solving_time(self) -> Wait:
        return Wait.MOMENT if turn_for(self.rules).work <= _QUICK else Wait.SECONDS

    def best_play(self) -> BestPlay:
        best = solved(self.rules)
        profile = tuple(Strategy.of("optimal", policy) for policy in best)
        return BestPlay(profile, tuple(edge_at_start(best[seat].edges, seat) for seat in SEATS))

    def solve(self, gap: float | None = None, fractions: bool = False) -> Solution:
        refuse_fractions(fractions)
        return Solution(
            seats=({"optimal": 1}, {"optimal": 1}),
            edges=self.best_play().edges,
            exploitability=0.0,  # each pair of scores is solved for both seats at once
            playbooks=_BySeat(partial(_playbook, self.rules)),
            rule_costs=_BySeat(partial(_rule_cost, self.rules)),
        )


class _BySeat(Mapping[str, Found], Generic[Found]):
    """Found only when it is read, as the search for a rule of thumb takes longer than solving."""

    def __init__(self, find: Callable[[Seat], Found]) -> None:
        self._find = find

    def __getitem__(self, seat: str) -> Found:
        return self._find(dict(zip(SEAT_NAMES, SEATS, strict=True))[seat])

    def __iter__(self) -> Iterator[str]:
        return iter(SEAT_NAMES)

    def __len__(self) -> int:
        return len(SEAT_NAMES)


@lru_cache(maxsize=4)
def _playbook(rules: Rules, seat: Seat) -> Playbook:
    from duel.engines.race.playbooks import playbook

    best = solved(rules)
    return playbook("optimal", best[seat], best[other_seat(seat)].banking)


@lru_cache(maxsize=4)
def _rule_cost(rules: Rules, seat: Seat) -> RuleCost:
    guide = _playbook(rules, seat).guide
    assert guide
    worst = best_edges(rules, seat, banking_of(rules, guide.rule_of_thumb, seat))
    cost = edge_at_start(solved(rules)[seat].edges - worst, seat)
    return RuleCost(against_perfect_play=guide.rule_cost, against_best_reply=round(cost, 12) + 0.0)


class RaceOpposition:
    accuracy = EXACT
    slow_to_score = True

    def __init__(self, engine: RaceEngine, seat: Seat, profile: Profile) -> None:
        self.engine, self.rules, self.seat, self.profile = engine, engine.rules, seat, profile
        self.rival = profile[other_seat(seat)]
        self._chances = lru_cache(_MOST_SCORES_KEPT)(self._chances_at)
        self._banking = lru_cache(maxsize=4)(partial(banking_of, self.rules))

    @property
    def offers_choices(self) -> bool:
        return has_choices(turn_for(self.rules).hands)

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        turn = turn_for(self.rules, policy.detail)
        choice = int(turn.choosing.searchsorted(turn.hands.find(observation.cards)))
        chance = float(self._chances(seat, policy, self._steps(observation))[choice])
        if np.isnan(chance):
            raise DuelError(policy.describe_gap(turn.choices, choice, NOTHING))
        return chance

    def scores(self, candidates: Sequence[Strategy], goal: str = "edge") -> Array:
        cells = self.engine.figures(self.seat, candidates, [self.profile]).figures
        return cells.edge if goal == "edge" else cells.win

    def best_edge(self) -> Array:
        return np.array([edge_at_start(self._edges, self.seat)])

    def best_reply(self, goal: str = "edge") -> BestReply:
        from duel.engines.race.playbooks import playbook, results_against

        rules, seat, rival = self.rules, self.seat, self._rival_banking()
        edges = self._edges if goal == "edge" else best_edges(rules, other_seat(seat), rival, True)
        best = ByEdges(rules, seat, edges)
        edge, win = results_against(rules, seat, best.banking, rival)
        book = playbook(f"reply to {self.rival.name}", best, rival)
        return BestReply(
            book, np.array([edge]), np.array([win]), self.scores([book.simple_play]).item()
        )

    def adviser(self, only: Seen | None = None) -> RaceOpposition:
        return self

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        turn = turn_for(self.rules)
        stand, hit = turn.values(self._edges, self.seat, *self._steps(observation))
        certain = np.ones((len(stand), 1))
        _, safe = turn.hands.backward(certain, certain)
        values = ActionValues(certain[:, 0], stand, hit, 1 - safe[:, 0])
        lost = stand <= TIED - 1
        held, name = total or observation.cards, self.rival.name
        advice = advice_from(values, turn.hands, held, self.seat, NOTHING, name, (), lost)
        return replace(advice, scores=observation.scores)

    def value_table(self, only: Seen | None = None) -> ValueTable:
        raise _no_value_table()

    def bust_and_cards(self, player: Strategy) -> tuple[float, float]:
        """These are means over all the player's turns."""
        sums = np.zeros(3)
        for weight, policy in player.parts:
            own, rival = self._banking(policy, self.seat), self._rival_banking()
            seated = (own, rival) if self.seat == FIRST else (rival, own)
            turns = race(self.rules, *seated).turns[self.seat]
            by_way = np.bincount(own.way_of.ravel(), turns.ravel())
            figures = np.ones(len(by_way)), 1 - own.totals.sum(axis=1), own.draws
            sums += float(weight) * (np.array(figures) @ by_way)
        _, bust, draws = (sums / (sums[0] or 1)).tolist()
        return bust, self.rules.start_cards + draws

    def standing_gains(self, player: Strategy) -> Gains:
        raise _no_value_table()

    def _steps(self, observation: Observation) -> tuple[int, int]:
        mine, theirs = map(self.rules.steps, observation.scores or (0, 0))
        return mine, theirs

    def _chances_at(self, seat: Seat, policy: Policy, scores: tuple[int, int]) -> Array:
        choices = turn_for(self.rules, policy.detail).choices
        stand, (way,) = next(policy.by_scores(choices, seat, np.array([scores])))
        chances: Array = stand[way]
        return chances

    def _rival_banking(self) -> Banking:
        why = "a best reply would have to tell which from all its turns so far"
        hint = "Each part by itself has a best reply."  # the mixture may be ours, not the user's
        return self._banking(_only_part(self.rival, why, hint), other_seat(self.seat))

    @cached_property
    def _edges(self) -> Floats:
        """The edges at all scores when this seat replies best."""
        theirs = other_seat(self.seat)
        if self.rival.is_optimal(self.rules, theirs):
            return solved(self.rules)[theirs].edges
        return best_edges(self.rules, theirs, self._rival_banking())


def _only_part(strategy: Strategy, why: str, hint: str) -> Policy:
    (_, policy), *others = strategy.parts
    if others:
        raise UnsupportedError(
            f"A mixture picks one strategy for the whole race, and {why}.", hint=hint
        )
    return policy


def _no_value_table() -> UnsupportedError:
    return UnsupportedError(
        "In a race, what a hand is worth depends on both scores, so there is no table of values.",
        hint="For one position, run: " + command("advise", "CARDS", scores="MINE,THEIRS"),
    )
