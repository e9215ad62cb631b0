"""Make the files in results/ again, or in another folder."""

import argparse
import io
import os
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from duel.cli import make_app
from duel.core.writing import write_file

RESULTS = Path(__file__).resolve().parent.parent / "results"
_SAVE = Figure.savefig

# A command writes its file in place of FILE; without that word, the file holds what it prints.
COMMANDS = {
    "matrix.csv": "matrix --out FILE",
    "matrix.json": "matrix --out FILE",
    "matrix.md": "matrix --out FILE",
    "heatmap.png": "matrix --plot FILE",
    "equilibrium.txt": "equilibrium --proof",
    "equilibrium.json": "equilibrium --json",
    **{f"players-{count}.txt": f"equilibrium --players {count}" for count in range(3, 7)},
    "solved.txt": "equilibrium --over all --all-exceptions --proof",
    "solved.json": "equilibrium --over all --json",
    "solved.csv": "equilibrium --over all --save FILE",
    "solved.png": "equilibrium --over all --plot FILE",
    "pig.txt": "equilibrium --over all --rules pig",
    "pig.png": "equilibrium --over all --rules pig --plot FILE",
    "tournament.txt": "tournament --hands 1e6 --seed 1",
    "tournament.json": "tournament --hands 1e6 --seed 1 --json",
    "report.html": "report FILE --hands 1e6 --seed 1",
}
# These take minutes, so the tests do not make them again.
SLOW_COMMANDS = {
    "chat-bot-turns.txt": "equilibrium --over all --rules chat-bot-turns --proof",
    "chat-bot-turns.csv": "equilibrium --over all --rules chat-bot-turns --save FILE",
    "chat-bot-turns.png": "equilibrium --over all --rules chat-bot-turns --plot FILE",
}


def content(figure: Figure) -> str:
    """What a picture shows, whatever the fonts: its words, and the figure behind each cell."""
    texts = list(figure.texts)
    for axes in figure.axes:
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
        texts += [*axes.get_xticklabels(), *axes.get_yticklabels()]
    lines = [text.get_text() for text in texts]
    # A colour key is a mesh too, but its steps are matplotlib's choice.
    for axes in (each for each in figure.axes if each.get_navigate()):
        meshes = (each.get_array() for each in axes.collections if isinstance(each, QuadMesh))
        lines += [str(cells.tolist()) for cells in meshes if cells is not None]
    return "\n".join(filter(None, lines))


def _save_described(figure: Figure, file: io.BytesIO, **options: Any) -> None:
    """Save a picture with its content as its description, so that a test can tell a stale one."""
    options["metadata"] = {"Description": content(figure)}
    _SAVE(figure, file, **options)


def make(name: str, folder: Path) -> None:
    line = (COMMANDS | SLOW_COMMANDS)[name]
    words = shlex.split(line)
    arguments = [str(folder / name) if word == "FILE" else word for word in words]
    with (
        redirect_stdout(io.StringIO()) as printed,
        patch.object(Figure, "savefig", _save_described),
    ):
        status = make_app()(arguments, prog_name="duel", standalone_mode=False)
    if status:
        raise SystemExit(f"duel {line} ended with status {status}.")
    if "FILE" not in words:
        write_file(folder / name, printed.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=RESULTS)
    parser.add_argument("--all", action="store_true", help="also those that take minutes")
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(COLUMNS="80", NO_COLOR="1")  # the same text from any terminal
    for name in COMMANDS | (SLOW_COMMANDS if options.all else {}):
        make(name, folder)
        print(folder / name)


if __name__ == "__main__":
    main()
