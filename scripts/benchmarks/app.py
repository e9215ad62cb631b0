"""The app: the work behind a changed rule, and what the server adds to any request."""

import atexit
import subprocess
import sys
from functools import cache
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks import Case, Work, command


def redrawn(**rules: str) -> Work:
    """Both of Explore's answers, the quick one and the solved one, as a worker makes them."""

    def work() -> object:
        from duel.app.door import Asked
        from duel.app.screens import explore
        from duel.output.documents import json_text

        asked = Asked({"rules": rules})
        return json_text(explore.limits(asked)), json_text(explore.solved(asked))

    return work


class Served:
    """A running server, and a connection to it."""

    def __init__(self) -> None:
        line = [sys.executable, *command("serve --port 0 --no-open")]
        server = subprocess.Popen(line, stdout=subprocess.PIPE, text=True)
        atexit.register(server.terminate)
        assert server.stdout
        self.connection = HTTPConnection(urlsplit(server.stdout.readline().strip()).netloc)

    def ask(self, endpoint: str) -> None:
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", f"/api/{endpoint}", b"{}", headers)
        assert b'"result"' in self.connection.getresponse().read()


served = cache(Served)

CASES = [
    Case("target 22 redrawn", redrawn(target="22"), 5),
    Case("six decks redrawn", redrawn(decks="6"), 5),
    Case("ties to the second seat redrawn", redrawn(tie="second"), 5),
    Case("a request to a worker and back", lambda: served().ask("explore/rules"), 0.2),
]
