"""The exact engine for three to six players. `interface` describes each method."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from duel.core.arrays import Array, Floats, Payoffs
from duel.core.errors import DuelError, ProofError, UnsupportedError
from duel.core.messages import setting
from duel.engines.accuracy import Accuracy, never_negative
from duel.engines.advice import Question
from duel.engines.exact.game import BUSTED
from duel.engines.exact.hands import Hands
from duel.engines.interface import (
    BestPlay,
    BestReply,
    Charts,
    Engine,
    Gains,
    Opponents,
    Profile,
    Scores,
    Solution,
    Wait,
    check_has_fractions,
    everyone,
    follows_turns,
    full_use_note,
    has_choices,
    ignores_sight,
    others_of,
    unjudged_note,
)
from duel.engines.limits import limits
from duel.engines.table import replies
from duel.engines.table.equilibrium import (
    NamedEquilibrium,
    Optimal,
    equilibrium_among,
    equilibrium_over_all,
)
from duel.engines.table.scope import why_no_values, why_not_exact, why_not_solved
from duel.engines.table.table import ExactTable, Seating
from duel.engines.table.worth import Figures, seen_of
from duel.game.cards import Cards
from duel.game.charts import Chart
from duel.game.hands import Seen, as_sight
from duel.game.policy import (
    ByHolders,
    BySeat,
    Detail,
    Holdings,
    Policy,
    Strategy,
    detail_needed,
    in_seat,
)
from duel.game.rules import FIRST, ORDINALS, SECOND, Rules, Seat, check_two_players, other_seat
from duel.game.strategies import Coin, Feel, Limit, Slips

if TYPE_CHECKING:
    from duel.engines.table.adviser import TableAdviser
    from duel.game.hands import Total
    from duel.game.state import Observation

_GOALS = {"edge": replies.MOST_EDGE, "wins": Figures(0, 1, 0, 0, 0)}
_ROUNDING = 1e-14
_NEAR_OPTIMAL = "near-optimal"
_MOST_HANDS_TO_TRY = 1_000  # with more, a search that fails takes seconds for four on one deck
_MOST_CELLS_IN_A_MOMENT = 600_000

_cached_table = lru_cache(maxsize=2)(ExactTable)


class TableEngine:
    why_simulated: str | None = None
    pairs_all_limits = False
    is_slow_among_named = False
    best_play_is_a_chart = True

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def check_size(self) -> None:
        if reason := why_no_values(self.rules):
            raise UnsupportedError(reason, field="players")

    def figures(
        self,
        seat: Seat,
        candidates: Sequence[Strategy],
        profiles: Sequence[Profile],
        fractions: bool = False,
    ) -> Scores:
        rules, own = self.rules, [in_seat(each, seat) for each in candidates]
        fields = [others_of(profile, seat) for profile in profiles]
        table = self._scoring_table([*own, *chain(*fields)], fractions)
        cells = [table.figures(seat, _as_hidden(rules, own), _as_hidden(rules, f)) for f in fields]
        figures = Payoffs(*np.array(cells, dtype=object if fractions else float).T)
        if fractions:
            return Scores(figures)
        return Scores(figures._replace(edge=np.where(even(rules, own, fields), 0.0, figures.edge)))

    def figures_by_seat(self, profile: Profile, fractions: bool = False) -> Scores:
        by_seat = self._scoring_table(profile, fractions).seats(_as_hidden(self.rules, profile))
        alike = seats_alike(self.rules, profile)
        cells = np.array(by_seat, dtype=object if fractions else float)[alike.argmax(axis=1)]
        figures = Payoffs(*cells.T)
        if alike.all() and not fractions:
            figures = figures._replace(edge=np.zeros(len(profile)))
        return Scores(figures)

    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> TableOpposition:
        others = others_of(profile, seat)
        return TableOpposition(self._valuing_table([*others, *candidates]), seat, others)

    def opponents_matter(self, seat: Seat, player: Strategy) -> bool:
        return self._pair().opponents_matter(min(seat, SECOND), player)

    def final_totals(self, seat: Seat, player: Strategy, profile: Profile | None) -> Array:
        if profile is None:  # a hand that nobody affects ends as it would between two
            return self._pair().final_totals(min(seat, SECOND), player, None)
        return self.opposition(seat, profile, [player]).final_totals(player)

    def charts(self, seat: Seat, strategy: Strategy) -> Charts:
        """A sight is the best total of the earlier seats. With none, it is as between two."""
        policies = [policy for _, policy in strategy.parts]
        passes = len(policies) > 1 and not self.rules.stand_is_final
        if passes or (self.rules.in_turns and any(policy.uses_seen for policy in policies)):
            check_two_players(self.rules, "A bot that goes by face-up cards or by the moves so far")
        if not self.rules.second_sees:
            return self._pair().charts(min(seat, SECOND), strategy)
        table = ExactTable(self.rules, detail_needed([strategy]))
        table.plan(strategy, seat)  # this refuses a chart with a gap
        sights = {lead: seen_of(table.showdown, lead) for lead in table.leads(seat)}
        by_part = [
            {
                (seen, 1 if seen.bust else lead.holders): table.stand(policy, seat, lead)
                for lead, seen in sights.items()
            }
            for _, policy in strategy.parts
        ]
        return Charts(table.hands, by_part)

    def hands_and_sights(self, seat: Seat) -> tuple[Hands, Sequence[Seen]]:
        table = self._valuing_table()
        sights = (seen_of(table.showdown, lead) for lead in table.leads(seat))
        return table.hands, list(dict.fromkeys(sights))

    def question(
        self,
        seat: str | int | None,
        held: Cards | Total,
        seen: object,
        theirs: Cards,
        moves: object,
    ) -> Question:
        from duel.engines.advice import question_by_sight

        self.check_size()
        return question_by_sight(self.rules, seat, held, seen, theirs, moves)

    def solving_time(self) -> Wait:
        rules = self.rules
        if why_not_solved(rules) or (rules.shared and rules.players > 3):
            return Wait.MINUTES
        table = table_for(rules)
        # A hand is valued against each hand on a shared deck, and otherwise for each thing seen.
        facing = len(table.hands if rules.shared else table.leads(rules.players - 1))
        cells = rules.players * len(table.hands) * facing
        return Wait.MOMENT if cells <= _MOST_CELLS_IN_A_MOMENT else Wait.SECONDS

    def best_play(self) -> BestPlay:
        plays = solved_table(self.rules).plays
        books: Profile = tuple(play.strategy for play in plays)
        if not self.rules.symmetric:  # passed on as the play of all the others, it fits each seat
            books = tuple(BySeat("optimal", book.parts, books) for book in books)
        return BestPlay(books, tuple(play.edge for play in plays))

    def solve(self, gap: float | None = None, fractions: bool = False) -> Solution:
        plays, gains = solved_table(self.rules, fractions)
        seats = [{"optimal": Fraction(1) if fractions else 1}] * self.rules.players
        books = {play.strategy.seat: play.strategy for play in plays}
        return replace(table_solution(seats, [play.edge for play in plays], gains), playbooks=books)

    def nearest_to_optimal(self, seat: Seat, question: Question | None = None) -> Opponents:
        self.check_size()
        rules, apart = self.rules, replace(self.rules, separate_decks=True)
        if _has_optimal(rules):
            return Opponents(tuple(play.strategy for play in solved_table(rules).plays))
        lacking = (
            f"No equilibrium over all strategies is at hand for {rules.players} players under "
            "these rules, so in place of optimal the others play"
        )
        # Limits do not look at what is seen, and a simulated search of unlike seats takes minutes.
        if self.why_simulated and not rules.symmetric:
            charts = [p.strategy for p in solved_table(apart).plays] if _has_optimal(apart) else []
            text = (
                f"{lacking} {_NEAR_OPTIMAL}: the {'charts' if charts else 'limits'} that are best "
                "with separate decks, here played from the shared one."
            )
            return Opponents(_named(_NEAR_OPTIMAL, charts or _exact_limits(apart)), (text,))
        profile = self._best_limits()
        names = {other: each.name for other, each in enumerate(profile) if other != seat}
        if len(set(names.values())) == 1:
            plays = names[other_seat(seat)]
        else:
            plays = "; ".join(f"{name} in the {ORDINALS[at]} seat" for at, name in names.items())
            profile = _named("the equilibrium limits", profile)
        return Opponents(profile, (f"{lacking} the equilibrium among limits: {plays}.",))

    def compact(self, seat: Seat, strategy: Strategy) -> Strategy:
        return strategy

    def opponents_in_play(self, seat: Seat) -> Opponents:
        with suppress(UnsupportedError):
            return self.nearest_to_optimal(seat)
        hidden = {"face_down": "all", "turns": "whole", "stand_is_final": True, "second_sees": ()}
        simpler = replace(self.rules, separate_decks=True, bust_ends=False, **hidden)  # type: ignore[arg-type]
        limit = _exact_limits(simpler)[FIRST]
        text = (
            f"In place of optimal the others play {limit.name}, a limit that does well when all "
            "hands are hidden."
        )
        notes = unjudged_note(self.rules), text
        return Opponents(everyone(limit, self.rules), notes, judged=False)

    def equilibrium_among(
        self, named: Sequence[Sequence[Strategy]], fractions: bool = False
    ) -> Solution:
        rules = self.rules
        self._check_equilibrium(fractions)
        found = _exactly(rules, named)
        seats, edges, profile = mixtures_by_name(named, found), found.edges, tuple(found.strategies)
        if fractions:
            if any(len(mixture) > 1 for mixture in seats):
                raise DuelError(
                    "This equilibrium is a mixture, and with three or more players its chances "
                    "need not be fractions.",
                    field="fractions",
                    hint="Leave out " + setting("fractions") + ".",
                )
            seats = [dict.fromkeys(mixture, Fraction(1)) for mixture in seats]
            edges = self.figures_by_seat(profile, fractions).figures.edge.tolist()
        if why_not_solved(rules):
            result = replace(table_solution(seats, edges, found.gains), gains_over="named")
        else:
            table = table_for(rules, list(chain(*named)))
            gains = [
                replies.best_edge(table, seat, others_of(profile, seat)) - edge
                for seat, edge in enumerate(found.edges)
            ]
            gains = [never_negative("the exploitability", gain) for gain in gains]
            result = table_solution(seats, edges, gains)
        return replace(result, alternatives=by_name(named, found.values))

    def exploitability(self, seat: Seat, play: Callable[[Seat], Strategy]) -> float:
        """What one gains by changing alone when all play it, averaged over the seats."""
        self.exploitability_notes()
        rules = self.rules
        seats = range(1 if rules.symmetric else rules.players)
        profile = tuple(in_seat(play(at), at) for at in seats) * (rules.players // len(seats))
        # When all play alike their edges sum to 0, so the mean gain is the mean of the best edges.
        mean = np.mean([self.opposition(at, profile).best_edge() for at in seats])
        return never_negative("an exploitability", float(mean))

    def exploitability_notes(self) -> tuple[str, ...]:
        if reason := why_not_solved(self.rules):
            raise UnsupportedError(reason)
        return (
            "Exploitability is the most that one player gains by changing alone when all play the "
            f"strategy{'' if self.rules.symmetric else ', averaged over the seats'}.",
        )

    def unused_sight(self, later_players: Sequence[Strategy]) -> tuple[str, ...]:
        if not ignores_sight(self.rules, later_players):
            return ()
        text = "These strategies make little use of what later seats see."
        return (text if why_not_solved(self.rules) else full_use_note(text),)

    def _valuing_table(self, strategies: Sequence[Strategy] = ()) -> Seating:
        """Return the table that values hands against these strategies."""
        self.check_size()
        return table_for(self.rules, strategies)

    def _best_limits(self) -> Profile:
        """Return each seat's play in the equilibrium among limits."""
        return _exact_limits(self.rules)

    def _scoring_table(self, strategies: Sequence[Strategy], fractions: bool) -> ExactTable:
        rules = without_idle_turns(self.rules, strategies)
        if fractions:
            if reason := why_not_exact(rules, fractions):
                raise no_fractions(reason)
            check_has_fractions(self.rules, strategies)
        return table_for(rules, _as_hidden(self.rules, strategies), fractions)

    def _check_equilibrium(self, fractions: bool) -> None:
        if self.rules.in_turns and (reason := why_not_solved(self.rules)):
            raise UnsupportedError(reason)
        if fractions and (reason := why_not_exact(self.rules, fractions)):
            hint = "Or leave out " + setting("fractions") + "."
            raise UnsupportedError(reason, field="fractions", hint=hint)

    def _pair(self) -> Engine:
        """Return the engine for two players under the same rules."""
        from duel.engines.hidden.engine import HiddenEngine
        from duel.engines.turns.engine import TurnEngine

        return (TurnEngine if self.rules.in_turns else HiddenEngine)(replace(self.rules, players=2))


