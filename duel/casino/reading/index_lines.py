"""One index as counters write it: "16 v 10: 0", "Insurance +3" or "T,T vs 5 split at +5"."""

import re
from typing import NamedTuple

from duel.casino.index_plays import INSURANCE, Index
from duel.casino.reading.cells import AS_TOTAL, code_of, column_name, names_cards, rows_named
from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.core.errors import DuelError, quoted
from duel.core.numbers import plain_number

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
    r"|dealer(?:'?s)?|up ?card|player|late|early|(?<=double )down)\b|[\"()→]|\s-\s"
)
_ACTION = r"(?:do ?n[o']?t split|no split|[a-z]+)"
_OTHERWISE = re.compile(
    rf"\b(?:(?:or )?else|otherwise|instead of|rather than|normally|usually):? ({_ACTION})"
)
_CHANGE = re.compile(rf"\b({_ACTION}) ?(?:->|=>|→| to ) ?({_ACTION})\b")
_NUMBERING = re.compile(r"^(?:\d+[.)]|[(#]\d+[.):]?|[-•*]) ")
_DIGITS = r"(\d+(?:[.,]\d+)?)"
_BEFORE_COUNT = r"([:=,;|@<>≤≥]|\b(?:at|from|below|above|under|over|tc)) ?"
_BRACKETED = re.compile(rf"\( ?{_DIGITS} ?\)")
TRAILING_MINUS = re.compile(rf"(?<![-+\w.])(?!0+-){_DIGITS}-$")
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


def parse_index(
    text: str, rules: Rules, section: str = "", new: str = "", usual: str = "", exact: bool = False
) -> Written:
    """Return the index in a line of plain text, under a heading such as "soft" or "surrender".

    A table gives the `new` play and the `usual` one apart. If `exact`, they are taken as they are.
    """
    unreadable = DuelError(f"Cannot read {quoted(text)} as an index. {_EXAMPLE}")
    if len(text) > LONGEST_LINE:
        raise unreadable
    rest = _CHANGE.sub(lambda both: _in_order(both, rules), _with_sign(_NUMBERING.sub("", text)))
    rest = rest.replace("->", " ")
    replaced = {_play(word, rules) for word in (*_OTHERWISE.findall(rest), usual) if word}
    rest, below = _BELOW.subn(" ", _OTHERWISE.sub(" ", rest))
    rest, above = _ABOVE.subn(" ", rest)
    rest, insures = re.subn(r"\b(?:insurance|insure|ins)\b", " ", _FILLER.sub(" ", rest))
    words = {word: code for word in _PLAY.findall(rest) if (code := _code(word, rules))}
    rest = _PLAY.sub(lambda word: " " if word[0] in words else word[0], rest)
    rest = re.sub(rf"^{_GAP}+|(?:{_GAP}|\.)+$", "", " ".join(rest.split()))
    plays = {*words.values(), *([_play(new, rules)] if new else [])}
    if (above and below) or len(plays) > 1 or len(replaced) > 1:
        shown = quoted(f"{text} {new}".strip())
        raise DuelError(f"{shown} gives two plays or two directions. {_EXAMPLE}")
    play, otherwise = next(iter(plays), None), next(iter(replaced), None)
    if play and play == otherwise:
        raise DuelError(f"The usual play and the new one are both {play}, so nothing changes.")
    upwards = bool(above) if above or below else None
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
        if exact and play and otherwise and upwards is not None:
            other = otherwise
        else:
            play, other, upwards = _decision(hand, dealer, play, otherwise, upwards, section)
    if {play, other} & {"P", "RP", AS_TOTAL} and not hand.startswith("pair"):
        raise DuelError(f'Only a pair splits, and this is {hand}. Write a pair like "T,T".')
    index = Index(
        hand=hand,
        dealer=dealer,
        true_count=_count(found["count"]),
        above=upwards,
        play=play,
        instead_of=other,
        pair_too=not exact and hand.startswith(("hard", "soft")),
    )
    return Written(index, assumed)


def direction_in(text: str) -> bool | None:
    """Return whether the text says "from a count up", or "below it"; None if it says neither."""
    above, below = bool(_ABOVE.search(text)), bool(_BELOW.search(text))
    return above if above != below else None


def without_direction(text: str) -> str:
    return re.sub(r"\b(?:at or|at|if|when|is)\b", "", _ABOVE.sub(" ", _BELOW.sub(" ", text)))


def _with_sign(text: str) -> str:
    """Return the line with "-1" for a count written "- 1", or as accountants do: (1) or 1-."""
    text = re.sub(rf"{_BEFORE_COUNT}- {_DIGITS}", r"\1 -\2", text)
    text = re.sub(rf"{_BEFORE_COUNT}{_BRACKETED.pattern}", r"\1 -\2", text)
    if (found := _BRACKETED.search(text)) and found[1].strip("0.,"):
        raise DuelError(f"Is {found[0]} negative? Write it as +{found[1]} or -{found[1]}.")
    if direction_in(signed := TRAILING_MINUS.sub(r"-\1", text)) is not None:
        return signed  # other words give the direction
    return text


def _in_order(both: re.Match[str], rules: Rules) -> str:
    """Return "stand, else hit" for "hit → stand"."""
    are_plays = _code(both[1], rules) and _code(both[2], rules)
    return f"{both[2]} else {both[1]}" if are_plays else both[0]


def _play(word: str, rules: Rules) -> str:
    if code := _code(word, rules):
        return code
    raise DuelError(f"Cannot read {quoted(word)} as a play.")


def _code(word: str, rules: Rules) -> str | None:
    code = code_of(word, rules)
    return "R" if code == "surrender" else code


def _count(text: str) -> float:
    count = plain_number(text.replace(" ", "").replace(",", "."))
    if count is None or abs(count) > MAX_COUNT:
        raise DuelError(f"An index is a count from -{MAX_COUNT} to {MAX_COUNT}: {quoted(text)}.")
    return count + 0.0  # no negative zero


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
    if play and otherwise and {play[0], otherwise[0]} in ({"D", "P"}, {"S", "R"}):
        if upwards is not None and (play, otherwise[0]) == ("S", "R"):
            return play, "RS" if kind == "hard" and int(label) > 16 else otherwise, upwards
        if upwards is not None and "R" not in special:
            return play, otherwise, upwards
        if play[0] != "R":
            raise DuelError('Either play may be the bolder. Say "from" or "below" the count.')
    if special:
        bold = "R" if "R" in special else special[0].replace(AS_TOTAL, "P")
    elif {play, otherwise} == {"S", "H"} and section != "surrender":
        bold = "S"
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
    if bold == "D" and play in ("S", "H"):
        low = play
    takes = upwards is not False if play is None else play[0] == bold
    upwards = takes if upwards is None else upwards
    return (high, low, upwards) if takes else (low, high, upwards)
