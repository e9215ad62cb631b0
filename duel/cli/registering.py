"""Turns plain functions into commands: adds the rules flags, and ends a run on an error."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import typer

from duel.errors import DuelError, ProofError
from duel.output.streams import remark, status_line

Command = Callable[..., None]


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
        typed = {name: value for name in flags if (value := given.pop(name)) is not None}
        source = typed.pop("source", None)
        rules = load(source, **typed) if first.name == "rules" else RuleFlags(source, typed)
        command(rules, **given)

    flagged.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flagged.__annotations__ = {p.name: p.annotation for p in parameters}
    return explaining_errors(flagged)


def _waits_for_typing(given: Mapping[str, object]) -> bool:
    """Whether the command reads the file "-" from a terminal."""
    values = chain(*(x if isinstance(x, list | tuple) else [x] for x in given.values()))
    reads_input = any(str(value) == "-" for value in values if isinstance(value, str | Path))
    return reads_input and sys.stdin is not None and sys.stdin.isatty()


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
