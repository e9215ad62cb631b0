"""Makes a command from a library function: its flags come from the function's options."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, NamedTuple, TypeVar

import typer

from duel.core.errors import INTERRUPTED, DuelError, ProofError
from duel.core.messages import setting
from duel.core.options import (
    REQUIRED,
    Declared,
    Option,
    as_text,
    checked,
    options_of,
    output_file,
    switch,
)
from duel.core.status import PROGRESS, announce
from duel.core.writing import write_file
from duel.output.blocks import Block, CellGrid, Notes, Table, Verbatim
from duel.output.dispatch import TABLE_FILES, describe, document, figure, save_file, table_as
from duel.output.documents import json_text
from duel.output.streams import remark, show_progress, status_line, write
from duel.output.words.terms import CommandTerms, flags_of, running
from duel.reading.rules import read_rules, rules_option

Body = TypeVar("Body", bound=Callable[..., None])

Plot = Annotated[
    Path | None, Option(output_file(".png", ".svg", ".pdf"), "Draw it: .png, .svg or .pdf.")
]
Save = Annotated[Path | None, Option(output_file(".csv"), "Save it as a chart file: .csv.")]
Out = Annotated[
    Path | None, Option(output_file(*TABLE_FILES), "Save the table: .csv, .json, .md, .tex, .xlsx.")
]
_MOST_ROWS, _MOST_CELLS = 200, 1_000  # of a table on the terminal
_JSON = Option(switch, "Print one JSON document and nothing else.", flags=("--json",))


class CommandEntry(NamedTuple):
    """A command. The docstring of its body is its help."""

    section: str  # its heading in the list of commands
    body: Callable[..., None]  # takes a `Request`, and the options that only the command has
    function: str | None  # where its question is, as "module:name"
    has_rules: bool
    has_json: bool


class Commands(dict[str, CommandEntry]):
    """The commands of one game, "duel" or "casino", in the order listed."""

    def __init__(self, game: str, package: str) -> None:
        self.game, self.package = game, package

    def add(
        self, section: str, function: str | None = "", *, rules: bool = True, json: bool = True
    ) -> Callable[[Body], Body]:
        """Add a command. By default it asks the library's function of the same name."""

        def added(body: Body) -> Body:
            where = f"{self.package}:{body.__name__}" if function == "" else function
            self[body.__name__] = CommandEntry(section, body, where, rules, json)
            return body

        return added

    @property
    def rules_class(self) -> type[Any]:
        kind: type[Any] = resolve_name(f"{self.package}:Rules")
        return kind


@dataclass(frozen=True, eq=False, repr=False)
class Request:
    """What was typed for one command, still as text."""

    commands: Commands
    function: Any
    given: Mapping[str, Any]  # the options of the function
    source: str | None  # --rules
    rule_flags: Mapping[str, Any]
    as_json: bool
    saves_table: bool = False  # whether the command has --out for its table
    out: str | None = None

    def __getitem__(self, name: str) -> Any:
        """The parsed value of one of the function's options."""
        option, default = options_of(self.function)[name]
        return option.parse(name, self.given[name]) if name in self.given else default

    @cached_property
    def rules(self) -> Any:
        return read_rules(
            self.commands.rules_class, self.commands.game, self.source, self.rule_flags
        )

    def single_rules(self) -> Any:
        """The rules; or None if the flags give no one set of them, as they may to `compare`."""
        try:
            return self.rules
        except DuelError:
            return None

    def answer(self, **changes: object) -> Any:
        """Call the function, with these arguments beside or in place of those typed."""
        options, arguments = options_of(self.function), dict(self.given)
        if "rules" in options and (self.source is not None or self.rule_flags):
            arguments["rules"] = self.rules
        if "progress" in options:
            arguments["progress"] = show_progress
        return self.function(**arguments | changes)

    def show(
        self, result: object, *details: object, save: Path | None = None, plot: Path | None = None
    ) -> None:
        """Write the files asked for, print the result, and end with the status that it calls for.

        `details` go to the picture and the text.
        """
        write_files(result, *details, save=save, plot=plot)
        self.print(result, *details)
        exit_after(result)

    def show_long_run(self, result: object, plot: Path | None, out: Path | None = None) -> None:
        """Print first, so that a file that fails does not lose hours of dealing."""
        self.print(result)
        announce("")  # printing ended the status line
        write_files(result, out=out, plot=plot)
        exit_after(result)

    def print(self, result: object, *details: object) -> None:
        if self.as_json:
            write(json_text(document(result)))
        else:
            from duel.output.terminal import show  # and with it rich, which JSON does not need

            blocks = describe(result, *details)
            show(map(self._readable, blocks) if self.saves_table else blocks)

    def _readable(self, block: Block) -> Block:
        """Return the block, or in place of a table too large to read, where to find it."""
        if isinstance(block, CellGrid) and len(block.rows) * len(block.columns) > _MOST_CELLS:
            size = f"The table has {len(block.rows):,} rows and {len(block.columns):,} columns"
        elif isinstance(block, Table) and len(block.rows) > _MOST_ROWS:
            size = f"The table has {len(block.rows):,} rows"
        elif isinstance(block, Verbatim) and len(block.lines) > _MOST_ROWS:
            size = f"The exact fractions take {len(block.lines):,} lines"
        else:
            return block
        where = f"See {self.out}." if self.out else "Add " + setting("out", "FILE.csv") + "."
        return Notes(f"{size}, too many to read here. " + where)


