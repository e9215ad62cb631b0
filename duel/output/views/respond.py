"""The best reply to an opponent, beside the best simple ones."""

from duel.analyses.respond import Response
from duel.output.blocks import CHANCE, EDGE, Blocks, Figures, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe, figures, file_text
from duel.output.files import playbooks_text
from duel.output.views.playbook import playbook_blocks
from duel.output.words.answers import (
    RULE_OF_THUMB,
    RULE_OF_THUMB_HINTS,
    SIMPLE_RULE_HINTS,
    hint_lines,
    reply_headline,
    simple_rule_words,
)
from duel.output.words.common import (
    estimate,
    figure,
    game_word,
    percent,
    rules_in_brief,
    rules_words,
)


@describe.register
def describe_response(result: Response, all_exceptions: bool = False) -> Blocks:
    if result.rule_edge is not None:
        yield from _with_simple_rule(result, all_exceptions)
        return
    yield Paragraph(f"{reply_headline(result)}:")
    yield from playbook_blocks(result.strategy, result.rules, all_exceptions=all_exceptions)
    yield replies_table(result)
    rough = "The worths of exceptions are rough, and the smallest are too close to call."
    yield Paragraph(
        _earnings_words(result),
        "A win is the whole pot." * (result.rules.players > 2),
        rough if result.simulated and result.strategy.exceptions else "",
    )
    yield Notes(*result.notes, rules_in_brief(result.rules))


def _with_simple_rule(result: Response, all_exceptions: bool) -> Blocks:
    """Describe a reply that goes by more than a chart can hold."""
    game, lead = game_word(result.rules), "The rule of thumb:"
    about, hints = RULE_OF_THUMB, RULE_OF_THUMB_HINTS
    if not result.strategy.guide:
        lead, about, hints = "The simple rule:", simple_rule_words(result.rules), SIMPLE_RULE_HINTS
    edge, wins = percent(result.edge, True), percent(result.win)
    yield Headline(f"{reply_headline(result)}: an edge of {edge}, and {wins} of {game}s won.")
    if result.maximize != "edge":
        yield Paragraph(f"That gives up {percent(result.edge_given_up)} a {game} in edge.")
    yield Paragraph(about)
    yield from playbook_blocks(result.strategy, result.rules, lead, all_exceptions)
    yield replies_table(result)
    yield hint_lines(*hints)
    yield Notes(*result.notes, rules_in_brief(result.rules))


def replies_table(result: Response) -> Table:
    """Return the figures of the best limit, the best pair, any simple rule, and the reply."""
    errors = result.figures_stderr or {}

    def row(name: str, prefix: str) -> list[str]:
        edge, win = f"{prefix}edge", f"{prefix}win"
        return [
            name,
            estimate(getattr(result, edge), errors.get(edge), most=2 if errors else 4),
            estimate(getattr(result, win), errors.get(win), False, most=2 if errors else 4),
        ]

    rows = [row(f"best limit, {result.best_limit}", "best_limit_")]
    if result.rules.soft_cards:
        rows.append(row(f"best pair, {result.best_pair}", "best_pair_"))
    if result.rule_edge is None:
        rows.append(row("best of all, above", ""))
    else:
        rule = "rule of thumb" if result.strategy.guide else "simple rule"
        rows += [[f"{rule}, above", f"{result.rule_edge:+.4%}", ""], row("best of all", "")]
    return Table(["reply", "edge", "wins"], rows)


def _earnings_words(result: Response) -> str:
    errors = result.figures_stderr or {}
    edge = figure(result.edge, errors.get("edge"), signed=True)
    if result.maximize == "edge":
        more = figure(result.over_best_limit, errors.get("over_best_limit"))
        return f"Its edge is {edge} a hand, which is {more} more than the best limit gets."
    wins = figure(result.win, errors.get("win"))
    cost = figure(result.edge_given_up, errors.get("edge_given_up"))
    most = figure(result.most_edge, errors.get("edge"), signed=True)
    return (
        f"It wins {wins} of hands. That costs {cost} a hand: its edge is {edge}, where {most} "
        "could be had."
    )


@file_text.register
def response_text(result: Response, extension: str) -> str:
    return playbooks_text([result.strategy], result.rules)


@figures.register
def _figures(result: Response) -> Figures:
    rows: list[list[object]] = [
        ["best limit", result.best_limit, result.best_limit_edge, result.best_limit_win],
        ["best pair", result.best_pair, result.best_pair_edge, result.best_pair_win],
        ["best of all", None, result.edge, result.win],
    ]
    caption = f"Replies to {result.opponent}. {rules_words(result.rules)}"
    forms = {"edge": EDGE, "win": CHANCE}
    return Figures(["reply", "strategy", "edge", "win"], rows, forms, caption)
