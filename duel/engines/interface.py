"""The questions that every engine answers, and the forms of the answers.

`choose.engine_for` gives the engine for some rules. One that cannot answer a question raises
`UnsupportedError`, with a hint, so nobody needs to ask first what kind of game it is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from duel.core.arrays import Array, Payoffs
from duel.core.errors import DuelError
from duel.core.messages import command, note, setting
from duel.engines.accuracy import Accuracy, accuracy_notes
from duel.engines.exact.hands import Hands
from duel.game.cards import Cards, Points
from duel.game.hands import Seen
from duel.game.policy import Policy, Strategy, in_seat
from duel.game.rules import Rules, Seat, other_seat
from duel.game.strategies import Limit

if TYPE_CHECKING:
    from duel.engines.advice import Advice, Question
    from duel.engines.solver.charting import Playbook
    from duel.engines.solver.matrix_game import Dominated
    from duel.game.hands import Total
    from duel.game.state import Observation

Profile = tuple[Strategy, ...]  # one for each seat
Sight = tuple[Seen, int]  # and how many earlier seats hold the total seen
# For each sight, by hand: the chance of standing, and how fast the edge rises with that chance.
Gains = Iterator[tuple[Hands, Seen, Array, Array]]


def everyone(strategy: Strategy, rules: Rules) -> Profile:
    """Return the profile in which all play one strategy, such as `optimal`, each for their seat."""
    return tuple(in_seat(strategy, seat) for seat in range(rules.players))


def others_of(profile: Profile, seat: Seat) -> Profile:
    return profile[:seat] + profile[seat + 1 :]


EXACT: Accuracy[Any] = Accuracy()


class Scores(NamedTuple):
    """What fixed strategies get. The accuracy's `stderr` is that of each edge."""

    figures: Payoffs
    accuracy: Accuracy[Array] = EXACT
    reason: str = ""  # why they are simulated

    def stderr(self) -> Array:
        stderr = self.accuracy.stderr
        return np.zeros(self.figures.edge.shape) if stderr is None else stderr

    def notes(self, subject: str = "These figures") -> tuple[str, ...]:
        if not self.accuracy.simulated:
            return accuracy_notes(self.accuracy)
        most = self.stderr().max()
        spread = f"The standard error of an edge is at most {most:.2%}."
        return (
            f"{subject} are simulated, not exact: {self.accuracy.hands:,} hands each, with seed "
            f"{self.accuracy.seed}. {spread if most else 'Seats that are alike are even.'} "
            + self.reason,
        )


class Charts(NamedTuple):
    """How a strategy plays, as far as hands and sights tell."""

    hands: Hands
    by_part: list[dict[Sight, Array]]  # for each part of a mixture, its chances of standing by hand
    needs_moves: bool = False  # whether it also goes by the moves so far
    # Where it goes by scores: its chances as [way, hand], and the way at [its score, the other's].
    by_scores: tuple[Array, Array] | None = None


class BestReply(NamedTuple):
    """Its figures go by batch, as those of `Opposition.scores` do."""

    playbook: Playbook
    edge: Array
    win: Array
    rule_edge: float | None = None  # of the playbook's chart, where that is only a simple rule


class BestPlay(NamedTuple):
    """A game solved over all strategies, and no more."""

    profile: Profile
    edges: tuple[float, ...]  # by seat; between bounds, from their middle
    accuracy: Accuracy[Any] = EXACT


class Opponents(NamedTuple):
    """Whom a seat faces. `notes` say how they differ from those that were asked for."""

    profile: Profile
    notes: tuple[str, ...] = ()
    judged: bool = True  # whether choices against them can be valued
    # If they are solved only deal by deal: the seat's edge, given the face-up cards dealt.
    edge_of_deal: Callable[[Profile, Observation], float] | None = None

    def name_for(self, seat: Seat) -> str:
        return self.profile[other_seat(seat)].name


class Wait(IntEnum):
    """About how long it may take to solve a game over all strategies."""

    MOMENT = 0
    SECONDS = 1
    MINUTES = 2


@dataclass(frozen=True, kw_only=True)
class Margin:
    """The strategy that comes closest to the equilibrium without matching it."""

    seat: str
    strategy: str
    cost: float  # in edge, against the other seat's equilibrium
    hands: int  # until that cost is two standard errors


