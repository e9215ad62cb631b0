"""Reads a casino strategy chart from a file, and fills in the rows that charts leave out."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import partial
from itertools import groupby, islice

import numpy as np

from duel.casino.charts import CODES, PAIR_ROWS, ROWS, TOTAL_ROWS, WrittenChart, with_plain_pairs
from duel.casino.reading.cells import (
    AS_TOTAL,
    MANY,
    SPLITS,
    ChartLine,
    code_of,
    is_over,
    rows_named,
    section_name,
    stated_kind,
    tidy,
    unreadable_hand,
    without_kind,
)
from duel.casino.reading.grids import grid_lines, header_columns, tidy_rows, upright
from duel.casino.reading.lists import is_list_header, json_chart, listed_lines
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.core.errors import DuelError, quoted
from duel.reading.tables.records import is_json, json_errors, json_tree
from duel.reading.tables.search import FITS, File, FoundTable, Shape, Shapes, opened, read
from duel.reading.tables.sheet import HEADER_WITHIN, Sheet
from duel.reading.tables.text import FilePath, Text, at_line, refusal

MAX_CHART_BYTES = 2_000_000


_Written = tuple[list[ChartLine], list[str]]  # and notes on what was left out or assumed


def _nested_json(rules: Rules, text: Text) -> _Written | None:
    """Return the lines of a chart whose hands and upcards are keys in JSON."""
    if not is_json(text):
        return None
    with json_errors(text.source):
        lines, unused, assumed = json_chart(text.source, json_tree(text), rules)
    if assumed:
        _check_order(text.source, lines, rules)
    names = column_names(rules)
    order = f"The chart names no upcards: its lists are read as {names[0]} to {names[-1]}."
    return (lines, [order] * assumed + _unused_note(unused)) if lines else None


class _GridOrList(Shape[_Written]):
    """A grid of actions, or a row for each cell. Each section may have a sheet of its own."""

    def __init__(self, rules: Rules) -> None:
        self.rules, names = rules, column_names(rules)
        self.titles: dict[str, str] = {}  # of every sheet, by its source
        self.missing = (
            f"it has no header row that names the dealer's {'hands' if rules.exposed else 'cards'}"
            f', like "hand,{names[0]},{names[1]},...,{names[-1]}", nor one like '
            '"hand,dealer,action"'
        )

    def header_score(self, cells: list[str]) -> int:
        """With the dealer's cards down the side, only the actions show the separator."""
        cells = list(map(tidy, cells))
        if header_columns(cells, self.rules) or is_list_header(cells):
            return FITS
        return sum(bool(code_of(cell, self.rules)) for cell in cells) >= MANY

    def sheets(self, file: File) -> list[Sheet]:
        sheets = super().sheets(file)
        self.titles = {sheet.source: sheet.title for sheet in sheets if sheet.title}
        return upright(sheets, self.rules)

    def find(self, sheet: Sheet) -> FoundTable:
        """A header fits if actions follow it, or if it heads a grid on the sheet of a section."""
        section, rules = _section_of(sheet), self.rules
        found, is_grid = FoundTable(sheet, 0), False
        try:
            for line, cells in islice(tidy_rows(sheet, rules), HEADER_WITHIN):
                if header_columns(cells, rules, 2 if section == "surrender" else MANY):
                    found, is_grid = FoundTable(sheet, 1, line, cells), True
                elif is_list_header(cells):
                    found = found if is_grid else FoundTable(sheet, 1, line, cells)
                elif found.score and any(code_of(cell, rules) for cell in cells):
                    return found._replace(score=FITS)
        except DuelError:
            if not section:
                raise
            return FoundTable(sheet, FITS)  # the chart needs it, so reading it reports the fault
        return found._replace(score=FITS) if section and is_grid else found

    def rivals(self, first: FoundTable, others: list[FoundTable]) -> list[FoundTable]:
        return []

    def read(self, file: File, tables: list[FoundTable]) -> _Written:
        sections = [_section_of(table.sheet) for table in tables]
        # If each section has a sheet of its own, another sheet can add only surrenders.
        whole = {"hard", "soft", "pair"}.issubset(sections)
        lines = []
        for table, section in zip(tables, sections, strict=True):
            extra = whole and not section
            with suppress(DuelError) if extra else nullcontext():
                found = self._lines(table, (len(tables) > 1 and section) or "hard")
                if not extra or all(written.section == "surrender" for written in found):
                    lines += found
        used = {written.source for written in lines}
        unused = [title for source, title in self.titles.items() if source not in used]
        return lines, _unused_note([f"sheet {quoted(title)}" for title in unused])

    def _lines(self, table: FoundTable, section: str) -> list[ChartLine]:
        sheet, header, rules = table.sheet, list(table.header), self.rules
        if is_list_header(header) and not header_columns(header, rules):
            return listed_lines(sheet.source, tidy_rows(sheet, rules), section, rules)
        return list(grid_lines(sheet, section, rules))


