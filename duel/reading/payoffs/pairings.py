"""Reads payoffs that are listed with a row for each pairing: two strategies, then the gain."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product, takewhile
from typing import Any, NamedTuple

import numpy as np

from duel.core.errors import DuelError, quoted
from duel.reading.cells import plain, without_decimals
from duel.reading.payoffs.block import QUOTE_DECIMALS, SUMMARY_NAMES, NumberBlock, left_out_note
from duel.reading.payoffs.cells import (
    BLANK,
    BothPayoffs,
    PayoffTable,
    check_size,
    constant_sum_notes,
    has_numbers,
    is_number,
    named_grid,
    unguarded,
    value,
)
from duel.reading.payoffs.rows import PayoffRow
from duel.reading.tables.sheet import WHOLE_LINES, Sheet
from duel.reading.tables.text import at_line, refusal

_WIDEST = 30  # a wider table is no list
_BEYOND_CHANCE = 9  # pairings, all there, that no plain table has in its first two columns
_KINDS = {  # what a column holds, by any word of its heading; the first that fits
    "extra": "std|stderr|stdev|se|sem|sd|err|error|deviation|var|variance|ci|lower|upper|margin"
    "|seed|time|seconds|date|notes?|comments?|remarks?",
    "cost": "costs?|pays|regret|penalty",
    "gain": "payoffs?|pay|payouts?|gains?|edge|utility|util|u|rewards?|profit",
    "strategy": "strateg(y|ies)|strat|plan|limit|threshold|stand|stands|stop|move|action|choice"
    "|policy|option|tactic|bot|agent",
    "result": "net|ev|value|mean|avg|average|expected|scores?|result|outcome|returns?|winnings"
    "|advantage|points",
    "wins": "wins?|won|winrate",
    "losses": "loss|losses|lost|lose",
    "hands": "hands|games|rounds|trials|n|samples|deals",
    "count": "draws?|ties?|push|pushes|busts?|count",
}
_SIDES = (  # in the order of play
    "0",
    "1|a|i|x|one|rows?|first|me|my|mine|own|our|you|your|hero|home",
    "2|b|j|ii|y|two|cols?|columns?|second|opp|opponent|other|their|theirs|them|against|vs|versus"
    "|villain|rival|enemy|away|dealer",
)
_FIGURES = set(_KINDS) - {"strategy"}
_SERIAL_TITLE = re.compile(r"|#|no\.?|id|index|unnamed: 0|(pairing|pair|match|matchup|run)( id)?")
_VERSUS = re.compile(r"(.+?) (?:vs?\.?|versus|against) (.+)", re.IGNORECASE)
_HOW_TO_HEAD = 'the header "first,second,payoff"'


class _Heading(NamedTuple):
    words: frozenset[str]
    kind: str  # one of _KINDS, or ""
    side: int | None  # its place in _SIDES

    @property
    def names_a_player(self) -> bool:
        said = self.kind or self.side is not None or "player" in self.words
        return bool(said) and self.kind not in _FIGURES


class _Listing(NamedTuple):
    """Rows of one width, of which two columns name the players' strategies."""

    header: PayoffRow | None
    body: list[PayoffRow]
    left_out: list[PayoffRow]  # titles and notes
    places: list[int]  # where each column is in the sheet
    keys: tuple[int, int] = (0, 1)  # the first player's column, and the second's
    evidence: str = ""  # "named" by its header or its words, "pattern", or only "doubtful"

    @property
    def titles(self) -> list[str]:
        return self.header.cells if self.header else [""] * len(self.places)

    def column(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self.body]

    def name(self, at: int) -> str:
        return quoted(self.titles[at]) if self.titles[at] else str(self.places[at] + 1)


def holds_pairings(rows: list[PayoffRow]) -> bool:
    return _find_listing(rows) is not None


