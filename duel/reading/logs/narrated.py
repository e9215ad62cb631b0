"""Lines that tell of one move, such as "Player hits: 4H" or "Ann stands on 17"."""

import re

from duel.game.deck import as_points
from duel.reading.logs.cells import card_count, is_total, split_total, without_hidden
from duel.reading.logs.steps import MOVES, Step

_MOVES = "|".join(w for move in MOVES if move for w in MOVES[move].split("|") if len(w) > 2)
_TAKES = (
    r"gets|got|receive[sd]|takes|took|picks up|drawn|dealt|rolls|rolled|reveals|flips"
    r"|(?:new|next) card"
)
_HOLDS = r"has|have|shows|showing|starts with|up ?card"
_TOLD = re.compile(
    rf"(?P<who>.*?)(?:['’]s)?[\s:,>-]*\b(?:(?:choose?s?|chose|decide[sd])(?: to)?:? |"
    rf"(?:action|decision|move|choice): |(?:is|was|are|were|has|have|card) )?"
    rf"(?:(?P<move>{_MOVES})|(?P<takes>{_TAKES})|(?P<holds>{_HOLDS})|(?P<total>total|score))\b"
    r"(?P<rest>.*)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    rf"^(?:[\s:,.!>=→-]|(?:and|then|with|on|at|down|draws?|drew|the|card|another|{_TAKES})\b"
    r"|an? (?=[0-9]|[a-z]{3}|[ajqk]\b|[ajqk][shdc]\b))*",
    re.IGNORECASE,
)
_WHOLE_HAND = re.compile(
    r"(?:\b(?:and|now|new|current|your|their)\s+)*\b(?:has|have|hand|cards)\b(?: is| now)*:?"
    r"|(?:->|=>|→)(?=\W*\w+\W+[0-9AJQKT])",
    re.IGNORECASE,
)
MENTIONS_A_MOVE = re.compile(rf"\b(?:{_MOVES})\b", re.IGNORECASE)


def told_step(line: int, text: str) -> Step | None:
    """Return the step that a line tells of, with the text before its verb as the player."""
    told = _TOLD.match(text)
    if told is None:
        return None
    move, rest = (told["move"] or "").lower(), _FILLER.sub("", told["rest"]).rstrip(".! ")
    step = Step(line, told["who"], action=move)
    if told["total"]:
        tally = told["total"].lower() == "score" and not told["who"]  # of games won, perhaps
        return step._replace(total=rest) if is_total(rest) and not tally else None
    if move and not re.fullmatch(MOVES["hit"], move):
        if _size(split_total(rest)[0]) > 1:
            return step._replace(cards=rest)
        number = re.match(r"\W*(?:(?:a )?total(?: of)?\W*)?([0-9]+(?:\.5|½)?)\b", rest)
        return step._replace(total=number[1] if number else "")
    drew, *whole = _WHOLE_HAND.split(rest, maxsplit=1)
    cards, total = split_total(whole[0] if whole else drew)
    cards = without_hidden(re.sub(r"\b(?:and|now|new)\W*$", "", cards, flags=re.I).strip(" .,("))
    total = total if is_total(total) else "bust" * ("bust" in total.lower())
    size = _size(cards)
    if not size:
        return step._replace(total=total) if move and not cards else None
    points = as_points(cards) or 0
    if told["holds"] and (points > 11 or (points > 1 and points % 1 and size == 1)):
        return step._replace(total=cards)
    if whole or size > 1 or told["holds"]:
        return step._replace(cards=cards, total=total)
    return step._replace(drew=cards, total=total)


def _size(text: str) -> int:
    """How many cards the text names. A word such as "as" or "ah" names none."""
    return 0 if len(text) == 2 and text.islower() and not text[0].isdigit() else card_count(text)
