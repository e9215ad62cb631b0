"""The hands in a table: one or several to a row, or one over several rows."""

from collections.abc import Iterator
from operator import itemgetter

from duel.errors import quoted
from duel.game.rules import Rules
from duel.reading.cells import plain, without_decimals
from duel.reading.logs.cells import BLANKS, Memo, without_hidden
from duel.reading.logs.columns import HOUSE
from duel.reading.logs.owners import Layout
from duel.reading.logs.remarks import Remarks
from duel.reading.logs.steps import Step, whole_step
from duel.reading.tables.headed import HeadedTable
from duel.reading.tables.text import refusal


def table_steps(table: HeadedTable, rules: Rules, remarks: Remarks) -> Iterator[Step]:
    """Yield what each row says of each hand in it."""
    layout = Layout(table, rules)
    hands = [(owner, layout.fields(owner)) for owner in layout.owners]
    hands = [(owner, fields) for owner, fields in hands if fields[1] or fields[2] or fields[5]]
    if not hands:
        header = quoted(", ".join(table.header))
        raise refusal(table.source, f"no column under {header} holds whole hands or their totals")
    layout.check_not_a_tally()
    if unused := layout.unused():
        listed = ", ".join(quoted(header.strip()) for header in unused[:8])
        remarks.notes.append(f"Columns not used: {listed}{', ...' * (len(unused) > 8)}.")

    readers = []
    for owner, fields in hands:
        joined = [(field, places) for field, places in enumerate(fields) if len(places) > 1]
        pick = itemgetter(*(places[0] if places else layout.blank for places in fields))
        readers.append((owner if len(hands) > 1 else "", owner in HOUSE, pick, joined))
    unpadded, visible = Memo(_unpadded).__getitem__, Memo(without_hidden)
    for line, cells in table.rows():
        cells.append("")
        for owner, house, pick, joined in readers:
            row = pick(cells)
            if row[1] and not (owner or house or joined or row[5]):  # nothing to mend
                yield whole_step((line, *row))
                continue
            row = list(row)
            for field, places in joined:
                row[field] = "\n".join([unpadded(cells[at]) for at in places]).strip()
            if joined and "\n\n" in row[1]:
                remarks.reject(line, "There is an empty place between two of these cards.")
            elif row[1] or row[2] or row[5] or row[6] or row[0].strip():  # else only a remark
                row[0] = row[0] or owner
                row[1] = visible[row[1]] if house else row[1]
                row[5] = row[5] and unpadded(row[5])
                yield Step(line, *row)


def _unpadded(cell: str) -> str:
    text = without_decimals(plain(cell))
    return "" if text in BLANKS or text == "0" else text
