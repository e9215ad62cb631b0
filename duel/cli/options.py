"""What the commands share: arguments, the rules flags, and how errors end a run."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from duel.basics.writing import cannot_write, same_file
from duel.errors import DuelError, ProofError
from duel.output.files import PICTURES, check_output
from duel.output.terminal import json_text, status_line, write
from duel.output.words import printable
from duel.reading.rules import load_rules

Command = Callable[..., None]
_OUTPUTS = ("file", "out", "plot", "save")  # the parameters that name a file to replace


def writable(*extensions: str) -> Callable[[Path | None], Path | None]:
    """An option's callback, which refuses a bad output file before the work starts."""

    def checked(path: Path | None) -> Path | None:
        check_output(path, extensions)
        return path

    return _explaining_errors(checked)


def _explaining_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        try:
            with status_line():
                return function(*args, **kwargs)
        except (DuelError, ProofError) as error:
            print(f"Error: {printable(str(error))}", file=sys.stderr)
            raise typer.Exit(2 if isinstance(error, DuelError) else 1) from None

    return guarded


Strategies = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="STRATEGY",
        help="Such as 17, 15..19, 17/19, mix:16=0.3,17=0.7, feel:17,1, optimal or a chart file. "
        "By default, the limits.",
        show_default=False,
    ),
]
Against = Annotated[
    list[str] | None,
    typer.Option(metavar="STRATEGY", help="An opponent, or a range; give it once for each."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Fractions = Annotated[bool, typer.Option("--fractions", help="Compute in exact fractions.")]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=writable(*PICTURES), help="Draw it: .png, .svg or .pdf."),
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=writable(".csv"), help="Save it as a chart file: .csv."),
]
Seat = Annotated[str, typer.Option(metavar="first|second", help="Your seat.")]
SeatBySight = Annotated[
    str | None, typer.Option(metavar="first|second", help="Your seat; second if you give --seen.")
]
Opponent = Annotated[str, typer.Option(metavar="OPPONENT", help="Who you play.")]
Seed = Annotated[
    int | None, typer.Option(metavar="S", help="The same seed gives the same numbers.")
]
Jobs = Annotated[int | None, typer.Option(metavar="J", help="Cores to use; by default, all.")]


class RuleFlags(NamedTuple):
    """Where the rules come from, and the flags that override them."""

    source: str | None
    overrides: dict[str, Any]

    @classmethod
    def given(cls, source: str | None, **flags: object) -> "RuleFlags":
        return cls(source, {key: value for key, value in flags.items() if value is not None})


def text_flag(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def duel_flags(
    source: Annotated[
        str | None,
        text_flag("FILE|PRESET", "A rules file, or a preset: see duel rules.", "--rules"),
    ] = None,
    decks: Annotated[str | None, text_flag("N|inf", "Decks shuffled together (1).")] = None,
    target: Annotated[str | None, text_flag("N", "The score to get close to (21).")] = None,
    tie: Annotated[str | None, text_flag("WHO", "Who wins a tie: draw, first or second.")] = None,
    both_bust: Annotated[
        str | None, text_flag("WHO", "Who wins if both bust: draw, first, second or closer.")
    ] = None,
    second_sees: Annotated[
        str | None, text_flag("LIST", "Any of bust,count,total,cards; or none.")
    ] = None,
) -> RuleFlags:
    return RuleFlags.given(
        source, decks=decks, target=target, tie=tie, both_bust=both_bust, second_sees=second_sees
    )


def add_commands(
    app: typer.Typer,
    *commands: Command,
    flags: Callable[..., RuleFlags] = duel_flags,
    load: Callable[..., object] = load_rules,
) -> None:
    """Register commands, each with the options of `flags` in place of its first parameter.

    That parameter is `rules`, for the rules that the flags come to, or `flags`, for the flags.
    """
    for command in commands:
        app.command()(_explaining_errors(_with_flags(command, flags, load)))


def _with_flags(
    command: Command, read_flags: Callable[..., RuleFlags], load: Callable[..., object]
) -> Command:
    options = inspect.signature(read_flags).parameters
    first, *own = inspect.signature(command).parameters.values()
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *options.values())]

    @wraps(command)
    def flagged(**given: Any) -> None:
        _check_apart(given)
        flags = read_flags(**{name: given.pop(name) for name in options})
        command(load(flags.source, **flags.overrides) if first.name == "rules" else flags, **given)

    flagged.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flagged.__annotations__ = {p.name: p.annotation for p in parameters}
    return flagged


def _check_apart(given: dict[str, Any]) -> None:
    """Refuse an output file that would replace a log, a chart or a checkpoint of the same run."""
    for output in filter(given.get, _OUTPUTS):
        path = given[output]
        others = [value for key, value in given.items() if key != output]
        for name in chain(*(x if isinstance(x, list | tuple) else [x] for x in others)):
            if isinstance(name, str | Path) and same_file(name, path):
                raise cannot_write(path, "this command also uses that file. Name another")


def show_rules(
    game: str, load: Callable[..., object], flags: RuleFlags, name: str | None, as_json: bool
) -> None:
    """List a game's presets, or print the rules that were named."""
    from duel.output.presets import list_presets, print_rules

    if name and flags.source:
        raise DuelError("Name the rules once: as the argument, or with --rules.")
    source = name or flags.source
    if source is None and not flags.overrides:
        list_presets(game, as_json)
    else:
        print_rules(load(source, **flags.overrides), game, source, bool(flags.overrides), as_json)


def present(view: Any, result: object, as_json: bool, *details: object) -> None:
    """Print a result through its module in `output`, which has `document` and `show`."""
    if as_json:
        write(json_text(view.document(result)))
    else:
        view.show(result, *details)
