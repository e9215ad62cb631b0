"""Hands dealt to a person, and what their choices cost."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from operator import add
from random import Random
from typing import Annotated, NamedTuple

from duel.analyses.bot import made_easier, usual_slips, weakened
from duel.analyses.lineup import StrategyLike, is_optimal, profile_facing
from duel.analyses.options import OPPONENT, STANDARD, GameRules, SeatName
from duel.core.arrays import standard_error
from duel.core.errors import DuelError, UnsupportedError
from duel.core.options import checked
from duel.core.results import Shown
from duel.core.status import announce
from duel.engines.advice import Advice, TooRareError
from duel.engines.choose import engine_for
from duel.engines.exact.replies import ROUNDING
from duel.engines.interface import Adviser, Moves, Opponents, everyone, unjudged_note
from duel.engines.unjudged import Unjudged
from duel.game.cards import Cards, Points, card_names
from duel.game.hands import BUST, NOTHING, Seen
from duel.game.policy import Policy
from duel.game.rules import ORDINALS, Rules, Seat, other_seat, seat_named
from duel.game.scoring import ending_of, is_bust, strength_of
from duel.game.state import CHANCE, HIT, NOBODY, STAND, Move, Observation, State, Turn
from duel.simulation.runs.settings import Seed, seed_or_fresh

MAX_HANDS = 100_000
_RARELY = 0.01  # an action that best play takes less often than this is no part of its mix
_SIMULATED = (
    "Edges and costs are simulated, not exact. A choice that is too close to call is no mistake."
)
_BY_DEAL = (
    "This game is solved one deal at a time: a new deal may take a few seconds, and what best play "
    "expects is for the face-up cards dealt."
)

Chooser = Callable[[Cards, Seen], bool]  # True to stand


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """`stand` and `hit` are edges given the cards held and seen, with best play afterwards."""

    hand: int  # its number, from 1
    cards: Cards
    total: Points
    soft: bool
    seen: str
    action: str  # the one that was taken
    stand: float
    hit: float
    cost: float
    stderr: float | None = None  # of the cost, where it is simulated
    scores: tuple[Points, Points] | None = None  # in a race: the person's, and the other's


class SeenHand(NamedTuple):
    """One seat's hand, as far as the person knows it."""

    cards: tuple[Points | None, ...]  # as they lie; None is face down
    watched: bool = False  # whether each of its draws is seen, so that these are all its cards
    told: Seen = NOTHING  # what the rules show of a finished hand that was not watched
    stopped: str = ""  # "stood" or "passed", if that was the last move seen
    score: Points | None = None  # what the seat has banked, where scores are kept
    hole_cards: int = 0  # how many of the person's first cards lie face down to the others

    @property
    def face_up(self) -> Cards:
        return tuple(card for card in self.cards if card is not None)

    def text(self, rules: Rules) -> str:
        """Such as "? 5 7, stood"."""
        names = (
            "?" if card is None else card_names((card,), rules.soft_cards) for card in self.cards
        )
        return " ".join(names) + f", {self.stopped}" * bool(self.stopped)


class TableView(NamedTuple):
    """All that the person sees at one point of a hand, under any rules."""

    hands: tuple[SeenHand, ...]  # by seat
    moves: tuple[Move, ...]  # those seen since the deal
    order: tuple[tuple[Seat, int], ...]  # each card's seat and place, as they came into view
    turns: tuple[Turn, ...] = ()  # the hands that have been banked or lost, where scores are kept


class OpenHand(NamedTuple):
    """A hand that waits for the person's choice. It holds nothing that they may not see."""

    number: int
    observation: Observation
    out: tuple[Seat, ...] = ()  # with `bust_ends`, the seats whose bust has been declared


class FinishedHand(NamedTuple):
    """A finished hand. The result is the person's, for a stake of 1.

    In a game of turns, `seen` is a bust if the opponent's bust cut the hand short, and else empty.
    """

    number: int
    cards: Cards
    opponent_cards: Cards  # among several opponents, those of the one with the best hand
    seen: Seen
    result: float
    choices: int
    mistakes: tuple[Mistake, ...]
    observation: Observation  # the person's, just before the showdown
    hands: tuple[Cards, ...] = ()  # by seat
    shares_pot: bool = False  # whether the person gains by a tie for the best hand


class Score(NamedTuple):
    """A running score: counts, and then the sums of a `Review`, with 0 for those not known."""

    hands: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    mistakes: int = 0
    expected: float = 0
    cost: float = 0
    luck: float = 0
    result: float = 0
    worth: float = 0

    def plus(self, other: "Score") -> "Score":
        return Score._make(map(add, self, other))


