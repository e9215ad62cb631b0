"""Free memory under every kind of limit, and what is said when it runs out."""

import subprocess
import sys

import pytest

from duel.core.memory import free_memory, ran_out_of_memory

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
V1 = "5:cpu,cpuacct:/\n4:memory:/docker/abc\n0::/\n"
V2 = "0::/outer/inner\n"


@pytest.mark.parametrize(
    ("groups", "files", "free"),
    [
        pytest.param(V2, {"memory.max": 900, "memory.current": 200}, 700, id="v2, at the top"),
        pytest.param(
            V2,
            {
                "outer/memory.max": 900,
                "outer/memory.current": 800,
                "outer/memory.stat": "anon 500\nactive_file 100\ninactive_file 200",
                "outer/inner/memory.max": "max",
                "outer/inner/memory.current": 100,
            },
            400,
            id="v2, a limit further out, and cached files",
        ),
        pytest.param(
            V1,
            {
                "memory/memory.limit_in_bytes": 2**63 - 4096,
                "memory/memory.usage_in_bytes": 5_000,
                "memory/docker/abc/memory.limit_in_bytes": 900,
                "memory/docker/abc/memory.usage_in_bytes": 600,
                "memory/docker/abc/memory.stat": "inactive_file 7\ntotal_inactive_file 50",
            },
            350,
            id="v1",
        ),
        pytest.param(V2, {"memory.max": 900, "memory.current": 901}, 0, id="over the limit"),
    ],
)
def test_a_containers_limit_counts(tmp_path, groups, files, free):
    assert free_memory(tmp_path) > 10**6
    named = {f"sys/fs/cgroup/{name}": content for name, content in files.items()}
    for name, content in (named | {"proc/self/cgroup": groups.strip()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert free_memory(tmp_path) == free


def limited(option, megabytes, *arguments):
    script = f'ulimit {option} {megabytes * 1000}; exec "$@"'
    command = ["sh", "-c", script, "sh", sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@on_linux
@pytest.mark.parametrize("option", ["-v", "-d"])
def test_the_limit_of_the_process_counts(option):
    script = "from duel.core.memory import free_memory; print(free_memory())"
    assert 0 < int(limited(option, 200, "-c", script).stdout) < 200 * 1000 * 1024


@on_linux
@pytest.mark.parametrize("megabytes", [40, 250], ids=["while loading", "at work"])
def test_running_out_is_a_plain_message(megabytes):
    line = "-m duel equilibrium --over all --second-sees cards --decks 8"
    run = limited("-v", megabytes, *line.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("Error: duel ran out of memory.")
    assert run.stderr.count("\n") == 1


def test_another_error_is_not_blamed_on_memory():
    assert not ran_out_of_memory(ImportError("No module named 'numba'"))
