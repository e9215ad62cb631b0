"""An equilibrium of three to six players, in sentences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from duel.game.seats import ORDINALS
from duel.output.words.answers import mixture_words
from duel.output.words.common import listing, percent, rounded, sentence
from duel.output.words.playbook import by_sight
from duel.solver.proof import PROVED

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.solver.charting import Playbook

TOGETHER = "With three or more players, that is no guarantee against two who act together."
DEALT = (
    "Not exact: this was found by dealing cards. The figures are from a fresh deal, and ± is one "
    "standard error."
)
TIES_LEFT_OUT = "is for when one earlier seat holds the best total, and leaves out ties for it."


def are_alike(result: Equilibrium) -> bool:
    """Whether one seat can speak for all."""
    return result.rules.symmetric and all(own == result.first for own in result.seats)


def advice_words(result: Equilibrium) -> list[str]:
    """What to play among named strategies: a sentence, or one for each seat."""
    return mixtures_words(result.seats)


def mixtures_words(seats: Sequence[Mapping[str, Any]]) -> list[str]:
    plays = [mixture_words(own) for own in seats]
    if len(set(plays)) == 1:
        return [sentence(plays[0])]
    return [sentence(f"{ORDINALS[seat]} player: {play}") for seat, play in enumerate(plays)]


def pot_share(result: Equilibrium, seat: int) -> str:
    players = result.rules.players
    stderr = result.stderr[seat] / players if result.stderr else None
    return rounded(result.shares[seat], stderr, signed=False)


def shares_words(result: Equilibrium) -> str:
    if are_alike(result):
        return "If all play so, the game is even."
    *earlier, last = (pot_share(result, seat) for seat in range(result.rules.players))
    about = "" if result.exact else "about "
    return f"If all play so, the seats take {about}{', '.join(earlier)} and {last} of the pot."


def exploitability_words(result: Equilibrium) -> str:
    if result.gains_over == "named" or result.exploitability is None:
        return "What other strategies would gain cannot be worked out under these rules."
    if result.unbeatable:
        return "No other way of playing gains against it either: its exploitability is zero."
    beyond = " beyond the game's value" * (result.rules.players == 2)
    mean = "" if are_alike(result) else f"{beyond}, averaged over the seats"
    return (
        "A player free to use any strategy gains at most "
        f"{percent(result.exploitability)} a hand{mean} (the exploitability)."
    )


def doubt_words(result: Equilibrium) -> list[str]:
    """For dealt figures: what a change gained, and the strategies that luck could be hiding."""
    most = max(result.gains or ())
    stderr = max(max(own.values()) for own in result.alternatives_stderr or ())
    words = [
        "In those hands no one did better by changing alone to another of these."
        if most < PROVED
        else "In those hands, changing alone to another of these gained at most "
        f"{rounded(most, stderr, signed=False)}."
    ]
    for seat in range(1 if are_alike(result) else result.rules.players):
        if close := result.close_to(seat):
            usual = max(result.seats[seat], key=result.seats[seat].__getitem__)
            where = "" if are_alike(result) else f" in the {ORDINALS[seat]} seat"
            words.append(f"Too close to tell from {usual}{where}: {listing(close)}.")
    return words


def when_tied(book: Playbook) -> list[tuple[str, Playbook]]:
    """For each number of earlier seats that tie for the best total, the rules that then change."""
    cases, before, tied = [], by_sight(book), getattr(book, "tied", ())
    for holders, each in enumerate(tied, start=2):
        now = by_sight(each)
        if changed := [row for seen, rows in now.items() if rows != before[seen] for row in rows]:
            count = f"{holders}{' or more' * (holders <= len(tied))}"
            words = f"But if {count} earlier seats hold that total:"
            cases.append((words, replace(each, rule=tuple(changed))))
        before = now
    return cases
