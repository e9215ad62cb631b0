import atexit
import gc
import json
import os
import re
import shlex
import tempfile
from typing import NamedTuple

import pytest
from hypothesis import settings

# Workers already fill the cores. This has to come before numpy is first imported.
if "PYTEST_XDIST_WORKER" in os.environ:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"

# No test, nor any command that it starts, uses the real cache. See the fixture `cache_folder`.
os.environ["DUEL_NO_CACHE"] = "1"
_NOT_THE_USERS = tempfile.TemporaryDirectory(prefix="duel-tests-")
atexit.register(_NOT_THE_USERS.cleanup)
os.environ["DUEL_CACHE_DIR"] = _NOT_THE_USERS.name

gc.set_threshold(50_000)  # with so many libraries loaded, each full collection is slow

settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)  # before -m chooses among the tests
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


class Run(NamedTuple):
    code: int
    stdout: str
    wrapped_stderr: str

    @property
    def stderr(self):
        """With an error's message on one line, so that a test can look for a phrase in it."""
        before, error, message = self.wrapped_stderr.partition("Error: ")
        return before + error + re.sub(r"\n(?=.)", " ", message)

    @property
    def json(self):
        assert self.code == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    """Turns on the cache of solved games, in a folder of this test's own."""
    monkeypatch.delenv("DUEL_NO_CACHE")
    monkeypatch.setenv("DUEL_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `duel` in this process at 80 columns, in `tmp_path`: `cli("matrix 17 --json").json`.

    The line is split as a shell would split it; further arguments are passed as they are.
    """
    from typer.testing import CliRunner

    from duel.cli import make_app

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for variable in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(variable, raising=False)

    def run(line, *more, stdin=None):
        arguments = [*shlex.split(line), *map(str, more)]
        app = make_app(arguments)
        result = CliRunner().invoke(app, arguments, stdin, catch_exceptions=False, prog_name="duel")
        return Run(result.exit_code, result.stdout, result.stderr)

    return run
