"""A policy for a game of turns, which goes by all that has happened in the open."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from duel.basics.arrays import Array
from duel.game.cards import Cards
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.game.seen import Seen
from duel.game.state import Move, Observation
from duel.strategies.policy import Detail, Holdings, Policy

NONE = -1  # no such line

Opening = tuple[Cards, ...]  # each seat's face-up starting cards, smallest first


def move_number(move: Move, rules: Rules) -> int:
    """A face-up card's place among the card values. Next come a hidden draw, then a stand."""
    if move.card is None:
        return len(rules.cards) + move.stands
    return list(rules.cards).index(move.card)


def opening_of(observation: Observation, rules: Rules) -> Opening:
    dealt_face_up = max(rules.start_cards - rules.hidden_cards, 0)
    return tuple(tuple(sorted(cards[:dealt_face_up])) for cards in observation.face_up)


@dataclass(frozen=True, eq=False, repr=False)
class Script(Policy):
    """One seat's play. A "line" stands for an opening and the moves of both seats since.

    A line on which the seat has a choice has a run of `chances`, one for each set of hidden cards.
    Off its lines, the seat plays the `usual` policy.
    """

    openings: Mapping[Opening, int]  # → the first line
    child: Array  # [line, move number] → the next line, or NONE
    slot: Array  # [line] → where its run of chances starts, or NONE
    chances: Array  # of standing
    place: Mapping[Cards, int]  # hidden cards, smallest first → their place in a run
    usual: Policy
    whole_hand: bool = False  # a run has a chance for each whole hand of the right size instead
    optimal_for: tuple[Rules, Seat] | None = None

    @property
    def detail(self) -> Detail:
        return self.usual.detail

    @property
    def uses_seen(self) -> bool:
        return True

    @property
    def rational(self) -> bool:
        return False

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """The chances off the script. On it, totals do not tell enough: see `chance`."""
        return self.usual.stand(hands, seen)

    def portable(self) -> Policy:
        return replace(self, usual=self.usual.portable())

    def chance(self, observation: Observation, rules: Rules) -> float | None:
        """The chance of standing here, or None where the script is silent."""
        line = self.openings.get(opening_of(observation, rules), NONE)
        for move in observation.moves:
            line = NONE if line == NONE else self.child[line, move_number(move, rules)]
        if line == NONE or self.slot[line] == NONE:
            return None
        cards = observation.cards if self.whole_hand else observation.cards[: rules.hidden_cards]
        return float(self.chances[self.slot[line] + self.place[tuple(sorted(cards))]])