class TableOpposition:
    """The table may be exact or simulated. `others` are the other seats' strategies, in order."""

    slow_to_score = False

    def __init__(self, table: Seating, seat: Seat, others: Profile) -> None:
        self.table, self.seat, self.others = table, seat, others
        self.accuracy: Accuracy[Any] = Accuracy(
            exact=not table.deals, hands=table.deals, seed=table.seed
        )
        self._stand = cache(table.stand)

    @property
    def offers_choices(self) -> bool:
        return has_choices(self.table.hands)

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        from duel.engines.table.adviser import holders_of

        table = self.table
        sight, holders = as_sight(observation.seen, table.rules), holders_of(observation)
        lead = next(
            lead
            for lead in table.leads(seat)
            if seen_of(table.showdown, lead) == sight
            and (lead.outcome == BUSTED or lead.holders == holders)
        )
        return float(self._stand(policy, seat, lead)[table.hands.find(observation.cards)])

    def scores(self, candidates: Sequence[Strategy], goal: str = "edge") -> Array:
        own = [in_seat(each, self.seat) for each in candidates]
        found = replies.scores_of(self.table, self.seat, own, self.others, _GOALS[goal])
        return found if goal == "edge" else found.clip(0)

    def best_edge(self) -> Array:
        return replies.best_edges(self.table, self.seat, self.others)

    def best_reply(self, goal: str = "edge") -> BestReply:
        name = f"reply to {self.others[0].name}"
        weights = replies.MOST_EDGE if goal == "edge" else replies.MOST_WINS
        book = replies.best_reply(self.table, self.seat, self.others, name, weights).strategy
        edge, win = (self.scores([book], figure)[0] for figure in _GOALS)
        return BestReply(book if goal == "edge" else replace(book, worth_in="wins"), edge, win)

    def adviser(self, only: Seen | None = None) -> TableAdviser:
        from duel.engines.table.adviser import TableAdviser

        return TableAdviser(self.table, self.seat, self.others, only)

    value_table = adviser

    def final_totals(self, player: Strategy) -> Array:
        hands, rules = self.table.hands, self.table.rules
        plan = self.table.plan(in_seat(player, self.seat), self.seat)
        ends = (plan[..., None] * self._sight_chances()).sum(axis=1).T * hands.dealt
        totals, scores = rules.steps(rules.highest) + 1, hands.in_steps(hands.score)
        return np.array([np.bincount(scores, batch, totals)[:totals] for batch in ends]).T

    def bust_and_cards(self, player: Strategy) -> tuple[float, float]:
        hands, rules, seen = self.table.hands, self.table.rules, self._sight_chances().mean(axis=-1)
        unbusted = draws = 0.0
        for weight, policy in player.parts:
            flow = self.table.flow(policy, self.seat)
            unbusted += weight * float((flow.stands * seen)[hands.hard <= rules.highest].sum())
            draws += weight * float(((flow.arrives - flow.stands) * seen)[hands.dealt].sum())
        return 1 - unbusted, rules.start_cards + draws

    def standing_gains(self, player: Strategy) -> Gains:
        raise UnsupportedError("The cost of each choice is worked out only for two players.")

    def _sight_chances(self) -> Array:
        """Return the chance of each sight given each hand, as [hand, sight, batch]."""
        table, seat = self.table, self.seat
        if seat == FIRST or not table.rules.second_sees:
            return np.ones((1, 1, 1))
        endings = table.endings(seat, self.others, replies.MOST_EDGE, table.leads(seat))
        return np.asarray(endings.odds * endings.chance[:, None])


