"""The grammar of one line of a chat or of a program's output.

Times, stakes and the like are taken out. Each word that is left gets a letter for its kind, so that
"Ann hits: 4H" has the shape "WD:C". A clause is read only if its whole shape matches `_CLAUSE`.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from duel.core.errors import DuelError
from duel.reading.logs.cells import Memo, card_count, tidied, without_objects
from duel.reading.logs.steps import ASKED, BARE, FINAL, MOVES, TOLD, Step

# Besides these: C is a card, N a number, Q a total in brackets, ? a card that is face down,
# c a card that may be a word (ah, two, Jack), Z a garbled card (1O), P is 's, and W any other word.
_KINDS = {
    "H": "hand|cards|has|have|holding|starts|contains",
    "U": "shows?|showing|upcard",
    "G": "gets?|got|receive[sd]?|takes?|took|picks|picked|pulls?|pulled|drawn|dealt|rolls?|rolled"
    "|reveals?|revealed|flips?|flipped|card",
    "D": MOVES["hit"],
    "S": MOVES["stand"],
    "X": "|".join(MOVES[move] for move in ("double", "split", "surrender")),
    "B": MOVES["bust"],
    "J": "blackjack|natural|bj",
    "T": "total(?:l?ing|l?ed|s)?|score[sd]?|sum|value[sd]?|points|pts|worth",
    "R": "wins?|won|winner|loses?|lost|loss|push(?:es|ed)?|tie[sd]?|result|outcome",
    "F": "final",
    "Y": "your?|you'(?:ve|re)",
    "M": "i|my|i'(?:ve|m)",
    "o": "with|on|at",
    "t": "to|for|making|makes|giving|reaching",
    "z": "(?:spade|heart|diamond|club)s?|[♠♥♦♣♤♡♢♧❤]",
    "a": "an?",
    "-": "[-–—|]",
    ",": "[,;]|vs|versus",
    ".": "[.!?]+",
    ":": ":",
    "=": "=>?|-+>|→",
    "f": "the|and|then|of|is|are|was|were|been|now|new|next|current|initial|starting|opening|up"
    "|down|another|again|his|her|their|he|she|they|it|that|soft|hard|choose?s?|chose|decide[sd]"
    "|action|decision|move|choice|went|goes|gone|just|still|me|in",
}
_KIND = re.compile("|".join(f"({words})" for words in _KINDS.values()))
_NUMBER = r"(?:[0-9]+\.[0-9]+|\.5|[0-9]*½|[0-9]+)(?![\w½])"
_RANK = rf"(?:{_NUMBER}|(?:10|[2-9ajqkt])[shdc]?\b|ace|king|queen|jack)"
_SUIT = "[♠♥♦♣♤♡♢♧❤]"
_NAME_LIKE_A_WORD = (
    r"\w+(?='s\b)|@\w+|^(?:me|i|he|she|they|an)(?=:)|(?-i:^[A-Z]\.(?= ?[A-Z][a-z])"
    r"|(?:^|(?<=[:-] ))(?:(?:Jack|King|Queen|Ace|Drew)(?= (?:[a-z]+s|hand|is|drew|got)\b)"
    r"|(?:Jack|King|Queen|Ace|[AJQKT]{1,2})(?=:)"
    r"|Drew(?=: (?:b|1[2-9]|[23][0-9]|\S+ [0-9AJQK]))))"
)
# Before "'s hand", or a colon and a hand, a name may be anything that does not start with cards.
_ANY_NAME = re.compile(
    rf"(?:[^:0-9]+(?:: | - ))??(?!{_RANK}{_SUIT}?[ ,]+{_RANK})"
    r"(?P<name>(?:(?!\w\w\w\. | - )[^:,!|]){1,40}?)"
    rf"(?:(?P<owns>'s (?:hand|cards)\b)|(?=: (?:{_RANK}|bust)(?![^:]*'s hand)))",
    re.IGNORECASE,
)
_SOMEONE = "Someone_"  # stands for such a name while the rest of its line is parsed
_TOKEN = re.compile(
    rf"(?P<Q>[(\[](?:soft |hard )?{_NUMBER}(?: ?(?:/|or) ?[0-9]+)?[)\]]"
    rf"|(?-i:(?<=[:a-z] )){_NUMBER}(?= ?[(\[]'?{_RANK}{_SUIT}?'?[ ,+]))"
    r"|(?P<hidden>(?<![\w?!])\?+|\bxx?\b|🂠|\b(?:card )?(?:hidden|face.down)(?: card)?\b)"
    r"|(?P<U>\b(?:first|up|face.?up|visible) card\b)|(?P<f>\bhole(?= card))"
    rf"|(?P<H>\bholds(?=:? {_RANK}))|(?P<P>(?<=[\w.)])'s\b|(?<=s)'(?= ))"
    rf"|(?P<W>{_NAME_LIKE_A_WORD}|(?<=\w)\?)"
    rf"|{_NUMBER}|\w+(?:(?:#|'(?!s\b))\w+)*|{_SUIT}|[🂡-🂮🂱-🂾🃁-🃎🃑-🃞]"
    r"|=>?|-+>|→|[:,;|]|(?<= )[-–—](?= )"
    r"|[.!]+(?= |$)|(?P<Z>\ufffd|(?<= )-(?=[0-9]))",
    re.IGNORECASE,
)
_VALUE = "CcNz?"
_NAME = "W[WJ]{0,3}?[NCc]??"
_CLAUSE = re.compile(
    # Whoever speaks, then whose hand it is, then only words of the grammar.
    r"(?P<lead>(?:(?:(?<=W)N|[^CNQXZ])*?[:.=-])??)[,z]*+"
    rf"(?:(?P<name>{_NAME})P?+,?+(?![{_VALUE}Q]))?(?P<who>[YM]?)"
    rf"(?P<said>(?:[{_VALUE}Q](?!:)|[HUGDSXBJTRFot,:=-])*)"
)
_NEXT_CLAUSE = re.compile(
    rf"\.|[,-](?=Y|{_NAME}P?[:=HUGDSXBJTRF])|(?<=[CcNzQ?])(?=WN?(?:P[HT]|H|:|=[CN],?[CN]))"
)
_PLAYED = re.compile(rf"[:=HUGT-].*[{_VALUE}Q]|[DSXB]")
_PHRASE = re.compile(rf"[{_VALUE}](?:[,-]*[{_VALUE}])*|.")

_MARKUP = re.compile(r"[*`~\u200b\u200e\u200f\ufe0e\ufe0f\ufeff]+|\|\||(?<!\w)_+|_+(?!\w)")
_EMOJI = re.compile(
    r"<a?:(\w+):[0-9]+>|:((?:spade|heart|diamond|club)s?)(?:_suit)?:|(?<!\w):[a-z_]{3,}:(?!\w)"
    r"|(?<= )[:;]-?[()DP/](?!\S)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ch|il|ust|ber)|[ey])?"
_DATE = (
    r"^[0-9]{1,2}[/.][0-9]{1,2}[/.][0-9]{2}(?=:? [a-z][a-z])|"
    r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}"
    rf"|\b(?:[0-9]{{1,2}} {_MONTH}(?![a-z:'])|{_MONTH} +[0-9]{{1,2}}\b(?!'))(?:,? [0-9]{{4}})?"
)
_STAMP = re.compile(
    rf"[\[(]?(?:(?:{_DATE}|[0-9]+[-/.][0-9]+[-/.][0-9]+|today at|yesterday at)[,\st]*)?"
    r"(?<![0-9])[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?"
    rf"(?:\s?[ap]\.?m\b\.?|z\b|\+[0-9:]{{4,5}})?[\])]?|{_DATE}|\[?(?-i:\b(?:INFO|DEBUG)\b)\]?",
    re.IGNORECASE,
)
_LEAD = re.compile(
    rf"^(?:[\s>|•,:=–—-]|##+|#[0-9]+[.:)]?\s(?=[^:0-9]+[0-9]?:)|[0-9]+[.)]\s|{_SUIT} (?=\w\w\w))+"
)
_SPEAKER = re.compile(r"^[<\[][@+%]?((?!(?:card )?hidden)[^\W\d][\w#.-]+(?: \w+)?)[>\]]:?")
_ROUND = re.compile(
    r"(?:\b(round|game|episode|trial)|(?<![\w'] )\b(hand|deal)) ?(?:#|no\.?|number|=|(?<!hand):)? ?"
    rf"([0-9]+)(?: ?(?:/|of) ?[0-9]+)?(?![\w.]\w|\w|{_SUIT}|[ ,]+{_RANK})"
    r"|\b(?:new|next) (?:round|game|deal|hand(?=\W*$))\b",
    re.IGNORECASE,
)
_AMOUNT = r"[-+]?[$€£]?[-+]?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_NOT_PLAY = re.compile(
    rf"(?:(?:wins?|won|loses?|lost|push|tie)\W+|\bbeats? [^0-9.]+)\(?[0-9]+ ?(?:to"
    rf"|vs\.?|-|against|over) ?[0-9]+\)?"
    r"|\b(?:bets?|betting|wagers?|wagered|stakes?|balance|chips|coins|credits|money|cash|funds|pot"
    r"|bankroll|stack|payout|pays|paid|profit|net|winnings|reward|wins?|won|loses?|lost|losses"
    r"|ties|pushes|streak|(?:running |true )?count|decks?|shoe|seed|session|table|version"
    r"|(?:hands|games|rounds)(?: played| won| lost)?(?=:)|average(?: \w+)?|^busts(?=:)|blackjacks"
    r"|players|(?:cards )?(?:left|remaining)(?: cards)?|bank(?=\W+[0-9]{3}))"
    rf"(?:[ :=#(]|\b(?:is|of|now|at|are|total|stand)\b)*{_AMOUNT}"
    rf"(?![0-9]|{_SUIT}|[ ,]+{_RANK}|[shdc]\b)"
    r"(?: ?[$€£%]| (?:chips|coins|credits|dollars))?"
    rf"|(?:\bbet[ :]+)?(?:[-+]?[$€£] ?{_AMOUNT}|(?<![\w.]){_AMOUNT} ?(?:[$€£%]|[ap]m\b|(?:more"
    r"|min(?:ute)?s?|sec(?:ond)?s?|hours?|days?|games|hands|rounds|decks?|players|times|chips"
    r"|coins|credits|dollars|bucks|cards)\b))|(?<= )\(?\+[0-9]+\)?$"
    r"|\b(?:welcome to|blackjack pays|pays [0-9]+ to|dealer must|dealer.* all 17s?)\b[^.!]*"
    r"|https?://\S+|\bwinner(?::| is) [a-z][a-z].*"
    r"|\b(?:outcome|result): (?!bust)[a-z]+$|(?<=[-,(]) ?(?:\w+.card )?charlie\W*$"
    r"|(?<!\S)[!/$](?!hit|sta[ny]|double|split|surrender)[a-z].*",
    re.IGNORECASE,
)
# A question with its choices. Only the answer after it is play.
_PROMPT = re.compile(
    r"(?<![^.!?:,0-9])[^.!?:,0-9]{0,60}"
    r"(?:\(?\bh\)?it\b[^.!?0-9]{0,30}?(?:\bor\b|[/,])[^.!?0-9]{0,30}?\bs[)\]]?t(?:and|ay|ick)"
    r"|\[h\]it\b|(?:another card|\bhit)(?=\?| \(y|, type))(?:[^0-9]{0,80}[?:>)\]]|[^0-9:?]{0,80}$)"
    r" ?(?:(y|yes|h|hit)|(n|no|s|stand|stay|stick)|(d|double)|(p|split))?\W*$",
    re.IGNORECASE,
)
_ANSWERS = ("", "hit", "stand", "double", "split")
_TOTAL_LAST = re.compile(r"\b([0-9]+) (?:total|points|pts)\b(?![:=]| [0-9]| of| is)", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\[(\w\w?|\?+)\]")


class Clause(NamedTuple):
    shape: str
    words: list[str]  # one for each letter of the shape
    name: str = ""  # whose hand it tells of, if it says
    spoken: bool = False  # the name may be only that of a speaker, as in "Bot: total 17"
    said: str = ""  # the shape after the name
    steps: tuple[Step, ...] = ()  # none if it does not fit the grammar


class Line(NamedTuple):
    clauses: list[Clause]
    round: str | None = None  # its marker's number, or "" for "New round"
    answer: str = ""  # the move that was typed at a prompt


def unmarked(line: str) -> str:
    """Return a line without its markup, its time, and whatever leads into it."""
    text = _EMOJI.sub(lambda found: f" {found[1] or found[2] or ''} ", tidied(line))
    with suppress(DuelError):  # an object that is no card stays, and fits no clause
        text = without_objects(text)
    text = _STAMP.sub(" ", _MARKUP.sub("", text.replace("’", "'")))
    return _SPEAKER.sub(r"\1:", _LEAD.sub("", " ".join(text.split())))


def is_marker(text: str) -> bool:
    """Whether the text is no more than "Round 2" or the like."""
    return bool(_ROUND.fullmatch(text.strip(" -=*:")))


def parsed(text: str) -> Line:
    """Return what an unmarked line says."""
    name = ""
    if (found := _ANY_NAME.match(text)) and (found["owns"] or _is_a_name(found["name"])):
        name = re.sub(r"^[\W_]+(?<![\[(])|[^\w).\]]+$", "", found["name"])
        text = f"{text[: found.start('name')]}{_SOMEONE}{text[found.end('name') :]}"
    marker, answer = _ROUND.search(text), ""
    number = marker and " ".join(filter(None, marker.groups())).lower()
    text = _NOT_PLAY.sub(" ", _ROUND.sub(" ", text) if marker else text)
    if prompt := _PROMPT.search(text):
        text, answer = text[: prompt.start()], _ANSWERS[prompt.lastindex or 0]
    if len(_IN_BRACKETS.findall(text)) > 1:  # each card has its own, so none marks a total
        text = _IN_BRACKETS.sub(r" \1 ", text)
    text = _TOTAL_LAST.sub(r"total \1", text.strip())
    shape, tokens = _tokens(text)
    clauses, start = [], 0
    for gap in _NEXT_CLAUSE.finditer(shape):
        if _PLAYED.search(shape, start, gap.start()):
            clauses.append(_clause(shape[start : gap.start()], tokens[start : gap.start()]))
            start = gap.end()
    if rest := shape[start:].rstrip("."):
        clauses.append(_clause(rest, tokens[start : start + len(rest)]))
    return Line([_named(clause, name) for clause in clauses] if name else clauses, number, answer)


def _is_a_name(text: str) -> bool:
    """Whether the text before a colon is no label, such as "Ann hits", "Bet" or "Round 2"."""
    label = _ROUND.search(text) or _NOT_PLAY.search(f"{text}: 1") or _PROMPT.search(f"{text}:")
    verb = re.search(r"'s\b| (?:[a-z]|[0-9]+[A-Za-z])", text)  # as in "Ann risks it"
    return not (label or verb or re.search("[HUGDSXBTRFYM=]", _tokens(text)[0] or "H"))


def _named(clause: Clause, name: str) -> Clause:
    words = [name if word == _SOMEONE else word for word in clause.words]
    return clause._replace(words=words, name=clause.name.replace(_SOMEONE, name))


def _kind_of(word: str) -> str:
    if re.fullmatch(_NUMBER, word):
        return "N"
    cards = card_count(word) and not re.fullmatch("[0-9]+th", word)
    if cards and (word.isupper() or not word.isalpha() or word.lower() in ("ace", "king", "queen")):
        return "C"
    listed = _KIND.fullmatch(word.lower())
    kind = list(_KINDS)[(listed.lastindex or 0) - 1] if listed else "W"
    if cards and re.fullmatch("[ajqk]{2}", word):
        return "c"
    if kind in "DSX" and len(word) < 3:  # the short forms of a table's moves
        kind = "W"
    if kind == "W" and cards == 1 and not re.fullmatch("[shdc].", word.lower()):
        return "c"
    return "Z" if kind == "W" and re.fullmatch(r"[0-9](?!st|nd|rd|th)\w\w?", word) else kind


_kinds = Memo(_kind_of)


def _tokens(text: str) -> tuple[str, list[re.Match[str]]]:
    """Return the shape of the text and its words, without those that mean nothing."""
    tokens = list(_TOKEN.finditer(text))
    kinds = ["?" if t.lastgroup == "hidden" else t.lastgroup or _kinds[t[0]] for t in tokens]
    articles = False
    for at, token in enumerate(tokens):
        if token[0] in ("a", "A", "an", "An"):
            before, after = "".join(kinds[:at])[-2:], "".join(kinds[at + 1 : at + 4])
            following = text[token.end() :].lstrip()
            kinds[at] = _kind_of_a(token[0], before, after, following, articles)
            articles |= kinds[at] == "f"
    kept = [at for at, kind in enumerate(kinds) if kind != "f"]
    return "".join(kinds[at] for at in kept), [tokens[at] for at in kept]


def _kind_of_a(word: str, before: str, after: str, following: str, articles: bool) -> str:
    """Tell the ace in "Ann: a 7" from the article in "Ann draws a 7", by the kinds around it."""
    among_cards = re.search(r"[CcNz],?$", before) and not (articles and before[-1] == ",")
    if word == "A":
        starts_a_sentence = after[:1] == "W" and re.match(r"[a-z]{3,} \w", following)
        return "f" if starts_a_sentence and not among_cards else "C"
    if word != "a":
        return "f"
    if among_cards or following.startswith("and ") or not re.match("[A-Za-y]", after):
        return "c"
    if after[0] not in "CcNa" or (following[0] in "[(" and before[-1:] == "H"):
        return "f"
    if before[-1:] in ("", ":", "=", "-"):
        return "c"
    return "Z" if re.match(".,?[CcN]", after) else "f"  # "has a 7 9" may be either


def _clause(shape: str, tokens: list[re.Match[str]]) -> Clause:
    words, found = [token[0] for token in tokens], _CLAUSE.fullmatch(shape)
    if found is None:
        return Clause(shape, words)
    start, end = found.span("name")
    who, said = found["who"], found["said"]
    # "Ann: my hand" is the speaker's, and "Bot: Ann: your hand" is that of the one addressed.
    speakers = list(re.finditer("W[WN]*(?=[:-])", found["lead"]))
    if start < 0 and who and len(speakers) > (who == "Y"):
        start, end = speakers[-1].span()
    name = "You" if who else ""
    if start >= 0:
        name = tokens[0].string[tokens[start].start() : tokens[end - 1].end()].lstrip("@")
        name += ")" * (name.count("(") - name.count(")"))
    spoken = who == "M" or bool(name and not who and re.match("[:-]", said))
    if re.fullmatch("[:-]?c", said) and words[-1].islower():  # "Ann: k"
        return Clause(shape, words)
    steps = _steps(said, words[found.start("said") :], ASKED if spoken or not name else TOLD)
    return Clause(shape, words, name, spoken, said, tuple(steps))


def _steps(said: str, words: list[str], lone_move: str) -> list[Step]:
    """Return the steps of a clause. Cards and numbers take their meaning from the last verb."""
    steps: list[Step] = []
    verb, move, final = "", "", FINAL * ("F" in said)
    for phrase in _PHRASE.finditer(said):
        kind, at = phrase[0][0], phrase.start()
        held = zip(words[at:], phrase[0], strict=False)
        text = " ".join("?" if k == "?" and word[2:] else word for word, k in held if k not in ",-")
        text = text.strip("()[]")
        if kind in "DSX" or (kind in "HTBJ" and move not in ("", "stand")):
            steps += [Step(0, "", action=move, form=TOLD)] * bool(move)
            move = ""
        if kind in "DSX":
            move = "stand" if kind == "S" else text.lower()
        if kind in "HUGDSXTo" or (kind == "t" and said[at + 1 : at + 2] == "N"):
            verb = "T" if kind == "t" else "D" if verb + kind == "DG" else kind
        if kind not in f"{_VALUE}QBJ" or phrase[0].strip("z") == "":
            continue
        form = BARE if re.fullmatch(r"[:=-]+|H:", said[:at]) else TOLD
        if kind in "QBJ" or verb == "T" or (phrase[0] == "N" and verb not in ("D", "G", "X", "U")):
            total = (
                text.replace(" ", "/") if re.fullmatch("[0-9] [0-9]{2}|10 20|11 21", text) else text
            )
            step = Step(0, "", total=total, action=final, form=form)
        elif verb in ("D", "G", "X"):
            step, move = Step(0, "", drew=text, action=move, form=TOLD), ""
        else:
            step = Step(0, "", text, action=final, form=TOLD if verb else form)
        _append(steps, step)
        verb = verb if kind == "Q" else "H"
    if move == "stand" and steps and not steps[-1].drew and steps[-1].action in ("", FINAL):
        steps[-1] = steps[-1]._replace(action=move)
    elif move and move != "draw":  # "Draw!" is a result
        steps.append(Step(0, "", action=move, form=TOLD if steps else lone_move))
    return steps


def _append(steps: list[Step], step: Step) -> None:
    """Add a step, or join it to the last where both tell of one moment: "9 3 K, total 22, bust"."""
    last = steps[-1] if steps else None
    if last and step.total and not (last.total[:1].isdigit() and step.total[0].isdigit()):
        steps[-1] = last._replace(total=f"{last.total} {step.total}".strip())
    elif last and step.cards and last.total and not (last.cards or last.drew):
        steps[-1] = last._replace(cards=step.cards)
    else:
        steps.append(step)
