"""What a drill asks, and what each subject must supply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from duel.basics.numbers import plain_number
from duel.casino.counting import Ramp

# The key for each answer that is a choice.
KEYS = {
    "hit": "h",
    "stand": "s",
    "double": "d",
    "split": "p",
    "surrender": "r",
    "insure": "y",
    "decline": "n",
}
RUNNING, TRUE = "running count", "true count"

_SYNONYMS = {key: choice for choice, key in KEYS.items()} | {"yes": "insure", "no": "decline"}
_LARGEST_COUNT = 1e7


@dataclass(frozen=True, kw_only=True)
class PlayQuestion:
    """What to do with a hand, or whether to insure."""

    decision: str  # "hard 16 v 10", or "insurance"
    cards: tuple[int, ...]
    dealer: tuple[int, ...]
    best: str
    costs: Mapping[str, float]  # each choice → what it loses as a habit, in units a round
    # Only when indices are drilled:
    count: int | None = None
    goes_by: str = TRUE
    plays: tuple[str, ...] = ()  # for this hand, as the count rises
    turns: tuple[float, ...] = ()  # the counts at which those take over from each other

    def read(self, typed: str) -> str | None:
        """Return the answer as it is recorded, or None if the text is no answer to this."""
        choice = _SYNONYMS.get(word := typed.strip().lower(), word)
        return choice if choice in self.costs else None

    def accepts(self, answer: str) -> bool:
        return answer == self.best

    def cost(self, answer: str) -> float:
        return self.costs[answer]


@dataclass(frozen=True, kw_only=True)
class CountQuestion:
    """The running count after some more cards; or, with no cards, the true count."""

    decision: str  # RUNNING or TRUE
    before: float  # the running count
    shuffled: bool = False
    cards: tuple[int, ...] = ()
    tags: tuple[float, ...] = ()  # of those cards
    unseen: tuple[int, ...] = ()  # the copies of 1 to 10 that they leave
    decks: float = 0  # left, for a true count
    exact: float
    error_cost: Callable[[float], float]  # of always being out by so much, in units a round

    @property
    def best(self) -> str:
        return signed(self.exact if self.cards else round(self.exact, 1))

    def read(self, typed: str) -> str | None:
        number = plain_number(typed.strip().replace("−", "-").replace(",", "."))
        return None if number is None or abs(number) > _LARGEST_COUNT else signed(number)

    def accepts(self, answer: str) -> bool:
        """A true count may be rounded either way."""
        return abs(float(answer) - self.exact) < (1e-6 if self.cards else 1 - 1e-9)

    def cost(self, answer: str) -> float:
        return 0.0 if self.accepts(answer) else self.error_cost(abs(float(answer) - self.exact))


Question = PlayQuestion | CountQuestion


class Subject(Protocol):
    """The decisions of one kind of drill. It does not change, so drills can share it."""

    stakes: dict[str, float]  # decision → what its mildest mistake costs, in units a round
    ramp: Ramp  # the bets that costs are for
    notes: tuple[str, ...]

    def question(self, decision: str, chance: Random, earlier: Sequence[Question]) -> Question:
        """Return a question on a decision, given the `earlier` ones on the same decision."""


def signed(count: float) -> str:
    return f"{count:+.10g}" if count else "0"
