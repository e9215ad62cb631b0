"""What a log leaves in doubt: the meaning of 11, the order of cards, and reprinted hands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from duel.errors import DuelError
from duel.reading.logs.cells import NUMBERED, Entry
from duel.reading.logs.checks import Referee
from duel.reading.tables.text import at_line

READINGS = {"ace": {11: 1}, "jack": NUMBERED}

_CLEAR_MAJORITY = 4  # to one
_FEWEST_REVERSED = 3  # different hands; fewer may be slips of the pen
_FEWEST_SORTED = 12  # different hands, each sorted by chance less than half the time
_FEWEST_REPRINTS = 3
_REPRINTS_BY_CHANCE = 0.05  # of the hands with a draw; a standard deck gives under 0.01


class Tally(NamedTuple):
    """All the hands of a log that have these cards and this stated total."""

    cards: tuple[int, ...]
    stated: int | None
    times: int
    line: int  # of the first


def renumbered(cards: tuple[int, ...], reading: dict[int, int]) -> tuple[int, ...]:
    return tuple(map(reading.get, cards, cards))


def meaning_of_eleven(
    source: str, hands: Sequence[Tally], referee: Referee, has_face_letters: bool
) -> tuple[str, str] | None:
    """Return a key of READINGS and the evidence for it, or None if no card is past ten."""
    high = [hand for hand in hands if max(hand.cards, default=0) > 10]
    elevens = [hand for hand in high if 11 in hand.cards]
    ace, jack = (
        sum(
            hand.times
            for hand in elevens
            if hand.stated is not None
            and referee.agrees(renumbered(hand.cards, READINGS[one]), hand.stated)
            and not referee.agrees(renumbered(hand.cards, READINGS[other]), hand.stated)
        )
        for one, other in (("ace", "jack"), ("jack", "ace"))
    )
    if ace > _CLEAR_MAJORITY * jack:
        return "ace", "11 is read as an ace, as the totals show."
    faces = "11, 12 and 13 are read as jack, queen and king"
    if jack > _CLEAR_MAJORITY * ace:
        return "jack", f"{faces}, as the totals show."
    # Queens and kings outnumber tens, so a rare 12 or 13 is a slip; so is one beside a Q or K.
    royal = _copies(high, 12) + _copies(high, 13)
    if royal and not (ace or has_face_letters) and royal * _CLEAR_MAJORITY >= _copies(hands, 10):
        return "jack", f"{faces}, since the log has cards numbered 12 or 13."
    if elevens:
        raise at_line(
            source,
            elevens[0].line,
            "The card 11 could be an ace or a jack. Say which with --eleven ace or --eleven jack.",
        )
    return None


def _copies(hands: Iterable[Tally], card: int) -> int:
    return sum(hand.times * hand.cards.count(card) for hand in hands)


def check_not_sorted(source: str, hands: Sequence[Tally], start_cards: int) -> None:
    """Refuse sorted cards, which would pass for decisions that the player never made."""
    telling = [hand for hand in hands if len(hand.cards) > start_cards and len({*hand.cards}) > 1]
    if len({hand.cards for hand in telling}) < _FEWEST_SORTED:
        return
    slips = sum(hand.times for hand in telling) // 20
    for ace in (1, max(max(hand.cards) for hand in telling) + 1):
        for step in (1, -1):
            unsorted = 0
            for hand in telling:
                cards = list(renumbered(hand.cards, {1: ace})[::step])
                unsorted += hand.times * (cards != sorted(cards))
                if unsorted > slips:
                    break
            else:
                raise DuelError(
                    f"{source}: The cards of each hand look sorted, which hides the order in which "
                    "they were drawn. If so, give the totals alone. If they are as drawn, add "
                    "--order drawn."
                )


def order_doubt(hands: Sequence[Tally], referee: Referee) -> tuple[Tally, bool] | None:
    """Return the first hand that seems to be listed newest first, and whether many do."""
    late = referee.late_draw
    mended = [hand for hand in hands if late(hand.cards) and not late(hand.cards[::-1])]
    if not mended:
        return None
    broken = sum(hand.times for hand in hands if late(hand.cards[::-1]) and not late(hand.cards))
    times = sum(hand.times for hand in mended)
    if times <= broken:
        return None
    several = len({hand.cards for hand in mended}) >= _FEWEST_REVERSED
    return mended[0], several and times > _CLEAR_MAJORITY * broken


def checked_for_reprints(
    source: str, entries: Iterable[Entry], start_cards: int, notes: list[str]
) -> Iterator[Entry]:
    """Yield the entries, then refuse or note a chat that shows a hand again after each draw."""
    latest: dict[str, tuple[int, list[str]]] = {}
    drawn, grown, first = 0, 0, (0, 0)
    for entry in entries:
        line, player, cards = entry[0], entry[1], entry[2].replace(",", " ").split()
        if len(cards) > start_cards:
            drawn += 1
            earlier, held = latest.get(player, (0, []))
            if held in (cards[:-1], cards[1:]):
                first = first if grown else (line, earlier)
                grown += 1
        latest[player] = line, cards
        yield entry
    if grown <= drawn * _REPRINTS_BY_CHANCE:
        return
    cause = (
        f"repeats the hand on line {first[1]} with one more card ({grown:,} of the {drawn:,} hands "
        "with a draw do so). If the chat shows a hand again after each draw, keep only the last "
        "line of each hand."
    )
    if grown >= _FEWEST_REPRINTS and 2 * grown > drawn:
        raise at_line(source, first[0], f"This {cause}")
    notes.append(f"Each line was counted as a hand, but line {first[0]} {cause}")
