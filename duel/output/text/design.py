"""On the terminal: the presets, and sets of rules side by side."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import duel
from duel.game.seats import ORDINALS
from duel.messages import joined
from duel.output.text.terminal import say, show_grid, show_table
from duel.output.words.balance import comparison_verdict, skill_words
from duel.output.words.common import estimate, rules_words
from duel.output.words.terms import as_printed

if TYPE_CHECKING:
    from duel.analyses.compare import GameSummary


def _seat_figures(game: GameSummary, at: int) -> dict[str, str]:
    """A seat's row of each label. Those of a simulated game come with their standard errors."""
    seat = game.seats[at]
    edge_error, careless_error = (
        errors[at] if (errors := getattr(game, name, None)) else None
        for name in ("stderr", "careless_stderr")
    )
    return {
        "edge": estimate(seat.edge, edge_error),
        "busts": f"{seat.bust:.1%}",
        "cards a hand": f"{seat.cards:.2f}",
        "simple rule": seat.simple,
        "which loses": "-" if seat.simple_cost is None else f"{seat.simple_cost:.3%}",
        "careless loses": estimate(seat.careless_cost, careless_error, signed=False),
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
        found = [_seat_figures(game, seat) if game.seats[seat:] else {} for game in games]
        for label in max(found, key=len):
            rows.append((f"  {label}", [figures.get(label, "") for figures in found]))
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
            say("", as_printed(joined([f"{game.name}.", *game.notes, *beside]), game.rules))
        elif not game.solved:
            say(
                "",
                f"{game.name} is too large to solve, so both play their best limit, and the "
                "careless loss is beside the simple rule. Only the bounds are for best play.",
            )
    say("", "Losses are edge given up beside optimal play, when the opponent plays optimal.")
    say(skill_words(result))
    say(comparison_verdict(result), style="bold")
