"""Reads a log of finished hands."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from duel.core.errors import DuelError, Place, quoted
from duel.core.messages import note, setting
from duel.game.cards import STANDARD_DECK, Cards, Points, check_suits, points_of, suited_cards
from duel.game.hands import BUST, NOTHING, Logged, Seen, parse_seen
from duel.game.rules import Rules, Seat
from duel.reading.cells import parse_seat, plain, plain_points
from duel.reading.logs.cells import (
    ANY_BUST,
    CardReader,
    Entry,
    Memo,
    split_total,
    stated_total,
    tidied,
)
from duel.reading.logs.checks import Referee
from duel.reading.logs.columns import SHOWS_ONE_CARD
from duel.reading.logs.doubts import (
    READINGS,
    LikeHands,
    check_not_sorted,
    checked_for_reprints,
    meaning_of_eleven,
    order_doubt,
    renumbered,
)
from duel.reading.logs.joining import finished_hands
from duel.reading.logs.layouts import find_steps
from duel.reading.logs.steps import Remarks
from duel.reading.tables.search import File, opened
from duel.reading.tables.text import FilePath

_SKIP_HINT = "Use " + setting("skip_bad", True) + " to leave out such hands."
_FORM_HINT = 'Write a hand like "Ann: 10 7" or "Ann: 17".'
_ORDER_HINT = (
    "The cards may be listed newest first: if so, use "
    + setting("order", "newest-first")
    + "; if not, "
    + setting("order", "drawn")
    + "."
)


class Log(NamedTuple):
    players: dict[str, Counter[Logged]]  # in order of appearance; "" where no name is given
    skipped: int
    notes: tuple[str, ...]


def read_log(
    path: FilePath,
    rules: Rules,
    *,
    skip_bad: bool = False,
    eleven: str | None = None,
    order: str | None = None,
) -> Log:
    """Return each player's hands, counted. `eleven` and `order` settle what is left in doubt."""
    with opened(path) as (file, notes):
        log = _log_in(file, rules, skip_bad, eleven, order)
    return log._replace(notes=(*notes, *log.notes))


def _log_in(file: File, rules: Rules, skip_bad: bool, eleven: str | None, order: str | None) -> Log:
    referee, reader = Referee(rules), CardReader(rules)
    remarks = Remarks()
    source, steps = find_steps(file, rules, remarks)
    entries = finished_hands(steps, reader, remarks)
    entries = checked_for_reprints(source, entries, reader, remarks.notes)
    hands, holders = _tally(entries, rules, reader, remarks)

    if reader.may_be_numbered:
        if not eleven and (
            meaning := meaning_of_eleven(source, hands, referee, reader.has_face_letters)
        ):
            eleven, evidence = meaning
            remarks.notes.append(evidence)
        if eleven:
            reading = READINGS[eleven]
            hands = [LikeHands(renumbered(hand.cards, reading), *hand[1:]) for hand in hands]
    doubt = None
    if order == "newest-first":
        hands = [LikeHands(hand.cards[::-1], *hand[1:]) for hand in hands]
    elif order is None:
        check_not_sorted(source, hands, rules.start_cards)
        doubt = order_doubt(hands, referee)

    players = _by_player(hands, holders, referee, remarks)
    if doubt:
        suspect, likely = doubt
        if likely or (not skip_bad and remarks.first_faults[0][0] == suspect.line):
            raise DuelError(
                referee.late_draw(suspect.cards),
                field="order",
                where=Place(source, suspect.line),
                hint=[_ORDER_HINT] if likely else [_ORDER_HINT, _SKIP_HINT],
            )
    if remarks.faults and not (skip_bad and players):
        line, cause = remarks.first_faults[0]
        hint = _SKIP_HINT if players else "No hand here is usable." * skip_bad
        raise DuelError(cause, where=Place(source, line), hint=hint)
    if not players:
        left_out = remarks.all_notes()[:1]
        hints = [*left_out, _FORM_HINT] if left_out else []
        raise DuelError("it holds no hands.", where=Place(source), hint=hints)
    notes = remarks.all_notes()
    notes += [f"Skipped line {line}: " + cause for line, cause in remarks.first_faults]
    if doubt:
        notes.append(note(f"Line {doubt[0].line} is possible in reverse.", _ORDER_HINT))
    if "" in players and len(players) > 1:
        notes.append(f"Hands that name no player are kept apart: {players[''].total():,} of them.")
    return Log(players, remarks.faults, tuple(notes))


_Holder = tuple[str, Seat | None, Seen]  # who held a hand, where, and having seen what


