"""The command that writes a strategy as a bot for another program."""

from pathlib import Path
from typing import Annotated

import typer

import duel
from duel.cli.options import Json, text_flag
from duel.cli.presenting import present
from duel.game.rules import Rules


def export(
    rules: Rules,
    strategy: Annotated[
        str,
        typer.Argument(
            metavar="STRATEGY", help="Such as optimal, 17, slip:optimal,0.1 or a chart file."
        ),
    ],
    out: Annotated[
        Path | None, text_flag("FILE", "A table (.json), or a module (.py, .js or .mjs).")
    ] = None,
    seat: Annotated[str, typer.Option(metavar="first|second", help="The bot's seat.")] = "first",
    loses: Annotated[
        str | None, text_flag("SHARE", "Slip enough to give up this much edge, such as 5%.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a strategy as a bot for your own game.

    Example: duel export optimal --loses 5% --out bot.js
    """
    present(duel.export(strategy, out, seat=seat, loses=loses, rules=rules), as_json)
