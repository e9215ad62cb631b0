"""Writing a bot, from start to exit."""

import tempfile
from pathlib import Path

from benchmarks import Case, command

_FOLDER = tempfile.TemporaryDirectory(prefix="duel-benchmark-")
EXPORT = (*command("export optimal --out"), str(Path(_FOLDER.name, "bot.js")))

CASES = [
    Case("optimal v matrix", EXPORT, 1.5, against=command("matrix")),
    Case("from the cache v matrix", EXPORT, 1.5, against=command("matrix"), from_cache=True),
    Case("with --loses v matrix", (*EXPORT, "--loses", "5%"), 1.5, against=command("matrix")),
]
