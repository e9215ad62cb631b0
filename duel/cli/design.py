"""Commands about the rules themselves."""

from typing import Annotated

import typer

import duel
from duel.cli.options import Json, Plot, Preset
from duel.cli.presenting import present, present_rules
from duel.cli.registering import RuleFlags
from duel.errors import DuelError


def rules(
    flags: RuleFlags,
    name: Preset = None,
    as_json: Json = False,
) -> None:
    """List the presets, or print rules as a file to edit.

    Example: duel rules chat-bot
    """
    present_rules("duel", duel.load_rules, flags, name, as_json)


def compare(
    flags: RuleFlags,
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="RULES",
            help="Presets or rules files. Flags override them all.",
            show_default=False,
        ),
    ] = None,
    careless: Annotated[
        str | None,
        typer.Option(metavar="STRATEGY", help="By default, going by feel around the best limit."),
    ] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Sets of rules side by side, under best play.

    Give a rule a range or a list, and there is a game for each value: --target 19..23, --decks
    1,2,inf. For --second-sees and --removed, put "or" between the values: "none or bust,count".

    Example: duel compare standard ochko wheel --plot games.png
    """
    names = ([flags.source] if flags.source else []) + (games or [])
    if len(set(names)) < len(names):
        raise DuelError("One set of rules is named twice. Name each once.")
    result = duel.compare(names, careless=careless, vary=flags.overrides)
    present(result, as_json, plot=plot)