def read_pairings(
    sheet: Sheet, rows: list[PayoffRow], notes: list[str], hands: int | None = None
) -> PayoffTable | None:
    """Return the table that these rows list, or None if they are no list of pairings.

    With `hands`, it is a simulation of so many a pairing, and None stands for a missing pairing.
    """
    if not (listing := _find_listing(rows)):
        return None
    source, keys = sheet.source, listing.keys
    sides = f"columns {listing.name(keys[0])} and {listing.name(keys[1])}"
    if_plain = 'If it is a plain table, name its rows and columns, with "name" at the top left.'
    if listing.evidence == "doubtful":
        message = f"Do {sides} name strategies, with a row for each pairing? If so, use"
        raise at_line(source, listing.body[0].line, f"{message} {_HOW_TO_HEAD}. {if_plain}")
    _check_rows(sheet, listing, hands)
    mine, theirs = _gain_columns(source, listing)
    gains = [at for at in (mine, theirs) if at is not None]
    notes = [
        *notes,
        f"Each row was read as a pairing, of the strategies in {sides}."
        + f" {if_plain}" * (listing.evidence == "pattern"),
        *map(left_out_note, listing.left_out),
    ]
    if unused := [at for at in range(len(listing.places)) if at not in (*keys, *gains)]:
        notes.append(f"These columns were left out: {', '.join(map(listing.name, unused))}.")
    pairs = list(zip(*(map(_label, listing.column(at)) for at in keys), strict=True))
    pairs = _spelt_alike(pairs)
    cells = _payoffs(sheet, listing, pairs, gains, blanks=hands is not None)
    if len(gains) == 2:
        notes += constant_sum_notes(source, cells)
    elif mine is None:
        cells = [cell._replace(first=-cell.first) for cell in cells]
        notes.append(f"Column {listing.name(gains[0])} is the second player's, so it was negated.")
    return _as_table(source, pairs, cells, notes, blanks=hands is not None)


def pairings_in_memory(given: Any, hands: int | None = None) -> PayoffTable | None:
    """Return the table that a data frame, a list of records or a mapping of pairs lists, if any.

    Lists of nothing but numbers are a plain table, as are frames with numbers for names.
    """
    if getattr(getattr(given, "index", None), "nlevels", 1) == 2:
        given = given.reset_index()
    if hasattr(given, "columns") and len(getattr(given, "shape", ())) == 2:
        if given.shape[1] > _WIDEST or not hasattr(given, "index"):
            return None
        names, records = list(given.columns), np.array(given, dtype=object).tolist()
        unnamed = names == list(range(len(names)))
        if any(isinstance(name, str) for name in given.index):
            return None
        if not unnamed and all(is_number(str(name)) for name in names):
            return None
        records = records if unnamed else [names, *records]
    elif isinstance(given, Mapping) and all(isinstance(key, tuple) for key in given):
        records = [["first", "second", "payoff"], *([*key, gain] for key, gain in given.items())]
    elif not isinstance(given, list | tuple) or not given:
        return None
    elif all(isinstance(record, Mapping) for record in given):
        names = list(dict.fromkeys(name for record in given for name in record))
        records = [names, *([record.get(name) for name in names] for record in given)]
    elif all(isinstance(record, list | tuple) for record in given) and any(
        isinstance(cell, str) and not is_number(cell) for record in given for cell in record
    ):
        records = list(given)
    else:
        return None
    rows = [PayoffRow(line, list(map(str, row))) for line, row in enumerate(records, 1) if row]
    return read_pairings(Sheet("the table", lambda: iter(rows), ","), rows, [], hands)


@lru_cache(1024)
def _heading(title: str) -> _Heading:
    spaced = plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", title[:100]))
    words = re.findall(r"[^\W\d_]+|[0-9]+", re.sub(r"\bper\b.*", "", spaced))
    kinds = (k for k, pattern in _KINDS.items() if any(re.fullmatch(pattern, w) for w in words))
    kind = next(kinds, "")
    if kind in _FIGURES:  # "gain against b" is not b's
        words = list(takewhile(lambda word: word not in ("vs", "versus", "against"), words))
    sides = (at for word in words for at, side in enumerate(_SIDES) if re.fullmatch(side, word))
    return _Heading(frozenset(words), kind, next(sides, None))


def _label(cell: str) -> str:
    return without_decimals(unguarded(cell).removesuffix(":").strip("*"))


