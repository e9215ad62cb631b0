"""The casino commands, as people and scripts use them."""

import csv
import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from duel import casino
from duel.casino.charts import ROWS
from duel.reading.rules import presets

UPCARDS = [*map(str, range(2, 11)), "A"]
FLAGS = {
    "--decks 2": {"decks": 2},
    "--h17": {"h17": True},
    "--no-das": {"das": False},
    "--double 10-11": {"double": "10-11"},
    "--split-hands inf": {"split_hands": "inf"},
    "--resplit-aces": {"resplit_aces": True},
    "--hit-split-aces": {"hit_split_aces": True},
    "--surrender early": {"surrender": "early"},
    "--no-peek": {"peek": False},
    "--blackjack 6:5": {"blackjack": "6:5"},
    "--variant joker": {"variant": "joker"},
    "--tied-blackjack wins": {"tied_blackjack": "wins"},
    "--removed 'K 5'": {"removed": "5 10"},
}


def prose(run):
    return " ".join(run.stdout.split())


def shown_cells(text):
    """(row, column) → cell, read back from printed grids, with merged rows spelled out."""
    cells = {}
    if re.search("^dealer +2 ", text, re.M):  # side by side
        lines = [line for line in text.splitlines() if re.match("hard|soft|   ", line)]
        found = re.findall(r"(?:hard|soft|pair) \S+(?: +[A-Z]+){10}", "\n".join(lines))
        text = "\n".join([" ".join(UPCARDS), *found])
    for block in text.strip().split("\n\n"):
        header, *lines = map(str.split, block.splitlines())
        if not lines or lines[0][0] != "hard":
            continue
        columns = [f"{header[1]} {n}" for n in header[2:]] if header[0] == "dealer" else header
        for kind, label, *row in lines:
            low, _, high = label.partition("-")
            for name in range(int(low), int(high) + 1) if high else [label]:
                cells |= {(f"{kind} {name}", c): x for c, x in zip(columns, row, strict=True)}
    return cells


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("dealer --steps", "upcards two_cards from_totals"),
        ("dealer --no-blackjack --h17 --decks 1 --removed 'A A A A'", "upcards"),
        ("hand 8,8 A --surrender early", "best ev chances insurance"),
        ("hand A,K 5", "best ev"),
        ("hand joker,6 10 --variant joker", "best ev notes"),
        ("hand 10,9 10,9 --rules double-exposure", "best ev"),
        ("chart --values --rules shoe-h17", "hard soft pairs margins"),
        ("chart --values --variant double-exposure --decks inf", "hard soft pairs"),
        ("chart --hit-stand-only --maximize wins --rules joker", "hard stand hit after_hit"),
        ("chart --hit-stand-only --variant double-exposure --decks inf", "hard stand hit"),
        ("edge --effects --play dealer --decks 1", "house_edge effects"),
        ("rules", "presets"),
    ],
)
def test_json_has_the_promised_keys_and_text_fits_80_columns(cli, line, keys):
    assert set(keys.split()) <= set(cli(f"casino {line} --json").json)
    plain = cli(f"casino {line}")
    assert (plain.code, plain.stderr) == (0, "")
    assert max(map(len, plain.stdout.splitlines())) <= 80
    assert not re.search(r"\bnan\b|…", plain.stdout)


def test_each_flag_sets_its_rule_and_is_named_in_the_output(cli):
    usual = cli("casino rules standard --json").json
    assert usual == vars(casino.Rules())
    assert {key for rule in FLAGS.values() for key in rule} == {
        field.name for field in fields(casino.Rules)
    }
    for flag, rule in FLAGS.items():
        assert cli(f"casino rules {flag} --json").json == usual | rule
    line = "casino hand 9,7 5 --decks 1 --split-hands 3"
    headings = {cli(f"{line} {flag}").stdout.partition("Rules:")[2] for flag in ("", *FLAGS)}
    assert len(headings) == len(FLAGS) + 1