@dataclass(frozen=True, eq=False, kw_only=True)
class Review(Shown):
    """Figures are sums over the hands, in stakes: result = expected − cost + luck.

    Where best play cannot be worked out, only `result` is known, and the other figures are None.
    """

    rules: Rules
    opponent: str
    seat: str
    seed: int
    played: tuple[FinishedHand, ...]
    mistakes: tuple[Mistake, ...]  # the costliest first
    best_edge: float | None  # for one hand with best play
    expected: float | None
    cost: float | None
    luck: float | None
    result: float
    notes: tuple[str, ...] = ()
    exact: bool = True  # or else the edges and costs are simulated
    stderr: float | None = None  # of `best_edge`, where it is simulated
    by_deal: bool = False  # whether `best_edge` and `expected` are given the face-up cards dealt

    @property
    def hands(self) -> int:
        return len(self.played)

    @property
    def wins(self) -> int:
        return sum(hand.result > 0 for hand in self.played)

    @property
    def draws(self) -> int:
        return sum(hand.result == 0 for hand in self.played)

    @property
    def losses(self) -> int:
        return sum(hand.result < 0 for hand in self.played)

    @property
    def choices(self) -> int:
        return sum(hand.choices for hand in self.played)

    @property
    def worth(self) -> float | None:
        """The result apart from luck."""
        return None if self.expected is None or self.cost is None else self.expected - self.cost

    @property
    def score(self) -> Score:
        counts = self.hands, self.wins, self.draws, self.losses, len(self.mistakes)
        sums = self.expected, self.cost, self.luck, self.result, self.worth
        return Score._make([*counts, *(each or 0.0 for each in sums)])

    @property
    def worth_stderr(self) -> float:
        """At most the standard error of `worth`; 0 unless it is simulated."""
        return self.hands * (self.stderr or 0) + sum(each.stderr or 0 for each in self.mistakes)


def opponents_to_play(against: StrategyLike, rules: Rules, seat: Seat) -> Opponents:
    """Whom a person in this seat plays. There is always someone, even if no choice is judged."""
    engine = engine_for(rules)
    if is_optimal(against):
        return engine.opponents_in_play(seat)
    profile = profile_facing(against, rules, seat)
    try:
        engine.check_size()
    except UnsupportedError:
        return Opponents(profile, (unjudged_note(rules),), judged=False)
    return Opponents(profile)


class Slipping(NamedTuple):
    """Opponents who sometimes do the opposite of what they mean."""

    opponents: Opponents
    chance: float
    rash: bool  # whether only a stand slips


def with_slips(best: Opponents, rules: Rules, seat: Seat, loses: float) -> Slipping:
    """The best opponents of a person in this seat, with the slips that give up an edge of `loses`.

    Where that loss cannot be measured or reached, they slip as often as in the standard game.
    """
    theirs = other_seat(seat)
    rash = rules.shows_others_to(theirs)
    if not loses:
        return Slipping(best, 0, rash)
    announce("Setting the difficulty")
    if not (best.notes or best.edge_of_deal):
        # This fails in a game with so few choices that no slips cost that much.
        with suppress(DuelError):
            strategy, slips = weakened(rules, theirs, loses)
            return Slipping(best._replace(profile=everyone(strategy, rules)), slips, rash)
    chance = usual_slips(loses)
    profile = tuple(made_easier(each, rules, theirs, chance) for each in best.profile)
    return Slipping(best._replace(profile=profile), float(chance), rash)


