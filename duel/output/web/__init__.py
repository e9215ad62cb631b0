"""A report as one web page, and what the command says once that is written."""

from pathlib import Path
from typing import Any

from duel.analyses.report import Report
from duel.output import equilibrium, matrix, tournament
from duel.output.terminal import say
from duel.output.web.prose import answer
from duel.output.words import rules_words


def document(result: Report) -> dict[str, Any]:
    return {
        "answer": answer(result),
        "value": result.solved and result.solved.value,
        "agrees": result.tournament and result.tournament.agrees,
        "matrix": matrix.document(result.matrix),
        "equilibrium": result.equilibrium and equilibrium.document(result.equilibrium),
        "tournament": result.tournament and tournament.document(result.tournament),
        "rules": result.rules,
        "notes": result.gaps,
    }


def show(result: Report, path: Path) -> None:
    say(rules_words(result.rules), "")
    say(*answer(result), style="bold")
    if result.tournament:
        say("", tournament.verdict(result.tournament))
    say(*result.gaps, "", f"Wrote {path}. Open it in any browser; it needs no network.")
