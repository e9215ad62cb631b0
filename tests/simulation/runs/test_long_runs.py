"""Checkpoints, and playing to a precision."""

import errno
import hashlib
import json
import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import duel
import duel.casino
from duel import DuelError, Rules
from duel.analyses.lineup import resolve_one
from duel.core import writing
from duel.game.charts import Chart
from duel.game.policy import Strategy
from duel.game.rules import FIRST
from duel.simulation.runs import checkpoint, runner
from duel.simulation.runs.jobs import Identity, StrategyFingerprint
from duel.simulation.runs.settings import RunSettings

KEPT = Path(__file__).parent / "checkpoints"
TOURNAMENT = "tournament 16 17 --against 18"
CASINO = "casino simulate --play dealer"
both_commands = pytest.mark.parametrize(
    ("command", "count"), [(TOURNAMENT, "--hands"), (CASINO, "--rounds")], ids=["duel", "casino"]
)


class Die:
    batch_size = 100

    def __init__(self):
        self.played = 0

    def play(self, count, seed):
        self.played += count
        return np.bincount(np.random.default_rng(seed).integers(6, size=count), minlength=6)

    def identity(self):
        return Identity("die", {}, {}, (6,), self.batch_size)


def roll(count, file, die=None, **more):
    plan = RunSettings("plays", count=count, seed=1, jobs=1, checkpoint=file, **more)
    return runner.run_job(plan, die or Die())


def saved_plays(file):
    saved = json.loads(Path(file).read_text())
    return saved["whole"]["plays"] + saved["short"]["plays"]


def refusal(cli, line):
    """The message with which run.json is refused, once it is seen to be untouched."""
    before, files = Path("run.json").read_bytes(), os.listdir()
    done = cli(f"{line} --checkpoint run.json")
    assert (done.code, done.stdout) == (2, "")
    assert (Path("run.json").read_bytes(), os.listdir()) == (before, files)
    return done.stderr


@settings(max_examples=20)
@given(counts=st.lists(st.integers(1, 450) | st.sampled_from([100, 200]), min_size=2, max_size=4))
def test_extending_equals_an_unbroken_run(counts, tmp_path_factory):
    file = tmp_path_factory.mktemp("die") / "run.json"
    for count in sorted(counts):
        assert roll(count, file).tallies.tolist() == roll(count, None).tallies.tolist()
        assert saved_plays(file) == count


def test_nothing_but_a_short_batch_is_played_twice(tmp_path):
    file, die = tmp_path / "run.json", Die()
    roll(250, file)
    roll(250, file, die)
    assert die.played == 0
    roll(400, file, die)
    assert die.played == 200


def test_ctrl_c_saves_what_was_played(tmp_path):
    def progress(done, total):
        if done == 300:
            raise KeyboardInterrupt

    assert roll(1_000, tmp_path / "run.json", progress=progress).interrupted
    assert saved_plays(tmp_path / "run.json") == 300


@both_commands
def test_a_command_without_a_seed_is_extended(cli, command, count):
    first = cli(f"{command} {count} 260001 --checkpoint run.json --json").json
    assert cli(f"{command} {count} 260001 --checkpoint run.json --json").json == first
    longer = cli(f"{command} {count} 600000 --checkpoint run.json --json").json
    assert longer == cli(f"{command} {count} 600000 --seed {first['seed']} --json").json
    assert "already holds 600,000" in refusal(cli, f"{command} {count} 599999")


@both_commands
def test_a_killed_run_goes_on(cli, command, count):
    line = f"{command} {count} 1e12 --jobs 1 --checkpoint run.json"
    with subprocess.Popen([sys.executable, "-m", "duel", *line.split()]) as process:
        try:
            deadline = time.monotonic() + 120
            while not (os.path.exists("run.json") and saved_plays("run.json")):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.02)
            second = cli(line)
        finally:
            process.kill()
    assert (second.code, "in use by another run" in second.stderr) == (2, True)
    line = f"{command} {count} {saved_plays('run.json') + 300_001} --json"
    resumed = cli(f"{line} --checkpoint run.json").json
    assert resumed == cli(f"{line} --seed {resumed['seed']}").json


def test_the_draft_of_a_killed_run_does_not_block_the_next(cli):
    Path(f".run.json.{os.getpid()}.part").write_text("{")  # in a container, the number recurs
    assert cli(f"{TOURNAMENT} --hands 100 --checkpoint run.json").code == 0
    assert os.listdir() == ["run.json"]


def make_every_save_due(monkeypatch):
    """Stage a clock that leaps further at each reading, since a slow save puts off the next."""
    monkeypatch.setattr(time, "monotonic", (20.0**power for power in range(200)).__next__)


