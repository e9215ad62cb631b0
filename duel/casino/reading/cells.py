"""The cells of a strategy chart as people write them: columns, headings, hands and codes."""

import re
from functools import lru_cache
from typing import NamedTuple

from duel.casino.charts import CODES, ROWS
from duel.casino.rules import Rules
from duel.core.errors import DuelError, quoted
from duel.reading.cells import like_a_date, plain, without_decimals

AS_TOTAL = "N"  # a pair that is not split plays as its total
SPLITS = ("P", "RP")

MANY = 5  # of a row's cells: with so many columns it is a header, and with so many codes a hand

_NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_CARDS = {
    **{word: value for value, word in enumerate(_NUMBER_WORDS, 2)},
    "deuce": 2,
    **{str(value): value for value in range(2, 11)},
    **dict.fromkeys(("t", "j", "q", "k", "face", "jack", "queen", "king"), 10),
    **dict.fromkeys(("a", "ace", "1", "one", "11", "eleven"), 11),
}
_ACTION_WORDS = {
    "h": "hit draw",
    "s": "st stand stay stick",
    "d": "dd db dbl double doubledown",
    "p": "sp spl split",
    "r": "su sr sur surr surrender",
}
_LETTERS = {word: key for key, words in _ACTION_WORDS.items() for word in (key, *words.split())}
_ALIASES = {
    "D": "dh",
    "DS": "dbs dbls dds",
    "P": "y yes true",
    "R": "rh uh suh srh surh",
    "RS": "us sus srs surs",
    "RP": "rsp usp sup srp surp",
    AS_TOTAL: "n no false nosplit dontsplit donotsplit",
}
_CODES = {
    **{code.lower(): code for code in CODES},
    **{alias: code for code, aliases in _ALIASES.items() for alias in aliases.split()},
}
_WITHOUT_DAS = {"ph": "H", "pd": "D", "ps": "S", "yn": AS_TOTAL}  # with it, they split
_WHOLE_ACTION = re.compile("(double ?down|double|hit|stand|split|surrender)")
_IF_DAS = re.compile(r"(?:only ?)?if ?(?:das|doubl(?:e|ing) after (?:a )?split(?:ting)?)(?: is)?")
_CODE_FILLER = re.compile(
    r"\b(?:or|else|otherwise|then|if ?(?:not|you can|cant|cannot)?"
    r"|(?:if)?(?:allowed|possible|permitted|offered|available)(?:else|otherwise)?)\b"
)
_SECTION_WORD = re.compile("hard|soft|surrender|pair|split")
_HEADING = re.compile(
    rf"(?:{_SECTION_WORD.pattern}|ting|total|hand|player|your|basic|strategy|chart|table|sheet"
    r"|sum|value|action|decision|matrix|late|early|s|[\W_])*"
)
_KINDS = {
    **dict.fromkeys(("hard", "hd", "h"), "hard"),
    **dict.fromkeys(("soft", "sft", "sf", "s"), "soft"),
    **dict.fromkeys(("pairs", "pair", "split", "pr", "p"), "pair"),
}
# A short word may run on into cards, as in pT or sA7, but not into another word.
_KIND = re.compile(
    rf"(hard|soft|pairs?|(?:{'|'.join(_KINDS)})(?=[atjqk]{{0,2}}(?![a-z])))"
    r"(?:[ _](?:totals?|of))?[ :._(-]*(.+?)\)?"
)
_KIND_LAST = re.compile(rf"((?:[^a-z]|[atjqk])*[0-9+atjqk])[ _(-]*({'|'.join(_KINDS)})\)?")
_TWICE = re.compile(r"([0-9]+|[atjqk]) ?[x×] ?2")
_EMPHASIS = re.compile(r"(\*{1,3})([^*\s][^*]*)\1")
_CARD = f"({'|'.join(card for card in _CARDS if not card.startswith('1'))}|10)"
_TWO_CARDS = re.compile(rf"[(\[]?{_CARD} ?[-,/+&.;|_:]? ?{_CARD}[)\]]?")
_HARD_CARDS = re.compile(r"[,/+&;|]|^[tjqk][2-9]$|^[2-9][tjqk]$")
_OVER = re.compile(
    r"(?:hard |soft |[hs])?(?:2[2-9]|3[0-2])(?: ?\+| or more| ?- ?[0-9]+)?|> ?21|bust(?:ed)?"
    r"|bj|black ?jack|natural"
)
_THROUGH = re.compile(r" ?(?:-|~|\.\.+|to|through) ?")
_OPEN_ENDS = {  # how far the range goes from the hand named, downwards and upwards
    r"(?:≤|<=|=<|~|up to) ?(.+)|(.+?) ?(?:-|(?:or|and|&) (?:less|lower|under|below|fewer))": (
        -21,
        0,
    ),
    r"(?:≥|>=|=>) ?(.+)|(.+?) ?(?:\+|~|(?:or|and|&) (?:more|higher|over|above|up))": (0, 21),
    r"(?:<|under|below|less than) ?(.+)": (-21, -1),
    r"(?:>|over|above|more than) ?(.+)": (1, 21),
}
_LONGEST = 60  # of a cell that means anything


class WrittenCell(NamedTuple):
    line: int
    column: str  # as `column_names` has it
    text: str


class ChartLine(NamedTuple):
    """The actions for one hand, or one range of hands, as a file gives them."""

    source: str  # the file, and perhaps its sheet
    line: int
    label: str
    section: str
    cells: list[WrittenCell]


