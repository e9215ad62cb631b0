"""Writes the report, as one page."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Any

from markupsafe import Markup

from duel import __version__
from duel.analyses import report as analysis
from duel.analyses.lineup import Strategies
from duel.analyses.report import Report
from duel.basics.writing import checked_path, declare_output, one_command, write_file
from duel.game.rules import Rules
from duel.game.seats import ORDINALS
from duel.output.files import PAGES, check_output
from duel.output.publishing import without_folders
from duel.output.web import advice, figures
from duel.output.web.templates import charts_html, render
from duel.output.words import many, rules as rule_words
from duel.output.words.answers import tournament_verdict
from duel.output.words.playbook import distinct_playbooks
from duel.output.words.report import balance_answer, report_answer
from duel.runs.runner import DEFAULT_COUNT


@one_command()
def report(
    file: str | os.PathLike[str],
    strategies: Strategies = None,
    against: Strategies = None,
    *,
    rules: Rules | None = None,
    hands: int | float = DEFAULT_COUNT,
    seed: int | None = None,
    jobs: int | None = None,
) -> Path:
    """Write one web page to share, with the answer and an adviser, and give back its path.

    `hands`, `seed` and `jobs` are for its check by dealing, as in `tournament`.
    """
    path = checked_path("file", file)
    check_output(path, PAGES)
    declare_output(path)
    write_page(path, strategies, against, rules=rules, hands=hands, seed=seed, jobs=jobs)
    return path


def write_page(path: Path, strategies: Strategies, against: Strategies, **options: Any) -> Report:
    result = analysis.report(strategies, against, **options)
    write_file(path, html(result))
    return result


def _asset(name: str) -> Markup:
    return Markup(files("duel.output.web").joinpath(name).read_text(encoding="utf-8"))


def html(result: Report) -> str:
    result = without_folders(result)
    rules, dealt, balance = result.rules, result.tournament, result.equilibrium
    playbooks = distinct_playbooks(result.solved.playbooks, rules) if result.solved else []
    options = rule_words.rules_options(rules)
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
        charts_html=charts_html(charts, rules, result.turns),
        errors=dealt and figures.error_map(dealt),
        verdict=dealt and tournament_verdict(dealt),
        advice=result.advice and Markup(advice.packed(advice.document(rules, result.advice))),
    )
