"""Joins the steps of a log (a deal, a draw, a stand) into finished hands."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, compress, groupby, islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from duel.core.errors import DuelError, quoted
from duel.game.cards import Cards, Points, as_points, card_names, suited_cards
from duel.game.scoring import ending_of, score_of
from duel.reading.cells import plain
from duel.reading.logs.cells import (
    ANY_BUST,
    BLANKS,
    CardReader,
    Entry,
    Memo,
    card_count,
    split_total,
    stated_total as total_in,
)
from duel.reading.logs.columns import SHOWS_ONE_CARD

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
_MOST_CACHED = 50_000
_SAMPLE_OF_SHOWINGS = 300
_LOOK_AHEAD = 1_000
FINAL = "final"  # the action of a step that shows a hand for the last time
UNREADABLE = "\ufffd"  # stands for the part of some cards or a total that made no sense
_FAULTS_SHOWN = 5

# The forms of a step that comes from a line. One from a row of a table has none.
TOLD = "told"  # "Ann's score: 17", "Ann stands"
BARE = "bare"  # "Ann: 17", which may be a hand or the score of one
ASKED = "asked"  # "Ann: stand", which counts only while she has a choice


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
    form: str = ""
    fault: str = ""  # why the line or row cannot be read; its other fields then only place it


# Makes a step from all its fields in half the time of `Step(...)`, for the usual lines of a log.
whole_step: Callable[[Iterable[object]], Step] = partial(tuple.__new__, Step)


class Remarks:
    """What the reader has to tell: bad hands, and whatever it assumed or left out."""

    def __init__(self) -> None:
        self.faults = 0
        self.first_faults: list[tuple[int, str]] = []
        self.notes: list[str] = []
        self._counted: dict[str, tuple[int, int]] = {}

    def reject(self, line: int, cause: str | DuelError, times: int = 1) -> None:
        """Count a bad hand, and keep the first few."""
        self.faults += times
        first = self.first_faults
        if len(first) < _FAULTS_SHOWN or line < first[-1][0]:
            text = cause.message if isinstance(cause, DuelError) else cause
            self.first_faults = sorted([*first, (line, text)])[:_FAULTS_SHOWN]

    def count(self, what: str, line: int, times: int = 1) -> None:
        """Count one more case of something that gets a single note."""
        before, first = self._counted.get(what, (0, line))
        self._counted[what] = before + times, min(first, line)

    def all_notes(self) -> list[str]:
        return self.notes + [
            f"{what}: {times:,} ({'the first ' * (times > 1)}on line {line})."
            for what, (times, line) in self._counted.items()
        ]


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
    """Yield each hand. For as long as no step adds to another, each is a hand as it is."""
    steps, whole = iter(steps), list[Step]()
    while batch := list(islice(steps, _LOOK_AHEAD)):
        fields = dict(zip(Step._fields, zip(*batch, strict=True), strict=True))
        rounds = list(
            compress(zip(fields["player"], fields["round"], strict=True), fields["round"])
        )
        scores = any(fields["form"]) and "" in fields["cards"]
        moves = any(fields["drew"]) or any(fields["action"]) or any(fields["fault"])
        if (
            len(rounds) > len(set(rounds))
            or scores
            or moves
            or (not whole and _showings(batch) > 1)
        ):
            yield from _Joiner(reader, remarks, batch).hands(chain(whole, batch, steps))
            return
        yield from map(_ENTRY, whole)
        whole = batch  # held back, since the next batch may add to its last hands
    yield from map(_ENTRY, whole)


def _showings(steps: list[Step]) -> int:
    """Return how many times a program prints most hands, as at the deal and then in a summary."""
    told = [s for s in steps[:_SAMPLE_OF_SHOWINGS] if s.form and (s.cards or s.action or s.drew)]
    players = Counter(s.player for s in told if plain(s.player) not in SHOWS_ONE_CARD)
    busiest = max(players, key=players.__getitem__, default="")
    shown = groupby(step.cards.strip() for step in told if step.player == busiest)
    runs = [(card_count(cards), len(list(run))) for cards, run in shown]
    # Only a deal that another deal follows, with no move or further card between, is in doubt.
    pairs = pairwise([*runs, (2, 0)])
    lengths = Counter(length for (size, length), (after, _) in pairs if size == after == 2)
    by_chance = 0 if any(step.drew for step in told) else 2  # a list of hands has no summaries
    if max(lengths[2], lengths[3]) <= max(by_chance, lengths[1]):
        return 1
    return 2 if lengths[2] >= lengths[3] else 3


@dataclass(slots=True)
class _Hand:
    first: Step
    last: Step
    text: str = ""
    cards: Cards = ()
    total: str = ""
    hits: int = 0
    move: str = ""  # the latest
    asked: bool = False  # the latest move was only typed, so the program may yet tell of it
    spoiled: bool = False
    final: bool = False
    grown: bool = False  # by a card since it was first shown
    shown_again: bool = False  # after a stand: a summary, or else an equal deal
    showings: int = 0  # of its cards as they are
    halves: int = 0  # of a split, which are still to come

    def entry(self) -> Entry:
        first = self.first
        return first.line, first.player, self.text, self.total, first.seat, first.seen


class _Joiner:
    """Keeps each player's open hand. A fault spoils that hand, which still takes its own steps."""

    def __init__(self, reader: CardReader, remarks: Remarks, sample: list[Step]) -> None:
        self.rules, self.remarks, self.start = reader.rules, remarks, reader.rules.start_cards
        self.values, self.moves = Memo(reader.values), Memo(moves_in)
        self.legible = Memo(self._legible)
        self._in_deck = cached = lru_cache(_MOST_CACHED)(self._valued)
        self._score_of = lru_cache(_MOST_CACHED)(lambda cards: score_of(cached(cards), self.rules))
        self.totals = Memo(lambda text: total_in(self.rules, text))
        self.open: dict[str, _Hand] = {}
        self.stands: Counter[str] = Counter()
        self.undecided: defaultdict[str, list[_Hand]] = defaultdict(list)  # no stand, yet not over
        self.cut_short: list[_Hand] = []  # by a hit whose card is not given
        self.after_a_stray: set[str] = set()  # players whose last line was a fault in no hand
        self.stepwise = False  # some hit has been followed by what it led to
        self._survey(sample)
        if self.showings > 1:
            remarks.notes.append(f"Most hands are shown {self.showings} times, and count once.")

    def _survey(self, sample: list[Step]) -> None:
        """Settle for the whole log what one line cannot show."""
        # A move on a line such as "Ann: 10 7, stand" says nothing of how other lines relate.
        alone = {step.line for step in sample if step.form == BARE and step.cards}
        moves = sum(
            bool(
                step.drew
                or step.action == FINAL
                or {"hit", "stand"} & {*(self.moves[step.action] or ())}
            )
            for step in sample
            if step.line not in alone
        )
        self.showings = _showings(sample)
        self.has_cards = any(step.cards or step.drew for step in sample)
        self.tells_moves = 20 * moves >= len(sample)
        latest: dict[str, Step] = {}
        rounds, new_deals, agreeing, labelled = set(), 0, [], False
        for step in sample:
            before = latest.get(step.player)
            if step.fault or step.drew:
                latest.pop(step.player, None)
            if step.fault or step.drew or not (step.cards or step.total):
                continue
            if step.cards or step.form != TOLD or not (before and before.cards):
                latest[step.player] = step
            rounds.add((step.player, step.round))
            if before is None or before.round != step.round:
                continue
            held, shown = self.legible[before.cards], self.legible[step.cards]
            if step.cards:
                new_deals += bool(self._beyond(held, shown)) or not held
            elif held and step.form == BARE:
                agreeing.append(self._agrees(held, step.total))
                labelled |= before.form == TOLD or bool(step.round) or self.tells_moves
            elif not held:
                new_deals += not self.tells_moves or before.action == "stand"
        # A column or marker such as "game" may number each hand, or a whole evening.
        self.rounds_are_hands = 2 * new_deals < len(rounds)
        self.bare_are_scores = 2 * sum(agreeing) > len(agreeing) and (labelled or sum(agreeing) > 4)

    def hands(self, steps: Iterable[Step]) -> Iterator[Entry]:
        before = Step(0, "")
        for step in steps:
            if step.fault and self.tells_moves and not (step.form or step.cards or step.round):
                # Nothing is left of this row, so it may be part of the hand above it.
                step = step._replace(player=step.player or before.player, round=before.round)
            before = step
            key = step.player.strip().casefold()
            hand = self.open.get(key)
            first, step = step, self._as_meant(hand, step) if step.drew and step.form else step
            if key in self.after_a_stray and not step.fault:
                self.after_a_stray.remove(key)
                if self._lacks_its_deal(hand, step):  # so the stray line was the deal
                    yield from self._closed(key, hand) if hand else ()
                    self.open[key] = hand = _Hand(step, step, UNREADABLE, spoiled=True)
            if hand is None or step.round != hand.first.round or not self._continues(hand, step):
                again = (
                    hand if hand and hand.shown_again and step.round == hand.first.round else None
                )
                if not (step.cards or step.total or step.drew or again):
                    if step.fault:
                        self.remarks.reject(step.line, step.fault)
                        self.after_a_stray.add(key)
                    if step.fault or step.form == ASKED:
                        continue
                if hand:
                    yield from self._closed(key, hand)
                self.open[key] = hand = _Hand(first, step)
                if again and not step.cards and (step.drew or not step.total or step.action):
                    hand.text, hand.cards = again.text, again.cards
                    hand.total = "" if again.cards or step.total else again.total
            try:
                self._add(hand, step)
            except DuelError as error:
                self._spoil(hand, step.line, error)
            hand.last = step
        for key, hand in self.open.items():
            yield from self._closed(key, hand)
        yield from self._without_a_stand()
        yield from self._without_the_last_card()

    def _lacks_its_deal(self, before: _Hand | None, step: Step) -> bool:
        """Whether a step must follow a deal, and cannot belong to the finished hand before it."""
        if step.cards or not self.has_cards or (step.form == BARE and not self.bare_are_scores):
            return False
        if (
            before is None
            or step.drew
            or self.moves[step.action]
            or step.round != before.first.round
        ):
            return True
        return not self._agrees(before.cards, step.total)

    def _spoil(self, hand: _Hand, line: int, cause: str | DuelError) -> None:
        if not hand.spoiled:
            self.remarks.reject(line, cause)
        hand.spoiled = True

    def _as_meant(self, hand: _Hand | None, step: Step) -> Step:
        """Several cards, as in "Ann draws 3H 9D", add to her hand, or else they are her hand."""
        drew = self.legible[step.drew]
        if len(drew) < 2:
            return step
        moves = self.moves[step.action]
        if hand and moves and step.round == hand.first.round and self._in_play(hand):
            deals_so = step.action == hand.first.action and not self._one_round(step)
            if not (deals_so or len(hand.cards) < self.start or self._extends(hand, drew)):
                return step
        action = "" if moves == ["hit"] else step.action
        return step._replace(cards=step.drew, drew="", action=action)

    def _one_round(self, step: Step) -> bool:
        return bool(step.round) and self.rounds_are_hands

    def _in_play(self, hand: _Hand) -> bool:
        return hand.move != "stand" and not hand.final and self._score(hand) <= self.rules.target

    def _awaits_a_card(self, hand: _Hand) -> bool:
        if hand.text:
            return hand.move == "hit" and hand.hits > max(len(hand.cards) - self.start, 0)
        return hand.move == "hit" and hand.hits > 0

    def _continues(self, hand: _Hand, step: Step) -> bool:
        """Whether a step of the same player and round belongs to this hand."""
        if step.fault and step.line == hand.last.line:
            return True
        if step.cards:
            return not hand.final and self._shows_again(hand, step)
        if hand.shown_again and (step.drew or self.moves[step.action]):
            return hand.asked and step.form == TOLD and step.action == "stand"
        if step.drew:  # where hands are dealt a card at a time, a draw after the end starts one
            ended = hand.move == "stand" or "bust" in hand.total.lower()
            return self._one_round(step) or not (ended and hand.first.drew)
        if step.total:
            return self._scores(hand, step)
        if step.fault:
            return (self.tells_moves or self._one_round(step)) and self._in_play(hand)
        return step.form != ASKED or self._in_play(hand)

    def _scores(self, hand: _Hand, step: Step) -> bool:
        """Whether a total without cards is this hand's, and is no hand of its own."""
        if hand.text:
            if step.form == TOLD or self._one_round(step) or self.bare_are_scores:
                return True
            if hand.move and step.form and self._agrees(hand.cards, step.total):
                return True
            unscored = not (hand.total or hand.spoiled)
            return hand.move == "hit" and unscored and (bool(step.form) or self._in_play(hand))
        after_a_hit = hand.move == "hit" and (step.form or step.round)
        if after_a_hit and (self._awaits_a_card(hand) or self._one_round(step)):
            return True
        if step.fault or (hand.spoiled and not hand.total):
            return self._one_round(step) or (not step.fault and step.action == "stand")
        if not (step.form and self._same_total(hand.total, step.total)):
            return False
        if hand.move == "stand" and step.action == "stand":
            return hand.asked
        said_twice = "bust" in hand.total.lower() and "bust" in step.total.lower()
        return self._one_round(step) or (self.tells_moves and not said_twice and step.form == TOLD)

    def _shows_again(self, hand: _Hand, step: Step) -> bool:
        """Whether these cards are the hand as it was or has become, and no new deal."""
        held, shown, stood = hand.cards, self.legible[step.cards], hand.move == "stand"
        one_round, whole = self._one_round(step), not step.fault and self._is_legible(step.cards)
        size = len(shown) + (not whole)
        if not hand.text:  # only the value of a card that was face up may come before its hand
            lone = self._in_deck((self._score(hand),))[0] if 0 < self._score(hand) < 12 else None
            return lone in self._in_deck(shown) and (self.start > 1 or self.tells_moves)
        if len(held) < self.start and not hand.spoiled:
            return not stood and not self._beyond(held, shown)
        if hand.showings < self.showings and whole and shown == held and not hand.move:
            return True
        if not (self.tells_moves or one_round or hand.move == "hit"):
            return False
        missing = len(self._beyond(held, shown))
        if hand.halves and shown[:1] == held[:1] and (missing or stood):
            hand.halves, hand.move, hand.cards = hand.halves - 1, "", shown
            return True
        if not whole or (hand.spoiled and (len(held) < self.start or missing)):
            under_way = len(held) < self.start or (self.tells_moves and self._in_play(hand))
            if step.action == FINAL or (one_round and under_way and size >= self.start):
                return True
            if not shown and self._awaits_a_card(hand):  # all that is left of the answer to a hit
                return True
            grows = size > len(held) and not stood and self._score(hand) <= self.rules.target
            again = size == len(held) and hand.grown
            return size > self.start and missing <= (not whole) and (grows or again)
        if not missing and size == len(held):
            return self._is_the_same(hand, step)
        if not self._in_play(hand):
            return one_round and not missing  # a draw after the end, which is a fault
        # After a hit, a longer hand that does not follow from this one is a fault in it.
        return self._extends(hand, shown) or (
            size > self.start and self._awaits_a_card(hand) and not hand.spoiled
        )

    def _extends(self, hand: _Hand, shown: Cards) -> bool:
        """Whether these are the hand's cards and then more, or after a hit, one more anywhere."""
        held, now = self._in_deck(hand.cards), self._in_deck(shown)
        if now[: len(held)] == held:
            return True
        return hand.move == "hit" and len(now) == len(held) + 1 and not self._beyond(held, now)

    def _is_the_same(self, hand: _Hand, step: Step) -> bool:
        """Whether equal values are this hand again and not a new deal."""
        if step.round and (self.rounds_are_hands or plain(step.player) in SHOWS_ONE_CARD):
            return True  # a dealer's hand may be repeated beside each player's
        suits = [sorted(suited_cards(text)) for text in (hand.text, split_total(step.cards)[0])]
        if all(suits) and suits[0] != suits[1]:
            return False
        if step.action == FINAL:
            return True
        if hand.move == "stand":
            return not (step.action or step.drew) or (hand.asked and step.action == "stand")
        if len(hand.cards) > self.start:
            return hand.grown or self._in_play(hand)
        return not hand.move and (all(suits) or bool(step.action))

    def _add(self, hand: _Hand, step: Step) -> None:
        """Bring the hand up to this step. A spoiled hand is followed too, to find where it ends."""
        stood, awaited, moves = hand.move == "stand", self._awaits_a_card(hand), self._moves(step)
        shown, drew, total = self.legible[step.cards], self.legible[step.drew], step.total
        fault = step.fault or self._fault(hand, step)
        if step.cards:
            total = total or split_total(step.cards)[1]
            if len(shown) > self.start and drew == shown[-len(drew) :]:
                drew = ()  # the hand is shown with its new card
            fault = self._show(hand, step, shown) or fault
        if drew:
            if not hand.text and (lone := self._score(hand)) in self.rules.cards:
                hand.text, hand.cards = str(lone), (lone,)  # the number was the card dealt
            if not step.form and total and self._agrees(hand.cards, total):
                total = ""  # it is the total before the draw
            hand.text, hand.cards = f"{hand.text} {step.drew}", hand.cards + drew
            hand.total, hand.grown = "", True
        if step.cards or (total and not hand.text):
            hand.shown_again = stood and not (step.action or self._one_round(step))
            hand.hits *= bool(hand.text)  # where only totals are given, this one answers the hit
        self.stepwise |= awaited and not self._awaits_a_card(hand)
        hand.final |= step.action == FINAL and bool(step.cards)
        if not step.form:
            hand.hits += moves.count("hit")
        elif "hit" in moves and not step.drew:  # it may be typed, and then told
            hand.hits = max(len(hand.cards) - self.start, 0) + 1
        if move := next((move for move in reversed(moves) if move != "bust"), "hit" * bool(drew)):
            hand.move, hand.asked, hand.shown_again = move, step.form == ASKED, False
        if self.moves[step.action] == ["split"]:
            hand.halves = 2
        if fault:
            raise DuelError(fault)
        self._take_total(hand, step, total or "bust" * ("bust" in moves and not hand.total))

    def _moves(self, step: Step) -> list[str]:
        """Return a step's moves. One that the game lacks may bring a card, as a hit does."""
        moves = self.moves[step.action]
        return [
            m if m in ("stand", "bust") else "hit" for m in (["hit"] if moves is None else moves)
        ]

    def _fault(self, hand: _Hand, step: Step) -> str:
        moves = self.moves[step.action]
        if moves is None:
            return f"Cannot read {quoted(step.action)} as a move. Write hit or stand."
        for move in moves:
            if move not in ("hit", "stand", "bust"):
                return f"This hand has a {move}, and the game has only hit and stand."
        try:
            self.values[step.cards], self.values[step.drew]
        except DuelError as error:
            return error.message
        shows_more = bool(step.cards) and len(self.values[step.cards]) > len(hand.cards)
        if hand.move == "stand" and (step.drew or "hit" in moves or shows_more):
            return "This hand draws after it has stood."
        if step.drew and not step.cards and sum(self._in_deck(hand.cards)) > self.rules.target:
            return "This hand has a draw after a bust."
        if (
            step.form == BARE
            and self.has_cards
            and self.start > 1
            and not (hand.text or step.cards)
        ):
            lone = as_points(step.total) in self.rules.cards
            if lone and plain(step.player) not in SHOWS_ONE_CARD:
                return f"{step.total} could be one card or a total. Give all the cards of the hand."
        if step.form and not (hand.text or hand.total or step.cards or step.total or step.drew):
            return "This move has no hand. Give the player's cards on a line before it."
        return ""

    def _show(self, hand: _Hand, step: Step, shown: Cards) -> str:
        """Take the cards that a step shows. Return the fault if they are not this hand's."""
        held, text, fault = hand.cards, split_total(step.cards)[0], ""
        if len(held) >= self.start:
            added = self._beyond(shown, held)
            if len(shown) == len(held) and not added:
                hand.showings += 1
                return ""
            if not (hand.move or step.action or step.drew or plain(step.player) in SHOWS_ONE_CARD):
                self.remarks.count("Taken as the hand before, with a further card", step.line)
            if not self._extends(hand, shown):
                fault = f"These cards do not follow from the hand on line {hand.last.line}."
            elif self._in_deck(shown[: len(held)]) != self._in_deck(held):
                text, shown = f"{hand.text} {min(added)}", (*held, min(added))
            hand.grown = True
        hand.text, hand.cards, hand.total, hand.showings = text, shown, "", 1
        return fault if self._is_legible(step.cards) else ""

    def _take_total(self, hand: _Hand, step: Step, total: str) -> None:
        """A row's total may be the hand's last. A line's is checked against the cards so far."""
        if self.totals[total] is None:
            return
        known = len(hand.cards) >= self.start and set(hand.cards) <= self.rules.cards.keys()
        waits = self._awaits_a_card(hand) and not step.cards
        if step.form and known and not waits and not self._agrees(hand.cards, total):
            raise DuelError(
                f"The total contradicts the cards: {card_names(hand.cards, self.rules.soft_cards)} "
                f"scores {self._score(hand)}, not {quoted(total)}."
            )
        if self.totals[total] != ANY_BUST or not self._is_bust(hand.total):
            hand.total = total

    def _agrees(self, cards: Cards, total: str) -> bool:
        """Whether the cards can have this total, with any of their aces high."""
        cards = self._in_deck(cards)
        with suppress(DuelError):
            stated, hard = self.totals[total], sum(cards)
            if stated == ANY_BUST:
                return hard > self.rules.target
            return stated in [hard + n * self.rules.ace_bonus for n in range(cards.count(1) + 1)]
        return False

    def _same_total(self, one: str, other: str) -> bool:
        with suppress(DuelError):
            both = {self.totals[one], self.totals[other]}
            return len(both) == 1 or (ANY_BUST in both and all(map(self._is_bust, (one, other))))
        return False

    def _is_bust(self, total: str) -> bool:
        stated = self.totals[total] or 0
        return stated == ANY_BUST or stated > self.rules.target

    def _is_legible(self, text: str) -> bool:
        with suppress(DuelError):
            return self.values[text] is not None
        return False

    def _legible(self, text: str) -> Cards:
        """Return the values of the cards, or if some cannot be read, of the others."""
        words = [text] if self._is_legible(text) else text.replace(",", " ").split()
        return tuple(card for word in words if self._is_legible(word) for card in self.values[word])

    def _score(self, hand: _Hand) -> Points:
        if not hand.cards:
            total = self.totals[hand.total] or 0
            return self.rules.target + self.rules.step if total == ANY_BUST else total
        return self._score_of(hand.cards).total

    def _beyond(self, cards: Cards, others: Cards) -> list[Points]:
        """Return the cards that are not among the others."""
        left = list(self._in_deck(cards))
        for card in self._in_deck(others):
            if card in left:
                left.remove(card)
        return left

    def _valued(self, cards: Cards) -> Cards:
        """Until the whole log has been seen, 11 and 14 are taken for aces."""
        deck = self.rules.cards
        return tuple([c if c in deck else 1 if c in (11, 14) else 10 for c in cards])

    def _closed(self, key: str, hand: _Hand) -> Iterator[Entry]:
        if hand.spoiled:
            return
        draws = len(hand.cards) - self.start
        if hand.move == "stand" and hand.cards and hand.hits > max(draws, 0):
            self.remarks.reject(hand.first.line, "This hand has more hits than cards drawn.")
        elif hand.move == "stand" or not (hand.move or self.tells_moves) or self._is_over(hand):
            self.stands[key] += hand.move == "stand"
            yield hand.entry()
        elif self._awaits_a_card(hand):
            self.cut_short.append(hand)
        else:
            self.undecided[key].append(hand)

    def _is_over(self, hand: _Hand) -> bool:
        if self._score(hand) >= self.rules.target:
            return True
        return len(hand.cards) >= self.start and bool(
            ending_of(self._in_deck(hand.cards), self.rules)
        )

    def _without_a_stand(self) -> Iterator[Entry]:
        for key, hands in self.undecided.items():
            for hand in hands:
                line, dealt = (
                    hand.first.line,
                    len(hand.cards) >= self.start or hand.first.form == TOLD,
                )
                if self.stands[key] <= len(hands) / 2 or not dealt or hand.final:
                    yield hand.entry()
                elif hand.move and len(hand.cards) != self.start:
                    self.remarks.reject(line, "This hand has no stand, as others do. Finish it.")
                elif len(hand.cards) <= self.start:
                    self.remarks.count("Left out, as dealt but never played", line)
                else:
                    self.remarks.count("Taken as finished, though no stand follows", line)
                    yield hand.entry()

    def _without_the_last_card(self) -> Iterator[Entry]:
        """No choice follows the last card, so any card that busts tells the same of the player."""
        highest, target = max(self.rules.cards), self.rules.target
        for hand in self.cut_short:
            hard = sum(self._in_deck(hand.cards)) or self._score(hand)
            bounded = hand.hits == len(hand.cards) - self.start + 1 or (
                not hand.cards and hand.first.round
            )
            said_bust = self._is_bust(hand.total) and hard + highest > target
            unsaid = not (hand.cards and hand.total) or self._agrees(hand.cards, hand.total)
            may_end = self.stepwise and unsaid and (hard + highest > target or self._may_end(hard))
            if not (bounded and (said_bust or may_end)):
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