def write_files(
    result: object,
    *details: object,
    save: Path | None = None,
    out: Path | None = None,
    plot: Path | None = None,
) -> None:
    if save:
        save_file(result, save)
    if out:
        write_file(out, table_as(result, out.suffix.lower(), *details))
    if plot:
        from duel.output.plots.canvas import save_figure
        from duel.output.publishing import without_folders

        save_figure(figure(without_folders(result), *details), plot)


def exit_after(result: object) -> None:
    """End the command with a failure, if a check disagreed or the work was stopped."""
    agrees = getattr(result, "agrees", None)
    if agrees is not None and not agrees:
        raise typer.Exit(1)
    if getattr(result, "interrupted", False):
        raise typer.Exit(INTERRUPTED)


def built(
    commands: Commands, entry: CommandEntry, words: Sequence[str] | None
) -> Callable[..., None]:
    """Return the function that typer calls, with a parameter for each flag and argument.

    The many flags of the rules take time to build, and are left out if these `words` need none.
    """
    function = entry.function and resolve_name(entry.function)
    asked = options_of(function) if function else {}
    kind = commands.rules_class if entry.has_rules else None
    # Options of one name, such as the rule `cards` and the argument CARDS, stay apart by these.
    parts: dict[str, Mapping[str, Declared]] = {
        "asked": {k: v for k, v in asked.items() if k != "rules" and v.option is not PROGRESS},
        "own": options_of(entry.body),
        "output": {"json": Declared(_JSON, False)} if entry.has_json else {},
        "source": {"rules": Declared(rules_option(kind, commands.game), None)} if kind else {},
    }
    rule_options = options_of(kind) if kind else {}
    options = {
        k: each.option for part in (*parts.values(), rule_options) for k, each in part.items()
    }
    parts["rule"] = rule_options if words is None or _has_other_flags(words, parts) else {}

    def run(**typed: Any) -> None:
        given = {
            part: {
                name: value
                for name in names
                if (value := typed[f"{part}_{name}"]) not in (None, [])
            }
            for part, names in parts.items()
        }
        source, as_json = given["source"].get("rules"), bool(given["output"].get("json"))
        out = "out" in parts["own"], given["own"].get("out")
        request = Request(commands, function, given["asked"], source, given["rule"], as_json, *out)
        typed_rules = given["source"] | given["rule"]
        with running(CommandTerms(request.single_rules, options, typed_rules)):
            try:
                with status_line(at_work=not _waits_for_typing(typed.values())):
                    checked(entry.body)(request, **given["own"])
            except DuelError as error:
                remark("Error: " + error.message)
                raise typer.Exit(2) from None
            except ProofError as error:
                remark(f"Error: {error}")
                raise typer.Exit(1) from None

    parameters = [
        _parameter(part, name, *declared)
        for part in parts
        for name, declared in parts[part].items()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _has_other_flags(words: Sequence[str], parts: Mapping[str, Mapping[str, Declared]]) -> bool:
    """Whether a word may be a flag that is none of these: a rule, --help or a mistake."""
    known = {
        flag
        for part in parts.values()
        for name, (option, _) in part.items()
        if not option.argument
        for flag in flags_of(name, option, both_ways=False)
    }
    return any(word.startswith("-") and word not in known for word in words)


def _parameter(part: str, name: str, option: Option, default: object) -> inspect.Parameter:
    """Return an option as typer wants it. It comes as text, or as None if it is left out."""
    kind: Any = bool if option.parse is switch else list[str] if option.repeats else str
    shown = "" if default is REQUIRED or (default is False and part != "rule") else as_text(default)
    help = f"{option.help}  [default: {shown}]" if shown else option.help
    unset = ... if default is REQUIRED else None
    if option.argument:
        usage = typer.Argument(unset, metavar=option.parse.metavar, help=help, show_default=False)
    else:
        names = flags_of(name, option, both_ways=part == "rule" or default is True)
        metavar = option.parse.metavar or None
        usage = typer.Option(unset, *names, metavar=metavar, help=help, show_default=False)
    # As a default, because typer is slow to read the same from `Annotated`.
    return inspect.Parameter(
        f"{part}_{name}", inspect.Parameter.KEYWORD_ONLY, default=usage, annotation=kind | None
    )


def _waits_for_typing(typed: Iterable[object]) -> bool:
    """Whether the command reads the file "-" from a terminal."""
    reads_input = any("-" in (value if isinstance(value, list) else [value]) for value in typed)
    return reads_input and sys.stdin is not None and sys.stdin.isatty()
