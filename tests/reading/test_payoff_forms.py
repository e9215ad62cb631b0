"""Payoff tables as programs print them and people annotate them."""

import datetime
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from openpyxl import Workbook

from duel import DuelError
from duel.reading.payoffs.table import read_payoffs

GAME = [[3, -1], [-2, 4]]


def read(content):
    """Give text or bytes to the reader on standard input."""
    data = content.encode() if isinstance(content, str) else content
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return read_payoffs("-")


def workbook(*sheets, change=("", "")):
    book, saved, changed = Workbook(), io.BytesIO(), io.BytesIO()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().replace(*change))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("array([[ 3., -1.],\n       [-2.,  4.]], dtype=float32)", ""),
        ("import numpy as np\nA = np.array([\n [3, -1],  # up\n [-2, 4],\n])\nf(A)", "line 2"),
        ("GAME = ((3, -1), (-2, 4))", ""),
        ("A = np.array(((3, -1), (-2, 4)))", ""),
        ("[[Fraction(6, 2), np.int64(-1)], [-2, 4]]", ""),
        ("[['', 'x', 'y'], ['a', 3, -1], ['b', -2, 4]]", ""),
        ("Payoffs:\n[[ 3 -1]\n [-2  4]]", ""),
        ("[3, -1]\n[-2, 4]\n", ""),
        ("A = [3 -1; -2 4];", ""),
        ("   0  1\n0  3 -1\n1 -2  4", ""),
        ("     [,1] [,2]\n[1,]    3   -1\n[2,]   -2    4", ""),
        ("  | x  y\n--+------\na | 3 -1\nb | -2 4", ""),
        ("+---+----+----+\n|   | x | y |\n+===+===+\n| a | 3 | -1 |\n| b | -2 | 4 |\n+---+", ""),
        ("┌──┬──┐\n│ │ x │ y │\n├──┼──┤\n│ a │ 3 │ -1 │\n│ b │ -2 │ 4 │\n└──┴──┘", ""),
        ("name x y\n---- -- --\na 3 -1\nb -2 4", ""),
        ("me | 15 18 | net\n---+---\n15 | 3 -1 | 2\n18 | -2 4 | 2", "Column 'net' holds the sums"),
        (",x,y,overall\na,3,-1,2\nb,-2,4,2", "Column 'overall' holds the sums"),
        (",x,y\na,3,-1\nb,-2,4\nSumme,1,3", "Row 'Summe' holds the sums"),
        (",x,y,Z\na,3,-1,2\nb,-2,4,2\nZ,1,3,4", "Row 'Z' holds the sums"),
        ("me,5,8,total\n5,3,-1,2\n8,-2,4,2\ntotal,1,3,4", "Row 'total'"),
        ("3,-1,2\n-2,4,2\n1,3,4", "Column 3 holds the sums"),
        (",x,y,mean,row min\na,3,-1,1,-1\nb,-2,4,1,-2", "'row min' holds the minima"),
        ("name,x,y,why\na,3,-1,\nb,-2,4,not sure", "Column 'why' holds notes"),
        ("name,x,y,notes\na,3,-1,seen, twice\nb,-2,4", "Column 'notes' holds notes"),
        ("name,16,17,notes\n16,3,-1,ok\n17,-2,4,", "holds notes"),
        ("name;about;x;y\na;bold, fast;3;-1\nb;slow;-2;4", "Column 'about' holds notes"),
        ("x,y,notes\na,3,-1,good\nb,-2,4,bad", "Column 'notes' holds notes"),
        ("x,y,notes\n3,-1,good\n-2,4,bad", "Column 'notes' holds notes"),
        ("name x y notes\na 3 -1 checked 2 times\nb -2 4 to do", "holds notes"),
        ("up: 3 -1\ndown: -2 4\n\nValue: 1", "Line 4"),
        (",x,y\na,3,-1\nb,-2,4\nSource: my own play", "Line 4"),
        (",x,y\na,3,-1\nb,-2,4\n\nNote: checked in May, 2024", "Line 5"),
        ("x y\na 3 -1\nb -2 4\n\nChecked 2 times by hand.", "Line 5"),
    ],
)
def test_the_table_is_found_and_what_was_left_out_is_told(text, note):
    grid, notes, _ = read(text)
    assert grid.array.tolist() == GAME
    assert note in " ".join(notes)


@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 30), st.sampled_from([str, repr]))
def test_whatever_numpy_prints_is_read_back(seed, height, width, show):
    cells = np.random.default_rng(seed).integers(-9999, 9999, (height, width)) / 8
    assert read(show(cells)).grid.array.tolist() == cells.tolist()


