"""The hands in a table: whose they are, in which columns, and what each row says of them."""

import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from duel.core.errors import quoted
from duel.game.cards import as_points, suited_cards
from duel.game.rules import Rules
from duel.reading.cells import like_a_date, plain, without_decimals
from duel.reading.logs.cells import BLANKS, NUMBERED, Memo, card_count, is_total, without_hidden
from duel.reading.logs.columns import HOUSE, Column, column_named
from duel.reading.logs.grammar import is_marker
from duel.reading.logs.steps import UNREADABLE, Remarks, Step, moves_in, whole_step
from duel.reading.tables.headed import HeadedTable
from duel.reading.tables.sheet import Damaged, column_key
from duel.reading.tables.text import refusal

MAX_CARD_COLUMNS = 200

_SAMPLE = 200  # rows
_FEWEST_IN_A_TALLY = 6  # rows
_HOW_OFTEN = "freq|frequency|times|occurrences|probability|percent(?:age)?"
_OF_A_HAND = ("cards", "start", "card", "total", "drew")
_MARKS = ("outcome", "foul")
_MAIN = ("player", "user", "human", "agent", "my", "you", "your")
_YES = ("true", "yes", "y", "1", "x")
_AVERAGES = ("average", "mean", "avg", "median")


def table_steps(table: HeadedTable, rules: Rules, remarks: Remarks) -> Iterator[Step]:
    """Yield what each row says of each hand in it."""
    layout = _Layout(table, rules)
    hands = [(owner, layout.fields(owner)) for owner in layout.owners]
    hands = [(owner, fields) for owner, fields in hands if fields[1] or fields[2] or fields[5]]
    if not hands:
        header = quoted(", ".join(table.header))
        raise refusal(table.source, f"no column under {header} holds whole hands or their totals")
    layout.check_not_a_tally()
    layout.check_no_draws_unread()
    readers = []
    for owner, fields in hands:
        joined = [(field, places) for field, places in enumerate(fields) if len(places) > 1]
        pick = itemgetter(*(places[0] if places else layout.blank for places in fields))
        marks = layout.marks(owner, fields)
        readers.append((owner if len(hands) > 1 else "", owner in HOUSE, pick, joined, marks))
    if unused := layout.unused():
        listed = ", ".join(quoted(header.strip()) for header in unused[:8])
        remarks.notes.append(f"Columns not used: {listed}{', ...' * (len(unused) > 8)}.")
    for line, cells in table.found.above():
        if layout.holds_a_hand(cells):
            remarks.reject(line, "This row holds a hand, but is above the header. Move it below.")

    unpadded, visible, lower = Memo(_unpadded).__getitem__, Memo(without_hidden), Memo(plain)
    for line, cells in table.rows():
        if cells[0][:1] in "RrGg-=" and is_marker(" ".join(cells)):
            continue
        cells.append("")
        empty = 0
        for owner, house, pick, joined, marks in readers:
            row = pick(cells)
            if row[1] and not (
                owner or house or joined or row[5] or marks or type(cells) is Damaged
            ):
                yield whole_step((line, *row, "", ""))  # nothing to mend
                continue
            row, fault = list(row), ""
            for field, places in joined:
                row[field] = "\n".join([unpadded(cells[at]) for at in places]).strip()
            row[1] = visible[row[1]] if house else row[1]
            row[5] = row[5] and unpadded(row[5])
            for at, words, word in marks:
                if lower[cells[at]] in words:
                    field = 2 if word == "bust" else 6
                    row[field] = f"{row[field]} {word}".strip()
            if isinstance(cells, Damaged):
                row[1], fault = row[1] and f"{row[1]} {UNREADABLE}", cells.cause
            elif joined and "\n\n" in row[1]:
                fault = "There is an empty place between two of these cards."
            elif not row[1] and _sums_up(cells):
                remarks.count("Left out, as a row of averages or sums", line)
                continue
            elif not (row[1] or row[2] or row[5] or row[6] or row[0].strip()):
                empty += 1
                continue
            row[0] = row[0] or owner
            yield whole_step((line, *row, "", fault))
        if empty == len(readers) and layout.holds_a_hand(cells):
            remarks.reject(
                line, "This row's hand is in the wrong column. Move it under its header."
            )


