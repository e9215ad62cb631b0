"""Messages in the command's terms: a setting is a flag, and a command is a line to run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from duel.core.messages import Command, Message, Setting, Terms, worded
from duel.core.options import Option, as_text, options_of, switch
from duel.reading.rules import presets, read_rules


@dataclass(frozen=True, eq=False, repr=False)
class CommandTerms(Terms):
    rules: Callable[[], Any]  # gives those in force; they are read only if a command is named
    options: Mapping[str, Option] = field(default_factory=dict)  # of the running command, if any
    typed: Mapping[str, object] = field(default_factory=dict)  # its --rules, and its rules' flags

    def offers(self, part: Setting | Command) -> bool:
        return isinstance(part, Command) or not self.options or part.name in self.options

    def setting(self, name: str, value: object) -> str:
        return _typed(name, value, self.options.get(name))

    def command(self, command: Command) -> str:
        game, rules = "casino" if command.name.startswith("casino ") else "duel", self.rules()
        changed = dict(command.settings)
        if self.typed.get("rules"):  # people know their own file, and not the preset nearest to it
            flags, changed = [], {**self.typed, **changed}
        else:
            flags = rules_options(rules, game, changed) if rules else []
        declared = {k: v.option for k, v in options_of(type(rules)).items()} if rules else {}
        flags += [_typed(name, value, declared.get(name)) for name, value in changed.items()]
        return " ".join(["duel", command.name, *command.arguments, *flags])


_running: ContextVar[CommandTerms | None] = ContextVar("running", default=None)


@contextmanager
def running(terms: CommandTerms) -> Iterator[None]:
    """Have `as_printed` use these terms while a command runs."""
    token = _running.set(terms)
    try:
        yield
    finally:
        _running.reset(token)


def as_printed(text: str, rules: object = None, *, to_share: bool = False) -> str:
    """Return a message in the running command's terms. Outside a command it stays as it is.

    Give `rules` if it is about other rules than those that were typed. Text `to_share` spells
    the rules out, since its reader does not have the file that they came from.
    """
    terms = _running.get()
    if terms is None or not isinstance(text, Message):
        return text
    if rules:
        terms = replace(terms, rules=lambda: rules)
    return worded(text, replace(terms, typed={}) if rules or to_share else terms)


def flags_of(name: str, option: Option | None, both_ways: bool) -> tuple[str, ...]:
    """Return an option's flags. With `both_ways`, a switch has a second one to turn it off."""
    word = name.replace("_", "-")
    if option and option.flags:
        return option.flags
    pair = both_ways and (option is None or option.parse is switch)
    return (f"--{word}/--no-{word}" if pair else f"--{word}",)


def _typed(name: str, value: object, option: Option | None) -> str:
    """Return an option, with its value unless that is None, as people type it."""
    on, _, off = flags_of(name, option, both_ways=True)[0].partition("/")
    if option and option.argument:
        on = name if option.parse.choices else option.parse.metavar  # or it would be "a|b|c"
    if value is None or isinstance(value, bool):
        return off or f"no {on}" if value is False else on
    text = "none" if value == () else as_text(value)
    return f"{on} {text}" if text and " " not in text else f'{on} "{text}"'


def rules_options(rules: Any, game: str = "duel", but: Mapping[str, object] = {}) -> list[str]:
    """Return the fewest options that give a command these rules, apart from those in `but`."""
    kind = type(rules)
    starts: list[tuple[list[str], Any]] = [([], kind())]
    starts += [
        ([f"--rules {name}"], read_rules(kind, game, path, {}))
        for name, path in presets(game).items()
    ]
    ways = (
        options
        + [
            _typed(key, "none" if value is None else value, option)
            for key, (option, _) in options_of(kind).items()
            if key not in but and (value := getattr(rules, key)) != getattr(start, key)
        ]
        for options, start in starts
    )
    return min(ways, key=len)