def table_for(rules: Rules, strategies: Sequence[Strategy] = (), exact: bool = False) -> ExactTable:
    """Return the table that tells apart all the hands that these strategies do."""
    make = _cached_table if are_unchanging(strategies) else ExactTable
    return make(rules, detail_needed(strategies) if rules.infinite else Detail.CARDS, exact)


def are_unchanging(strategies: Sequence[Strategy]) -> bool:
    return not any(_may_change(policy) for each in strategies for _, policy in each.parts)


def _may_change(policy: Policy) -> bool:
    """A function may answer otherwise next time."""
    if isinstance(policy, Slips):
        return _may_change(policy.meant)
    return not isinstance(policy, Limit | Feel | Coin | Chart | ByHolders)


def solved_table(rules: Rules, exact: bool = False) -> Optimal:
    """The equilibrium over all strategies, which `optimal` names. It may be refused."""
    solution = _solution_or_refusal(rules, exact)
    if isinstance(solution, str):
        raise UnsupportedError(solution)
    return solution


@lru_cache(maxsize=4)
def _solution_or_refusal(rules: Rules, exact: bool) -> Optimal | str:
    """A search that fails is as slow as one that does not, so its refusal is cached too."""
    if reason := why_not_solved(rules):
        return reason
    try:
        solution = equilibrium_over_all(table_for(rules, exact=exact))
    except DuelError as error:
        return error.message
    for seat, play in reversed(list(enumerate(solution.plays))):  # seats alike share a policy
        ((_, policy),) = play.strategy.parts
        policy.optimal_for = (rules, seat)
    return solution


