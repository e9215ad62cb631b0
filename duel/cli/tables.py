"""Commands that set strategies against each other."""

from pathlib import Path
from typing import Annotated

import typer

import duel
from duel.basics.checks import one_of, parse_count
from duel.cli.options import (
    Against,
    AllExceptions,
    Checkpoint,
    DealtHands,
    DealtSeed,
    Fractions,
    Jobs,
    Json,
    Plot,
    Precision,
    Save,
    Scheduler,
    Seat,
    Seed,
    Strategies,
    exceptions_wanted,
    writable,
)
from duel.cli.presenting import exit_after, present, present_long_run, write_files
from duel.cli.registering import RuleFlags
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.output import files
from duel.output.streams import progress_bar
from duel.output.words.common import FIGURES
from duel.reading.rules import load_rules


def matrix(
    rules: Rules,
    strategies: Strategies = None,
    against: Against = None,
    show: Annotated[
        str, typer.Option(metavar="edge|win|draw|loss", help="The figure to show, save and draw.")
    ] = "edge",
    first_to: Annotated[
        int | None, typer.Option(metavar="N", help="Show the chance of winning N hands first.")
    ] = None,
    fractions: Fractions = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            callback=writable(".csv", ".json", ".md", ".nfg"),
            help="Save it: .csv, .json, .md or Gambit's .nfg.",
        ),
    ] = None,
    decimals: Annotated[
        bool,
        typer.Option("--decimals", help="Keep an .nfg file in decimals, even with --fractions."),
    ] = False,
    hands: DealtHands = None,
    seed: DealtSeed = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """The exact edge of each strategy against each other.

    Example: duel matrix 15..19 --against 17 --show win
    """
    figure = one_of("--show", show, tuple(FIGURES))
    as_nfg = out is not None and out.suffix.lower() == ".nfg"
    if decimals and not as_nfg:
        raise DuelError("--decimals is for an .nfg file, so it needs --out FILE.nfg.")
    if as_nfg and figure != "edge":
        raise DuelError(f"An .nfg file holds the edges, so it cannot go with --show {figure}.")
    if first_to is not None:
        if figure != "edge":
            raise DuelError(f"--first-to shows a match's chances, so leave out --show {figure}.")
        if out and out.suffix.lower() not in (".csv", ".json"):
            raise DuelError("With --first-to, --out takes a .csv or a .json file.")
        match = duel.matrix(
            strategies, against, rules=rules, fractions=fractions, first_to=first_to
        )
        if out:
            files.save(match, out, "match")
        present(match, as_json, plot=plot)
        return
    if as_nfg:
        from duel.analyses.matrix import check_zero_sum

        check_zero_sum(rules, "An .nfg file")
    table = duel.matrix(
        strategies, against, rules=rules, fractions=fractions, hands=hands, seed=seed
    )
    if out and as_nfg and fractions and not decimals:
        from duel.output.files.nfg import save_in_fractions

        table = save_in_fractions(table, out)
    elif out:
        files.save(table, out, figure)
    present(table, as_json, figure, plot=plot)


def equilibrium(
    flags: RuleFlags,
    strategies: Strategies = None,
    over: Annotated[
        str | None,
        typer.Option(
            metavar="limits|soft|all",
            help="Limits (the default), hard/soft pairs, or every strategy.",
        ),
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option(
            "--matrix",
            metavar="FILE",
            help="Solve your own zero-sum table instead: CSV, text, a workbook, JSON or .nfg; "
            "- reads standard input.",
        ),
    ] = None,
    gap: Annotated[
        float | None,
        typer.Option(
            metavar="G",
            help="With turns and --over all: how close the bounds must be (1e-4).",
        ),
    ] = None,
    fractions: Fractions = False,
    all_exceptions: AllExceptions = False,
    save: Save = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """What to play against a good opponent, with its proof.

    In a game of turns, --over all gives two bounds on the value; Ctrl-C prints those reached.

    Example: duel equilibrium --over all --plot answer.png
    """
    if table is not None:
        others: dict[str, object] = {
            "strategies": strategies,
            "--over": over,
            "--save": save,
            "--rules": flags.source,
        }
        others |= {f"--{key.replace('_', '-')}": value for key, value in flags.overrides.items()}
        others["--all-exceptions"] = all_exceptions or None
        others["--gap"] = gap
        if given := [name for name, value in others.items() if value not in (None, [])]:
            raise DuelError(f"--matrix gives the whole game, so leave out {', '.join(given)}.")
        present(duel.equilibrium(matrix=table, fractions=fractions), as_json, plot=plot)
        return
    rules, over = load_rules(flags.source, **flags.overrides), "limits" if over is None else over
    if save and over.lower() != "all":
        raise DuelError("--save writes the chart of the whole solution, so it needs --over all.")
    if all_exceptions and over.lower() != "all":
        raise DuelError("--all-exceptions is for the whole solution, so it needs --over all.")
    if gap is not None and over.lower() != "all":
        raise DuelError("--gap is for the search over all strategies, so it needs --over all.")
    details = exceptions_wanted(all_exceptions, rules)
    result = duel.equilibrium(strategies, rules=rules, over=over, fractions=fractions, gap=gap)
    interrupted = getattr(result, "interrupted", False)
    if not interrupted:
        write_files(result, save=save, plot=plot)
    present(result, as_json, *details)
    exit_after(interrupted)


def outcomes(
    rules: Rules,
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help="Such as 17.")],
    seat: Seat = "first",
    against: Annotated[
        str,
        typer.Option(metavar="OPPONENT", help="The first player, if you sit second and see them."),
    ] = "optimal",
    as_json: Json = False,
) -> None:
    """A strategy's final totals, and the least it is sure of.

    Example: duel outcomes 17
    """
    present(duel.outcomes(strategy, rules=rules, seat=seat, against=against), as_json)


def tournament(
    rules: Rules,
    strategies: Strategies = None,
    against: Against = None,
    hands: Annotated[
        str | None,
        typer.Option(metavar="N", help="Hands for each pairing (1e6); with --precision, a cap."),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    checkpoint: Checkpoint = None,
    precision: Precision = None,
    scheduler: Scheduler = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Deal real cards to check the exact answers.

    Exits with 1 if they disagree. Ctrl-C stops it and prints what was played.

    Example: duel tournament 16..18 --hands 1e7 --seed 1
    """
    with progress_bar("Dealing") as progress:
        result = duel.tournament(
            strategies,
            against,
            rules=rules,
            hands=None if hands is None else parse_count("--hands", hands),
            seed=seed,
            jobs=jobs,
            progress=progress,
            checkpoint=checkpoint,
            precision=precision,
            scheduler=scheduler,
        )
    present_long_run(result, as_json, plot)
    exit_after(result.interrupted, result.agrees)


def report(
    rules: Rules,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE.html", callback=writable(*files.PAGES), help="The page to write."
        ),
    ],
    strategies: Strategies = None,
    against: Against = None,
    hands: Annotated[
        str, typer.Option(metavar="N", help="Hands for each pairing, in the check by dealing.")
    ] = "1e6",
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """One web page to share, with the answer and an adviser.

    It works offline and on a phone. Exits with 1 if the cards dealt disagree with the exact
    answers; the page is still written, and says so.

    Example: duel report duel.html --rules chat-bot
    """
    from duel.output.web.page import write_page

    with progress_bar("Dealing") as progress:
        result = write_page(
            file,
            strategies,
            against,
            rules=rules,
            hands=parse_count("--hands", hands),
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    present(result, as_json, file)
    if result.tournament:
        exit_after(result.tournament.interrupted, result.tournament.agrees)
