"""The engine for games of turns. `interface` describes each method.

The engine for hidden hands serves the strategies that the turns do not affect. The sweeps over
moves are compiled, so they are loaded only when they are needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from duel.core.arrays import Array, Payoffs
from duel.core.errors import DuelError, UnsupportedError
from duel.core.messages import command, setting
from duel.engines.accuracy import between
from duel.engines.advice import Question
from duel.engines.exact.hands import Hands
from duel.engines.hidden.engine import HiddenEngine
from duel.engines.interface import (
    EXACT,
    BestPlay,
    BestReply,
    Charts,
    Gains,
    Opponents,
    Profile,
    RuleCost,
    Scores,
    Solution,
    ValueTable,
    Wait,
    follows_turns,
    has_choices,
)
from duel.engines.two_players import TwoPlayerEngine, refuse_fractions
from duel.game.cards import Cards
from duel.game.charts import Script
from duel.game.hands import Seen, Total
from duel.game.policy import Policy, Strategy
from duel.game.rules import SEAT_NAMES, SEATS, SECOND, Rules, Seat, other_seat, seat_named

if TYPE_CHECKING:
    from duel.engines.turns.adviser import TurnAdviser
    from duel.engines.turns.game import TurnGame
    from duel.engines.turns.playbooks import Explained
    from duel.engines.turns.solving import SolvedTurns
    from duel.engines.turns.walk import Walk
    from duel.game.charts import Opening
    from duel.game.state import Observation

DEFAULT_GAP = 1e-4
_MOST_BLUFFS = 10


@lru_cache(maxsize=2)
def solved_in_turns(rules: Rules, openings: tuple[Opening, ...] = ()) -> SolvedTurns:
    """A game of turns, or some openings of it, solved to the default gap."""
    from duel.engines.turns.game import turn_game
    from duel.engines.turns.solving import solve

    solution = solve(turn_game(rules), DEFAULT_GAP, openings)
    if solution.interrupted:
        raise KeyboardInterrupt
    return solution


class TurnEngine(TwoPlayerEngine):
    best_play_is_a_chart = False

    def payoffs(
        self, rows: Sequence[Strategy], columns: Sequence[Strategy], fractions: bool = False
    ) -> Scores:
        places = [
            [at for at, strategy in enumerate(side) if not follows_turns(self.rules, strategy)]
            for side in (rows, columns)
        ]
        figures = np.full((len(Payoffs._fields), len(rows), len(columns)), np.nan)
        if all(places):
            some, others = [rows[at] for at in places[0]], [columns[at] for at in places[1]]
            plain = HiddenEngine(self.rules).payoffs(some, others, fractions).figures
            if plain.edge.shape == figures.shape[1:]:
                return Scores(plain)
            figures[np.ix_(range(len(plain)), *places)] = plain
        from duel.engines.turns.replies import pairing

        for row, column in np.argwhere(np.isnan(figures[0])).tolist():
            figures[:, row, column] = pairing(self.rules, rows[row], columns[column])
        return Scores(Payoffs(*figures))

    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> TurnOpposition:
        return TurnOpposition(self, seat, profile)

    def opponents_matter(self, seat: Seat, player: Strategy) -> bool:
        rules = self.rules
        deal_can_bust = rules.start_cards * max(rules.cards) > rules.target
        they_go_before = seat == SECOND or rules.turns == "alternate" or deal_can_bust
        return follows_turns(rules, player) or (rules.bust_ends and they_go_before)

    def final_totals(self, seat: Seat, player: Strategy, profile: Profile | None) -> Array:
        rules = self.rules
        if profile is None:
            return HiddenEngine(rules).final_totals(seat, player, None)
        from duel.engines.turns.game import turn_game
        from duel.engines.turns.replies import final_means

        hands = turn_game(rules).hands
        ends_on = np.arange(rules.steps(rules.target) + 1)[:, None] == hands.in_steps(hands.score)
        return final_means(rules, seat, player, profile[other_seat(seat)], ends_on)[:, None]

    def charts(self, seat: Seat, strategy: Strategy) -> Charts:
        """A sight is the total of the other player's face-up cards.

        Soft totals are sights of their own only if the strategy plays them otherwise.
        """
        policies = [policy for _, policy in strategy.parts]
        if not any(policy.uses_seen for policy in policies):
            passes = len(policies) > 1 and not self.rules.stand_is_final  # they show which plays
            return HiddenEngine(self.rules).charts(seat, strategy)._replace(needs_moves=passes)
        from duel.engines.turns.game import off_script, turn_game

        game = turn_game(self.rules)
        shape = len(game.sights), len(game.hands)
        usual = [
            np.broadcast_to(game.usual_chances(off_script(policy)), shape)
            for _, policy in strategy.parts
        ]
        place: dict[Seen, int] = {}
        for at, seen in enumerate(game.sights):
            plain = place.setdefault(seen._replace(soft=None), at)
            if any((chances[at] != chances[plain])[game.hands.chooses].any() for chances in usual):
                place[seen] = at
        by_part = [{(seen, 1): each[at] for seen, at in place.items()} for each in usual]
        # Which part of a mixture is playing shows in what it drew against.
        return Charts(game.hands, by_part, len(policies) > 1 or isinstance(policies[0], Script))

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
        """With no seat named, it is the first that the cards fit."""
        from duel.game.state import observed, parse_moves

        if seen:
            raise DuelError(
                setting("seen") + " is not for a game of turns.",
                field="seen",
                hint="Give their face-up cards with " + setting("theirs") + ".",
            )
        if isinstance(held, Total):
            raise DuelError(
                "In a game of turns the cards matter, not just their total. Give them in the order "
                'dealt, such as "3 7".',
                field="cards",
            )
        stands = None if moves is None else parse_moves(str(moves))
        errors = []
        for mine in SEATS if seat is None else (seat_named(seat),):
            try:
                return Question(mine, observed(self.rules, mine, held, theirs, stands))
            except DuelError as error:
                errors.append(error)
        raise errors[0]

    def solving_time(self) -> Wait:
        return Wait.MINUTES

    def best_play(self) -> BestPlay:
        low, high, strategies, _ = solved_in_turns(self.rules)
        value = (low + high) / 2
        return BestPlay(strategies, (value, 0 - value), between(low, high))

    def solve(self, gap: float | None = None, fractions: bool = False) -> Solution:
        from duel.engines.turns import playbooks, solving
        from duel.engines.turns.game import turn_game

        refuse_fractions(fractions)
        game = turn_game(self.rules)
        low, high, strategies, interrupted = solving.solve(game, gap or DEFAULT_GAP)
        edges = (low + high) / 2, 0 - (low + high) / 2
        explained: dict[str, Explained] = {}
        try:
            if not interrupted:
                explained = {SEAT_NAMES[s]: playbooks.explain(game, s, strategies) for s in SEATS}
        except KeyboardInterrupt:
            interrupted = True
        return Solution(
            **between(low, high).with_stderr(),
            seats=({"optimal": 1}, {"optimal": 1}),
            edges=edges,
            exploitability=(high - low) / 2,
            playbooks={seat: each.playbook for seat, each in explained.items()},
            rule_costs={
                seat: RuleCost(
                    against_perfect_play=edge - each.rule_edge,
                    against_best_reply=edge - each.rule_worst,
                )
                for (seat, each), edge in zip(explained.items(), edges, strict=False)
            },
            bluffs={seat: tuple(each.bluffs[:_MOST_BLUFFS]) for seat, each in explained.items()},
            interrupted=interrupted,
        )

    def nearest_to_optimal(self, seat: Seat, question: Question | None = None) -> Opponents:
        if question is None:
            return Opponents(self.best_play().profile)
        from duel.game.charts import opening_of

        opening = opening_of(question.observation, self.rules)
        return Opponents(solved_in_turns(self.rules, (opening,)).strategies)


class TurnOpposition:
    accuracy = EXACT

    def __init__(self, engine: TurnEngine, seat: Seat, profile: Profile) -> None:
        self.engine, self.rules, self.seat, self.profile = engine, engine.rules, seat, profile
        self.rival = profile[other_seat(seat)]
        self.slow_to_score = follows_turns(self.rules, self.rival)
        self._scored: dict[object, dict[str, float]] = {}  # by parts, as each pairing may be slow

    @property
    def offers_choices(self) -> bool:
        return has_choices(self._game.hands)

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        return self._game.stand_chance(policy, observation)

    def scores(self, candidates: Sequence[Strategy], goal: str = "edge") -> Array:
        if new := [each for each in candidates if each.parts not in self._scored]:
            cells = self.engine.figures(self.seat, new, [self.profile]).figures
            for each, edge, win in zip(new, cells.edge[:, 0], cells.win[:, 0], strict=True):
                self._scored[each.parts] = {"edge": edge, "wins": win}
        return np.array([[self._scored[each.parts][goal]] for each in candidates])

    def best_edge(self) -> Array:
        from duel.engines.turns.replies import best_edge

        return np.array([best_edge(self.rules, self.seat, self.rival)])

    def best_reply(self, goal: str = "edge") -> BestReply:
        from duel.engines.turns.playbooks import reply

        game, seat = self._game, self.seat
        # Among ways to win equally often, this takes the most edge, and moves no figure visibly.
        most_wins = game.showdown.wins(seat) + 1e-12 * game.gains[seat]
        best = reply(game, seat, self.rival, None if goal == "edge" else most_wins)
        return BestReply(best.playbook, np.array([best.edge]), np.array([best.win]), best.rule_edge)

    def adviser(self, only: Seen | None = None) -> TurnAdviser:
        from duel.engines.turns.adviser import TurnAdviser

        own = self.profile[self.seat]
        is_perfect = all(policy.optimal_for == (self.rules, self.seat) for _, policy in own.parts)
        return TurnAdviser(self.rival, self.rules, self.seat, own if is_perfect else None)

    def value_table(self, only: Seen | None = None) -> ValueTable:
        raise _no_value_table()

    def bust_and_cards(self, player: Strategy) -> tuple[float, float]:
        from duel.engines.turns.game import turn_game
        from duel.engines.turns.replies import final_means

        hands = turn_game(self.rules).hands
        figures = np.stack([hands.hard > self.rules.target, hands.size])
        bust, cards = final_means(self.rules, self.seat, player, self.rival, figures).tolist()
        return bust, cards

    def standing_gains(self, player: Strategy) -> Gains:
        from duel.engines.turns.game import game_between
        from duel.engines.turns.replies import over_openings

        seat = self.seat
        game = game_between(self.rules, {seat: player, other_seat(seat): self.rival})

        def measure(walk: Walk) -> Array:
            walk.up()
            choices, gains = walk.choices(seat), np.zeros((len(game.sights), len(game.hands)))
            gain = walk.own_reach()[choices.slot] * walk.margins(choices.slot)
            np.add.at(gains, (choices.sight, choices.hand), gain)
            return gains

        gains = np.sum(over_openings(game, seat, self.rival, measure, player), axis=0)
        for seen, gain in zip(game.sights, gains, strict=True):
            yield game.hands, seen, player.parts[0][1].stand(game.hands, seen), gain

    @cached_property
    def _game(self) -> TurnGame:
        from duel.engines.turns.game import game_between

        return game_between(self.rules, {other_seat(self.seat): self.rival})


def _no_value_table() -> UnsupportedError:
    return UnsupportedError(
        "With face-up cards or alternate turns, what a hand is worth depends on every move so far, "
        "so there is no table of values.",
        hint=[
            "For a rule by totals, run "
            + command("equilibrium", over="all")
            + " or "
            + command("respond", "STRATEGY")
            + ".",
            "For one position, run: " + command("advise", "CARDS", theirs="CARDS"),
        ],
    )
