"""Plays a job in seeded batches, to a count or a precision, here or on a cluster.

Batches have a fixed size and are added up in order. So the numbers depend on the seed alone: not
on the cores, the machines, or how often the run was stopped.
"""

import math
import os
import secrets
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from duel.basics.arrays import Array
from duel.basics.checks import parse_count, whole
from duel.basics.writing import check_writable, checked_path, declare_output
from duel.errors import DuelError, quoted
from duel.runs.batches import Job, Played, Tally, on_threads

DEFAULT_COUNT = 10**6
MAX_COUNT = 10**13
MAX_SEED = 2**53 - 1  # every reader of JSON keeps such a number whole
MAX_JOBS = 1_024
FINEST_PRECISION = 1e-7
_FEWEST_TO_JUDGE = 1_000
_MOST_WITHOUT_ESTIMATE = 10**8

Progress = Callable[[int, int], object]
Stderr = Callable[[Played], float]  # the largest standard error; infinite if it cannot be told yet
File = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """How to run a job. With a precision, `count` is a cap, and may be None."""

    count: int | None
    unit: str = "plays"
    seed: int | None = None
    jobs: int | None = None
    progress: Progress | None = None
    checkpoint: Path | None = None
    precision: float | None = None
    scheduler: str | None = None


class Outcome(NamedTuple):
    """What a run played, and how it ended."""

    plays: int
    tallies: Array
    seed: int
    interrupted: bool
    precise: bool | None  # whether the precision was reached; None if none was asked for


def checked_settings(
    unit: str,
    count: object,
    seed: object,
    jobs: object,
    progress: Progress | None,
    checkpoint: File | None,
    precision: object,
    scheduler: object,
) -> RunSettings:
    """Return a user's options as settings. `unit` is the word for plays, such as "hands"."""
    if count is None and precision is None:
        count = DEFAULT_COUNT
    settings = RunSettings(
        unit=unit,
        count=None if count is None else checked_count(unit, count),
        seed=None if seed is None else checked_seed(seed),
        jobs=checked_jobs(jobs),
        progress=checked_progress(progress),
        checkpoint=None if checkpoint is None else _checked_file(checkpoint),
        precision=None if precision is None else _checked_precision(precision),
    )
    if scheduler is None:
        return settings
    from duel.runs.cluster import check_cluster

    return replace(settings, scheduler=check_cluster(scheduler))


def checked_count(key: str, count: object) -> int:
    """Return a number of plays, which may be written like 1e9 or 1_000_000."""
    if isinstance(count, str):
        count = parse_count(key, count)
    elif isinstance(count, float) and count.is_integer() and abs(count) <= MAX_COUNT:
        count = int(count)
    return whole(key, count, 1, MAX_COUNT)


def checked_seed(seed: object) -> int:
    """Return the seed given, or a fresh one that is short enough to retype."""
    return secrets.randbelow(10**9) if seed is None else whole("seed", seed, 0, MAX_SEED)


def checked_jobs(jobs: object) -> int | None:
    return None if jobs is None else whole("jobs", jobs, 1, MAX_JOBS)


def checked_progress(progress: Progress | None) -> Progress | None:
    if progress is not None and not callable(progress):
        raise DuelError(f"progress must be a function of (done, total), not {quoted(progress)}.")
    return progress


def _checked_file(name: object) -> Path:
    path = checked_path("checkpoint", name)
    check_writable(path)
    declare_output(path)
    return path


def _checked_precision(precision: object) -> float:
    if isinstance(precision, Real) and FINEST_PRECISION <= float(precision) < 1:
        return float(precision)
    raise DuelError(
        f"precision must be a standard error such as 1e-4, below 1 and no finer than "
        f"{FINEST_PRECISION:g}; not {quoted(precision)}."
    )


def follow(settings: RunSettings, job: Job, stderr: Stderr = lambda played: math.inf) -> Outcome:
    """Play the job as the settings say, and return the outcome.

    After Ctrl-C, the outcome holds the batches up to the first unfinished one. If there are none,
    the interrupt goes on to the caller.
    """
    if settings.checkpoint is None:
        return _Run(settings, job, stderr, checked_seed(settings.seed), Tally()).finish()
    from duel.runs.checkpoint import Checkpoint, locked

    with locked(settings.checkpoint):
        file = Checkpoint(settings.checkpoint, job.identity())
        seed, tally = file.load(settings.seed, settings.count, settings.unit)
        run = _Run(settings, job, stderr, checked_seed(seed), tally)

        def save_if_due() -> None:
            if file.due:
                file.save(run.seed, run.tally)

        if not run.over():
            file.save(run.seed, tally)
        try:
            outcome = run.finish(save_if_due)
        except BaseException:
            with suppress(DuelError):  # the first failure is the one to report
                file.save(run.seed, run.tally)
            raise
        if run.tally is not tally:
            file.save(run.seed, run.tally)
        return outcome


@dataclass
class _Run:
    """A run in progress. `tally` holds what has been played so far."""

    settings: RunSettings
    job: Job
    stderr: Stderr
    seed: int
    tally: Tally

    @property
    def end(self) -> int:
        return self.settings.count or MAX_COUNT

    def finish(self, after_batch: Callable[[], None] = lambda: None) -> Outcome:
        try:
            if not self.over():
                self._play(after_batch)
        except KeyboardInterrupt:
            if not self.tally.plays:
                raise
        plays, tallies = self.tally.total
        precise = None if self.settings.precision is None else self._needed() <= plays
        return Outcome(plays, tallies, self.seed, plays < self.end and not precise, precise)

    def over(self) -> bool:
        return self._goal() <= self.tally.plays

    def _play(self, after_batch: Callable[[], None]) -> None:
        with closing(self._batches()) as batches:
            for batch in batches:
                # One assignment, so that an interrupt cannot part the count from its tallies.
                self.tally = self.tally.after(batch, self.job.batch_size)
                after_batch()
                goal = self._goal()
                if self.settings.progress:
                    self.settings.progress(self.tally.plays, goal)
                if self.tally.plays >= goal:
                    return

    def _batches(self) -> Generator[Played, None, None]:
        starts = range(self.tally.whole.plays, self.end, self.job.batch_size)
        if self.settings.scheduler is None:
            return on_threads(self.job, starts, self.seed, self.settings.jobs)
        from duel.runs.cluster import on_cluster

        return on_cluster(self.job, starts, self.seed, self.settings.scheduler)

    def _goal(self) -> int:
        """Return how many plays the run will have; an estimate, until a precision is reached."""
        settings, plays = self.settings, self.tally.plays
        if settings.precision is None:
            return self.end
        needed = self._needed()
        if settings.count is None and needed > MAX_COUNT:
            start = f"A precision of {settings.precision:g} is out of reach:"
            if math.isfinite(needed):
                raise DuelError(
                    f"{start} it takes about {needed:.1e} {settings.unit}, and the most is "
                    f"{MAX_COUNT:.0e}."
                )
            if plays >= _MOST_WITHOUT_ESTIMATE:
                raise DuelError(f"{start} {plays:,} {settings.unit} gave no standard error.")
        return max(plays, math.ceil(min(needed, self.end)))

    def _needed(self) -> float:
        """Return the plays that the precision takes, going by those so far."""
        plays, precision = self.tally.plays, self.settings.precision
        assert precision is not None
        if plays < _FEWEST_TO_JUDGE:
            return math.inf
        # A result that has not come up yet may still have a chance of about 1 / plays, so even a
        # standard error of zero is not trusted below that.
        return max(plays * (self.stderr(self.tally.total) / precision) ** 2, 1 / precision)
