"""Turns plain functions into commands: adds the rules flags, and ends a run on an error."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import typer

from duel.basics.writing import cannot_write, same_file
from duel.errors import DuelError, ProofError
from duel.output.streams import remark, status_line

Command = Callable[..., None]
_OUTPUTS = ("file", "out", "plot", "save")  # the parameters that name a file to replace


class RuleFlags(NamedTuple):
    """Where the rules come from, and the flags that override them."""

    source: str | None
    overrides: dict[str, Any]


def with_rule_flags(
    command: Command, flags: Mapping[str, Any], load: Callable[..., object]
) -> Command:
    """The command, with the options in `flags` in place of its first parameter.

    That parameter is `rules`, for the rules that `load` makes of them, or `flags`, for the flags.
    """
    first, *own = inspect.signature(command).parameters.values()
    parameters = own + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in flags.items()
    ]

    @wraps(command)
    def flagged(**given: Any) -> None:
        _check_apart(given)
        typed = {name: value for name in flags if (value := given.pop(name)) is not None}
        source = typed.pop("source", None)
        rules = load(source, **typed) if first.name == "rules" else RuleFlags(source, typed)
        command(rules, **given)

    flagged.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flagged.__annotations__ = {p.name: p.annotation for p in parameters}
    return explaining_errors(flagged)


def _check_apart(given: dict[str, Any]) -> None:
    """Refuse an output file that would replace a log, a chart or a checkpoint of the same run."""
    for output in filter(given.get, _OUTPUTS):
        path = given[output]
        for name in _names_in(value for key, value in given.items() if key != output):
            if same_file(name, path):
                raise cannot_write(path, "this command also uses that file. Name another")


def _waits_for_typing(given: Mapping[str, object]) -> bool:
    """Whether the command reads the file "-" from a terminal."""
    reads_input = any(str(name) == "-" for name in _names_in(given.values()))
    return reads_input and sys.stdin is not None and sys.stdin.isatty()


def _names_in(values: Iterable[object]) -> list[str | Path]:
    """The arguments that may name a file."""
    flat = chain(*(x if isinstance(x, list | tuple) else [x] for x in values))
    return [name for name in flat if isinstance(name, str | Path)]


def explaining_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, but our errors become a message and an exit status."""

    @wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        try:
            with status_line(at_work=not _waits_for_typing(kwargs)):
                return function(*args, **kwargs)
        except (DuelError, ProofError) as error:
            remark(f"Error: {error}")
            raise typer.Exit(2 if isinstance(error, DuelError) else 1) from None

    return guarded
