import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import httpx2
import pytest
from starlette.testclient import TestClient

from duel.app.site import make_site


@pytest.fixture(scope="session")
def app_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("app-cache"))


@pytest.fixture(scope="session")
def client(app_cache):
    """The app without a socket. Its workers outlive each test, so they have their own cache."""
    with ExitStack() as running:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DUEL_CACHE_DIR", app_cache)
            started = running.enter_context(TestClient(make_site(), base_url="http://127.0.0.1"))
        yield started


@pytest.fixture
def ask(client):
    """Gives the last line of a reply: {"result": ...} or {"error": ..., "field": ...}."""

    def last_line(endpoint, **data):
        reply = client.post(f"/api/{endpoint}", json=data)
        assert reply.status_code == 200, reply.text
        return json.loads(reply.text.splitlines()[-1])

    return last_line


@pytest.fixture(scope="session")
def server(app_cache):
    """A running `duel serve`. Ctrl-C must end it cleanly, even at work, with nothing logged."""
    command = [sys.executable, "-m", "duel", "serve", "--port", "0", "--no-open"]
    environment = os.environ | {"DUEL_CACHE_DIR": app_cache}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        process.address = process.stdout.readline().strip()
        yield process
        slow = {"json": {"rules": {"preset": "eleven-open"}}, "timeout": 60, "trust_env": False}
        with httpx2.stream("POST", f"{process.address}api/explore/solved", **slow) as reply:
            process.send_signal(signal.SIGINT)
            assert b"duel was stopped" in reply.read()
        assert process.communicate(timeout=60)[1] == ""


@pytest.fixture(scope="session")
def served(server):
    """Its address, which ends in a slash."""
    return server.address
