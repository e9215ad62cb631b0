"""The command that deals casino shoes."""

from typing import TYPE_CHECKING, Annotated

import typer

import duel.casino
from duel.basics.checks import parse_count
from duel.cli.casino_options import ChartPlay, Indices, Penetration, Ramp, System, share
from duel.cli.long_runs import Checkpoint, Precision, Scheduler
from duel.cli.options import Jobs, Json, Plot, Seed, present
from duel.errors import INTERRUPTED, DuelError
from duel.output.terminal import progress_bar

if TYPE_CHECKING:
    from duel.casino.rules import Rules


def simulate(
    rules: "Rules",
    rounds: Annotated[
        str | None, typer.Option(metavar="N", help="Rounds to deal (1e6); with --precision, a cap.")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    penetration: Penetration = "0.75",
    players: Annotated[int, typer.Option(metavar="N", help="1 to 7, who all play alike.")] = 1,
    play: ChartPlay = "chart",
    system: System = "hi-lo",
    indices: Indices = None,
    ramp: Ramp = None,
    checkpoint: Checkpoint = None,
    precision: Precision = None,
    scheduler: Scheduler = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Deal real shoes, with a cut card and a count.

    --penetration 0 shuffles before every round. Ctrl-C stops it and prints what was played.

    Example: duel casino simulate --rounds 1e7 --indices 18 --ramp 1=1,2=2,3=4,4=8
    """
    from duel.output.casino import simulate as view

    if plot and rules.infinite:
        raise DuelError("--plot draws the edge at each count, and an infinite deck has no count.")
    with progress_bar("Dealing") as progress:
        result = duel.casino.simulate(
            rules=rules,
            rounds=None if rounds is None else parse_count("--rounds", rounds),
            seed=seed,
            jobs=jobs,
            penetration=share("--penetration", penetration),
            players=players,
            play=play,
            system=system,
            indices=indices,
            ramp=ramp,
            progress=progress,
            checkpoint=checkpoint,
            precision=precision,
            scheduler=scheduler,
        )
    present(view, result, as_json)
    if plot:
        from duel.output.plots.casino_simulate import plot_simulation

        plot_simulation(result, plot)
    if result.interrupted:
        raise typer.Exit(INTERRUPTED)
