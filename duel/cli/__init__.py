"""Thin commands: parse, call one library function, and hand the result to `output`.

Each command imports what it needs when it runs, so that the others do not slow its start.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Annotated

import typer

from duel import __version__
from duel.cli.options import Command, add_commands

# Command → the module here that holds it, in the order of the help.
_COMMANDS = {
    **dict.fromkeys(("matrix", "equilibrium", "outcomes", "tournament"), "tables"),
    **dict.fromkeys(("respond", "advise", "rank"), "replies"),
    **dict.fromkeys(("rules", "compare"), "design"),
    **{name: name for name in ("values", "fit", "play", "report")},
}
_CASINO_COMMANDS = {
    **dict.fromkeys(("dealer", "hand", "chart", "edge", "rules"), "casino"),
    **dict.fromkeys(("count", "removal", "indices"), "casino_counting"),
    "simulate": "casino_simulate",
    "money": "casino_counting",
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"duel {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """When should I stop drawing? Exact answers for two-player blackjack.

    Start with: duel equilibrium
    """


def _load(homes: Mapping[str, str]) -> list[Command]:
    return [getattr(import_module(f"{__name__}.{home}"), name) for name, home in homes.items()]


def make_app(first_word: str = "") -> typer.Typer:
    """The command line. If its first word is a duel command, the others are not even loaded."""
    app = typer.Typer(
        name="duel", no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_overview)
    if first_word in _COMMANDS:
        add_commands(app, *_load({first_word: _COMMANDS[first_word]}))
        return app
    from duel.cli.casino_options import add_casino_commands

    add_commands(app, *_load(_COMMANDS))
    casino = typer.Typer(
        name="casino",
        help="Blackjack against a dealer, for any table's rules.\n\nStart with: duel casino chart",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    add_casino_commands(casino, *_load(_CASINO_COMMANDS))
    app.add_typer(casino)
    return app
