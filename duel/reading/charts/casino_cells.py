"""The cells of a strategy chart as people write them: columns, headings, hands and codes."""

import re

from duel.casino.charts import CODES, ROWS
from duel.casino.rules import Rules
from duel.errors import DuelError, quoted
from duel.reading.cells import like_a_date, plain, without_decimals

AS_TOTAL = "N"  # a pair that is not split plays as its total
SPLITS = ("P", "RP")

_CARDS = {
    **{str(value): value for value in range(2, 11)},
    **dict.fromkeys(("t", "j", "q", "k", "ten", "jack", "queen", "king"), 10),
    **dict.fromkeys(("a", "ace", "1", "11"), 11),
}
_ALIASES = {
    "H": "hit",
    "S": "st stand stay stick",
    "D": "dh dd db dbl double doubledown doublehit",
    "DS": "dbs dbls doublestand",
    "P": "sp spl split y yes",
    "R": "rh uh suh srh surh surrenderhit",
    "RS": "us sus srs surs surrenderstand",
    "RP": "rsp usp sup srp surp surrendersplit",
    AS_TOTAL: "n no nosplit dontsplit donotsplit",
    "surrender": "su sr sur surr surrender",
}
_CODES = {
    **{code.lower(): code for code in CODES},
    **{alias: code for code, aliases in _ALIASES.items() for alias in aliases.split()},
}
_WITHOUT_DAS = {"ph": "H", "pd": "D", "ps": "S", "yn": AS_TOTAL}  # with it, they split
_CODE_FILLER = re.compile(r"\b(?:or|else|otherwise|if (?:allowed|possible))\b|[\s/,()'*.-]")
_SECTIONS = {
    **dict.fromkeys(("hard", "soft", "surrender")),
    **dict.fromkeys(("pair", "pairs", "split", "splits", "splitting"), "pair"),
}
_HEADING_FILLER = re.compile(
    r"\(.*\)|\b(?:totals?|hands?|players?|your|strategy|chart|table|late|early|s)\b|[\W_]"
)
_KIND = re.compile(r"(hard|soft|pairs?|[hsp](?![a-z]))(?: totals?| of)?[ :_]*(.+)")
_CARD = r"(10|[2-9atjqk]|ace)"
_TWO_CARDS = re.compile(rf"{_CARD} ?[-,/+&.;]? ?{_CARD}")
_THROUGH = re.compile(r" ?(?:-|\.\.+|to|through) ?")
_OPEN_ENDS = {  # how far the range goes from the hand named, downwards and upwards
    r"(?:≤|<=|=<|up to) ?(.+)|(.+?) ?(?:-|(?:or|and|&) (?:less|lower|under|below|fewer))": (-21, 0),
    r"(?:≥|>=|=>) ?(.+)|(.+?) ?(?:\+|(?:or|and|&) (?:more|higher|over|above|up))": (0, 21),
    r"(?:<|under|below|less than) ?(.+)": (-21, -1),
    r"(?:>|over|above|more than) ?(.+)": (1, 21),
}
_LONGEST = 60  # of a cell that means anything


def tidy(cell: str) -> str:
    """Plain, without Markdown's emphasis or a spreadsheet's decimals."""
    return without_decimals(plain(cell).strip("* "))


def column_name(text: str, rules: Rules) -> str | None:
    """What the dealer shows, as `column_names` has it."""
    text = re.sub(r"^(?:dealer|upcard|vs?\.?)[ _]*", "", text)
    if rules.exposed:
        hand = _hand(text, "hard")
        return "{} {}".format(*hand) if hand and hand[0] != "pair" else None
    values = {_CARDS.get(card) for card in re.split(r" ?[-/,] ?", text)}
    value = values.pop() if len(values) == 1 else None
    return None if value is None else _card_name(value)


def section_name(text: str) -> str | None:
    """The section that this text is a heading of: hard, soft, pair or surrender."""
    words = _HEADING_FILLER.sub(" ", text[: 2 * _LONGEST]).split()
    if not set(words).issubset(_SECTIONS):
        return None
    named = {_SECTIONS[word] or word for word in words}
    return named.pop() if len(named) == 1 else None


def code_of(text: str, rules: Rules) -> str | None:
    """One of CODES, or AS_TOTAL, or "surrender" where the cell does not say what else to do."""
    key = _CODE_FILLER.sub("", text)
    if key in _WITHOUT_DAS:
        return "P" if rules.das else _WITHOUT_DAS[key]
    return None if key != text and key in ("sp", "sr") else _CODES.get(key)  # S/P is two actions


def is_card(text: str) -> bool:
    return text in _CARDS


def stated_kind(label: str) -> str | None:
    """The section that a label such as "soft 13" opens, for the bare numbers under it."""
    found = _KIND.fullmatch(label)
    return {"h": "hard", "s": "soft", "p": "pair"}[found[1][0]] if found else None


def rows_named(label: str, section: str) -> list[str]:
    """The rows of ROWS that a label stands for; none if it cannot be read."""
    if len(label) > _LONGEST:
        return []
    if kind := stated_kind(label):
        section, label = kind, _KIND.sub(r"\2", label)
    span = _span(label, section)
    if span is None or (kind and span[0] != kind):
        return []
    kind, low, high = span
    names = (f"{kind} {_card_name(n) if kind == 'pair' else n}" for n in range(low, high + 1))
    return [name for name in names if name in ROWS]


def unreadable_hand(label: str) -> DuelError:
    if not label:
        return DuelError("This row has actions, but names no hand.")
    if like_a_date(label):
        return DuelError(
            f"The hand {quoted(label)} looks like a date, which a spreadsheet may have made of a "
            'label such as 5-8. Write it like "hard 5-8" or "pair 8".'
        )
    return DuelError(
        f'Cannot read {quoted(label)} as a hand. Write it like "hard 16", "soft 18" or "pair 8".'
    )


def _card_name(value: int) -> str:
    return "A" if value == 11 else str(value)


def _span(label: str, section: str) -> tuple[str, int, int] | None:
    if hand := _hand(label, section):
        return *hand, hand[1]
    for pattern, (down, up) in _OPEN_ENDS.items():
        found = re.fullmatch(pattern, label)
        if found and (hand := _hand(found[found.lastindex or 1], section)):
            return hand[0], hand[1] + down, hand[1] + up
    for mark in _THROUGH.finditer(label):
        one, other = _hand(label[: mark.start()], section), _hand(label[mark.end() :], section)
        # Downwards, 10-6 is more likely two cards than a range.
        if one and other and one[0] == other[0] and (one <= other or other[1] > 10):
            return one[0], min(one[1], other[1]), max(one[1], other[1])
    return None


def _hand(text: str, section: str) -> tuple[str, int] | None:
    """The kind of one hand, and its total or its paired card."""
    if kind := stated_kind(text):
        section, text = kind, _KIND.sub(r"\2", text)
    if cards := _TWO_CARDS.fullmatch(text):
        low, high = sorted(_CARDS[card] for card in cards.groups())
        if low == high:
            return "pair", low
        return ("soft", 11 + low) if high == 11 else None
    card = text.removesuffix("s").removesuffix("'")
    if card in _CARDS and (section == "pair" or text.endswith("'s") or text == "aces"):
        return "pair", _CARDS[card]
    if section != "pair" and re.fullmatch("[0-9]|1[0-9]|2[01]", text):
        return section, int(text)
    return None
