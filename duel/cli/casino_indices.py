"""Commands about what each card is worth, and the counts at which decisions change."""

from typing import TYPE_CHECKING, Annotated

import duel.casino
from duel.cli.casino_options import Penetration, Ramp, System, share
from duel.cli.options import Json, Plot, text_flag
from duel.cli.presenting import present
from duel.errors import DuelError
from duel.output.streams import progress_bar

if TYPE_CHECKING:
    from duel.casino.rules import Rules


def removal(
    rules: "Rules",
    system: Annotated[str | None, text_flag("TAGS", "Rate your own tags too.")] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """What each card is worth, and how well systems track it.

    Example: duel casino removal --decks 1 --plot removal.png
    """
    result = duel.casino.removal(rules=rules, system=system)
    present(result, as_json, plot=plot)


def indices(
    rules: "Rules",
    system: System = "hi-lo",
    ramp: Ramp = None,
    penetration: Penetration = "0.75",
    top: Annotated[str, text_flag("N|all", "How many to show (20). JSON has them all.")] = "20",
    as_json: Json = False,
) -> None:
    """The true counts at which decisions change, by worth.

    Example: duel casino indices --system hi-lo --ramp 1=1,2=2,3=4,4=8
    """
    from duel.casino.counting import checked_indices

    most = checked_indices("--top", top)
    if most == 0:
        raise DuelError("--top must be 1 or more.")
    with progress_bar("Valuing shoes") as progress:
        result = duel.casino.indices(
            rules=rules,
            system=system,
            penetration=share("--penetration", penetration),
            ramp=ramp,
            progress=progress,
        )
    present(result, as_json, most or len(result.indices))