def _spelt_alike(pairs: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Return "Up" and "up" as one name, unless both meet the same opponent."""
    sides = []
    for side in zip(*pairs, strict=True):
        first: dict[str, str] = {}
        spelling = {name: first.setdefault(plain(name), name) for name in dict.fromkeys(side)}
        sides.append([spelling[name] for name in side])
    merged: list[tuple[str, ...]] = list(zip(*sides, strict=True))
    return merged if len(set(merged)) == len(set(pairs)) else pairs


def _find_listing(rows: list[PayoffRow]) -> _Listing | None:
    """Return the rows as a listing, if two of their columns pair off strategies."""
    if not (listing := _framed(rows)):
        return None
    headings = list(map(_heading, listing.titles))
    labels = [list(map(_label, listing.column(at))) for at in range(len(headings))]
    free = [at for at, heading in enumerate(headings) if heading.kind not in _FIGURES]
    headed = [at for at in free if headings[at].names_a_player]
    # One letter says little: a, b and u name the columns of plain tables too.
    worded = [at for at, title in enumerate(listing.titles) if len(title) > 1]
    has_gain = any(headings[at].kind in ("gain", "result", "wins") for at in worded)
    has_payoff = any(headings[at].words & {"payoff", "payoffs", "utility", "gain"} for at in worded)
    names_rows = len(set(labels[0])) == len(labels[0]) and free[:1] == [0]
    if names_rows and _is_serial(listing):
        free, names_rows = free[1:], False
    in_words = [at for at in free if not has_numbers(labels[at])]
    candidates = [
        keys
        for keys in combinations(free, 2)
        if keys == tuple(free[:2]) or all(at in headed or at in in_words for at in keys)
    ]
    crossed = [
        keys
        for keys in candidates
        if any(
            _crossing(*(list(map(spelt, labels[at])) for at in keys)) for spelt in (str, str.lower)
        )
    ]
    if crossed and not (names_rows and listing.header):
        keys = max(crossed, key=lambda keys: sum(at in headed for at in keys))
    elif has_gain and len(headed) == 2 and (has_payoff or set(headed) <= set(worded)):
        keys = (headed[0], headed[1])
        if names_rows and 0 not in keys:
            return None
    elif has_payoff and len(free) == 2 and not names_rows:
        keys = (free[0], free[1])
    else:
        return None
    first, second = (labels[at] for at in keys)
    by_header = has_gain or all(
        at in headed and (headings[at].kind or len(listing.titles[at]) > 2) for at in keys
    )
    rest = labels[keys[1] + 1 :]
    if by_header or listing.evidence or any(at in in_words for at in keys):
        evidence = "named"
    elif not _like_numbered(first, second, rest):
        return None
    else:
        count = len(set(first)) * len(set(second))
        complete = len(set(zip(first, second, strict=True))) == count == len(first)
        sure = complete and (count >= _BEYOND_CHANCE or _are_opposite(rest))
        evidence = "pattern" if sure else "doubtful"
    one, other = (headings[at].side for at in keys)
    swapped = (1 if one is None else one) > (1 if other is None else other) and one is not None
    return listing._replace(keys=keys[::-1] if swapped else keys, evidence=evidence)


def _framed(rows: list[PayoffRow]) -> _Listing | None:
    """Return the header and the body, without margins, titles and notes. Short rows are padded."""
    if not rows or max(len(row.cells) for row in rows[len(rows) // 2 :]) > _WIDEST * 2:
        return None
    margin = Counter(
        next((at for at, cell in enumerate(row.cells) if cell), 0) for row in rows
    ).most_common(1)[0][0]
    rows = [PayoffRow(line, cells[margin:] or cells) for line, cells in rows]
    rows, shift = _without_versus(rows)
    lengths = Counter(len(cells) for _, cells in rows if len(cells) > 2 and has_numbers(cells))
    if not lengths or (width := lengths.most_common(1)[0][0]) > _WIDEST:
        return None
    full = [at for at, row in enumerate(rows) if len(row.cells) >= width and has_numbers(row.cells)]
    seen = {(at, rows[row].cells[at]) for row in full for at in (0, 1)}

    def is_pairing(row: PayoffRow) -> bool:
        return len(row.cells) > 1 and not seen.isdisjoint(enumerate(row.cells[:2]))

    # A title with a number in it may come before the header.
    above = range(full[min(1, len(full) - 1)])
    tops = [at for at in above if len(rows[at].cells) >= width - 1 and not is_pairing(rows[at])]
    tops = [at for at in tops if not has_numbers(rows[at].cells)]
    start = tops[-1] + 1 if tops else next(at for at, row in enumerate(rows) if is_pairing(row))
    # Under the header may come a line of units.
    top = max(tops[::-1], key=lambda at: _known_titles(rows[at], width), default=None)
    header, end = None if top is None else rows[top], len(rows)
    while end > start + 1 and _is_note(rows[end - 1], width, is_pairing(rows[end - 1])):
        end -= 1
    body = [row for row in rows[start:end] if not header or row.cells != header.cells]
    if (
        header
        and len(header.cells) < width
        and _are_distinct_integers([row.cells[0] for row in body])
    ):
        header = PayoffRow(
            header.line, ["", *header.cells]
        )  # as pandas and R print their row numbers
    width = len(header.cells) if header else width
    titles = [row for at, row in enumerate(rows[:start]) if at != top and any(row.cells[1:])]
    body = [PayoffRow(line, cells + [""] * (width - len(cells))) for line, cells in body]
    places = [margin + at + shift * (at > 0) for at in range(width)]
    listing = _Listing(header, body, titles + rows[end:], places, evidence="named" * bool(shift))
    return listing if body and width > 2 else None


def _known_titles(row: PayoffRow, width: int) -> bool:
    """Whether most of a row's cells are headings that are known, and it could be the header."""
    known = sum(bool(each.kind or each.side is not None) for each in map(_heading, row.cells))
    return 2 * known > width >= len(row.cells)


def _without_versus(rows: list[PayoffRow]) -> tuple[list[PayoffRow], int]:
    """Return "17 vs 18" as two cells, and how far that moves the later ones to the left."""
    middle = rows[len(rows) // 2].cells
    spread = (
        len(middle) > 3 and bool(_VERSUS.fullmatch(" ".join(middle[:3]))) and " " not in middle[0]
    )
    if not spread and not (len(middle) in (2, 3) and _VERSUS.fullmatch(middle[0])):
        return rows, 0
    taken, opened = 3 if spread else 1, []
    for line, cells in rows:
        both = _VERSUS.fullmatch(" ".join(cells[:taken]))
        is_header = not spread and len(cells) > 1 and not has_numbers(cells)
        names = both.groups() if both else ("first", "second") if is_header else cells[:taken]
        opened.append(PayoffRow(line, [*names, *cells[taken:]]))
    return opened, taken - 2


def _is_note(row: PayoffRow, width: int, is_pairing: bool) -> bool:
    """Whether a row at the end is a remark or a line of totals."""
    first, *rest = row.cells
    if plain(first) in SUMMARY_NAMES and not any(rest[:1]):
        return True
    return not is_pairing and not is_number(first) and (len(row.cells) < width or first[-1:] == ":")


def _are_distinct_integers(cells: Sequence[str]) -> bool:
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)


def _is_serial(listing: _Listing) -> bool:
    """Whether the first column only numbers the rows, or is headed as their identifier."""
    title = plain(listing.titles[0])
    titled = bool(listing.header and _SERIAL_TITLE.fullmatch(title))
    return titled and (bool(title) or _are_distinct_integers(listing.column(0)))


def _crossing(first: list[str], second: list[str]) -> bool:
    """Whether two columns run through the pairs of two sets of names, or a good part of them."""
    pairs, rows, columns = set(zip(first, second, strict=True)), set(first), set(second)
    if any(label.startswith(("-", "−", "(")) and is_number(label) for label in rows | columns):
        return False
    sizes = len(rows), len(columns)
    return min(sizes) > 1 and max(sizes) < len(pairs) >= len(rows) * len(columns) / 2


def _like_numbered(first: list[str], second: list[str], rest: list[list[str]]) -> bool:
    """Whether crossing columns of numbers stand out from the rest, as payoffs seldom do."""
    numbers = [[value(cell) or Fraction() for cell in side] for side in (first, second)]
    pairs = list(zip(*numbers, strict=True))
    times, (rows, columns) = Counter(pairs), map(set, numbers)
    names, complete = sorted(rows | columns), len(times) == len(rows) * len(columns)
    if len(rest) > max(4, len(pairs) - 3):
        return False
    in_order = pairs in (sorted(pairs), sorted(pairs, key=lambda pair: pair[::-1]))
    unlike = not {cell for column in rest for cell in column} <= {*first, *second}
    if complete and len(set(times.values())) == 1:
        return in_order or unlike or len(times) >= _BEYOND_CHANCE
    one_set = rows == columns or names[-1] - names[0] == len(names) - 1
    orderly = in_order or (len(rest) < 3 and (complete or len(times) > 4))
    stands_out = (orderly and unlike) or len(times) > _BEYOND_CHANCE
    return one_set and stands_out and 4 * len(times) >= 3 * len(pairs)


def _are_opposite(columns: list[list[str]]) -> bool:
    """Whether these are two columns of numbers, not all 0, that always add up to 0."""
    if len(columns) != 2 or not any(map(value, columns[0])):
        return False
    cells = zip(*(map(value, column) for column in columns), strict=True)
    return all(mine is not None and theirs == -mine for mine, theirs in cells)


def _check_rows(sheet: Sheet, listing: _Listing, hands: int | None) -> None:
    """Refuse a row that is too long, lacks a strategy, or was dealt for some other length."""
    width, headings = len(listing.places), list(map(_heading, listing.titles))
    source, spaced = sheet.source, sheet.separator == WHOLE_LINES
    counts = [at for at, heading in enumerate(headings) if hands and heading.kind == "hands"]
    ends_in_notes = plain(listing.titles[-1]).startswith(("note", "comment", "remark"))
    if listing.header and spaced and not any(listing.column(width - 1)):
        message = (
            "The header has more words than the rows have cells. Write each title as one word."
        )
        raise at_line(source, listing.header.line, message)
    for line, cells in listing.body:
        if len(cells) > width and not (ends_in_notes and not is_number(cells[width - 1])):
            message = f"This row has {len(cells)} cells, not {width}. {QUOTE_DECIMALS}"
            raise at_line(source, line, message)
        if not all(cells[at] for at in listing.keys):
            raise at_line(source, line, "This row does not name both strategies.")
        for at in counts[:1]:
            dealt = value(re.sub("[,. ](?=[0-9]{3}(?![0-9]))", "", cells[at]))
            if hands and dealt and abs(dealt - hands) > hands / 100:
                message = f"This pairing has {cells[at]} hands, but {hands:,} were given for each."
                raise at_line(source, line, message)


def _gain_columns(source: str, listing: _Listing) -> tuple[int | None, int | None]:
    """Return the columns of the first player's gains and of the second's. One may be None."""
    headings = list(map(_heading, listing.titles))
    rest = [
        at
        for at, title in enumerate(listing.titles)
        if at not in listing.keys
        and not (at == 0 and _is_serial(listing))
        and (has_numbers(listing.column(at)) or (title and headings[at].kind == "gain"))
    ]
    owners = {at: _owner(headings[at], [headings[key] for key in listing.keys]) for at in rest}
    by_kind = {kind: [at for at in rest if headings[at].kind == kind] for kind in ("", *_KINDS)}
    # Wins tell the gain only where no losses or draws are counted beside them.
    wins = [] if by_kind["losses"] or by_kind["count"] else by_kind["wins"]
    found = by_kind["gain"] or by_kind["result"] or by_kind[""] or wins
    if len(found) == 1:  # the other player's may be headed by no more than a name
        found += [at for at in by_kind[""] if owners[at] not in (None, owners[found[0]] or 0)]
    said = [owners[at] for at in found]
    if len(found) == 1:
        return (None, found[0]) if said == [1] else (found[0], None)
    if len(found) == 2 and (said[0] != said[1] or said == [None, None]):
        mine, theirs = found[::-1] if said[0] == 1 or said[1] == 0 else found
        if said != [None, None] or _have_one_sum(listing.column(mine), listing.column(theirs)):
            return mine, theirs
    line, names = (listing.header or listing.body[0]).line, " and ".join(map(listing.name, found))
    cause = "No column holds the first player's gains."
    if len(found) > 1:
        cause = f"Which of columns {names} is the first player's gain?"
        cause += " If they are both players', the game is not zero-sum." * (len(found) == 2)
    raise at_line(source, line, f'{cause} Head just one "payoff", as in {_HOW_TO_HEAD}.')


def _owner(gain: _Heading, keys: list[_Heading]) -> int | None:
    """Return whose gains a heading says that a column holds: 0 or 1, or None if it does not say."""
    if gain.side is not None:
        sides = [key.side for key in keys]
        if sides.count(gain.side) == 1:
            return sides.index(gain.side)
        return int(gain.side == len(_SIDES) - 1)
    own = [bool(gain.words & (key.words - other.words)) for key, other in (keys, keys[::-1])]
    return own.index(True) if sum(own) == 1 else None


def _have_one_sum(first: list[str], second: list[str]) -> bool:
    cells = zip(map(value, first), map(value, second), strict=True)
    return (
        len({mine + theirs for mine, theirs in cells if mine is not None and theirs is not None})
        == 1
    )


def _payoffs(
    sheet: Sheet, listing: _Listing, pairs: list[tuple[str, ...]], gains: list[int], blanks: bool
) -> list[BothPayoffs]:
    """Return each row's payoffs. With only one column of gains, it stands for both."""
    kept = [
        (pair, PayoffRow(line, [cells[at] for at in gains]))
        for pair, (line, cells) in zip(pairs, listing.body, strict=True)
        if not (blanks and BLANK.fullmatch(plain(cells[gains[0]])))
    ]
    block = NumberBlock(sheet, None, [row for _, row in kept], [listing.places[at] for at in gains])
    if not kept:
        raise refusal(sheet.source, "it has no payoffs")
    for line, cells in block.body:
        for at, cell in enumerate(cells):
            block.check_date(line, at, cell)
    return [
        BothPayoffs(row.line, pair[0], pair[1], numbers[0], numbers[-1])
        for (pair, row), numbers in zip(kept, block.numbers(), strict=True)
    ]


def _as_table(
    source: str,
    pairs: list[tuple[str, ...]],
    cells: list[BothPayoffs],
    notes: list[str],
    blanks: bool,
) -> PayoffTable:
    """Names that are numbers go in rising order, and others in the order in which they come."""
    names = list(dict.fromkeys(name for side in zip(*pairs, strict=True) for name in side))
    if all(map(is_number, names)):
        names.sort(key=lambda name: value(name) or 0)
    rows, columns = (
        [name for name in names if name in side] for side in map(set, zip(*pairs, strict=True))
    )
    try:
        check_size(len(rows), len(columns))
    except DuelError as error:
        raise at_line(source, None, error) from None
    found: dict[tuple[str, str], BothPayoffs] = {}
    for cell in cells:
        earlier = found.setdefault((cell.row, cell.column), cell)
        if earlier.first != cell.first:
            raise at_line(
                source,
                cell.line,
                f"Line {earlier.line} gives another payoff for {quoted(cell.row)} against "
                f"{quoted(cell.column)}. Keep one row for each pairing.",
            )
    if len(found) < len(cells):
        notes.append("Rows that repeat a pairing and its payoff were counted once.")
    missing = [pair for pair in product(rows, columns) if pair not in found]
    if missing and not blanks:
        # A mistyped name leaves the most gaps, so point at the name that has the fewest rows.
        times = [Counter(side) for side in zip(*found, strict=True)]
        rare = min(cells, key=lambda cell: times[0][cell.row] * times[1][cell.column])
        row, column = next(
            (p for p in missing if rare.row == p[0] or rare.column == p[1]), missing[0]
        )
        more = f", nor for {len(missing) - 1:,} more" * (len(missing) > 1)
        message = f"There is no row for {quoted(row)} against {quoted(column)}{more}."
        raise at_line(source, rare.line, f"{message} Every pairing needs a payoff.")
    table = [[found[r, c].first if (r, c) in found else None for c in columns] for r in rows]
    return PayoffTable(named_grid(np.array(table, dtype=object), rows, columns), tuple(notes))
