"""Commands about playing against one opponent, or a field of them."""

from typing import Annotated

import typer

import duel
from duel.cli.options import (
    Against,
    Json,
    Opponent,
    Plot,
    Save,
    Seat,
    SeatBySight,
    Strategies,
    present,
)
from duel.errors import DuelError, quoted
from duel.game.rules import Rules


def respond(
    rules: Rules,
    opponent: Annotated[
        str, typer.Argument(metavar="OPPONENT", help="Such as 17, feel:17,1 or friend.csv.")
    ],
    maximize: Annotated[
        str, typer.Option(metavar="edge|wins", help="The expected gain, or the chance of winning.")
    ] = "edge",
    seat: Seat = "first",
    save: Save = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """The best reply to an opponent, over all strategies.

    Example: duel respond feel:17,1 --save reply.csv
    """
    from duel.output import respond as view

    result = duel.respond(opponent, rules=rules, seat=seat, maximize=maximize)
    if save:
        from duel.output.chart_file import save_charts

        save_charts(save, [result.strategy], rules)
    if plot:
        from duel.output.plots.playbook import plot_playbooks

        plot_playbooks([result.strategy], rules, plot, view.headline(result))
    present(view, result, as_json)


def advise(
    rules: Rules,
    cards: Annotated[str, typer.Argument(metavar="CARDS", help='Your hand, such as "10 6".')],
    against: Opponent = "optimal",
    seat: SeatBySight = None,
    seen: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help='Such as "bust", "no bust, 3 cards", "total 18" or "cards 10 8".'
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Hit or stand, for the cards you hold.

    Example: duel advise "A 7" --against 17
    """
    from duel.output import advise as view

    present(view, duel.advise(cards, against, rules=rules, seat=seat, seen=seen), as_json)


def rank(
    rules: Rules,
    strategies: Strategies = None,
    against: Against = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="STRATEGY=W", help="Its weight in the field; the others have 1."),
    ] = None,
    seat: Seat = "first",
    as_json: Json = False,
) -> None:
    """Rank strategies against a field: by default, themselves.

    Example: duel rank 15..18 17/19 --weight 15=3
    """
    from duel.analyses.rank import MAX_WEIGHT
    from duel.output import rank as view
    from duel.strategies.names import parse_weight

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
    present(view, duel.rank(strategies, against, weights=weights, rules=rules, seat=seat), as_json)