def _section_of(sheet: Sheet) -> str | None:
    return section_name(tidy(sheet.title))


def _unused_note(names: list[str]) -> list[str]:
    listed = ", ".join(dict.fromkeys(names))
    return [f"Not read as part of the chart: {listed}."] * bool(listed)


def _check_order(source: str, lines: list[ChartLine], rules: Rules) -> None:
    """Refuse lists that seem to start at the ace: they hit 13 to 16 there, and stand next."""
    for written in lines:
        codes = [code_of(cell.text, rules) for cell in written.cells[:2]]
        stiff = written.section == "hard" and written.label.endswith(("13", "14", "15", "16"))
        if stiff and codes[0] in ("H", "R", "surrender") and codes[1:] == ["S"]:
            raise refusal(
                source,
                "its lists name no upcards, and seem to start at the ace rather than the 2. Name "
                'them in order, like "upcards": ["A", 2, 3, 4, 5, 6, 7, 8, 9, 10]',
            )


_Cells = dict[tuple[str, str], tuple[str, str, int]]  # row and column → code, source and line

_HARD_ROWS = [row for row in TOTAL_ROWS if row.startswith("hard")]
_SOFT_ROWS = [row for row in TOTAL_ROWS if row.startswith("soft")]
_ENDS = (  # the rows from one end inwards, their code, and the first at which it is not plain
    (_HARD_ROWS, "H", "hard 9"),
    (_HARD_ROWS[::-1], "S", "hard 16"),
    (_SOFT_ROWS, "H", "soft 13"),
    (_SOFT_ROWS[::-1], "S", "soft 18"),
)
_PLAYS_AS = {"H": {"H"}, "S": {"S", "DS", "RS"}}
_FILLED_WORDS = {"H": "hit", "S": "stand", AS_TOTAL: "by the total"}
_OBVIOUS = {"soft 12": "H", "soft 21": "S", "pair 5": AS_TOTAL, "pair 10": AS_TOTAL}
_OR_SURRENDER = {"H": "R", "D": "R", "S": "RS", "DS": "RS", "P": "RP"}
_WITH_DAS = Rules(das=True)


def read_chart(path: FilePath, rules: Rules) -> WrittenChart:
    """The chart in a file of any kind. The rules give its columns, and settle Ph and Y/N."""
    shapes: Shapes[_Written] = [partial(_nested_json, rules), _GridOrList(rules)]
    with opened(path, MAX_CHART_BYTES) as (file, decoding):
        lines, notes = read(file, shapes)
        return _chart(file.source, lines, [*decoding, *notes], rules)


