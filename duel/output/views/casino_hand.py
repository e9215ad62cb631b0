"""What each action is worth on one casino hand."""

from typing import Any

from duel.casino.analyses.hand import HandValues
from duel.game.cards import card_names
from duel.output.blocks import CHANCE, EDGE, Blocks, Figures, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe, figures
from duel.output.words.casino import table_words
from duel.output.words.common import percent

_ENDS = ("win", "push", "lose")
_EARLY = (
    "Early surrender is chosen before the dealer looks for blackjack, so the first column decides. "
    "The others are for when the peek has found none."
)


@describe.register
def describe_hand(result: HandValues) -> Blocks:
    total = f"{'soft' if result.soft else 'hard'} {result.total}"
    if result.total == 21 and len(result.cards) == 2:
        total = "blackjack"
    held = f"{card_names(result.cards)} ({total})" if result.cards else total
    peeked = result.rules.peek and result.dealer in ((1,), (10,)) and not result.before_peek
    yield Headline(f"{result.best.capitalize()}: {_reason(result)}.")
    yield Paragraph(
        f"Holding {held} against {card_names(result.dealer)}"
        f"{', once the peek has found no blackjack' * peeked}."
    )
    columns = {
        name.replace("_", " "): [
            "" if x is None else format(x, ".2%" if name in _ENDS else "+.2%") for x in cells
        ]
        for name, cells in _columns(result).items()
    }
    rows = list(zip(result.compared, *columns.values(), strict=True))
    yield Table(["", *columns], rows, key=_EARLY * bool(result.before_peek))
    yield Notes(_two_card_words(result), _insurance_words(result), *result.notes)
    yield Notes(table_words(result.rules))


def _columns(result: HandValues) -> dict[str, list[Any]]:
    """Return the figures of the actions that are compared. Each column is on one footing."""
    actions = result.compared
    ends = {end: [getattr(result.chances.get(a), end, None) for a in actions] for end in _ENDS}
    if not result.before_peek:
        return {"edge": list(actions.values()), **ends}
    after = [None if action == "surrender" else result.ev[action] for action in actions]
    return {"before_peek": list(actions.values()), "edge": after, **ends}


def _reason(result: HandValues) -> str:
    second, lead = result.next_best, result.lead
    if second is None:
        return "there is no other choice"
    if lead < 0:
        return (
            f"so say the indices, which go by your total; by the figures here, {second} is "
            f"{percent(-lead)} of the bet better"
        )
    if lead == 0:
        return f"it is just as good to {second}"
    return f"it beats the next best, {second}, by {percent(lead)} of the bet"


def _two_card_words(result: HandValues) -> str:
    if not result.two_cards_only:
        return ""
    return (
        "These figures are for any number of cards. With two, you could also "
        f"{' or '.join(result.two_cards_only)}, but that does worse than either."
    )


def _insurance_words(result: HandValues) -> str:
    if result.insurance is None:
        return ""
    advice = "Take" if result.insurance_pays else "Decline"
    return f"{advice} insurance: its edge is {percent(result.insurance, True)} of its own stake."


@figures.register
def _figures(result: HandValues) -> Figures:
    held = card_names(result.cards) or f"{'soft' if result.soft else 'hard'} {result.total}"
    caption = f"{held} against {card_names(result.dealer)}. {table_words(result.rules)}"
    forms = dict.fromkeys(_ENDS, CHANCE) | {"edge": EDGE, "before_peek": EDGE}
    return Figures.of_columns({"action": result.compared, **_columns(result)}, caption, **forms)
