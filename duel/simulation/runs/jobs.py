"""A job: plays in seeded batches, and what tells whether two runs play the same thing."""

import hashlib
import json
import time
import warnings
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import quoted

# Tells whether two runs play the same thing, so that one may go on from the other.

_MOST_FIGURES = 64
_CLOSE = 1e-8  # solvers differ by less than this from one machine to the next
_GOLDEN = (5**0.5 - 1) / 2


class StrategyFingerprint(NamedTuple):
    """A way to play. Its name is for messages, and to recognise one that duel computes."""

    name: str
    digest: str  # of all that must match exactly
    figures: list[float]  # which must match closely
    # What was asked for, such as "optimal", if duel computes the way: another release or machine
    # may then find another. It is "" for the user's own play, and None if a file does not say.
    asked: str | None = None

    @classmethod
    def of(
        cls, name: str, exact: bytes, figures: Any = (), asked: str = ""
    ) -> "StrategyFingerprint":
        """Return the fingerprint whose `exact` part must match exactly, and whose figures closely.

        Many figures are folded into a few means, weighted unevenly so that a swap shows.
        """
        place = np.arange(len(figures))
        weights, fold = 1 + place // _MOST_FIGURES * _GOLDEN % 1, place % _MOST_FIGURES
        means = np.bincount(fold, weights * figures) / np.bincount(fold, weights)
        return cls(name, hashlib.sha256(exact).hexdigest(), means.round(12).tolist(), asked)

    def matches(self, other: "StrategyFingerprint") -> bool:
        return (self.digest, len(self.figures)) == (other.digest, len(other.figures)) and all(
            abs(a - b) <= _CLOSE for a, b in zip(self.figures, other.figures, strict=True)
        )

    def supersedes(self, old: "StrategyFingerprint") -> bool:
        """Return whether this is duel's own answer to what the old one also answered."""
        return bool(self.asked) and old.name == self.name and old.asked in (None, self.asked)


class Identity(NamedTuple):
    """All that a run's tallies depend on, apart from the seed and the number of plays."""

    command: str
    settings: Mapping[str, Any]  # rules at their defaults are left out, so new ones can be added
    ways: Mapping[str, Sequence[StrategyFingerprint]]  # by part of the run, such as "rows"
    shape: Sequence[int]  # of the tallies
    batch_size: int
    computed: Collection[str] = ()  # the settings that follow from computed ways; not saved

    def as_json(self) -> dict[str, Any]:
        saved = self._asdict()
        del saved["computed"]
        return dict(json.loads(json.dumps(saved, default=dict)))

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Identity":
        ways = {
            part: [StrategyFingerprint(*way) for way in listed]
            for part, listed in saved["ways"].items()
        }
        return cls(**{**saved, "ways": ways})


def difference(saved: Identity, wanted: Identity) -> str | None:
    """Return how a saved run differs from the one wanted, in words; None if it does not."""
    if saved.command != wanted.command:
        return f"it is from {quoted(saved.command)}, not {quoted(wanted.command)}"
    then, now = saved.settings, wanted.as_json()["settings"]
    asked = (key for key in {**then, **now} if key not in wanted.computed)
    if changed := [key for key in asked if then.get(key) != now.get(key)]:
        return "it has other rules or options: " + "; ".join(
            f"{key} was {_shown(then.get(key))} and is now {_shown(now.get(key))}"
            for key in changed
        )
    for part, ways in wanted.ways.items():
        earlier = saved.ways.get(part, ())
        if len(earlier) != len(ways):
            return f"it has other strategies: its {part} are {_names(earlier)}, not {_names(ways)}"
        for old, new in zip(earlier, ways, strict=True):
            if old.matches(new) or new.supersedes(old):
                continue
            if old.name == new.name and old.asked and new.asked:
                return f"it has another choice of {quoted(new.name)}"
            if old.name == new.name:
                return f"the strategy {quoted(new.name)} no longer plays as it did"
            return f"it has the strategy {quoted(old.name)} in place of {quoted(new.name)}"
    alike = (list(saved.shape), saved.batch_size) == (list(wanted.shape), wanted.batch_size)
    if not (alike or computed_anew(saved, wanted)):  # the size of a batch depends on the play
        return "it was dealt in batches of another size"
    return None


def computed_anew(saved: Identity, wanted: Identity) -> list[str]:
    """Return the names of the ways that have changed, in runs that have no `difference`."""
    changed = {
        new.name
        for part, ways in wanted.ways.items()
        for old, new in zip(saved.ways.get(part, ()), ways, strict=True)
        if not old.matches(new)
    }
    return sorted(changed)


def _shown(value: object) -> str:
    return "the default" if value is None else json.dumps(value)[:200]


def _names(ways: Sequence[StrategyFingerprint]) -> str:
    return f"{quoted(', '.join(way.name for way in ways))} ({len(ways)})"


# Batches of plays. Each has a seed of its own, so it gives the same tallies wherever it runs.

# The most batches that may be played ahead of the run that adds them up, for each thread. Threads
# wait for each other after that many, so far fewer would leave cores idle.
AHEAD_PER_THREAD = 128
# Handing over a task wakes several threads, so quick batches go several to a task.
_QUICK_SECONDS, _TOGETHER = 0.015, 8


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
    ahead, together = AHEAD_PER_THREAD * threads, 1
    for first in range(0, len(starts), ahead):
        began = time.perf_counter()
        with Parallel(threads, "threading", return_as="generator", batch_size=together) as parallel:
            yield from in_order(parallel, play, starts[first : first + ahead])
        is_quick = time.perf_counter() - began < _QUICK_SECONDS * AHEAD_PER_THREAD
        together = _TOGETHER if is_quick else 1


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
