"""The command that finds the best ramp of bets."""

from typing import TYPE_CHECKING, Annotated

import typer

import duel.casino
from duel.basics.checks import parse_count
from duel.cli.casino_options import ChartPlay, Indices, share
from duel.cli.options import Checkpoint, Jobs, Json, Plot, Precision, Scheduler, Seed, text_flag
from duel.cli.presenting import exit_after, present_long_run
from duel.output.streams import progress_bar

if TYPE_CHECKING:
    from duel.casino.rules import Rules


def ramp(
    rules: "Rules",
    spread: Annotated[str, text_flag("A-B", "Smallest and largest bet, in units (1-12).")] = "1-12",
    leave_below: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Sit out the rounds below this count.")
    ] = None,
    system: Annotated[
        list[str] | None,
        text_flag("NAME|TAGS", "As for simulate (hi-lo). Give several to compare: hi-lo,ko,zen."),
    ] = None,
    penetration: Annotated[
        list[str] | None,
        text_flag("P", "The share of the shoe dealt (75%). Give several to compare: 67%,5/6."),
    ] = None,
    players: Annotated[int, typer.Option(metavar="N", help="1 to 7, who all play alike.")] = 1,
    play: ChartPlay = "chart",
    indices: Indices = None,
    bankroll: Annotated[
        float | None, typer.Option(metavar="X", help="Find the unit that this can afford.")
    ] = None,
    risk: Annotated[str, text_flag("SHARE", "The risk of ruin that you accept (5%).")] = "5%",
    bet: Annotated[
        float | None, typer.Option(metavar="X", help="One unit (what the bankroll affords, or 10).")
    ] = None,
    hands_per_hour: Annotated[float, typer.Option(metavar="X", help="Rounds in an hour.")] = 100,
    rounds: Annotated[
        str | None, text_flag("N", "Rounds to deal (until the SCORE's standard error is 5%).")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    checkpoint: Checkpoint = None,
    precision: Precision = None,
    scheduler: Scheduler = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """What to bet at each count, for the highest SCORE.

    Example: duel casino ramp --spread 1-12 --bankroll 10000 --risk 5%
    """
    with progress_bar("Dealing") as progress:
        result = duel.casino.ramp(
            spread,
            rules=rules,
            leave_below=leave_below,
            system=[name for text in system or ["hi-lo"] for name in _systems(text)],
            penetration=[
                share("--penetration", part)
                for text in penetration or ["0.75"]
                for part in _penetrations(text)
            ],
            players=players,
            play=play,
            indices=indices,
            bet=bet,
            hands_per_hour=hands_per_hour,
            bankroll=bankroll,
            risk=share("--risk", risk),
            rounds=None if rounds is None else parse_count("--rounds", rounds),
            seed=seed,
            jobs=jobs,
            progress=progress,
            checkpoint=checkpoint,
            precision=precision,
            scheduler=scheduler,
        )
    present_long_run(result, as_json, plot)
    exit_after(result.interrupted)


def _systems(text: str) -> list[str]:
    """Split a list of names. Tags have commas of their own, so they stay whole."""
    names = text.split(",")
    are_names = all(name.strip()[:1].isalpha() and not {"=", ":"} & set(name) for name in names)
    return names if are_names else [text]


def _penetrations(text: str) -> list[str]:
    """Split a list of shares. "0,75" has a decimal comma, since 0 is no penetration to compare."""
    return [text] if text.startswith("0,") else text.split(",")
