"""What an agent observes, and hands dealt quickly. `State` settles every question."""

from bisect import bisect
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from itertools import accumulate
from typing import Annotated, Any, NamedTuple, Protocol, Self, TypeVar

from duel.core.errors import DuelError, quoted
from duel.core.options import Option, switch
from duel.game.cards import Cards, Points
from duel.game.hands import Seen, as_sight, shown, shows_size
from duel.game.rules import Rules, Seat
from duel.game.scoring import Ending, ending_of, score_of, strength_of
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State

# What an agent observes: a few small whole numbers, which the exact engines can also ask about.

Numbers = tuple[int, ...]

ObservesCards = Annotated[bool, Option(switch, "Agents observe each card held.")]


class Observer:
    """`sizes` has the name of each number in an observation, and how many values it can take."""

    def __init__(self, rules: Rules, cards: bool) -> None:
        self.rules, self.with_cards = rules, cards
        sees, totals = set(rules.second_sees), rules.steps(rules.highest) + 2
        self.sizes = {"total": totals, "soft": 2}
        if rules.charlie or rules.max_cards:
            self.sizes["size"] = rules.most_cards + 1
        if rules.in_turns or sees - {"count"}:
            self.sizes["their_bust"] = 2
        if rules.in_turns or sees & {"total", "cards"}:
            self.sizes["their_total"] = totals
        if shows_size(rules):
            self.sizes["their_size"] = rules.most_cards + 1
        for owner in ("own", "their")[: cards * (1 + ("cards" in sees))]:
            self.sizes |= {f"{owner}_{value}": rules.most_cards + 1 for value in rules.cards}
        if rules.race_to:
            scores = rules.steps(rules.race_to + rules.most_banked)
            self.sizes |= {"score": scores, "their_score": scores}
        self.needs_cards = cards or "size" in self.sizes

    def numbers(
        self,
        total: Points,
        soft: bool,
        cards: Cards,
        seen: Seen,
        scores: tuple[Points, Points] | None = None,
    ) -> Numbers:
        rules, seen = self.rules, as_sight(seen, self.rules)
        known = {
            "total": rules.steps(min(total, rules.highest + rules.step)),
            "soft": int(soft),
            "size": len(cards),
            "their_bust": int(bool(seen.bust)),
            "their_total": rules.steps(seen.total or 0),
            "their_size": seen.size or 0,
        }
        if scores:
            known["score"], known["their_score"] = map(rules.steps, scores)
        if self.with_cards:
            for owner, held in (("own", cards), ("their", seen.cards or ())):
                known |= {f"{owner}_{value}": held.count(value) for value in rules.cards}
        return tuple(known[name] for name in self.sizes)


# Hands dealt quickly. `State` settles every question, and its answers are remembered.
#
# Each is kept under the few facts that it depends on, so most hands never build a `State`.

Answer = TypeVar("Answer")
_MOST_KEPT = 200_000


class Facts(NamedTuple):
    """What matters about one hand."""

    ending: Ending | None
    strength: Points
    public: Hashable  # all that the others may be shown of it


class Generator(Protocol):
    """Python's or NumPy's. It is held whole, since a copy would share its bound method."""

    def random(self) -> float: ...


