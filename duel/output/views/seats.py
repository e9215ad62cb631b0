"""Each seat's figures, and which seats do best."""

from fractions import Fraction

from duel.analyses.seats import Seats
from duel.game.rules import ORDINALS
from duel.output.blocks import (
    CHANCE,
    EDGE,
    Blocks,
    Figures,
    Headline,
    Notes,
    Table,
    Verbatim,
)
from duel.output.dispatch import describe, figures
from duel.output.words.common import game_word, percent, ratio, rounded, rules_in_brief, rules_words


@describe.register
def describe_seats(result: Seats) -> Blocks:
    yield Headline(_verdict(result))
    yield _figures(result)
    if isinstance(result.edges[0], Fraction):
        seats = enumerate(zip(result.edges, result.wins, strict=True), start=1)
        lines = (f"seat {n}: edge {ratio(edge)}, win {ratio(win)}" for n, (edge, win) in seats)
        yield Verbatim("Exactly:", *lines)
    yield Notes(*result.notes, rules_in_brief(result.rules))


def _figures(result: Seats) -> Table:
    errors = result.stderr or [0.0] * len(result.edges)
    columns = {"edge": [rounded(*each)[:-1] for each in zip(result.edges, errors, strict=True)]}
    if result.stderr:
        columns["stderr"] = [rounded(error, error, signed=False)[:-1] for error in errors]
    for title, shares in {"win": result.wins, "draw": result.draws, "loss": result.losses}.items():
        columns[title] = [rounded(x, result.chance_stderr, signed=False)[:-1] for x in shares]
    numbers = [str(seat + 1) for seat in range(result.rules.players)]
    rows = list(zip(numbers, result.strategies, *columns.values(), strict=True))
    caption = "In per cent. To win is to take the whole pot, and to draw is to share it."
    return Table(["seat", "plays", *columns], rows, left=2, caption=caption)


def _verdict(result: Seats) -> str:
    if len(result.leaders) == len(result.edges):
        return f"No seat is {'clearly ' * any(result.stderr or ())}ahead."
    who = ", ".join(f"seat {seat + 1} ({result.strategies[seat]})" for seat in result.leaders)
    best = max(result.edges)
    gain = f"about {rounded(best, max(result.stderr), False)}" if result.stderr else percent(best)
    return f"Best placed: {who}, gaining {gain} of the stake a {game_word(result.rules)}."


@figures.register
def _seat_figures(result: Seats) -> Figures:
    columns = {
        "seat": ORDINALS[: len(result.edges)],
        "strategy": result.strategies,
        "edge": result.edges,
        **({"stderr": result.stderr} if result.stderr else {}),
        "win": result.wins,
        "draw": result.draws,
        "loss": result.losses,
    }
    forms = dict.fromkeys(columns, CHANCE) | {"edge": EDGE}
    return Figures.of_columns(columns, rules_words(result.rules), **forms)
