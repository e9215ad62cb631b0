"""Reads a casino strategy chart from a file, and fills in the rows that charts leave out."""

import numpy as np

from duel.casino.charts import CODES, PAIR_ROWS, ROWS, TOTAL_ROWS, CasinoChart, with_plain_pairs
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.errors import DuelError, quoted
from duel.reading.charts.casino_cells import AS_TOTAL, SPLITS, code_of
from duel.reading.charts.casino_layout import ChartLine, written_rows
from duel.reading.tables.text import FilePath, at_line, refusal, source_name

_Cells = dict[tuple[str, str], tuple[str, ChartLine]]  # row and column → the code and its place

_HARD_ROWS = [row for row in TOTAL_ROWS if row.startswith("hard")]
_OBVIOUS = {"soft 12": "H", "soft 21": "S", "pair 5": AS_TOTAL, "pair 10": AS_TOTAL}
_OR_SURRENDER = {"H": "R", "D": "R", "S": "RS", "DS": "RS", "P": "RP"}
_WITH_DAS = Rules(das=True)


def read_chart(path: FilePath, rules: Rules) -> CasinoChart:
    """The chart in a file of any kind. The rules give its columns, and settle Ph and Y/N."""
    source, columns = source_name(path), column_names(rules)
    cells: _Cells = {}
    surrenders: _Cells = {}
    for written in written_rows(path, rules):
        try:
            _enter(surrenders if written.section == "surrender" else cells, written, rules)
        except DuelError as error:
            raise at_line(written.source, written.line, error) from None
    if not cells:
        raise refusal(source, "it has no hands under its header")

    rows = {row: [cells[row, c][0] for c in columns] for row in ROWS if (row, columns[0]) in cells}
    rows = {row: [code] * len(columns) for row, code in _omitted(rows).items()} | rows
    if missing := [row for row in ROWS if row not in rows]:
        places = {ROWS.index(row): place for (row, _), (_, place) in cells.items()}
        nearest = places[min(places, key=lambda index: abs(index - ROWS.index(missing[0])))]
        listed = ", ".join(missing[:4]) + f" and {len(missing) - 4} more" * (len(missing) > 4)
        raise at_line(nearest.source, nearest.line, f"The chart has no row for {listed}.")

    codes = np.array([rows[row] for row in ROWS], dtype="U2")
    for (row, column), (code, _) in surrenders.items():
        if code != AS_TOTAL and column in columns:
            cell = ROWS.index(row), columns.index(column)
            codes[cell] = _OR_SURRENDER.get(
                codes[cell], "R" if codes[cell] == AS_TOTAL else codes[cell]
            )
    return CasinoChart(columns, np.where(codes == AS_TOTAL, with_plain_pairs(codes), codes))


def _enter(cells: _Cells, written: ChartLine, rules: Rules) -> None:
    rows = written.rows
    splits = any(code_of(text, rules) in SPLITS for _, text in written.cells)
    if rows == ["pair A"] and written.section == "soft" and not splits:
        rows = ["soft 12"]  # aces that cannot be split
    read = _surrender_code if written.section == "surrender" else _code
    for row in rows:
        for column, text in written.cells:
            code = read(row, column, text, rules)
            earlier, place = cells.setdefault((row, column), (code, written))
            if earlier != code:
                where = (
                    f"{place.source}, " * (place.source != written.source) + f"line {place.line}"
                )
                raise DuelError(
                    f"This gives {code} for {row} against {column}, but {where} gives "
                    f"{earlier}. Keep one, or part them with a heading: Hard, Soft or Pairs."
                )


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
    if text in ("y", "yes") or code in ("surrender", "R", "RS", "RP"):
        return "R"
    if text in ("", "-") or code == AS_TOTAL:
        return AS_TOTAL
    raise DuelError(
        f"Under Surrender, {row} against {column} must be R, Y, N or blank; not "
        f"{quoted(text.upper())}."
    )


def _omitted(rows: dict[str, list[str]]) -> dict[str, str]:
    """The one code of each row that a chart may leave out."""
    omitted = dict(_OBVIOUS)
    for outwards, code in ((_HARD_ROWS, "H"), (_HARD_ROWS[::-1], "S")):
        end = next((at for at, row in enumerate(outwards) if row in rows), 0)
        if set(rows.get(outwards[end], ())) == {code}:
            omitted |= dict.fromkeys(outwards[:end], code)
    return omitted
