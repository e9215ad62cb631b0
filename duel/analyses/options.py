"""The options that several questions about a duel share."""

from typing import Annotated

from duel.analyses.lineup import Strategies, StrategyLike
from duel.core.options import Option, as_given, switch
from duel.game.rules import Rules
from duel.reading.rules import rules_option
from duel.simulation.runs.settings import how_many

STANDARD = Rules()
GameRules = Annotated[Rules, rules_option(Rules, "duel")]

strategy_name = as_given("STRATEGY")
Rows = Annotated[
    Strategies,
    Option(
        strategy_name,
        "Such as 17, 15..19, 17/19, mix:16=0.3,17=0.7, feel:17,1, optimal or a chart file. "
        "By default, the limits.",
        argument=True,
        repeats=True,
    ),
]
Columns = Annotated[
    Strategies,
    Option(strategy_name, "An opponent, or a range; give it once for each.", repeats=True),
]
OneStrategy = Annotated[
    StrategyLike,
    Option(strategy_name, "Such as 17, feel:17,1, optimal or a chart file.", argument=True),
]
OPPONENT = Option(strategy_name, "Who you play.")
Opponent = Annotated[StrategyLike, OPPONENT]

seat_name = as_given("first|second|N")
SeatName = Annotated[str | int, Option(seat_name, "The seat, by name or from 1.")]
SeatBySight = Annotated[
    str | int | None, Option(seat_name, "Your seat: by default, second if something was seen.")
]
Fractions = Annotated[bool, Option(switch, "Compute in exact fractions.")]
HandsIfSimulated = Annotated[
    int | None, Option(how_many, "Hands to deal, at a table too large to work out (up to 1e6).")
]