@dataclass(frozen=True, kw_only=True)
class RuleCost:
    """What a seat gives up by its simple rule, in edge. Each is as uncertain as the value."""

    against_perfect_play: float
    against_best_reply: float  # by one who knows the rule
    within: float = 0.0  # where rare lines were cut, the first is uncertain by this much more,
    reply_within: float = 0.0  # and the second by this


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(Accuracy[tuple[float, ...]]):
    """An equilibrium: no one gains by changing alone. Each tuple goes by seat.

    The edges and chances are `Fraction`s if fractions were asked for. `stderr` is that of `edges`.
    """

    seats: tuple[Mapping[str, Any], ...]  # name → chance, for those above zero
    edges: tuple[Any, ...]
    exploitability: float | None  # what a best reply gains, averaged over the seats
    notes: tuple[str, ...] = ()
    # With three or more players:
    gains: tuple[float, ...] | None = None  # the most that the seat gains by changing alone
    gains_over: str | None = None  # "all" strategies; or "named", if no best reply is to be had
    alternatives: tuple[Mapping[str, float], ...] = ()  # name → edge, for one who changes to it
    alternatives_stderr: tuple[Mapping[str, float], ...] | None = None
    # Among named strategies, for two players:
    payoffs: Payoffs | None = field(default=None, repr=False)  # of the first against the second
    regrets: tuple[float, float] | None = None  # what each seat could gain among them
    game_bounds: tuple[float, float] | None = None  # on the value over all strategies
    margin: Margin | None = None
    dominated: tuple[Dominated, ...] = ()
    # Over all strategies, by the seat's name:
    playbooks: Mapping[str, Playbook] | None = None
    # Where a search stops at `bounds`, a playbook's `rule` and `chart` are only the simple rule.
    rule_costs: Mapping[str, RuleCost] | None = None
    bluffs: Mapping[str, tuple[Bluff, ...]] | None = None  # the commonest first
    interrupted: bool = field(default=False, repr=False)  # after Ctrl-C there are only the bounds


class HandFigures(NamedTuple):
    """What `advise` says, as [hand, sight]."""

    possible: Array  # whether the deck holds both the hand and what was seen
    surprising: Array  # the opponent never shows that, so is taken to draw at random
    draws: Array  # whether to hit
    stand: Array
    hit: Array  # with `bust`, meaningless where the rules allow no more cards
    bust: Array


class HandErrors(NamedTuple):
    """The standard errors of `HandFigures`, named as in `Advice`."""

    stderr: Array  # of the difference between hit and stand
    stand_stderr: Array
    hit_stderr: Array
    bust_stderr: Array


class Adviser(Protocol):
    """What a seat's choices are worth."""

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        """Value a position; or, with a `total`, all the hands that make it in that position."""


class ValueTable(Protocol):
    """What an adviser says of many hands and sights at once, given by their places in these."""

    @property
    def hands(self) -> Hands: ...

    @property
    def sights(self) -> Sequence[Seen]: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    def figures(self, hands: Array, sights: Sequence[int]) -> HandFigures: ...

    def errors(self, hands: Array, sights: Sequence[int]) -> HandErrors | None:
        """Return the standard errors of the figures, if they are simulated."""


class Moves(Protocol):
    """How the other seats move, which is all that it takes to play against them."""

    @property
    def offers_choices(self) -> bool:
        """Whether any hand leaves a real choice."""

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        """Return the chance that the policy in one of those seats stands, when it has a choice."""


class Opposition(Moves, Protocol):
    """All that one seat can know about playing against the others of a profile.

    It shares its work between these questions. Figures by batch have the batches on their last
    axis: their mean is the figure, and their spread gives its `standard_error`. All come from the
    same deals, so differences are precise. Exact figures have one batch.
    """

    @property
    def accuracy(self) -> Accuracy[Any]: ...

    @property
    def slow_to_score(self) -> bool:
        """Whether each candidate adds much to the work."""

    def scores(self, candidates: Sequence[Strategy], goal: str = "edge") -> Array:
        """Return the "edge" or the "wins" of each in this seat, as [candidate, batch]."""

    def best_edge(self) -> Array:
        """Return the most edge that any strategy gets in this seat, by batch."""

    def best_reply(self, goal: str = "edge") -> BestReply:
        """Return the strategy, among all, with the most "edge" or the most "wins"."""

    def adviser(self, only: Seen | None = None) -> Adviser:
        """If `only` one sight will be asked about, a simulation spends all its deals on that."""

    def value_table(self, only: Seen | None = None) -> ValueTable: ...

    def bust_and_cards(self, player: Strategy) -> tuple[float, float]:
        """Return a player's chance of a bust in this seat, and their mean number of cards."""

    def standing_gains(self, player: Strategy) -> Gains:
        """Return where a player, who is no mixture, would gain by standing more or less often."""


