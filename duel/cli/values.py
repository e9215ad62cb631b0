"""The command that exports every hand's values."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import duel
from duel.cli.options import Json, Opponent, SeatBySight, present, writable
from duel.game.rules import Rules
from duel.output.files import write_file
from duel.output.terminal import json_text, write
from duel.output.words import printable


def values(
    rules: Rules,
    against: Opponent = "optimal",
    seat: SeatBySight = None,
    seen: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help='Only the rows that fit this, such as "total 18".'),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", callback=writable(".csv", ".json"), help="Save it: .csv or .json."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """The edges of hit and stand for every hand, as CSV.

    Example: duel values --against 17 --out values.csv
    """
    from duel.output import values as view

    result = duel.values(against, rules=rules, seat=seat, seen=seen)
    if out:
        as_csv = out.suffix.lower() == ".csv"
        write_file(out, view.as_csv(result) if as_csv else json_text(view.document(result)))
    if out or as_json:
        present(view, result, as_json, out)
    else:
        write(view.as_csv(result))
        for note in result.notes:
            print(printable(note), file=sys.stderr)
