"""Seats are numbered from 0 inside the program. People, files and results know them by name."""

from duel.basics.options import one_of, whole

Seat = int

FIRST, SECOND = SEATS = (0, 1)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
SEAT_NAMES = ORDINALS[:2]
MAX_PLAYERS = len(ORDINALS)


def other_seat(seat: Seat) -> Seat:
    return SECOND if seat == FIRST else FIRST


def seat_named(name: object, players: int = 2) -> Seat:
    """The seat with a name such as "first", or a number from 1. One not in play is refused."""
    if str(name).strip().isdecimal():
        return int(whole(1, players)("seat", name)) - 1
    return ORDINALS.index(one_of(*ORDINALS[:players])("seat", name))
