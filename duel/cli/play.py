"""The command that deals hands to the person at the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from duel.analyses.playing.play import MAX_HANDS, FinishedHand, Match, OpenHand, was_played
from duel.basics.checks import parse_count, whole
from duel.cli.asking import ask, uninterrupted, until_quit
from duel.cli.options import Json, Opponent, Seat, Seed, writable
from duel.cli.presenting import present
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, seat_named

_STANDS = {"h": False, "hit": False, "s": True, "stand": True}


def play(
    rules: Rules,
    against: Opponent = "optimal",
    seat: Seat = "first",
    hands: Annotated[
        str | None, typer.Option(metavar="N", help="How many; by default, until you quit.")
    ] = None,
    seed: Seed = None,
    log: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", callback=writable(".csv"), help="Add your hands to a log: .csv."
        ),
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Yours, in the log.")] = "me",
    as_json: Json = False,
) -> None:
    """Play hands, then see what your mistakes cost.

    Example: duel play --against 17 --hands 10 --log me.csv
    """
    from duel.output.files.log import LogFile
    from duel.output.text import play as dialogue

    wanted = None if hands is None else whole("hands", parse_count("--hands", hands), 1, MAX_HANDS)
    log_file = LogFile(log, name, rules, ORDINALS[seat_named(seat, rules.players)]) if log else None
    match = Match(against, rules, seat, seed)
    if wanted is None and not match.offers_choices:
        raise DuelError("These rules never give you a choice. Say how many hands with --hands.")
    played: list[FinishedHand] = []
    try:
        with until_quit(as_json):
            dialogue.show_opening(match)
            for number in range(1, (wanted or MAX_HANDS) + 1):
                dialogue.show_heading(number, wanted)
                hand = _played(match, number)
                with uninterrupted():
                    played.append(hand)
                    if log_file and was_played(hand, rules):
                        log_file.add(hand.cards, hand.seen)
                    dialogue.show_ending(match, hand)
    finally:  # a log that fails does not take the review with it
        present(match.review(played), as_json)


def _played(match: Match, number: int) -> FinishedHand:
    """Ask for each choice of one hand, and tell each move that the person can see."""
    from duel.output.text import play as dialogue

    choices: list[bool] = []
    before = None
    told: tuple[int, ...] = ()  # the seats whose bust has been announced
    while True:
        hand = match.hand(number, choices)
        dialogue.show_moves(match, before, hand.observation)
        if not isinstance(hand, OpenHand):
            return hand
        dialogue.show_busts(match, [seat for seat in hand.out if seat not in told])
        before, told = hand.observation, hand.out
        dialogue.show_choice(match, before)
        choices.append(ask(dialogue.PROMPT, _STANDS.get, dialogue.HELP))
