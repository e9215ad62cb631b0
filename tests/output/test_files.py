"""Files for other tools."""

import csv
import io
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import duel
from duel.output.dispatch import save_file as save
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
    path.write_text(nfg_text(table.edge, "duel")) if kind == "nfg" else save(table, path)
    grid = read_payoffs(path).grid
    assert list(grid.rows) == list(grid.columns) == NAMES
    assert grid.array.tolist() == table.edge.array.tolist()
    if kind == "csv":
        header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8")))
        assert not any(name[0] in "=+-@" for name in header + [row[0] for row in rows])
        assert ";=" not in "".join(header)
        assert min(Fraction(cell) for row in rows for cell in row[1:]) < 0


def test_any_csv_keeps_formulas_as_text():
    assert csv_text([["=1", "a;=1", "b\r=1", -1]]) == "'=1,a;'=1,\"b\n=1\",-1\n"
