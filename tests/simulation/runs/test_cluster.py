"""A real dask cluster, started here on loopback."""

import json
import math
import os
import pickle
import socket
import subprocess
import sys
import time
import uuid
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

import duel
from duel import DuelError, Rules
from duel.analyses.lineup import resolve
from duel.simulation.dealing import Dealing
from duel.simulation.runs import cluster
from duel.simulation.runs.jobs import on_threads


@contextmanager
def local_cluster():
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, scheduler_kwargs=http, **options) as started,
        Client(started, set_as_default=False) as client,
    ):
        yield client


@contextmanager
def worker(client):
    """A process with one thread, which nothing restarts. It can import these tests."""
    wanted = len(client.nthreads()) + 1
    options = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"
    options += " --dashboard-address 127.0.0.1:0"
    command = [sys.executable, "-m", "distributed.cli.dask_worker", client.scheduler.address]
    with subprocess.Popen([*command, *options.split()], cwd=Path(__file__).parents[3]) as process:
        try:
            client.wait_for_workers(wanted, timeout=60)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with local_cluster() as client, worker(client):
        yield client


class Die:
    """A job that writes down which process builds it, and which plays each batch."""

    batch_size = 100

    def __init__(self, folder):
        self.folder = folder

    def __setstate__(self, state):
        vars(self).update(state)
        self.note("built")

    def note(self, event):
        (self.folder / f"{event}.{os.getpid()}.{uuid.uuid4()}").touch()

    def by_process(self, event):
        return Counter(file.name.split(".")[1] for file in self.folder.glob(f"{event}.*"))

    def play(self, count, seed):
        self.note("played")
        return np.bincount(np.random.default_rng(seed).integers(6, size=count), minlength=6)


def as_lists(batches):
    return [batch.tallies.tolist() for batch in batches]


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize(
    "line",
    [
        "tournament 16 feel:17,1 --against 18 --hands 500001",
        "casino simulate --play dealer --ramp 1=1,2=4 --rounds 1000001",
    ],
)
def test_the_numbers_are_those_of_one_machine(cli, client, line):
    line += " --seed 1 --json"
    here, before = cli(line).json, tasks_done(client)  # the worker loads what this has compiled
    assert cli(line, "--scheduler", client.scheduler.address).json == here
    assert tasks_done(client) >= before + 5  # a slow worker has batches sent again


def test_a_function_need_not_exist_on_the_workers(client):
    def play(**more):
        strategies = [lambda hand: hand.total >= 16, lambda hand: len(hand.cards) > 2]
        return duel.tournament(strategies, hands=1_000, seed=1, **more).edge.array.tolist()

    assert play(scheduler=client.scheduler.address) == play()


def test_tables_are_not_sent():
    rules = Rules(second_sees="cards")
    sides = (resolve("15..18", rules, seat) for seat in ("first", "second"))
    assert len(pickle.dumps(Dealing(rules, *sides))) < 3_000


def test_ctrl_c_a_checkpoint_and_a_precision(client, tmp_path):
    def ctrl_c(done, total):
        raise KeyboardInterrupt

    run = {"seed": 1, "precision": 1e-3}
    far = {"scheduler": client.scheduler.address, "checkpoint": tmp_path / "run.json"}
    assert duel.tournament(17, progress=ctrl_c, **run, **far).interrupted
    resumed, unbroken = duel.tournament(17, **run, **far), duel.tournament(17, **run)
    assert (resumed.hands, resumed.edge["17", "17"]) == (unbroken.hands, unbroken.edge["17", "17"])


def check_that_workers_wait(client, die):
    starts, ahead, far = range(0, 1_200, 100), [], []
    for batch in cluster.on_cluster(die, starts, 1, client.scheduler.address, ahead_per_thread=2):
        far.append(batch)
        time.sleep(0.05)
        ahead.append(die.by_process("played").total() - len(far))
    assert 0 <= min(ahead) <= max(ahead) <= 2 * len(client.nthreads())
    assert set(die.by_process("built").values()) == {1}
    assert as_lists(far) == as_lists(on_threads(die, starts, 1, jobs=1))


