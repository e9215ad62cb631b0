"""The app: the work behind a changed rule, and what the server adds to any request."""

import atexit
import json
import subprocess
import sys
from functools import cache
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from benchmarks import Case, Work, command


def redrawn(**rules: str) -> Work:
    """Both of Explore's answers, the quick one and the solved one, as a worker makes them."""

    def work() -> object:
        from duel.app.request import RequestData
        from duel.app.screens import explore
        from duel.output.documents import json_text

        request = RequestData({"rules": rules})
        return json_text(explore.limits(request)), json_text(explore.solved(request))

    return work


class Served:
    """A running server, and a connection to it."""

    def __init__(self) -> None:
        line = [sys.executable, *command("serve --port 0 --no-open")]
        server = subprocess.Popen(line, stdout=subprocess.PIPE, text=True)
        atexit.register(server.terminate)
        assert server.stdout
        self.connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)

    def ask(self, endpoint: str, **data: object) -> Any:
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", f"/api/{endpoint}", json.dumps(data), headers)
        return json.loads(self.connection.getresponse().read().splitlines()[-1])["result"]


served = cache(Served)


@cache
def game() -> dict[str, Any]:
    """The latest view of one game against the default bot."""
    return dict(served().ask("play/start"))


def play(action: str) -> None:
    view = served().ask("play/move", game=game()["game"], turn=game()["turn"], action=action)
    game().clear()
    game().update(view)


def open_hand() -> None:
    while "ending" in game():
        play("next")


def stand() -> None:
    """The slowest move: the bot plays, and the hand is judged."""
    open_hand()  # only the run that is not counted has anything to do here
    play("stand")


def first_card(preset: str) -> Work:
    """A new game at the default difficulty, for which the bot's slips must be fitted."""

    def work() -> object:
        import duel
        from duel.app.game import HandSoFar, Setup, view_of

        return view_of(HandSoFar(Setup(duel.load_rules(preset), 1, "medium", ""), 3, ""))

    return work


CASES = [
    Case("target 22 redrawn", redrawn(target="22"), 5),
    Case("six decks redrawn", redrawn(decks="6"), 5),
    Case("ties to the second seat redrawn", redrawn(tie="second"), 5),
    Case("a request to a worker and back", lambda: served().ask("explore/rules"), 0.2),
    Case("a move in play", stand, 1, after=open_hand),
    Case("first card of open-twenty", first_card("open-twenty"), 100),
    Case("first card of chat-bot-turns", first_card("chat-bot-turns"), 100),
]
