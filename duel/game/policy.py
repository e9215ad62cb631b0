"""What every strategy is made of, and the hands that it is asked about."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Ints
from duel.core.errors import DuelError, TooLargeError, quoted
from duel.game.cards import Cards, Points, points_of
from duel.game.hands import NOTHING, Seen, parse_held, parse_seen
from duel.game.rules import FIRST, SEATS, Rules, Seat
from duel.game.scoring import score_of


class Detail(IntEnum):
    """How much of a hand a policy looks at. Each level takes in those before it."""

    TOTAL = 0
    SIZE = 1
    CARDS = 2


@dataclass(frozen=True, eq=False)
class Holdings:
    """Many hands at once. Every array has one row for each hand."""

    rules: Rules
    detail: Detail
    score: Array
    high_aces: Array  # a hand with any is soft
    size: Array  # the number of cards; below Detail.SIZE it may stop counting after the deal
    chooses: Array  # whether the rules leave the choice to the player here
    counts: Array | None  # [hand, card value in the deck's order], at Detail.CARDS only

    def __len__(self) -> int:
        return len(self.score)

    def in_steps(self, points: Array) -> Ints:
        """Totals as `Rules.steps` counts them, to index a table with."""
        return points if self.rules.step == 1 else (points / self.rules.step).astype(np.intp)

    def cards_of(self, hand: int) -> Cards:
        """A hand's cards, smallest first."""
        assert self.counts is not None
        return tuple(self._values.repeat(self.counts[hand]).tolist())

    @cached_property
    def cards(self) -> list[Cards]:
        return [self.cards_of(hand) for hand in range(len(self))]

    def index_of(self, cards: Cards) -> int | None:
        """The hand with just these cards, if it is listed."""
        return self._indices.get(np.array([*map(cards.count, self.rules.cards)], "i2").tobytes())

    @cached_property
    def _values(self) -> Array:
        return np.array(list(self.rules.cards), dtype=object)  # so that 7 stays whole beside 0.5

    @cached_property
    def _indices(self) -> dict[bytes, int]:
        assert self.counts is not None
        rows = np.ascontiguousarray(self.counts, "i2").view(f"V{2 * len(self._values)}")
        return dict(zip(rows.ravel().tolist(), range(len(self)), strict=True))


# In a race, play also goes by the scores. Arrays of them are [pair, mine or theirs], in steps.

NEVER = 2**30  # a total that no hand reaches
_CHANCES_AT_ONCE = 2_000_000
_MOST_ASKED = 20_000_000  # of a function, in one race


class Ways(NamedTuple):
    """How a policy plays at each of some pairs of scores."""

    stand: Array  # [way, hand], as from `Policy.stand`
    way_of: Ints  # pair → way


def scores_shape(rules: Rules, seat: Seat) -> tuple[int, int]:
    """How many scores a seat may have when it is to move, and how many the other may."""
    goal = rules.steps(rules.race_to or 0)
    has_last_turn = rules.race_ends == "round" and seat != FIRST
    return goal, goal + has_last_turn * rules.steps(rules.most_banked)


def steps_to_win(rules: Rules, seat: Seat, scores: Ints) -> Ints:
    """The least that a seat must bank to win the race at once, at each pair of scores."""
    (mine, theirs), goal = scores.T, rules.steps(rules.race_to or 0)
    if rules.race_ends == "round" and seat == FIRST:
        return np.full(len(scores), NEVER)
    needed: Ints = np.maximum(goal, theirs + (rules.tie != "second")) - mine
    return needed