@both_commands
def test_a_full_disk_leaves_the_last_save(cli, monkeypatch, command, count):
    room = iter(range(3))

    def fsync(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    line = f"{command} {count} 1e6 --seed 3 --json"
    with monkeypatch.context() as patch:
        make_every_save_due(patch)
        patch.setattr(os, "fsync", fsync)
        failed = cli(f"{line} --checkpoint run.json")
    assert (failed.code, "No space left" in failed.stderr) == (2, True)
    assert os.listdir() == ["run.json"]
    assert 0 < saved_plays("run.json") < 10**6
    assert cli(f"{line} --checkpoint run.json").json == cli(line).json


def hold_files(monkeypatch, held):
    """As on Windows, `os.replace` fails whenever `held()` says that a program has the file open."""
    replace = os.replace

    def unless_held(draft, path):
        if held():
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", unless_held)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


def test_a_file_that_is_held_for_a_moment_is_written(monkeypatch, tmp_path):
    hold_files(monkeypatch, iter([True, True, False]).__next__)
    writing.write_file(tmp_path / "file", "new")
    assert (tmp_path / "file").read_text() == "new"


def test_a_file_that_stays_held_is_left_as_it_was(monkeypatch, tmp_path):
    (tmp_path / "file").write_text("old")
    hold_files(monkeypatch, lambda: True)
    with pytest.raises(DuelError, match="another program has it open"):
        writing.write_file(tmp_path / "file", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("freed_at", "saved"), [(600, 1_000), (math.inf, 300)])
def test_a_held_checkpoint_does_not_end_the_run(monkeypatch, tmp_path, caplog, freed_at, saved):
    file, done = tmp_path / "run.json", [0]
    unbroken = roll(1_000, None).tallies.tolist()
    with monkeypatch.context() as patch:
        make_every_save_due(patch)
        hold_files(patch, lambda: 300 <= done[-1] < freed_at)
        outcome = roll(1_000, file, progress=lambda plays, _: done.append(plays))
    assert outcome.tallies.tolist() == unbroken
    assert caplog.text.count("another program has it open") == 1
    assert (os.listdir(tmp_path), saved_plays(file)) == (["run.json"], saved)
    assert roll(1_000, file).tallies.tolist() == unbroken


def test_a_checkpoint_is_locked_while_a_run_uses_it(tmp_path):
    with checkpoint.locked(tmp_path / "run.json"):
        for _ in range(2):  # a refused run must not undo the lock
            with pytest.raises(DuelError, match="in use by another run"):
                roll(100, tmp_path / "run.json")
    assert roll(100, tmp_path / "run.json").plays == 100


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_without_locks_both_runs_go_ahead_and_the_furthest_is_kept(tmp_path, monkeypatch, code):
    def no_locks(*_):
        raise OSError(code, os.strerror(code))

    def second_run(done, total):
        if done == 100:
            assert roll(900, file).plays == 900

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", no_locks)
    file = tmp_path / "run.json"
    assert roll(300, file, progress=second_run).plays == 300
    assert (os.listdir(tmp_path), saved_plays(file)) == (["run.json"], 900)
    assert roll(1_000, file).tallies.tolist() == roll(1_000, None).tallies.tolist()


@pytest.mark.parametrize(
    ("first", "second", "named"),
    [
        (TOURNAMENT, f"{TOURNAMENT} --seed 2", "its seed is 1, not 2"),
        (TOURNAMENT, f"{TOURNAMENT} --decks 2", "decks was the default and is now 2"),
        (f"{TOURNAMENT} --tie first", TOURNAMENT, 'tie was "first"'),
        (TOURNAMENT, "tournament 17 16 --against 18", "'16' in place of '17'"),
        (TOURNAMENT, f"{TOURNAMENT} --against 19", "its columns are '18' (1)"),
        ("tournament feel:17,1", "tournament feel:17,1.001", "in place of"),
        ("tournament mix:16=0.3,17=0.7", "tournament mix:16=0.4,17=0.6", "in place of"),
        (TOURNAMENT, CASINO, "from 'tournament', not 'casino simulate'"),
        (CASINO, f"{CASINO} --removed 5", "removed was"),
        (CASINO, f"{CASINO} --penetration 0.5", "penetration was 0.75 and is now 0.5"),
        (CASINO, f"{CASINO} --players 2", "players was 1"),
        (CASINO, f"{CASINO} --system ko", "system was"),
        (CASINO, f"{CASINO} --ramp 1=1,2=4", "ramp was"),
        (f"{CASINO} --decks inf", "casino simulate --decks inf", "'dealer' in place of 'chart'"),
    ],
)
def test_another_run_is_refused(cli, first, second, named):
    count = "--rounds" if first.startswith("casino") else "--hands"
    assert cli(f"{first} {count} 100 --seed 1 --checkpoint run.json").code == 0
    assert named in refusal(cli, second)


def test_a_chart_is_judged_by_what_it_plays(cli):
    chart = "hand,stand\nhard 4..16,hit\nhard 17..21,stand\nsoft 12..17,hit\nsoft 18..21,stand\n"
    Path("a.csv").write_text(chart)
    assert cli("tournament 16 a.csv --hands 100 --seed 1 --checkpoint run.json").code == 0
    Path("a.csv").write_text(chart + "10 6,0.5\n")
    assert "'a.csv' no longer plays as it did" in refusal(cli, "tournament 16 a.csv")
    Path("b.csv").write_text(chart)
    assert cli("tournament 16 b.csv --hands 200 --checkpoint run.json").code == 0


def test_a_solvers_last_digits_do_not_matter(tmp_path):
    rules = Rules(decks="inf", tie="first")
    ((_, chart),) = resolve_one("optimal", rules, FIRST).parts
    assert any(0 < row.stand < 1 for row in chart.rows)

    def play(change):
        rows = [row._replace(stand=abs(row.stand - change)) for row in chart.rows]
        optimal = Strategy.of("optimal", Chart(rows, has_seen=False))
        return duel.tournament(optimal, 17, rules=rules, hands=100, checkpoint=tmp_path / "run")

    assert play(0).seed == play(1e-9).seed
    with pytest.raises(DuelError, match="no longer plays"):
        play(1e-6)


def test_a_change_shows_among_many_chances():
    chances = np.linspace(0.1, 0.9, 5_000)
    edited, swapped = chances.copy(), chances.copy()
    edited[77] += 1e-4
    swapped[[0, 64]] = chances[[64, 0]]
    way, *others = (
        StrategyFingerprint.of("", b"", c) for c in (chances, chances + 1e-9, edited, swapped)
    )
    assert [way.matches(other) for other in others] == [True, False, False]


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace(b'"plays": 100', b'"plays": 101'), "checksum"),
        (lambda text: text.replace(b'"format": 1', b'"format": 2'), "newer format 2"),
        (lambda text: b"", "empty"),
        (lambda text: b'{"edge": 1}', "not a duel checkpoint"),
        (lambda text: b"\x80\x04\xff", "not a duel checkpoint"),
        (lambda text: b"[" * 100_000, "not a duel checkpoint"),
    ],
)
def test_a_bad_file_is_refused(cli, spoil, named):
    cli(f"{TOURNAMENT} --hands 100 --checkpoint run.json")
    Path("run.json").write_bytes(spoil(Path("run.json").read_bytes()))
    assert named in refusal(cli, TOURNAMENT)


