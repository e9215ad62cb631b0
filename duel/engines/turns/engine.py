"""The engine for games of turns. `interface` describes each method.

The engine for hidden hands serves the strategies that the turns do not affect. The sweeps over
moves are compiled, so they are loaded only when they are needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from duel.core.arrays import Array, Payoffs
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.engines.accuracy import Accuracy, between, to_within
from duel.engines.advice import Question
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import count_multisets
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
from duel.engines.turns.game import (
    TurnGame,
    count_positions,
    game_between,
    off_script,
    position_hands,
    turn_game,
    watched_game,
)
from duel.engines.turns.usual import RULE_NAME, usual_limits, usual_play, written_down
from duel.engines.two_players import TwoPlayerEngine, refuse_fractions
from duel.game.cards import Cards
from duel.game.charts import Opening, Script, opening_of
from duel.game.hands import Seen, Total
from duel.game.policy import Holdings, Policy, Strategy
from duel.game.rules import (
    FIRST,
    SEAT_NAMES,
    SEATS,
    SECOND,
    Rules,
    Seat,
    by_seat,
    other_seat,
    seat_named,
)
from duel.game.state import Observation
from duel.game.strategies import Slips, slipping

if TYPE_CHECKING:
    from duel.engines.turns.adviser import TurnAdviser
    from duel.engines.turns.solutions import SolvedTurns
    from duel.engines.turns.walk import Walk

_FINALISTS = 2
_MOST_BOT_BYTES = 440_000  # for a script, so that the whole bot is under 500 kB
# Games that are solved in a moment have at most so many positions, or else so many hands.
_FEW_POSITIONS, _FEW_HANDS = 5 * 10**6, 100


def solved_in_turns(rules: Rules, only: Opening | None = None) -> SolvedTurns:
    """What `optimal` plays in a game of turns, or in one opening of it."""
    return _solved_opening(rules, only) if only and not position_hands(rules) else _solved(rules)


def _solve(rules: Rules, only: Opening | None = None) -> SolvedTurns:
    from duel.engines.turns.solutions import solve

    if not (solution := solve(turn_game(rules), None, only)).strategies:
        raise KeyboardInterrupt
    return solution


_solved, _solved_opening = lru_cache(maxsize=2)(_solve), lru_cache(maxsize=128)(_solve)


@dataclass(frozen=True)
class _Unsolved(Policy):
    """Stands for `optimal` in a game that is solved one opening at a time, as hands come up."""

    seat: Seat

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return usual_play(turn_game(hands.rules), self.seat).stand(hands, seen)


def _as_solved(strategy: Strategy, rules: Rules, observation: Observation) -> Strategy:
    """The strategy, with `optimal` solved for this opening if that was put off."""
    policy = strategy.parts[0][1]
    meant = policy.meant if isinstance(policy, Slips) else policy
    if not isinstance(meant, _Unsolved):
        return strategy
    solved = solved_in_turns(rules, opening_of(observation, rules)).strategies[meant.seat]
    if not isinstance(policy, Slips):
        return solved
    return slipping(strategy.name, solved, Fraction(policy.chance), policy.rash)


def _edge_of_deal(rules: Rules, seat: Seat, profile: Profile, observation: Observation) -> float:
    opening, rival = (
        opening_of(observation, rules),
        _as_solved(profile[other_seat(seat)], rules, observation),
    )
    if rival.is_optimal(rules, other_seat(seat)):
        low, high, _ = solved_in_turns(rules, opening)
        return (low + high) / 2 * (1 if seat == FIRST else -1)
    from duel.engines.turns.replies import POSITION_WORK, best_edge

    edge, _ = best_edge(rules, seat, rival, POSITION_WORK, [opening])
    return edge / turn_game(rules).openings[opening]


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

        doubts = []
        for row, column in np.argwhere(np.isnan(figures[0])).tolist():
            figures[:, row, column], doubt = pairing(self.rules, rows[row], columns[column])
            doubts.append(doubt)
        return Scores(Payoffs(*figures), to_within(max(doubts, default=0)))

    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> TurnOpposition:
        return TurnOpposition(self, seat, profile)

    def opponents_matter(self, seat: Seat, player: Strategy) -> bool:
        rules = self.rules
        deal_can_bust = rules.start_cards * max(rules.cards) > rules.highest
        they_go_before = seat == SECOND or rules.turns == "alternate" or deal_can_bust
        return follows_turns(rules, player) or (rules.bust_ends and they_go_before)

    def final_totals(self, seat: Seat, player: Strategy, profile: Profile | None) -> Array:
        rules = self.rules
        if profile is None:
            return HiddenEngine(rules).final_totals(seat, player, None)
        from duel.engines.turns.replies import final_means

        hands = watched_game(rules, player, profile[other_seat(seat)]).hands
        ends_on = np.arange(rules.steps(rules.highest) + 1)[:, None] == hands.in_steps(hands.score)
        return final_means(rules, seat, player, profile[other_seat(seat)], ends_on)[:, None]

    def charts(self, seat: Seat, strategy: Strategy) -> Charts:
        """A sight is the total of the other player's face-up cards.

        Soft totals are sights of their own only if the strategy plays them otherwise.
        """
        policies = [policy for _, policy in strategy.parts]
        if not any(policy.uses_seen for policy in policies):
            passes = len(policies) > 1 and not self.rules.stand_is_final  # they show which plays
            return HiddenEngine(self.rules).charts(seat, strategy)._replace(needs_moves=passes)
        game = watched_game(self.rules, strategy)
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
        game = turn_game(self.rules)
        return game.hands, [game.sights[at] for at in usual_limits(game, seat).sights]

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

    def check_size(self) -> None:
        turn_game(self.rules)

    def solving_time(self) -> Wait:
        if hands := position_hands(self.rules):
            return Wait.MOMENT if count_positions(hands) <= _FEW_POSITIONS else Wait.SECONDS
        is_small = count_multisets(self.rules, with_busts=True).hands <= _FEW_HANDS
        return Wait.MOMENT if is_small else Wait.MINUTES

    def best_play(self) -> BestPlay:
        low, high, strategies = solved_in_turns(self.rules)
        value = (low + high) / 2
        return BestPlay(strategies, (value, 0 - value), self._between(low, high))

    def solve(self, gap: float | None = None, fractions: bool = False) -> Solution:
        from duel.engines.turns import solutions

        refuse_fractions(fractions)
        game = turn_game(self.rules)
        low, high, strategies = solved = solutions.solve(game, gap)
        edges, explained = ((low + high) / 2, 0 - (low + high) / 2), []
        with suppress(KeyboardInterrupt):
            explained = solutions.explained(game, gap, solved) if strategies else []
        books, costs = {}, {}
        for seat, (name, each) in enumerate(zip(SEAT_NAMES, explained, strict=False)):
            rule = written_down(game, seat, each.limits, RULE_NAME)
            books[name] = replace(rule, name=strategies[seat].name, parts=strategies[seat].parts)
            costs[name] = RuleCost(
                against_perfect_play=edges[seat] - each.rule_edge,
                against_best_reply=edges[seat] - each.rule_worst,
                within=each.edge_doubt,
                reply_within=each.worst_doubt,
            )
        short = f"This game is too large for bounds within {gap}. These are the closest that fit."
        return Solution(
            **self._between(low, high).with_stderr(),
            seats=({"optimal": 1}, {"optimal": 1}),
            edges=edges,
            exploitability=(high - low) / 2,
            notes=(short,) if explained and gap and high - low > gap else (),
            playbooks=books,
            rule_costs=costs,
            bluffs={
                name: tuple(each.bluffs) for name, each in zip(SEAT_NAMES, explained, strict=False)
            },
            interrupted=not explained,
        )

    def _between(self, low: float, high: float) -> Accuracy[Any]:
        return replace(between(low, high), exact=position_hands(self.rules) is not None)

    def nearest_to_optimal(self, seat: Seat, question: Question | None = None) -> Opponents:
        if question is None or self._is_solved_whole:
            return Opponents(self.best_play().profile)
        from duel.engines.turns.replies import assess

        game, known = turn_game(self.rules), question.observation
        usual = tuple(Strategy.of("near-optimal", usual_play(game, each)) for each in SEATS)
        position = assess(self.rules, seat, known, usual[other_seat(seat)], work=0)
        if position.hit is None or (position.behind and position.lost):
            text = (
                "The choice is plain, so the game was not solved for it. The edges are against "
                "near-optimal: a good limit for each total that you show."
            )
            return Opponents(usual, (text,))
        return Opponents(solved_in_turns(self.rules, opening_of(known, self.rules)).strategies)

    def opponents_in_play(self, seat: Seat) -> Opponents:
        if self._is_solved_whole:
            return self.nearest_to_optimal(seat)
        unsolved = tuple(Strategy.of("optimal", _Unsolved(each)) for each in SEATS)
        return Opponents(unsolved, edge_of_deal=partial(_edge_of_deal, self.rules, seat))

    @property
    def _is_solved_whole(self) -> bool:
        return self.solving_time() < Wait.MINUTES

    def compact(self, seat: Seat, strategy: Strategy) -> Strategy:
        from duel.engines.turns.scripts import shortened

        def short(policy: Policy) -> Policy:
            if not isinstance(policy, Script) or (cut := shortened(policy, room)) is policy:
                return policy
            from duel.engines.turns.open_games import open_game

            # Best play in an open game should still go by position, so that its cost is exact.
            table = policy.optimal_for == (self.rules, seat) and open_game(self.rules)
            return table.shortened(seat, room) if table else cut

        room = _MOST_BOT_BYTES // len(strategy.parts)
        parts = tuple((weight, short(policy)) for weight, policy in strategy.parts)
        return strategy if parts == strategy.parts else Strategy(strategy.name, parts)


class TurnOpposition:
    """Its `accuracy` is that of the least sure figure that it has given."""

    def __init__(self, engine: TurnEngine, seat: Seat, profile: Profile) -> None:
        self.engine, self.rules, self.seat, self.profile = engine, engine.rules, seat, profile
        self.rival = profile[other_seat(seat)]
        self.accuracy = EXACT
        self.slow_to_score = follows_turns(self.rules, self.rival)
        self._scored: dict[object, dict[str, float]] = {}  # by parts, as each pairing may be slow

    @property
    def offers_choices(self) -> bool:
        return has_choices(self._game.hands)

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        solved = _as_solved(Strategy.of("", policy), self.rules, observation)
        return self._game.stand_chance(solved.parts[0][1], observation)

    def scores(self, candidates: Sequence[Strategy], goal: str = "edge") -> Array:
        """Of many candidates against slow play, only the best few get their full figures."""
        rough, new = {}, [each for each in candidates if each.parts not in self._scored]
        if self.slow_to_score and len(new) > _FINALISTS:
            rough = {each.parts: self._roughly(each) for each in new}
            finalists = sorted(new, key=lambda each: rough[each.parts][goal])[-_FINALISTS:]
            new = [each for each in finalists if each.parts not in self._scored]
        if new:
            cells, accuracy, _ = self.engine.figures(self.seat, new, [self.profile])
            self._allow_for(accuracy.within or 0)
            for each, edge, win in zip(new, cells.edge[:, 0], cells.win[:, 0], strict=True):
                self._scored[each.parts] = {"edge": edge, "wins": win}
        found = rough | self._scored
        return np.array([[found[each.parts][goal]] for each in candidates])

    def _roughly(self, player: Strategy) -> dict[str, float]:
        from duel.engines.turns.replies import ROUGH_WORK, pairing

        players = by_seat(self.seat, player, self.rival)
        (edge, win, _, loss, _), doubt = pairing(self.rules, *players, ROUGH_WORK)
        found = (
            {"edge": edge, "wins": win} if self.seat == FIRST else {"edge": 0 - edge, "wins": loss}
        )
        if not doubt:
            self._scored[player.parts] = found
        return found

    def best_edge(self) -> Array:
        from duel.engines.turns.replies import FULL_WORK, best_edge

        # Against one who ignores what shows, little work leaves little in doubt.
        work = FULL_WORK if self.slow_to_score else FULL_WORK / 3
        edge, doubt = best_edge(self.rules, self.seat, self.rival, work)
        self._allow_for(doubt)
        return np.array([edge])

    def best_reply(self, goal: str = "edge") -> BestReply:
        from duel.engines.turns.playbooks import reply

        best = reply(self._game, self.seat, self.rival, goal)
        self._allow_for(best.doubt)
        return BestReply(best.playbook, np.array([best.edge]), np.array([best.win]), best.rule_edge)

    def adviser(self, only: Seen | None = None) -> TurnAdviser:
        from duel.engines.turns.adviser import TurnAdviser

        def profile_at(observation: Observation) -> Profile:
            return tuple(_as_solved(each, self.rules, observation) for each in self.profile)

        return TurnAdviser(self.rules, self.seat, profile_at)

    def value_table(self, only: Seen | None = None) -> ValueTable:
        from duel.engines.turns.values import TurnValues

        table = TurnValues(self.rules, self.seat, self.rival)
        self.accuracy = replace(self.accuracy, exact=self.accuracy.exact and not table.is_cut)
        return table

    def bust_and_cards(self, player: Strategy) -> tuple[float, float]:
        from duel.engines.turns.replies import final_means

        hands = watched_game(self.rules, player, self.rival).hands
        figures = np.stack([hands.hard > self.rules.highest, hands.size])
        bust, cards = final_means(self.rules, self.seat, player, self.rival, figures).tolist()
        return bust, cards

    def standing_gains(self, player: Strategy) -> Gains:
        from duel.engines.turns.replies import over_openings
        from duel.engines.turns.walk import TREMBLE

        seat = self.seat
        game = game_between(self.rules, {seat: player, other_seat(seat): self.rival})

        def measure(walk: Walk, work: float) -> Array:
            walk.refine(work, TREMBLE).up()
            (choices, reach), gains = walk.reached(), np.zeros((len(game.sights), len(game.hands)))
            gain = reach * walk.margins(choices.slot)
            np.add.at(gains, (choices.sight, choices.hand), gain)
            return gains

        gains = np.sum(over_openings(game, seat, self.rival, measure, player), axis=0)
        for seen, gain in zip(game.sights, gains, strict=True):
            yield game.hands, seen, player.parts[0][1].stand(game.hands, seen), gain

    def _allow_for(self, doubt: float) -> None:
        self.accuracy = to_within(max(doubt, self.accuracy.within or 0))

    @cached_property
    def _game(self) -> TurnGame:
        return game_between(self.rules, {other_seat(self.seat): self.rival})
