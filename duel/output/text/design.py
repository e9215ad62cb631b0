"""On the terminal: the presets, and sets of rules side by side."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import duel
from duel.game.seats import ORDINALS
from duel.output.text.terminal import say, show_grid, show_table
from duel.output.words.balance import comparison_verdict, skill_words
from duel.output.words.common import rules_words

if TYPE_CHECKING:
    from duel.analyses.balancing.summaries import SeatSummary

_BY_SEAT: dict[str, Callable[[SeatSummary], str]] = {
    "edge": lambda seat: f"{seat.edge:+z.2%}",
    "busts": lambda seat: f"{seat.bust:.1%}",
    "cards a hand": lambda seat: f"{seat.cards:.2f}",
    "simple rule": lambda seat: seat.simple,
    "which loses": lambda seat: "-" if seat.simple_cost is None else f"{seat.simple_cost:.3%}",
    "careless loses": lambda seat: f"{seat.careless_cost:.2%}",
}


def show_presets(summaries: Mapping[str, str], game: str) -> None:
    show_table(["preset", "what it is"], list(summaries.items()), left=2)
    command = "duel rules" if game == "duel" else f"duel {game} rules"
    say("", f"Use one with --rules NAME. Print it with: {command} NAME")


def show_comparison(result: duel.Comparison) -> None:
    games = result.games
    rows = [("draws", [f"{game.draw:.1%}" for game in games])]
    most = max(len(game.seats) for game in games)
    alike = most > 2 and all(game.rules.symmetric for game in games)
    for seat in range(1 if alike else most):
        rows.append((f"{'each' if alike else ORDINALS[seat]} seat", [""] * len(games)))
        for label, figure in _BY_SEAT.items():
            found = [figure(game.seats[seat]) if game.seats[seat:] else "" for game in games]
            rows.append((f"  {label}", found))
        if seat == 0 and any(game.bounds for game in games):
            bounds = [game.bounds or (game.value, game.value) for game in games]
            for end, label in enumerate(("  best play, from", "  best play, to")):
                rows.insert(3 + end, (label, [f"{both[end]:+z.3%}" for both in bounds]))
    labels, cells = zip(*rows, strict=True)
    say(f"Each game when {'all' if most > 2 else 'both'} players play as well as they can.", "")
    show_grid("", labels, [game.name for game in games], cells, gap=2)
    say("")
    for game in games:
        careless = " and ".join(dict.fromkeys(seat.careless for seat in game.seats))
        say(f"{game.name}. {rules_words(game.rules)} Careless: {careless}.")
    for game in games:
        if game.notes:
            beside = [] if game.solved else ["The careless loss is beside the simple rule."]
            say("", " ".join([f"{game.name}.", *game.notes, *beside]))
        elif not game.solved:
            say(
                "",
                f"{game.name} is too large to solve, so both play their best limit, and the "
                "careless loss is beside the simple rule. Only the bounds are for best play.",
            )
    say("", "Losses are edge given up beside optimal play, when the opponent plays optimal.")
    say(skill_words(result))
    say(comparison_verdict(result), style="bold")
