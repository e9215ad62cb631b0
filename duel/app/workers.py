"""Processes that do all the solving, so that the server stays free and any work can be stopped."""

import asyncio
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import psutil

from duel.core.errors import DuelError, ProofError
from duel.core.memory import OUT_OF_MEMORY, exit_if_out_of_memory, ran_out_of_memory
from duel.core.status import listening

MOST_WORKERS = 10
MOST_SECONDS = 900  # for one piece of work
# Cancelled work gets this long to end by itself, which saves what its worker has already solved.
_GRACE_SECONDS = 0.5
_POLL_SECONDS = 0.1
_TOPICS_KEPT = 4
_SWEEP_SECONDS = 1
_WARM_UP = "duel.app.warm_up"
_STOPPED = "duel was stopped. Start it again with duel serve."

# A fork of a warm process is ready at once, but only Linux forks safely.
_processes: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")


class Keeping(NamedTuple):
    """How long idle workers are kept. What they have solved goes only when they do."""

    seconds: float = 300
    most_bytes: int = 600_000_000  # between them
    # The one used last may be over that for so long, or a large game would be solved for each move.
    seconds_if_large: float = 45


class Task(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    topic: Hashable  # jobs on one topic go to one worker if it is free, since it keeps solutions
    tell: Callable[[str], object]  # hears of progress, on another thread
    cancelled: threading.Event
    most_seconds: float


class Workers:
    """Up to `MOST_WORKERS` processes, started as they are needed. Further work waits its turn.

    Once `stopping` is set, all work ends with an error that says so.
    """

    def __init__(
        self, stopping: threading.Event | None = None, keeping: Keeping | None = None
    ) -> None:
        _processes.set_forkserver_preload([_WARM_UP])
        self._threads = ThreadPoolExecutor(MOST_WORKERS)  # each watches one busy worker
        self._lock = threading.Lock()
        self._keeping = keeping or Keeping()
        self._idle: list[_Worker] = []  # the one used last is at the end
        self._jobs: set[threading.Event] = set()  # under way or waiting
        self._stopping = stopping or threading.Event()
        self._idle.append(_Worker())
        self._sweeper = threading.Thread(target=self._sweep, daemon=True)
        self._sweeper.start()

    async def run(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        topic: Hashable = None,
        tell: Callable[[str], object] = lambda status: None,
        most_seconds: float = MOST_SECONDS,
    ) -> Any:
        """Call a function in a worker. Cancelling the caller stops it."""
        job = Task(function, arguments, topic, tell, threading.Event(), most_seconds)
        queued = len(self._jobs) >= MOST_WORKERS
        if queued:
            tell("Waiting for other work to finish")
        self._jobs.add(job.cancelled)
        try:
            return await asyncio.wrap_future(self._threads.submit(self._run, job, queued))
        finally:
            self._jobs.remove(job.cancelled)
            job.cancelled.set()

    def _run(self, job: Task, queued: bool) -> Any:
        if self._stopping.is_set():
            raise DuelError(_STOPPED)
        if queued:
            job.tell("")
        worker = self._idle_worker(job.topic) or _Worker()
        try:
            failed, outcome = worker.do(job, self._stopping)
        except BaseException:
            worker.stop()
            raise
        worker.rest()
        with self._lock:
            self._idle.append(worker)
        if failed:
            raise outcome
        return outcome

    def _idle_worker(self, topic: Hashable) -> "_Worker | None":
        """One that already holds much takes no new topic, so that it does not go on growing."""
        full = self._keeping.most_bytes / 2
        with self._lock:
            while fit := [each for each in self._idle if topic in each.topics or each.size < full]:
                worker = max(reversed(fit), key=lambda each: topic in each.topics)
                self._idle.remove(worker)
                if worker.process.is_alive():
                    return worker
                worker.stop()
        return None

    def _sweep(self) -> None:
        while not self._stopping.wait(_SWEEP_SECONDS):
            for worker in self._take_unwanted():
                worker.stop()

    def _take_unwanted(self) -> "list[_Worker]":
        """Take out the idle workers that have waited too long, or for which there is no room."""
        keeping, now, unwanted = self._keeping, time.monotonic(), []
        with self._lock:
            room = keeping.most_bytes
            for worker in reversed(self._idle):
                grace = keeping.seconds_if_large * (worker is self._idle[-1])
                if now - worker.idle_since >= (keeping.seconds if worker.size <= room else grace):
                    unwanted.append(worker)
                elif worker.size <= room:
                    room -= worker.size
            self._idle = [each for each in self._idle if each not in unwanted]
        return unwanted

    def close(self) -> None:
        self._stopping.set()
        self._threads.shutdown(cancel_futures=True)
        self._sweeper.join()
        while self._idle:
            self._idle.pop().stop()


class _Worker:
    def __init__(self) -> None:
        self.topics: deque[Hashable] = deque(maxlen=_TOPICS_KEPT)
        # Removed from this side, since a worker that is stopped cannot remove an upload.
        self._scratch = tempfile.TemporaryDirectory(prefix="duel-", ignore_cleanup_errors=True)
        self._pipe, theirs = _processes.Pipe()
        self.process = _processes.Process(
            target=_serve, args=(theirs, self._scratch.name), daemon=True
        )
        try:
            self.process.start()
        except (EOFError, ConnectionError):  # the warm process that it is forked from has died
            self._scratch.cleanup()
            raise DuelError("A worker could not start, perhaps for lack of memory.") from None
        finally:
            theirs.close()
        self.size, self.idle_since = 0, time.monotonic()  # the size is in bytes

    def rest(self) -> None:
        self.idle_since = time.monotonic()
        with suppress(psutil.NoSuchProcess):  # which is found when it is next wanted
            self.size = psutil.Process(self.process.pid).memory_info().rss

    def do(self, job: Task, stopping: threading.Event) -> tuple[bool, Any]:
        """Whether the job raised an error, and that error or its result."""
        if job.topic not in self.topics:
            self.topics.append(job.topic)
        deadline = time.monotonic() + job.most_seconds
        try:
            self._pipe.send((job.function, job.arguments))
            while time.monotonic() < deadline:
                if stopping.is_set():
                    raise DuelError(_STOPPED)
                if job.cancelled.is_set():
                    deadline = min(deadline, time.monotonic() + _GRACE_SECONDS)
                if self._pipe.poll(_POLL_SECONDS):
                    kind, content = self._pipe.recv()
                    if kind != "progress":
                        return kind == "error", content
                    job.tell(content)
        except (EOFError, OSError):
            raise DuelError(
                "The work ended early, perhaps for lack of memory. Try a smaller game."
            ) from None
        raise DuelError(
            f"This was stopped after {job.most_seconds / 60:g} minutes, the most that the app "
            "allows. Try a smaller game."
        )

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()
        self._scratch.cleanup()


@exit_if_out_of_memory()
def _serve(pipe: Connection, scratch: str) -> None:
    """A worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    threading.Thread(target=_end_with_the_server, args=(scratch,), daemon=True).start()
    tempfile.tempdir = scratch
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # a closed terminal leaves us to tidy up
        # Nothing here forks. But a pool of threads then leaves no named semaphore if we are killed.
        multiprocessing.set_start_method("fork", force=True)
    import_module(_WARM_UP)
    sending = threading.Lock()  # progress comes from any thread

    def send(kind: str, content: object) -> None:
        with sending:
            pipe.send((kind, content))

    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = pipe.recv()
            try:
                with listening(lambda status: send("progress", status)):
                    send("result", function(*arguments))
            except (DuelError, ProofError) as error:
                send("error", error)
            except Exception as error:
                if ran_out_of_memory(error):
                    send("error", DuelError(OUT_OF_MEMORY))
                else:
                    send("error", RuntimeError(traceback.format_exc()))
    _end_with_the_server(scratch)  # only its end closes the pipe


def _end_with_the_server(scratch: str) -> None:
    if server := multiprocessing.parent_process():
        server.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)
