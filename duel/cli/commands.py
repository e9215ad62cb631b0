"""The commands about a duel. Each adds to its library function only what a terminal needs."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from duel.cli.building import Commands, Out, Plot, Request, Save, exit_after, write_files
from duel.core.errors import DuelError
from duel.core.messages import joined, setting
from duel.core.options import Option, as_given, one_of, output_file, switch, whole
from duel.output.blocks import Notes, Table
from duel.output.dispatch import TABLE_FILES, file_text, save_file
from duel.output.documents import json_text
from duel.output.streams import remark, write
from duel.output.words.common import FIGURES
from duel.reading.rules import preset_named, preset_summaries

COMMANDS = Commands("duel", "duel")
PLAYERS, CASINO = "For players", "For casino players and card counters"
MAKERS, RESEARCHERS = "For game designers and programmers", "For teachers and researchers"
HOUSEKEEPING = "Housekeeping"
SECTIONS = (PLAYERS, CASINO, MAKERS, RESEARCHERS, HOUSEKEEPING)


AllExceptions = Annotated[bool, Option(switch, "List every exception, not just the top few.")]
Proof = Annotated[bool, Option(switch, "Also show how the answer was found and checked.")]
Preset = Annotated[
    str | None, Option(as_given("PRESET"), "A preset, or a rules file to check.", argument=True)
]


@COMMANDS.add(PLAYERS, None, rules=False, json=False)
def serve(
    request: Request,
    port: Annotated[
        int | None, Option(whole(0, 65535), "By default 8021; 0 picks a free one.")
    ] = None,
    open: Annotated[bool, Option(switch, "Open it in your browser.")] = True,
    share: Annotated[bool, Option(switch, "Let in a phone on your network, by a QR code.")] = False,
) -> None:
    """Explore, play and get advice in your browser.

    Example: duel serve
    """
    from duel.app import serving

    serving.serve(port, open, share)


@COMMANDS.add(PLAYERS)
def equilibrium(
    request: Request,
    all_exceptions: AllExceptions = False,
    proof: Proof = False,
    save: Save = None,
    plot: Plot = None,
) -> None:
    """What to play against a good opponent.

    In a game of turns, --over all gives two bounds on the first player's edge; Ctrl-C prints
    those reached.

    Example: duel equilibrium --over all --plot answer.png
    """
    if "matrix" in request.given:
        typed = {
            **request.given,
            **request.rule_flags,
            "rules": request.source,
            "save": save,
            "all_exceptions": all_exceptions or None,
        }
        others = [
            setting(name)
            for name, value in typed.items()
            if value is not None and name not in ("matrix", "fractions")
        ]
        if others:
            raise DuelError(
                setting("matrix")
                + " gives the whole game, so leave out "
                + joined(others, ", ")
                + "."
            )
        write_files(result := request.answer(), plot=plot)
        request.show(result, proof)
        return
    if save and request["over"] != "all":
        raise DuelError(
            setting("save")
            + " writes the chart of the whole solution, so it needs "
            + setting("over", "all")
            + "."
        )
    if all_exceptions and request["over"] != "all":
        raise DuelError(
            setting("all_exceptions")
            + " is for the whole solution, so it needs "
            + setting("over", "all")
            + "."
        )
    result = request.answer()
    if not getattr(result, "interrupted", False):
        write_files(result, save=save, plot=plot)
    request.show(result, all_exceptions, proof)


@COMMANDS.add(PLAYERS)
def advise(request: Request) -> None:
    """Hit or stand, for the cards or the total you hold.

    In a game of turns, give your cards in the order dealt, the hidden ones first.

    Example: duel advise A 7 --against 17
    """
    request.show(request.answer())


@COMMANDS.add(PLAYERS, "duel.analyses.play:Match")
def play(
    request: Request,
    hands: Annotated[
        str | None, Option(as_given("N"), "How many; by default, until you quit.")
    ] = None,
    log: Annotated[
        Path | None, Option(output_file(".csv"), "Add your hands to a log: .csv.")
    ] = None,
    name: Annotated[str, Option(as_given("NAME"), "Yours, in the log.")] = "me",
) -> None:
    """Play hands, then see what your mistakes cost.

    Example: duel play --against 17 --hands 10 --log me.csv
    """
    from duel.cli.dialogues import play_hands

    play_hands(request, hands, log, name)


@COMMANDS.add(PLAYERS)
def respond(
    request: Request, all_exceptions: AllExceptions = False, save: Save = None, plot: Plot = None
) -> None:
    """The best reply to an opponent, over all strategies.

    Example: duel respond feel:17,1 --save reply.csv
    """
    write_files(result := request.answer(), save=save, plot=plot)
    request.show(result, all_exceptions)


@COMMANDS.add(PLAYERS)
def fit(
    request: Request, all_exceptions: AllExceptions = False, save: Save = None, plot: Plot = None
) -> None:
    """Learn how someone plays from their hands, and beat them.

    Example: duel fit hands.csv --player Sam --save reply.csv
    """
    write_files(result := request.answer(alone=save is not None), save=save, plot=plot)
    request.show(result, all_exceptions)


@COMMANDS.add(PLAYERS)
def seats(request: Request) -> None:
    """Each seat's edge and chance of winning, for 2 to 6 players.

    Example: duel seats 17 18 feel:17,1
    """
    result = request.answer()
    if "players" in request.rule_flags and result.rules.players != request.rules.players:
        raise DuelError(
            setting("players")
            + f" is {request.rules.players}, but {result.rules.players} strategies are "
            "named.",
            field="players",
            hint="Name one for each seat; " + setting("players") + " is not needed.",
        )
    request.show(result)


@COMMANDS.add(MAKERS, None)
def rules(request: Request, name: Preset = None) -> None:
    """List the presets, or print rules as a file to edit.

    Example: duel rules chat-bot
    """
    show_rules(request, name)


@COMMANDS.add(MAKERS)
def compare(request: Request, proof: Proof = False, out: Out = None, plot: Plot = None) -> None:
    """Sets of rules side by side, under best play.

    Give a rule a range or a list, and there is a game for each value: --target 19..23, --decks
    1,2,inf. Where one value has commas, put "or" between the values: "none or bust,count".

    Example: duel compare standard ochko wheel --plot games.png
    """
    games = [*filter(None, [request.source]), *request["games"]]
    if len(set(games)) < len(games):
        raise DuelError("One set of rules is named twice. Name each once.")
    write_files(result := request.answer(games=games, vary=request.rule_flags), out=out, plot=plot)
    request.show(result, proof)


@COMMANDS.add(MAKERS, "duel.output.web.page:write_report")
def report(request: Request) -> None:
    """One web page to share, with the answer and an adviser.

    It works offline and on a phone. Exits with 1 if the cards dealt disagree with the exact
    answers; the page is still written, and says so.

    Example: duel report duel.html --rules chat-bot
    """
    result = request.answer()
    request.print(result, request["file"])
    exit_after(result.tournament)


@COMMANDS.add(MAKERS)
def export(request: Request) -> None:
    """Write a strategy as a bot for your own game.

    Example: duel export optimal --loses 5% --out bot.js
    """
    request.show(request.answer())


@COMMANDS.add(MAKERS)
def check(request: Request) -> None:
    """Check your simulator's table, and name its mistake.

    Exits with 1 if the table is off. The rules are those that you meant to simulate.

    Example: duel check mine.csv --hands 100000
    """
    request.show(request.answer())


@COMMANDS.add(RESEARCHERS)
def matrix(
    request: Request,
    show: Annotated[str, Option(one_of(*FIGURES), "The figure to show, save and draw.")] = "edge",
    out: Annotated[
        Path | None,
        Option(
            output_file(*TABLE_FILES, ".nfg"),
            "Save the table: .csv, .json, .md, .tex, .xlsx or Gambit's .nfg.",
        ),
    ] = None,
    decimals: Annotated[
        bool, Option(switch, "Keep an .nfg file in decimals, even with --fractions.")
    ] = False,
    plot: Plot = None,
) -> None:
    """The exact edge of each strategy against each other.

    Example: duel matrix 15..19 --against 17 --show win
    """
    as_nfg = out is not None and out.suffix.lower() == ".nfg"
    if decimals and not as_nfg:
        raise DuelError(
            setting("decimals")
            + " is for an .nfg file, so it needs "
            + setting("out", "FILE.nfg")
            + "."
        )
    if as_nfg and show != "edge":
        raise DuelError(
            "An .nfg file holds the edges, so it cannot go with " + setting("show", show) + "."
        )
    if request["first_to"] and show != "edge":
        raise DuelError(
            setting("first_to")
            + " shows a match's chances, so leave out "
            + setting("show", show)
            + "."
        )
    if as_nfg and request["first_to"]:
        raise DuelError(
            "An .nfg file holds the edges, so it cannot go with " + setting("first_to") + "."
        )
    if as_nfg:
        from duel.analyses.matrix import check_zero_sum

        check_zero_sum(request.rules, "An .nfg file")
    table = request.answer()
    if out and as_nfg and request["fractions"] and not decimals:
        from duel.output.nfg import save_in_fractions

        table = save_in_fractions(table, out)
    elif out and out.suffix.lower() in (".csv", ".nfg"):
        save_file(table, out, show)
    else:
        write_files(table, show, out=out)
    request.show(table, show, plot=plot)


@COMMANDS.add(RESEARCHERS)
def tournament(request: Request, out: Out = None, plot: Plot = None) -> None:
    """Deal real cards to check the exact answers.

    Exits with 1 if they disagree. Ctrl-C stops it and prints what was played.

    Example: duel tournament 16..18 --hands 1e7 --seed 1
    """
    request.show_long_run(request.answer(), plot, out)


@COMMANDS.add(RESEARCHERS)
def rank(request: Request, out: Out = None, plot: Plot = None) -> None:
    """Rank strategies against a field: by default, themselves.

    Example: duel rank 15..18 17/19 --weight 15=3
    """
    if plot and not request["evolve"]:
        raise DuelError(
            setting("plot")
            + " draws how a population changes, so it needs "
            + setting("evolve")
            + "."
        )
    write_files(result := request.answer(), out=out)
    request.show(result, plot=plot)


@COMMANDS.add(RESEARCHERS)
def outcomes(request: Request) -> None:
    """A strategy's final totals, and the least it is sure of.

    Example: duel outcomes 17
    """
    request.show(request.answer())


@COMMANDS.add(RESEARCHERS)
def values(
    request: Request,
    out: Annotated[
        Path | None, Option(output_file(".csv", ".json"), "Save it: .csv or .json.")
    ] = None,
) -> None:
    """The edges of hit and stand for every hand, as CSV.

    Example: duel values --against 17 --out values.csv
    """
    result = request.answer()
    if out or request.as_json:
        request.show(result, out, save=out)
    else:
        write(file_text(result, ".csv") or "")
        for note in result.notes:
            remark(note)


@COMMANDS.add(HOUSEKEEPING, None, rules=False)
def cache(
    request: Request, clear: Annotated[bool, Option(switch, "Empty the cache.")] = False
) -> None:
    """Show or clear the solved games and compiled code on disk.

    Set DUEL_CACHE_DIR to move the games to another folder, or DUEL_NO_CACHE=1 to cache none.

    Example: duel cache
    """
    from duel.cli.cache import show_cache

    show_cache(clear, request.as_json)


def show_rules(request: Request, name: str | None) -> None:
    """Print rules as a file with every key, or list the presets."""
    if name and request.source:
        raise DuelError("Name the rules once: as the argument, or with " + setting("rules") + ".")
    request, game = replace(request, source=name or request.source), request.commands.game
    if request.source is None and not request.rule_flags:
        if request.as_json:
            write(json_text({"presets": preset_summaries(game)}))
        else:
            _show_presets(game)
    elif request.as_json:
        request.print(request.rules)
    else:
        from duel.output.words.rules import rules_file

        preset = None if request.rule_flags else preset_named(request.source, game)
        write(rules_file(request.rules, preset.read_text("utf-8") if preset else ""))


def _show_presets(game: str) -> None:
    from duel.output.terminal import show

    rules_command = "duel rules" if game == "duel" else f"duel {game} rules"
    table = Table(["preset", "what it is"], list(preset_summaries(game).items()), left=2)
    show([table, Notes(f"Use one with --rules NAME. Print it with: {rules_command} NAME")])
