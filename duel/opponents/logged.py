"""What is known of one hand that somebody played."""

from typing import NamedTuple

from duel.game.seats import Seat
from duel.game.seen import Seen


class Logged(NamedTuple):
    cards: tuple[int, ...] | None  # in the order drawn; None where only a total is known
    total: int  # the final score; the target plus one for a bust of unknown size
    seat: Seat | None
    seen: Seen
