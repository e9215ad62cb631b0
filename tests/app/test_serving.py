"""A running server and its workers."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import psutil
import pytest

import duel
from duel.app import serving, workers
from duel.core.errors import DuelError


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    (listening,) = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert server.address == f"http://{listening.ip}:{listening.port}/"
    assert listening.ip == "127.0.0.1"


def test_a_shared_server_lets_in_only_those_with_its_token():
    if not (addresses := serving.network_addresses()):
        pytest.skip("this computer is on no network")
    command = [sys.executable, "-m", "duel", "serve", "--port", "0", "--no-open", "--share"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            invited = httpx2.URL(server.stdout.readline().strip())
            assert invited.host == "127.0.0.1"
            # Over loopback, with the name that a phone would give.
            name = {"Host": f"{addresses[0]}:{invited.port}"}
            site = invited.copy_with(query=None)
            with httpx2.Client(base_url=site, headers=name, timeout=120, trust_env=False) as phone:
                assert phone.get("play").status_code == 403
                assert phone.post("api/explore/rules", json={}).status_code == 403
                assert phone.get("play?token=wrong").status_code == 403
                welcome = phone.get("play", params=invited.params)
                assert welcome.headers["location"] == f"http://{name['Host']}/play"
                assert "<title>Play" in phone.get("play").text
                assert "rules.toml" in phone.post("api/explore/rules", json={}).text
        finally:
            server.send_signal(signal.SIGINT)
        assert str(invited.copy_with(host=addresses[0])) in server.stdout.read()


def test_no_process_imports_from_the_current_folder(tmp_path):
    for name in ("random", "signal", "numpy"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w').close()")
    command = [sys.executable, "-m", "duel", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = f"{server.stdout.readline().strip()}api/explore/limits"
            reply = httpx2.post(address, json={}, timeout=120, trust_env=False)
        finally:
            server.send_signal(signal.SIGINT)
    assert '"result"' in reply.text
    assert not (tmp_path / "imported").exists()


def test_ten_browsers_at_once_get_their_own_answers(served):
    def value(target):
        asked = {"rules": {"target": str(target), "tie": "second"}}
        reply = httpx2.post(f"{served}api/explore/limits", json=asked, timeout=120, trust_env=False)
        answer = json.loads(reply.text.splitlines()[-1])["result"]["answer"]
        return float(re.search(r">([-+][0-9.]+)%<", answer)[1]) / 100

    targets = range(11, 21)
    with ThreadPoolExecutor(10) as browsers:
        values = list(browsers.map(value, targets))
    rules = [duel.Rules(target=target, tie="second") for target in targets]
    assert values == pytest.approx(
        [duel.equilibrium(rules=each).value for each in rules], abs=5.1e-5
    )
    assert len(set(values)) == len(values)


def test_long_work_shows_progress_and_is_killed_on_cancel(server):
    def descendants():
        return set(psutil.Process(server.pid).children(recursive=True))

    slow = {"rules": {"preset": "eleven-open"}}
    with httpx2.Client(base_url=server.address, timeout=120, trust_env=False) as browser:
        with browser.stream("POST", "api/explore/solved", json=slow) as reply:
            lines = reply.iter_lines()
            assert "Solving" in json.loads(next(lines))["progress"]
            before = descendants()
            assert '"result"' in browser.post("api/explore/rules", json={}).text
        deadline = time.monotonic() + 30
        while before <= descendants():
            assert time.monotonic() < deadline, "the worker lives on"
            time.sleep(0.05)
        assert '"result"' in browser.post("api/explore/limits", json={}).text


@pytest.mark.usefixtures("client")  # which starts the warm process with a cache of its own
def test_a_worker_that_dies_or_takes_too_long_is_replaced():
    async def journey(pool):
        first = await pool.run(os.getpid)
        with pytest.raises(RuntimeError, match="ValueError"):
            await pool.run(int, "x")
        assert await pool.run(os.getpid) == first
        with pytest.raises(DuelError, match="ran out of memory"):
            await pool.run(bytes, 2**60)
        with pytest.raises(DuelError, match="ended early"):
            await pool.run(os._exit, 1)
        second = await pool.run(os.getpid)
        with pytest.raises(DuelError, match="was stopped"):
            await pool.run(time.sleep, 60, most_seconds=0.1)
        assert second != first
        assert not psutil.pid_exists(second)

    with closing(workers.Workers()) as pool:
        asyncio.run(journey(pool))


_held = []


def hold(size):
    """Keeps so many bytes, as a worker keeps a solution."""
    _held.append(b"x" * size)
    return os.getpid()


def wait_for_end(pid):
    deadline = time.monotonic() + 30
    while psutil.pid_exists(pid):
        assert time.monotonic() < deadline, "the worker lives on"
        time.sleep(0.05)


@pytest.mark.usefixtures("client")
def test_idle_workers_are_bounded_by_bytes_and_by_time():
    async def large_then_small(pool):
        large = await pool.run(hold, 300 * 10**6, topic="large")
        assert await pool.run(os.getpid, topic="large") == large
        small = await pool.run(os.getpid, topic="small")
        assert small != large
        wait_for_end(large)
        assert await pool.run(os.getpid, topic="small") == small

    with closing(workers.Workers(keeping=workers.Keeping(most_bytes=300 * 10**6))) as pool:
        asyncio.run(large_then_small(pool))
    with closing(workers.Workers(keeping=workers.Keeping(seconds=0))) as pool:
        wait_for_end(retired := asyncio.run(pool.run(os.getpid)))
        assert asyncio.run(pool.run(os.getpid)) != retired
