"""What only workbooks have: sheets, and cells that are stored as blank but do not look it."""

import zipfile

import pytest
from openpyxl import Workbook

from duel import DuelError, Rules
from duel.game.rules import SECOND
from duel.reading.charts import read_chart

RULES = Rules(second_sees="bust")


def chart(path, rows, *merged):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    book.save(path)
    return path


def sights(path):
    return [str(row.seen) for row in read_chart(path, RULES, SECOND).rows]


def test_a_merged_cell_speaks_for_every_row_that_it_covers(tmp_path):
    rows = [
        ["My chart"],
        ["hand", "stand", "seen"],
        ["hard 4..16", "hit", "no bust"],
        ["soft 12..17", "hit"],
        ["any", "stand"],
    ]
    assert sights(chart(tmp_path / "a.xlsx", rows, "A1:C1", "C3:C4")) == ["no bust", "no bust", ""]


def test_a_formula_without_its_value_is_refused(tmp_path):
    rows = [["hand", "stand", "seen"], ["any", "stand", "bust"], ["hard 4", "hit", "=C2"]]
    with pytest.raises(DuelError, match=r"line 3.*no saved value"):
        sights(chart(tmp_path / "a.xlsx", rows))


@pytest.mark.parametrize("value", ["bust", ""])
def test_a_formula_reads_as_its_saved_value(tmp_path, value):
    unsaved = chart(tmp_path / "a.xlsx", [["hand", "stand", "seen"], ["any", "stand", "=Z9"]])
    with zipfile.ZipFile(unsaved) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode().replace('<c r="C2">', '<c r="C2" t="str">')
            new.writestr(name, text.replace("</f>", f"</f><v>{value}</v>"))
    assert sights(tmp_path / "b.xlsx") == [value]


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("fit", [["cards"], ["10 7"], ["K Q 5 2"]]),
        ("fit", [["cards", "total"], ["10 7", 17], ["10 8", "=Z9"]]),
        ("outcomes", [["hand", "stand"], ["any", "stand"], ["hard 4", "maybe"]]),
        ("equilibrium --matrix", [["name", "a", "b"], ["x", 1, 0], ["y", 0, "?"]]),
        ("casino edge --play", [["hand", *"23456789TA"], [8, *"H" * 10], [9, *"Z" * 10]]),
    ],
)
def test_a_fault_names_its_sheet(cli, command, rows):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("May")
    for row in rows:
        sheet.append(row)
    book.save("a.xlsx")
    assert "a.xlsx, sheet 'May', line 3: " in cli(command, "a.xlsx").stderr


def test_merged_cells_belong_to_their_own_sheet(tmp_path):
    book = Workbook()
    book.active.merge_cells("C3:C4")
    sheet = book.create_sheet("Q&A")
    for row in (["hand", "stand", "seen"], ["hard 4", 0, "bust"], ["hard 5", 0], ["any", 1]):
        sheet.append(row)
    sheet.merge_cells("C2:C3")
    book.save(tmp_path / "a.xlsx")
    assert sights(tmp_path / "a.xlsx") == ["bust", "bust", ""]