def _chart(source: str, lines: list[ChartLine], notes: list[str], rules: Rules) -> WrittenChart:
    """Return the chart that these lines make, with more notes on what was filled in or left out."""
    columns = column_names(rules)
    _check_letter_s(lines, rules)
    cells: _Cells = {}
    surrenders: _Cells = {}
    unused = []
    for written, named in _with_rows(lines, rules):
        _enter(surrenders if written.section == "surrender" else cells, written, named, rules)
        unused += [written.label] * (not named)
    if not cells:
        raise refusal(source, "it has no hands under its header")

    rows = _whole_rows(cells, columns)
    filled = {row: code for row, code in _omitted(rows, rules).items() if row not in rows}
    rows |= {row: [code] * len(columns) for row, code in filled.items()}
    if missing := [row for row in ROWS if row not in rows]:
        places = {ROWS.index(row): place[1:] for (row, _), place in cells.items()}
        nearest = places[min(places, key=lambda index: abs(index - ROWS.index(missing[0])))]
        listed = ", ".join(missing[:4]) + f" and {len(missing) - 4} more" * (len(missing) > 4)
        raise at_line(*nearest, f"The chart has no row for {listed}.")

    codes = np.array([rows[row] for row in ROWS], dtype="U2")
    for (row, column), (code, *_) in surrenders.items():
        if code != AS_TOTAL and column in columns:
            cell = ROWS.index(row), columns.index(column)
            codes[cell] = _OR_SURRENDER.get(
                codes[cell], "R" if codes[cell] == AS_TOTAL else codes[cell]
            )
    if filled:
        notes.append(f"Rows that the chart lacks were filled in: {_filled_words(filled)}.")
    if unused:
        labels = ", ".join(dict.fromkeys(unused))
        notes.append(
            f"Rows for hands that cannot occur, or have no choice, were left out: {labels}."
        )
    if "D" in rows["soft 18"] and "DS" not in codes:
        notes.append("The chart's doubles on soft 18 hit where doubling is barred; DS would stand.")
    codes = np.where(codes == AS_TOTAL, with_plain_pairs(codes), codes)
    return WrittenChart(columns, codes, tuple(notes))


def _check_letter_s(lines: list[ChartLine], rules: Rules) -> None:
    """Refuse a chart in which S may mean split: it stands by another word, and never splits."""
    texts = {cell.text for written in lines for cell in written.cells}
    codes = {code_of(text, rules) for text in texts - {"s"}}
    if "s" in texts and "S" in codes and codes.isdisjoint(SPLITS):
        raise refusal(
            lines[0].source,
            "it never splits, and has both S and another word for standing. If S means split, "
            "write P instead",
        )


def _with_rows(lines: list[ChartLine], rules: Rules) -> Iterator[tuple[ChartLine, list[str]]]:
    """Yield each line with the rows of ROWS that it stands for, given the labels around it."""
    numbered = {label: _numbered(*label) for label in {(w.label, w.section) for w in lines}}
    soft, pair = (
        {number for each, number in filter(None, numbered.values()) if each == kind}
        for kind in ("soft", "pair")
    )
    by_other_card = max(soft, default=0) <= 10
    by_total = pair.issuperset((14, 16, 18)) and not any(n % 2 for n in pair if n < 22)
    aces_split = any(
        _splits(each, rules) and rows_named(each.label, each.section) == ["pair A"]
        for each in lines
    )
    for written in lines:
        label, section = written.label, written.section.replace("surrender", "hard")
        may_be_pair = section == "pair" and label == "22" and 23 not in pair
        if not may_be_pair and is_over(label, [cell.text for cell in written.cells], rules):
            yield written, []
            continue
        kind, number = numbered[written.label, written.section] or ("", 0)
        if kind == "soft" and by_other_card:
            label = f"soft {11 + number}"
        elif kind == "pair" and by_total:
            label = f"pair {number // 2}"
        if (rows := rows_named(label, section)) is None:
            raise at_line(written.source, written.line, unreadable_hand(written.label))
        # Two aces are both a pair and soft 12, and charts list them as either or both.
        if rows == ["soft 12"] and _splits(written, rules):
            rows = ["pair A"]
        elif rows == ["pair A"] and not _splits(written, rules):
            as_soft = section == "soft" or (aces_split and written.section == "hard")
            rows = ["soft 12"] if as_soft else rows
        yield written, rows


def _numbered(label: str, section: str) -> tuple[str, int] | None:
    """Return the kind and the number of a label such as "s7", or of "7" under its heading."""
    number = without_kind(label)
    is_number = number.isdecimal() and len(number) <= 2
    return (stated_kind(label) or section, int(number)) if is_number else None


