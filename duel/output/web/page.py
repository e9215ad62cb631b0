"""Writes the report, as one page."""

import os
from functools import partial, wraps
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from duel import __version__
from duel.analyses import report as analysis
from duel.analyses.options import STANDARD, Columns, GameRules, Rows
from duel.analyses.report import HandsToCheck, Report
from duel.core.messages import Command, Setting, worded
from duel.core.options import Option, checked, options_of, output_file
from duel.core.status import Progress
from duel.core.writing import write_file
from duel.game.rules import Rules
from duel.output.blocks import Headline, Notes, Paragraph
from duel.output.publishing import without_folders
from duel.output.views.report import adviser_words, report_answer, sections
from duel.output.web import advice
from duel.output.web.blocks import code, to_html
from duel.output.words.answers import tournament_verdict
from duel.output.words.common import printable
from duel.output.words.rules import game_in_brief, game_title, hard_and_soft
from duel.output.words.terms import CommandTerms, rules_options
from duel.simulation.runs.settings import Jobs, Seed


@checked
def write_report(
    file: Annotated[
        Path, Option(output_file(".html", ".htm"), "The page to write.", argument=True)
    ],
    strategies: Rows = None,
    against: Columns = None,
    *,
    rules: GameRules = STANDARD,
    hands: HandsToCheck = None,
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


class _PageTerms(CommandTerms):
    """A page's reader ran no command, so of the options only the rules mean anything."""

    def offers(self, part: Setting | Command) -> bool:
        return isinstance(part, Command) or part.name in options_of(Rules)


def html(result: Report) -> str:
    result = without_folders(result)
    rules, dealt = result.rules, result.tournament
    answer, terms = report_answer(result), _PageTerms(lambda: rules)
    alarm = tournament_verdict(dealt) if dealt and not dealt.agrees else ""
    books = (result.solved and result.solved.playbooks) or {}
    templates = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return templates.from_string(str(_asset("page.html.jinja"))).render(
        to_html=partial(to_html, terms=terms),
        asset=_asset,
        version=__version__,
        title=game_title(rules),
        summary=printable(" ".join(answer)),
        game=game_in_brief(rules),
        answer=[Headline(*answer[:-1]), Paragraph(*answer[-1:]), Notes(alarm)],
        disagrees=bool(alarm),
        hard_and_soft=hard_and_soft(rules),
        has_exceptions=any(book.exceptions for book in books.values()),
        options=code(" ".join(options)) if (options := rules_options(rules)) else "",
        advice=result.advice and Markup(advice.packed(advice.document(rules, result.advice))),
        about_advice=worded(adviser_words(result), terms),
        gaps=[Notes(*result.gaps)],
        sections=sections(result),
    )
