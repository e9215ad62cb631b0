"""The command that checks someone's simulator."""

from typing import Annotated

import typer

import duel
from duel.basics.checks import parse_count
from duel.cli.options import Json, text_flag
from duel.cli.presenting import exit_after, present
from duel.game.rules import Rules


def check(
    rules: Rules,
    table: Annotated[
        str,
        typer.Argument(metavar="TABLE", help="The row's gains, limit by limit. Rows sit first."),
    ],
    hands: Annotated[str, text_flag("N", "Hands that were dealt for each pairing.")],
    limits: Annotated[
        str | None, text_flag("RANGE", "The limits of a table with no names, such as 14..19.")
    ] = None,
    unit: Annotated[
        str | None, text_flag("edge|percent|net", "What a cell holds; by default, the likeliest.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check your simulator's table, and name its mistake.

    Exits with 1 if the table is off. The rules are those that you meant to simulate.

    Example: duel check mine.csv --hands 100000
    """
    count = parse_count("--hands", hands)
    result = duel.check(table, count, rules=rules, limits=limits, unit=unit)
    present(result, as_json)
    exit_after(interrupted=False, agrees=result.agrees)
