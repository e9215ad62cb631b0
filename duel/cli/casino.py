"""Commands about playing against a dealer."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import duel.casino
from duel.cli.options import Cards, Json, Plot, Preset, Save
from duel.cli.presenting import present, present_rules, write_files
from duel.cli.registering import RuleFlags
from duel.errors import DuelError
from duel.game.cards import ranks
from duel.reading.rules import load_casino_rules

if TYPE_CHECKING:
    from duel.casino.rules import Rules

_VERSUS = ("v", "vs", "vs.", "versus", "against")


def dealer(
    rules: "Rules",
    no_blackjack: Annotated[
        bool, typer.Option("--no-blackjack", help="Given that the dealer has no blackjack.")
    ] = False,
    steps: Annotated[
        bool, typer.Option("--steps", help="Also upcard to two cards, and any total to the end.")
    ] = False,
    as_json: Json = False,
) -> None:
    """How the dealer's hand ends, by upcard.

    Example: duel casino dealer --decks inf --steps
    """
    present(duel.casino.dealer(rules=rules, no_blackjack=no_blackjack), as_json, steps)


def hand(
    rules: "Rules",
    cards: Cards,
    upcard: Annotated[
        str,
        typer.Argument(metavar="UPCARD", help="The dealer's card; both, in Double Exposure."),
    ],
    as_json: Json = False,
) -> None:
    """What each action is worth, for the cards or the total you hold.

    Example: duel casino hand 10 6 vs 10 --surrender late
    """
    mine, dealers = [*cards], [upcard]
    if versus := [at for at, word in enumerate(cards) if word.lower() in _VERSUS]:
        mine, dealers = cards[: versus[0]], [*cards[versus[0] + 1 :], upcard]
    elif rules.exposed and len(cards) > 1 and len(ranks(upcard)) == 1:
        dealers.insert(0, mine.pop())
    present(duel.casino.hand(mine, dealers, rules=rules), as_json)


def chart(
    rules: "Rules",
    values: Annotated[
        bool, typer.Option("--values", help="Show each cell's lead over the next best action.")
    ] = False,
    hit_stand_only: Annotated[
        bool, typer.Option("--hit-stand-only", help="Never double, split or surrender.")
    ] = False,
    maximize: Annotated[
        str,
        typer.Option(
            metavar="edge|wins",
            help="The expected gain, or the chance of winning by hitting and standing.",
        ),
    ] = "edge",
    save: Save = None,
    check: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List the wrong cells of your chart; exit 1 if any."),
    ] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Basic strategy for these rules, or a check of your own chart.

    Example: duel casino chart --decks 2 --h17 --plot chart.pdf
    """
    if check and (hit_stand_only or maximize.strip().lower() != "edge"):
        raise DuelError(
            "--check compares with the full chart, so leave out --hit-stand-only and --maximize."
        )
    checked = duel.casino.check_chart(check, rules=rules) if check else None
    if checked is None or save or plot:
        result = duel.casino.chart(rules=rules, hit_stand_only=hit_stand_only, maximize=maximize)
        write_files(result, values, save=save, plot=plot)
    if checked is None:
        present(result, as_json, values)
    else:
        present(checked, as_json)
        raise typer.Exit(1 if checked.wrong else 0)


def edge(
    rules: "Rules",
    play: Annotated[
        str,
        typer.Option(
            metavar="HOW",
            help="perfect (by the exact cards held), chart, dealer (mimic the dealer), "
            "or a chart file.",
        ),
    ] = "perfect",
    effects: Annotated[
        bool, typer.Option("--effects", help="What changing each rule would be worth.")
    ] = False,
    as_json: Json = False,
) -> None:
    """The house edge.

    Example: duel casino edge --decks 1 --blackjack 6:5 --effects
    """
    present(duel.casino.edge(rules=rules, play=play, effects=effects), as_json)


def rules(
    flags: RuleFlags,
    name: Preset = None,
    as_json: Json = False,
) -> None:
    """List the presets, or print rules as a file to edit.

    Example: duel casino rules textbook
    """
    present_rules("casino", load_casino_rules, flags, name, as_json)