class Engine(Protocol):
    """Wherever a method takes a seat and a profile, the seat's own entry is not what it faces."""

    rules: Rules
    pairs_all_limits: bool  # whether it can score hundreds of limits against each other
    is_slow_among_named: bool  # whether `equilibrium_among` may take minutes
    best_play_is_a_chart: bool  # or else a chart holds only a simple rule that is near to it

    @property
    def why_simulated(self) -> str | None:
        """None if the figures of fixed strategies are exact."""

    def check_size(self) -> None:
        """Refuse, before any slow work, rules under which no best reply can be found."""

    def figures(
        self,
        seat: Seat,
        candidates: Sequence[Strategy],
        profiles: Sequence[Profile],
        fractions: bool = False,
    ) -> Scores:
        """Return what each candidate gets in a seat of each profile, as [candidate, profile]."""

    def figures_by_seat(self, profile: Profile, fractions: bool = False) -> Scores:
        """Return what each seat of a profile gets, as [seat]."""

    def opposition(
        self, seat: Seat, profile: Profile, candidates: Sequence[Strategy] = ()
    ) -> Opposition:
        """Name any `candidates` to be scored that look at more than their total."""

    def opponents_matter(self, seat: Seat, player: Strategy) -> bool:
        """Return whether the totals that a player ends on depend on how the others play."""

    def final_totals(self, seat: Seat, player: Strategy, profile: Profile | None) -> Array:
        """Return the chance of ending on each total, as [total in steps, batch], without busts.

        The profile is None where the opponents do not matter.
        """

    def charts(self, seat: Seat, strategy: Strategy) -> Charts:
        """Return how a strategy plays after each sight. A chart with a gap is refused."""

    def hands_and_sights(self, seat: Seat) -> tuple[Hands, Sequence[Seen]]:
        """Return the sides of a `value_table`, without any slow work."""

    def question(
        self,
        seat: str | int | None,
        held: Cards | Total,
        seen: object,
        theirs: Cards,
        moves: object,
    ) -> Question:
        """Return the position that someone has described, or refuse what these rules never show."""

    def solving_time(self) -> Wait: ...

    def best_play(self) -> BestPlay:
        """Return what `optimal` names. It is cached."""

    def solve(self, gap: float | None = None, fractions: bool = False) -> Solution:
        """Return best play, with all that can be said of it. A search stops within the `gap`."""

    def nearest_to_optimal(self, seat: Seat, question: Question | None = None) -> Opponents:
        """Return best play, or else the nearest to it that a seat can be advised against.

        With a `question`, it need be right only there.
        """

    def opponents_in_play(self, seat: Seat) -> Opponents:
        """Return best play for a person to face, or else someone to face unjudged.

        Ask their `Opposition` only about moves and advice: they may be solved as hands come up.
        """

    def compact(self, seat: Seat, strategy: Strategy) -> Strategy:
        """Return the strategy; or if it is too large to ship as a bot, a small one near to it."""

    def equilibrium_among(
        self, named: Sequence[Sequence[Strategy]], fractions: bool = False
    ) -> Solution:
        """Return an equilibrium, given the strategies of each seat."""

    def exploitability(self, seat: Seat, play: Callable[[Seat], Strategy]) -> float:
        """Return what best replies gain against a strategy, which `play` reads for a seat."""

    def exploitability_notes(self) -> tuple[str, ...]:
        """Return what to know about `exploitability`. It is refused whenever that would be."""

    def unused_sight(self, later_players: Sequence[Strategy]) -> tuple[str, ...]:
        """Return a note, if a later seat is shown something that these mostly ignore."""


def ignores_sight(rules: Rules, later_players: Sequence[Strategy]) -> bool:
    uses = any(policy.uses_seen for strategy in later_players for _, policy in strategy.parts)
    return bool(rules.second_sees) and not uses


def full_use_note(text: str) -> str:
    return note(text, "For its full use, run: " + command("equilibrium", over="all"))


def has_choices(hands: Hands) -> bool:
    return bool((hands.possible & hands.chooses & (hands.hard < hands.rules.highest)).any())


def follows_turns(rules: Rules, strategy: Strategy) -> bool:
    """Whether it looks at the other player's moves, or may draw after it has passed."""
    return rules.in_turns and any(
        policy.uses_seen or not (rules.stand_is_final or isinstance(policy, Limit))
        for _, policy in strategy.parts
    )


def check_has_fractions(rules: Rules, strategies: Sequence[Strategy]) -> None:
    for strategy in strategies:
        if follows_turns(rules, strategy):
            why = "its play depends on the turns taken"
        elif not all(policy.rational for _, policy in strategy.parts):
            why = "its chances of standing are irrational or rounded"
        else:
            continue
        raise DuelError(
            f"{strategy.name} has no exact fractions: {why}.",
            field="fractions",
            hint=["Leave that strategy out.", "Or leave out " + setting("fractions") + "."],
        )


def unjudged_note(rules: Rules) -> str:
    return (
        f"Best play cannot be worked out for {rules.players} players under these rules, so your "
        "choices are not judged."
    )


@dataclass(frozen=True)
class Bluff:
    """Standing on a total that the simple rule hits, while the other player may still answer."""

    total: Points
    showing: Points  # the total of the bluffer's face-up cards
    chance: float  # of standing there
    share: float  # of all hands