class Match:
    """A person in one seat, against a strategy in each of the others.

    It keeps no hand in progress: the state of a hand is its number and the person's choices so far.
    """

    @checked
    def __init__(
        self,
        against: Annotated["StrategyLike | Opponents", OPPONENT] = "optimal",
        rules: GameRules = STANDARD,
        seat: SeatName = "first",
        seed: Seed = None,
    ) -> None:
        self.rules, self.seed = rules, seed_or_fresh(seed)
        self.seat = seat_named(seat, rules.players)
        if not isinstance(against, Opponents):
            against = opponents_to_play(against, rules, self.seat)
        self.profile, self.notes, self.judged, self._edge_of_deal = against
        self.opponent = against.name_for(self.seat)
        self.best_edge: float | None = None  # also None if it is known only deal by deal
        self.stderr: float | None = None  # of that edge, where it is simulated
        self._adviser: Adviser | None = None
        if not self.judged:
            self._moves: Moves = Unjudged(rules, self.profile)
            return
        self._moves = facing = engine_for(rules).opposition(self.seat, self.profile)
        self._adviser = facing.adviser()
        if self._edge_of_deal:
            self.notes += (_BY_DEAL,)
            return
        # Found now, so that an opponent too large to value is refused before any hand is played.
        edges = facing.best_edge()
        self.best_edge = float(edges.mean())
        if facing.accuracy.simulated:
            self.stderr = float(standard_error(edges))
            self.notes += (_SIMULATED,)

    @property
    def offers_choices(self) -> bool:
        return self._moves.offers_choices

    def with_seed(self, seed: int) -> "Match":
        """The same match with other shuffles. It shares all that has been worked out."""
        other = copy(self)
        other.seed = seed
        return other

    def hand(self, number: int, choices: Sequence[bool] = ()) -> OpenHand | FinishedHand:
        """The hand with this number after these choices, each True to stand."""
        answers = iter(choices)
        hand = self._deal(number, lambda _: next(answers, None))
        if isinstance(hand, FinishedHand) and hand.choices < len(choices):
            raise DuelError(f"Hand {number} is over, so there is no choice left to make.")
        return hand

    def play(self, number: int, stands: Chooser) -> FinishedHand:
        """The hand with this number, played to its end by a function."""
        hand = self._deal(number, lambda known: bool(stands(known.cards, known.seen)))
        assert isinstance(hand, FinishedHand)
        return hand

    def table(self, known: Observation) -> TableView:
        """What the person sees, given what their seat knows."""
        if known.scores:
            return _scored_table(known, known.scores, self.seat)
        return (_watched_table if known.face_up else _hidden_table)(known, self.seat, self.rules)

    def showdown(self, hand: FinishedHand) -> TableView:
        """The table once every card is turned up."""
        table = self.table(hand.observation)
        watched = [(seat, at) for seat, at in table.order if hand.observation.face_up]
        every = [(seat, at) for seat, cards in enumerate(hand.hands) for at in range(len(cards))]
        both = zip(hand.hands, table.hands, strict=True)
        hands = tuple(SeenHand(cards, score=seen.score) for cards, seen in both)
        return table._replace(hands=hands, order=(*dict.fromkeys(watched + every),))

    def advise(self, hand: OpenHand) -> Advice | None:
        """None where best play cannot be worked out."""
        if self._adviser is None:
            return None
        try:
            return self._adviser.advise(hand.observation)
        except TooRareError:
            return None

    def _deal(
        self, number: int, stands: Callable[[Observation], bool | None]
    ) -> OpenHand | FinishedHand:
        """Deal until the person has no answer. The shuffle does not depend on earlier hands."""
        random, state = Random(f"{self.seed} {number}"), State(self.rules)
        policies: dict[Seat, Policy] = {}
        choices: list[tuple[Observation, bool]] = []
        while (mover := state.to_move) != NOBODY:
            if mover == CHANCE:
                left = state.cards_left()
                state = state.apply(random.sample(list(left), 1, counts=left.values())[0])
                continue
            for seat in range(mover + 1):  # each opponent whose turn has come
                if seat != self.seat and seat not in policies:
                    policies[seat] = self._pick_policy(seat, random)
            known = state.observation(mover)
            if mover != self.seat:
                chance = self._moves.stand_chance(mover, policies[mover], known)
                stood = random.random() < chance
            elif sum(known.cards) == self.rules.highest and 0 not in self.rules.cards:
                stood = True  # any card would bust: no need to ask
            elif (answer := stands(known)) is None:
                return OpenHand(number, known, state.out)
            else:
                stood = answer
                choices.append((known, stood))
            state = state.apply(STAND if stood else HIT)
        return self._finished(number, state, choices)

    def _finished(
        self, number: int, state: State, choices: list[tuple[Observation, bool]]
    ) -> FinishedHand:
        known = state.observation(self.seat)
        seen = known.seen
        if known.face_up:
            had_stopped = (choices and choices[-1][1]) or ending_of(known.cards, self.rules)
            seen = NOTHING if had_stopped else BUST
        others = state.hands[: self.seat] + state.hands[self.seat + 1 :]
        rival = max(others, key=lambda cards: strength_of(cards, self.rules))
        is_level = strength_of(known.cards, self.rules) == strength_of(rival, self.rules)
        result = state.returns()[self.seat]
        return FinishedHand(
            number=number,
            cards=known.cards,
            opponent_cards=rival,
            seen=seen,
            result=result,
            choices=len(choices),
            mistakes=tuple(filter(None, (self._mistake(number, *choice) for choice in choices))),
            observation=known,
            hands=state.hands,
            shares_pot=is_level and 0 < result < len(others),
        )

    def _mistake(self, number: int, known: Observation, stood: bool) -> Mistake | None:
        if (advice := self.advise(OpenHand(number, known))) is None:
            return None
        assert advice.hit is not None
        cost = advice.hit - advice.stand if stood else advice.stand - advice.hit
        # Where best play mixes, the two edges differ only because the search stopped at a gap.
        if advice.mix > _RARELY or advice.too_close or cost <= 10 * ROUNDING:
            return None
        theirs = self.table(known).hands[other_seat(self.seat)]
        return Mistake(
            hand=number,
            cards=advice.cards,
            total=advice.total,
            soft=advice.soft,
            seen=theirs.text(self.rules) if theirs.watched else advice.seen,
            action="stand" if stood else "hit",
            stand=advice.stand,
            hit=advice.hit,
            cost=cost,
            stderr=advice.stderr,
            scores=advice.scores,
        )

    def review(self, played: list[FinishedHand]) -> Review:
        mistakes = sorted((m for hand in played for m in hand.mistakes), key=lambda m: -m.cost)
        result = math.fsum(hand.result for hand in played)
        best_edge, expected, cost, luck = self.best_edge, None, None, None
        if self._edge_of_deal:
            edges = [self._edge_of_deal(self.profile, hand.observation) for hand in played]
            best_edge = math.fsum(edges) / max(len(played), 1)
        if best_edge is not None:
            expected, cost = len(played) * best_edge, math.fsum(m.cost for m in mistakes)
            luck = result - (expected - cost)
        return Review(
            rules=self.rules,
            opponent=self.opponent,
            seat=ORDINALS[self.seat],
            seed=self.seed,
            played=tuple(played),
            mistakes=tuple(mistakes),
            best_edge=best_edge,
            expected=expected,
            cost=cost,
            luck=luck,
            result=result,
            notes=self.notes,
            exact=self.stderr is None,
            stderr=self.stderr,
            by_deal=self._edge_of_deal is not None,
        )

    def _pick_policy(self, seat: Seat, random: Random) -> Policy:
        weights, policies = zip(*self.profile[seat].parts, strict=True)
        picked: Policy = random.choices(policies, list(map(float, weights)))[0]
        return picked


