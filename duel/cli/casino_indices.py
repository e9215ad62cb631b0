"""Commands about what each card is worth, and the counts at which decisions change."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import duel.casino
from duel.cli.casino_options import Penetration, Ramp, System, share
from duel.cli.options import Json, Plot, Save, text_flag
from duel.cli.presenting import present, write_files
from duel.errors import DuelError
from duel.output.streams import progress_bar

if TYPE_CHECKING:
    from duel.casino.rules import Rules

_USUALLY_SHOWN = 20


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
    top: Annotated[
        str | None,
        text_flag("N|all", "How many to show and draw (20), and to save (all). JSON has them all."),
    ] = None,
    chosen: Annotated[
        str,
        text_flag(
            "SET|FILE",
            "illustrious-18 or fab-4; or your own, to see what each wrong one costs.",
            "--indices",
            "--check",
        ),
    ] = "all",
    save: Save = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """The true counts at which decisions change, by worth.

    Example: duel casino indices --indices illustrious-18 --plot card.pdf
    """
    from duel.casino.counting import checked_indices

    most = checked_indices("--top", "all" if top is None else top)
    if most == 0:
        raise DuelError("--top must be 1 or more.")
    with progress_bar("Valuing shoes") as progress:
        result = duel.casino.indices(
            rules=rules,
            system=system,
            penetration=share("--penetration", penetration),
            ramp=ramp,
            progress=progress,
            indices=chosen,
        )
    shown = _USUALLY_SHOWN if top is None and result.source is None else most
    write_files(replace(result, indices=result.indices[:most]), save=save)
    if plot:
        drawn = replace(result, indices=result.indices[:shown])
        write_files(drawn, duel.casino.chart(rules=rules), plot=plot)
    present(result, as_json, shown or len(result.indices))
