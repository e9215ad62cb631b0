"""Check the .nfg files that duel writes, and those that it reads, with pygambit and OpenSpiel.

Needs both beside duel: pip install 'pygambit<17' open_spiel. Exits with 1 if a check fails.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import numpy as np

import duel

gambit, spiel = map(importlib.import_module, ("pygambit", "pyspiel"))

# All are rectangular: on an antisymmetric table, the wrong order would only negate the game.
CASES = {
    "standard": "16 17 17/19 --against 15..18",
    "with feel": "feel:17,1 18 --against 15..17 --tie second",
    "short fractions": "4..6 --against 4..5 --target 6 --rules {dice}",
}
DICE = 'cards = { 1 = 1, 2 = 1, 3 = 1 }\ndecks = "inf"\nace_bonus = 0\nstart_cards = 1\n'


def run(*arguments: object) -> Any:
    command = [sys.executable, "-m", "duel", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def in_gambit(game: Any) -> Any:
    """Both players' payoffs, as [player, row, column]."""
    return np.frompyfunc(Fraction, 1, 1)(np.array(game.to_arrays(), dtype=object))


def close(found: Any, edge: Any) -> bool:
    wanted = np.array([edge, -edge])
    return np.shape(found) == wanted.shape and bool(np.abs(found - wanted).max() < 1e-13)


def openspiel_agrees(path: Path, edge: Any) -> bool:
    game = spiel.load_nfg_game(path.read_text())
    return close(np.array([game.row_utilities(), game.col_utilities()]), edge)


def checks(arguments: list[str], folder: Path) -> Iterator[tuple[str, bool]]:
    exact, rounded, theirs = (folder / f"{name}.nfg" for name in ("exact", "rounded", "theirs"))
    edge = np.array(run("matrix", *arguments, "--out", rounded)["edge"])
    game = gambit.read_nfg(str(rounded))
    yield "pygambit reads the decimals", close(in_gambit(game), edge)
    yield "OpenSpiel reads the decimals", openspiel_agrees(rounded, edge)
    if not any("feel" in argument for argument in arguments):  # it has no fractions
        table = run("matrix", *arguments, "--out", exact, "--fractions")
        game = gambit.read_nfg(str(exact))
        fractions = [list(map(Fraction, row)) for row in table["edge_fractions"]]
        yield "pygambit has the fractions exactly", in_gambit(game)[0].tolist() == fractions
        warned = any("OpenSpiel" in note for note in table["notes"])
        yield "OpenSpiel reads them, or duel warns", openspiel_agrees(exact, edge) != warned
    theirs.write_text(game.to_nfg())
    ours = cast(duel.TableEquilibrium, duel.equilibrium(matrix=theirs, fractions=True))
    yield "duel reads Gambit's file", bool((ours.matrix.array == in_gambit(game)[0]).all())
    solved = gambit.nash.lp_solve(game, rational=True).equilibria[0]
    yield "Gambit finds the same value", Fraction(solved.payoff("first")) == ours.value


def main() -> int:
    failed = False
    with tempfile.TemporaryDirectory() as name:
        dice = Path(name, "dice.toml")
        dice.write_text(DICE)
        for case, line in CASES.items():
            for check, passed in checks([w.format(dice=dice) for w in line.split()], Path(name)):
                print(f"{'ok  ' if passed else 'FAIL'} {case}: {check}")
                failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