class _Cache:
    """What is settled so far. Copies of a table share it, and a pickle leaves it out."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.facts = lru_cache(_MOST_KEPT)(partial(_facts_of, rules))
        self.answers: dict[Hashable, Any] = {}

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _Cache, (self.rules,)


class QuickTable:
    def __init__(self, rules: Rules, cards: bool) -> None:
        self.rules, self.observer = rules, Observer(rules, cards)
        self._values, self._limits = list(rules.shoe), list(accumulate(rules.shoe.values()))
        self._cache = _Cache(rules)
        self.hands: list[Cards] = []
        self.to_move = NOBODY

    def deal(self, generator: Generator) -> None:
        self._generator, self._gone = generator, set[Hashable]()
        self._state, self._pending = State(self.rules), list[Points]()
        self.hands = []
        for seat in range(self.rules.players):
            cards = [self._card(seat) for _ in range(self.rules.start_cards)]
            self.hands.append(tuple(cards))
            self._pending += cards
        # Whose move it is depends only on the stands, and on how each hand was left by each card.
        self._course: tuple[object, ...] = tuple([self._cache.facts(h).ending for h in self.hands])
        self._advance()

    def act(self, action: Any) -> None:
        """Make the move that is due. Once the hand is over, a move changes nothing."""
        _check_action(action)
        if (seat := self.to_move) == NOBODY:
            return
        if action == HIT:
            card = self._card(seat)
            self.hands[seat] += (card,)
            self._pending += (HIT, card)
            self._course += (self._cache.facts(self.hands[seat]).ending,)
        else:
            self._pending.append(STAND)
            self._course += (STAND,)
        self._advance()

    def state(self) -> State:
        for action in self._pending:
            self._state = self._state.apply(action)
        self._pending.clear()
        return self._state

    def returns(self) -> tuple[float, ...]:
        strengths = [self._cache.facts(hand).strength for hand in self.hands]
        return self.remembered(("returns", *strengths), lambda: self.state().returns())

    def observe(self, seat: Seat) -> Numbers:
        hand, shows = self.hands[seat], self.shows(seat)
        seen = self.remembered(("seen", shows), lambda: self.state().observation(seat).seen)
        return self.remembered(
            ("numbers", tuple(sorted(hand)), seen),
            lambda: self.observer.numbers(*score_of(hand, self.rules), hand, seen),
        )

    def shows(self, seat: Seat) -> Hashable:
        """A key to what this seat has been shown, the order of the moves aside."""
        if not (self.rules.in_turns or self.rules.second_sees):
            return seat
        others = (
            self._cache.facts(hand).public for at, hand in enumerate(self.hands) if at != seat
        )
        return seat, self.to_move, self._cache.facts(self.hands[seat]).strength > 0, *others

    def remembered(self, key: Hashable, ask: Callable[[], Answer]) -> Answer:
        answers = self._cache.answers
        answer: Answer | None = answers.get(key)
        if answer is None:
            if len(answers) >= _MOST_KEPT:
                answers.clear()
            answer = answers[key] = ask()
        return answer

    def _advance(self) -> None:
        self.to_move = self.remembered(self._course, lambda: self.state().to_move)

    def _card(self, seat: Seat) -> Points:
        """Pick among all the shoe's cards, and pick again if that one has been dealt."""
        rules = self.rules
        while True:
            place = int(self._generator.random() * self._limits[-1])
            card = (seat, place) if rules.separate_decks else place
            if rules.infinite or card not in self._gone:
                self._gone.add(card)
                return self._values[bisect(self._limits, place)]


class RaceTable(QuickTable):
    """A race seldom takes the same course twice, so `State` is asked at every move."""

    def deal(self, generator: Generator) -> None:
        self._generator, self._state, self._pending = generator, State(self.rules), []
        self._advance()

    def act(self, action: Any) -> None:
        _check_action(action)
        if self.to_move != NOBODY:
            self._state = self._state.apply(HIT if action == HIT else STAND)
            self._advance()

    def returns(self) -> tuple[float, ...]:
        return self._state.returns()

    def observe(self, seat: Seat) -> Numbers:
        known = self._state.observation(seat)
        total, soft = score_of(known.cards, self.rules)
        return self.observer.numbers(total, soft, known.cards, known.seen, known.scores)

    def shows(self, seat: Seat) -> Hashable:
        return seat, self._state.scores

    def _advance(self) -> None:
        while self._state.to_move == CHANCE:
            left = self._state.cards_left()
            place = bisect(list(accumulate(left.values())), self._generator.random() * left.total())
            self._state = self._state.apply(list(left)[place])
        self.hands, self.to_move = list(self._state.hands), self._state.to_move


def table_for(rules: Rules, cards: bool) -> QuickTable:
    return (RaceTable if rules.race_to else QuickTable)(rules, cards)


def _check_action(action: Any) -> None:
    if action not in (STAND, HIT):
        raise DuelError(f"An action is 0 to stand or 1 to hit, not {quoted(action)}.")


def _facts_of(rules: Rules, hand: Cards) -> Facts:
    total = score_of(hand, rules).total
    public: Hashable = shown(rules, total, len(hand), tuple(sorted(hand)))
    if rules.in_turns:
        public = score_of(hand[rules.hidden_cards :], rules).total
    bust = rules.bust_ends and total > rules.highest
    return Facts(ending_of(hand, rules), strength_of(hand, rules), (public, bust))
