"""Check the package as a user gets it. This needs uv and a Unix.

It builds the wheel and installs it outside the checkout, with the oldest version that
pyproject.toml allows of each dependency. Then it runs the main job, also with read-only package
and home folders, and a part of the tests. Where git has the history, it also
upgrades the last release in place.
"""

import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV = (sys.executable, "-m", "uv", "--quiet")
# Root writes to read-only folders, unless it gives up that power.
UNPRIVILEGED = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-all") * (os.geteuid() == 0)
# Between them, these use every dependency.
TESTS = (
    "cli/test_commands.py",
    "app/test_guards.py",
    "app/test_explore_browser.py",
    "engines/solver/test_matrix_game.py",
    "reading/test_workbooks.py",
    "simulation/runs/test_cluster.py::test_two_workers_wait_for_a_slow_run_and_one_may_be_killed",
)
TEST_TOOLS = ("pytest", "hypothesis", "httpx2", "selenium")
COMMANDS = (
    "equilibrium --over all --tie second --plot solved.svg",
    "casino chart --rules textbook --plot chart.pdf",
    "casino money --bankroll 500 --decks inf --rounds 1e4",
    "fit hands.csv --plot fit.png",
    "report page.html --hands 1e4",
)
LAST_RELEASE = "853fedd"
DEALT = {  # each command, and the key of a figure that its seed decides
    "tournament 16 17 --hands 1e4 --seed 1 --json": "edge",
    "casino simulate --play dealer --rounds 1e4 --seed 1 --json": "gain",
}


def run(*command: object, folder: Path, **variables: object) -> str:
    """What a command prints. It must succeed, with nothing on standard error."""
    words = list(map(str, command))
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "XDG_"))}
    environment = inherited | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode or (done.stderr and words[1:3] != ["-m", "uv"]):
        sys.exit(f"Failed: {' '.join(words)}\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def expect(holds: bool, what: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        sys.exit(1)


def install(scratch: Path) -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    required = project["dependencies"] + project["optional-dependencies"]["cluster"]
    oldest = [
        requirement.partition(",")[0].replace(">=", "==")
        for requirement in required
        if ">=" in requirement
    ]
    venv = scratch / "venv"
    run(*UV, "build", "--wheel", "--out-dir", scratch, ROOT, folder=scratch)
    run(*UV, "venv", "--python", sys.executable, venv, folder=scratch)
    (wheel,) = scratch.glob("*.whl")
    # Copies, since files linked from uv's cache would be made read-only there too.
    options = ("--python", venv, "--link-mode", "copy")
    run(*UV, "pip", "install", *options, wheel, *oldest, *TEST_TOOLS, folder=scratch)
    print(f"Installed {wheel.name} with {', '.join(oldest)}", flush=True)
    return venv


def set_writable(folder: Path, writable: bool) -> None:
    for path in (folder, *(path for path in folder.rglob("*") if path.is_dir())):
        if not path.is_symlink():
            mode = path.stat().st_mode
            path.chmod(mode | stat.S_IWUSR if writable else mode & ~0o222)


def main_job(venv: Path, home: Path, work: Path, where: str) -> None:
    def duel(line: str) -> str:
        return run(*UNPRIVILEGED, venv / "bin/duel", *line.split(), folder=work, HOME=home)

    expect(json.loads(duel("equilibrium --json"))["first"] == {"17": 1}, f"equilibrium, {where}")
    duel("matrix --plot heatmap.png")
    expect((work / "heatmap.png").read_bytes().startswith(b"\x89PNG"), f"heatmap, {where}")
    (work / "heatmap.png").unlink()
    dealt = json.loads(duel("tournament 16..18 --hands 1e5 --seed 1 --json"))
    expect(dealt["agrees"], f"tournament, {where}")


def upgrade(python: Path, scratch: Path) -> None:
    """Deal with the last release, then again with this code laid over what that left behind."""
    archive, folder = scratch / "release.tar", scratch / "upgraded"
    export = ("git", "archive", "--output", str(archive), LAST_RELEASE, "duel")
    if not shutil.which("git") or subprocess.run(export, cwd=ROOT, capture_output=True).returncode:
        print("skipped: an upgrade in place, which needs git and the history")
        return
    folder.mkdir()
    run("tar", "-xf", archive, folder=folder)

    def deal() -> list[object]:
        return [
            json.loads(run(python, "-m", "duel", *line.split(), folder=folder))[key]
            for line, key in DEALT.items()
        ]

    before = deal()
    expect(any(folder.rglob("*.nbi")), "the last release kept its compiled code")
    for source in list(folder.rglob("*.py")):
        source.unlink()
    sources = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "duel", folder / "duel", ignore=sources, dirs_exist_ok=True)
    expect(deal() == before, "the same numbers after an upgrade in place")


def check(scratch: Path) -> None:
    venv, home, work = install(scratch), scratch / "home", scratch / "work"
    home.mkdir()
    work.mkdir()
    python, duel = venv / "bin/python", venv / "bin/duel"
    package = Path(run(python, "-c", "import duel; print(duel.__path__[0])", folder=work).strip())
    expect(package.is_relative_to(venv) and (package / "py.typed").exists(), "a typed package")

    # Read-only comes first, so that no cache from an earlier run can help it.
    try:
        for folder in (package, home):
            set_writable(folder, False)
        probe = f"import os; print([os.access(p, os.W_OK) for p in {[str(package), str(home)]}])"
        expect("True" not in run(*UNPRIVILEGED, python, "-c", probe, folder=work), "read-only")
        main_job(venv, home, work, "with read-only package and home folders")
    finally:
        for folder in (package, home):
            set_writable(folder, True)
    main_job(venv, home, work, "from another folder")

    asking = {"_DUEL_COMPLETE": "complete_bash", "COMP_WORDS": "duel casino ch", "COMP_CWORD": 2}
    expect(run(duel, folder=work, **asking).split() == ["chart"], "shell completion")
    (work / "hands.csv").write_text("cards\n10 7\n9 3 K\nA 5 Q 4\n")
    for line in COMMANDS:
        expect(bool(run(duel, *line.split(), folder=work, HOME=home)), f"duel {line}")
    upgrade(python, scratch)
    tests = shutil.copytree(ROOT / "tests", work / "tests")
    files = (tests / name for name in TESTS)
    summary = run(
        python, "-m", "pytest", "-q", "-k", "not firefox", *files, folder=work, HOME=home
    ).splitlines()[-1]
    print(f"ok: with the oldest dependencies, {summary}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        check(Path(name).resolve())
