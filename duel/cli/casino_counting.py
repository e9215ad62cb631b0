"""Commands about counting cards, dealing shoes, and what play is worth in money."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

import duel.casino
from duel.basics.checks import parse_count
from duel.cli.casino_options import ChartPlay, Indices, Penetration, Ramp, System, share
from duel.cli.options import Checkpoint, Jobs, Json, Plot, Precision, Scheduler, Seed, text_flag
from duel.cli.presenting import exit_after, present, present_long_run
from duel.errors import DuelError
from duel.output.streams import progress_bar

if TYPE_CHECKING:
    from duel.casino.rules import Rules


def count(
    rules: "Rules",
    cards: Annotated[
        list[str],
        typer.Argument(metavar="CARDS", help="Those seen since the shuffle, such as 4 9 K."),
    ],
    system: System = "hi-lo",
    as_json: Json = False,
) -> None:
    """The running and true count, and the edge of what is left.

    Example: duel casino count 4 9 10 5 J A 8 --decks 2
    """
    present(duel.casino.count(cards, system=system, rules=rules), as_json)


def _amount(help: str) -> Any:
    return typer.Option(metavar="X", help=help)


def money(
    rules: "Rules",
    bet: Annotated[float, _amount("Your bet; with a ramp, one unit.")] = 10,
    hands_per_hour: Annotated[float, _amount("Rounds that you play in an hour.")] = 100,
    hours: Annotated[float, _amount("How long you play.")] = 1,
    comps: Annotated[
        str, text_flag("SHARE", "Of a flat bettor's expected loss that comes back, such as 30%.")
    ] = "0",
    bankroll: Annotated[float | None, _amount("For the risk of ruin and the Kelly bet.")] = None,
    bonus: Annotated[float | None, _amount("A bonus with a wagering requirement.")] = None,
    wagering: Annotated[float | None, _amount("That requirement, in times the bonus.")] = None,
    deposit: Annotated[float, _amount("Your own money, played along with the bonus.")] = 0,
    sticky: Annotated[float | None, _amount("A bonus that can never be cashed.")] = None,
    win_chance: Annotated[str | None, text_flag("SHARE", "Of each stake of that bonus.")] = None,
    house_edge: Annotated[
        str | None, text_flag("SHARE", "Use this edge, such as 0.5%, and not that of the rules.")
    ] = None,
    sd: Annotated[float | None, _amount("Use this standard deviation, in units a round.")] = None,
    play: ChartPlay = "chart",
    system: System = "hi-lo",
    indices: Indices = None,
    ramp: Ramp = None,
    penetration: Penetration = "0.75",
    rounds: Annotated[
        str | None, text_flag("N", "Rounds to simulate (8e6; more with a ramp or indices).")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Of that simulation.")] = 0,
    as_json: Json = False,
) -> None:
    """What play costs or earns: an hour, a bankroll, a bonus.

    Example: duel casino money --bet 25 --hours 4 --bankroll 1000 --comps 30%
    """
    with progress_bar("Dealing") as progress:
        result = duel.casino.money(
            rules=rules,
            bet=bet,
            hands_per_hour=hands_per_hour,
            hours=hours,
            comps=share("--comps", comps),
            bankroll=bankroll,
            bonus=bonus,
            wagering=wagering,
            deposit=deposit,
            sticky=sticky,
            win_chance=None if win_chance is None else share("--win-chance", win_chance),
            house_edge=None if house_edge is None else share("--house-edge", house_edge),
            sd=sd,
            play=play,
            system=system,
            indices=indices,
            ramp=ramp,
            penetration=share("--penetration", penetration),
            rounds=None if rounds is None else parse_count("--rounds", rounds),
            seed=seed,
            progress=progress,
        )
    present(result, as_json)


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
    present_long_run(result, as_json, plot)
    exit_after(result.interrupted)