def _hidden_table(known: Observation, me: Seat, rules: Rules) -> TableView:
    """Where no move is seen. Not even the number of cards shows, unless the rules tell it."""
    sights = dict(enumerate(known.earlier or [known.seen]))
    hands = []
    for seat in range(rules.players):
        told = sights.get(seat, NOTHING)
        cards = told.cards or (None,) * (told.size or rules.start_cards)
        hands.append(SeenHand(known.cards) if seat == me else SeenHand(cards, told=told))
    order = ((seat, at) for seat, hand in enumerate(hands) for at in range(len(hand.face_up)))
    return TableView(tuple(hands), (), tuple(order))


def _scored_table(known: Observation, scores: tuple[Points, Points], me: Seat) -> TableView:
    """Where hands are banked in turn: the person's, beside the other seat's last."""
    theirs = next((turn.cards for turn in reversed(known.turns) if turn.seat != me), ())
    by_seat = {
        me: SeenHand(known.cards, score=scores[0]),
        other_seat(me): SeenHand(theirs, score=scores[1]),
    }
    hands = tuple(by_seat[seat] for seat in sorted(by_seat))
    order = ((seat, at) for seat, hand in enumerate(hands) for at in range(len(hand.cards)))
    return TableView(hands, (), tuple(order), known.turns)


def _watched_table(known: Observation, me: Seat, rules: Rules) -> TableView:
    """Where every move is seen: the deal, and then those moves played out."""
    seats, dealt = range(rules.players), rules.start_cards
    face_down = [None] * min(rules.hidden_cards, dealt)
    rows: list[list[Points | None]] = [[*face_down, *cards][:dealt] for cards in known.face_up]
    rows[me] = [*known.cards[:dealt]]
    order = [(seat, at) for seat in seats for at in range(len(rows[seat]))]
    moves, stopped = [], dict.fromkeys(seats, "")
    for move in known.moves:
        row = rows[move.seat]
        if move.stands:
            stopped[move.seat] = "stood" if rules.stand_is_final else "passed"
        else:
            move = move._replace(card=known.cards[len(row)]) if move.seat == me else move
            order.append((move.seat, len(row)))
            row.append(move.card)
            stopped[move.seat] = ""
        moves.append(move)
    mine = SeenHand(known.cards, hole_cards=min(rules.hidden_cards, len(known.cards)))
    hands = (
        mine if seat == me else SeenHand(tuple(row), True, stopped=stopped[seat])
        for seat, row in enumerate(rows)
    )
    in_view = ((seat, at) for seat, at in order if rows[seat][at] is not None)
    return TableView(tuple(hands), tuple(moves), tuple(in_view))


def was_played(hand: FinishedHand, rules: Rules) -> bool:
    """False if the opponent's bust came before any choice: a log would take that for a stand."""
    # The best of the opponents is bust only if all are.
    return bool(hand.choices) or not (rules.bust_ends and is_bust(hand.opponent_cards, rules))
