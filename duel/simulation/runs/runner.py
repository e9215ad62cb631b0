"""Plays a job in seeded batches, to a count or a precision, here or on a cluster.

Batches have a fixed size and are added up in order. So the numbers depend on the seed alone: not
on the cores, the machines, or how often the run was stopped.
"""

import math
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NamedTuple

from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.status import reported_step
from duel.simulation.runs.jobs import Job, Played, Tally, on_threads
from duel.simulation.runs.settings import MAX_COUNT, RunSettings, seed_or_fresh

_FEWEST_TO_JUDGE = 1_000
_MOST_WITHOUT_ESTIMATE = 10**8

Stderr = Callable[[Played], float]  # the largest standard error; infinite if it cannot be told yet


class Outcome(NamedTuple):
    """What a run played, and how it ended."""

    plays: int
    tallies: Array
    seed: int
    interrupted: bool
    precise: bool | None  # whether the precision was reached; None if none was asked for


def run_job(settings: RunSettings, job: Job, stderr: Stderr = lambda played: math.inf) -> Outcome:
    """Play the job as the settings say, and return the outcome.

    After Ctrl-C, the outcome holds the batches up to the first unfinished one. If there are none,
    the interrupt goes on to the caller.
    """
    if settings.checkpoint is None:
        return _Run(settings, job, stderr, seed_or_fresh(settings.seed), Tally()).finish()
    from duel.simulation.runs.checkpoint import Checkpoint, locked

    with locked(settings.checkpoint):
        file = Checkpoint(settings.checkpoint, job.identity())
        seed, tally = file.load(settings.seed, settings.count, settings.unit)
        run = _Run(settings, job, stderr, seed_or_fresh(seed), tally)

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
        dealing = reported_step(f"Dealing {self.settings.unit}", self.settings.progress)
        with dealing as report, closing(self._batches()) as batches:
            for batch in batches:
                # One assignment, so that an interrupt cannot part the count from its tallies.
                self.tally = self.tally.after(batch, self.job.batch_size)
                after_batch()
                goal = self._goal()
                report(self.tally.plays, goal)
                if self.tally.plays >= goal:
                    return

    def _batches(self) -> Generator[Played, None, None]:
        starts = range(self.tally.whole.plays, self.end, self.job.batch_size)
        if self.settings.scheduler is None:
            return on_threads(self.job, starts, self.seed, self.settings.jobs)
        from duel.simulation.runs.cluster import on_cluster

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
                    f"{MAX_COUNT:.0e}.",
                    field="precision",
                )
            if plays >= _MOST_WITHOUT_ESTIMATE:
                raise DuelError(
                    f"{start} {plays:,} {settings.unit} gave no standard error.", field="precision"
                )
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
