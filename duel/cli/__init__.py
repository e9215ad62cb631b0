"""The command line. Only the command that runs is built, so that it starts quickly."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from duel import __version__
from duel.cli import casino, commands
from duel.cli.building import Commands, built
from duel.core.errors import near_miss, quoted
from duel.output.streams import write


def make_app(words: Sequence[str] | None = None) -> typer.Typer:
    """Return the command line for these typed words; or with None, all of it."""
    is_named = bool(words and words[0] in commands.COMMANDS)
    app = _group(
        commands.COMMANDS, words, pretty_exceptions_enable=False, add_completion=not is_named
    )
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_overview)
    if not is_named:
        about = (
            "Blackjack against a dealer, for any table's rules.\n\nStart with: duel casino chart"
        )
        app.add_typer(_group(casino.COMMANDS, words and words[1:], help=about))
    return app


def _group(entries: Commands, words: Sequence[str] | None, **settings: Any) -> typer.Typer:
    group = typer.Typer(
        name=entries.game, cls=_Group, no_args_is_help=True, rich_markup_mode=None, **settings
    )
    asked = list(entries) if words is None else [name for name in words[:1] if name in entries]
    for name in asked or entries:  # with none asked for, they are only to be listed
        function = built(entries, entries[name], words) if asked else lambda: None
        group.command(name, cls=_Command, help=entries[name].body.__doc__)(function)
    return group


def _print_version(asked: bool) -> None:
    if asked:
        write(f"duel {__version__}\n")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """When should I stop drawing? Exact answers for blackjack, among
    friends with no dealer or in a casino.

    A limit is a total to stop at, such as 17. An edge is the mean gain, as a
    share of the stake.

    Start with: duel equilibrium
    """


def _refuse(context: Any, kind: str, word: str, known: Iterable[str]) -> None:
    if not context.resilient_parsing:  # as it is while a shell completes a word
        context.fail(f"No such {kind} {quoted(word)}. {near_miss(word, known)}".strip())


class _Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """List the commands by who needs them."""
        width, module = max(map(len, self.commands)), casino if self.name == "casino" else commands
        sections = {name: entry.section for name, entry in module.COMMANDS.items()}
        for heading in module.SECTIONS:
            rows = [
                (name.ljust(width), command.get_short_help_str(formatter.width))
                for name, command in self.commands.items()
                if sections.get(name, commands.CASINO) == heading
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands and not args[0].startswith("-"):
            _refuse(ctx, "command", args[0], self.commands)
        return super().resolve_command(ctx, args)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        takes_value = {
            name: not getattr(option, "is_flag", False)
            for option in self.get_params(ctx)
            if option.param_type_name == "option"  # --help is no TyperOption in older typers
            for name in (*option.opts, *option.secondary_opts)
        }
        words = iter(args)
        while (word := next(words, "--")) != "--":
            name = word.partition("=")[0]
            if takes_value.get(word):
                next(words, None)
            elif name.startswith("--") and name not in takes_value:
                _refuse(ctx, "option", name, takes_value)
        return super().parse_args(ctx, args)
