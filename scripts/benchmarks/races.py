"""Races: Pig and Flip 7."""

import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

import duel
from benchmarks import Case, command

FOLDER = tempfile.TemporaryDirectory()


def solved(preset: str) -> object:
    return duel.equilibrium(rules=preset, over="all")


def described(preset: str) -> object:
    """Solve it, and find the rules of thumb and their costs."""
    return duel.equilibrium(rules=preset, over="all").to_dict()


@cache
def plain_solver() -> Path:
    program, source = Path(FOLDER.name, "race"), Path(__file__).parents[1] / "baseline_race.cpp"
    subprocess.run(["c++", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def pig_by_the_plain_solver() -> object:
    arguments = ["0,1,1,1,1,1,1", "1", "1", "100", "0", "0", "0"]
    return subprocess.run([plain_solver(), *arguments], check=True, capture_output=True)


CASES = [
    Case("pig, solved", partial(solved, "pig"), 3),
    Case("pig v the plain solver", partial(solved, "pig"), 2, against=pig_by_the_plain_solver),
    Case("pig, with rules of thumb", partial(described, "pig"), 15),
    Case("pig, ten limits against ten", lambda: duel.matrix("18..27", rules="pig"), 5),
    Case("flip-seven, solved", partial(solved, "flip-seven"), 150, megabytes=1_000),
    Case(
        "flip-seven, cached advice",
        command("advise 12 9 --scores 120,150 --rules flip-seven"),
        2,
        against=command("matrix"),
        from_cache=True,
    ),
]
