"""Set the project up in .venv and run it. It needs nothing but Python 3.11 or later.

python3 scripts/start.py                     print the equilibrium and write heatmap.png
python3 scripts/start.py test [ARG]...       run the tests; the arguments go to pytest
python3 scripts/start.py prepare             only make .venv, with pip in it
"""

# Keep to the syntax of Python 3.6, so that an old Python gets as far as the message in main().
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = VENV / "installed.txt"  # written last, so it vouches for a finished install

NO_PIP = """\
This Python has neither ensurepip nor pip, so it cannot install anything.
On Debian or Ubuntu, run this and then try again:

    sudo apt install python{}.{}-venv"""


def run(*command: object, quiet: bool = False) -> int:
    """The exit status of a command, run in the project's folder."""
    sink = subprocess.DEVNULL if quiet else None
    try:
        return subprocess.call(list(map(str, command)), cwd=ROOT, stdout=sink, stderr=sink)
    except OSError:
        return 1


def works(*command: object) -> bool:
    return run(*command, quiet=True) == 0


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def make_venv() -> None:
    """Make the environment, unless there is one whose Python runs and is new enough."""
    check = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    if (VENV / "pyvenv.cfg").exists() and works(PYTHON, "-c", check):
        return
    note(f"Making {VENV}")
    if run(sys.executable, "-m", "venv", "--clear", "--without-pip", VENV):
        sys.exit(f"Could not make {VENV}. Check that the folder is writable.")


def add_pip() -> None:
    """Debian ships ensurepip apart from Python, so any other installer at hand will do."""
    if works(PYTHON, "-m", "pip", "--version"):
        return
    for leftover in VENV.glob("**/site-packages/pip-*.dist-info"):
        shutil.rmtree(leftover)  # a half-installed pip would pass for a whole one
    attempts = (
        (PYTHON, "-m", "ensurepip", "--default-pip"),
        (sys.executable, "-m", "pip", "--python", PYTHON, "install", "pip"),
        ("pip3", "--python", PYTHON, "install", "pip"),
        ("uv", "pip", "install", "--python", PYTHON, "pip"),
    )
    if not any(works(*attempt) for attempt in attempts):
        sys.exit(NO_PIP.format(*sys.version_info))


def install(*extras: str) -> None:
    """Install the project, unless this pyproject.toml is already installed from this folder."""
    make_venv()
    state = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    done = RECEIPT.read_text().split() if RECEIPT.exists() else []
    if state not in done:
        done = [state]
    elif set(extras) <= set(done):
        return
    add_pip()
    note("Installing the project and its libraries. The first time takes a minute or so.")
    target = f".[{','.join(extras)}]" if extras else "."
    if run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target):
        sys.exit("The install failed; pip says why above. Run this again to carry on.")
    RECEIPT.write_text(" ".join([*done, *extras]))


def answer() -> int:
    install()
    duel = (PYTHON, "-m", "duel")
    heatmap = ROOT / "heatmap.png"
    status = run(*duel, "equilibrium")
    if status:
        return status
    command = list(map(str, (*duel, "matrix", "--plot", heatmap)))
    status = subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    if not status:
        print(f"\nThe heatmap is in {heatmap}\nFor more, run {PYTHON.with_name('duel')} --help")
    return status


def test(*arguments: str) -> int:
    install("test")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # many tests start a new Python
    # With these, glibc reuses the memory of freed arrays rather than asking the system again.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**25), MALLOC_TRIM_THRESHOLD_=str(2**29))
    # Neighbouring tests share slow results, and worksteal keeps them on one worker.
    return run(PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *arguments)


def main(*arguments: str) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "This needs Python {}.{} or later, and this is Python {}.{}. Run it with a newer one: "
            "https://www.python.org/downloads/".format(*OLDEST_PYTHON, *sys.version_info)
        )
    if not arguments:
        return answer()
    if arguments[0] == "test":
        return test(*arguments[1:])
    if arguments[0] == "prepare":
        make_venv()
        add_pip()
        return 0
    if arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    note(f"Unknown argument {arguments[0]!r}.\n\n{__doc__}")
    return 2


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
