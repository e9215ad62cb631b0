"""One index as counters write it: "16 v 10: 0", "Insurance +3" or "T,T vs 5 split at +5"."""

import re
from typing import NamedTuple

from duel.basics.numbers import plain_number
from duel.casino.index_plays import INSURANCE, Index
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.errors import DuelError, quoted
from duel.reading.charts.casino_cells import AS_TOTAL, code_of, column_name, names_cards, rows_named

LONGEST_LINE = 300
MAX_COUNT = 1_000

VERSUS = r"(?:(?<![a-z])|(?<=[atjqks]))(?:versus|against|vs?)\.?(?=[tjqka]?(?![a-z]))"
_GAP = r"[\s,;:|=@]"
_EXAMPLE = 'Write it like "16 v 10: 0", "T,T v 5 split at +5" or "insurance +3".'
_BELOW = re.compile(
    r"\b(?:(?:or|and) )?(?:below|under|less|lower)(?: than)?\b|<=?|=<|≤|(?<=\d)-(?![\w.])"
)
_ABOVE = re.compile(
    r"\b(?:(?:or|and) )?(?:above|over|more|higher|greater|up(?! ?card)|from|at least)(?: than)?\b"
    r"|>=?|=>|≥|(?<=\d)\+(?![\w.])"
)
_FILLER = re.compile(
    r"\b(?:at or|at|if|when|is|an?(?= (?:tc|true))|of|the|on|take|buy|tc|true|count|index"
    r"|dealer(?:'?s)?|up ?card|player|late|early|down)\b|[\"()*→]|->|\s-\s"
)
_OTHERWISE = re.compile(r"\b(?:(?:or )?else|otherwise|instead of) ([a-z]+)")
_PLAY = re.compile(
    r"\b(?:(?:do ?n[o']?t|no) split|[a-z]{2,}|[dhnpr](?![ ]?\d+ ?v)|(?<![\d'])s(?![ ]?\d+ ?v))\b"
)
_COUNT = r"(?P<count>[-+]? ?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?)"
_DEALER = r"(?P<dealer>(?:(?:hard|soft) )?\w+)"
_FORMS = [  # without the word "v", a comma can only separate
    re.compile(rf"(?P<hand>.+?){_GAP}*{VERSUS}{_GAP}*{_DEALER}(?:{_GAP}+|(?=[-+])){_COUNT}"),
    re.compile(rf"(?P<hand>.+?){_GAP}+{_DEALER}{_GAP}+{_COUNT.replace('[.,]', '[.]')}"),
]


class Written(NamedTuple):
    decision: Index
    play_assumed: bool


def parse_index(text: str, rules: Rules, section: str = "", instead_of: str = "") -> Written:
    """Return the index in a line of plain text, under a heading such as "soft" or "surrender"."""
    unreadable = DuelError(f"Cannot read {quoted(text)} as an index. {_EXAMPLE}")
    if len(text) > LONGEST_LINE:
        raise unreadable
    rest = re.sub(r"^(?:\d+[.)]|[-•]) ", "", text).replace("->", " ")
    otherwise = _OTHERWISE.search(rest)
    rest, below = _BELOW.subn(" ", _OTHERWISE.sub(" ", rest))
    rest, above = _ABOVE.subn(" ", rest)
    rest, insures = re.subn(r"\b(?:insurance|insure|ins)\b", " ", _FILLER.sub(" ", rest))
    plays = {word: code for word in _PLAY.findall(rest) if (code := _code(word, rules))}
    rest = _PLAY.sub(lambda word: " " if word[0] in plays else word[0], rest)
    rest = re.sub(rf"^{_GAP}+|(?:{_GAP}|\.)+$", "", " ".join(rest.split()))
    if (above and below) or len(set(plays.values())) > 1:
        raise DuelError(f"{quoted(text)} gives two plays or two directions. {_EXAMPLE}")
    play, upwards = next(iter(plays.values()), None), bool(above) if above or below else None
    if insures:
        found = re.fullmatch(rf"(?:(?:{VERSUS})?{_GAP}*(?:a|ace)?{_GAP}+)?{_COUNT}", rest)
        if rules.exposed:
            raise DuelError("Double Exposure has no insurance.")
        if not found or play:
            raise unreadable
        hand, dealer, play, other = INSURANCE, "A", "insure", "decline"
        assumed, upwards = False, upwards is not False
    else:
        if not (found := _FORMS[0 if re.search(VERSUS, rest) else 1].fullmatch(rest)):
            raise unreadable
        hand, dealer = _hand(found["hand"], section), _dealer(found["dealer"], rules)
        assumed = play is None and section != "surrender"
        if instead_of:
            other = _code(instead_of, rules) or ""
            if not play or other in ("", play) or upwards is None:
                raise DuelError('"Instead of" needs two different plays, and "from" or "below".')
        else:
            named = otherwise and _code(otherwise[1], rules)
            play, other, upwards = _decision(hand, dealer, play, named, upwards, section)
    if {play, other} & {"P", "RP", AS_TOTAL} and not hand.startswith("pair"):
        raise DuelError(f'Only a pair splits, and this is {hand}. Write a pair like "T,T".')
    index = Index(
        hand=hand,
        dealer=dealer,
        true_count=_count(found["count"]),
        above=upwards,
        play=play,
        instead_of=other,
        pair_too=not instead_of and hand.startswith(("hard", "soft")),
    )
    return Written(index, assumed)


