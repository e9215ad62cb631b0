"""The steps that a log is made of (a deal, a draw, a stand), and remarks on reading them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from duel.core.errors import DuelError
from duel.reading.cells import plain
from duel.reading.logs.cells import (
    BLANKS,
)
from duel.reading.logs.columns import SHOWS_ONE_CARD

MOVES = {
    "hit": "h|hit(?:s|ting)?|draws?|drew|twists?",
    "stand": "s|stand(?:s|ing)?|stood|stay(?:s|ed)?|sticks?|stuck|holds?|stops?|pass(?:es)?",
    "double": "d|dd|double[sd]?",
    "split": "p|sp|splits?",
    "surrender": "r|surrender(?:s|ed)?",
    "bust": "bust(?:s|ed)?",
    "": "deal|dealt|start|initial|down|me|none|blackjack|bj|natural|win|lose|loss|push|end|action"
    "|n|i|no|insurance|final",
}
_MOVE = re.compile("|".join(f"({words})" for words in MOVES.values()))
FINAL = "final"  # the action of a step that shows a hand for the last time
UNREADABLE = "\ufffd"  # stands for the part of some cards or a total that made no sense
_FAULTS_SHOWN = 5

# The forms of a step that comes from a line. One from a row of a table has none.
TOLD = "told"  # "Ann's score: 17", "Ann stands"
BARE = "bare"  # "Ann: 17", which may be a hand or the score of one
ASKED = "asked"  # "Ann: stand", which counts only while she has a choice


class Step(NamedTuple):
    """One row or line. Its first six fields are an `Entry`."""

    line: int
    player: str
    cards: str = ""  # the whole hand so far
    total: str = ""
    seat: str = ""
    seen: str = ""
    drew: str = ""
    action: str = ""
    round: str = ""
    form: str = ""
    fault: str = ""  # why the line or row cannot be read; its other fields then only place it

    @property
    def has_values(self) -> bool:
        """Whether it gives a card or a total."""
        return bool(self.cards or self.drew or self.total)

    @property
    def is_dealers(self) -> bool:
        return plain(self.player) in SHOWS_ONE_CARD


# Makes a step from all its fields in half the time of `Step(...)`, for the usual lines of a log.
whole_step: Callable[[Iterable[object]], Step] = partial(tuple.__new__, Step)


class Remarks:
    """What the reader has to tell: bad hands, and whatever it assumed or left out."""

    def __init__(self) -> None:
        self.faults = 0
        self.first_faults: list[tuple[int, str]] = []
        self.notes: list[str] = []
        self._counted: dict[str, tuple[int, int]] = {}

    def reject(self, line: int, cause: str | DuelError, times: int = 1) -> None:
        """Count a bad hand, and keep the first few."""
        self.faults += times
        first = self.first_faults
        if len(first) < _FAULTS_SHOWN or line < first[-1][0]:
            text = cause.message if isinstance(cause, DuelError) else cause
            self.first_faults = sorted([*first, (line, text)])[:_FAULTS_SHOWN]

    def count(self, what: str, line: int, times: int = 1) -> None:
        """Count one more case of something that gets a single note."""
        before, first = self._counted.get(what, (0, line))
        self._counted[what] = before + times, min(first, line)

    def all_notes(self) -> list[str]:
        return self.notes + [
            f"{what}: {times:,} ({'the first ' * (times > 1)}on line {line})."
            for what, (times, line) in self._counted.items()
        ]


def moves_in(cell: str) -> list[str] | None:
    """Return the keys of MOVES that a cell lists, or None if it holds anything else."""
    text = plain(cell)
    if text in BLANKS:
        return []
    words = list(text) if re.fullmatch("h+[sd]?", text) else re.findall(r"[^\W_]+", text)
    found = [_MOVE.fullmatch(word) for word in words]
    moves = [list(MOVES)[(each.lastindex or 0) - 1] for each in found if each]
    return list(filter(None, moves)) if all(found) else None
