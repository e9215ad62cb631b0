"""Hands and moves among the lines of a pasted chat or of a program's output."""

import re
from collections.abc import Iterable, Iterator

from duel.errors import DuelError, quoted
from duel.game.cards import suited_cards
from duel.game.rules import Rules
from duel.reading.logs.cells import Memo, card_count, is_total, split_total, tidied, without_hidden
from duel.reading.logs.columns import HOUSE
from duel.reading.logs.narrated import MENTIONS_A_MOVE, told_step
from duel.reading.logs.remarks import Remarks
from duel.reading.logs.steps import FINAL, Step, whole_step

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
_HAND = r"(?:(?:final|initial|starting|current|new) )?(?:hand|cards)"
_FINAL_HAND = re.compile(r"\bfinal (?:hand|cards)\b", re.IGNORECASE)
_HALF_AFTER_STAND = re.compile(r"(\b(?:on|at) [0-9]+),5\b")
_OWNED = re.compile(rf"(?:['’]s|(?<=s)['’]) {_HAND}\s*(?::|is\b:?|was\b)", re.IGNORECASE)
_LABELLED = re.compile(rf"\b(my |your )?{_HAND}\s*:", re.IGNORECASE)
_ROUND = re.compile(
    r"\W*(?:(?:round|game|hand|deal|episode) ?(?:#|no\.?|number)? ?([0-9]+)(?![\w♠♥♦♣]|[ ,]+[0-9])"
    r"|new (?:round|game|deal)\b)[\s:.,|=*-]*",
    re.IGNORECASE,
)
_RANK = r"(?:[0-9]{1,2}|[ajqkt])"
_SUIT = r"(?:[♠♥♦♣♤♡♢♧❤]|:(?:spade|heart|diamond|club)s?:)"
_CARD = rf"(?:{_RANK} ?{_SUIT}|{_SUIT} ?{_RANK}|[🂡-🃞])"
_LIKE_A_HAND = re.compile(
    rf"{_CARD}\W*{_CARD}|\btotall?ing [0-9]|['’]s hand\W+[0-9]", re.IGNORECASE
)
_STARTS_WITH_CARDS = re.compile(rf"\W*{_RANK}[shdc]?[ ,;+-]+{_RANK}[shdc]?\b", re.IGNORECASE)
# Most lines of a long chat have this form, which is quick to cut up.
_USUAL = re.compile(r"(.*?)'s hand:\** ((?:[0-9AJQKT]++[♠♥♦♣]?\ufe0f?(?:[ ,]++|$)){2,}+)(.*)")
_ONE_CARD = re.compile(rf"{_CARD}|\b(?:10|[2-9AJQK])(?-i:[SHDC])\b| of (?:spa|hea|dia|clu)", re.I)
_ENDS_IN_A_RANK = re.compile(
    r"^(?!.*(?i:bet|win|won|count|chip|score|balance|stack|deck)).*\s(?:10|[2-9AJQK])\W*$"
)
_NEXT_HAND = re.compile(r"[,;|]\s*(?=[A-Za-z][\w'’]+(?: [0-9])?(?:['’]s)?(?: hand| cards)?:)")
_OUTCOME = re.compile(r"(?:result|outcome|winner): [a-z ]+$", re.IGNORECASE)
_LONGEST_LINE = 5_000


def chat_steps(lines: Iterable[str], rules: Rules, remarks: Remarks) -> Iterator[Step]:
    """Yield each hand or move. Chatter is passed over, and counted if it may tell of play."""
    chat = _Chat(rules, remarks)
    endings = Memo(lambda text: split_total(_unmarked(text)))
    holders = Memo(chat.holder)
    for number, line in enumerate(lines, start=1):
        usual = _USUAL.match(line)
        if usual and not (ending := endings[usual[3]])[0] and not chat.rounds_in[usual[1]]:
            chat.formal, chat.latest = True, holders[usual[1]]
            yield whole_step((number, chat.latest, usual[2], ending[1], "", "", "", "", chat.round))
        elif line.strip():
            yield from chat.steps_in(number, line[:_LONGEST_LINE])


