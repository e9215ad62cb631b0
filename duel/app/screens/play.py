"""Play: hands against a bot. The server keeps each game, so that no browser holds its seed."""

import secrets
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from duel.analyses.play import Score
from duel.app.game import LEVELS, HandSoFar, Setup, View, view_of
from duel.app.request import RequestData, field_errors
from duel.app.screens import screen_html
from duel.core.errors import DuelError
from duel.core.options import Option, as_given
from duel.game.rules import seat_named
from duel.output.views.play import score_blocks

MOST_GAMES = 1_000  # past this, the one that has waited longest is forgotten
MOST_TURNS = 10**9
_SEED_BITS = 128  # a seed short enough to retype could be found from the cards seen

Work = Callable[..., Awaitable[Any]]


class _Game(NamedTuple):
    position: HandSoFar
    score: Score
    shown: View  # the last reply, with the game's key and the number of the turn


_games: OrderedDict[str, _Game] = OrderedDict()


async def start(request: RequestData, work: Work) -> View:
    """Go on with the `game`, if it is kept and has these settings; or else start one."""
    rules = request.rules()
    with field_errors("seat"):
        seat = seat_named(request.text("seat", "first"), rules.players)
    setup = Setup(
        rules, seat, request.choice("level", tuple(LEVELS)), request.text("against").strip()
    )
    key = request.text("game")
    if key in _games and _games[key].position.setup == setup:
        return _keep(key, _games[key])
    key = secrets.token_urlsafe(16)
    position = HandSoFar(setup, secrets.randbits(_SEED_BITS), salt=key)
    before = _Game(position, Score(), {"game": key, "turn": 0})
    return _keep(key, await _reached(position, before, work))


async def move(request: RequestData, work: Work) -> View:
    """Hit, stand or deal the next hand. A move for a turn that has passed changes nothing."""
    key, action = request.text("game"), request.choice("action", ("next", "hit", "stand"))
    if (game := _games.get(key)) is None:
        raise DuelError(
            f"This game is no longer kept: duel keeps the last {MOST_GAMES:,} games, and none "
            "once it is stopped. Try again to start a new one."
        )
    position, _, shown = game
    if request.whole("turn", 0, MOST_TURNS) != shown["turn"]:
        return shown
    if (action == "next") != ("ending" in shown):
        raise DuelError("Finish this hand first." if action == "next" else "This hand is over.")
    if action == "next":
        position = position._replace(number=position.number + 1, choices=())
    else:
        position = position._replace(choices=(*position.choices, action == "stand"))
    reached = await _reached(position, game, work)
    # Of two moves sent at once only one counts, and the other must not show its cards.
    return _keep(key, reached if (now := _games.get(key, game)) is game else now)


async def _reached(position: HandSoFar, before: _Game, work: Work) -> _Game:
    view, gained = await work(view_of, position, topic=position.setup)
    score = before.score.plus(gained)
    sums = screen_html("play", score_blocks(score, view["judged"], position.setup.rules))
    place = {"game": before.shown["game"], "turn": before.shown["turn"] + 1}
    return _Game(position, score, view | place | {"sums": sums})


def _keep(key: str, game: _Game) -> View:
    _games[key] = game
    _games.move_to_end(key)
    while len(_games) > MOST_GAMES:
        _games.popitem(last=False)
    return game.shown


CONTROLS = {
    "against": Option(as_given("STRATEGY"), "Strategy"),
    "seat": Option(as_given("SEAT"), "Your seat"),
}
ENDPOINTS = {"start": start, "move": move}
