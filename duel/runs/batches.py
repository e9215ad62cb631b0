"""Batches of plays. Each has a seed of its own, so it gives the same tallies wherever it runs."""

import warnings
from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from duel.basics.arrays import Array
from duel.runs.identity import Identity

# The most batches that may be played ahead of the run that adds them up, for each thread. Threads
# wait for each other after that many, so far fewer would leave cores idle.
AHEAD_PER_THREAD = 128


class Job(Protocol):
    """Something to play many times. It must be picklable, and safe to play on many threads."""

    @property
    def batch_size(self) -> int:
        """How many plays make a batch: few enough to take well under a second."""

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        """Return the integer tallies of this many plays."""

    def identity(self) -> Identity:
        """Return all that the tallies depend on, apart from the seed."""


class Played(NamedTuple):
    """A number of plays, and the sum of their tallies."""

    plays: int
    tallies: Array

    def plus(self, other: "Played") -> "Played":
        return Played(self.plays + other.plays, self.tallies + other.tallies)


NOTHING = Played(0, np.zeros((), dtype=np.int64))


class Tally(NamedTuple):
    """A run so far. A longer run plays a short last batch afresh, so that is kept apart."""

    whole: Played = NOTHING
    short: Played = NOTHING

    @property
    def plays(self) -> int:
        return self.whole.plays + self.short.plays

    @property
    def total(self) -> Played:
        return self.whole.plus(self.short)

    def after(self, batch: Played, size: int) -> "Tally":
        """Return the run with one more batch, where a whole batch has `size` plays."""
        return Tally(self.whole.plus(batch)) if batch.plays == size else Tally(self.whole, batch)


def play_batch(job: Job, seed: int, end: int, start: int) -> Played:
    """Return the batch that begins at play number `start`, in a run of `end` plays."""
    count, index = min(job.batch_size, end - start), start // job.batch_size
    return Played(count, job.play(count, np.random.SeedSequence(seed, spawn_key=(index,))))


def on_threads(
    job: Job, starts: range, seed: int, jobs: int | None
) -> Generator[Played, None, None]:
    """Yield the batches in order. The kernels release the GIL, so threads fill the cores."""
    play = partial(play_batch, job, seed, starts.stop)
    if jobs == 1 or len(starts) == 1:  # spare the import
        yield from map(play, starts)
        return
    from joblib import Parallel, cpu_count

    threads = min(jobs or cpu_count(), len(starts))
    ahead = AHEAD_PER_THREAD * threads
    with Parallel(threads, "threading", return_as="generator", batch_size=1) as parallel:
        for first in range(0, len(starts), ahead):
            yield from in_order(parallel, play, starts[first : first + ahead])


def in_order(
    parallel: Any, play: Callable[[Any], Any], starts: Iterable[Any]
) -> Generator[Any, None, None]:
    """Yield `play(start)` for each start, as played by a `joblib.Parallel`.

    joblib plays all that it is given, however slowly the results are taken. So that they cannot
    pile up, give it a limited number at a time.
    """
    from joblib import delayed

    results = parallel(map(delayed(play), starts))
    try:
        for result in results:  # noqa: UP028  # `yield from` would close it before we can
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of batches that are dropped
            results.close()
