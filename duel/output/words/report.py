"""What the report says in sentences."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from duel.game.rules import Rules
from duel.output.words.answers import equilibrium_answer, value_words
from duel.output.words.common import deck_words, plural, sentence
from duel.output.words.playbook import distinct_playbooks, is_blind, rule_words, sight_rules

if TYPE_CHECKING:
    from duel.analyses.report import Report
    from duel.solver.charting import Playbook

_MOST_IN_A_SENTENCE = 3
_SHOWN = {
    "bust": "whether they bust",
    "count": "how many cards they took",
    "total": "their total",
    "cards": "their cards",
}
_WINNERS = {
    "draw": "it is a draw",
    "first": "the first player wins",
    "second": "the second player wins",
    "closer": "the smaller total wins",
}


def report_answer(result: Report) -> list[str]:
    """A sentence on how to play each seat, and a last one on what that earns."""
    if not result.solved:
        return equilibrium_answer(result.equilibrium) if result.equilibrium else []
    lines = []
    for book in distinct_playbooks(result.solved.playbooks, result.rules):
        lead = "" if result.rules.symmetric else f"{book.seat} player: "
        lines.append(sentence(lead + _play_words(book, result.rules)))
    return [*lines, value_words(result.solved.value)]


def _play_words(book: Playbook, rules: Rules) -> str:
    if is_blind(book):
        return rule_words(book.rule)
    cases = sight_rules(book, rules)
    if len(cases) <= _MOST_IN_A_SENTENCE:
        return "; ".join(f"if you see {seen}, {words}" for seen, words in cases)
    ((usual, count),) = Counter(words for _, words in cases).most_common(1)
    # Most totals are ones that no good player stops on, so a count of them would mislead.
    if count > len(cases) / 2 and not any(row.seen.total for row in book.rule):
        return f"after most things that you may see, {usual}; the chart has the rest"
    return "go by what you see, as the optimal chart says"


def game_words(rules: Rules) -> list[str]:
    """The rules, for a reader who has never met them."""
    decks = "" if rules.infinite else plural(int(rules.decks), "deck")
    source = (
        "Every card is put back after it is drawn, as with dice."
        if rules.infinite
        else f"They share {decks}, shuffled for every hand."
        if rules.shared
        else f"Each has {decks} of their own, shuffled for every hand."
    )
    shown = " and ".join(_SHOWN[sight] for sight in rules.second_sees)
    lines = [
        f"Two players start with {plural(rules.start_cards, 'card')} each, and draw until they "
        f"stand or go past {rules.target:,}, which is a bust. The higher unbusted total wins.",
        f"{source} A deck holds {deck_words(rules.cards)}.",
        rules.soft_cards
        and f"An ace counts {1 + rules.ace_bonus} if that does not bust the hand, which is then "
        "soft; otherwise it counts 1.",
        f"Once the first player has finished, the second sees {shown}."
        if shown
        else "Neither sees anything of the other's hand.",
        f"On equal totals, {_WINNERS[rules.tie]}. If both bust, {_WINNERS[rules.both_bust]}.",
        rules.max_cards and f"A player with {plural(rules.max_cards, 'card')} must stand.",
        rules.charlie and f"{rules.charlie} cards without a bust end the hand and beat any total.",
        rules.natural
        and f"{rules.target} on the deal beats everything else, and wins {rules.natural:g} times "
        "the stake.",
    ]
    return [line for line in lines if isinstance(line, str)]
