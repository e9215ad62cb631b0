"""The command that writes a page to share."""

from pathlib import Path
from typing import Annotated

import typer

from duel.basics.checks import parse_count
from duel.cli.long_runs import exit_after
from duel.cli.options import Against, Jobs, Json, Seed, Strategies, present, writable
from duel.game.rules import Rules
from duel.output.files import PAGES
from duel.output.terminal import progress_bar


def report(
    rules: Rules,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE.html", callback=writable(*PAGES), help="The page to write."),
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
    from duel.output import web as view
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
    present(view, result, as_json, file)
    if result.tournament:
        exit_after(result.tournament)
