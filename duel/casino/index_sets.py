"""What `indices` may be: a number of the most valuable, a named set, or a file of one's own."""

import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from duel.casino.charts import CasinoChart
from duel.casino.counting import Ramp, System
from duel.casino.index_plays import Index, cells_of, decision_name, steps, usual_code
from duel.casino.rules import Rules
from duel.casino.sweep import best_indices, computed_count, swept
from duel.core.errors import DuelError, quoted, suggestion
from duel.core.messages import setting
from duel.core.options import refusal
from duel.core.status import Progress

if TYPE_CHECKING:
    from duel.casino.simulation.job import IndexPlay

IndicesLike = int | str | os.PathLike[str]

# Don Schlesinger's choice of decisions, from Blackjack Attack. Their counts are computed.
NAMED_SETS = {
    "illustrious-18": (
        "insurance; 16 v 10; 15 v 10; T,T v 5; T,T v 6; 10 v 10; 12 v 3; 12 v 2; 11 v A; 9 v 2; "
        "10 v A; 9 v 7; 16 v 9; 13 v 2; 12 v 4; 12 v 5; 12 v 6; 13 v 3"
    ),
    "fab-4": "surrender 14 v 10; surrender 15 v 10; surrender 15 v 9; surrender 15 v A",
}
_NAMES = {"illustrious18": "illustrious-18", "i18": "illustrious-18", "fab4": "fab-4"}


class IndexSet(NamedTuple):
    """What was asked for, checked and read, before anything is computed."""

    most: int | None = 0  # of the computed indices; None for all, and for the sets below
    name: str | None = None  # of a named set or a file
    decisions: tuple[Index, ...] = ()  # of those
    from_file: bool = False  # so the decisions have their counts already
    notes: tuple[str, ...] = ()


def parse_indices(given: IndicesLike | None, rules: Rules) -> IndexSet:
    """Return the set for a number, "all", names such as "illustrious-18,fab-4", or a file."""
    if not isinstance(given, os.PathLike):
        if not isinstance(given, str) or re.fullmatch(r"(?i)\s*(all|inf|[-+.\d]*\d)?\s*", given):
            return IndexSet(_how_many(given))
        parts = [re.sub(r"[\s_-]", "", part) for part in re.split("[,+]", given.lower())]
        if all(part in _NAMES for part in parts):
            return _named(list(dict.fromkeys(_NAMES[part] for part in parts)), rules)
        if given != "-" and not os.path.exists(given) and not re.search(r"[./\\]", given):
            raise DuelError(
                setting("indices") + " must be a number, a named set or a file, "
                f"and there is no file {quoted(given)}.",
                field="indices",
                hint=suggestion(given, ["all", *NAMED_SETS]),
            )
    from duel.casino.reading.indices import read_indices

    decisions, notes = read_indices(given, rules)
    return IndexSet(None, os.fspath(given), decisions, True, notes)


def _how_many(given: object) -> int | None:
    """Return how many indices to use, or None for all."""
    text = "0" if given is None else str(given).strip().lower()
    if text in ("all", "inf"):
        return None
    if not (text.isdecimal() and len(text) < 10):
        raise refusal("indices", '"all" or how many, such as 18', given)
    return int(text)


def _named(names: list[str], rules: Rules) -> IndexSet:
    from duel.casino.reading.index_lines import parse_index

    if rules.exposed:
        raise DuelError(
            f"{names[0]} goes by the dealer's upcard, and here both cards show.",
            field="indices",
            hint="Take the most valuable for these rules, with " + setting("indices", 18) + ".",
        )
    if "fab-4" in names and rules.surrender == "none":
        raise DuelError(
            "fab-4 is about surrender, which these rules lack.",
            field="indices",
            hint="Allow it with " + setting("surrender", "late") + ".",
        )
    lines = [line for name in names for line in NAMED_SETS[name].lower().split("; ")]
    decisions = tuple(parse_index(f"{line}: 0", rules).decision for line in lines)
    return IndexSet(None, ",".join(names), decisions)


def with_counts(
    wanted: IndexSet,
    rules: Rules,
    system: System,
    penetration: float,
    ramp: Ramp,
    progress: Progress = None,
) -> tuple[tuple[Index, ...], tuple[str, ...]]:
    """Return a set's indices, computing their counts unless a file gave them, and its notes."""
    if wanted.from_file or wanted.most == 0:
        return wanted.decisions, wanted.notes
    best = best_indices(swept(rules, system, penetration, progress), ramp)
    if wanted.name is None:
        return best[: wanted.most], ()
    counts = {index: computed_count(index, best) for index in wanted.decisions}
    found = tuple(replace(each, true_count=at) for each, at in counts.items() if at is not None)
    missing = ", ".join(decision_name(each) for each, at in counts.items() if at is None)
    left_out = f"Left out, as no count within reach changes the play under these rules: {missing}."
    return found, (left_out,) * bool(missing)


def index_plays(
    wanted: IndexSet, indices: tuple[Index, ...], chart: CasinoChart
) -> tuple["IndexPlay", ...]:
    """Return a set's indices as the simulator takes them: as departures from this chart."""
    from duel.casino.simulation.job import IndexPlay

    if wanted.name is None:
        return tuple(IndexPlay(i.hand, i.dealer, i.true_count, i.above, i.play) for i in indices)
    plays = []
    for cell, found in cells_of(indices).items():
        (counts, codes), usual = steps(chart, *cell, found), usual_code(chart, *cell)
        if codes[0] != usual:
            plays.append(IndexPlay(*cell, (counts or [found[0].true_count])[0], False, codes[0]))
        above = list(zip(counts or [found[0].true_count], codes[bool(counts) :], strict=True))
        plays += [IndexPlay(*cell, at, True, code) for at, code in above[above[0][1] == usual :]]
    return tuple(plays)
