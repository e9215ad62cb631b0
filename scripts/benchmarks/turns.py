"""Games of turns. The whole games run on all cores, and take minutes."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import duel
from benchmarks import Case, command

ADVISE = command("advise 3,7 --theirs 5 --rules eleven-open")
FOLDER = tempfile.TemporaryDirectory()


def one_opening() -> object:
    from duel.engines.turns.game import turn_game
    from duel.engines.turns.solving import solve

    return solve(turn_game(duel.load_rules("eleven-open")), 1e-4, [((1,), (2,))])


@cache
def plain_solver() -> Path:
    program, source = Path(FOLDER.name, "turns"), Path(__file__).parents[1] / "baseline_turns.cpp"
    subprocess.run(["c++", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def one_opening_by_the_plain_solver() -> object:
    arguments = [",".join("1" * 11), *"0 21 2 1 1 0 1e-4 1 2".split()]  # noqa: SIM905
    return subprocess.run([plain_solver(), *arguments], check=True, capture_output=True)


def solving(preset: str) -> tuple[str, ...]:
    return command(f"equilibrium --over all --rules {preset}")


CASES = [
    Case("one opening v the plain solver", one_opening, 1, against=one_opening_by_the_plain_solver),
    Case("advise, cold", ADVISE, 80),
    Case("advise, from the cache", ADVISE, 80, from_cache=True),
    Case("eleven-open, solved", solving("eleven-open"), 1_500, megabytes=2_000),
    Case("sette-e-mezzo, solved", solving("sette-e-mezzo"), 1_000),
]
