"""Casino strategy charts, as people keep them."""

import datetime
import json
import re

import pytest
from hypothesis import given, settings, strategies as st
from openpyxl import Workbook

from duel.casino.analyses.chart import chart
from duel.casino.charts import CODES, PAIR_ROWS, ROWS
from duel.casino.reading.chart import read_chart
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.core.errors import DuelError

TEXTBOOK = Rules(decks="inf", split_hands="inf", surrender="late")
EXPOSED = Rules(decks="inf", variant="double-exposure")
CARD = """\
Basic strategy, 4 to 8 decks
Dealer stands on soft 17
Hard totals;2;3;4;5;6;7;8;9;T;A
8 or less;H;H;H;H;H;H;H;H;H;H
9;H;Dh;Dh;Dh;Dh;H;H;H;H;H
10;D;D;D;D;D;D;D;D;H;H
11;D;D;D;D;D;D;D;D;D;H
12;hit;hit;Stand;s;s;H;H;H;H;H
13-14;S;S;S;S;S;H;H;H;H;H
15;S;S;S;S;S;H;H;H;Rh;H
16;S;S;S;S;S;H;H;SU;SUR;R/H
17+;S;S;S;S;S;S;S;S;S;S

Soft
;2;3;4;5;6;7;8;9;10;11
A,2;H;H;H;H;D;H;H;H;H;H
A3-A4;H;H;H;D;D;H;H;H;H;H
16;H;H;D;D;D;H;H;H;H;H
A-6;H;D;D;D;D;H;H;H;H;H
A7;S;Ds;D/S;DS;ds;S;S;H;H;H
A,8+;S;S;S;S;S;S;S;S;S;S

Pair splitting
A,A;Y;Y;Y;Y;Y;Y;Y;Y;Y;Y
2-3;Ph;Ph;P;P;P;P;H;H;H;H
4 4;N;N;N;Y/N;Y/N;N;N;N;N;N
66;Y/N;Y;Y;Y;Y;N;N;N;N;N
7;SP;SP;SP;SP;SP;SP;H;H;H;H
8,8;P;P;P;P;P;P;P;P;P;split
9-9;Y;Y;Y;Y;Y;N;Y;Y;N;N
H;Hit;S;Stand
"""
GRID = [line.split(";") for line in CARD.splitlines()]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("charts") / "card"

    def read(content, rules=TEXTBOOK, encoding="utf-8"):
        if isinstance(content, str):
            path.write_bytes(content.encode(encoding))
        else:
            book = Workbook()
            for rows in content:
                sheet = book.create_sheet()
                for row in rows:
                    sheet.append([int(c) if str(c).isdigit() else c for c in row])
            book.save(path)
        return read_chart(path, rules)

    return read


@pytest.fixture(scope="module")
def best():
    return chart(rules=TEXTBOOK).codes.tolist()


def own(columns, codes):
    return [["hand", *columns], *([row, *cells] for row, cells in zip(ROWS, codes, strict=True))]


def joined(grid, separator=","):
    return "".join(separator.join(row) + "\n" for row in grid)


