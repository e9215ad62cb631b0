"""The options that casino commands share, and the flags for a table's rules."""

from typing import Annotated

import typer

from duel.basics.numbers import plain_number
from duel.cli.options import rule_flag, rule_switch, text_flag
from duel.errors import DuelError, quoted

System = Annotated[
    str,
    typer.Option(
        metavar="NAME|TAGS",
        help="hi-lo, ko, zen, halves, omega-ii, hi-opt-i, hi-opt-ii, ten-count, or tags: "
        "2..6=1,10=-1,A=-1.",
    ),
]
Ramp = Annotated[
    str | None, text_flag("RAMP", "Units to bet from each true count up: 1=1,2=2,3=4,4=8.")
]
Indices = Annotated[
    str | None,
    text_flag("N|SET|FILE", "The N most valuable, all, illustrious-18, fab-4, or your own."),
]
Penetration = Annotated[
    str,
    typer.Option(metavar="P", help="The share of the shoe dealt before a shuffle: 75% or 4.5/6."),
]
ChartPlay = Annotated[
    str, typer.Option(metavar="HOW", help="chart, dealer (mimic the dealer), or a chart file.")
]


def share(flag: str, text: str) -> float:
    """The number that was typed as "75%", as "0.75" or as a part of a whole, "4.5/6"."""
    above, _, below = text.partition("/")
    part, whole = plain_number(above), plain_number(below) if below else None
    number = part / whole if part is not None and whole and "%" not in text else plain_number(text)
    if number is None:
        raise DuelError(f"{flag} must be a share, such as 75%, 0.75 or 4.5/6; not {quoted(text)}.")
    return number


CASINO_FLAGS = {
    "source": rule_flag(
        "FILE|PRESET", "A rules file, or a preset: see duel casino rules.", "--rules"
    ),
    "decks": rule_flag("N|inf", "Decks in the shoe (6)."),
    "h17": rule_switch("h17", "The dealer hits soft 17, or stands (stands).", "s17"),
    "das": rule_switch("das", "Doubling after a split (yes)."),
    "double": rule_flag("any|9-11|10-11", "Totals that may double, with aces as 1 (any)."),
    "split_hands": rule_flag("N|inf", "The most hands from splitting; 1 forbids it (4)."),
    "resplit_aces": rule_switch("resplit-aces", "Splitting aces again (no)."),
    "hit_split_aces": rule_switch("hit-split-aces", "Drawing on to a split ace (no)."),
    "surrender": rule_flag("none|late|early", "Giving up for half the bet (none)."),
    "peek": rule_switch("peek", "The dealer checks for blackjack before you play (yes)."),
    "blackjack": rule_flag("ODDS", "What a blackjack pays (3:2; 1:1 in Double Exposure)."),
    "variant": rule_flag("NAME", "standard, double-exposure or joker (standard)."),
    "tied_blackjack": rule_flag(
        "RESULT", "Yours against the dealer's: push, wins or loses (push)."
    ),
    "removed": rule_flag("CARDS", 'Cards already gone from the shoe, such as "5 5 K".'),
}
