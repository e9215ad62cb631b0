"""Hit or stand, at one point of a game of turns."""

from duel.engines.advice import Advice, HiddenCards
from duel.engines.exact.replies import ROUNDING
from duel.engines.turns.game import game_between
from duel.engines.turns.replies import Position, assess
from duel.game.hands import Total
from duel.game.policy import Strategy
from duel.game.rules import SEAT_NAMES, Rules, Seat, other_seat
from duel.game.scoring import score_of
from duel.game.state import Observation

# A search leaves the two edges of a mixed choice a little apart. Past this, it is no mix.
_NEARLY_LEVEL = 0.02
_MOST_HIDDEN = 20


class TurnAdviser:
    """Values positions against one opponent.

    Given `perfect`, this seat's own solved strategy, the advice mixes as that does.
    """

    def __init__(
        self, rival: Strategy, rules: Rules, seat: Seat, perfect: Strategy | None = None
    ) -> None:
        self.rival, self.seat, self.perfect = rival, seat, perfect
        self.game = game_between(rules, {other_seat(seat): rival})
        self._opponent = self.game.entrant(rival)

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        rules = self.game.rules
        position = assess(self.game, self.seat, observation, self._opponent)
        chance = self._stand_chance(observation, position)
        score, soft = score_of(observation.cards, rules)
        surprise = f"{self.rival.name} never plays like that, so this supposes that they slipped."
        hidden = list(position.hidden.items())[:_MOST_HIDDEN]
        return Advice(
            rules=rules,
            cards=observation.cards,
            total=score,
            soft=soft,
            seat=SEAT_NAMES[self.seat],
            opponent=self.rival.name,
            seen="",
            action="stand" if chance >= 0.5 else "hit",
            stand=position.stand,
            hit=position.hit,
            bust=position.bust,
            notes=(surprise,) if position.surprising else (),
            theirs=observation.face_up[other_seat(self.seat)],
            moves=tuple("stand" if move.stands else "hit" for move in observation.moves),
            stand_chance=chance,
            hidden=tuple(HiddenCards(cards=cards, chance=p) for cards, p in hidden if cards),
        )

    def _stand_chance(self, observation: Observation, position: Position) -> float:
        if position.hit is None:
            return 1.0
        lead = position.hit - position.stand
        if position.lost:
            return 0.0
        if self.perfect and abs(lead) < _NEARLY_LEVEL and not position.surprising:
            return self.game.stand_chance(self.perfect.parts[0][1], observation)
        return float(lead <= ROUNDING)
