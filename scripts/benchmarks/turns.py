"""Games of turns. The whole games run on all cores, and take minutes."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import duel
from benchmarks import Case, command

FOLDER = tempfile.TemporaryDirectory()


def one_opening() -> object:
    from duel.engines.turns.game import turn_game
    from duel.engines.turns.solutions import solve

    return solve(turn_game(duel.load_rules("eleven-open")), 1e-4, ((1,), (2,)))


@cache
def plain_solver() -> Path:
    program, source = Path(FOLDER.name, "turns"), Path(__file__).parents[1] / "baseline_turns.cpp"
    subprocess.run(["c++", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def one_opening_by_the_plain_solver() -> object:
    arguments = [",".join("1" * 11), *"0 21 2 1 1 0 1e-4 1 2".split()]  # noqa: SIM905
    return subprocess.run([plain_solver(), *arguments], check=True, capture_output=True)


def solving(preset: str, gap: str = "") -> tuple[str, ...]:
    return command(f"equilibrium --over all --rules {preset}" + f" --gap {gap}" * bool(gap))


# The opening of each preset that takes the longest, or one as long.
QUESTIONS = {
    "chat-bot-turns": "3,2 --theirs 2",
    "eleven-open": "3,1 --theirs 2",
    "eleven-pass": "3,1 --theirs 2",
    "sette-e-mezzo": "3",
    "open-twenty": "3 --theirs 2",
}
CHAT_BOT = "--rules chat-bot-turns"

CASES = [
    Case("one opening v the plain solver", one_opening, 1, against=one_opening_by_the_plain_solver),
    *(
        Case(f"advice on {preset}", command(f"advise {cards} --rules {preset}"), 100)
        for preset, cards in QUESTIONS.items()
    ),
    # The bot moves first, so it must solve the opening. The game ends at the first question.
    *(
        Case(
            f"first card of {preset}", command(f"play --rules {preset} --seat second --seed 3"), 100
        )
        for preset in QUESTIONS
    ),
    Case(
        "a reply to 17/19", command(f"respond 17/19 {CHAT_BOT} --seat second"), 100, megabytes=500
    ),
    Case("among limits", command(f"equilibrium {CHAT_BOT}"), 60, megabytes=500),
    Case("open-twenty, solved", solving("open-twenty"), 100),
    Case("eleven-open, solved", solving("eleven-open", "1e-4"), 500, megabytes=2_000),
    Case("eleven-open, from the cache", solving("eleven-open", "1e-4"), 30, from_cache=True),
    Case("chat-bot-turns, solved", solving("chat-bot-turns", "1e-3"), 1_500, megabytes=2_000),
    Case("eleven-pass, solved", solving("eleven-pass", "1e-3"), 5_000, megabytes=2_000),
]
