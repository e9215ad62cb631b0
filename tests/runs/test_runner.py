"""The runner, the random numbers and the verdict, apart from any game."""

import math
import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from duel.analyses.lineup import limits
from duel.game.rules import Rules
from duel.runs import runner
from duel.simulation.dealing import Dealing
from duel.simulation.randomness import fill_below, generator
from duel.simulation.verdict import FALSE_ALARMS, consistent


class Die:
    batch_size = 100

    def play(self, count, seed):
        return np.bincount(np.random.default_rng(seed).integers(6, size=count), minlength=6)


def run(job, count, seed, jobs, progress=None):
    return runner.follow(
        runner.RunSettings(count=count, seed=seed, jobs=jobs, progress=progress), job
    )


def interrupt_at(plays):
    def progress(done, total):
        if done >= plays:
            raise KeyboardInterrupt

    return progress


@settings(max_examples=15, deadline=None, derandomize=True)
@given(count=st.integers(1, 2_000), seed=st.integers(0, runner.MAX_SEED), jobs=st.integers(2, 5))
def test_totals_do_not_depend_on_jobs(count, seed, jobs):
    alone, together = (run(Die(), count, seed, each) for each in (1, jobs))
    assert alone.plays == together.plays == alone.tallies.sum() == count
    assert alone.tallies.tolist() == together.tallies.tolist()


def test_batches_and_seeds_differ():
    one, two = (run(Die(), count, 1, 1).tallies for count in (100, 200))
    assert two.tolist() != (2 * one).tolist()
    assert run(Die(), 100, 2, 1).tallies.tolist() != one.tolist()


def test_progress_counts_up_to_the_total():
    calls = []
    run(Die(), 250, 1, 2, lambda *call: calls.append(call))
    assert calls == [(100, 250), (200, 250), (250, 250)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupted_run_equals_a_shorter_one(jobs):
    played = run(Die(), runner.MAX_COUNT, 1, jobs, interrupt_at(300))
    assert played.plays == 300
    assert played.tallies.tolist() == run(Die(), 300, 1, 1).tallies.tolist()


def test_an_interrupt_before_any_play_goes_to_the_caller():
    class Interrupted(Die):
        def play(self, count, seed):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(Interrupted(), 1_000, 1, 1)


def test_batches_are_not_kept():
    class Wide(Die):
        def play(self, count, seed):
            return np.ones(10_000, dtype=np.int64)

    run(Wide(), 100, 1, 1)
    tracemalloc.start()
    run(Wide(), 50_000, 1, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 80_000  # of 500 batches


def test_a_dealing_survives_pickling():
    job = Dealing(Rules(), limits([16, 17]), limits([18]))
    copy = pickle.loads(pickle.dumps(job))
    assert np.array_equal(run(job, 999, 1, 1).tallies, run(copy, 999, 1, 1).tallies)


def numbers_below(bound, count):
    out = np.zeros(count, dtype=np.uint32)
    fill_below(generator(np.random.SeedSequence(5)), bound, out, count)
    return out


def test_the_generator_is_numpys_sfc64():
    words = np.random.SFC64(np.random.SeedSequence(5)).random_raw(50).tolist()
    halves = [half for word in words for half in (word % 2**32, word >> 32)]
    assert numbers_below(2**32, 100).tolist() == halves


def test_rejection_removes_the_bias_of_scaling():
    # Without rejection, half of these would be multiples of 3.
    shares = np.bincount(numbers_below(3 * 2**30, 90_000) % 3) / 90_000
    assert shares == pytest.approx(1 / 3, abs=0.007)


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "__pycache__").write_text("a file, so that no folder can be made here")
    (tmp_path / "kernel.py").write_text(
        "from duel.simulation.compiling import compiled\n"
        "@compiled\n"
        "def double(n): return 2 * n\n"
        "print(double(21), double.stats.cache_path)\n"
    )
    nowhere = str(tmp_path / "__pycache__" / "home")
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    done = subprocess.run(
        [sys.executable, tmp_path / "kernel.py"],
        env=os.environ | folders,
        capture_output=True,
        text=True,
    )
    assert done.stdout == "42 None\n", done.stderr


def test_a_kernel_is_compiled_again_when_a_part_in_another_file_changes(tmp_path):
    header = "from duel.simulation.compiling import compiled, inner\n"
    (tmp_path / "kernel.py").write_text(
        f"{header}from part import part\n@compiled\ndef whole(): return part()\nprint(whole())\n"
    )
    for answer in (1, 22):
        (tmp_path / "part.py").write_text(f"{header}@inner\ndef part(): return {answer}\n")
        assert int(subprocess.check_output([sys.executable, tmp_path / "kernel.py"])) == answer


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_kernels_run_where_the_cache_has_no_room(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "import resource\n"
        "from duel.simulation.compiling import compiled\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (3_000, 3_000))\n"  # room for the index alone
        "@compiled\n"
        "def double(n): return 2 * n\n"
        "print(double(21))\n"
    )
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, tmp_path / "kernel.py"], env=env, capture_output=True)
    assert done.stdout == b"42\n", done.stderr
    assert not list(tmp_path.rglob("*.nb[ic]"))


@pytest.mark.parametrize("plays", [1, 3, 30, 400])
@pytest.mark.parametrize("chance", [0, 1e-6, 1e-3, 0.05, 0.5, 1])
def test_false_alarms_are_rare_for_any_sample_and_chance(plays, chance):
    alarms = [
        math.comb(plays, hits) * chance**hits * (1 - chance) ** (plays - hits)
        for hits in range(plays + 1)
        if not consistent(plays, [(np.array([hits / plays]), np.array([chance]))])
    ]
    assert sum(alarms) < FALSE_ALARMS


def test_the_verdict_allows_for_the_number_of_cells():
    def passes(errors, cells):
        observed = np.full(cells, 0.5)
        observed[0] += errors * 0.0005
        return consistent(10**6, [(observed, np.full(cells, 0.5))])

    assert [passes(3.5, 1), passes(4.5, 1)] == [True, False]
    assert [passes(4.5, 400), passes(5.5, 400)] == [True, False]


def test_one_impossible_event_fails_the_verdict():
    assert not consistent(10**6, [(np.array([1e-6]), np.array([0.0]))])
