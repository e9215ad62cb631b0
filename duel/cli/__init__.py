"""Thin commands: parse, call one library function, and hand the result to `output`.

Only the command that runs is loaded, so that the others do not slow its start.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Annotated, Any

import typer

from duel import __version__
from duel.basics.writing import one_command
from duel.cli.listing import Command, Group
from duel.cli.options import DUEL_FLAGS
from duel.cli.registering import explaining_errors, with_rule_flags
from duel.output.streams import write
from duel.reading.rules import load_casino_rules, load_rules

# Command → the module here that holds it. Each also needs a place in `listing.SECTIONS`.
_COMMANDS = {
    **dict.fromkeys(("matrix", "equilibrium", "outcomes", "tournament"), "tables"),
    "seats": "seats",
    **dict.fromkeys(("respond", "advise", "rank"), "replies"),
    **dict.fromkeys(("rules", "compare"), "design"),
    **dict.fromkeys(("values", "fit"), "replies"),
    "check": "check",
    "play": "play",
    "report": "tables",
    "export": "export",
}
_CASINO_COMMANDS = {
    **dict.fromkeys(("dealer", "hand", "chart", "edge", "rules"), "casino"),
    "count": "casino_counting",
    **dict.fromkeys(("removal", "indices"), "casino_indices"),
    "ramp": "casino_ramp",
    **dict.fromkeys(("simulate", "money"), "casino_counting"),
    "drill": "casino_drill",
}


def _print_version(asked: bool) -> None:
    if asked:
        write(f"duel {__version__}\n")
        raise typer.Exit


def _overview(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """When should I stop drawing? Exact answers for blackjack, among
    friends with no dealer or in a casino.

    Start with: duel equilibrium
    """
    context.with_resource(one_command())


def _add(
    app: typer.Typer, homes: Mapping[str, str], flags: dict[str, Any], load: Callable[..., object]
) -> None:
    for name, home in homes.items():
        command = getattr(import_module(f"{__name__}.{home}"), name)
        app.command(cls=Command)(with_rule_flags(command, flags, load))


def make_app(first_word: str = "") -> typer.Typer:
    """The command line, without the commands that its first word rules out: they load slowly."""
    app = typer.Typer(
        name="duel",
        cls=Group,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_overview)
    if first_word in _COMMANDS:
        _add(app, {first_word: _COMMANDS[first_word]}, DUEL_FLAGS, load_rules)
        return app
    from duel.cli.cache import cache
    from duel.cli.casino_options import CASINO_FLAGS
    from duel.cli.serve import serve

    app.command(cls=Command)(explaining_errors(serve))
    if first_word not in ("casino", "cache", "serve"):
        _add(app, _COMMANDS, DUEL_FLAGS, load_rules)
    casino = typer.Typer(
        name="casino",
        cls=Group,
        help="Blackjack against a dealer, for any table's rules.\n\nStart with: duel casino chart",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    _add(casino, _CASINO_COMMANDS, CASINO_FLAGS, load_casino_rules)
    app.add_typer(casino)
    app.command(cls=Command)(explaining_errors(cache))
    return app
