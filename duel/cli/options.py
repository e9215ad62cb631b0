"""The arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from duel.basics.writing import declare_output
from duel.cli.registering import explaining_errors
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.output.files import PICTURES, check_output


def writable(*extensions: str) -> Callable[[Path | None], Path | None]:
    """An option's callback, which refuses a bad output file before the work starts."""

    def checked(path: Path | None) -> Path | None:
        if path:
            check_output(path, extensions)
            declare_output(path)
        return path

    return explaining_errors(checked)


def text_flag(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def rule_flag(metavar: str, help: str, *names: str) -> Any:
    """The type of an option that sets a rule. Left out, it is None and changes nothing."""
    return Annotated[str | None, text_flag(metavar, help, *names)]


def rule_switch(name: str, help: str, opposite: str = "") -> Any:
    """A pair of flags. With neither typed it is None, which leaves a rules file alone."""
    pair = f"--{name}/--{opposite or f'no-{name}'}"
    return Annotated[bool | None, typer.Option(pair, help=help, show_default=False)]


def exceptions_wanted(all_exceptions: bool, rules: Rules) -> tuple[bool, ...]:
    """The flag --all-exceptions as a view's details. The views of a game of turns take none."""
    if all_exceptions and rules.in_turns:
        raise DuelError(
            "In a game of turns, play departs from the simple rule in too many positions to list. "
            "Leave out --all-exceptions, and ask duel advise about a position."
        )
    return () if rules.in_turns else (all_exceptions,)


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
AllExceptions = Annotated[
    bool, typer.Option("--all-exceptions", help="List every exception, not just the top few.")
]
Seat = Annotated[str, typer.Option(metavar="first|second|N", help="Your seat, by name or from 1.")]
SeatBySight = Annotated[
    str | None,
    typer.Option(metavar="first|second|N", help="Your seat; second if you give --seen."),
]
Opponent = Annotated[str, typer.Option(metavar="OPPONENT", help="Who you play.")]
Seed = Annotated[
    int | None, typer.Option(metavar="S", help="The same seed gives the same numbers.")
]
DealtHands = Annotated[
    str | None, text_flag("N", "Hands to deal, at a table too large to work out (up to 1e6).")
]
DealtSeed = Annotated[int | None, text_flag("S", "The seed for those hands (1).")]
Jobs = Annotated[int | None, typer.Option(metavar="J", help="Cores to use; by default, all.")]
Checkpoint = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save the run here as it goes, and go on from it."),
]
Precision = Annotated[
    float | None,
    typer.Option(metavar="E", help="Deal until the standard errors are this small, such as 1e-4."),
]
Scheduler = Annotated[str | None, text_flag("ADDRESS", "Deal on this dask cluster.")]
Preset = Annotated[
    str | None, typer.Argument(metavar="PRESET", help="A preset, or a rules file to check.")
]
Cards = Annotated[
    list[str],
    typer.Argument(metavar="CARDS", help="Your cards, such as 10 6; or a total: 16, soft 18."),
]

DUEL_FLAGS = {
    "source": rule_flag("FILE|PRESET", "A rules file, or a preset: see duel rules.", "--rules"),
    "players": rule_flag("N", "Players at the table, up to 6 (2)."),
    "decks": rule_flag("N|inf", "Decks shuffled together (1)."),
    "target": rule_flag("N", "The score to get close to (21); it may be a half, as in 7.5."),
    "tie": rule_flag("WHO", "Who wins a tie: draw, first or second."),
    "both_bust": rule_flag("WHO", "Who wins if both bust: draw, first, second or closer."),
    "second_sees": rule_flag("LIST", "Any of bust,count,total,cards; or none."),
    "face_down": rule_flag("N|all", "Each player's first N cards are hidden, the rest show (all)."),
    "turns": rule_flag("whole|alternate", "Play out each hand, or take one move at a time."),
    "stand_is_final": rule_switch("stand-is-final", "If not, a stand is only a pass."),
    "bust_ends": rule_switch("bust-ends", "A bust is declared at once, and loses."),
    "removed": rule_flag("CARDS", 'Cards known to be gone from the deck, such as "A 10".'),
}
