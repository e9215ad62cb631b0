"""The simple rule of a game of turns, as a hit/stand chart."""

from pathlib import Path

from duel.analyses.equilibrium import Equilibrium
from duel.analyses.respond import Response
from duel.output.plots.playbook import plot_playbooks
from duel.output.words.playbook import distinct_playbooks
from duel.output.words.turns import bounds_words, cost_words, rule_edge_words


def plot_solution(result: Equilibrium, path: Path) -> None:
    assert result.bounds
    books = distinct_playbooks(result.playbooks, result.rules)
    costs = [cost_words(result, book.seat, f"The {book.seat} player's rule") for book in books]
    title = "The simple rule, for each seat"
    plot_playbooks(books, result.rules, path, title, bounds_words(result.bounds), costs)


def plot_response(result: Response, path: Path) -> None:
    title = f"The simple rule against {result.opponent}, in the {result.seat} seat"
    plot_playbooks([result.strategy], result.rules, path, title, rule_edge_words(result))
