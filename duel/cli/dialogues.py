"""Dialogue with the person at the terminal: asking and quitting, and the hands of `play`."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from duel.cli.building import Request
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.core.options import whole
from duel.game.rules import ORDINALS, seat_named
from duel.output.streams import write
from duel.output.words.common import printable

if TYPE_CHECKING:
    from duel.analyses.play import FinishedHand, Match

Answer = TypeVar("Answer")

_STANDS = {"h": False, "hit": False, "s": True, "stand": True}
_QUITS = ("q", "quit", "exit")


@contextmanager
def until_quit(as_json: bool) -> Iterator[None]:
    """A dialogue that q, the end of input or Ctrl-C ends quietly. It keeps clear of any JSON."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        try:
            yield
        except EOFError:
            pass
        except KeyboardInterrupt:
            write("\n")


def ask(prompt: str, read: Callable[[str], Answer | None], help: str) -> Answer:
    """Ask until `read` makes something of a line. Quitting is the end of the person's input."""
    from duel.output.terminal import say

    while True:
        write(prompt)
        line = sys.stdin.readline() if sys.stdin else ""
        typed = line.strip().lstrip("\ufeff").lower()
        if not line or not sys.stdin.isatty():  # a terminal has shown the answer already
            write(printable(typed[:40]) + "\n")
        if not line or typed in _QUITS:
            raise EOFError
        if (answer := read(typed)) is not None:
            return answer
        say(help)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, so that what is shown, logged and reviewed all agree."""
    pressed = []
    before = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        raise KeyboardInterrupt


def _print_review(request: Request, review: object) -> None:
    if not request.as_json:
        write("\n")
    request.print(review)


def play_hands(request: Request, hands: str | None, log: Path | None, name: str) -> None:
    from duel.analyses.play import MAX_HANDS, was_played
    from duel.output.log_file import LogFile
    from duel.output.terminal import say
    from duel.output.views import play as dialogue

    wanted, rules = None if hands is None else whole(1, MAX_HANDS)("hands", hands), request.rules
    seat = ORDINALS[seat_named(request["seat"], rules.players)]
    log_file = LogFile(log, name, rules, seat) if log else None
    match = request.answer()
    if wanted is None and not match.offers_choices:
        raise DuelError(
            "These rules never give you a choice.",
            field="hands",
            hint="Say how many hands with " + setting("hands") + ".",
        )
    played: list[FinishedHand] = []
    try:
        with until_quit(request.as_json):
            say(*dialogue.opening_lines(match))
            for number in range(1, (wanted or MAX_HANDS) + 1):
                of_all = f" of {wanted:,}" if wanted else ""
                say("", dialogue.number_words(number, rules) + of_all, style="bold")
                hand = _played(match, number)
                with uninterrupted():
                    played.append(hand)
                    if log_file and was_played(hand, rules):
                        log_file.add(hand.cards, hand.seen)
                    say(dialogue.ending_words(match, hand))
                    say(dialogue.verdict_words(hand, rules), style="bold")
    finally:  # a log that fails does not take the review with it
        _print_review(request, match.review(played))


def _played(match: "Match", number: int) -> "FinishedHand":
    """Ask for each choice of one hand, and tell each move that the person can see."""
    from duel.analyses.play import OpenHand
    from duel.output.terminal import say
    from duel.output.views import play as dialogue

    choices: list[bool] = []
    before = None
    told: tuple[int, ...] = ()  # the seats whose bust has been announced
    while True:
        hand = match.hand(number, choices)
        table = match.table(hand.observation)
        say(*dialogue.move_lines(match, before, table))
        if not isinstance(hand, OpenHand):
            return hand
        say(*(dialogue.out_words(seat, match.rules) for seat in hand.out if seat not in told))
        before, told = table, hand.out
        say(*dialogue.choice_lines(match, table))
        choices.append(ask(dialogue.PROMPT, _STANDS.get, dialogue.HELP))