def import_these_tests(client):
    """Ahead of a run, which would send batches again to a worker that is slow to start."""
    client.run(as_lists, [])


def test_a_worker_builds_a_job_once_and_waits_for_a_slow_run(client, tmp_path):
    import_these_tests(client)
    check_that_workers_wait(client, Die(tmp_path))


def test_two_workers_wait_for_a_slow_run_and_one_may_be_killed(client, tmp_path_factory):
    die, far, stop = Die(tmp_path_factory.mktemp("killed")), [], math.inf
    endless, address = range(0, 10**12, 100), client.scheduler.address
    with worker(client) as doomed:
        import_these_tests(client)
        check_that_workers_wait(client, Die(tmp_path_factory.mktemp("slow")))
        with closing(cluster.on_cluster(die, endless, 1, address, ahead_per_thread=50)) as batches:
            while len(far) < stop:
                far.append(next(batches))
                if stop == math.inf and len(die.by_process("played")) == 2:
                    doomed.kill()
                    doomed.wait()
                    stop = len(far) + 120  # past the batches that it held
    assert as_lists(far) == as_lists(on_threads(die, endless[:stop], 1, jobs=1))


def test_losing_every_worker_ends_the_run_and_keeps_the_checkpoint(tmp_path):
    def progress(done, total):
        if doomed.poll() is None:
            doomed.kill()
            doomed.wait()

    run = {"hands": 1e7, "checkpoint": tmp_path / "run.json"}
    refused = pytest.raises(DuelError, match="has no workers")
    with local_cluster() as client, worker(client) as doomed, refused:
        duel.tournament(17, scheduler=client.scheduler.address, progress=progress, **run)
    assert json.loads(run["checkpoint"].read_text())["whole"]["plays"] > 0


@pytest.mark.parametrize(("version", "named"), [("0.0.1", "duel '0.0.1'"), (None, "no duel")])
def test_a_worker_with_another_duel_is_named(cli, client, version, named):
    def install():
        import duel

        duel.kept = duel.__version__
        duel.__version__ = version
        if version is None:
            sys.modules["kept duel"], sys.modules["duel"] = duel, None

    def restore():
        duel = sys.modules["duel"] = sys.modules["duel"] or sys.modules.pop("kept duel")
        duel.__version__ = duel.kept

    client.run(install)
    try:
        done = cli("tournament 17 --scheduler", client.scheduler.address)
    finally:
        client.run(restore)
    assert (done.code, f"has {named} on the worker" in done.stderr) == (2, True)


def test_a_batch_checks_the_version_of_a_late_worker():
    with pytest.raises(DuelError, match=r"not 0\.0\.1"):
        cluster._play("0.0.1", b"", 0, 1, 1)


def test_no_workers_a_closed_port_and_a_silent_server_are_refused():
    """Each takes seconds of waiting, so they run side by side."""
    with ExitStack() as stack:
        empty = stack.enter_context(local_cluster())
        silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        runs = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "duel", *line.split()], stderr=subprocess.PIPE, text=True
                )
            )
            for line in (
                f"casino simulate --scheduler 127.0.0.1:{deaf.getsockname()[1]}",
                f"tournament 17 --scheduler 127.0.0.1:{silent.getsockname()[1]}",
            )
        ]
        with pytest.raises(DuelError, match="has no workers"):
            duel.tournament(17, scheduler=empty.scheduler.address)
        for run in runs:
            said = run.communicate(timeout=60)[1]
            assert run.returncode == 2
            assert said.startswith("Error: ")
            assert "cannot be reached" in " ".join(said.split())
            assert "Traceback" not in said


def test_the_missing_extra_is_named(client, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(DuelError, match=r"pip install .*\[cluster\]"):
        duel.tournament(17, scheduler=client.scheduler.address)


@pytest.mark.parametrize("address", ["", "two words", 8786, "127.0.0.1:65536", "127.0.0.1:0"])
def test_a_bad_address_is_named(address):
    with pytest.raises(DuelError, match=r"^scheduler must be"):
        duel.tournament(17, scheduler=address)
