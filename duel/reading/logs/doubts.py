"""What a log leaves in doubt: the meaning of 11, the order of cards, and reprinted hands."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from duel.core.errors import DuelError, Place
from duel.core.messages import setting
from duel.game.cards import Cards, Points, points_of
from duel.game.hands import Logged
from duel.game.rules import Rules
from duel.reading.logs.cells import NUMBERED, CardReader, Entry
from duel.reading.logs.checks import Referee
from duel.reading.logs.columns import HOUSE
from duel.reading.tables.text import at_line

READINGS: dict[str, dict[Points, Points]] = {"ace": {11: 1}, "jack": NUMBERED}

_CLEAR_MAJORITY = 4  # to one
_FEWEST_REVERSED = 3  # different hands; fewer may be slips of the pen
_FEWEST_SORTED = 12  # different hands, each sorted by chance less than half the time
_FEWEST_REPRINTS = 3
_FEWEST_IDLE = 3  # hands left where a draw is called for
_CHECKED_FOR_REPRINTS = 5_000  # hands from the top
_REPRINTS_BY_CHANCE = 0.05  # of the hands with a draw; a standard deck gives under 0.01


class LikeHands(NamedTuple):
    """All the hands of a log that have these cards and this stated total."""

    cards: Cards
    stated: Points | None
    times: int
    line: int  # of the first


def renumbered(cards: Cards, reading: dict[Points, Points]) -> Cards:
    return tuple(map(reading.get, cards, cards))


def meaning_of_eleven(
    source: str, hands: Sequence[LikeHands], referee: Referee, has_face_letters: bool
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
        raise DuelError(
            "The card 11 could be an ace or a jack.",
            field="eleven",
            where=Place(source, elevens[0].line),
            hint="Say which with "
            + setting("eleven", "ace")
            + " or "
            + setting("eleven", "jack")
            + ".",
        )
    return None


def _copies(hands: Iterable[LikeHands], card: int) -> int:
    return sum(hand.times * hand.cards.count(card) for hand in hands)


def check_not_sorted(source: str, hands: Sequence[LikeHands], start_cards: int) -> None:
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
                    "The cards of each hand look sorted, which hides the order in which they were "
                    "drawn. If so, give the totals alone.",
                    field="order",
                    where=Place(source),
                    hint="If they are as drawn, use " + setting("order", "drawn") + ".",
                )


def order_doubt(hands: Sequence[LikeHands], referee: Referee) -> tuple[LikeHands, bool] | None:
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


def unfinished(name: str, hands: Counter[Logged], rules: Rules) -> str:
    """Return why a player's hands make no sense as finished ones, or else ""."""
    highest, size = max(rules.cards), hands.total()
    safe = points_of(rules.highest - highest)  # no card busts a total up to this

    def as_dealt(up_to: Points) -> int:
        return sum(
            times
            for hand, times in hands.items()
            if hand.total <= up_to and len(hand.cards or ()) <= rules.start_cards
        )

    if rules.most_cards <= rules.start_cards:
        return ""
    advice = "If the log has hands as dealt or in mid-play, give the finished hands instead."
    fairly_safe = points_of(safe + highest // 2)
    low = as_dealt(fairly_safe)
    if (
        all(hand.cards for hand in hands)
        and as_dealt(rules.highest) == size
        and low >= _FEWEST_IDLE
    ):
        return f"No hand has a draw, though {low:,} are on {fairly_safe} or less. {advice}"
    if name.casefold() in HOUSE and low >= _FEWEST_IDLE and any(hand.cards for hand in hands):
        return (
            f"{low:,} hands are left as dealt on {fairly_safe} or less. If the {name} does "
            "not play once the round is decided, those are no choices."
        )
    if (idle := as_dealt(safe)) >= max(_FEWEST_IDLE, size / 20):
        return f"{idle:,} hands end on {safe} or less, where no card can bust. {advice}"
    return ""


def checked_for_reprints(
    source: str, entries: Iterable[Entry], reader: CardReader, notes: list[str]
) -> Iterator[Entry]:
    """Yield the entries, then refuse or note a log that shows a hand again after each draw."""
    latest: dict[str, tuple[int, Cards]] = {}
    drawn, grown, first = 0, 0, (0, 0)
    entries = iter(entries)
    for entry in islice(entries, _CHECKED_FOR_REPRINTS):
        line, player = entry[:2]
        try:
            cards = reader.values(entry[2])
        except DuelError:  # it is refused later
            cards = ()
        if len(cards) > reader.rules.start_cards:
            drawn += 1
            earlier, held = latest.get(player, (0, ()))
            if held in (cards[:-1], cards[1:]):
                first = first if grown else (line, earlier)
                grown += 1
        latest[player] = line, cards
        yield entry
    yield from entries
    if grown <= drawn * _REPRINTS_BY_CHANCE + (drawn > 2 * _FEWEST_REPRINTS):
        return
    cause = (
        f"repeats the hand on line {first[1]} with one more card ({grown:,} of the {drawn:,} hands "
        "with a draw do so). If the log shows a hand again after each draw, keep only the last "
        "line of each hand, or number the rounds."
    )
    if grown >= _FEWEST_REPRINTS and 2 * grown > drawn:
        raise at_line(source, first[0], f"This {cause}")
    notes.append(f"Each line was counted as a hand, but line {first[0]} {cause}")
