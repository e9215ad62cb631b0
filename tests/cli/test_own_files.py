"""The user's own files: no output replaces one, and none gives away where they are kept."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import duel

CHART = "hand,stand\nhard 4..16,hit\nhard 17..21,stand\nsoft 12..21,stand\n"
LOG = "player,cards\nSam,10 7\nSam,9 9\nSam,10 2 6\n"
FILES = {
    "chart.csv": CHART,
    "chart.svg": CHART,
    "chart.json": CHART,
    "chart.html": CHART,
    "rules.csv": "tie = 'second'\n",
    "rules.json": "tie = 'second'\n",
    "log.csv": LOG,
    "payoffs.svg": ",a,b\na,1,-1\nb,-1,1\n",
    "indices.csv": "16 v 10: 0\n",
}


@pytest.fixture
def files(cli):
    """Writes the files. Call it to see that they are as they were, and that there are no more."""
    for name, text in FILES.items():
        Path(name).write_text(text)
    os.link("chart.csv", "hard.csv")
    Path("soft.csv").symlink_to("chart.csv")

    def untouched():
        found = {path.name: path.read_text() for path in Path().iterdir()}
        return found == FILES | {"hard.csv": CHART, "soft.csv": CHART}

    return untouched


@pytest.mark.parametrize(
    "line",
    [
        "respond chart.csv --save chart.csv",
        "respond slip:chart.csv,0.3 --save chart.csv",
        "respond mix:17=1,slip:chart.csv,0.3=1 --save ./chart.csv",
        "respond soft.csv --save chart.csv",
        "respond chart.csv --save soft.csv",
        "respond slip:chart.csv,0.3 --save hard.csv",
        "respond 17 --rules rules.csv --save rules.csv",
        "matrix 17 --against slip:chart.csv,0.1 --out chart.csv",
        "values --against chart.csv --out chart.csv",
        "rank 17 chart.svg --weight chart.svg=2 --evolve --plot chart.svg",
        "compare standard ochko --careless slip:chart.svg,0.1 --plot chart.svg",
        "equilibrium --matrix payoffs.svg --plot payoffs.svg",
        "fit log.csv --save log.csv",
        "export slip:chart.json,0.1 --out chart.json",
        "export 17 --rules rules.json --out rules.json",
        "report chart.html slip:chart.html,0.1",
        "play --against slip:chart.csv,0.1 --log rules.csv --rules rules.csv",
        "casino indices --indices indices.csv --save indices.csv",
        "tournament 17 --hands 1e12 --checkpoint new.png --plot ./new.png",
        "tournament slip:chart.svg,0.1 --hands 1e12 --plot chart.svg",
        "tournament slip:chart.csv,0.1 --hands 1e12 --checkpoint chart.csv",
    ],
)
def test_an_output_never_replaces_another_file_of_the_command(cli, files, line):
    run = cli(line)
    assert (run.code, "also uses that file" in run.stderr) == (2, True)
    assert files()


def test_two_outputs_cannot_be_one_file_through_a_link(cli):
    Path("reply.svg").symlink_to("reply.csv")
    assert "also uses that file" in cli("respond 17 --save reply.csv --plot reply.svg").stderr
    assert not Path("reply.csv").exists()


def test_a_file_on_standard_input_is_not_replaced(files):
    line = [sys.executable, "-m", "duel", "fit", "-", "--save", "log.csv"]
    with open("log.csv") as log:
        run = subprocess.run(line, stdin=log, capture_output=True, text=True)
    assert (run.returncode, "also uses that file" in run.stderr, files()) == (2, True, True)


def test_the_library_replaces_no_input_of_the_same_call(files):
    with pytest.raises(duel.DuelError, match="also uses that file"):
        duel.export("mix:17=1,chart.json=1", "chart.json")
    with pytest.raises(duel.DuelError, match="also uses that file"):
        duel.report("chart.html", [17], against=Path("chart.html"))
    assert files()


def test_a_later_command_may_replace_the_file(cli, files):
    assert cli("respond chart.csv").code == cli("respond 16 --save chart.csv").code == 0
    assert not files()


@pytest.fixture
def folder(cli, tmp_path):
    private = tmp_path / "Ann's secret & co"
    private.mkdir()
    (private / "c.csv").write_text(CHART)
    return private


@pytest.mark.parametrize("form", ["{}", "slip:{},0.1", "mix:17/19=1/3,{}=2/3"])
def test_a_bot_names_its_chart_without_the_folders(cli, folder, form):
    given = form.format(folder / "c.csv")
    assert cli("export --out bot.json --json", given).json["strategy"] == given
    assert json.loads(Path("bot.json").read_text())["strategy"] == form.format("c.csv")


@pytest.mark.parametrize(
    "line",
    [
        "export --loses 20% --out out.js",
        "export --out out.py",
        "matrix --out out.md",
        "matrix --out out.csv",
        "matrix --out out.json",
        "rank --decks inf --out out.tex",
        "tournament --hands 100 --out out.csv",
        "matrix --out out.nfg",
        "matrix --fractions --out out.nfg",
        "matrix --plot out.svg",
        "respond --plot out.svg",
        "report out.html --hands 100 --decks inf",
    ],
)
def test_what_is_made_to_pass_on_names_no_folder(cli, folder, line):
    assert cli(line, folder / "c.csv").code == 0
    (out,) = Path().glob("out.*")
    text = out.read_text("utf-8")
    assert "c.csv" in text
    assert "secret" not in text
    assert folder.parent.name not in text


def test_files_of_one_name_keep_the_folders_that_tell_them_apart(cli, folder):
    for name in ("old", "new"):
        (folder / name).mkdir()
        (folder / name / "c.csv").write_text(CHART)
    assert cli("matrix --out out.md", folder / "old/c.csv", folder / "new/c.csv").code == 0
    assert "| edge | old/c.csv | new/c.csv |" in Path("out.md").read_text()