@pytest.mark.parametrize("separator", [";", ",", "\t", " | ", "  "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_printed_card_reads_as_the_computed_chart(read, best, separator, encoding):
    assert read(joined(GRID, separator), encoding=encoding).codes.tolist() == best


def test_a_workbook_may_have_a_sheet_for_each_section(read, best):
    assert read([GRID]).codes.tolist() == best
    assert read([GRID[:12], GRID[13:21], [GRID[14], *GRID[22:]]]).codes.tolist() == best


@settings(max_examples=25)
@given(
    st.sampled_from([TEXTBOOK, EXPOSED]), st.sampled_from(",;\t "), st.randoms(use_true_random=True)
)
def test_any_chart_reads_back_with_rows_and_columns_in_any_order(read, rules, separator, random):
    columns, unsplit = column_names(rules), [code for code in CODES if "P" not in code]
    codes = [random.choices([*CODES] if r in PAIR_ROWS else unsplit, k=len(columns)) for r in ROWS]
    header, *rows = own(columns, codes)
    random.shuffle(rows)
    order = [0, *random.sample(range(1, len(header)), len(columns))]
    found = read(joined(([row[at] for at in order] for row in (header, *rows)), separator), rules)
    assert (found.columns, found.codes.tolist()) == (columns, codes)


@pytest.mark.parametrize(
    "change",
    [
        lambda row: [*row[1:], row[0]],
        lambda row: ["", *row, ""],
        lambda row: [row[0], "", *row[1:]],
        lambda row: [*row[:5], "", *row[5:]],
        lambda row: [*row, "notes" if row[0] == "hand" else "as on the card"],
        lambda row: [*(row[0].split() if " " in row[0] else ("type", "hand")), *row[1:]],
        lambda row: [*row, *(("J", "Q", "K") if row[0] == "hand" else [row[9]] * 3)],
        lambda row: [row[0].replace("hard ", "H").replace("soft ", "S"), *row[1:]],
    ],
)
def test_other_arrangements_of_columns(read, best, change):
    assert read(joined(map(change, own(column_names(TEXTBOOK), best)))).codes.tolist() == best


def test_json_as_the_chart_command_prints_it(read, best):
    computed = chart(rules=TEXTBOOK)
    printed = {"rules": {"decks": 6}, "hard": computed.hard, "soft": computed.soft}
    printed["pairs"] = computed.pairs
    assert read(json.dumps(printed, indent=1)).codes.tolist() == best


@pytest.mark.parametrize("label", ["≤8", "<9", "5-8", "5 – 8", "8", "8.0", "Hard 4 to 8", "8-"])
def test_the_lowest_row(read, best, label):
    assert read(CARD.replace("8 or less", label)).codes.tolist() == best


def test_codes_that_depend_on_doubling_after_a_split(read):
    pairs = read(CARD, Rules(das=False)).pairs
    assert [pairs["2"]["3"], pairs["2"]["4"], pairs["4"]["5"], pairs["6"]["2"]] == [*"HPHH"]


def test_a_table_of_surrenders_lies_over_the_rest(read):
    found = read(CARD + "Late surrender\n17;;;;;;;;;;SUR\n14;N;N;N;N;N;N;N;N;Y;N\n8,8;;;;;;;;;;R\n")
    assert [found.hard["17"]["A"], found.hard["14"]["10"], found.pairs["8"]["A"]] == [
        "RS",
        "R",
        "RP",
    ]
    assert found.hard["14"]["A"] == "H"


@pytest.mark.parametrize("top", ["Surrender;9;10;A", "Surrender\n;9;10;A", "Surrender\n9;10;A"])
def test_a_table_of_surrenders_may_have_few_columns(read, top):
    found = read(f"{CARD}{top}\n14;;R;R\n")
    assert list(found.hard["14"].values()) == [*"SSSSSHHHRR"]
    with pytest.raises(DuelError, match="needs a header of its own"):
        read(f"{CARD}{top}\nPairs\n5,5;N;N;N\n")


def test_the_bare_word_surrender_does_not_hit_17(read):
    found = read(CARD.replace("17+;", "17;S;S;S;S;S;S;S;S;S;Surrender\n18+;"))
    assert found.hard["17"]["A"] == "RS"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("13-14", "13", "line 9: The chart has no row for hard 14."),
        ("8 or less;H", "8;D", "line 4: The chart has no row for hard 4, hard 5"),
        ("17+;S", "17;H", "line 12: The chart has no row for hard 18"),
        ("9-9;", "T T;", "no row for pair 9."),
        ("13-14", "13-15", "line 10: This gives R for hard 15 against 10, but line 9 gives H."),
        ("Soft\n", "\n", "line 18: This gives H for hard 16 against 2, but line 11 gives S."),
        ("11;D", "11;X", "line 7: Cannot read 'X' as the action for hard 11 against 2."),
        ("11;D", "11;", "line 7: There is no action for hard 11 against 2."),
        ("11;D", "11;D;D", "line 7: This row has 11 actions"),
        ("11;D", "11;P", "line 7: 'P' is only for pairs"),
        ("11;D", "11;N", "line 7: 'N' is only for pairs"),
        ("7;SP", "7;S/P", "line 28: Cannot read 'S/P'"),
        ("9;T;A", "9;T", "line 3: The header has no column for the dealer's A."),
        ("9;T;A", "9;T;A;;2;3", "line 3: The header has '2' twice."),
        ("8 or less", "8-May", "line 4: The hand '8-may' looks like a date"),
        ("8 or less", "46150", "line 4: The hand '46150' looks like a date"),
        ("8 or less", "", "line 4: This row has actions, but names no hand."),
        ("8 or less", "?8", "line 4: Cannot read '?8' as a hand."),
        ("16;S", "10-6;S", "line 11: Cannot read '10-6' as a hand."),
        ("Hard totals;2;3;4;5;6;7;8;9;T;A", "", "line 4: This row comes before the header"),
    ],
)
def test_faults_name_their_line(read, old, new, message):
    with pytest.raises(DuelError, match=re.escape(message)):
        read(CARD.replace(old, new))


def test_a_label_that_a_workbook_made_a_date(read):
    with pytest.raises(DuelError, match=r"line 4: .* looks like a date"):
        read([[*GRID[:3], [datetime.date(2025, 5, 8), *GRID[3][1:]], *GRID[4:]]])


def test_files_that_hold_no_chart_for_these_rules(read):
    with pytest.raises(DuelError, match="no header row"):
        read("hand,stand\nhard 16,0.5\n")
    with pytest.raises(DuelError, match="no hands"):
        read(joined(GRID[:3]))
    with pytest.raises(DuelError, match="line 3: The header has no column for the dealer's hard"):
        read(CARD, EXPOSED)
    with pytest.raises(DuelError, match="line 1: The header has no column"):
        read("hand,2,3,4,5,6\n")
    with pytest.raises(DuelError, match="2,000 rows"):
        read(CARD + "remark\n" * 2000)