@pytest.mark.parametrize(("name", "named"), [(".", "a folder"), ("no/run.json", "no folder")])
def test_a_file_that_cannot_be_written_is_refused(cli, name, named):
    done = cli(f"{TOURNAMENT} --checkpoint {name}")
    assert (done.code, named in done.stderr) == (2, True)


# If one of these two fails, users' checkpoints would no longer give an unbroken run's numbers.
# Never remake the files: add a format, and go on dealing format 1 as before.
def test_format_1_of_a_tournament_still_goes_on(cli):
    shutil.copy(KEPT / "tournament-1.json", "run.json")
    line = (
        "tournament 16 17/19 feel:17,1 mix:16=0.3,17=0.7 --against 17 --against feel:16,2 "
        "--second-sees bust --hands 400000 --json"
    )
    resumed = cli(f"{line} --checkpoint run.json").json
    assert resumed == cli(f"{line} --seed 7").json
    gains = np.rint(np.array(resumed["edge"]) * 400_000).tolist()
    assert gains == [[-30163, 20842], [-31445, 5729], [-47743, -11190], [-31730, 10711]]


@pytest.mark.parametrize(
    ("name", "rule"), [("bust-seen", "--second-sees bust"), ("tie-second", "--tie second")]
)
def test_optimal_as_release_0_1_0_solved_it_is_dealt_again(cli, caplog, name, rule):
    old = KEPT / f"optimal-{name}-1.json"
    shutil.copy(old, "run.json")
    assert "in place of" in refusal(cli, f"tournament 16 17 {rule}")
    for hands in (130_000, 260_000):
        line = f"tournament optimal 17 {rule} --hands {hands} --json"
        assert cli(f"{line} --checkpoint run.json").json == cli(f"{line} --seed 7").json
    assert caplog.text.count("130,000 hands are dealt again") == 1
    assert [kept.read_bytes() for kept in Path().glob("run.json.*.old")] == [old.read_bytes()]