def _sums_up(cells: list[str]) -> bool:
    """Whether a row is labelled as a spreadsheet's footer is."""
    labels = [cell.strip(" :").lower() for cell in cells[:2]]
    return labels[0] in ("total", "totals", "sum") or any(label in _AVERAGES for label in labels)


def _unpadded(cell: str) -> str:
    text = without_decimals(plain(cell))
    return "" if text in BLANKS or text == "0" else text


class _Layout:
    """Which columns give each owner's hand."""

    def __init__(self, table: HeadedTable, rules: Rules) -> None:
        self.table, self.rules, self.blank = table, rules, len(table.header)
        rows = [cells for _, cells in islice(table.rows(), _SAMPLE)]
        self.rows = rows = [cells for cells in rows if not _sums_up(cells)]
        self.samples = [
            [row[at].strip() for row in rows if plain(row[at]) not in BLANKS]
            for at in range(self.blank)
        ]
        named = {at: self._by_values(at) for at in range(self.blank)}
        self.columns = {at: column for at, column in named.items() if column}
        self.used: set[int] = set()
        self.owners = self._owners()

    def _by_values(self, at: int) -> Column | None:
        """Return what the header says, corrected by what stands under it."""
        header, sample = self.table.header[at], self.samples[at]
        column = column_named(header)
        role = column.role if column else ""
        if not sample:
            return column
        if not column or role == "outcome":
            moves = [moves_in(cell) for cell in sample]
            worded = (
                20 * moves.count(None) <= len(moves) and ["hit"] in moves and ["stand"] in moves
            )
            return Column("action", 100) if worded and max(map(len, sample)) > 1 else column
        if role == "action" and not any(map(moves_in, sample)):
            return column._replace(role="unread")
        if role == "drew" and plain(header).endswith("s") and self._counts_cards(sample):
            return None
        headers = set(map(plain, self.table.header))
        if plain(header) in ("player", "opponent") and (
            all(card_count(cell) > 1 and _like_cards(cell) for cell in sample)
            or (plain(header) == "player" and headers & {*HOUSE} and self._only_names_owners())
        ):
            column, role = Column("cards", 0, plain(header)), "cards"
        if plain(header) in HOUSE and not all(map(card_count, sample)) and not is_total(sample[0]):
            return None  # the dealer's name
        if column.owner in HOUSE and role in ("cards", "total") and self._are_upcards(sample):
            return column._replace(role="upcard")
        if role != "cards" or not all(map(is_total, sample)):
            return column
        # Lone numbers count the hands or their cards, or else give their totals.
        counts_up = _counts_up(sample)
        if self.rules.start_cards == 1 and not (counts_up and len(sample) > 2):
            return column
        if counts_up and not column.owner:
            return Column("round", 0)
        totals = "card" not in plain(header)
        return column._replace(role="total" if totals else "count", rank=column.rank + 100)

    def _are_upcards(self, sample: list[str]) -> bool:
        """Whether each cell is one card, where a whole hand has more."""
        highest = max(*self.rules.cards, 1 + self.rules.ace_bonus, *NUMBERED)
        return self.rules.start_cards > 1 and all(
            card_count(cell) == 1 and (as_points(cell) or 0) <= highest
            for cell in map(without_decimals, sample)
        )

    def _only_names_owners(self) -> bool:
        """Whether the header is like "player,dealer", with no word for cards or totals."""
        others = [column_named(cell) for cell in self.table.header if plain(cell) not in HOUSE]
        return not any(column and column.role in _OF_A_HAND for column in others)

    def _counts_cards(self, sample: list[str]) -> bool:
        """Whether a column such as "hits" gives the number of cards, or of draws."""
        if "0" in sample:
            return True
        return any(
            sample == [str(card_count(cell) - dealt) for cell in other]
            for other in self.samples
            for dealt in (0, self.rules.start_cards)
        )

    def _owners(self) -> list[str]:
        """Return whose hands a row holds. Columns that name no owner go with the first."""
        holding = [column for column in self.columns.values() if column.role in _OF_A_HAND]
        sure = [column for column in holding if not column.guessed]
        if len({column.owner for column in holding}) < 2 and not sure:
            return []
        owners = list(dict.fromkeys(column.owner for column in sure or holding))
        main = next((owner for owner in owners if owner in _MAIN), None)
        if "" in owners and (main or any(c.role != "drew" for c in sure if not c.owner)):
            others = [owner for owner in owners if owner not in ("", main)]
            # Beside columns such as "cards", another's hand is only a circumstance.
            numbered = [owner for owner in others if owner not in HOUSE]
            whole = any(c.role in ("cards", "card") for c in sure if not c.owner)
            return [main, *others] if main else [""] if whole or not numbered else others
        return sorted(filter(None, owners), key=lambda owner: owner in HOUSE) or [""]

    def places(self, owner: str, role: str) -> list[int]:
        """Return an owner's columns in one role, the best first."""
        shared = role == "round" or (owner == self.owners[0] and owner not in HOUSE)
        mine = (owner, *(("",) if shared or len(self.owners) == 1 else ()))
        mine += _MAIN if not owner else ()
        found = [at for at, c in self.columns.items() if c.role == role and c.owner in mine]
        return sorted(
            found, key=lambda at: (self.columns[at].owner != owner, self.columns[at].rank)
        )

    def best(self, owner: str, role: str) -> list[int]:
        """Return the one column to use, if there is any."""
        found = self.places(owner, role)
        if len(found) > 1:
            one, other = (plain(self.table.header[at]) for at in found[:2])
            if one == other:
                cause = f"columns {found[0] + 1} and {found[1] + 1} both give {role}"
                raise refusal(self.table.source, f"{cause}. Remove or rename one")
        return found[:1]

    def fields(self, owner: str) -> list[list[int]]:
        """Return the columns for each field of a `Step`, from the player on."""
        roles = ("name", "total", "seat", "seen", "drew", "action", "start", "cards")
        name, total, seat, seen, drew, action, start, whole = (self.best(owner, r) for r in roles)
        singles, hits = self.places(owner, "card"), self.places(owner, "hit")
        if len(singles) + len(hits) > MAX_CARD_COLUMNS:
            cause = f"it has over {MAX_CARD_COLUMNS} columns of cards, the most"
            raise refusal(self.table.source, cause)
        dealt = singles if len(singles) > 1 or not (whole or start) else (whole or start) + singles
        if whole and len(singles) > 1 and self._most_cards(whole[0]) > len(singles) + len(hits):
            dealt = whole
        if not (whole or drew or hits or singles) and total:
            dealt = []  # the deal alone says less than the final total
        if drew and not dealt and not self.places(owner, "round"):
            dealt, drew = drew, []
        if drew and not dealt and self._most_cards(drew[0]) < 2 and (total or owner in HOUSE):
            drew = []  # a face-up card, or draws without their deal
        if not dealt and total and self.places(owner, "unread"):
            header = quoted(self.table.header[self.places(owner, "unread")[0]])
            cause = f"the column {header} has codes or numbers for moves. Write hit and stand"
            raise refusal(self.table.source, cause)
        rounds = self.places(owner, "round")
        fields = [name, dealt + hits, total, seat, seen, drew, action, rounds]
        self.used.update(*fields)
        return fields

    def marks(self, owner: str, fields: list[list[int]]) -> list[tuple[int, tuple[str, ...], str]]:
        """Return each column that may mark a bust, a double or the like, how, and which."""
        found: list[tuple[int, tuple[str, ...], str]] = []
        last_row_only = fields[5] or fields[6]  # there, each row may repeat the hand's result
        for at in self.places(owner, "foul") + self.places(owner, "outcome") * (not last_row_only):
            named = re.search("bust|double|split|surrender", plain(self.table.header[at]))
            alone = len(self.owners) == 1 or self.columns[at].owner  # else, whose bust is it?
            if named:
                found.append((at, _YES, named[0]))
            elif alone:
                found.append((at, ("bust", "busted"), "bust"))
        return found

    def holds_a_hand(self, cells: list[str]) -> bool:
        """Whether a row that is not read as a hand has cards anywhere, or a total in its column."""
        totals = [at for at in self.used if self.columns[at].role == "total" and at < len(cells)]
        filled = sum(bool(cell.strip()) for cell in cells)
        return any(
            _like_cards(cell) and card_count(cell) > 1 and not like_a_date(plain(cell))
            for cell in cells
        ) or any(
            filled >= len(self.used) and is_total(cells[at]) and len(cells[at].strip()) == 2
            for at in totals
        )

    def _most_cards(self, at: int) -> int:
        return max(map(card_count, self.samples[at]), default=0)

    def unused(self) -> list[str]:
        """Return the headers of the columns that hold cards, moves or counts, and were not read."""
        return [
            header
            for at, header in enumerate(self.table.header)
            if at not in self.used and self.samples[at] and self._holds_play(at)
        ]

    def _holds_play(self, at: int) -> bool:
        column, sample = self.columns.get(at), self.samples[at]
        if column and not column.guessed:
            whose = column.role == "total" and column.owner not in self.owners
            return whose or column.role not in ("total", "count", "name", "round", *_MARKS)
        if re.search(rf"card\W?[0-9]|^(?:{_HOW_OFTEN}|counts?)$", plain(self.table.header[at])):
            return True
        return all(map(_like_cards, sample[:20])) or all(
            "hit" in (moves_in(cell) or ()) for cell in sample
        )

    def check_no_draws_unread(self) -> None:
        """Refuse an unknown column with cards for only some hands, as a column of draws has."""
        if any(self.columns[at].role == "total" for at in self.used):
            return  # a total shows whether any card is missing
        held = [at for at in self.used if self.columns[at].role in _OF_A_HAND]
        hands = [r for r in self.rows if type(r) is not Damaged and any(r[at] for at in held)]
        for at, header in enumerate(self.table.header):
            known = at in self.columns and not self.columns[at].guessed
            sample = [row[at].strip() for row in hands if plain(row[at]) not in BLANKS]
            if known or at in self.used or not 0 < len(sample) < len(hands):
                continue
            sure = not header.strip() or any(_like_cards(c) or c in tuple("JQK") for c in sample)
            if sure and all(map(card_count, sample)):
                name = f"the column {quoted(header)}" if header.strip() else f"column {at + 1}"
                raise refusal(
                    self.table.source,
                    f"{name} holds cards that may belong to the hands. If they were drawn, head it "
                    '"hit1", and any next one "hit2"; if not, remove it',
                )

    def check_not_a_tally(self) -> None:
        """Refuse a table that has each hand once, beside how often it came."""
        held = [self.samples[at] for at in sorted(self.used) if self.samples[at]]
        hands = list(zip(*held, strict=False))
        if len(hands) < _FEWEST_IN_A_TALLY or len(set(hands)) < len(hands):
            return
        roles = {self.columns[at].role for at in self.used}
        # Beside cards, a count is more often their total or the running count.
        words = _HOW_OFTEN + "|counts?|n|hands|games" * (roles <= {"total", "name", "seat"})
        for at, (header, sample) in enumerate(zip(self.table.header, self.samples, strict=True)):
            named = at not in self.used and re.fullmatch(words, column_key(header))
            if (
                named
                and len(set(sample)) > 1
                and not (len(set(sample)) == len(sample) and _counts_up(sample))
            ):
                cause = f"the column {quoted(header)} seems to say how often each hand came"
                raise refusal(self.table.source, f"{cause}. Give a row for each hand, without it")


def _like_cards(cell: str) -> bool:
    """Whether a cell can only be cards, unlike a lone number or the name AJ."""
    apart = " " in cell or "," in cell or bool(card_count(cell) and suited_cards(cell))
    return apart and not cell.isalpha() and card_count(cell) > 0


def _counts_up(sample: list[str]) -> bool:
    numbers = list(dict.fromkeys(sample))
    return any(numbers == [str(n + first) for n in range(len(numbers))] for first in (0, 1))
