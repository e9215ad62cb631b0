"""A real dask cluster, started here on loopback."""

import json
import math
import pickle
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from distributed import Client, LocalCluster

import duel
from duel import DuelError, Rules
from duel.analyses.lineup import resolve
from duel.runs import cluster
from duel.simulation.dealing import MAX_BATCH, Dealing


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
    """A process with one thread, which nothing restarts."""
    wanted = len(client.nthreads()) + 1
    options = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"
    options += " --dashboard-address 127.0.0.1:0"
    command = [sys.executable, "-m", "distributed.cli.dask_worker", client.scheduler.address]
    with subprocess.Popen([*command, *options.split()]) as process:
        try:
            client.wait_for_workers(wanted, timeout=60)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with local_cluster() as client, worker(client):
        yield client


def builds(client):
    """How many jobs each worker has built, and how many batches it has played."""

    def counts():
        from duel.runs.cluster import _built

        return _built.cache_info().misses, sum(_built.cache_info()[:2])

    return list(client.run(counts).values())


@pytest.mark.parametrize(
    "line",
    [
        "tournament 16 feel:17,1 --against 18 --hands 500001",
        "casino simulate --play dealer --ramp 1=1,2=4 --rounds 1000001",
    ],
)
def test_the_numbers_are_those_of_one_machine(cli, client, monkeypatch, line):
    monkeypatch.setattr(cluster, "PATIENCE", (120,))  # or a slow compilation has batches resent
    ((built, played),) = builds(client)
    line += " --seed 1 --json"
    assert cli(line, "--scheduler", client.scheduler.address).json == cli(line).json
    assert builds(client) == [(built + 1, played + 5)]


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


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.slow
def test_workers_wait_for_a_run_that_is_slow_to_take_their_batches(client, monkeypatch, workers):
    def played():
        return sum(batches for _, batches in builds(client))

    def slowly(done, total):
        time.sleep(0.05)
        ahead.append(played() - before - done // MAX_BATCH)

    monkeypatch.setattr(cluster, "AHEAD_PER_THREAD", 2)
    monkeypatch.setattr(cluster, "PATIENCE", (120,))
    ahead, before, run = [], played(), {"hands": 12 * MAX_BATCH, "seed": 1}
    with worker(client) if workers == 2 else nullcontext():
        far = duel.tournament(17, 18, scheduler=client.scheduler.address, progress=slowly, **run)
    while len(client.nthreads()) > 1:
        time.sleep(0.01)
    assert 0 <= min(ahead) <= max(ahead) <= 2 * workers
    assert np.array_equal(far.edge, duel.tournament(17, 18, **run).edge)


@pytest.mark.slow
def test_a_worker_is_killed_in_mid_run(client):
    ((_, before),) = builds(client)
    stop = math.inf

    def progress(done, total):
        nonlocal stop
        if done >= stop:
            raise KeyboardInterrupt
        if stop == math.inf and all(played := [batches for _, batches in builds(client)]):
            doomed.kill()
            doomed.wait()
            stop = (sum(played) - before + 60) * MAX_BATCH  # well past the batches that it held

    with worker(client) as doomed:
        address = client.scheduler.address
        result = duel.tournament(hands=1e12, seed=1, scheduler=address, progress=progress)
    assert result.hands == stop
    assert np.array_equal(result.edge, duel.tournament(hands=stop, seed=1).edge)


@pytest.mark.slow
def test_losing_every_worker_ends_the_run_and_keeps_the_checkpoint(monkeypatch, tmp_path):
    def progress(done, total):
        if doomed.poll() is None:
            doomed.kill()
            doomed.wait()
            monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 1)

    run = {"hands": 1e7, "checkpoint": tmp_path / "run.json"}
    with local_cluster() as client, worker(client) as doomed:
        monkeypatch.setattr(cluster, "PATIENCE", (2,) * 30)
        with pytest.raises(DuelError, match="has no workers"):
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


def test_a_cluster_without_workers_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 1)
    with local_cluster() as client, pytest.raises(DuelError, match="has no workers"):
        duel.tournament(17, scheduler=client.scheduler.address)


def test_an_unreachable_cluster_is_refused(cli, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
    done = cli(f"casino simulate --scheduler 127.0.0.1:{port}")
    assert (done.code, "cannot be reached" in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_server_that_says_nothing_is_refused():
    script = "from duel.runs import cluster; cluster.SECONDS_TO_ANSWER = 0.1; "
    script += "from duel.__main__ import main; main()"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        line = f"tournament 17 --scheduler 127.0.0.1:{silent.getsockname()[1]}"
        command = [sys.executable, "-c", script, *line.split()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot be reached" in done.stderr


def test_the_missing_extra_is_named(client, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(DuelError, match=r"pip install .*\[cluster\]"):
        duel.tournament(17, scheduler=client.scheduler.address)


@pytest.mark.parametrize("address", ["", "two words", 8786, "127.0.0.1:65536", "127.0.0.1:0"])
def test_a_bad_address_is_named(address):
    with pytest.raises(DuelError, match=r"^scheduler must be"):
        duel.tournament(17, scheduler=address)
