"""Plays batches on a dask cluster, through joblib."""

import logging
import pickle
import re
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from multiprocessing import TimeoutError as BatchTimeout
from typing import Any

import numpy as np

from duel import __version__
from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.simulation.runs.jobs import Job, Played, in_order, play_batch

SECONDS_TO_ANSWER = 4
# How long to wait for a batch before checking the cluster and sending it again. A new worker
# must first compile the kernels and build its tables.
PATIENCE = (5, 10, 20, 40, 80, 160)
# As in `batches`, but more, since each pause also waits for the network.
AHEAD_PER_THREAD = 1_024

# A batch as it travels: its plays, its tallies' shape, and where and what they are if not 0.
Packed = tuple[int, tuple[int, ...], Array, Array]

_ADDRESS = re.compile(r"([a-z]+://)?[\w.:\[\]-]+:(?P<port>[0-9]{1,5})/?")
_LOGGERS = (
    "distributed",
    "distributed.client",
    "tornado.application",
    "asyncio",
    "concurrent.futures",
)
_building = threading.Lock()


def check_cluster(address: object) -> str:
    """Return the address, tidied. A cluster that cannot play is refused before any setting up."""
    found = _ADDRESS.fullmatch(address.strip()) if isinstance(address, str) else None
    if not found or not 0 < int(found["port"]) < 2**16:  # a larger one wraps round to another
        raise DuelError(
            setting("scheduler")
            + f" must be an address such as tcp://localhost:8786, not {quoted(address)}.",
            field="scheduler",
        )
    address = found[0].rstrip("/")
    with _connected(address) as client:
        _count_threads(client, address)
    return address


def on_cluster(
    job: Job, starts: range, seed: int, address: str, ahead_per_thread: int = AHEAD_PER_THREAD
) -> Generator[Played, None, None]:
    """Yield the batches in order. dask replays those of a worker that dies."""
    # As bytes, the job travels with the batches. joblib would leave a large object on one worker.
    play = partial(_play, __version__, pickle.dumps(job), seed, starts.stop)
    timeouts = 0
    with _connected(address) as client:
        while starts:
            threads = _count_threads(client, address)
            if timeouts == len(PATIENCE):
                raise _failure(address, f"finished no batch in {sum(PATIENCE)} seconds")
            sent = starts[: ahead_per_thread * threads]
            try:
                with closing(_send(client, threads, play, sent, PATIENCE[timeouts])) as batches:
                    for batch in batches:
                        starts, timeouts = starts[1:], 0
                        yield _unpacked(batch)
            except (BatchTimeout, TimeoutError):
                timeouts += 1
            except Exception as error:
                _count_threads(client, address)  # which names the cause, if it can
                raise _failure(address, f"failed a batch: {quoted(error, 200)}") from error


def _send(
    client: Any, threads: int, play: Callable[[int], Packed], starts: range, seconds: float
) -> Generator[Packed, None, None]:
    """Yield `play(start)` for each start, from the workers, waiting `seconds` at most for each."""
    from joblib import Parallel, parallel_config

    if threads == 1:  # joblib would then play everything on this machine
        futures = client.map(play, starts, pure=False)
        return (future.result(seconds) for future in futures)
    with parallel_config("dask", client=client):
        parallel = Parallel(-1, return_as="generator", timeout=seconds)
    return in_order(parallel, play, starts)


def _unpacked(batch: Packed) -> Played:
    plays, shape, at, counts = batch
    tallies = np.zeros(shape, dtype=np.int64)
    tallies.flat[at] = counts
    return Played(plays, tallies)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Give a dask client of the cluster, and close it afterwards."""
    try:
        from distributed import Client
    except ImportError:
        raise DuelError(
            "A scheduler needs dask, which is not installed. In duel's folder, run: "
            'pip install ".[cluster]"',
            field="scheduler",
        ) from None
    connecting: Future[Any] = Future()

    def connect() -> None:
        try:
            connecting.set_result(Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False))
        except Exception as error:  # each protocol has errors of its own
            connecting.set_exception(error)

    with _without_logs():
        # dask's own timeout does not cover a server that accepts the call and then says nothing.
        threading.Thread(target=connect, daemon=True).start()
        try:
            client = connecting.result(SECONDS_TO_ANSWER + 1)
        except Exception as error:
            cause = str(error.__cause__ or error).rpartition(">: ")[2][:200]
            raise _failure(address, f"cannot be reached ({cause or 'no answer'})") from None
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(timeout=SECONDS_TO_ANSWER)


@contextmanager
def _without_logs() -> Iterator[None]:
    """Silence dask, which logs tracebacks for failures that reach the user as one message."""
    levels = {logger: logger.level for logger in map(logging.getLogger, _LOGGERS)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _count_threads(client: Any, address: str) -> int:
    """Return the number of the workers' threads, if every machine has this version of duel."""

    def installed() -> str | None:  # nested, so that it is sent whole to a machine without duel
        try:
            import duel
        except ImportError:
            return None
        return duel.__version__

    def ask(question: Callable[..., Any], *arguments: object, **options: object) -> Any:
        async def asking() -> Any:
            return await question(*arguments, **options)

        try:
            return client.sync(asking, callback_timeout=SECONDS_TO_ANSWER)
        except Exception as error:
            raise _failure(address, "has stopped answering") from error

    deadline = time.monotonic() + SECONDS_TO_ANSWER
    while not (threads := sum(ask(client.nthreads).values())):
        if time.monotonic() > deadline:
            raise _failure(address, f"has no workers. Start one with: dask worker {address}")
        time.sleep(0.1)
    versions = {"its scheduler": ask(client.run_on_scheduler, installed)}
    with suppress(DuelError):  # a worker may be busy or dying; each batch checks again
        for worker, version in ask(client.run, installed, on_error="ignore").items():
            versions[f"the worker {quoted(worker)}"] = version
    for machine, version in versions.items():
        if version != __version__:
            found = "no duel" if version is None else f"duel {quoted(version)}"
            raise _failure(address, f"has {found} on {machine}. Install duel {__version__} there")
    return int(threads)


def _failure(address: str, cause: str) -> DuelError:
    return DuelError(f"The cluster at {quoted(address, 200)} {cause}.", field="scheduler")


def _play(version: str, recipe: bytes, seed: int, end: int, start: int) -> Packed:
    """Return a batch. This runs on a worker, which may have joined since the cluster's check."""
    import duel

    if version != duel.__version__:
        raise DuelError(f"A worker has duel {duel.__version__}, not {version}.")
    with _building:
        job = _built(recipe)
    plays, tallies = play_batch(job, seed, end, start)
    at = np.flatnonzero(tallies)
    return plays, tallies.shape, at, tallies.flat[at]


@lru_cache(maxsize=4)
def _built(recipe: bytes) -> Job:
    """Return the job that was pickled. A worker builds its tables once, not for each batch."""
    job: Job = pickle.loads(recipe)
    return job
