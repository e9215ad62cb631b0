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
        list[str],
        typer.Argument(metavar="RULES", help="Presets or rules files. Flags override them all."),
    ],
    careless: Annotated[
        str | None,
        typer.Option(metavar="STRATEGY", help="By default, going by feel around the best limit."),
    ] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Sets of rules side by side, under best play.

    Example: duel compare standard ochko wheel --plot games.png
    """
    names = [flags.source, *games] if flags.source else games
    if len(set(names)) < len(names):
        raise DuelError("One set of rules is named twice. Name each once.")
    loaded = {name: duel.load_rules(name, **flags.overrides) for name in names}
    result = duel.compare(loaded, careless=careless)
    present(result, as_json, plot=plot)