class _Chat:
    """What the lines so far have settled."""

    def __init__(self, rules: Rules, remarks: Remarks) -> None:
        self.remarks = remarks
        self.one_card, self.halves = rules.start_cards == 1, rules.step < 1
        self.formal = False
        self.round = ""
        self.latest = ""  # the player meant by a line that names none
        self.players: set[str] = set()
        self.names = Memo(_last_name)
        self.rounds_in = Memo(_ROUND.match)

    def holder(self, before: str) -> str:
        """Return the player who is named at the end of this text, and has cards from now on."""
        name = self.names[before.rpartition(": ")[2]]
        self.players.add(name.casefold())
        return name

    def steps_in(self, number: int, line: str) -> Iterator[Step]:
        text = _unmarked(line)
        if marker := _ROUND.match(_STAMP.sub("", text)):
            self.round, text = marker[1] or f"line {number}", marker.string[marker.end() :]
            text = f"hand: {text}" if _are_cards(split_total(text)[0]) else text
        parts = _NEXT_HAND.split(text)
        hands = [part for part in parts if not _OUTCOME.match(part)]
        if not all(_are_cards(split_total(part.partition(":")[2])[0]) for part in hands):
            hands = [text]
        for part in hands:
            try:
                step = self._step(number, part)
            except DuelError as error:
                self.remarks.reject(number, error)
                continue
            if step:
                if card_count(step.cards) != 1:  # showing one card is no turn to play
                    self.latest = step.player
                yield step._replace(round=self.round)
            elif any(sign.search(part) for sign in (_ONE_CARD, _ENDS_IN_A_RANK, MENTIONS_A_MOVE)):
                self.remarks.count("Lines passed over that mention a card or a move", number)

    def _step(self, number: int, text: str) -> Step | None:
        if self.halves:
            text = _HALF_AFTER_STAND.sub(r"\1.5", text)
        if step := told_step(number, _STAMP.sub(" ", text).strip()):
            name = self.names[step.player.rpartition(": ")[2]]
            name = name if name.casefold() not in ("", "hand") else self.latest
            name = "You" if name.casefold() in ("you", "your") else name
            if name.casefold() in self.players and not (step.total and _OWNED.search(text)):
                return step._replace(player=name)
            dealt = step.cards or step.drew
            plainly = (
                self.one_card
                or name.casefold() in HOUSE
                or _are_cards(dealt)
                or suited_cards(dealt)
            )
            if dealt and plainly and not (self.formal and name.casefold() not in HOUSE):
                return step._replace(player=self.holder(name))
        if hand := _hand_in(text, self.formal):
            self.formal = self.formal or bool(_OWNED.search(text))
            action = FINAL if _FINAL_HAND.search(text) else ""
            return Step(number, self.holder(hand[0]), hand[1], hand[2], action=action)
        before, _, rest = _STAMP.sub(" ", text).rpartition(": ")
        known = self.one_card and not self.formal and self.names[before].casefold() in self.players
        if known and before and card_count(rest) == 1:  # a hand that stood on its first card
            cards, total = _cards_and_total(rest)
            return Step(number, self.holder(before), cards, total)
        return None


def _hand_in(text: str, formal: bool) -> tuple[str, str, str] | None:
    """Return the text up to the end of the player's name, the cards and the total.

    Once a chat has `formal` lines, "Ann's hand: 10 7", a bare "Ann: 3-2" may be only talk.
    """
    line = text
    if any(name in text.casefold() for name in HOUSE):
        text = without_hidden(text)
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
    if before.casefold() in HOUSE and card_count(cards) == 1:
        return before, cards, total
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
    return ("", text) if is_total(text) and not suited_cards(text) else split_total(text)


def _are_cards(text: str) -> bool:
    """Return whether this is two or more cards, and no word such as "at" that spells them."""
    return card_count(text) > 1 and not text.strip().isalpha()


def _last_name(before: str) -> str:
    """Return the player's name, without the time and the speaker, who may be a bot."""
    text = _STAMP.sub(" ", _unmarked(before)).strip()
    return _LEAD.sub("", _SPEAKER_ENDS.split(text)[-1]).strip("<>[] ")
