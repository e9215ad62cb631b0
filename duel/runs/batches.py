"""Batches of plays. Each has a seed of its own, so it gives the same tallies wherever it runs."""

import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

import numpy as np

from duel.basics.arrays import Array
from duel.runs.identity import Identity


class Job(Protocol):
    """Something to play many times. It must be picklable, and safe to play on many threads."""

    @property
    def batch_size(self) -> int:
        """How many plays make a batch: few enough to take well under a second."""

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        """The integer tallies of this many plays."""

    def identity(self) -> Identity:
        """All that the tallies depend on, apart from the seed."""


class Played(NamedTuple):
    plays: int
    tallies: Array

    def plus(self, other: "Played") -> "Played":
        return Played(self.plays + other.plays, self.tallies + other.tallies)


NOTHING = Played(0, np.zeros((), dtype=np.int64))


class Tally(NamedTuple):
    """A run so far. A longer run deals a short last batch afresh, so that is kept apart."""

    whole: Played = NOTHING
    short: Played = NOTHING

    @property
    def plays(self) -> int:
        return self.whole.plays + self.short.plays

    @property
    def total(self) -> Played:
        return self.whole.plus(self.short)

    def after(self, batch: Played, size: int) -> "Tally":
        return Tally(self.whole.plus(batch)) if batch.plays == size else Tally(self.whole, batch)


def play_batch(job: Job, start: int, end: int, seed: int) -> Played:
    """The batch that begins at play number `start`, in a run of `end` plays."""
    count, index = min(job.batch_size, end - start), start // job.batch_size
    return Played(count, job.play(count, np.random.SeedSequence(seed, spawn_key=(index,))))


def on_threads(
    job: Job, starts: range, seed: int, jobs: int | None
) -> Generator[Played, None, None]:
    """The batches in order. The kernels release the GIL, so threads fill the cores."""
    if jobs == 1 or len(starts) == 1:  # spare the import
        yield from (play_batch(job, start, starts.stop, seed) for start in starts)
        return
    from joblib import Parallel, cpu_count, delayed

    threads = min(jobs or cpu_count(), len(starts))
    parallel = Parallel(threads, "threading", return_as="generator", batch_size=1)
    batches = parallel(delayed(play_batch)(job, start, starts.stop, seed) for start in starts)
    with closing_quietly(batches):
        for batch in batches:  # noqa: UP028  # `yield from` would close it before we can
            yield batch


@contextmanager
def closing_quietly(batches: Generator[Any, None, None]) -> Iterator[None]:
    try:
        yield
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of batches that are dropped
            batches.close()