def _tally(
    entries: Iterable[Entry], rules: Rules, reader: CardReader, remarks: Remarks
) -> tuple[list[LikeHands], list[_Holder]]:
    """Return the different hands in order of appearance, and beside each its holder."""
    word, totals = reader.word, Memo(partial(stated_total, rules))
    one_of_each = not rules.infinite and all(
        copies <= STANDARD_DECK.get(value, 0) for value, copies in rules.cards.items()
    )
    suits = Memo(lambda word: "".join(suited_cards(word))).__getitem__
    # Alone, these are totals, though beside other cards they are a queen, a king and an ace.
    totals_like_cards = ("12 ", "13 ", "14 ") * (reader.may_be_numbered and rules.start_cards > 1)
    counts: dict[tuple[str, str, str, str, str], list[int]] = {}
    for line, player, cards, total, seat, seen in entries:
        words = cards.replace(",", " ").split()
        try:
            values = "".join(map(word, words))
        except DuelError:
            try:
                values, after = reader.read(cards)
                if totals[after] is not None and totals[total] is None:
                    total = after
                elif totals[after] not in (None, totals[total], ANY_BUST):
                    raise DuelError("This hand has two different totals.") from None
            except DuelError as error:
                remarks.reject(line, error)
                continue
        if one_of_each and (fault := _repeated_card(cards, words, suits, rules.decks)):
            remarks.reject(line, fault)
            continue
        if values in totals_like_cards and not total:
            values, total = "", values
        key = player, values, total, seat, seen
        if count := counts.get(key):
            count[0] += 1
        else:
            counts[key] = [1, line]

    spellings: dict[str, str] = {}
    names, seat_of = Memo(partial(_name, spellings)), cache(parse_seat)
    sights = Memo(partial(_sight, rules))
    numbers = Memo(lambda text: tuple(map(points_of, text.split())))
    hands, holders = [], []
    for (player, values, total, seat, seen), (times, line) in sorted(
        counts.items(), key=lambda item: item[1][1]
    ):
        try:
            tells_seat = NOTHING if rules.in_turns else sights[seen]  # in turns, both seats see
            holder = names[player], seat_of(seat, tells_seat), sights[seen]
            stated = totals[total]
        except DuelError as error:
            remarks.reject(line, error, times)
            continue
        hands.append(LikeHands(numbers[values], stated, times, line))
        holders.append(holder)
    return hands, holders


def _sight(rules: Rules, cell: str) -> Seen:
    """What a cell says was seen. In a game of turns, "bust" marks a hand that was cut short."""
    if not rules.in_turns:
        return parse_seen(plain_points(cell), rules)
    if rules.bust_ends and cell.strip().casefold() in ("bust", "busted"):
        return BUST
    try:
        return parse_seen(cell, rules)
    except DuelError:
        mark = ', or "bust" where the opponent\'s bust ended the hand' * rules.bust_ends
        raise DuelError(
            f"In a game of turns, the column seen is empty{mark}; not {quoted(cell)}. The models "
            "go by the player's own total."
        ) from None


def _repeated_card(
    cards: str, words: list[str], suits: Callable[[str], str], decks: int | str
) -> DuelError | None:
    """Return the fault if a hand holds one card too often. Most pass on a look at their words."""
    named = set(map(suits, words))
    if "{" in cards or (len(named) == len(words) > 1 and "" not in named):
        return None
    if "".join(words).isalnum() and named == {""} and len(max(words, key=len)) < 3:
        return None
    try:
        check_suits(split_total(cards)[0], decks)
    except DuelError as error:
        return error
    return None


def _name(spellings: dict[str, str], cell: str) -> str:
    """Return the player's name as it was first written, whatever its case here."""
    name = tidied(unicodedata.normalize("NFC", cell))
    name = "".join(letter for letter in name if unicodedata.category(letter) not in ("Cc", "Cs"))
    return spellings.setdefault(plain(name).casefold(), name)


def _by_player(
    hands: list[LikeHands], holders: list[_Holder], referee: Referee, remarks: Remarks
) -> dict[str, Counter[Logged]]:
    players: dict[str, Counter[Logged]] = {}
    for (cards, stated, times, line), (name, seat, seen) in zip(hands, holders, strict=True):
        if name.casefold() in SHOWS_ONE_CARD and _is_one_card(cards, stated, referee.rules):
            remarks.count(f"Left out, as the {name} shows no whole hand", line, times)
            continue
        try:
            total = referee.final_score(cards, stated)
        except DuelError as error:
            remarks.reject(line, error, times)
            continue
        if name not in players:
            players[name] = Counter()
        players[name][Logged(cards or None, total, seat, seen)] += times
    return players


def _is_one_card(cards: Cards, stated: Points | None, rules: Rules) -> bool:
    """Whether a dealer's hand is only the card that is face up, or that card's value."""
    if cards or stated is None:
        return len(cards) < rules.start_cards
    highest = max(*rules.cards, 1 + rules.ace_bonus) * (rules.start_cards > 1)
    return 0 <= stated <= highest