def as_by_another_release(change):
    """Change the run in run.json, spoil its tallies, and leave out what 0.2.0 did not record."""
    saved = json.loads(Path("run.json").read_text())
    del saved["sha256"]
    for ways in saved["run"]["ways"].values():
        ways[:] = [way[:3] for way in ways]
    change(saved["run"])
    for part in ("whole", "short"):
        saved[part]["tallies"] = [2 * tally for tally in saved[part]["tallies"]]
    checksum = hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()
    Path("run.json").write_text(json.dumps(saved | {"sha256": checksum}))


@pytest.mark.parametrize(
    ("line", "part", "place"),
    [
        ("tournament slip:optimal,0.1 --against 7 --target 9 --hands 1000", "rows", 0),
        ("tournament 7 --against mix:6=1,optimal=1 --target 9 --hands 1000", "columns", 0),
        ("casino simulate --decks inf --rounds 1000", "play", 0),
        ("casino simulate --decks 1 --indices all --rounds 1000", "play", 1),
    ],
)
def test_all_that_duel_computes_otherwise_is_dealt_again(cli, caplog, line, part, place):
    def change(run):
        run["ways"][part][place][1] = "another digest"
        if "--indices" in line:
            run["settings"]["indices"] += 1

    fresh = cli(f"{line} --checkpoint run.json --json").json
    if "--indices" in line:
        other = line.replace("all", "illustrious-18")
        assert "another choice of 'indices'" in refusal(cli, other)
    as_by_another_release(change)
    assert cli(f"{line} --checkpoint run.json --json").json == fresh
    assert "are dealt again" in caplog.text


def test_the_optimal_of_other_rules_is_judged_by_its_play(tmp_path):
    rules, file = duel.Rules(decks="inf"), tmp_path / "run"
    duel.tournament("optimal", 17, rules=rules, hands=100, checkpoint=file)
    other = resolve_one("optimal", duel.Rules(decks="inf", both_bust="second"), FIRST)
    with pytest.raises(duel.DuelError, match="no longer plays as it did"):
        duel.tournament(other, 17, rules=rules, hands=100, checkpoint=file)


def test_format_1_of_a_casino_simulation_still_goes_on(cli):
    shutil.copy(KEPT / "casino-1.json", "run.json")
    line = "casino simulate --decks 2 --h17 --players 2 --ramp 1=1,2=4 --rounds 400000 --json"
    resumed = cli(f"{line} --checkpoint run.json").json
    assert resumed == cli(f"{line} --seed 7").json
    assert (resumed["shoes"], round(resumed["gain"] * 1_600_000)) == (40689, 8311)


@both_commands
def test_a_precision_is_just_reached_on_any_cores(cli, command, count):
    line = f"{command} --seed 1 --precision 1e-3 --json"
    result = cli(f"{line} --jobs 1").json
    assert result == cli(f"{line} --jobs 3").json
    assert (result["precise"], result["interrupted"]) == (True, False)
    assert 0.9e-3 < np.max(result["stderr"]) <= 1e-3

    capped = cli(f"{line} {count} 300001 --checkpoint run.json").json
    assert (capped[count[2:]], capped["precise"], capped["interrupted"]) == (300_001, False, False)
    assert "the cap was hit" in cli(f"{command} --precision 1e-3 {count} 2000").stdout
    for _ in range(2):
        assert cli(f"{line} --checkpoint run.json").json == result


def test_a_precision_may_take_more_than_the_default_count_and_is_estimated():
    totals = []
    result = duel.tournament(17, 18, seed=1, precision=5e-4, progress=lambda _, n: totals.append(n))
    assert result.hands > 3_000_000
    assert totals == pytest.approx([result.hands] * len(totals), rel=0.05)


def test_a_standard_error_of_zero_is_not_trusted_early():
    for precision, plays in [(0.5, 1_000), (1e-4, 10_000)]:
        plan = RunSettings("plays", count=None, precision=precision, jobs=1)
        assert runner.run_job(plan, Die(), lambda played: 0).plays == plays


@pytest.mark.parametrize("precision", [0, -1e-3, 1e-12, 1, math.nan, math.inf, True, "fine"])
def test_a_bad_precision_is_named(precision):
    with pytest.raises(DuelError, match=r"^precision must be"):
        duel.casino.simulate(precision=precision)


def test_a_precision_out_of_reach_is_refused():
    with pytest.raises(DuelError, match=r"out of reach: it takes about \d.\de\+13 hands"):
        duel.tournament(17, precision=1e-7)


def test_a_run_that_never_gives_a_standard_error_ends():
    class Blank(Die):
        batch_size = 10**7

        def play(self, count, seed):
            return np.zeros(6, dtype=np.int64)

    with pytest.raises(DuelError, match="gave no standard error"):
        runner.run_job(RunSettings("plays", count=None, precision=0.1), Blank())
