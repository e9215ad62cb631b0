"""The commands about the casino. Each adds to its library function only what a terminal needs."""

from pathlib import Path
from typing import Annotated

import typer

import duel
from duel.cli.building import Commands, Plot, Request, Save, write_files
from duel.cli.commands import PLAYERS, Preset, Proof, show_rules
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.core.options import Option, as_given, output_file, switch, whole
from duel.game.cards import ranks
from duel.output.dispatch import save_file

COMMANDS = Commands("casino", "duel.casino")
COUNTERS = "For card counters"
SECTIONS = (PLAYERS, COUNTERS)

_VERSUS = ("v", "vs", "vs.", "versus", "against")


@COMMANDS.add(PLAYERS)
def chart(
    request: Request,
    values: Annotated[bool, Option(switch, "Show the figures behind each cell.")] = False,
    check: Annotated[
        str | None, Option(as_given("FILE"), "List the wrong cells of your chart; exit 1 if any.")
    ] = None,
    save: Save = None,
    plot: Plot = None,
) -> None:
    """Basic strategy for these rules, or a check of your own chart.

    Example: duel casino chart --decks 2 --h17 --plot chart.pdf
    """
    _check_counting(request)
    if check is None:
        request.show(request.answer(), values, save=save, plot=plot)
        return
    if request["hit_stand_only"] or request["maximize"] != "edge":
        raise DuelError(
            setting("check")
            + " compares with the full chart, so leave out "
            + setting("hit_stand_only")
            + " and "
            + setting("maximize")
            + "."
        )
    if "true_count" in request.given:
        raise DuelError(
            setting("check")
            + " compares with basic strategy, so leave out "
            + setting("true_count")
            + "."
        )
    found = duel.casino.check_chart(Path(check), rules=request.rules)
    if save or plot:
        write_files(request.answer(), values, save=save, plot=plot)
    request.print(found)
    raise typer.Exit(1 if found.wrong else 0)


@COMMANDS.add(PLAYERS)
def hand(request: Request) -> None:
    """What each action is worth, for the cards or the total you hold.

    Example: duel casino hand 10 6 vs 10 --surrender late
    """
    _check_counting(request)
    mine, dealers = [*request["cards"]], [request["upcard"]]
    if versus := [at for at, word in enumerate(mine) if word.lower() in _VERSUS]:
        mine, dealers = mine[: versus[0]], [*mine[versus[0] + 1 :], *dealers]
    elif request.rules.exposed and len(mine) > 1 and len(ranks(dealers[0])) == 1:
        dealers.insert(0, mine.pop())
    request.show(request.answer(cards=mine, upcard=dealers))


def _check_counting(request: Request) -> None:
    if "true_count" not in request.given and request.given.keys() & {"system", "penetration"}:
        raise DuelError(
            setting("system")
            + " and "
            + setting("penetration")
            + " matter only with "
            + setting("true_count")
            + "."
        )


@COMMANDS.add(PLAYERS)
def edge(request: Request) -> None:
    """The house edge.

    Example: duel casino edge --decks 1 --blackjack 6:5 --effects
    """
    request.show(request.answer())


@COMMANDS.add(PLAYERS, "duel.casino.analyses.drill:Drill")
def drill(
    request: Request,
    questions: Annotated[
        str | None,
        Option(
            as_given("N"), "How many; by default, until you quit.", flags=("--questions", "--hands")
        ),
    ] = None,
) -> None:
    """Practise the chart, the count or indices.

    It asks most about what costs most and what you missed, and ends with what your mistakes would
    cost an hour.

    Example: duel casino drill indices --indices illustrious-18 --questions 20
    """
    from duel.casino.analyses.drill import MAX_QUESTIONS
    from duel.cli.dialogues import ask, uninterrupted, until_quit
    from duel.output.terminal import say, show
    from duel.output.views import casino_drill as view

    wanted = None if questions is None else whole(1, MAX_QUESTIONS)("questions", questions)
    practice = request.answer()
    with until_quit(request.as_json):
        show([view.opening(practice)])
        for number in range(1, (wanted or MAX_QUESTIONS) + 1):
            question = practice.question
            say("", f"Question {number:,}" + (f" of {wanted:,}" if wanted else ""), style="bold")
            say(f"{view.setting_words(question)} {view.cards_words(question)}".strip())
            given = ask(view.prompt(question), question.read, view.help_words(question))
            with uninterrupted():
                marked = practice.answer(given)
                say(view.mark_words(question, marked), style="" if marked.right else "bold")
    if not request.as_json:
        say("")
    request.print(practice.review())


@COMMANDS.add(PLAYERS)
def dealer(
    request: Request,
    steps: Annotated[
        bool, Option(switch, "Also upcard to two cards, and any total to the end.")
    ] = False,
) -> None:
    """How the dealer's hand ends, by upcard.

    Example: duel casino dealer --decks inf --steps
    """
    request.show(request.answer(), steps)


@COMMANDS.add(PLAYERS, None)
def rules(request: Request, name: Preset = None) -> None:
    """List the presets, or print rules as a file to edit.

    Example: duel casino rules textbook
    """
    show_rules(request, name)


@COMMANDS.add(COUNTERS)
def count(request: Request) -> None:
    """The running and true count, and the edge of what is left.

    Example: duel casino count 4 9 10 5 J A 8 --decks 2
    """
    request.show(request.answer())


@COMMANDS.add(COUNTERS)
def indices(
    request: Request,
    top: Annotated[
        int | str | None,
        Option(
            whole(1, 10**9, "all", "inf"),
            "Keep this many. By default 20 are shown and drawn, and all saved. JSON has them all.",
        ),
    ] = None,
    proof: Proof = False,
    save: Annotated[
        Path | None, Option(output_file(".csv"), "Save them as a file for --indices: .csv.")
    ] = None,
    plot: Plot = None,
) -> None:
    """The true counts at which to depart from the chart.

    Example: duel casino indices --indices illustrious-18 --plot card.pdf
    """
    result = request.answer()
    if save:
        save_file(result, save, top)
    write_files(result, top, plot=plot)
    request.show(result, top, proof)


@COMMANDS.add(COUNTERS)
def ramp(request: Request, plot: Plot = None) -> None:
    """What to bet at each count, to win most for the risk.

    Example: duel casino ramp --spread 1-12 --bankroll 10000 --risk 5%
    """
    request.show_long_run(request.answer(), plot)


@COMMANDS.add(COUNTERS)
def money(request: Request) -> None:
    """What play costs or earns: an hour, a bankroll, a bonus.

    Example: duel casino money --bet 25 --hours 4 --bankroll 1000 --comps 30%
    """
    request.show(request.answer())


@COMMANDS.add(COUNTERS)
def simulate(request: Request, plot: Plot = None) -> None:
    """Deal real shoes, with a cut card and a count.

    --penetration 0 shuffles before every round. Ctrl-C stops it and prints what was played.

    Example: duel casino simulate --indices 18 --ramp 1=1,2=2,3=4,4=8
    """
    if plot and request.rules.infinite:
        raise DuelError(
            setting("plot") + " draws the edge at each count, and an infinite deck has no count."
        )
    request.show_long_run(request.answer(), plot)


@COMMANDS.add(COUNTERS)
def removal(request: Request, plot: Plot = None) -> None:
    """What each card is worth, and how well systems track it.

    Example: duel casino removal --decks 1 --plot removal.png
    """
    request.show(request.answer(), plot=plot)
