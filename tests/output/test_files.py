"""Files for other tools."""

import csv
import io
import json
import re
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas
import pytest

import duel
from duel.core.writing import write_file
from duel.output.dispatch import save_file as save, table_as
from duel.output.files import csv_text
from duel.output.nfg import nfg_text
from duel.reading.payoffs.table import read_payoffs

TOY = {"cards": {1: 3, 2: 2, 4: 3}, "target": 7, "ace_bonus": 3}
NAMES = ["=1+1", "-x", "@a", "+b", "'=c", "# d", "h;=1", 'e "f", g', "<b>é</b>; columns: 1"]


def nfg_payoffs(path):
    header, blank, *lines = Path(path).read_text(encoding="ascii").splitlines()
    counts = re.fullmatch(r'NFG 1 R "[^"\\]*" \{ "first" "second" \} \{ (\d+) (\d+) \}', header)
    pairs = [tuple(map(Fraction, line.split(" "))) for line in lines]
    assert not blank
    assert all(first == -second for first, second in pairs)
    assert len(pairs) == int(counts[1]) * int(counts[2])
    return [[first for first, _ in pairs[row :: int(counts[1])]] for row in range(int(counts[1]))]


@pytest.mark.parametrize("flags", ["", "--decimals", "--fractions --decimals"])
def test_nfg_has_whole_floats_as_plain_decimals(cli, flags):
    """OpenSpiel takes a fraction with a part of over 32 bits for 0."""
    table = cli(f"matrix 16 17 --against 15..17 --out a.nfg {flags} --json").json
    assert np.array(nfg_payoffs("a.nfg"), float).tolist() == table["edge"]
    assert re.fullmatch(r"[-0-9.\s]+", Path("a.nfg").read_text().partition("\n")[2])
    assert not table["notes"]


def test_nfg_with_fractions_is_exact_with_the_row_changing_fastest(cli):
    exact = duel.matrix([16, 17], "15..17", fractions=True).edge.array.tolist()
    assert "OpenSpiel" in cli("matrix 16 17 --against 15..17 --out a.nfg --fractions").stdout
    assert nfg_payoffs("a.nfg") == exact


@pytest.mark.parametrize(
    "flags", ["--out a.nfg --show win", "--decimals", "--decimals --out a.csv"]
)
def test_nfg_flags_that_clash(cli, flags):
    assert cli(f"matrix 17 {flags}").code == 2
    assert not list(Path().iterdir())


@pytest.mark.parametrize("kind", ["csv", "json", "nfg"])
def test_names_stay_text_and_read_back(kind, tmp_path):
    named = {name: 4 + place % 4 for place, name in enumerate(NAMES)}
    table = duel.matrix(named, named, rules=duel.Rules(**TOY), fractions=True)
    path = tmp_path / f"table.{kind}"
    if kind in ("json", "xlsx"):
        write_file(path, table_as(table, path.suffix))
    else:
        path.write_text(nfg_text(table.edge, "duel")) if kind == "nfg" else save(table, path)
    grid = read_payoffs(path).grid
    assert list(grid.rows) == list(grid.columns) == NAMES
    assert grid.array.tolist() == table.edge.array.tolist()
    if kind == "csv":
        header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
        assert not any(name[0] in "=+-@" for name in header + [row[0] for row in rows])
        assert ";=" not in "".join(header)
        assert min(Fraction(cell) for row in rows for cell in row[1:]) < 0


def test_any_csv_keeps_formulas_as_text():
    assert csv_text([["=1", "a;=1", "b\r=1", -1]]) == "'=1,a;'=1,\"b\n=1\",-1\n"


@pytest.mark.parametrize(
    "line",
    [
        "matrix 16 17 --decks inf",
        "matrix 16 17 --decks inf --first-to 3",
        "tournament 16 17 --hands 1000 --seed 1",
        "rank 16 17 --decks inf",
        "compare wheel eleven-cards",
    ],
)
def test_every_format_of_out_has_the_same_table(cli, line):
    printed = cli(f"{line} --json --out t.json").json
    assert json.loads(Path("t.json").read_text()) == printed
    for kind in ("csv", "md", "tex", "xlsx"):
        assert cli(f"{line} --json --out t.{kind}").code == 0
    table = pandas.read_csv("t.csv")
    numbers = [
        each.select_dtypes(float).to_numpy() for each in (table, pandas.read_excel("t.xlsx"))
    ]
    assert numbers[0].size
    assert numbers[0][:, 0] == pytest.approx(numbers[1][:, 0])
    assert Path("t.md").read_text().count("|\n") - 2 == len(table)
    assert Path("t.tex").read_text().count("\\\\\n") - 1 == len(table)


