"""The command line, as people and scripts use it."""

import csv
import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
from typer.main import get_command

import duel
from duel.__main__ import main
from duel.cli import make_app

TOURNAMENT = "tournament --hands 2000 --seed 1"
HEAVY = {"joblib", "llvmlite", "matplotlib", "nashpy", "numba", "scipy"}


def command_names(command, path=()):
    if not hasattr(command, "commands"):
        return [" ".join(path)]
    return [n for word, sub in command.commands.items() for n in command_names(sub, (*path, word))]


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def widest(text):
    return max(map(len, text.splitlines()))


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("matrix", "rows columns edge win draw loss"),
        ("matrix 16 17 --fractions", "rows columns edge win draw loss edge_fractions"),
        ("equilibrium", "value first second exploitability"),
        ("outcomes 17", "totals"),
        (TOURNAMENT, "rows columns hands seed edge stderr exact agrees"),
    ],
)
def test_json_has_the_promised_keys_and_text_fits_80_columns(cli, line, keys):
    assert set(keys.split()) <= set(cli(line, "--json").json)
    plain = cli(line)
    assert (plain.code, plain.stderr) == (0, "")
    assert widest(plain.stdout) <= 80


def test_matrix_json_is_the_library_result_at_full_precision(cli):
    found = cli("matrix 15..17 --against 18 --against 12..13 --decks 2 --json").json
    assert (found["rows"], found["columns"]) == (["15", "16", "17"], ["18", "12", "13"])
    table = duel.matrix("15..17", ["18", "12..13"], rules=duel.Rules(decks=2))
    for figure in ("edge", "win", "draw", "loss"):
        assert found[figure] == getattr(table, figure).array.tolist()


def test_fractions_match_the_floats(cli):
    ((exact,),) = cli("matrix 17 --against 18 --fractions --json").json["edge_fractions"]
    assert re.fullmatch(r"\d+/\d+", exact)
    assert float(Fraction(exact)) == pytest.approx(duel.matrix().edge[17, 18], abs=1e-14)


@pytest.mark.parametrize("figure", ["win", "draw", "loss"])
def test_show_picks_the_figure(cli, figure):
    chance = getattr(duel.matrix(17, 12), figure)[17, 12]
    row = re.search(r"^17 +(\S+)", cli("matrix 17 --against 12 --show", figure).stdout, re.M)
    assert float(row[1]) == pytest.approx(100 * chance, abs=0.05)


def test_equilibrium_answers_in_words_and_json(cli):
    assert "Stop at 17." in cli("equilibrium").stdout
    found = cli("equilibrium --json").json
    assert found["first"] == found["second"] == {"17": 1}


def test_outcomes_name_every_total(cli):
    totals = cli("outcomes 17 --json").json["totals"]
    assert list(totals) == ["17", "18", "19", "20", "21", "bust"]
    assert sum(totals.values()) == pytest.approx(1)


def test_an_unseeded_tournament_prints_the_seed_that_repeats_it(cli):
    first = cli("tournament 17 18 --hands 1000").stdout
    seed = re.search(r"seed (\d+)", first)[1]
    assert cli("tournament 17 18 --hands 1000 --jobs 1 --seed", seed).stdout == first


@pytest.mark.parametrize("hands", ["2000", "2_000", "2,000", "2e3"])
def test_ways_to_write_a_count(cli, hands):
    assert cli("tournament 17 --seed 1 --json --hands", hands).json["hands"] == 2000


def test_out_writes_the_format_of_its_extension(cli):
    printed = cli("matrix 16 17 --json --out m.json").json
    assert json.loads(Path("m.json").read_text()) == printed
    cli("matrix 16 17 --out m.CSV")
    header, *rows = csv.reader(Path("m.CSV").read_text().splitlines())
    assert header[1:] == [row[0] for row in rows] == ["16", "17"]
    assert np.array(rows, dtype=float)[:, 1:].tolist() == printed["edge"]
    cli("matrix 16 17 --out m.md")
    assert f"| {printed['edge'][1][0]:+.4%} |" in Path("m.md").read_text()
    assert sorted(os.listdir()) == ["m.CSV", "m.json", "m.md"]


@pytest.mark.parametrize(
    ("line", "name", "mark"),
    [
        ("matrix", "a.png", b"\x89PNG"),
        ("equilibrium", "a.svg", b"<svg"),
        (TOURNAMENT, "a.pdf", b"%PDF"),
    ],
)
def test_plot_writes_a_picture_and_leaves_the_json_alone(cli, line, name, mark):
    assert cli(line, "16..18", "--json", "--plot", name).json == cli(line, "16..18", "--json").json
    assert mark in Path(name).read_bytes()[:500]
    assert os.listdir() == [name]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("matrix seventeen", "Unknown strategy 'seventeen'"),
        ("matrix --against seventeen --out new.csv", "Unknown strategy 'seventeen'"),
        ("equilibrium seventeen --plot new.png", "Unknown strategy 'seventeen'"),
        ("matrix 22 --out old.csv", "22 is past the target"),
        ("tournament 17..22", "22 is past the target"),
        ("outcomes 15..19", "one strategy"),
        ("outcomes", "STRATEGY"),
        ("matrix --decks 0", "decks must be"),
        ("equilibrium --decks 1.5", "decks must be"),
        ("matrix --show luck", "'luck'"),
        ("matrix --out nowhere/new.csv", "no folder 'nowhere'"),
        ("matrix --out old.csv/new.csv", "no folder 'old.csv'"),
        ("matrix --out folder.csv", "it is a folder"),
        ("matrix --out old.csv --plot nowhere/new.png", "no folder 'nowhere'"),
        ("matrix --out new.docx", "'.docx' is unknown"),
        ("matrix --out new", "no extension"),
        ("tournament --hands 1e12 --plot new.bmp", "'.bmp' is unknown"),
        ("tournament --hands 0", "hands must be"),
        ("tournament --hands many", "'many'"),
        ("tournament --jobs 0", "jobs must be"),
        ("tournament --seed -1", "seed must be"),
        ("matirx", "matirx"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, line, cause):
    Path("old.csv").write_text("kept")
    Path("folder.csv").mkdir()
    run = cli(line)
    assert (run.code, run.stdout) == (2, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr
    assert sorted(map(str, Path().rglob("*"))) == ["folder.csv", "old.csv"]
    assert Path("old.csv").read_text() == "kept"


def test_a_full_disk_leaves_the_old_file(cli, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    Path("old.csv").write_text("kept")
    monkeypatch.setattr(os, "fsync", fail)
    run = cli("matrix 17 --out old.csv")
    assert run.code == 2
    assert "No space left" in run.stderr
    assert os.listdir() == ["old.csv"]
    assert Path("old.csv").read_text() == "kept"


@pytest.mark.parametrize("name", command_names(get_command(make_app())))
def test_help_has_an_example(cli, name):
    run = cli(name, "--help")
    assert run.code == 0
    assert re.search(rf"Examples?:\s+duel {name}\b", run.stdout)
    assert widest(run.stdout) <= 80


def test_version_and_both_ways_to_start(cli, tmp_path):
    assert cli("--version") == (0, f"duel {duel.__version__}\n", "")
    assert python("-m", "duel", "--version").stdout == f"duel {duel.__version__}\n"
    assert entry_points(group="console_scripts")["duel"].load() is main


def test_matrix_loads_no_heavy_library():
    run = python("-X", "importtime", "-m", "duel", "matrix")
    loaded = set(re.findall(r"\| +(\w+)", run.stderr))
    assert run.returncode == 0
    assert "numpy" in loaded
    assert not loaded & HEAVY
