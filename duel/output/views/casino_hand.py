"""What each action is worth on one casino hand."""

from duel.casino.analyses.hand import HandValues
from duel.game.cards import card_names
from duel.output.blocks import CHANCE, EDGE, Blocks, Figures, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe, document, figures
from duel.output.documents import Document, fields_of
from duel.output.words.casino import table_words
from duel.output.words.common import percent


@describe.register
def describe_hand(result: HandValues) -> Blocks:
    total = f"{'soft' if result.soft else 'hard'} {result.total}"
    if result.total == 21 and len(result.cards) == 2:
        total = "blackjack"
    held = f"{card_names(result.cards)} ({total})" if result.cards else total
    peeked = result.rules.peek and result.dealer in ((1,), (10,))
    yield Headline(f"{result.best.capitalize()}: {_reason(result)}.")
    yield Paragraph(
        f"Holding {held} against {card_names(result.dealer)}"
        f"{', once the peek has found no blackjack' * peeked}."
    )
    rows = []
    for action, gain in result.ev.items():
        chances = result.chances.get(action)
        ends = [f"{chance:.2%}" for chance in vars(chances).values()] if chances else [""] * 3
        rows.append([action, f"{gain:+.2%}", *ends])
    yield Table(["", "edge", "win", "push", "lose"], rows)
    yield Notes(_insurance_words(result), *result.notes)
    yield Notes(table_words(result.rules))


def _reason(result: HandValues) -> str:
    second, lead = result.next_best, result.lead
    if second is None:
        return "there is no other choice"
    if lead < 0 and result.true_count is not None:
        return (
            f"so say the indices, which go by your total; by the figures here, {second} is "
            f"{percent(-lead)} of the bet better"
        )
    if lead < 0 and result.best != "surrender" and not result.cards:
        return f"it does best over all these hands, and only those of two cards may {second}"
    if lead < 0:  # only early surrender is chosen on other figures than those shown
        return "it does best before the peek, while the dealer may still have blackjack"
    if lead == 0:
        return f"it is just as good to {second}"
    return f"it beats the next best, {second}, by {percent(lead)} of the bet"


def _insurance_words(result: HandValues) -> str:
    if result.insurance is None:
        return ""
    advice = "Take" if result.insurance_pays else "Decline"
    return f"{advice} insurance: its edge is {percent(result.insurance, True)} of its own stake."


@document.register
def hand_document(result: HandValues) -> Document:
    return fields_of(result, "figure_notes")


@figures.register
def _figures(result: HandValues) -> Figures:
    ends = ("win", "push", "lose")
    rows = [
        [action, gain, *(getattr(result.chances.get(action), end, None) for end in ends)]
        for action, gain in result.ev.items()
    ]
    held = card_names(result.cards) or f"{'soft' if result.soft else 'hard'} {result.total}"
    caption = f"{held} against {card_names(result.dealer)}. {table_words(result.rules)}"
    forms = dict.fromkeys(ends, CHANCE) | {"edge": EDGE}
    return Figures(["action", "edge", *ends], rows, forms, caption)
