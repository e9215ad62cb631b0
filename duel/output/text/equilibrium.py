"""An equilibrium on the terminal: of the card game, or of a user's own table."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING

import duel
from duel.game.seats import SEAT_NAMES
from duel.output.streams import write
from duel.output.text.playbook import show_playbook
from duel.output.text.terminal import say, show_table
from duel.output.words.answers import (
    equilibrium_answer,
    payoff_words,
    table_value_words,
    value_words,
)
from duel.output.words.common import (
    about,
    listing,
    percent,
    plural,
    printable,
    ratio,
    rules_words,
    seat_words,
)
from duel.output.words.playbook import distinct_playbooks

if TYPE_CHECKING:
    from duel.analyses.named_solution import Dominated

_MOST_ROUNDS = 12


def show_equilibrium(result: duel.Equilibrium) -> None:
    if result.matrix is None or result.regrets is None:
        _show_over_all(result)
        return
    names = result.matrix.rows
    say(rules_words(result.rules), f"The equilibrium among {_field_words(names)}:", "")
    *advice, value = equilibrium_answer(result)
    say(*advice, style="bold")
    say(value)
    if isinstance(result.value, Fraction):
        _show_fractions(result)
    if margin := result.margin:
        seat = seat_words(result.rules, margin.seat)
        say(
            "",
            f"The thinnest margin: {margin.strategy}{seat} does worse by {percent(margin.cost)} a "
            f"hand. That takes about {about(margin.hands)} hand{'s' * (margin.hands != 1)} to show "
            "above luck (two standard errors).",
        )
    _show_dominance(result.dominated, result.rules.symmetric)
    say(
        "",
        "Checked: neither player gains by switching to another of these (regrets "
        f"{result.regrets[0]:.1g} and {result.regrets[1]:.1g}).",
        f"Exploitability: a best reply over all strategies gains {percent(result.exploitability)} "
        f"a hand{_above_value(result)}.",
        *result.notes,
    )


def _field_words(names: tuple[str, ...]) -> str:
    paired = [name.split("/") for name in names if re.fullmatch("[0-9]+/[0-9]+", name)]
    totals = {total for pair in paired for total in pair}
    if 4 < len(names) == len(paired) == len(totals) ** 2:
        return f"the {len(names):,} hard/soft pairs of {listing(totals)}"
    return listing(names)


def _above_value(result: duel.Equilibrium) -> str:
    return "" if result.rules.symmetric else " beyond the game's value, averaged over the seats"


def _show_over_all(result: duel.Equilibrium) -> None:
    say(rules_words(result.rules), "The equilibrium over all strategies:")
    for book in distinct_playbooks(result.playbooks, result.rules):
        say("")
        lead = "" if result.rules.symmetric else f"{book.seat.capitalize()} player:"
        show_playbook(book, result.rules, lead)
    say(
        "",
        value_words(result.value),
        f"Proof: a best reply to it gains {result.exploitability:.1g} a hand{_above_value(result)} "
        "(its exploitability). Name it as optimal in any command.",
    )


def _show_fractions(result: duel.Equilibrium | duel.TableEquilibrium) -> None:
    say("", "Exactly, and verified in fractions:")
    write(f"value: {ratio(result.value)}\n")
    for seat, chances in zip(SEAT_NAMES, (result.first, result.second), strict=True):
        for name, chance in chances.items():
            write(printable(f"{seat} plays {name}: {ratio(chance)}") + "\n")


def _show_dominance(dominated: tuple[Dominated, ...], symmetric: bool, side: str = "seat") -> None:
    if not dominated:
        say("", "None of these is dominated: none does worse than another against every opponent.")
        return
    fallen = [each for each in dominated if each.seat == "first" or not symmetric]
    rows = []
    for (number, seat), group in groupby(fallen, lambda each: (each.round, each.seat)):
        names, betters = zip(*((each.strategy, each.by) for each in group), strict=True)
        row = [str(number), seat, listing(names, 6), listing(dict.fromkeys(betters), 3)]
        rows.append(row[:1] + row[1 + symmetric :])
    say("", "Iterated dominance: each does worse than another against all that are left.")
    header = ["round", *[side] * (not symmetric), "falls", "to"]
    if len(rows) > _MOST_ROUNDS:
        rows[_MOST_ROUNDS - 3 : -2] = [["..."]]
    show_table(header, rows, left=len(header))
    say("You may ignore those: leaving them out does not change the equilibrium.")


def show_own_table(result: duel.TableEquilibrium) -> None:
    grid = result.matrix
    say(
        f"The equilibrium of a table of {plural(len(grid.rows), 'row')} and "
        f"{plural(len(grid.columns), 'column')}. The first player picks a row and gains the cell; "
        "the second picks a column and pays it.",
        *result.notes,
        "",
    )
    mixtures = {"first": result.first, "second": result.second}
    rows = [
        [player, name, percent(chance)]
        for player, mixture in mixtures.items()
        for name, chance in mixture.items()
    ]
    show_table(["player", "plays", "chance"], rows, left=2)
    say("")
    say(table_value_words(result), style="bold")
    if isinstance(result.value, Fraction):
        _show_fractions(result)
    _show_dominance(result.dominated, symmetric=False, side="player")
    say(
        "",
        "Checked: neither player gains by switching. A best reply within the table gains "
        f"{payoff_words(result, result.exploitability, 1)} (the exploitability).",
    )