def _has_optimal(rules: Rules) -> bool:
    """A slow search is tried only if the quick one, with a deck each, finds an equilibrium."""
    if why_not_solved(rules):
        return False
    with suppress(DuelError):
        if rules.shared and rules.players > 3 and len(table_for(rules).hands) > _MOST_HANDS_TO_TRY:
            solved_table(replace(rules, separate_decks=True))
        solved_table(rules)
        return True
    return False


def without_idle_turns(rules: Rules, strategies: Sequence[Strategy]) -> Rules:
    """The rules with hidden hands and whole turns, if that changes nothing for these strategies."""
    order_decides = rules.bust_ends and rules.turns == "alternate"  # the last one left wins
    if not rules.in_turns or order_decides or any(follows_turns(rules, s) for s in strategies):
        return rules
    return replace(rules, face_down="all", turns="whole", stand_is_final=True)


def _as_hidden(rules: Rules, strategies: Sequence[Strategy]) -> Sequence[Strategy]:
    """Return the strategies, with the stand on the target that a game of turns forces."""
    if not rules.in_turns:
        return strategies
    return [
        Strategy(s.name, tuple((w, _OnTargetStands(p)) for w, p in s.parts)) for s in strategies
    ]


@dataclass(frozen=True)
class _OnTargetStands(Policy):
    policy: Policy

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return np.where(hands.score == hands.rules.highest, True, self.policy.stand(hands, seen))

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        return self.policy.describe_gap(hands, hand, seen)


