"""Hands among the lines of a pasted chat."""

import re
from collections.abc import Iterable, Iterator

from duel.errors import DuelError, quoted
from duel.game.cards import ranks
from duel.reading.logs.cells import Entry, Memo, Reject, is_total, split_total, tidied

_MARKUP = re.compile(r"[*`~\u200b\u200e\u200f\ufe0e\ufe0f\ufeff]+|\|\||(?<!\w)_+|_+(?!\w)")
_CUSTOM_EMOJI = re.compile(r"<a?:(\w+):[0-9]+>")
_DECORATION = re.compile(
    r":(?!(?:spade|heart|diamond|club)s?(?:_suit)?:)[a-z_]{3,}:"
    r"|[\U0001f300-\U0001faff✅✨❌❗⭐]"
)
_DATE = r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|today at|yesterday at"
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:\s?[ap]\.?m\b\.?|z\b|\+[0-9:]{4,5})?"
_STAMP = re.compile(
    rf"[\[(]?(?:(?:{_DATE})[,\st]*)?{_TIME}[\])]?|^\W*(?:{_DATE})\]?", re.IGNORECASE
)
_LEAD = re.compile(r"^(?:[\s>|•@,:–—-]|[0-9]+[.)]\s)+")
_SPEAKER_ENDS = re.compile(r":\s|>\s|\]\s|\s[-–—|]\s")
_OWNED = re.compile(r"(?:['’]s|(?<=s)['’]) (?:final )?(?:hand|cards)\s*(?::|is\b|was\b)", re.I)
_LABELLED = re.compile(r"\b(my |your )?(?:final )?(?:hand|cards)\s*:", re.IGNORECASE)
_RANK = r"(?:[0-9]{1,2}|[ajqkt])"
_SUIT = r"(?:[♠♥♦♣♤♡♢♧❤]|:(?:spade|heart|diamond|club)s?:)"
_CARD = rf"(?:{_RANK} ?{_SUIT}|{_SUIT} ?{_RANK}|[🂡-🃞])"
_LIKE_A_HAND = re.compile(
    rf"{_CARD}\W*{_CARD}|\btotall?ing [0-9]|['’]s hand\W+[0-9]", re.IGNORECASE
)
_STARTS_WITH_CARDS = re.compile(rf"\W*{_RANK}[shdc]?[ ,;+-]+{_RANK}[shdc]?\b", re.IGNORECASE)
# Most lines of a long chat have this form, which is quick to cut up.
_USUAL = re.compile(r"(.*?)'s hand:\** ((?:[0-9AJQKT]++[♠♥♦♣]?\ufe0f?(?:[ ,]++|$)){2,}+)(.*)")
_LONGEST_LINE = 5_000


def chat_entries(lines: Iterable[str], reject: Reject) -> Iterator[Entry]:
    """Yield each hand. Chatter is passed over; a hand that cannot be read goes to `reject`."""
    names, endings = Memo(_last_name), Memo(lambda text: split_total(_unmarked(text)))
    formal = False
    for number, line in enumerate(lines, start=1):
        usual = _USUAL.match(line)
        if usual and not (ending := endings[usual[3]])[0]:
            formal = True
            yield number, names[usual[1].rpartition(": ")[2]], usual[2], ending[1], "", ""
            continue
        try:
            hand = _hand_in(line[:_LONGEST_LINE], formal)
            formal = formal or bool(hand and _OWNED.search(_unmarked(line)))
        except DuelError as error:
            reject(number, error)
            continue
        if hand:
            before, cards, total = hand
            yield number, names[before.rpartition(": ")[2]], cards, total, "", ""


def _hand_in(line: str, formal: bool) -> tuple[str, str, str] | None:
    """Return the text up to the end of the player's name, the cards and the total.

    Once a chat has `formal` lines, "Ann's hand: 10 7", a bare "Ann: 3-2" may be only talk.
    """
    text = _unmarked(line)
    if owned := _OWNED.search(text):
        cards, total = _cards_and_total(text[owned.end() :])
        if owned[0].endswith(":") or _are_cards(cards):
            return text[: owned.start()], cards, total
    text = _STAMP.sub(" ", text)
    if labelled := _LABELLED.search(text):
        before, rest = text[: labelled.start()].rstrip(" :,"), text[labelled.end() :]
        if (labelled[1] or "").lower() == "your ":
            before = "You"
    else:
        before, colon, rest = text.partition(": ")
        if not colon:
            before, rest = "", text
    cards, total = _cards_and_total(rest)
    readable = _are_cards(cards)
    if readable and (labelled or (before and not formal)):
        return before, cards, total
    if readable or _LIKE_A_HAND.search(text) or (before and _STARTS_WITH_CARDS.match(rest)):
        raise DuelError(
            f"{quoted(line.strip())} looks like a hand, but cannot be read. Write it like "
            '"Ann\'s hand: 10 7", or remove it.'
        )
    return None


def _unmarked(text: str) -> str:
    text = _MARKUP.sub("", _CUSTOM_EMOJI.sub(r" \1 ", text) if "<" in text else text)
    return tidied(_DECORATION.sub(" ", text))


def _cards_and_total(text: str) -> tuple[str, str]:
    text = text.strip().rstrip(".!")
    return ("", text) if is_total(text) else split_total(text)


def _are_cards(text: str) -> bool:
    """Return whether this is two or more cards, and no word such as "at" that spells them."""
    try:
        return len(ranks(text)) > 1 and not text.strip().isalpha()
    except DuelError:
        return False


def _last_name(before: str) -> str:
    """Return the player's name, without the time and the speaker, who may be a bot."""
    text = _STAMP.sub(" ", _unmarked(before)).strip()
    return _LEAD.sub("", _SPEAKER_ENDS.split(text)[-1]).strip("<> ")
