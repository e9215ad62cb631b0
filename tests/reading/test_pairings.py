"""Payoffs with a row for each pairing, and numbers as accountants write them."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import duel
from duel import DuelError
from duel.casino.counting import parse_ramp, parse_system
from duel.reading.payoffs.table import read_payoffs
from tests.reading.test_payoff_forms import read, workbook

GAME = [[3, -1], [-2, 4]]
CELLS = [(r, c, gain) for r, row in enumerate(GAME) for c, gain in enumerate(row)]


def listed(header, form, cells=CELLS):
    """Fill in a form for each pairing: a and b in words, i and j in numbers, the gains g and h."""
    lines = [
        form.format(a=("up", "down")[r], b=("x", "y")[c], i=r + 1, j=c + 1, g=g, h=-g, n=n, w=9 - g)
        for n, (r, c, g) in enumerate(cells)
    ]
    return "\n".join([header, *lines]).lstrip("\n") + "\n"


class Frame:
    """All that the reader uses of a data frame."""

    def __init__(self, columns, rows):
        self.columns, self.rows, self.index = columns, rows, range(len(rows))
        self.shape = len(rows), len(columns)

    def __array__(self, dtype=None, copy=None):
        return np.array(self.rows, dtype=dtype)


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("plan_a,plan_b,gain_a,gain_b", "{i},{j},{g},{h}"),
        ("plan_b,plan_a,gain_b,gain_a", "{j},{i},{h},{g}"),
        ("row,col,payoff", "{i},{j},{g}"),
        ("payoff;column;row", "{g},0;{j};{i}"),
        ("opponent,strategy,edge", "{b},{a},{g}"),
        ("p0,p1,u0,u1", "{i},{j},{g},{h}"),
        ("s1,s2,u2", "{i},{j},{h}"),
        ("Player 1,Player 2,Payoff 1,Payoff 2", "{a},{b},{g},{w}"),
        ("alice move,bob move,bob gain", "{a},{b},{h}"),
        ("attack,defence,p1,p2", "{a},{b},{g},{h}"),
        ("Zeile,Spalte,Gewinn", "{a},{b},{g}"),
        ("Zeile,Spalte,Gewinn,Verlust", "{i},{j},{g},{h}"),
        ("a,b,gain of a vs b", "{i},{j},{g}"),
        ("first,second,hands,mean,stderr", "{i},{j},1000,{g},0.1"),
        ("decks,myLimit,theirLimit,wins,losses,net", "1,{i},{j},7,{n},{g}"),
        (",first,second,edge", "{n},{i},{j},{g}"),
        ("first second edge", "{n} {a} {b} {g}"),
        ("match,home,away,score,notes", "m{n},{a},{b},{g},seen, twice"),
        ("Run of 2024,,\n\nrow,col,value", "{i}.0,{j}.0,{g}"),
        ("| row | col | payoff |\n|---|---|---|", "| {a} | {b} | {g} |"),
        ("first,second,hands,edge\n-,-,n,%", "{a},{b},9,{g}"),
        ("pairing,edge", "{i} vs {j},{g}"),
        ("", "{i} vs {j}: {g}"),
        ("", "{a},{b},{g}"),
        ("", "{a}\t{j}\t{g}\t{h}"),
        ("", "{i} {j} {g} {h}"),
        ("", '{{"row": "{a}", "col": "{b}", "edge": {g}}}'),
    ],
)
def test_a_row_for_each_pairing(header, form):
    grid, notes, _ = read(listed(header, form))
    assert grid.array.tolist() == GAME
    assert "as a pairing" in " ".join(notes)


@pytest.mark.parametrize(
    ("after", "note"),
    [("total,,4", "Line 6"), ("Source: my own play", "Line 6"), ("1,1,3", "counted once")],
)
def test_what_is_left_out_of_a_list_is_told(after, note):
    grid, notes, _ = read(listed("row,col,payoff", "{i},{j},{g}") + after)
    assert grid.array.tolist() == GAME
    assert note in " ".join(notes)


def test_names_may_be_negative_or_differ_in_case():
    assert read("low,high,payoff\n-1,-1,3\n-1,0,-1\n0,-1,-2\n0,0,4").grid.array.tolist() == GAME
    assert read("Up,x,3\nup,y,-1\ndown,x,-2\ndown,Y,4").grid.array.tolist() == GAME
    assert read("Bb,x,3\nBb,y,-1\nbB,x,-2\nbB,y,4").grid.rows == ("Bb", "bB")


def test_pairings_in_other_containers():
    rows = [[r + 1, c + 1, gain] for r, c, gain in CELLS]
    records = [dict(zip(("first", "second", "edge"), row, strict=True)) for row in rows]
    tables = [
        read(workbook([[], [None, *records[0]], *([None, *row] for row in rows)])),
        read(json.dumps(records)),
        read(json.dumps({"results": records})),
        read_payoffs(records),
        read_payoffs(Frame(list(records[0]), rows)),
        read_payoffs({(r, c): gain for r, c, gain in rows}),
        read_payoffs([(f"r{r}", f"c{c}", gain) for r, c, gain in rows]),
    ]
    assert all(table.grid.array.tolist() == GAME for table in tables)
    assert read_payoffs(rows).grid.array.tolist() == rows  # a bare array is a plain table


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(3, 30), st.integers(3, 30), st.booleans())
def test_pairings_may_come_in_any_order(seed, height, width, headed):
    random = np.random.default_rng(seed)
    table = random.integers(-9, 9, (height, width))
    lines = [f"{r + 12},{c + 14},{gain}" for (r, c), gain in np.ndenumerate(table)]
    text = "\n".join(["me,them,net"] * headed + list(random.permutation(lines)))
    assert read(text).grid.array.tolist() == table.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (listed("", "{i},{j},{g}"), "line 1: Do columns 1 and 2 name strategies"),
        (listed("", "{i},{j},{g}", CELLS[:3]), "name strategies"),
        (listed("x,y,z", "{i},{j},{g}"), "name strategies"),
        (listed("row,col,payoff", "{i},{j},{g}", CELLS[1:]), "no row for '1' against '1'"),
        (
            listed("row,col,payoff", "{i},{j},{g}", CELLS[::3]),
            "line 2: There is no row for '1' against '2'",
        ),
        (listed("row,col,payoff", "{i},{j},{g}") + "1,2,7", "line 6: Line 3 gives another"),
        (listed("row,col,payoff", "{a},{b},{g}") + "up,z,soon", "line 6: Cell 3: Cannot read"),
        (listed("row,col,payoff", "{a},{b},{g}") + "up,z", "line 6: Cell 3: It is empty"),
        (listed("row,col,payoff", "{a},{b},{g}") + ",z,1", "line 6: .* both strategies"),
        (listed("row,col,payoff", "{a},{b},{g},5"), "line 2: This row has 4 cells"),
        (listed("row,col,gain_a,gain_b", "{i},{j},{g},{n}"), "line 2: The game is not zero-sum"),
        (listed("", "{a},{b},{g},{n}"), "Which of columns 3 and 4"),
        (listed("row,col,wins,losses", "{a},{b},{n},{w}"), "No column holds"),
        (listed("stop_a,stop_b,b_pays_a", "{i},{j},{g}"), "No column holds"),
        (listed("Player A  Player B  Payoff", "{a} {b} {g}"), "line 1: The header has more"),
        (listed("row,col,cost", "{a},{b},{g}"), "No column holds"),
        ("(1) 3 -1\n(2) -2 4", "names or payoffs"),
        ("$1,3,-1\n$5,-2,4", "names or payoffs"),
        ("(3,1);(0,2)\n(1,1);(2,5)", "both players' payoffs"),
        ("3²,1\n2,4", "Cannot read"),
        ("(1.250);2\n3;4", "could be"),
    ],
)
def test_what_is_in_doubt_is_refused(text, message):
    with pytest.raises(DuelError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y,z\na,1,1,5\nb,1,2,-1\nc,2,1,-2\nd,2,2,4",
        "name,first,second,value\na,1,1,5\nb,1,2,-1\nc,2,1,-2\nd,2,2,4",
        "p1,p2,p3\n3,1,5\n1,7,-1\n2,1,-2\n2,2,4",
        "1,0,1\n0,0,1\n1,1,0\n0,1,0",
        "0,1,-1\n-1,0,1\n1,-1,0\n0,0,0",
    ],
)
def test_a_plain_table_stays_one(text):
    assert read(text).grid.array.shape == (4, 3)


def test_check_takes_a_triangle_of_pairings(tmp_path):
    edge, path = duel.matrix("15..18").edge, tmp_path / "dealt.csv"
    rows = [(a, b, 10**5, round(edge[a, b], 3)) for b in range(15, 19) for a in range(15, b)]
    header = ("first", "second", "hands", "edge")
    path.write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]))
    for table in (path, Frame(header, rows)):
        result = duel.check(table, 10**5)
        assert (result.agrees, result.cells) == (True, 6)
    with pytest.raises(DuelError, match="line 2: This pairing has 100000 hands"):
        duel.check(path, 1000)


@pytest.mark.parametrize(
    "cell",
    ["(1.5)", "( 1,5 )", "1.5-", "−1.5", "– 1.5", "(-1.5)", "(150%)", "$(1.50)", "-1,50 €", "-1½"],
)
def test_every_way_to_write_a_negative_payoff(cell):
    assert read(f"3;{cell}\n-2;4").grid.array.tolist() == [[3, Fraction(-3, 2)], [-2, 4]]


def test_a_whole_table_in_the_accounting_format():
    text = 'name,x,y\na," $1,250.00 ", $(1.00)\nb, $-   ,"$(2,000.50)"\n(1) from my own play'
    assert read(text).grid.array.tolist() == [[1250, -1], [0, -2000.5]]


def test_tags_and_ramps_read_the_same_negatives():
    assert parse_system("2–6=1,10=(1),A=1-").tags == parse_system("hi-lo").tags
    assert parse_ramp("(2)=0,–1=1,2=4").counts == (-2, -1, 2)
    with pytest.raises(DuelError, match="in the ramp"):
        parse_ramp("1-=1,2=4")  # this may mean 1 and below


@pytest.mark.parametrize("separator", ",;\t| ")
def test_the_payoff_may_come_first(tmp_path, separator):
    text = "payoff,second,first\n3,left,up\n-1,right,up\n-2,left,down\n4,right,down\n"
    (tmp_path / "a.csv").write_text(text.replace(",", separator))
    found = duel.equilibrium(matrix=tmp_path / "a.csv")
    assert found.first == pytest.approx({"up": 0.6, "down": 0.4})
