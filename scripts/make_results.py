"""Make the files in results/ again, or in another folder."""

import argparse
import io
import os
import shlex
from contextlib import redirect_stdout
from pathlib import Path

from duel.basics.writing import write_file
from duel.cli import make_app

RESULTS = Path(__file__).resolve().parent.parent / "results"

# A command writes its file in place of FILE; without that word, the file holds what it prints.
COMMANDS = {
    "matrix.csv": "matrix --out FILE",
    "matrix.json": "matrix --out FILE",
    "matrix.md": "matrix --out FILE",
    "heatmap.png": "matrix --plot FILE",
    "equilibrium.txt": "equilibrium",
    "equilibrium.json": "equilibrium --json",
    "solved.txt": "equilibrium --over all",
    "solved.json": "equilibrium --over all --json",
    "solved.csv": "equilibrium --over all --save FILE",
    "solved.png": "equilibrium --over all --plot FILE",
    "tournament.txt": "tournament --hands 1e6 --seed 1",
    "tournament.json": "tournament --hands 1e6 --seed 1 --json",
    "report.html": "report FILE --hands 1e6 --seed 1",
}


def make(name: str, folder: Path) -> None:
    words = shlex.split(COMMANDS[name])
    arguments = [str(folder / name) if word == "FILE" else word for word in words]
    with redirect_stdout(io.StringIO()) as printed:
        status = make_app()(arguments, prog_name="duel", standalone_mode=False)
    if status:
        raise SystemExit(f"duel {COMMANDS[name]} ended with status {status}.")
    if "FILE" not in words:
        write_file(folder / name, printed.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=RESULTS)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(COLUMNS="80", NO_COLOR="1")  # the same text from any terminal
    for name in COMMANDS:
        make(name, folder)
        print(folder / name)


if __name__ == "__main__":
    main()
