"""The command that learns from a log."""

from pathlib import Path
from typing import Annotated

import typer

import duel
from duel.cli.options import Json, Plot, Save, present, text_flag
from duel.game.rules import Rules


def fit(
    rules: Rules,
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="Finished hands: CSV, .xlsx, JSON or chat lines.")
    ],
    player: Annotated[str | None, text_flag("NAME", "Fit this player only.")] = None,
    seat: Annotated[str | None, text_flag("first|second", "Where the logged player sits.")] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Pass over impossible hands, and count them.")
    ] = False,
    eleven: Annotated[str | None, text_flag("ace|jack", "What a card written as 11 is.")] = None,
    order: Annotated[
        str | None, text_flag("drawn|newest-first", "The order of the cards in a hand.")
    ] = None,
    save: Save = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Learn how someone plays from their hands, and beat them.

    Example: duel fit hands.csv --player Sam --save reply.csv
    """
    from duel.output import fit as view

    result = duel.fit(
        log, player, rules=rules, seat=seat, skip_bad=skip_bad, eleven=eleven, order=order
    )
    if save:
        from duel.output.chart_file import save_charts

        save_charts(save, [result.reply.strategy], rules)
    if plot:
        from duel.output.plots.fit import plot_fit

        plot_fit(result, plot)
    present(view, result, as_json)
