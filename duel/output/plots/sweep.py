"""Fairness, draws and the reward for skill, along the values of a rule."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from duel.analyses.compare import Comparison, GameSummary
from duel.game.deck import as_points
from duel.output.plots.balance import SERIES
from duel.output.plots.canvas import labels, panel, picture, rule_lightly
from duel.output.plots.palette import INK, MUTED
from duel.output.words.balance import comparison_verdict, skill_words
from duel.output.words.common import rules_words

_WIDTH, _HEIGHT, _GAP = 2.6, 2.4, 0.65  # inches
_LETTERS_ACROSS = 30  # that fit under a panel
_PANELS: dict[str, Callable[[GameSummary], float]] = {
    "Fairness: first seat's edge (%)": lambda game: round(game.value, 12),
    "Draws (%)": lambda game: game.draw,
    "Skill: a careless player loses (%)": lambda game: game.skill,
}


def plot_sweep(result: Comparison, path: Path, notes: list[str]) -> None:
    """The last rule that varies runs along the axis, with a line for each choice of the rest."""
    *_, (key, values) = result.varied.items()
    games = result.games
    lines = [games[at : at + len(values)] for at in range(0, len(games), len(values))]
    names = [line[0].name.removesuffix(f", {key} {values[0]}") for line in lines]
    ordered = any(as_points(value) is not None for value in values)
    ticks = labels(values)
    crowded = len(ticks) * (1 + max(map(len, ticks))) > _LETTERS_ACROSS
    # Lines are set a little apart, so that equal figures do not hide each other.
    apart = (np.arange(len(lines)) - (len(lines) - 1) / 2) * 0.35 / len(lines)
    across = apart[:, None] + np.arange(len(values))
    fairest = [
        (at, g) for at, g in zip(across.flat, games, strict=True) if g.name in result.fairest
    ]
    ringed = len(fairest) < len(games)
    notes = ["Ringed: the fairest."] * ringed + notes
    notes.append(f"The first game is {games[0].name}. {rules_words(games[0].rules)}")
    lead = f"{comparison_verdict(result)} {skill_words(result)}"
    with picture(path, f"The game as {key} changes", lead, notes) as canvas:
        for place, (title, figure) in enumerate(_PANELS.items()):
            axes = panel(canvas, place * (_WIDTH + _GAP), _WIDTH, _HEIGHT)
            drawn = []
            for number, line in enumerate(lines):
                shape, colour = divmod(number, len(SERIES))
                style = "os"[shape] + "-" * ordered
                heights = [100 * figure(game) for game in line]
                drawn += axes.plot(
                    across[number], heights, style, c=SERIES[colour], ms=5, clip_on=False
                )
            for at, game in fairest * ringed:
                axes.plot(at, 100 * figure(game), "o", ms=11, mfc="none", mec=INK, clip_on=False)
            axes.axhline(0, color=MUTED, linewidth=0.8, zorder=1)
            axes.set_xticks(range(len(values)), ticks, rotation=90 * crowded)
            axes.set(xlim=(-0.5, len(values) - 0.5), xlabel=key)
            top = max(abs(100 * figure(game)) for game in games) * 1.12 or 1
            axes.set_ylim(-top * (place == 0), top)
            axes.set_title(title, size=10, weight="bold", loc="left")
            rule_lightly(axes)
        if len(lines) > 1:
            axes.legend(drawn, labels(names), loc=(1.04, 0), frameon=False)
