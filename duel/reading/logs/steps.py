"""Joins the steps of a log (a deal, a draw, a stand) into finished hands."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, islice
from operator import itemgetter
from typing import NamedTuple

from duel.errors import DuelError, quoted
from duel.game.cards import Cards, suited_cards
from duel.game.deck import Points
from duel.game.scoring import ending_of, score_of
from duel.reading.cells import plain
from duel.reading.logs.cells import (
    ANY_BUST,
    BLANKS,
    CardReader,
    Entry,
    Memo,
    split_total,
    stated_total as total_in,
)
from duel.reading.logs.columns import HOUSE
from duel.reading.logs.remarks import Remarks

MOVES = {
    "hit": "h|hit(?:s|ting)?|draws?|drew|twists?",
    "stand": "s|stand(?:s|ing)?|stood|stay(?:s|ed)?|sticks?|stuck|holds?|stops?|pass(?:es)?",
    "double": "d|dd|double[sd]?",
    "split": "p|sp|splits?",
    "surrender": "r|surrender(?:s|ed)?",
    "bust": "bust(?:s|ed)?",
    "": "deal|dealt|start|initial|down|me|none|blackjack|bj|natural|win|lose|loss|push|end|action"
    "|n|i|no|insurance|final",
}
_MOVE = re.compile("|".join(f"({words})" for words in MOVES.values()))
_ENTRY = itemgetter(slice(6))
_LOOK_AHEAD = 1_000
FINAL = "final"  # the action of a step that shows a hand for the last time


class Step(NamedTuple):
    """One row or line. Its first six fields are an `Entry`."""

    line: int
    player: str
    cards: str = ""  # the whole hand so far
    total: str = ""
    seat: str = ""
    seen: str = ""
    drew: str = ""
    action: str = ""
    round: str = ""


# Makes a step from all nine fields in half the time of `Step(...)`, for the usual lines of a log.
whole_step: Callable[[Iterable[object]], Step] = partial(tuple.__new__, Step)


def moves_in(cell: str) -> list[str] | None:
    """Return the keys of MOVES that a cell lists, or None if it holds anything else."""
    text = plain(cell)
    if text in BLANKS:
        return []
    words = list(text) if re.fullmatch("h+[sd]?", text) else re.findall(r"[^\W_]+", text)
    found = [_MOVE.fullmatch(word) for word in words]
    moves = [list(MOVES)[(each.lastindex or 0) - 1] for each in found if each]
    return list(filter(None, moves)) if all(found) else None


def finished_hands(steps: Iterable[Step], reader: CardReader, remarks: Remarks) -> Iterator[Entry]:
    """Yield each hand. Where no step has a move or shares its round, each is a hand as it is."""
    steps = iter(steps)
    while batch := list(islice(steps, _LOOK_AHEAD)):
        fields = dict(zip(Step._fields, zip(*batch, strict=True), strict=True))
        rounds = list(
            compress(zip(fields["player"], fields["round"], strict=True), fields["round"])
        )
        if len(rounds) > len(set(rounds)) or any(fields["drew"]) or any(fields["action"]):
            yield from _Joiner(reader, remarks).hands(chain(batch, steps))
        else:
            yield from map(_ENTRY, batch)


@dataclass
class _Hand:
    first: Step
    text: str = ""
    cards: Cards = ()
    total: str = ""
    hits: int = 0
    move: str = ""  # the latest
    spoiled: bool = False
    final: bool = False
    shown_again: bool = False  # after a stand: a summary, or else an equal deal

    def entry(self) -> Entry:
        first = self.first
        return first.line, first.player, self.text, self.total, first.seat, first.seen


class _Joiner:
    def __init__(self, reader: CardReader, remarks: Remarks) -> None:
        self.rules, self.remarks = reader.rules, remarks
        self.values, self.moves = Memo(reader.values), Memo(moves_in)
        self.totals = Memo(lambda text: total_in(self.rules, text))
        self.open: dict[str, _Hand] = {}
        self.stands: Counter[str] = Counter()
        self.undecided: defaultdict[str, list[_Hand]] = defaultdict(list)  # no stand, yet not over
        self.cut_short: list[_Hand] = []  # by a hit whose card is not given
        self.stepwise = False  # some hand has had a hit and then a further step

    def hands(self, steps: Iterable[Step]) -> Iterator[Entry]:
        for step in steps:
            key = step.player.strip().casefold()
            hand = self.open.get(key)
            try:
                if hand and self._draws_several(hand, step):
                    step = step._replace(cards="", drew=step.cards)
                if hand is None or not self._continues(hand, step):
                    yield from self._closed(key)
                    again = hand if hand and hand.shown_again and not step.cards else None
                    self.open[key] = hand = _Hand(step)
                    if again:
                        hand.text, hand.cards = again.text, again.cards
                if not hand.spoiled:
                    self._add(hand, step)
            except DuelError as error:
                self.remarks.reject(step.line, error)
                if hand is self.open.get(key) and hand:
                    hand.spoiled = True
        for key in list(self.open):
            yield from self._closed(key)
        yield from self._without_a_stand()
        yield from self._without_the_last_card()

    def _draws_several(self, hand: _Hand, step: Step) -> bool:
        """Whether a line such as "Ann draws 3H 9D" adds to this round's deal, and is no new one."""
        if step.action not in ("draws", "drew", "hits") or hand.move or step.drew or not step.cards:
            return False
        dealt = step.round and step.round == hand.first.round and hand.cards
        return bool(dealt) and not self._shows_one_more(hand, self.values[step.cards])

    def _shows_one_more(self, hand: _Hand, shown: Cards) -> bool:
        return hand.cards in (shown[:-1], shown[1:])

    def _continues(self, hand: _Hand, step: Step) -> bool:
        if step.round != hand.first.round or (hand.final and step.cards):
            return False
        stood = hand.move == "stand"
        if not step.cards:
            if hand.shown_again and (step.action or step.drew):
                return False
            return bool(hand.cards or step.drew or (hand.move == "hit" and step.round))
        try:
            shown, held = self.values[step.cards], hand.cards
        except DuelError:
            return False
        if len(held) < self.rules.start_cards:
            return Counter(held) < Counter(shown) and not stood
        if len(shown) == len(held) and sorted(shown) == sorted(held):
            return self._is_the_same(hand, step)
        newest_first = hand.move == "hit" and held == shown[1:]
        return not stood and (held == shown[: len(held)] or newest_first)

    def _is_the_same(self, hand: _Hand, step: Step) -> bool:
        """Whether equal values are this hand again and not a new deal."""
        if step.round and plain(step.player) in HOUSE:
            return True  # it is repeated beside each player's hand
        suits = [sorted(suited_cards(text)) for text in (hand.text, split_total(step.cards)[0])]
        if all(suits) and suits[0] != suits[1]:
            return False
        if step.action == FINAL:
            return True
        if hand.move == "stand":
            return not (step.action or step.drew)
        drawn = len(hand.cards) > self.rules.start_cards
        if step.round and self._score(hand) >= self.rules.target:
            return True
        return drawn or (
            not hand.move and (all(suits) or bool(step.action or (step.drew and step.round)))
        )

    def _add(self, hand: _Hand, step: Step) -> None:
        moves = self.moves[step.action]
        if moves is None:
            raise DuelError(f"Cannot read {quoted(step.action)} as a move. Write hit or stand.")
        for move in moves:
            if move not in ("hit", "stand", "bust"):
                raise DuelError(f"This hand has a {move}, and the game has only hit and stand.")
        shown, drew = self.values[step.cards], self.values[step.drew]
        if hand.move == "stand" and (drew or "hit" in moves):
            raise DuelError("This hand draws after it has stood.")
        hand.shown_again = hand.move == "stand" and bool(shown) and not step.round
        hand.final |= step.action == FINAL
        self.stepwise |= hand.move == "hit"
        total = step.total or split_total(step.cards)[1]
        if sorted(shown) != sorted(hand.cards) and shown:
            if len(hand.cards) >= self.rules.start_cards and not (hand.move or moves or drew):
                self.remarks.count("Taken as the hand before, with a further card", step.line)
            if len(shown) > self.rules.start_cards and drew == shown[-len(drew) :]:
                drew = ()  # the hand is shown with its new card
            if not hand.cards or shown[1:] != hand.cards or shown[:-1] == hand.cards:
                hand.text, hand.cards = split_total(step.cards)[0], shown
            else:
                hand.text, hand.cards = f"{hand.text} {shown[0]}", (*hand.cards, shown[0])
            hand.total = ""
        if drew:
            dealt = self.rules.start_cards == 1 and not hand.cards and self.totals[hand.total]
            if dealt and dealt in self.rules.cards:  # the lone number was the card dealt
                hand.text, hand.cards = str(dealt), (dealt,)
            if self.totals[total] == self._score(hand):
                total = ""  # it is the total before the draw
            hand.text, hand.cards = f"{hand.text} {step.drew}", hand.cards + drew
            hand.total = ""
        if self.totals[total] is not None:
            hand.total = total
        elif "bust" in moves and not hand.total:
            hand.total = "bust"
        hand.hits += moves.count("hit")
        hand.move = next((move for move in reversed(moves) if move != "bust"), hand.move)

    def _score(self, hand: _Hand) -> Points:
        if not hand.cards:
            total = self.totals[hand.total] or 0
            return self.rules.target + self.rules.step if total == ANY_BUST else total
        return score_of(self._in_deck(hand.cards), self.rules).total

    def _in_deck(self, cards: Cards) -> Cards:
        """Until the whole log has been seen, 11 and 14 are taken for aces."""
        return tuple(c if c in self.rules.cards else 1 if c in (11, 14) else 10 for c in cards)

    def _closed(self, key: str) -> Iterator[Entry]:
        hand = self.open.pop(key, None)
        if hand is None or hand.spoiled:
            return
        draws = len(hand.cards) - self.rules.start_cards
        over = self._score(hand) >= self.rules.target or (
            draws >= 0 and ending_of(self._in_deck(hand.cards), self.rules)
        )
        if hand.move == "stand" and hand.cards and hand.hits > max(draws, 0):
            self.remarks.reject(hand.first.line, "This hand has more hits than cards drawn.")
        elif hand.move == "stand" or over:
            self.stands[key] += hand.move == "stand"
            yield hand.entry()
        elif hand.move == "hit" and hand.hits > draws:
            self.cut_short.append(hand)
        else:
            self.undecided[key].append(hand)

    def _without_a_stand(self) -> Iterator[Entry]:
        for key, hands in self.undecided.items():
            for hand in hands:
                untouched = not hand.move and len(hand.cards) <= self.rules.start_cards
                if untouched and self.stands[key] > len(hands) / 2:
                    self.remarks.count("Left out, as dealt but never played", hand.first.line)
                    continue
                if self.stands[key]:
                    self.remarks.count(
                        "Taken as finished, though no stand follows", hand.first.line
                    )
                yield hand.entry()

    def _without_the_last_card(self) -> Iterator[Entry]:
        """No choice follows the last card, so any card that busts tells the same of the player."""
        highest, target = max(self.rules.cards), self.rules.target
        for hand in self.cut_short:
            hard = sum(self._in_deck(hand.cards)) or self._score(hand)
            bounded = hand.hits == len(hand.cards) - self.rules.start_cards + 1 or (
                not hand.cards and hand.first.round
            )
            if not (self.stepwise and bounded and (hard + highest > target or self._may_end(hard))):
                self.remarks.reject(
                    hand.first.line,
                    "This hand ends on a hit, and the card drawn is not given. Give each hand's "
                    "final cards or total, or number the hands in a column named round.",
                )
            elif hard + highest <= target:
                self.remarks.count("Left out, as ending on a hit that cannot bust", hand.first.line)
            else:
                hand.text, hand.total = hand.text and f"{hand.text} {highest}", "bust"
                self.remarks.count("Taken as busts, as they end on a hit", hand.first.line)
                yield hand.entry()

    def _may_end(self, hard: Points) -> bool:
        """Whether one card can make the target, where many programs stand unasked."""
        return hard + max(*self.rules.cards, 1 + self.rules.ace_bonus) >= self.rules.target