def _splits(written: ChartLine, rules: Rules) -> bool:
    return any(code_of(cell.text, rules) in SPLITS for cell in written.cells)


def _enter(cells: _Cells, written: ChartLine, rows: list[str], rules: Rules) -> None:
    code_in = _surrender_code if written.section == "surrender" else _code
    for row in rows:
        for line, column, text in written.cells:
            try:
                code = code_in(row, column, text, rules)
            except DuelError as error:
                raise at_line(written.source, line, error) from None
            earlier, source, at = cells.setdefault((row, column), (code, written.source, line))
            if earlier != code:
                where = f"{source}, " * (source != written.source) + f"line {at}"
                raise at_line(
                    written.source,
                    line,
                    f"This gives {code} for {row} against {column}, but {where} gives "
                    f"{earlier}. A chart has one play for each total. Keep one, or part them with "
                    "a heading: Hard, Soft or Pairs.",
                )


def _whole_rows(cells: _Cells, columns: tuple[str, ...]) -> dict[str, list[str]]:
    """Return the codes of each row that the chart has. Part of a row is refused."""
    places = {row: place[1:] for (row, _), place in cells.items()}
    for row, place in places.items():
        if absent := [column for column in columns if (row, column) not in cells]:
            raise at_line(*place, f"There is no action for {row} against {absent[0]}.")
    return {row: [cells[row, column][0] for column in columns] for row in places}


def _code(row: str, column: str, text: str, rules: Rules) -> str:
    code = code_of(text, rules)
    if not text:
        raise DuelError(f"There is no action for {row} against {column}.")
    if code is None:
        raise DuelError(
            f"Cannot read {quoted(text.upper())} as the action for {row} against {column}. Choose "
            f"from: {', '.join(CODES)}."
        )
    # Codes that depend on doubling after a split are for pairs, whichever way the rules go.
    for_pairs = code in (*SPLITS, AS_TOTAL) or code_of(text, _WITH_DAS) in SPLITS
    if for_pairs and row not in PAIR_ROWS:
        raise DuelError(
            f"{quoted(text.upper())} is only for pairs, and this row is {row}. If it is a pair, "
            'write it like "pair 8".'
        )
    if code == "surrender":
        return "RS" if row in _HARD_ROWS[_HARD_ROWS.index("hard 17") :] else "R"
    return code


def _surrender_code(row: str, column: str, text: str, rules: Rules) -> str:
    """A table of surrenders only marks the cells in which to give up."""
    code = code_of(text, rules)
    if text in ("y", "yes", "true") or code in ("surrender", "R", "RS", "RP"):
        return "R"
    if text in ("", "-") or code == AS_TOTAL:
        return AS_TOTAL
    raise DuelError(
        f"Under Surrender, {row} against {column} must be R, Y, N or blank; not "
        f"{quoted(text.upper())}."
    )


def _omitted(rows: dict[str, list[str]], rules: Rules) -> dict[str, str]:
    """The one code of each row that a chart may leave out."""
    omitted = dict(_OBVIOUS)
    for inwards, code, usual_end in _ENDS:
        end = next((at for at, row in enumerate(inwards) if row in rows), 0)
        last, usual = set(rows.get(inwards[end], ())), inwards.index(usual_end)
        by_custom = end == usual or (end < usual and last <= _PLAYS_AS[code])
        # With both of the dealer's cards in view, it can be right to hit any total.
        if last == {code} or (by_custom and not rules.exposed):
            omitted |= dict.fromkeys(inwards[:end], code)
    return omitted


def _filled_words(filled: dict[str, str]) -> str:
    """Return, for example, "hard 4 to 7 (hit), soft 21 (stand)"."""
    parts = []
    for (kind, code), run in groupby(ROWS, lambda row: (row.split()[0], filled.get(row))):
        if code:
            ends = [row.split()[1] for row in run]
            span = f"{ends[0]} to {ends[-1]}" if ends[1:] else ends[0]
            parts.append(f"{kind} {span} ({_FILLED_WORDS[code]})")
    return ", ".join(parts)
