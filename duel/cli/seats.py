"""The command for a table where each seat plays its own strategy."""

from typing import Annotated

import typer

import duel
from duel.cli.options import DealtHands, DealtSeed, Fractions, Json
from duel.cli.presenting import present
from duel.cli.registering import RuleFlags
from duel.errors import DuelError
from duel.reading.rules import load_rules


def seats(
    flags: RuleFlags,
    strategies: Annotated[
        list[str],
        typer.Argument(
            metavar="STRATEGY", help="One for each of 2 to 6 seats, in order.", show_default=False
        ),
    ],
    fractions: Fractions = False,
    hands: DealtHands = None,
    seed: DealtSeed = None,
    as_json: Json = False,
) -> None:
    """Each seat's edge and chance of winning, for 2 to 6 players.

    Example: duel seats 17 18 feel:17,1
    """
    rules = load_rules(flags.source, **flags.overrides)
    result = duel.seats(strategies, rules=rules, fractions=fractions, hands=hands, seed=seed)
    if "players" in flags.overrides and result.rules.players != rules.players:
        raise DuelError(
            f"--players is {rules.players}, but {result.rules.players} strategies are named. "
            "Name one for each seat; --players is not needed."
        )
    present(result, as_json)
