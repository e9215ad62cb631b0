"""Sets of rules side by side, as text and JSON."""

from collections.abc import Callable
from typing import Any

from duel.analyses.compare import Comparison, SeatSummary
from duel.game.seats import SEAT_NAMES
from duel.output.terminal import say, show_grid
from duel.output.words import percent, rules_words

_BY_SEAT: dict[str, Callable[[SeatSummary], str]] = {
    "edge": lambda seat: f"{seat.edge:+z.2%}",
    "busts": lambda seat: f"{seat.bust:.1%}",
    "cards a hand": lambda seat: f"{seat.cards:.2f}",
    "simple rule": lambda seat: seat.simple,
    "which loses": lambda seat: f"{seat.simple_cost:.3%}",
    "careless loses": lambda seat: f"{seat.careless_cost:.2%}",
}


def document(result: Comparison) -> dict[str, Any]:
    return vars(result)


def verdict(result: Comparison) -> str:
    fairest = min(result.games, key=lambda game: round(abs(game.value), 12))
    if abs(fairest.value) < 1e-12:
        even = [game.name for game in result.games if abs(game.value) < 1e-12]
        return f"Even between the seats: {', '.join(even)}."
    ahead = "first" if fairest.value > 0 else "second"
    return (
        f"Closest to even: {fairest.name}, where the {ahead} seat gains "
        f"{percent(abs(fairest.value))} a hand."
    )


def show(result: Comparison) -> None:
    games = result.games
    rows = [("draws", [f"{game.draw:.1%}" for game in games])]
    for seat in SEAT_NAMES:
        rows.append((f"{seat} seat", [""] * len(games)))
        for label, figure in _BY_SEAT.items():
            rows.append((f"  {label}", [figure(getattr(game, seat)) for game in games]))
    labels, cells = zip(*rows, strict=True)
    say("Each game when both players play as well as they can.", "")
    show_grid("", labels, [game.name for game in games], cells, gap=2)
    say("")
    for game in games:
        careless = " and ".join(dict.fromkeys([game.first.careless, game.second.careless]))
        say(f"{game.name}. {rules_words(game.rules)} Careless: {careless}.")
    say("", "Losses are edge given up beside optimal play, when the opponent plays optimal.")
    say(verdict(result), style="bold")