def test_switches_override_a_file_only_when_typed(cli):
    unusual = {
        "h17": True,
        "das": False,
        "resplit_aces": True,
        "hit_split_aces": True,
        "peek": False,
    }
    Path("mine.toml").write_text("".join(f"{k} = {v}\n".lower() for k, v in unusual.items()))
    usual = vars(casino.Rules())
    assert cli("casino rules mine.toml --json").json == usual | unusual
    back = "--s17 --das --no-resplit-aces --no-hit-split-aces --peek"
    assert cli(f"casino rules mine.toml {back} --json").json == usual


@pytest.mark.parametrize("name", presets("casino"))
def test_a_preset_says_what_it_leaves_out_and_prints_as_a_file(cli, name):
    assert "Leaves out:" in cli("casino rules", name).stdout
    Path("copy.toml").write_text(cli("casino rules", name, "--h17").stdout)
    assert casino.load_rules("copy.toml") == casino.load_rules(name, h17=True)


def test_figures_match_eric_farmers_analyser(cli):
    assert cli("casino edge --json").json["house_edge"] == pytest.approx(0.00402870236, abs=1e-10)
    assert "house edge is 0.6181%" in prose(cli("casino edge --h17 --play chart"))
    words = prose(cli("casino edge --decks 1"))
    assert all(part in words for part in ("-0.1819%", "player is ahead"))
    hand = cli("casino hand 8,8 10 --json").json
    assert (hand["best"], hand["ev"]["split"]) == ("split", pytest.approx(-0.474893751, abs=1e-8))
    ace = cli("casino dealer --decks 1 --json").json["upcards"]["A"]
    assert ace["blackjack"] == pytest.approx(16 / 51)
    peeked = cli("casino dealer --decks 1 --no-blackjack --json").json["upcards"]["A"]
    assert peeked["bust"] == pytest.approx(0.116539667 * 51 / 35)


@pytest.mark.parametrize("flags", ["--rules textbook", "--rules double-exposure --decks inf"])
def test_the_printed_chart_the_json_and_the_file_agree(cli, flags):
    found = cli(f"casino chart --json {flags}").json
    cells = {
        (f"{kind.removesuffix('s')} {name}", column): code
        for kind in ("hard", "soft", "pairs")
        for name, row in found[kind].items()
        for column, code in row.items()
    }
    assert shown_cells(cli(f"casino chart --save c.csv {flags}").stdout) == cells
    header, *rows = csv.reader(Path("c.csv").read_text().splitlines())
    assert (header[0], tuple(row[0] for row in rows)) == ("hand", ROWS)
    assert {(r[0], c): x for r in rows for c, x in zip(header[1:], r[1:], strict=True)} == cells
    assert "No cell is wrong" in cli(f"casino chart --check c.csv {flags}").stdout
    played = cli(f"casino edge --play c.csv --json {flags}").json
    assert played["house_edge"] == pytest.approx(found["house_edge"], abs=1e-14)


def test_values_are_printed_in_per_cent_and_missing_ones_are_null(cli):
    margins = cli("casino chart --decks inf --json").json["margins"]
    assert margins["hard 21"] == dict.fromkeys(UPCARDS)
    ev = cli("casino hand 10,6 10 --decks inf --json").json["ev"]
    shown = shown_cells(cli("casino chart --decks inf --values").stdout)
    assert float(shown["hard 16", "10"]) == pytest.approx(100 * (ev["hit"] - ev["stand"]), abs=0.01)
    assert shown["hard 21", "10"] == "-"


def test_the_beginners_chart_shows_its_three_tables(cli):
    text = cli("casino chart --decks inf --hit-stand-only --maximize wins --values").stdout
    text = text.partition("Each cell's")[0]
    _, after_hit, standing, hitting, chart = re.split(r"Totals after|The chance|Hit or stand", text)
    assert re.search(r"^bust +30.77 38.46 46.15", after_hit, re.M)  # 4, 5 and 6 cards of 13
    assert shown_cells(standing)["hard 16", "6"] == "42.3"  # the dealer's chance of a bust
    assert float(shown_cells(hitting)["hard 16", "6"]) < 100 * 5 / 13
    assert set(shown_cells(chart.partition(":")[2]).values()) == {"H", "S"}


