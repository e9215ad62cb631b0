"""What a column of a log holds, and whose it is, from the words of its header."""

import re
from functools import lru_cache
from typing import NamedTuple

from duel.reading.cells import plain
from duel.reading.tables.sheet import column_key

HOUSE = ("dealer", "house", "bank", "banker", "croupier")
SHOWS_ONE_CARD = (*HOUSE, "computer", "cpu")

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh".split()  # noqa: SIM905
_OWNERS = "|".join((*HOUSE, "player|opponent|opp|computer|cpu|bot|ai|agent|user|human|my|your?"))
_OWNER = re.compile(rf"\b(?:(?:player|p) (?:[0-9]|one|two|a|b)|(?:{_OWNERS})s?)\b|^.+?(?='s )")
_FILLER = re.compile(r"'s?|\b(?:of|the|in order|at end|end|ending|current|best|taken|str|list)\b")
_START = "(?:initial|init|start|starting|opening|original|firsttwo|first2)"
_TOTAL = "(?:total|score|sum|value|val|points|pts)s?"
_HAND = "(?:cards|hands?)"
# Each role, and the words for it without their spaces. Earlier entries are preferred.
_ROLES = [
    ("name", "players?|playername"),
    ("name", "name|who|person|user|username|nick|nickname|actor"),
    ("name", "(?:player|user)(?:id|no|number)"),
    ("name", "opponent"),
    ("seat", "seat"),
    ("seen", "seen|sees|sight"),
    ("cards", f"(?:final|last){_HAND}|{_HAND}(?:final|after(?:action)?)"),
    ("cards", "cards(?:dealt|held)?|rolls|dice"),
    ("cards", f"hands?(?:cards)?|{_HAND}before(?:action)?"),
    ("cards", "final"),
    ("start", f"{_START}{_HAND}|{_HAND}{_START}|dealt{_HAND}?"),
    ("card", "(?:card|c|roll|die)([0-9]+)"),
    ("hit", "(?:hit|draw)(?:card)?([0-9]+)"),
    ("drew", "cards?(?:drawn|received)|(?:drawn|new|next|hit|extra|additional|received)cards?"),
    ("drew", "drew|got|drawn|draws?|hits|card|carddealt|dealtcard|roll|rank"),
    ("total", f"final(?:hand|cards?)?{_TOTAL}|(?:hand)?{_TOTAL}(?:final|after)|handfinal{_TOTAL}"),
    ("total", f"(?:hand|cards?)?totals?|sum(?:of)?cards|total(?:hand)?{_TOTAL}"),
    ("total", f"scores?|(?:hand|cards?){_TOTAL}|{_TOTAL}hand"),
    ("total", "sum"),
    ("total", "points|pts"),
    ("total", f"{_TOTAL}(?:before)?"),
    (
        "action",
        "(?:last|final|first|chosen)?(?:action|decision|move|choice)s?|act"
        "|(?:did|is)?hit(?:orsta(?:nd|y))?",
    ),
    ("round", "(?:round|game|hand|episode|deal|match|trial|shoe)(?:id|no|num|number|index|idx)?"),
    ("outcome", "result|outcome|status|(?:is|did)?bust(?:ed)?"),
    ("foul", "(?:is|did|was)?(?:doubled?(?:down)?|split|surrender(?:ed)?)"),
    ("upcard", "up|(?:up|faceup|visible|shown|showing|hole|open)card|showing|shows"),
]
_PATTERNS = [(role, re.compile(words)) for role, words in _ROLES]
_LONGEST_HEADER = 60
# In the paths of nested JSON: state.player_hand, players.1.cards.
_WRAPPERS = re.compile(r"^(?:(?:game_?)?(?:state|data|payload|result|details?|info)\.)+", re.I)
_SEATED = re.compile(r"^(?:players|seats)\.", re.IGNORECASE)


class Column(NamedTuple):
    role: str
    rank: int  # lower is preferred; for a column of one card, its place in the hand
    owner: str = ""
    guessed: bool = False  # the owner is an unknown word, which may be no name at all


@lru_cache(4096)
def column_named(header: str) -> Column | None:
    """Return the meaning of a header: "Dealer's final score" is a total, and the dealer's."""
    if len(header) > _LONGEST_HEADER or re.search(r"%|:\s*\S", header):
        return None
    header = _SEATED.sub("player ", _WRAPPERS.sub("", header))
    text = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    text = re.sub(rf"^({_OWNERS})(?=[a-z]{{3}})", r"\1 ", text)
    text = re.sub(r"([0-9])(?:st|nd|rd|th)\W*card", r"card \1", text)
    text = " ".join(re.findall(r"[0-9]+|(?:[^\W\d_]|')+", text))
    for place, ordinal in enumerate(_ORDINALS, start=1):
        text = re.sub(rf"\b{ordinal} ?card\b", f"card {place}", text)
    if column := _column(column_key(header)) or _column(text):
        return column
    if text in HOUSE:
        return Column("cards", len(_ROLES), text)
    if owner := _OWNER.search(text):
        name = re.sub(rf"^({_OWNERS})s$", r"\1", owner[0]).replace("p ", "p")
        return _column(text.replace(owner[0], "", 1), name)
    first, _, rest = text.partition(" ")
    column = _column(rest, first)
    return column._replace(guessed=True) if column and column.role in ("cards", "total") else None


def _column(words: str, owner: str = "") -> Column | None:
    key = column_key(_FILLER.sub("", words))
    for rank, (role, pattern) in enumerate(_PATTERNS):
        if found := pattern.fullmatch(key):
            return Column(role, int(found[1]) if pattern.groups else rank, owner)
    return None


def role_named(header: str) -> str | None:
    """Return the role by which a header row is found."""
    column = column_named(header)
    return column and column.role