def tidy(cell: str) -> str:
    """Plain, without Markdown's emphasis or a spreadsheet's decimals."""
    text = plain(cell)
    return without_decimals(_EMPHASIS.sub(r"\2", text).strip() if "*" in text else text)


def column_name(text: str, rules: Rules) -> str | None:
    """What the dealer shows, as `column_names` has it."""
    return _column_name(text, rules.exposed) if len(text) <= _LONGEST else None


@lru_cache(1024)
def _column_name(text: str, exposed: bool) -> str | None:
    text = re.sub(r"^(?:(?:dealer(?:'?s)?|up|card|shows|vs?\.?|d(?=[0-9at_]))[ _:]*)+", "", text)
    if exposed:
        hand = _hand(text, "hard")
        return "{} {}".format(*hand) if hand and hand[0] != "pair" else None
    values = {_card(card) for card in re.split(r" ?[-/,(] ?", text.removesuffix(")"))}
    value = values.pop() if len(values) == 1 else None
    return None if value is None else _card_name(value)


def section_name(text: str) -> str | None:
    """The section that this text is a heading of: hard, soft, pair or surrender."""
    text = re.sub(r"\(.*\)", "", text[: 2 * _LONGEST])
    if not _HEADING.fullmatch(text):
        return None
    named = {word.replace("split", "pair") for word in _SECTION_WORD.findall(text)}
    return named.pop() if len(named) == 1 else None


def code_of(text: str, rules: Rules) -> str | None:
    """One of CODES, or AS_TOTAL, or "surrender" where the cell does not say what else to do."""
    key = _code_key(text) if len(text) <= 2 * _LONGEST else ""
    if key in _WITHOUT_DAS:
        return "P" if rules.das else _WITHOUT_DAS[key]
    return "surrender" if key == "surrender" else _CODES.get(key)


@lru_cache(1024)
def _code_key(text: str) -> str:
    """Shorten an action and its fallback to their letters: "double, or else stand" is "ds"."""
    text, needs_das = _IF_DAS.subn(" ", re.sub(r"[_/,;().>|-]", " ", text.replace("'", "")))
    text = _WHOLE_ACTION.sub(lambda word: f" {word[0].replace(' ', '')} ", text)
    words = _CODE_FILLER.sub(" ", text).split()
    if not all(word in _LETTERS for word in words):
        return "".join(words)
    letters = "".join(dict.fromkeys(_LETTERS[word] for word in words))
    if needs_das and letters == "p":
        return "yn"
    return "surrender" if letters == "r" and words != ["r"] else letters


def is_card(text: str) -> bool:
    return text in _CARDS


def stated_kind(label: str) -> str | None:
    """The section that a label such as "soft 13" opens, for the bare numbers under it."""
    found = _KIND.fullmatch(_kind_first(label))
    return _KINDS[found[1]] if found else None


def without_kind(label: str) -> str:
    """Return "13" for "soft 13", "s13" or "13s"."""
    found = _KIND.fullmatch(_kind_first(label))
    return found[2] if found else label


def kind_named(cell: str) -> str | None:
    """The section that a cell in a column of kinds names, by a word or by a letter."""
    return _KINDS.get(cell) or section_name(cell)


def rows_named(label: str, section: str) -> list[str] | None:
    """The rows of ROWS that a label stands for (none for hard 3), or None if it cannot be read."""
    if len(label) > _LONGEST:
        return None
    if kind := stated_kind(label):
        section, label = kind, without_kind(label)
    span = _span(label, section)
    if span is None or (kind and span[0] != kind):
        return None
    kind, low, high = span
    names = (f"{kind} {_card_name(n) if kind == 'pair' else n}" for n in range(low, high + 1))
    return [name for name in names if name in ROWS]


def is_over(label: str, texts: list[str], rules: Rules) -> bool:
    """Whether a row is for hands that have no choice left, such as busts."""
    if len(set(texts)) != 1:
        return False
    code = code_of(texts[0], rules)
    if label == "22":  # this may be two 2s
        return code in ("S", None)
    on_21 = rows_named(label, "hard") in (["hard 21"], ["soft 21"])
    return bool(_OVER.fullmatch(label)) or (on_21 and texts[0] in ("bj", "blackjack", "-", "win"))


def names_cards(label: str) -> bool:
    """Whether a label gives two cards, such as 10,6, and not a total."""
    return bool(_TWO_CARDS.fullmatch(without_kind(label)))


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


def _kind_first(label: str) -> str:
    if twice := _TWICE.fullmatch(label):
        return f"pair {twice[1]}"
    found = _KIND_LAST.fullmatch(label)
    plural = label.endswith("s") and _card(label)  # 8s is a pair, and 18s is soft
    return f"{found[2]} {found[1]}" if found and not plural else label


def _card(text: str) -> int | None:
    """The value of a card, also in the plural: 8s, 8's, sixes."""
    return _CARDS.get(text) or _CARDS.get(re.sub("(?:'|(?<=x)e)?s$", "", text))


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
        section, text = kind, without_kind(text)
    if cards := _TWO_CARDS.fullmatch(text):
        low, high = sorted(_CARDS[card] for card in cards.groups())
        if low == high:
            return "pair", low
        if high == 11:
            return "soft", 11 + low
        # 5-8 may be a range, and 23 a bust.
        return ("hard", low + high) if _HARD_CARDS.search(text) else None
    if (card := _card(text)) and (section == "pair" or text not in _CARDS):
        return "pair", card
    if section != "pair" and re.fullmatch("[01]?[0-9]|2[01]", text):
        return section, int(text)
    return None
