"""The equilibrium in words and as JSON."""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, Any

from duel.analyses.equilibrium import Equilibrium
from duel.analyses.named_solution import Dominated
from duel.game.seats import SEAT_NAMES
from duel.output import playbook
from duel.output.matrix import ratio
from duel.output.terminal import say, show_table, write
from duel.output.words import about, how_often, listing, percent, printable, rules_words, seat_words
from duel.solver.charting import Playbook

if TYPE_CHECKING:
    from duel.analyses.own_table import TableEquilibrium

_MOST_ROUNDS = 12


def document(result: "Equilibrium | TableEquilibrium") -> dict[str, Any]:
    keys = "value first second exploitability regrets margin dominated rules notes"
    found: dict[str, Any] = {key: getattr(result, key, None) for key in keys.split()}
    if isinstance(result, Equilibrium):
        for seat, book in (result.playbooks or {}).items():
            found[f"{seat}_chart"] = playbook.document(book, result.rules)
    if isinstance(result.value, Fraction):
        found["value_fraction"] = ratio(result.value)
        for seat in SEAT_NAMES:
            found[f"{seat}_fractions"] = {name: ratio(c) for name, c in found[seat].items()}
    return found


def mixture_words(chances: Mapping[str, Any]) -> str:
    """A mixture as a person would use it: "stop at 18, but in 4 hands of 100 at 17"."""
    (usual, _), *others = sorted(chances.items(), key=lambda item: -item[1])
    by_limits = all(name.isdigit() for name in chances)
    rare = [
        f"in {how_often(chance)} {'at' if by_limits else 'play'} {name}" for name, chance in others
    ]
    rare_words = f", but {' and '.join(rare)}" if rare else ""
    return f"{'stop at' if by_limits else 'play'} {usual}{rare_words}"


def answer(result: Equilibrium) -> list[str]:
    """What to play and what it earns, as sentences."""
    first, second = mixture_words(result.first), mixture_words(result.second)
    if first == second:
        advice = [f"{first[0].upper()}{first[1:]}."]
    else:
        advice = [f"First player: {first}.", f"Second player: {second}."]
    return [*advice, value_words(result.value)]


def value_words(value: Any) -> str:
    if abs(value) < 1e-12:
        return "If both play so, the game is even."
    winner = "first" if value > 0 else "second"
    return f"If both play so, the {winner} player gains {percent(abs(value))} of the stake a hand."


def show(result: Equilibrium) -> None:
    if result.matrix is None or result.regrets is None:
        _show_over_all(result)
        return
    names = result.matrix.rows
    say(rules_words(result.rules), f"The equilibrium among {_field_words(names)}:", "")
    *advice, value = answer(result)
    say(*advice, style="bold")
    say(value)
    if isinstance(result.value, Fraction):
        show_fractions(result)
    if margin := result.margin:
        seat = seat_words(result.rules, margin.seat)
        say(
            "",
            f"The thinnest margin: {margin.strategy}{seat} does worse by {percent(margin.cost)} a "
            f"hand. That takes about {about(margin.hands)} hand{'s' * (margin.hands != 1)} to show "
            "above luck (two standard errors).",
        )
    show_dominance(result.dominated, result.rules.symmetric)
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


def _above_value(result: Equilibrium) -> str:
    return "" if result.rules.symmetric else " beyond the game's value, averaged over the seats"


def distinct_playbooks(result: Equilibrium) -> list[Playbook]:
    """One for each seat, or one for both where the seats are alike."""
    return list((result.playbooks or {}).values())[: 1 if result.rules.symmetric else 2]


def _show_over_all(result: Equilibrium) -> None:
    say(rules_words(result.rules), "The equilibrium over all strategies:")
    for book in distinct_playbooks(result):
        say("")
        lead = "" if result.rules.symmetric else f"{book.seat.capitalize()} player:"
        playbook.show(book, result.rules, lead)
    say(
        "",
        value_words(result.value),
        f"Proof: a best reply to it gains {result.exploitability:.1g} a hand{_above_value(result)} "
        "(its exploitability). Name it as optimal in any command.",
    )


def show_fractions(result: "Equilibrium | TableEquilibrium") -> None:
    say("", "Exactly, and verified in fractions:")
    write(f"value: {ratio(result.value)}\n")
    for seat, chances in zip(SEAT_NAMES, (result.first, result.second), strict=True):
        for name, chance in chances.items():
            write(printable(f"{seat} plays {name}: {ratio(chance)}") + "\n")


def show_dominance(dominated: tuple[Dominated, ...], symmetric: bool, side: str = "seat") -> None:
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