def seats_alike(rules: Rules, profile: Profile) -> Array:
    """Return which seats must get the same figures, as [seat, seat]."""
    if not without_idle_turns(rules, profile).symmetric:
        return np.eye(len(profile), dtype=bool)
    return np.array([[one.parts == other.parts for other in profile] for one in profile])


def even(rules: Rules, players: Sequence[Strategy], fields: Sequence[Profile]) -> Array:
    """Return where all seats are alike, so that each edge is exactly 0, as [player, field]."""
    return np.array([[seats_alike(rules, (one, *f)).all() for f in fields] for one in players])


def no_fractions(reason: str) -> UnsupportedError:
    hint = "Without " + setting("fractions") + ", these strategies can still be scored."
    return UnsupportedError(reason, field="fractions", hint=hint)


def _named(name: str, strategies: Sequence[Strategy]) -> Profile:
    return tuple(Strategy(name, each.parts) for each in strategies)


@lru_cache(maxsize=4)
def _exact_limits(rules: Rules) -> Profile:
    return tuple(_exactly(rules, [limits(rules.limits)] * rules.players).strategies)


def _exactly(rules: Rules, named: Sequence[Sequence[Strategy]]) -> NamedEquilibrium:
    table = table_for(rules, [strategy for own in named for strategy in own])
    return equilibrium_among(rules, table.edges, named, likely_choices(rules, named))


def likely_choices(rules: Rules, named: Sequence[Sequence[Strategy]]) -> list[int] | None:
    """Where to start a search on one deck: at the answer for a deck each, which is far quicker."""
    apart = replace(rules, separate_decks=True)
    if not rules.shared or rules.players < 4 or why_not_exact(apart):
        return None
    try:
        return [int(chances.argmax()) for chances in _exactly(apart, named).chances]
    except (DuelError, ProofError):  # the game on one deck may still have an answer
        return None


def by_name(
    named: Sequence[Sequence[Strategy]], figures: Sequence[Floats]
) -> tuple[dict[str, float], ...]:
    return tuple(
        {strategy.name: figure for strategy, figure in zip(own, row.tolist(), strict=True)}
        for own, row in zip(named, figures, strict=True)
    )


def mixtures_by_name(
    named: Sequence[Sequence[Strategy]], found: NamedEquilibrium
) -> list[dict[str, Any]]:
    chances = by_name(named, found.chances)
    return [{name: chance for name, chance in own.items() if chance} for own in chances]


def table_solution(
    seats: Sequence[Mapping[str, Any]], edges: Sequence[Any], gains: Sequence[float]
) -> Solution:
    return Solution(
        seats=tuple(seats),
        edges=tuple(e if isinstance(e, Fraction) or abs(e) > _ROUNDING else 0.0 for e in edges),
        exploitability=sum(gains) / len(gains),
        gains=tuple(gains),
        gains_over="all",
    )
