"""Commands about playing against a dealer."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import duel.casino
from duel.basics.numbers import plain_number
from duel.cli.casino_options import Penetration, System, share
from duel.cli.options import Cards, Json, Plot, Preset, Save, text_flag
from duel.cli.presenting import present, present_rules, write_files
from duel.cli.registering import RuleFlags
from duel.errors import DuelError, quoted
from duel.game.cards import ranks
from duel.output.streams import progress_bar
from duel.reading.rules import load_casino_rules

if TYPE_CHECKING:
    from duel.casino.rules import Rules

_VERSUS = ("v", "vs", "vs.", "versus", "against")

TrueCount = Annotated[
    str | None, text_flag("T", "Play as the indices say at this true count, with the cards shown.")
]


def _counting(true_count: str | None, system: str, penetration: str) -> dict[str, Any]:
    """The library's arguments for a true count, if there is one."""
    if true_count is None:
        if (system, penetration) != ("hi-lo", "0.75"):
            raise DuelError("--system and --penetration matter only with --true-count.")
        return {}
    number = plain_number(true_count.replace("−", "-"))
    if number is None or "%" in true_count:
        raise DuelError(f"--true-count is a number, such as 3 or -1.5; not {quoted(true_count)}.")
    dealt = share("--penetration", penetration)
    return {"true_count": number, "system": system, "penetration": dealt}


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
    true_count: TrueCount = None,
    system: System = "hi-lo",
    penetration: Penetration = "0.75",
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
    counting = _counting(true_count, system, penetration)
    with progress_bar("Valuing shoes") as progress:
        result = duel.casino.hand(mine, dealers, rules=rules, progress=progress, **counting)
    present(result, as_json)


def chart(
    rules: "Rules",
    values: Annotated[
        bool, typer.Option("--values", help="Show the figures behind each cell.")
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
    true_count: TrueCount = None,
    system: System = "hi-lo",
    penetration: Penetration = "0.75",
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
    counting = _counting(true_count, system, penetration)
    if check and counting:
        raise DuelError("--check compares with basic strategy, so leave out --true-count.")
    checked = duel.casino.check_chart(check, rules=rules) if check else None
    if checked is None or save or plot:
        with progress_bar("Valuing shoes") as progress:
            result = duel.casino.chart(
                rules=rules,
                hit_stand_only=hit_stand_only,
                maximize=maximize,
                progress=progress,
                **counting,
            )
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
