"""Commands about playing against one opponent, or a field of them."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import duel
from duel.cli.options import (
    Against,
    AllExceptions,
    Cards,
    Json,
    Opponent,
    Plot,
    Save,
    Seat,
    SeatBySight,
    Strategies,
    exceptions_wanted,
    text_flag,
    writable,
)
from duel.cli.presenting import present, write_files
from duel.errors import DuelError, quoted
from duel.game.rules import Rules
from duel.output.streams import remark, write


def respond(
    rules: Rules,
    opponent: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="Such as 17, feel:17,1 or friend.csv.")
    ],
    maximize: Annotated[
        str, typer.Option(metavar="edge|wins", help="The expected gain, or the chance of winning.")
    ] = "edge",
    seat: Seat = "first",
    all_exceptions: AllExceptions = False,
    save: Save = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """The best reply to an opponent, over all strategies.

    Example: duel respond feel:17,1 --save reply.csv
    """
    details = exceptions_wanted(all_exceptions, rules)
    result = duel.respond(opponent, rules=rules, seat=seat, maximize=maximize)
    write_files(result, save=save, plot=plot)
    present(result, as_json, *details)


def advise(
    rules: Rules,
    cards: Cards,
    against: Opponent = "optimal",
    seat: SeatBySight = None,
    seen: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help='Such as "bust", "no bust, 3 cards", "total 18" or "cards 10 8".'
        ),
    ] = None,
    theirs: Annotated[
        list[str] | None,
        text_flag("CARDS", 'With turns: their face-up cards in order, in quotes, such as "5 2".'),
    ] = None,
    moves: Annotated[
        str | None,
        text_flag("MOVES", 'With turns: both players\' moves so far, such as "hit stand" or hs.'),
    ] = None,
    as_json: Json = False,
) -> None:
    """Hit or stand, for the cards or the total you hold.

    In a game of turns, give your cards in the order dealt, the hidden ones first.

    Example: duel advise A 7 --against 17
    """
    face_up = " ".join(theirs) if theirs else ()
    result = duel.advise(
        cards, against, rules=rules, seat=seat, seen=seen, theirs=face_up, moves=moves
    )
    present(result, as_json)


def rank(
    rules: Rules,
    strategies: Strategies = None,
    against: Against = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="STRATEGY=W", help="Its weight in the field; the others have 1."),
    ] = None,
    seat: Seat = "first",
    evolve: Annotated[
        bool, typer.Option("--evolve", help="Show which take over a population of them.")
    ] = False,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Rank strategies against a field: by default, themselves.

    Example: duel rank 15..18 17/19 --weight 15=3
    """
    from duel.analyses.rank import MAX_WEIGHT
    from duel.strategies.names import parse_weight

    if plot and not evolve:
        raise DuelError("--plot draws how a population changes, so it needs --evolve.")
    weights = {}
    for given in weight or ():
        name, _, text = given.rpartition("=")
        number = parse_weight(text.strip())
        if number is None or number > MAX_WEIGHT or not name or name in weights:
            raise DuelError(
                f"--weight takes each strategy once, with a weight of 0 or more, such as 17=3; "
                f"not {quoted(given)}."
            )
        weights[name] = float(number)
    result = duel.rank(strategies, against, weights=weights, rules=rules, seat=seat, evolve=evolve)
    present(result, as_json, plot=plot)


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
    from duel.output.files.tables import values_csv

    result = duel.values(against, rules=rules, seat=seat, seen=seen)
    if out or as_json:
        present(result, as_json, out, save=out)
    else:
        write(values_csv(result))
        for note in result.notes:
            remark(note)


def fit(
    rules: Rules,
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="Finished hands: CSV, .xlsx, JSON or chat lines.")
    ],
    player: Annotated[str | None, text_flag("NAME", "Fit this player only.")] = None,
    seat: Annotated[str | None, text_flag("first|second", "Where the logged player sits.")] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Leave out bad hands, and count them.")
    ] = False,
    eleven: Annotated[str | None, text_flag("ace|jack", "What a card written as 11 is.")] = None,
    order: Annotated[
        str | None, text_flag("drawn|newest-first", "The order of the cards in a hand.")
    ] = None,
    all_exceptions: AllExceptions = False,
    save: Save = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Learn how someone plays from their hands, and beat them.

    Example: duel fit hands.csv --player Sam --save reply.csv
    """
    from duel.analyses.fitting.fit import fit_log
    from duel.reading.logs.log import read_log

    details = exceptions_wanted(all_exceptions, rules)
    reader = partial(read_log, log, skip_bad=skip_bad, eleven=eleven, order=order)
    result = fit_log(reader, player, rules, seat, alone=save is not None)
    write_files(result, save=save, plot=plot)
    present(result, as_json, *details)
