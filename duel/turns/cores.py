"""Shares the machine's cores and memory among the openings of a game."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

import joblib

from duel.basics.memory import free_memory
from duel.runs.batches import in_order

MAX_BYTES = 2 * 10**9  # for one tree
_BYTES_FOR_A_CORE = 10**9

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores_and_memory(tasks: int) -> tuple[int, int]:
    """How many trees to grow at once, and the bytes for each: they share half of what is free."""
    spare = free_memory() // 2
    cores = max(1, min(joblib.cpu_count(), tasks, spare // _BYTES_FOR_A_CORE))
    return cores, min(MAX_BYTES, spare // cores)


def on_all_cores(work: Callable[[Task], Result], tasks: Collection[Task]) -> Iterable[Result]:
    """The results, in order and as they come. The kernels release the GIL, so threads will do."""
    cores, _ = cores_and_memory(len(tasks))
    return in_order(joblib.Parallel(cores, "threading", return_as="generator"), work, tasks)
