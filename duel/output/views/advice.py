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
    rules_in_brief,
    seat_words,
    share_words,
)

_ROUNDING = 1e-12
_MOST_HIDDEN = 6

# These are patterns so that a report, which has only figures to look up, can fill them in too.
WORDS = {
    "forced": "Stand: the rules allow no more cards. Your edge is {edge}.",
    "close": "Too close to call: {action} came out ahead by {gain} of the stake.",
    "better": "{Action}: it is better by {gain} of the stake.",
    "level": "{Action}: both are as good.",
    "solved": "{Action}: it is close, and the solution plays so.",
    "bust": "The chance that the next card busts is {chance}.",
    "whyMix": "Against optimal play the two earn the same. But if you always chose one, an "
    "opponent who noticed could change their play and gain from it.",
}


@describe.register
def _describe(advice: Advice, on_page: bool = False) -> Blocks:
    headline, position = Headline(verdict(advice)), position_words(advice)
    edges = [] if advice.hit is None else [edges_table(advice)]
    why_mix = WORDS["whyMix"] * bool(advice.mix)
    notes = Notes(
        why_mix, bust_words(advice), hidden_words(advice), moves_words(advice), *advice.notes
    )
    if on_page:  # it shows the rules, and on a phone the answer must be next to the cards
        return [headline, *edges, notes, Paragraph(f"{position}.")]
    return [headline, Paragraph(f"{position}."), *edges, notes, Notes(rules_in_brief(advice.rules))]


def position_words(advice: Advice) -> str:
    rules, held = advice.rules, _held_words(advice)
    known = f", having seen {advice.seen}" if advice.seen else ""
    if advice.scores:
        known = f", with {advice.scores[0]} banked to their {advice.scores[1]}"
    if _is_watched(advice):
        known = f", who shows {card_names(advice.theirs, rules.soft_cards) or 'no card'}"
    return f"Holding {held}{seat_words(rules, advice.seat)}, against {advice.opponent}{known}"


def _is_watched(advice: Advice) -> bool:
    """Return whether the advice goes by the other player's cards or moves."""
    return bool(advice.theirs or advice.hidden or advice.moves)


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


def verdict(advice: Advice, stand: str = "stand") -> str:
    """Return what to do, and why. `stand` is the word for that choice."""
    if advice.hit is None:
        return WORDS["forced"].format(edge=figure(advice.stand, advice.stand_stderr, signed=True))
    if advice.mix:
        return mix_words(advice.stand_chance or 0, stand)
    lead, action = advice.advantage, stand if advice.action == "stand" else "hit"
    case = "better" if lead > _ROUNDING else "level" if lead > -_ROUNDING else "solved"
    return WORDS["close" if advice.too_close else case].format(
        action=action, Action=action.capitalize(), gain=figure(abs(lead), advice.stderr)
    )


def mix_words(stand_chance: float, stand: str = "stand") -> str:
    rarer, usual = ("hit", stand) if stand_chance >= 0.5 else (stand, "hit")
    often = how_often(max(min(stand_chance, 1 - stand_chance), 0.01))
    return f"Mix at random: {rarer} in {often}, and otherwise {usual}."


def bust_words(advice: Advice) -> str:
    if advice.bust is None:
        return ""
    return WORDS["bust"].format(chance=figure(advice.bust, advice.bust_stderr))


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
    if not _is_watched(advice):
        return ""
    told = ", ".join(
        f"{'you' if seat == advice.seat else 'they'} {'stood' if move == 'stand' else 'hit'}"
        for seat, move in zip(advice.movers, advice.moves, strict=True)
    )
    taken = f"the moves so far to be: {told}" if told else "it that nobody has moved yet"
    return note(f"This takes {taken}.", "If not, give " + setting("moves") + ".")
