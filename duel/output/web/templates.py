"""Fills in the templates. They escape every value, so a name from a user's file stays text."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from duel.game.rules import Rules
from duel.messages import Command, command, worded
from duel.output.web.figures import ChartFigure
from duel.output.words import common as words, rules as rule_words, turns as turn_words
from duel.output.words.terms import CommandTerms

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium


def charts_html(
    charts: Sequence[ChartFigure],
    rules: Rules,
    turns: "Equilibrium | None" = None,
    *,
    commands: bool = True,
) -> Markup:
    """The solved charts, for the report and the app. `turns` adds their costs and bluffs.

    With `commands`, a chart that is cut short names the command that gives it whole.
    """
    return Markup(render("charts.html.jinja", rules, charts=charts, turns=turns, commands=commands))


def render(template: str, rules: Rules, **values: object) -> str:
    return _environment().get_template(template).render(rules=rules, **values)


def _code(line: str) -> Markup:
    """A line to type, which wraps only between its words."""
    spans = (Markup("<span>{}</span>").format(word) for word in line.split())
    return Markup("<code>{}</code>").format(Markup(" ").join(spans))


class _PageTerms(CommandTerms):
    def command(self, command: Command) -> str:
        return _code(super().command(command))  # text that is added to markup is escaped


def _as_html(text: str, rules: Rules) -> Markup:
    return Markup(words.printable(escape(worded(text, _PageTerms(lambda: rules)))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("duel.output.web", ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: words.printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"words": words, "game": rule_words, "turn_words": turn_words}
    whole_chart = command("equilibrium", over="all", save="chart.csv")
    environment.globals |= {"code": _code, "as_html": _as_html, "whole_chart": whole_chart}
    return environment
