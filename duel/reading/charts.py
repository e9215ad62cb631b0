"""Reads a chart file: on this hand, having seen this, stand with this chance."""

import re
from collections.abc import Iterable
from functools import cache, partial

from duel.core.errors import DuelError, quoted
from duel.core.numbers import local_number
from duel.game.cards import (
    POINTS,
    Cards,
    Points,
    card_value,
    check_halves,
    check_held,
    points_of,
    ranks,
)
from duel.game.charts import Chart, Row, Totals
from duel.game.hands import BUST, NOTHING, Seen, parse_seen
from duel.game.rules import ORDINALS, Rules, Seat
from duel.reading.cells import parse_seat, plain, plain_points
from duel.reading.tables.headed import HeadedTable, find_table
from duel.reading.tables.search import read_file
from duel.reading.tables.text import FilePath, at_line, refusal

MAX_CHART_BYTES = 50_000_000

_COLUMNS = {
    "hand": ("hands", "holding"),
    "stand": ("stands", "stand chance", "chance of standing", "p stand", "action", "decision"),
    "seen": ("sees", "sight"),
    "seat": (),
}
_ACTIONS = {"stand": 1, "s": 1, "stay": 1, "stick": 1, "hit": 0, "h": 0, "draw": 0, "twist": 0}
_WORDS = {**_ACTIONS, "true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}
_TOTALS = re.compile(
    rf"(?P<kind>hard|soft)[ _-]?(?P<low>{POINTS})"
    rf"(?: ?(?:\.\.\.?|-|to) ?(?P<high>{POINTS})| ?(?P<up>\+|or more))?"
    r"(?: with (?P<size>[0-9]{1,5}) cards?)?(?: (?:with|and) (?P<aces>[0-9]{1,5}) high aces?)?"
)
_SHORT = re.compile(
    r"(?P<before>[hs])[ _-]?(?P<totals>[0-9].*)|(?P<total>[0-9][0-9.+-]*) ?(?P<after>hard|soft|h|s)"
)
_BARE = re.compile(rf"({POINTS})(?:\+| ?(\.\.|-|to) ?({POINTS}))?")
_CONDITION = re.compile(
    f"(?P<seat>{'|'.join(ORDINALS)})"
    rf"|(?P<seen>(no )?bust|total {POINTS}|[0-9]+ cards|cards [0-9].*)"
)
_HAND_FORMS = '"hard 16", "soft 13..17", "hard 17+", "any" or cards such as "A 2 5"'


def read_chart(path: FilePath, rules: Rules, seat: Seat) -> Chart:
    """Return the chart for one seat. The rows for the other seats are checked too."""
    table = find_table(read_file(path, MAX_CHART_BYTES), _COLUMNS, [("hand", "stand")])
    _check_decimal_commas(table)
    _check_other_columns(table)
    hand_of, seen_of = cache(partial(_hand, rules)), cache(partial(_seen, rules))
    chance_of = cache(
        _chance if "stand" in plain(table.header[table.columns["stand"]]) else _action
    )
    rows: dict[Seat, list[Row]] = {each: [] for each in range(rules.players)}
    for line, cells in table.rows():
        cell = {name: cells[place] for name, place in table.columns.items()}
        try:
            hand, chance = hand_of(cell["hand"]), chance_of(cell["stand"])
            row = Row(hand, chance, seen_of(cell.get("seen", "")), line)
            # In a game of turns the first seat sees as much as the second.
            seen = NOTHING if rules.in_turns else row.seen
            only = parse_seat(cell.get("seat", ""), seen, rules.players)
            for each in rows if only is None else (only,):
                rows[each].append(row)
        except DuelError as error:
            raise at_line(table.source, line, error) from None
    for each in rows:
        _check_agreement(table.source, rows[each], rules)
    if not rows[seat]:
        which = f"for the {ORDINALS[seat]} seat" if any(rows.values()) else "under its header"
        raise refusal(table.source, f"the chart has no rows {which}")
    return Chart(rows[seat], has_seen="seen" in table.columns, source=table.source)


def _hand(rules: Rules, cell: str) -> Totals | Cards:
    text = plain_points(cell)
    if text in ("any", "*"):
        return Totals(None, 0, rules.highest)
    if written := _TOTALS.fullmatch(_in_full(text, rules)):
        return _totals(written, rules)
    if not text:
        raise DuelError(f"The hand is missing. Write {_HAND_FORMS}.")
    if (bare := _BARE.fullmatch(text)) and not _means_cards(bare, rules):
        total = text if bare[2] or "+" in text else points_of(bare[1])
        raise DuelError(
            f'{quoted(text)} needs its kind: write "hard {total}" or "soft {total}". Exact cards '
            'have spaces between them, as in "10 6".'
        )
    check_halves(text, rules.cards)
    try:
        held = ranks(str(points_of(bare[1])) if bare and not bare[2] else text)
    except DuelError:
        raise DuelError(f"Cannot read the hand {quoted(text)}. Write {_HAND_FORMS}.") from None
    cards = tuple(sorted(card_value(rank, rules.cards) for rank in held))
    if len(cards) < rules.start_cards:
        raise DuelError(
            f"{quoted(text)} is too few cards: a hand starts with {rules.start_cards}. Write "
            f"{_HAND_FORMS}."
        )
    if not rules.infinite:
        check_held(cards, rules.full_shoe)  # a row for cards that are removed does no harm
    _check_unbusted(text, sum(cards), rules)
    return cards


def _in_full(text: str, rules: Rules) -> str:
    """Return "soft 18" for s18 or 18s. Where a hand may be one card, 7s is a 7 of spades."""
    short = _SHORT.fullmatch(text)
    if not short or (rules.start_cards == 1 and re.fullmatch("[hs]?([0-9]|10)[hs]?", text)):
        return text
    kind = "soft" if "s" in (short["before"] or short["after"]) else "hard"
    return f"{kind} {short['totals'] or short['total']}"


def _means_cards(bare: re.Match[str], rules: Rules) -> bool:
    """10-6 is two cards, but 4-10 may be a range. One number is a card only if one is dealt."""
    if bare[2]:
        return bare[2] == "-" and points_of(bare[1]) >= points_of(bare[3])
    return rules.start_cards == 1 and points_of(bare[1]) in rules.cards and "+" not in bare[0]


def _totals(written: re.Match[str], rules: Rules) -> Totals:
    low, soft = points_of(written["low"]), written["kind"] == "soft"
    high = max(low, rules.highest) if written["up"] else points_of(written["high"] or low)
    if low > high:
        raise DuelError(f"The range {quoted(written[0])} runs backwards.")
    _check_unbusted(written[0], high, rules)
    if low % rules.step or high % rules.step:
        raise DuelError(f"{quoted(written[0])} has a half, and every total in this game is whole.")
    size, aces = (int(written[part]) if written[part] else None for part in ("size", "aces"))
    if size is not None and size < rules.start_cards:
        raise DuelError(
            f"{quoted(written[0])} is too few cards: a hand starts with {rules.start_cards}."
        )
    if aces is not None and soft != (aces > 0):
        raise DuelError(f"{quoted(written[0])} cannot be: a hand is soft if it has a high ace.")
    return Totals(soft, low, high, size, aces)


def _check_unbusted(text: str, total: Points, rules: Rules) -> None:
    if total > rules.highest:
        if rules.target == "none":
            raise DuelError(f"{quoted(text)} is past {rules.highest}, the most that a hand holds.")
        raise DuelError(
            f"{quoted(text)} is past the target, {rules.highest}: a busted hand has no choice."
        )


def _chance(cell: str) -> float:
    text = plain(cell)
    chance = _WORDS[text] if text in _WORDS else local_number(text, most=1)
    if chance is None:
        cause = f"Cannot read {quoted(cell.strip())} as" if text else "The row does not give"
        raise DuelError(f"{cause} a chance of standing. Write hit, stand or a number from 0 to 1.")
    if not 0 <= chance <= 1:
        hint = f" For per cent, write {text}%." if 1 < chance <= 100 and "%" not in text else ""
        raise DuelError(f"The chance {quoted(text)} is outside 0 to 1.{hint}")
    return float(chance)


def _action(cell: str) -> float:
    """Return 1 for stand and 0 for hit. Under "action", a 1 or a "yes" could mean either."""
    if plain(cell) not in _ACTIONS:
        raise DuelError(
            f"The action {quoted(cell.strip())} is not hit or stand. For chances of standing, name "
            'the column "stand".'
        )
    return float(_ACTIONS[plain(cell)])


def _seen(rules: Rules, cell: str) -> Seen:
    seen = parse_seen(plain_points(cell), rules)
    return BUST if seen.bust else seen


def _check_other_columns(table: HeadedTable) -> None:
    """Refuse a sight or a seat under an unknown name, or its row would hold for every case."""
    others = [at for at in range(len(table.header)) if at not in table.columns.values()]
    for line, cells in table.rows() if others else ():
        for at in others:
            if found := _CONDITION.fullmatch(plain(cells[at])):
                raise at_line(
                    table.source,
                    line,
                    f"{quoted(cells[at].strip())} is under {quoted(table.header[at].strip())}, "
                    f'which is not read. Name that column "{found.lastgroup}", or remove it.',
                )


def _check_decimal_commas(table: HeadedTable) -> None:
    """In a row that leaves out its notes, the 5 of an unquoted 0,5 would pass for one."""
    stand = table.columns["stand"]
    if table.separator != "," or stand + 1 in (len(table.header), *table.columns.values()):
        return
    pairs = [(line, cells[stand].strip(), cells[stand + 1].strip()) for line, cells in table.rows()]
    if all(re.search("[0-9]", after) for _, _, after in pairs):
        return  # a column of numbers
    for line, chance, after in pairs:
        if chance == "0" and re.fullmatch("0*[1-9][0-9]*", after):
            message = f"Is the chance 0,{after}? Write 0.{after} if so, and hit if not."
            raise at_line(table.source, line, message)


def _check_agreement(source: str, rows: Iterable[Row], rules: Rules) -> None:
    """Refuse two rows that disagree on some hand, where neither is the more exact."""
    rivals: dict[object, list[tuple[Points, int, Points, Row]]] = {}
    for row in rows:
        hand, low, high = row.hand, 0.0, 0.0
        if isinstance(hand, Totals):
            hand, low, high = hand._replace(low=0, high=0), hand.low, hand.high
        rivals.setdefault((row.seen, type(hand), hand), []).append((low, row.line, high, row))
    for spans in rivals.values():
        reach, widest = -1.0, spans[0][-1]
        for low, _, high, row in sorted(spans):
            if low <= reach and row.stand != widest.stand:
                earlier, later = sorted((widest, row), key=lambda rival: rival.line)
                raise _contradiction(source, earlier, later, rules)
            if high > reach:
                reach, widest = high, row


def _contradiction(source: str, earlier: Row, later: Row, rules: Rules) -> DuelError:
    def said(row: Row) -> str:
        action = {0.0: "hit", 1.0: "stand"}.get(row.stand, f"stand with chance {row.stand}")
        return f"{action} on {row.hand_text(rules.ace_bonus > 0)}"

    note = " All busts that are shown count as one sight." if later.seen == BUST else ""
    message = f"This row ({said(later)}) contradicts line {earlier.line} ({said(earlier)}).{note}"
    return at_line(source, later.line, message)
