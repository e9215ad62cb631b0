"""On the terminal: a tournament beside the exact answers, and a report once it is written."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import duel
from duel.output.text.terminal import say, show_table
from duel.output.words.answers import hands_dealt, tournament_verdict
from duel.output.words.common import precision_words, rules_words
from duel.output.words.report import report_answer

if TYPE_CHECKING:
    from duel.analyses.report import Report


def show_tournament(result: duel.Tournament) -> None:
    say(rules_words(result.rules), *result.notes)
    columns = [
        ("dealt", 100 * result.edge.array, "+.3f"),
        ("stderr", 100 * result.stderr.array, ".3f"),
    ]
    if result.exact is None or result.errors is None:
        say("The first player's edge in per cent.", "")
    else:
        say("The first player's edge in per cent; the error is in standard errors.", "")
        columns += [
            ("exact", 100 * result.exact.array, "+z.3f"),
            ("error", result.errors.array, "+z.1f"),
        ]
    rows = [
        [first, second, *(format(cells[i, j], form) for _, cells, form in columns)]
        for i, first in enumerate(result.rows)
        for j, second in enumerate(result.columns)
    ]
    seats = ["first", "second" if result.rules.players == 2 else "others"]
    show_table([*seats, *(title for title, _, _ in columns)], rows, left=2)
    say("", hands_dealt(result))
    say(*precision_words(result.precision, result.precise, result.interrupted))
    say(tournament_verdict(result), style="bold")


def show_report(result: Report, path: Path) -> None:
    say(rules_words(result.rules), "")
    say(*report_answer(result), style="bold")
    if result.tournament:
        say("", tournament_verdict(result.tournament))
    say(
        *result.gaps,
        "",
        f"Wrote {path}. Open it in any browser; it needs no network.",
    )
