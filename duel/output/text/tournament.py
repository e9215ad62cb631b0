"""On the terminal: a tournament beside the exact answers, and a report once it is written."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import duel
from duel.output.text.terminal import say, show_table
from duel.output.words.answers import hands_dealt, tournament_verdict
from duel.output.words.common import precision_words, rules_words
from duel.output.words.report import report_answer
from duel.output.words.rules import notes_with_rules

if TYPE_CHECKING:
    from duel.analyses.report import Report


def show_tournament(result: duel.Tournament) -> None:
    say(rules_words(result.rules), *notes_with_rules(result.notes, result.rules))
    say("The first player's edge in per cent; the error is in standard errors.", "")
    rows = [
        [
            first,
            second,
            f"{100 * result.edge.array[i, j]:+.3f}",
            f"{100 * result.stderr.array[i, j]:.3f}",
            f"{100 * result.exact.array[i, j]:+z.3f}",
            f"{result.errors.array[i, j]:+z.1f}",
        ]
        for i, first in enumerate(result.rows)
        for j, second in enumerate(result.columns)
    ]
    show_table(["first", "second", "dealt", "stderr", "exact", "error"], rows, left=2)
    say("", hands_dealt(result))
    say(*precision_words(result.precision, result.precise, result.interrupted))
    say(tournament_verdict(result), style="bold")


def show_report(result: Report, path: Path) -> None:
    say(rules_words(result.rules), "")
    say(*report_answer(result), style="bold")
    if result.tournament:
        say("", tournament_verdict(result.tournament))
    say(
        *notes_with_rules(result.gaps, result.rules),
        "",
        f"Wrote {path}. Open it in any browser; it needs no network.",
    )
