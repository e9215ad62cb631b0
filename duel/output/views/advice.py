"""Advice on one hand: hit or stand, and why. `Advice` is defined with the engines' interface."""

from itertools import groupby, islice

from duel.core.messages import note, setting
from duel.engines.advice import RARE, Advice
from duel.game.cards import card_names
from duel.output.blocks import Blocks, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe
from duel.output.words.common import (
    estimate,
    figure,
    how_often,
    rules_words,
    seat_words,
    share_words,
)

_ROUNDING = 1e-12
_MOST_HIDDEN = 6


@describe.register
def _describe(advice: Advice) -> Blocks:
    yield Paragraph(rules_words(advice.rules), position_words(advice))
    if advice.hit is not None:
        yield edges_table(advice)
    yield Headline(verdict(advice))
    yield Notes(bust_words(advice), hidden_words(advice), moves_words(advice), *advice.notes)


def position_words(advice: Advice) -> str:
    rules, held = advice.rules, _held_words(advice)
    known = f", having seen {advice.seen}" if advice.seen else ""
    if advice.stand_chance is not None:
        known = f", who shows {card_names(advice.theirs, rules.soft_cards) or 'no card'}"
    return f"Holding {held}{seat_words(rules, advice.seat)}, against {advice.opponent}{known}:"


def _held_words(advice: Advice) -> str:
    aces = advice.rules.soft_cards
    kind = ("soft " if advice.soft else "hard ") if aces else ""
    if advice.cards:
        return f"{card_names(advice.cards, aces)} ({kind}{advice.total})"
    return f"{kind or 'a total of '}{advice.total}"


def edges_table(advice: Advice) -> Table:
    """Return the edges of a hand that has a choice."""
    rows = [
        ["stand", estimate(advice.stand, advice.stand_stderr)],
        ["hit", estimate(advice.hit, advice.hit_stderr)],
    ]
    return Table(["", "edge"], rows)


def verdict(advice: Advice) -> str:
    """Return what to do, and why."""
    if advice.hit is None:
        edge = figure(advice.stand, advice.stand_stderr, signed=True)
        return f"Stand: the rules allow no more cards. Your edge is {edge}."
    action, gain = advice.action, figure(abs(advice.advantage), advice.stderr)
    if advice.mix:
        other, often = "hit" if action == "stand" else "stand", how_often(max(advice.mix, 0.01))
        return f"Mix at random: {other} in {often}, and otherwise {action}."
    if advice.too_close:
        return f"Too close to call: {action} came out ahead by {gain} of the stake."
    if advice.advantage > _ROUNDING:
        return f"{action.capitalize()}: it is better by {gain} of the stake."
    if advice.advantage > -_ROUNDING:
        return f"{action.capitalize()}: both are as good."
    return f"{action.capitalize()}: it is close, and the solution plays so."


def bust_words(advice: Advice) -> str:
    if advice.bust is None:
        return ""
    return f"The chance that the next card busts is {figure(advice.bust, advice.bust_stderr)}."


def hidden_words(advice: Advice) -> str:
    """Return a sentence on the other player's face-down cards, or "" if they have none."""
    if not advice.hidden:
        return ""
    parts, rest = [], 1.0
    likely = [each for each in advice.hidden if each.chance >= RARE] or advice.hidden[:1]
    for share, group in islice(groupby(likely, lambda e: share_words(e.chance)), _MOST_HIDDEN):
        alike = sorted(group, key=lambda each: each.cards)
        names = ", ".join(card_names(each.cards, advice.rules.soft_cards) for each in alike)
        parts.append(f"{names} ({share}{' each' * (len(alike) > 1)})")
        rest -= sum(each.chance for each in alike)
    if rest >= RARE:
        parts.append(f"something else ({share_words(rest)})")
    one = all(len(each.cards) == 1 for each in advice.hidden)
    return f"Their hole {'card' if one else 'cards'}, likeliest first: {'; '.join(parts)}."


def moves_words(advice: Advice) -> str:
    """Return the moves that advice in a game of turns rests on, so that a wrong guess is seen."""
    if advice.stand_chance is None:
        return ""
    told = ", ".join(
        f"{'you' if seat == advice.seat else 'they'} {'stood' if move == 'stand' else 'hit'}"
        for seat, move in zip(advice.movers, advice.moves, strict=True)
    )
    taken = f"the moves so far to be: {told}" if told else "it that nobody has moved yet"
    return note(f"This takes {taken}.", "If not, give " + setting("moves") + ".")
