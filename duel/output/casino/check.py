"""The wrong cells of a user's chart as text and JSON."""

from typing import Any

from duel.analyses.casino.chart import ChartCheck
from duel.output.casino.words import edge_words, table_words
from duel.output.terminal import say, show_table
from duel.output.words import plural


def document(check: ChartCheck) -> dict[str, Any]:
    return vars(check)


def show(check: ChartCheck) -> None:
    say(table_words(check.rules), *check.notes, "")
    if not check.wrong:
        say(f"No cell is wrong. By your chart, {edge_words(check.house_edge)}.", style="bold")
        return
    rows = [[c.hand, c.dealer, c.given, c.best, f"{c.cost:.6%}"] for c in check.wrong]
    show_table(["hand", "dealer", "yours", "best", "cost"], rows, left=4)
    say("Each cost is what that cell alone adds to the house edge.", "")
    say(
        f"Your chart is wrong in {plural(len(rows), 'cell')}. By it, "
        f"{edge_words(check.house_edge)}; by the best chart, {check.best_house_edge:.4%}.",
        style="bold",
    )
