"""Files for other tools, arrays, notebooks, and every hand's values."""

import csv
import io
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import duel
from duel.game.cards import parse_cards
from duel.output.files import save
from duel.output.files.nfg import nfg_text
from duel.output.files.spreadsheet import csv_text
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


def test_nfg_is_exact_with_the_row_changing_fastest(cli):
    exact = duel.matrix([16, 17], "15..17", fractions=True).edge.array.tolist()
    assert "--decimals" in cli("matrix 16 17 --against 15..17 --out a.nfg").stdout
    assert nfg_payoffs("a.nfg") == exact
    table = cli("matrix 16 17 --against 15..17 --out b.nfg --decimals --json").json
    assert np.array(nfg_payoffs("b.nfg"), float).tolist() == table["edge"]
    assert "/" not in Path("b.nfg").read_text()


def test_nfg_rounds_only_the_cells_that_it_must(cli):
    table = cli("matrix feel:17,1 16 --against 17 --out a.nfg --json").json
    (feel,), (limit,) = nfg_payoffs("a.nfg")
    assert float(feel) == table["edge"][0][0]
    assert limit == duel.matrix(16, 17, fractions=True).edge[16, 17]
    assert "no exact fractions for feel:17,1" in table["notes"][0]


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


@pytest.mark.parametrize(
    "line",
    [
        "matrix 17 a.csv --out a.csv",
        "matrix 17 --against ./a.csv --out a.csv",
        "respond a.csv --save a.csv",
        "values --against a.csv --out a.csv",
        "tournament 17 --checkpoint b.png --plot ./b.png",
    ],
)
def test_an_output_never_replaces_another_file_of_the_run(cli, line):
    chart = "hand,stand\nhard 4..16,hit\nhard 17..21,stand\nsoft 12..21,stand\n"
    Path("a.csv").write_text(chart)
    run = cli(line)
    assert (run.code, "also uses that file" in run.stderr) == (2, True)
    assert [path.read_text() for path in Path().iterdir()] == [chart]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_unbuffered_output_that_is_cut_short_is_an_error(tmp_path):
    script = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); "
    script += "from duel.__main__ import main; main()"
    with (tmp_path / "rules.toml").open("w") as file:
        command = [sys.executable, "-uBc", script, "rules", "standard"]
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "Cannot write to standard output" in done.stderr) == (2, True)


def test_arrays_and_nashpy():
    table = duel.matrix([16, 17], "15..17", fractions=True)
    first, second = table.to_nashpy().payoff_matrices
    assert first.tolist() == (-second).tolist() == np.asarray(table, float).tolist()
    assert first[1, 0] == float(table.edge[17, 15])


def cells(result):
    page = ElementTree.fromstring(result._repr_html_())
    return [cell.text for cell in page.iter() if cell.tag in ("td", "th", "caption")]


def test_notebook_tables_hold_the_figures_and_escape_names():
    rules, named = duel.Rules(**TOY), {"<b>&": 5, "six": 6}
    table = duel.matrix(named, rules=rules)
    figure = f"{table.edge['<b>&', 'six']:.6g}"
    for result in (table, table.edge, duel.equilibrium(named, rules=rules)):
        assert {"<b>&", figure} <= set(cells(result))
    assert "<b>&" in cells(duel.rank(named, rules=rules))
    assert figure in cells(duel.equilibrium(matrix=table))
    assert "A A" in cells(duel.values(5, rules=rules))
    large = duel.equilibrium(matrix=np.ones((60, 2))).matrix
    assert "Showing the first 50 of 60 rows" in cells(large)


def test_every_result_type_shows_in_a_notebook():
    for package in (duel, duel.casino):
        for name in set(package.__all__) - {"Rules", "Hand", "DuelError", "ProofError"}:
            assert not name[0].isupper() or hasattr(getattr(package, name), "_repr_html_"), name


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"second_sees": ["bust", "count"], "natural": 1.5, "ace_bonus": 2},
        {"second_sees": ["cards"], "both_bust": "closer"},
        {"second_sees": ["total"], "decks": "inf", "max_cards": 4},
        {"separate_decks": True, "charlie": 3, "start_cards": 1},
    ],
)
def test_values_are_what_advise_says(changes):
    rules = duel.Rules(**TOY | changes)
    seat = "second" if rules.second_sees else "first"
    found = duel.values(6, rules=rules, seat=seat)
    assert len(set(zip(found.cards, found.seen, strict=True))) == len(found)
    assert found.surprise.any() == bool(rules.second_sees)
    for row in range(0, len(found), len(found) // 15 + 1):
        advice = duel.advise(found.cards[row], 6, rules=rules, seat=seat, seen=found.seen[row])
        for name in ("total", "soft", "action", "stand", "hit", "bust"):
            wanted = np.nan if getattr(advice, name) is None else getattr(advice, name)
            assert getattr(found, name)[row] == pytest.approx(wanted, abs=1e-12, nan_ok=True)
        assert found.surprise[row] == bool(advice.notes)


def test_values_as_csv_cover_every_hand(cli):
    printed = cli("values --against 17").stdout
    assert cli("values --against 17 --out v.csv").code == 0
    assert Path("v.csv").read_text() == printed
    rows = {row["cards"]: row for row in csv.DictReader(io.StringIO(printed))}
    hands = [()]
    for card in range(1, 11):
        hands = [h + (card,) * n for h in hands for n in range(5) if sum(h) + card * n <= 21]
    listed = {parse_cards(cards, duel.Rules().cards) for cards in rows}
    assert listed == {hand for hand in hands if len(hand) > 1}
    assert float(rows["6 10"]["hit"]) == pytest.approx(duel.advise("10 6", 17).hit, abs=1e-14)
    assert float(rows["6 10"]["bust"]) == pytest.approx(30 / 50)


def test_values_of_dice_with_too_many_hands_to_list():
    rules = duel.Rules(decks="inf", target=100)
    found = duel.values(95, rules=rules)
    row = found.total.tolist().index(93)
    assert "too many hands" in found.notes[0]
    assert found.hit[row] == pytest.approx(duel.advise(found.cards[row], 95, rules=rules).hit)


def test_values_where_every_deal_busts():
    with pytest.raises(duel.DuelError, match="busts on the deal"):
        duel.values(rules=duel.Rules(cards={9: 8}, target=12))


def test_values_in_parts_and_past_the_limit(cli):
    part = cli("values --against 17 --second-sees total --seen 'total 18' --json").json
    assert (set(part["seen"]), part["seat"]) == ({"total 18"}, "second")
    refused = cli("values --second-sees cards --seat second")
    assert (refused.code, "1,000,000" in refused.stderr) == (2, True)
