"""Lists the commands by who needs them, and refuses an unknown command or option.

A refusal makes a suggestion only if one is close.
"""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup

from duel.errors import near_miss, quoted

SECTIONS = {
    "duel": {
        "For players": "serve equilibrium advise play respond fit seats",
        "For casino players and card counters": "casino",
        "For game designers and programmers": "rules compare report export check",
        "For teachers and researchers": "matrix tournament rank outcomes values",
        "Housekeeping": "cache",
    },
    "casino": {
        "For players": "chart hand edge drill dealer rules",
        "For card counters": "count indices ramp money simulate removal",
    },
}


def _refuse(context: Any, kind: str, word: str, known: Iterable[str]) -> None:
    if not context.resilient_parsing:  # as it is while a shell completes a word
        context.fail(f"No such {kind} {quoted(word)}. {near_miss(word, known)}".strip())


class Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS[str(self.name)].items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(formatter.width))
                for name in names.split()
                if name in self.commands
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands and not args[0].startswith("-"):
            _refuse(ctx, "command", args[0], self.commands)
        return super().resolve_command(ctx, args)


class Command(TyperCommand):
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
