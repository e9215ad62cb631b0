"""Seats are numbered from 0 inside the program. People, files and results know them by name."""

from duel.basics.checks import one_of

Seat = int

FIRST, SECOND = SEATS = (0, 1)
SEAT_NAMES = ("first", "second")


def other_seat(seat: Seat) -> Seat:
    return SECOND if seat == FIRST else FIRST


def seat_named(name: object) -> Seat:
    """The seat that "first" or "second" stands for. Any other name is refused."""
    return SEAT_NAMES.index(one_of("seat", name, SEAT_NAMES))
