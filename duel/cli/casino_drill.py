"""The command that drills the person at the terminal."""

from typing import TYPE_CHECKING, Annotated

import typer

from duel.basics.checks import parse_count, whole
from duel.cli.asking import ask, uninterrupted, until_quit
from duel.cli.casino_options import Indices, Penetration, Ramp, System, share
from duel.cli.options import Json, Seed, text_flag
from duel.cli.presenting import present
from duel.output.streams import progress_bar

if TYPE_CHECKING:
    from duel.casino.rules import Rules


def drill(
    rules: "Rules",
    topic: Annotated[
        str | None,
        typer.Argument(metavar="[TOPIC]", help="strategy (the default), count or indices."),
    ] = None,
    questions: Annotated[
        str | None,
        text_flag("N", "How many; by default, until you quit.", "--questions", "--hands"),
    ] = None,
    seed: Seed = None,
    system: System = "hi-lo",
    indices: Indices = None,
    ramp: Ramp = None,
    penetration: Penetration = "0.75",
    bet: Annotated[float, typer.Option(metavar="X", help="Your bet; with a ramp, one unit.")] = 10,
    hands_per_hour: Annotated[
        float, typer.Option(metavar="X", help="Rounds that you play in an hour.")
    ] = 100,
    as_json: Json = False,
) -> None:
    """Practise the chart, the count or indices.

    It asks most about what costs most and what you missed, and ends with what your mistakes would
    cost an hour.

    Example: duel casino drill indices --indices illustrious-18 --questions 20
    """
    from duel.analyses.casino.drill.session import MAX_QUESTIONS, Drill
    from duel.output.text import casino_drill as dialogue

    wanted = None
    if questions is not None:
        wanted = whole("questions", parse_count("--questions", questions), 1, MAX_QUESTIONS)
    with progress_bar("Valuing shoes") as progress:
        practice = Drill(
            topic or ("strategy" if indices is None else "indices"),
            rules=rules,
            seed=seed,
            system=system,
            indices=indices,
            ramp=ramp,
            penetration=share("--penetration", penetration),
            bet=bet,
            hands_per_hour=hands_per_hour,
            progress=progress,
        )
    with until_quit(as_json):
        dialogue.show_opening(practice)
        for number in range(1, (wanted or MAX_QUESTIONS) + 1):
            question = practice.question
            dialogue.show_question(question, number, wanted)
            given = ask(dialogue.prompt(question), question.read, dialogue.help_words(question))
            with uninterrupted():
                dialogue.show_mark(question, practice.answer(given))
    present(practice.review(), as_json)