def _code(word: str, rules: Rules) -> str | None:
    code = code_of(word, rules)
    return "R" if code == "surrender" else code


def _count(text: str) -> float:
    count = plain_number(text.replace(" ", "").replace(",", "."))
    if count is None or abs(count) > MAX_COUNT:
        raise DuelError(f"An index is a count from -{MAX_COUNT} to {MAX_COUNT}: {quoted(text)}.")
    return count


def _dealer(text: str, rules: Rules) -> str:
    if (name := column_name(text, rules)) and name in column_names(rules):
        return name
    raise DuelError(f"Cannot read {quoted(text)} as what the dealer shows.")


def _hand(text: str, section: str) -> str:
    label = re.sub(r"(?<=\w)[;|](?=\w)", ",", text.strip(" ,;:|"))
    kind = section if section in ("soft", "pair") else "hard"
    rows = rows_named(label, kind) or rows_named(label, "hard")
    if not rows or len(rows) > 1 or rows[0].endswith(" 21"):
        raise DuelError(
            f'Cannot read {quoted(label)} as one hand with a choice. Write it like "16", '
            '"soft 18" or "8,8".'
        )
    if rows[0].startswith("hard") and names_cards(label):
        raise DuelError(f'An index goes by the total, so write {quoted(label)} as "{rows[0]}".')
    return rows[0]


def _decision(
    hand: str,
    dealer: str,
    play: str | None,
    otherwise: str | None,
    upwards: bool | None,
    section: str,
) -> tuple[str, str, bool]:
    """Return the play, the one that it replaces, and whether it holds from the count up.

    By custom an index is the count from which to stand, double, split or surrender.
    """
    kind, label = hand.split()
    strong = dealer in ("9", "10", "A")
    stands = kind == "soft" and int(label) >= 18
    special = [code[0] for code in (play, otherwise) if code and code not in ("S", "H")]
    if special:
        bold = special[0].replace(AS_TOTAL, "P")
    elif section == "surrender":
        bold = "R"
    elif kind == "pair":
        by_total = label == "7" and play == "S" and strong
        bold = "S" if by_total else "D" if label == "5" else "P"
    elif kind == "soft":
        bold = "S" if stands and strong else "D"
    else:
        bold = "S" if int(label) >= 12 else "D"
    if (hand, bold) == ("pair 8", "P") and strong and (play is None or upwards is None):
        raise DuelError(
            f"8,8 v {dealer} is split at low counts, unlike other pairs. Give the play and its "
            'direction, like "split below +8" or "surrender from +1".'
        )
    high, low = {
        "S": ("S", "H"),
        "D": ("DS", "S") if stands else ("D", "H"),
        "P": ("P", AS_TOTAL),
        "R": ("RP", "P") if hand == "pair 8" else ("R", "H"),
    }[bold]
    takes = upwards is not False if play is None else play[0] == bold
    upwards = takes if upwards is None else upwards
    return (high, low, upwards) if takes else (low, high, upwards)