def test_check_exits_1_and_prices_the_wrong_cell(cli):
    cli("casino chart --decks inf --save c.csv")
    Path("c.csv").write_text(Path("c.csv").read_text().replace("hard 12,H", "hard 12,S"))
    plain = cli("casino chart --decks inf --check c.csv")
    assert plain.code == 1
    assert re.search(r"^hard 12 +2 +S +H +0\.0", plain.stdout, re.M)
    run = cli("casino chart --decks inf --check c.csv --json")
    assert run.code == 1
    found = run._replace(code=0).json
    (cell,) = found["wrong"]
    assert cell["cost"] == pytest.approx(found["house_edge"] - found["best_house_edge"])


def test_colour_is_for_terminals(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    plain = cli("casino chart --decks inf").stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = cli("casino chart --decks inf").stdout
    assert "\x1b" not in plain
    assert len(set(re.findall(r"\x1b\[([\d;]+)m +[HSDP]\x1b", coloured))) == 4


@pytest.mark.parametrize(
    "flags",
    ["--variant joker --surrender early --h17 --values", "--rules double-exposure --decks inf"],
)
def test_the_picture_is_one_page_within_a4_and_letter(cli, flags):
    assert cli(f"casino chart {flags} --plot c.pdf").code == 0
    (box,) = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", Path("c.pdf").read_bytes())
    assert float(box[0]) <= 595
    assert float(box[1]) <= 792


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edge --decks 0", "decks must be"),
        ("edge --surrender sometimes", "'sometimes'"),
        ("edge --split-hands 2 --resplit-aces", "contradicts"),
        ("edge --rules textbok", "textbook"),
        ("edge --play perfekt", "perfect"),
        ("edge --play gone.csv", "gone.csv"),
        ("hand 10 6", "two cards or more"),
        ("hand 'A A A A' A --decks 1", "5 aces"),
        ("hand 10,6,K 5", "bust"),
        ("chart --maximize luck --save new.csv", "'luck'"),
        ("chart --save new.xlsx", "'.xlsx' is unknown"),
        ("chart --save new.csv --plot nowhere/new.png", "no folder"),
        ("chart --check old.csv --save new.csv", "old.csv"),
        ("chart --check old.csv --save old.csv", "also uses that file"),
        ("chart --check old.csv --hit-stand-only", "full chart"),
        ("rules textbook --rules joker", "once"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, line, cause):
    Path("old.csv").write_text("kept")
    run = cli(f"casino {line}")
    assert (run.code, run.stdout) == (2, "")
    assert cause in run.stderr
    assert os.listdir() == ["old.csv"]
    assert Path("old.csv").read_text() == "kept"


def test_other_commands_do_not_load_the_casino():
    code = "import sys, duel.cli; print([m for m in sys.modules if 'duel.casino.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("grids", [["margins"], ["margins", "stand", "hit"]])
def test_cells_that_the_shoe_cannot_deal_have_no_figures(cli, grids):
    line = "casino chart --decks 1 --removed 'A A A A 5 5 5' --split-hands 1 --values"
    line += " --hit-stand-only" * ("hit" in grids)
    found = cli(f"{line} --json").json
    for grid in map(found.get, grids):
        assert grid["hard 16"]["A"] is grid["soft 17"]["6"] is None
        assert None not in (grid["hard 16"]["5"], grid["hard 4"]["2"])
    shown = cli(line).stdout
    assert len(re.findall(r"^soft 17( +-){10}$", shown, re.MULTILINE)) == len(grids)
    assert "cannot be dealt from this shoe" in shown
    assert not re.search(r"\bnan\b", shown)
    assert not casino.chart(rules=casino.Rules(decks="inf"), hit_stand_only="hit" in grids).notes
