"""The runner and its batches, apart from any game."""

import time
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from duel.simulation.runs import runner
from duel.simulation.runs.jobs import AHEAD_PER_THREAD
from duel.simulation.runs.settings import MAX_COUNT, MAX_SEED, RunSettings


class Die:
    batch_size = 100

    def play(self, count, seed):
        return np.bincount(np.random.default_rng(seed).integers(6, size=count), minlength=6)


def run(job, count, seed, jobs, progress=None):
    return runner.run_job(
        RunSettings("plays", count=count, seed=seed, jobs=jobs, progress=progress), job
    )


def interrupt_at(plays):
    def progress(done, total):
        if done >= plays:
            raise KeyboardInterrupt

    return progress


@settings(max_examples=15, deadline=None, derandomize=True)
@given(count=st.integers(1, 2_000), seed=st.integers(0, MAX_SEED), jobs=st.integers(2, 5))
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
    played = run(Die(), MAX_COUNT, 1, jobs, interrupt_at(300))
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


def test_threads_wait_for_a_run_that_is_slow_to_take_their_batches():
    played, ahead = [], []

    class Counted(Die):
        def play(self, count, seed):
            played.append(count)
            return super().play(count, seed)

    def slowly(done, total):
        time.sleep(0.3 if done == 100 else 0)
        ahead.append(len(played) - done // 100)

    most = 2 * AHEAD_PER_THREAD
    count = 3 * most * Die.batch_size + 50
    tallies = run(Counted(), count, 1, 2, slowly).tallies
    assert 0 < max(ahead) <= most
    assert tallies.tolist() == run(Die(), count, 1, 1).tallies.tolist()
