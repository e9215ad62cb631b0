"""The options that several questions about the casino share."""

import os
from typing import Annotated

from duel.casino.charts import CasinoChart
from duel.casino.counting import SYSTEMS, Ramp, System, parse_any_ramp, parse_ramp, parse_system
from duel.casino.index_sets import IndicesLike
from duel.casino.rules import Rules
from duel.casino.simulation.layout import MAX_PLAYERS
from duel.core.options import Option, Parser, as_given, number, share, whole
from duel.reading.rules import Source, read_rules, rules_option

MOST_MONEY = 1e12
STANDARD = Rules()
USUAL_PENETRATION = 0.75

ChartLike = CasinoChart | str | os.PathLike[str]
TableRules = Annotated[Rules, rules_option(Rules, "casino")]
counting_system = Parser(lambda _, given: parse_system(given), "NAME|TAGS")
CountingSystem = Annotated[
    System, Option(counting_system, f"{', '.join(SYSTEMS)}, or tags: 2..6=1,10=-1,A=-1.")
]
Penetration = Annotated[float, Option(share(), "The share of the shoe dealt before a shuffle.")]
TrueCount = Annotated[
    float | None,
    Option(
        number(-1000, 1000, "a count that a shoe can have, such as 3 or -1.5", "T"),
        "Play as the indices say at this true count, with the cards shown.",
    ),
]
_RAMP_HELP = "Units to bet from each true count up: 1=1,2=2,3=4,4=8."
BetRamp = Annotated[
    Ramp | None, Option(Parser(lambda _, given: parse_any_ramp(given), "RAMP"), _RAMP_HELP)
]
TrueCountRamp = Annotated[
    Ramp | None, Option(Parser(lambda _, given: parse_ramp(given), "RAMP"), _RAMP_HELP)
]
IndicesToPlay = Annotated[
    IndicesLike | None,
    Option(
        as_given("N|SET|FILE"),
        "The indices to play: the N most valuable, all, illustrious-18, fab-4, or your own.",
    ),
]
ChartToPlay = Annotated[
    ChartLike,
    Option(as_given("HOW"), "How you play: chart, dealer (mimic the dealer), or a chart file."),
]
Players = Annotated[int, Option(whole(1, MAX_PLAYERS), "How many sit down; they all play alike.")]

amount = number(1e-6, MOST_MONEY, f"a number above 0 and up to {MOST_MONEY:,.0f}")
Bet = Annotated[float, Option(amount, "Your bet; with a ramp, one unit.")]
HandsPerHour = Annotated[float, Option(amount, "Rounds that you play in an hour.")]


def load_rules(source: Source = None, /, **overrides: object) -> Rules:
    """The casino rules in a TOML file or a preset, with some keys overridden."""
    return read_rules(Rules, "casino", source, overrides)
