"""What the report says in sentences."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from duel.game.rules import Rules
from duel.game.seen import BUST
from duel.output.words.answers import equilibrium_answer, value_words
from duel.output.words.common import sentence
from duel.output.words.many import advice_words, shares_words
from duel.output.words.playbook import distinct_playbooks, is_blind, rule_words, sight_rules
from duel.output.words.turns import bounds_words

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.analyses.report import Report
    from duel.solver.charting import Playbook

_MOST_IN_A_SENTENCE = 3
WHY_MIX = (
    "Against optimal play the two earn the same. But if you always chose one, an opponent who "
    "noticed could change their play and gain from it. So choose at random."
)


def report_answer(result: Report) -> list[str]:
    """A sentence on how to play each seat, and a last one on what that earns."""
    if not result.solved:
        answer = balance_answer(result.equilibrium) if result.equilibrium else []
        if answer and result.rules.in_turns:
            field = "limits" if result.among_limits else "those strategies"
            answer[-1] += f" That is among {field} only, and need not be the game's value."
        return answer
    books = distinct_playbooks(result.solved.playbooks, result.rules)
    lines = how_to_play(books, result.rules)
    if result.solved.bounds:
        return [*lines, f"That is the simple rule. {bounds_words(result.solved.bounds)}"]
    best = result.solved
    return [*lines, shares_words(best) if best.gains else value_words(best.value)]


def balance_answer(found: Equilibrium) -> list[str]:
    """As `report_answer`, for an equilibrium among named strategies at a table of any size."""
    if found.gains is None:
        return equilibrium_answer(found)
    dealt = "" if found.exact else " That was found by dealing cards, so it is not exact."
    dealt += " Between that play and the next best, it is too close to call." * found.too_close
    return [*advice_words(found), shares_words(found) + dealt]


def how_to_play(books: list[Playbook], rules: Rules) -> list[str]:
    """A sentence for each of the distinct playbooks, or one where that serves for all."""
    plays = {book.seat: _play_words(book, rules) for book in books}
    if rules.symmetric or ((rules.in_turns or rules.players > 2) and len(set(plays.values())) == 1):
        return [sentence(plays[books[0].seat])]
    return [sentence(f"{seat} player: {play}") for seat, play in plays.items()]


def _play_words(book: Playbook, rules: Rules) -> str:
    if is_blind(book):
        return rule_words(book.rule, rules)
    if rules.in_turns:
        (_, words), *others = sight_rules(book, rules)
        return "go by the total that they show, as the chart says" if others else words
    cases = dict(sight_rules(book, rules))
    # A bust is often seen and settles the hand, so no summary may pass over it.
    after_bust = cases.pop(BUST.text(), None)
    they = "they" if rules.players == 2 else "all before you"
    clauses = [f"if {they} bust, {after_bust}"] if after_bust else []
    if len(clauses) + len(cases) <= _MOST_IN_A_SENTENCE:
        return "; ".join(clauses + [f"if you see {seen}, {words}" for seen, words in cases.items()])
    ((usual, count),) = Counter(cases.values()).most_common(1)
    # Most totals are ones that no good player stops on, so a count of them would mislead.
    if count > len(cases) / 2 and not any(row.seen.total for row in book.rule):
        rest = f"as a rule, {usual}; the chart has the rest"
    else:
        rest = "go by what you see, as the optimal chart says"
    return "; otherwise, ".join([*clauses, rest])
