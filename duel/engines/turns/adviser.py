"""Hit or stand, at one point of a game of turns."""

from collections.abc import Callable

from duel.engines.accuracy import accuracy_notes, to_within
from duel.engines.advice import Advice, HiddenCards
from duel.engines.exact.replies import ROUNDING
from duel.engines.interface import Profile
from duel.engines.turns.replies import assess
from duel.game.hands import Total
from duel.game.rules import SEAT_NAMES, Rules, Seat, other_seat
from duel.game.scoring import score_of
from duel.game.state import Observation

# A search leaves the two edges of a mixed choice a little apart. Past this, it is no mix.
_NEARLY_LEVEL = 0.02
_MOST_HIDDEN = 20


class TurnAdviser:
    """Values positions against the other seat of a profile, which may depend on the opening.

    If both seats play `optimal`, the advice is that play itself, so that its bounds hold.
    """

    def __init__(
        self, rules: Rules, seat: Seat, profile_at: Callable[[Observation], Profile]
    ) -> None:
        self.rules, self.seat, self.profile_at = rules, seat, profile_at

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        rules, seat, profile = self.rules, self.seat, self.profile_at(observation)
        rival, is_perfect = profile[other_seat(seat)], self._is_perfect(profile)
        position = assess(rules, seat, observation, rival, profile[seat] if is_perfect else None)
        lead = 0.0 if position.hit is None else position.hit - position.stand
        notes = [f"{rival.name} never plays like that, so this supposes that they slipped."]
        notes *= position.surprising
        if position.hit is None or position.lost:
            chance = float(not position.lost)
        elif is_perfect and position.own_chance is not None:
            chance = position.own_chance
            if abs(lead) > _NEARLY_LEVEL and (chance >= 0.5) == (lead > 0):
                notes.append(_gains_by_leaving(lead))
        else:
            chance = float(lead <= ROUNDING)
        score, soft = score_of(observation.cards, rules)
        hidden, accuracy = list(position.hidden.items())[:_MOST_HIDDEN], to_within(position.doubt)
        return Advice(
            **accuracy.with_stderr(),
            rules=rules,
            cards=observation.cards,
            total=score,
            soft=soft,
            seat=SEAT_NAMES[seat],
            opponent=rival.name,
            seen="",
            action="stand" if chance >= 0.5 else "hit",
            stand=position.stand,
            hit=position.hit,
            bust=position.bust,
            notes=(*notes, *accuracy_notes(accuracy, decimals=2)),
            theirs=observation.face_up[other_seat(seat)],
            moves=tuple("stand" if move.stands else "hit" for move in observation.moves),
            stand_chance=chance,
            hidden=tuple(HiddenCards(cards=cards, chance=p) for cards, p in hidden if cards),
        )

    def _is_perfect(self, profile: Profile) -> bool:
        return all(each.is_optimal(self.rules, seat) for seat, each in enumerate(profile))


def _gains_by_leaving(lead: float) -> str:
    return (
        "That is the play whose bounds are proved, but this position is too rare for the search to "
        f"refine. Against this very opponent, {'a hit' if lead > 0 else 'standing'} earns "
        f"{abs(lead):.1%} more."
    )
