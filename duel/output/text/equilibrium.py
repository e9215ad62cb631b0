"""An equilibrium on the terminal: of the card game, or of a user's own table."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING

import duel
from duel.game.deck import POINTS
from duel.game.rules import Rules
from duel.game.seats import SEAT_NAMES
from duel.output.streams import write
from duel.output.text.playbook import show_playbook, show_rule
from duel.output.text.terminal import say, show_table
from duel.output.words.answers import (
    equilibrium_answer,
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
from duel.output.words.playbook import distinct_playbooks, rule_words
from duel.solver.proof import PROVED

if TYPE_CHECKING:
    from duel.solver.charting import Playbook
    from duel.solver.named_solution import Dominated

_MOST_ROUNDS = 12


def show_equilibrium(result: duel.Equilibrium, all_exceptions: bool = False) -> None:
    """The answer first, and then why it holds."""
    if result.matrix is None:
        _show_over_all(result, all_exceptions)
        return
    say(rules_words(result.rules), "")
    field = field_words(result.matrix.rows)
    if result.among_limits:
        field = f"the limits {field}"
        (_show_limits_in_turns if result.rules.in_turns else _show_limits_and_beyond)(result)
    else:
        say(f"The equilibrium among {field}:")
        _show_answer(result)
    if isinstance(result.value, Fraction):
        _show_fractions(result)
    say("", f"Checked: among {field}, neither player gains by switching.")
    if margin := result.margin:
        seat = seat_words(result.rules, margin.seat)
        say(
            f"The closest rival, {margin.strategy}{seat}, does worse by {percent(margin.cost)} a "
            f"hand. That takes about {about(margin.hands)} hand{'s' * (margin.hands != 1)} to show "
            "above luck (two standard errors)."
        )
    if result.exploitability is not None:  # or else a note says why
        say(_exploitability_words(result.exploitability, result.rules))
    _show_dominance(result.dominated, result.rules.symmetric)
    if result.notes:
        say("", *result.notes)


def _show_answer(result: duel.Equilibrium) -> None:
    *advice, value = equilibrium_answer(result)
    say(*advice, style="bold")
    say(value)


def _show_limits_in_turns(result: duel.Equilibrium) -> None:
    say("If both keep to limits, which ignore the other's cards and moves:")
    _show_answer(result)
    if _may_be_bettered(result):
        say(
            "That is not best play, and its edge need not be the game's value. To search for both, "
            "run this again with --over all."
        )


def _show_limits_and_beyond(result: duel.Equilibrium) -> None:
    """The best limits, and the rule that betters them. A player who sees gets that rule first."""
    rules, best = result.rules, result.best
    books = distinct_playbooks(best.playbooks if best else None, rules)
    gains = (best and best.rule_gains) or {}
    if rules.second_sees:
        for book in books:
            show_rule(book, rules, _whose(book, rules))
        if best:
            say(value_words(best.value))
        else:
            say("The second player should go by what they see, which no limit does.", style="bold")
        say("", "With limits alone, which waste most of what is seen:")
        say(*equilibrium_answer(result))
    else:
        _show_answer(result)
    for book in books:
        if (gain := gains[book.seat]) < PROVED:
            continue
        seat = seat_words(rules, book.seat)
        if rules.second_sees:
            say(f"Against best play, the rule above earns {percent(gain)} a hand more{seat}.")
            continue
        rival = "one who plays the limit" if rules.symmetric else "best play"
        say("")
        say(f"Better still{seat}: {rule_words(book.rule, result.rules)}.", style="bold")
        say(f"That earns {percent(gain)} a hand more, against {rival}.")
    if not rules.second_sees and _may_be_bettered(result):  # or else a note says it
        say("For the best play of every hand, run this again with --over all.")


def _whose(book: Playbook, rules: Rules) -> str:
    return "" if rules.symmetric else f"{book.seat.capitalize()} player:"


def _may_be_bettered(result: duel.Equilibrium) -> bool:
    return result.exploitability is None or result.exploitability >= PROVED


def _exploitability_words(exploitability: float, rules: Rules) -> str:
    if exploitability < PROVED:
        return "No other way of playing gains against it either: its exploitability is zero."
    above = "" if rules.symmetric else " beyond the game's value, averaged over the seats"
    return (
        f"A player free to use any strategy gains at most {percent(exploitability)} a "
        f"hand{above} (the exploitability)."
    )


def field_words(names: tuple[str, ...]) -> str:
    paired = [name.split("/") for name in names if re.fullmatch(f"{POINTS}/{POINTS}", name)]
    totals = {total for pair in paired for total in pair}
    if 4 < len(names) == len(paired) == len(totals) ** 2:
        return f"the {len(names):,} hard/soft pairs of {listing(totals)}"
    return listing(names)


def _show_over_all(result: duel.Equilibrium, all_exceptions: bool) -> None:
    say(rules_words(result.rules), "The equilibrium over all strategies:")
    for book in distinct_playbooks(result.playbooks, result.rules):
        say("")
        show_playbook(book, result.rules, _whose(book, result.rules), all_exceptions)
    say(
        "",
        value_words(result.value),
        "Proof: the best reply to it was worked out for each seat, and gains nothing by playing "
        "otherwise. Name it as optimal in any command.",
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
    say(
        "",
        "These can be ruled out in rounds, as each does worse than another whatever the opponent "
        "picks from those still left (iterated dominance):",
    )
    header = ["round", *[side] * (not symmetric), "ruled out", "worse than"]
    if len(rows) > _MOST_ROUNDS:
        rows[_MOST_ROUNDS - 3 : -2] = [["..."]]
    show_table(header, rows, left=len(header))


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
    say("", "Checked: neither player gains by switching to any other row or column.")
