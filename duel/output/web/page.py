"""Writes the report, as one page."""

import os
from functools import wraps
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from markupsafe import Markup

from duel import __version__
from duel.analyses import report as analysis
from duel.analyses.options import STANDARD, Columns, GameRules, Rows
from duel.analyses.report import HandsToCheck, Report
from duel.basics.options import Option, checked, output_file
from duel.basics.status import Progress
from duel.basics.writing import write_file
from duel.game.seats import ORDINALS
from duel.output.publishing import without_folders
from duel.output.web import advice, figures
from duel.output.web.templates import charts_html, render
from duel.output.words import many
from duel.output.words.answers import tournament_verdict
from duel.output.words.playbook import distinct_playbooks
from duel.output.words.report import balance_answer, report_answer
from duel.output.words.terms import rules_options
from duel.runs.settings import DEFAULT_COUNT, Jobs, Seed


@checked
def write_report(
    file: Annotated[
        Path, Option(output_file(".html", ".htm"), "The page to write.", argument=True)
    ],
    strategies: Rows = None,
    against: Columns = None,
    *,
    rules: GameRules = STANDARD,
    hands: HandsToCheck = DEFAULT_COUNT,
    seed: Seed = None,
    jobs: Jobs = None,
    progress: Progress = None,
) -> Report:
    """Write one web page to share, with the answer and an adviser.

    `hands`, `seed` and `jobs` are for its check by dealing, as in `tournament`.
    """
    result = analysis.report(
        strategies, against, rules=rules, hands=hands, seed=seed, jobs=jobs, progress=progress
    )
    write_file(file, html(result))
    return result


@wraps(write_report, assigned=("__doc__",))
def report(file: str | os.PathLike[str], *args: Any, **options: Any) -> Path:
    write_report(file, *args, **options)
    return Path(file)


def _asset(name: str) -> Markup:
    return Markup(files("duel.output.web").joinpath(name).read_text(encoding="utf-8"))


def html(result: Report) -> str:
    result = without_folders(result)
    rules, dealt, balance = result.rules, result.tournament, result.equilibrium
    playbooks = distinct_playbooks(result.solved.playbooks, rules) if result.solved else []
    options = rules_options(rules)
    charts = [figures.chart(book, rules) for book in playbooks]
    return render(
        "page.html.jinja",
        rules,
        report=result,
        asset=_asset,
        many=many,
        seat_names=ORDINALS,
        version=__version__,
        answer=report_answer(result),
        options=" ".join(options),
        edges=figures.edge_map(result.matrix),
        balance=balance and balance_answer(balance),
        charts=charts,
        charts_html=charts_html(
            charts, rules, result.solved if result.solved and result.solved.bounds else None
        ),
        errors=dealt and figures.error_map(dealt),
        verdict=dealt and tournament_verdict(dealt),
        advice=result.advice and Markup(advice.packed(advice.document(rules, result.advice))),
    )
