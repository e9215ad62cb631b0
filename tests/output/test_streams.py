"""Standard streams that are closed or full."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import duel
from duel.output import streams


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_is_no_error(flags):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        command = [sys.executable, "-m", "duel", "matrix", *flags]
        run = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device and a shell")
@pytest.mark.parametrize(
    ("redirection", "code", "said"),
    [(">/dev/full", 2, "Cannot write to standard output"), (">&-", 0, ""), ("2>&-", 0, "agree")],
)
def test_streams_that_are_full_or_closed(redirection, code, said):
    line = f'"$0" -m duel tournament 17 --hands 10 --seed 1 {redirection}'
    run = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True, text=True)
    assert run.returncode == code
    assert said in run.stdout + run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_unbuffered_output_that_is_cut_short_is_an_error(tmp_path):
    script = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); "
    script += "from duel.__main__ import main; main()"
    with (tmp_path / "rules.toml").open("w") as file:
        command = [sys.executable, "-uBc", script, "rules", "standard"]
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "Cannot write to standard output" in done.stderr) == (2, True)


@pytest.fixture
def failing(tmp_path):
    """A stream on a real file, whose first write fails as one to a closed pipe does on Windows."""

    class Failing(io.TextIOWrapper):
        failed = False

        def write(self, text):
            if not self.failed:
                self.failed = True
                raise OSError(errno.EINVAL, "Invalid argument")
            return super().write(text)

    with Failing((tmp_path / "stream").open("wb"), encoding="utf-8") as stream:
        yield stream


def test_a_closed_pipe_on_windows_is_no_error(failing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", failing)
        streams.write("lost\n")
        streams.write("discarded\n")
    assert failing.failed
    assert Path(failing.name).read_text() == ""


def test_an_invalid_argument_is_an_error_elsewhere(failing, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        patch.setattr(sys, "stdout", failing)
        with pytest.raises(duel.DuelError, match="Cannot write to standard output: Invalid"):
            streams.write("lost\n")


def test_an_error_keeps_its_status_if_nobody_reads_the_message():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        run = subprocess.run([sys.executable, "-m", "duel", "matrix", "nonsense"], stderr=pipe)
    assert run.returncode == 2