def test_rounded_sums_are_recognised():
    grid, *_ = read(",x,y,net\na,0.33,0.33,0.67\nb,0.17,-0.67,-0.50")
    assert grid.columns == ("x", "y")


@pytest.mark.parametrize(
    "text",
    [
        ",x,y,z\na,1,-1,0\nb,-1,1,0",
        ",lob,drive,net\na,3,-1,5\nb,-2,4,2",
        "name,15,16,17\na,3,-1,2\nb,-2,4,2",
        ",x,y,z\nz,3,-1,2\nx,-2,4,2",
        ",net,x,y\na,2,3,-1\nb,2,-2,4",
        "1,2,3\n4,5,9",
    ],
)
def test_a_strategy_is_not_taken_for_a_sum(text):
    assert read(text).grid.array.shape == (2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A = -np.array([[3, -1], [-2, 4]])", "longer expression"),
        ("A = np.array([[3, -1], [-2, 4]]).T", "longer expression"),
        ("A = np.array([[3, -1], [-2, 4]]) / 2", "longer expression"),
        ("A = np.transpose(\n[[3, -1], [-2, 4]])", "longer expression"),
        ("A = [[3, -1], [-2, 4]]\nB = [[0, 1], [1, 0]]", "line 2: A second table"),
        (str(np.ones((40, 40))), "in place of some cells"),
        ("[[3 -1]\n [2]]", "line 2: This row ends"),
        ("A = [[3 - 1, 2], [1, 5]]", "Cannot read '3 - 1'"),
        ("a | 1 2 | 3\nb | 4 | 5 6", "should hold 2 numbers"),
        (",x,y\na,1,n/a\nb,2,n/a", "line 2"),
        (",x,y\na,1,\nb,2,", "line 2"),
        ("name,x,y,notes\na,3,5,-1,ok\nb,-2,4,ok", "line 3"),
        (",x,y,total\na,3,-1,2\nb,-2,4,9", "do not match"),
        ("up: 3 -1\ndown: 2", "line 2: This row ends"),
        ("1,2,3\n4;5;6", "looks like a row"),
        ("a 1 2\nb,3,4", "looks like a row"),
        ('7,-"1\n7,0\n-4,-1', "quotation marks"),
        ("02-Jan,03-Jan\n3,-1\n-2,4", "line 1: Cell 1: It holds a date"),
    ],
)
def test_a_doubtful_table_is_refused(text, message):
    with pytest.raises(DuelError, match=message):
        read(text)


DAY = datetime.datetime(2025, 1, 2)


@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        ([[DAY, DAY], [3, -1], [-2, 4]], "A1"),
        ([[DAY, 1], [DAY, 2]], "A1"),
        ([[DAY, DAY], [DAY, DAY]], "A1"),
        ([[], [None, "name", "x", "y"], [None, "a", 1, DAY], [None, "b", 2, DAY]], "D3"),
    ],
)
def test_a_fraction_that_became_a_date_is_refused(rows, cell):
    with pytest.raises(DuelError, match=f"Cell {cell}: It holds a date"):
        read(workbook(rows))


def test_a_formula_stored_as_zero_is_refused_though_another_sheet_has_numbers():
    data = workbook([[3, "=1-2"], [-2, 4]], GAME, change=("</f>", "</f><v>0</v>"))
    with pytest.raises(DuelError, match=r"cell B1 was never computed.*stored 0"):
        read(data)


def test_a_formula_that_a_spreadsheet_computed_as_zero_is_read():
    data = workbook([[3, "=1-1"], [-2, 4]], change=("</f>", "</f><v>0</v>"))
    computed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(computed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'fullCalcOnLoad="1"', b""))
    assert read(computed.getvalue()).grid.array.tolist() == [[3, 0], [-2, 4]]


def test_a_strict_workbook_is_not_called_damaged():
    spaces = "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
    with pytest.raises(DuelError, match="Strict Open XML"):
        read(workbook(GAME, change=spaces))


def test_a_payoff_that_is_stuck_to_its_name_is_not_taken_for_part_of_it(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("up 0.5,-1,5\ndown 1,2,3")
    with pytest.raises(DuelError, match=r"If 0\.5 is a payoff"):
        read_payoffs(path)
    path.write_text("stop 6.5,-1,5\nstop 7,2,3")
    assert read_payoffs(path).grid.rows == ("stop 6.5", "stop 7")
