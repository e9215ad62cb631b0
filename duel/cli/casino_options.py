"""The rules flags that every casino command takes."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from duel.cli.options import Command, RuleFlags, add_commands, text_flag
from duel.errors import DuelError, quoted
from duel.reading.rules import load_casino_rules

if TYPE_CHECKING:
    pass


System = Annotated[
    str,
    typer.Option(
        metavar="NAME|TAGS", help="hi-lo, ten-count, ko, hi-opt-ii, or tags: 2..6=1,10=-1,A=-1."
    ),
]
Ramp = Annotated[
    str | None, text_flag("RAMP", "Units to bet from each true count up: 1=1,2=2,3=4,4=8.")
]
Indices = Annotated[str | None, text_flag("N|all", "Play the N most valuable indices.")]
Penetration = Annotated[
    str, typer.Option(metavar="P", help="The share of the shoe that is dealt before a shuffle.")
]
ChartPlay = Annotated[
    str, typer.Option(metavar="HOW", help="chart, dealer (mimic the dealer), or a chart file.")
]


def share(flag: str, text: str) -> float:
    written = re.fullmatch(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e-?[0-9]+)?) ?(%?)", text.strip())
    if written is None:
        raise DuelError(f"{flag} must be a share, such as 0.5% or 0.005; not {quoted(text)}.")
    return float(written[1]) / (100 if written[2] else 1)


def _switch(name: str, help: str, opposite: str = "") -> Any:
    """A pair of flags. With neither typed it is None, which leaves a rules file alone."""
    return typer.Option(f"--{name}/--{opposite or f'no-{name}'}", help=help, show_default=False)


def casino_flags(
    source: Annotated[
        str | None,
        text_flag("FILE|PRESET", "A rules file, or a preset: see duel casino rules.", "--rules"),
    ] = None,
    decks: Annotated[str | None, text_flag("N|inf", "Decks in the shoe (6).")] = None,
    h17: Annotated[
        bool | None, _switch("h17", "The dealer hits soft 17, or stands (stands).", "s17")
    ] = None,
    das: Annotated[bool | None, _switch("das", "Doubling after a split (yes).")] = None,
    double: Annotated[
        str | None, text_flag("any|9-11|10-11", "Totals that may double, with aces as 1 (any).")
    ] = None,
    split_hands: Annotated[
        str | None, text_flag("N|inf", "The most hands from splitting; 1 forbids it (4).")
    ] = None,
    resplit_aces: Annotated[
        bool | None, _switch("resplit-aces", "Splitting aces again (no).")
    ] = None,
    hit_split_aces: Annotated[
        bool | None, _switch("hit-split-aces", "Drawing on to a split ace (no).")
    ] = None,
    surrender: Annotated[
        str | None, text_flag("none|late|early", "Giving up for half the bet (none).")
    ] = None,
    peek: Annotated[
        bool | None, _switch("peek", "The dealer checks for blackjack before you play (yes).")
    ] = None,
    blackjack: Annotated[
        str | None, text_flag("ODDS", "What a blackjack pays (3:2; 1:1 in Double Exposure).")
    ] = None,
    variant: Annotated[
        str | None, text_flag("NAME", "standard, double-exposure or joker (standard).")
    ] = None,
    tied_blackjack: Annotated[
        str | None, text_flag("RESULT", "Yours against the dealer's: push, wins or loses (push).")
    ] = None,
    removed: Annotated[
        str | None, text_flag("CARDS", 'Cards already gone from the shoe, such as "5 5 K".')
    ] = None,
) -> RuleFlags:
    return RuleFlags.given(
        source,
        decks=decks,
        h17=h17,
        das=das,
        double=double,
        split_hands=split_hands,
        resplit_aces=resplit_aces,
        hit_split_aces=hit_split_aces,
        surrender=surrender,
        peek=peek,
        blackjack=blackjack,
        variant=variant,
        tied_blackjack=tied_blackjack,
        removed=removed,
    )


def add_casino_commands(app: typer.Typer, *commands: Command) -> None:
    add_commands(app, *commands, flags=casino_flags, load=load_casino_rules)