def in_batches(rows: Array, hands: Holdings) -> Iterator[Array]:
    """Some rows at a time: few enough for each to have a chance for every hand."""
    size = max(1, _CHANCES_AT_ONCE // max(len(hands), 1))
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _digest(array: Array) -> bytes:
    import hashlib  # slow to load, and only races need it

    return hashlib.sha256(array.tobytes()).digest()


def every_way(policy: "Policy", hands: Holdings, seat: Seat, keep: Callable[[Array], None]) -> Ints:
    """Return the number of the policy's way of playing at all scores, as [mine, theirs].

    The distinct ways may not all fit in memory, so `keep` is given them in order, some at a time.
    """
    shape = scores_shape(hands.rules, seat)
    numbers: dict[bytes, int] = {}
    found = []
    for stand, way_of in policy.by_scores(hands, seat, np.indices(shape).reshape(2, -1).T):
        rows = np.packbits(stand, axis=1) if stand.dtype == bool else stand
        known, digests = len(numbers), map(_digest, rows)
        number = np.array([numbers.setdefault(digest, len(numbers)) for digest in digests])
        distinct, first = np.unique(number, return_index=True)
        keep(stand[first[distinct >= known]])
        found.append(number[way_of])
    return np.concatenate(found).reshape(shape)


class Policy(ABC):
    """A chance of standing for every hand."""

    optimal_for: tuple[Rules, Seat] | None = None  # set on the policies that `optimal` names

    @property
    def detail(self) -> Detail:
        return Detail.TOTAL

    @property
    def uses_seen(self) -> bool:
        """If False, the engine makes it stand once what was shown makes a win certain."""
        return False

    @property
    def rational(self) -> bool:
        """Whether its chances are exact fractions."""
        return True

    @abstractmethod
    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """The chance of standing on each hand: booleans, or floats with NaN for "no rule".

        Entries for hands that leave no choice are ignored.
        """

    def by_scores(self, hands: Holdings, seat: Seat, scores: Ints) -> Iterator[Ways]:
        """Yield its play in a race, for one run of these pairs of scores after another."""
        stand, totals = self.stand(hands, NOTHING), hands.in_steps(hands.score)
        needed = steps_to_win(hands.rules, seat, scores)
        needed[self.uses_seen | (needed > totals.max(initial=0))] = NEVER
        enough, way_of = np.unique(needed, return_inverse=True)
        yield Ways(np.where(totals >= enough[:, None], True, stand), way_of)

    def portable(self) -> "Policy":
        """The same policy, in a form that can be sent to another machine."""
        return self

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        """The message for a hand that this policy reaches, and has no rule for."""
        total = points_of(hands.score[hand])
        return f"The strategy gives no chance of standing on a total of {total}."


WHOLE = Fraction(1)  # the weight of a policy that is played alone


@dataclass(frozen=True)
class Strategy:
    """A name, and the policies among which one is picked before each hand."""

    name: str
    parts: tuple[tuple[Fraction, Policy], ...] = field(hash=False)  # weights sum to 1

    @classmethod
    def of(cls, name: str, policy: Policy) -> "Strategy":
        return cls(name, ((WHOLE, policy),))

    def __call__(self, hand: object) -> float:
        """A solved strategy's chance of standing on a `Hand`, as if it were a function."""
        (_, policy), *others = self.parts
        if others or not callable(policy):
            raise DuelError(
                f"{quoted(self.name)} cannot be called with a Hand. In a game of turns, solved "
                "play goes by the moves: call its .chart for the simple rule, or use duel.export."
            )
        return float(policy(hand))

    def is_optimal(self, rules: Rules, seat: Seat) -> bool:
        """Whether this is what `optimal` names, under these rules and in this seat."""
        seats = SEATS if rules.symmetric else (seat,)
        return all(policy.optimal_for in [(rules, s) for s in seats] for _, policy in self.parts)


def detail_needed(strategies: Iterable[Strategy]) -> Detail:
    return max((policy.detail for s in strategies for _, policy in s.parts), default=Detail.TOTAL)


# Play that depends on where one sits at a table of three or more, and on who leads there.


@dataclass(frozen=True)
class BySeat(Strategy):
    """One name, such as `optimal`, that stands for other play in each seat."""

    seats: tuple[Strategy, ...]


def in_seat(strategy: Strategy, seat: Seat) -> Strategy:
    """Return what the strategy plays in this seat."""
    return strategy.seats[seat] if isinstance(strategy, BySeat) else strategy


def seat_by_seat(make: Callable[..., Strategy], *sources: Strategy) -> Strategy:
    """Return the strategy made from some others: anew for each seat, if they differ by seat."""
    made = make(*sources)
    count = max((len(s.seats) for s in sources if isinstance(s, BySeat)), default=0)
    seats = tuple(make(*(in_seat(s, seat) for s in sources)) for seat in range(count))
    return BySeat(made.name, made.parts, seats) if seats else made


@dataclass(unsafe_hash=True)  # not frozen, so that `optimal_for` can be set
class ByHolders(Policy):
    """Plays one policy if one earlier seat holds the best total, the next if two do, and so on."""

    policies: tuple[Policy, ...]

    @property
    def detail(self) -> Detail:
        return max(policy.detail for policy in self.policies)

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return self.policies[0].stand(hands, seen)


def facing(policy: Policy, holders: int) -> Policy:
    """Return the policy to ask when so many earlier seats hold the best total."""
    if not isinstance(policy, ByHolders):
        return policy
    return policy.policies[min(max(holders, 1), len(policy.policies)) - 1]


# A plain Python function as a policy.


@dataclass(frozen=True, init=False)
class Hand:
    """What a strategy written as a function is given.

    To try a function out, make one from cards: `Hand((10, 6))` or `Hand("A 7", rules=rules)`.
    """

    total: Points
    soft: bool
    seen: Seen  # its bust, size, total and cards are None where they were not shown
    scores: tuple[Points, Points] | None = field(repr=False)  # in a race: mine, and theirs
    _cards: Cards | None = field(repr=False)
    _ace_bonus: int = field(repr=False, compare=False)

    def __init__(
        self,
        total: Points | str | Iterable[Points | str],
        soft: bool | None = None,
        seen: Seen | str = NOTHING,
        _cards: Cards | None = None,
        *,
        rules: Rules | None = None,
        scores: tuple[Points, Points] | None = None,
    ) -> None:
        rules = rules or Rules()
        if isinstance(total, Iterable):
            if soft is not None:
                raise DuelError("The cards say whether a hand is soft, so leave that out.")
            _cards = tuple(sorted(parse_held(total, rules)))
            total, soft = score_of(_cards, rules)
        elif soft is None:
            raise DuelError(f"Give a hand's cards, such as Hand((10, 6)); not {quoted(total)}.")
        if isinstance(seen, str):
            seen = parse_seen(seen, rules)
        vars(self).update(  # it is frozen
            total=total,
            soft=soft,
            seen=seen,
            _cards=_cards,
            _ace_bonus=rules.ace_bonus,
            scores=tuple(scores or (0, 0)) if scores or rules.race_to else None,
        )

    @property
    def cards(self) -> Cards:
        """The card values, smallest first; an ace is 1."""
        if self._cards is None:
            raise DuelError("This game has too many hands to list their cards: use hand.total.")
        return self._cards


class _WatchedHand(Hand):
    """Notes what is read of it. An answer holds for all hands that are alike in just that."""

    _read: set[str]

    def __getattribute__(self, name: str) -> Any:
        object.__getattribute__(self, "_read").add(name)
        return object.__getattribute__(self, name)


def details_of(hand: Hand) -> tuple[Cards | None, int | None, int | None]:
    """A hand's cards, their number, and the aces that count high; or None for each, if unknown."""
    if hand._cards is None:
        return None, None, None
    return (
        hand.cards,
        len(hand.cards),
        int((hand.total - sum(hand.cards)) // (hand._ace_bonus or 1)),
    )


@dataclass(frozen=True)
class FunctionPolicy(Policy):
    """Asks the function once for each hand, so that every engine plays the same answers."""

    function: Callable[[Hand], float] = field(hash=False)
    with_cards: bool
    _answers: dict[Hand, float] = field(default_factory=dict, compare=False, repr=False)
    _in_race: dict[object, Array | None] = field(default_factory=dict, compare=False, repr=False)

    @property
    def detail(self) -> Detail:
        return Detail.CARDS if self.with_cards else Detail.TOTAL

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        chance = np.ones(len(hands))
        totals, high_aces = hands.score.tolist(), hands.high_aces.tolist()
        for index in np.flatnonzero(hands.chooses).tolist():
            cards = hands.cards[index] if self.with_cards else None
            hand = Hand(
                points_of(totals[index]), high_aces[index] > 0, seen, cards, rules=hands.rules
            )
            if hand not in self._answers:
                self._answers[hand] = self._ask(hand)
            chance[index] = self._answers[hand]
        return chance

    def by_scores(self, hands: Holdings, seat: Seat, scores: Ints) -> Iterator[Ways]:
        """Hands times scores are too many to ask, so the answer for one serves all that it can."""
        pairs = [(hands.rules.points(a), hands.rules.points(b)) for a, b in scores.tolist()]
        asked = _digest(scores)
        place: dict[object, int] = {}
        columns, column_of = list[Array](), np.zeros(len(hands), dtype=np.intp)
        kinds = zip(
            map(points_of, hands.score.tolist()), (hands.high_aces > 0).tolist(), strict=True
        )
        for index, (total, soft) in enumerate(kinds):
            cards = hands.cards[index] if self.with_cards else None
            for held in (None, cards):  # first as one of all the hands with this total
                if (key := (asked, total, soft, held)) not in self._in_race:
                    hand = Hand(total, soft, NOTHING, cards, rules=hands.rules)
                    self._in_race[key] = self._ask_at(hand, pairs, len(hands) if held else 0)
                if (answers := self._in_race[key]) is not None:
                    column_of[index] = place.setdefault(key, len(columns))
                    columns += [answers] * (len(place) - len(columns))
                    break
        if all(len(answers) == 1 for answers in columns):
            yield Ways(
                np.array(columns).reshape(1, -1)[:, column_of], np.zeros(len(pairs), np.intp)
            )
            return
        full = [np.broadcast_to(answers, len(pairs)) for answers in columns]
        for batch in in_batches(np.arange(len(pairs)), hands):
            table = np.stack([answers[batch] for answers in full], axis=1)
            rows = table.view(f"V{table[0].nbytes}").ravel()
            _, first, way_of = np.unique(rows, return_index=True, return_inverse=True)
            yield Ways(table[first][:, column_of], way_of)

    def _ask_at(self, hand: Hand, pairs: list[tuple[Points, Points]], hands: int) -> Array | None:
        """Return the answer at each pair of scores, or just one if they are not looked at.

        `hands` is how many are asked about one by one. If 0, a look at the cards gives None.
        """
        answers, read = [], set[str]()
        for pair in pairs:
            watched = object.__new__(_WatchedHand)
            object.__setattr__(watched, "__dict__", {**vars(hand), "scores": pair, "_read": read})
            answers.append(self._ask(watched))
            if self.with_cards and not hands and not read.isdisjoint(("_cards", "__dict__")):
                return None
            if read.isdisjoint(("scores", "__dict__")):
                break
            if hands * len(pairs) > _MOST_ASKED:
                raise TooLargeError(
                    "This strategy reads both hand.cards and hand.scores, so it would be asked "
                    f"{hands * len(pairs):,} times. The most is {_MOST_ASKED:,}.",
                    hint="Use hand.total, or a shorter race.",
                )
        return np.array(answers)

    def portable(self) -> Policy:
        """The function may not exist there, so the answers that it has given go instead."""
        return replace(self, function=self._answers.__getitem__)

    def _ask(self, hand: Hand) -> float:
        answer = self.function(hand)
        try:
            if not isinstance(answer, str) and 0 <= float(answer) <= 1:
                return float(answer)
        except (TypeError, ValueError):
            pass
        raise DuelError(
            f"A strategy must return a chance of standing, from 0 to 1. For {hand} it returned "
            f"{quoted(answer)}."
        )
