"""Where a strategy's hands end, and the least that it is sure of."""

from duel.analyses.outcomes import Outcomes
from duel.output.blocks import CHANCE, Blocks, Figures, Headline, Notes, Table
from duel.output.dispatch import describe, figures
from duel.output.words.common import figure, rules_in_brief, rules_words, seat_words

_BAR_WIDTH = 40


@describe.register
def describe_outcomes(result: Outcomes) -> Blocks:
    against = f", against {result.against}" if result.against else ""
    caption = f"Where {result.strategy} ends{seat_words(result.rules, result.seat)}{against}:"
    tallest = max(result.totals.values())
    rows = [
        [total, f"{chance:7.2%}", "#" * round(_BAR_WIDTH * chance / tallest)]
        for total, chance in result.totals.items()
    ]
    yield Table(["total", " chance", ""], rows, left=3, caption=caption)
    win, edge = result.win_floor, result.edge_floor
    yield Headline(
        f"How often {result.strategy} wins depends on where the opponent stops. Against any "
        f"limit it wins at least {figure(win.value, win.stderr)} of hands, as it does against "
        f"{win.against}. Its worst edge is "
        f"{figure(edge.value, edge.stderr, signed=True)}, against {edge.against}."
    )
    yield Notes(*result.notes, rules_in_brief(result.rules))


@figures.register
def _figures(result: Outcomes) -> Figures:
    caption = f"Where {result.strategy} ends. {rules_words(result.rules)}"
    return Figures(["total", "chance"], list(result.totals.items()), {"chance": CHANCE}, caption)