def test_a_frame_holds_the_unrounded_figures():
    table = duel.matrix([16, 17], "15..17")
    assert table.to_frame().loc["16", "17"] == table.edge["16", "17"]
    assert table.win.to_frame().to_numpy().tolist() == table.win.array.tolist()
    assert (
        duel.matrix(5, 6, rules=duel.Rules(**TOY), fractions=True).to_frame().iat[0, 0]
        == (duel.matrix(5, 6, rules=duel.Rules(**TOY), fractions=True).edge[5, 6])
    )


def test_without_pandas_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(duel.DuelError, match="pip install pandas"):
        duel.matrix(17).to_frame()


def test_names_stay_text_in_latex():
    names = [r"\input{x}", "[5%] & $_#", "a--b~^<", "*Zoë\nx"]
    table = duel.matrix(dict.fromkeys(names, 5), 5, rules=duel.Rules(**TOY)).to_latex()
    assert [line.split(" & ")[0] for line in table.splitlines()[5:9]] == [
        r"\textbackslash{}input\{x\}",
        r"{[}5\%{]} \& \$\_\#",
        r"a-{}-b\textasciitilde{}\textasciicircum{}\textless{}",
        r"{*}Zoë\textbackslash{}nx",
    ]


def test_a_workbook_holds_names_as_text(tmp_path):
    names = ["12/17", "=1+1", "Zoë", "17"]
    named = {name: 4 + place for place, name in enumerate(names)}
    table, path = duel.matrix(named, named, rules=duel.Rules(**TOY)), tmp_path / "t.xlsx"
    write_file(path, table_as(table, ".xlsx"))
    header = next(openpyxl.load_workbook(path).active.rows)[1:]
    assert [(cell.value, cell.data_type) for cell in header] == [(name, "s") for name in names]
    assert list(read_payoffs(path).grid.rows) == names


def test_a_list_of_pairings_opens_in_excel_and_reads_back(tmp_path):
    names = ["12/17", "17/19", "=1+1", "Zoë"]
    named, path = dict(zip(names, range(15, 19), strict=True)), tmp_path / "t.csv"
    result = duel.tournament(named, named, hands=1000, seed=1)
    write_file(path, table_as(result, ".csv"))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(pandas.read_csv(path)["second"][:4]) == ["'12/17", "17/19", "'=1+1", "Zoë"]
    grid = read_payoffs(path).grid
    assert list(grid.rows) == list(grid.columns) == names
    assert grid.array.astype(float).tolist() == result.edge.array.tolist()


def test_a_matrix_marks_a_name_like_a_date_and_reads_back(cli):
    cli("matrix 12/17 17/19 --decks inf --out m.csv")
    assert Path("m.csv").read_bytes().startswith(b"edge,'12/17,17/19\n'12/17,")
    assert duel.equilibrium(matrix="m.csv").matrix.rows == ("12/17", "17/19")
    assert duel.check("m.csv", 10**6, rules=duel.Rules(decks="inf")).agrees


def test_a_tournaments_intervals_hold_the_exact_edge_95_times_in_100():
    held = []
    for seed in range(200):
        row = duel.tournament(5, 6, rules=duel.Rules(**TOY), hands=500, seed=seed, jobs=1)
        held.append(row.low[5, 6] <= row.exact[5, 6] <= row.high[5, 6])
    assert np.mean(held) == pytest.approx(0.95, abs=0.045)


@pytest.mark.parametrize("hands", [1, 2, 5])
def test_the_interval_of_a_few_hands_holds_the_exact_edge_too(hands):
    for seed in range(8):
        row = duel.tournament(5, 6, rules=duel.Rules(**TOY), hands=hands, seed=seed, jobs=1)
        assert -1 <= row.low[5, 6] <= row.exact[5, 6] <= row.high[5, 6] <= 1


def test_a_table_too_large_to_read_goes_to_a_file(cli):
    line = "matrix 10..42 --target 42 --decks inf"
    assert "33 rows and 33 columns, too many to read here. Add --out" in cli(line).stdout
    printed = cli(f"{line} --out m.csv").stdout
    assert len(printed.splitlines()) < 12
    assert "See m.csv." in printed
    assert pandas.read_csv("m.csv", index_col=0).shape == (33, 33)
