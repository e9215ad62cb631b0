"""Joins the steps of a log (a deal, a draw, a stand) into finished hands.

`_Style` is how the log tells of play, judged from its top. `_Joiner` gives each step to an open
`_Hand` or starts another, and `_Endings` decides whether a hand that takes no more steps counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, compress, groupby, islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from duel.core.errors import DuelError, quoted
from duel.game.cards import Cards, Points, as_points, card_names, suited_cards
from duel.game.scoring import ending_of, is_bust, score_of
from duel.reading.logs.cells import (
    ANY_BUST,
    CardReader,
    Entry,
    Memo,
    card_count,
    split_total,
    stated_total,
)
from duel.reading.logs.steps import ASKED, BARE, FINAL, TOLD, UNREADABLE, Remarks, Step, moves_in

_ENTRY = itemgetter(slice(6))
_MOST_CACHED = 50_000
_SAMPLE_OF_SHOWINGS = 300
_LOOK_AHEAD = 1_000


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
    players = Counter(s.player for s in told if not s.is_dealers)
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


class _Values:
    """What the cells of steps say, as far as they can be read."""

    def __init__(self, reader: CardReader) -> None:
        self.rules = rules = reader.rules
        self.cards, self.legible = Memo(reader.values), Memo(self._legible)
        self.totals, self.moves = Memo(partial(stated_total, rules)), Memo(moves_in)
        self.effects, self.split = Memo(self._effects), Memo(split_total)
        self.in_deck = lru_cache(_MOST_CACHED)(self._in_deck)
        self.score = lru_cache(_MOST_CACHED)(
            lambda cards: score_of(self.in_deck(cards), rules).total
        )

    def _effects(self, action: str) -> list[str]:
        """Return the moves, with "hit" for any that the game lacks, since it may bring a card."""
        moves = self.moves[action]
        if moves is None:
            return ["hit"]
        return [move if move in ("stand", "bust") else "hit" for move in moves]

    def is_legible(self, text: str) -> bool:
        with suppress(DuelError):
            return self.cards[text] is not None
        return False

    def _legible(self, text: str) -> Cards:
        """Return the values of the cards, or if some cannot be read, of the others."""
        words = [text] if self.is_legible(text) else text.replace(",", " ").split()
        return tuple(card for word in words if self.is_legible(word) for card in self.cards[word])

    def _in_deck(self, cards: Cards) -> Cards:
        """Until the whole log has been seen, 11 and 14 are taken for aces."""
        deck = self.rules.cards
        return tuple([c if c in deck else 1 if c in (11, 14) else 10 for c in cards])

    def beyond(self, cards: Cards, others: Cards) -> list[Points]:
        """Return the cards that are not among the others."""
        left = list(self.in_deck(cards))
        for card in self.in_deck(others):
            if card in left:
                left.remove(card)
        return left

    def agrees(self, cards: Cards, total: str) -> bool:
        """Whether the cards can have this total, with any of their aces high."""
        cards = self.in_deck(cards)
        with suppress(DuelError):
            stated, hard = self.totals[total], sum(cards)
            if stated == ANY_BUST:
                return is_bust(cards, self.rules)
            return stated in [hard + n * self.rules.ace_bonus for n in range(cards.count(1) + 1)]
        return False

    def same_total(self, one: str, other: str) -> bool:
        with suppress(DuelError):
            both = {self.totals[one], self.totals[other]}
            return len(both) == 1 or (ANY_BUST in both and all(map(self.is_bust, (one, other))))
        return False

    def is_bust(self, total: str) -> bool:
        stated = self.totals[total] or 0
        return stated == ANY_BUST or stated > self.rules.highest


class _Style(NamedTuple):
    """What one line cannot show, settled for the whole log."""

    showings: int  # of each hand
    has_cards: bool  # and not only totals
    tells_moves: bool
    rounds_are_hands: bool  # a column or marker such as "game" may also number a whole evening
    bare_are_scores: bool  # "Ann: 17" is the score of her last hand, and no hand of its own

    def numbers_the_hand(self, step: Step) -> bool:
        """Whether a step's round holds just one hand of each player."""
        return bool(step.round) and self.rounds_are_hands


def _style_of(sample: list[Step], values: _Values) -> _Style:
    # A move on a line such as "Ann: 10 7, stand" says nothing of how other lines relate.
    alone = {step.line for step in sample if step.form == BARE and step.cards}
    moves = sum(
        bool(
            step.drew
            or step.action == FINAL
            or {"hit", "stand"} & {*(values.moves[step.action] or ())}
        )
        for step in sample
        if step.line not in alone
    )
    tells_moves = 20 * moves >= len(sample)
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
        held, shown = values.legible[before.cards], values.legible[step.cards]
        if step.cards:
            new_deals += bool(values.beyond(held, shown)) or not held
        elif held and step.form == BARE:
            agreeing.append(values.agrees(held, step.total))
            labelled |= before.form == TOLD or bool(step.round) or tells_moves
        elif not held:
            new_deals += not tells_moves or before.action == "stand"
    return _Style(
        showings=_showings(sample),
        has_cards=any(step.cards or step.drew for step in sample),
        tells_moves=tells_moves,
        rounds_are_hands=2 * new_deals < len(rounds),
        bare_are_scores=2 * sum(agreeing) > len(agreeing) and (labelled or sum(agreeing) > 4),
    )


@dataclass(slots=True)
class _Hand:
    """A hand as far as its steps have told it."""

    values: _Values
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

    @property
    def draws(self) -> int:
        """The number of cards beyond the deal; negative while the deal is not whole."""
        return len(self.cards) - self.values.rules.start_cards

    @property
    def stood(self) -> bool:
        return self.move == "stand"

    def hard_total(self) -> Points:
        return sum(self.values.in_deck(self.cards))

    def holds_a_bust(self) -> bool:
        return is_bust(self.values.in_deck(self.cards), self.values.rules)

    def score(self) -> Points:
        if self.cards:
            return self.values.score(self.cards)
        total, rules = self.values.totals[self.total] or 0, self.values.rules
        return rules.highest + rules.step if total == ANY_BUST else total

    def in_play(self) -> bool:
        return not (self.stood or self.final) and self.score() <= self.values.rules.highest

    def is_over(self) -> bool:
        """Whether the hand needs no stand to end it."""
        rules = self.values.rules
        if self.score() >= rules.highest:
            return True
        return self.draws >= 0 and bool(ending_of(self.values.in_deck(self.cards), rules))

    def has_spare_hits(self) -> bool:
        return self.hits > max(self.draws, 0)

    def awaits_a_card(self) -> bool:
        return self.move == "hit" and (self.has_spare_hits() if self.text else self.hits > 0)

    def grows_into(self, shown: Cards) -> bool:
        """Whether these are the hand's cards and then more, or after a hit, one more anywhere."""
        held, now = self.values.in_deck(self.cards), self.values.in_deck(shown)
        if now[: len(held)] == held:
            return True
        return (
            self.move == "hit" and len(now) == len(held) + 1 and not self.values.beyond(held, now)
        )


class _Joiner:
    """Keeps each player's open hand. A fault spoils that hand, which still takes its own steps."""

    def __init__(self, reader: CardReader, remarks: Remarks, sample: list[Step]) -> None:
        self.rules, self.remarks, self.start = reader.rules, remarks, reader.rules.start_cards
        self.values = _Values(reader)
        self.style = style = _style_of(sample, self.values)
        self.endings = _Endings(self.values, style, remarks)
        if style.showings > 1:
            remarks.notes.append(f"Most hands are shown {style.showings} times, and count once.")

    def hands(self, steps: Iterable[Step]) -> Iterator[Entry]:
        open_hands: dict[str, _Hand] = {}
        after_a_stray: set[str] = set()  # players whose last line was a fault in no hand
        before = Step(0, "")
        for step in steps:
            if (
                step.fault
                and self.style.tells_moves
                and not (step.form or step.cards or step.round)
            ):
                # Nothing is left of this row, so it may be part of the hand above it.
                step = step._replace(player=step.player or before.player, round=before.round)
            before = step
            player = step.player.strip().casefold()
            hand = open_hands.get(player)
            first, step = step, self._as_meant(hand, step) if step.drew and step.form else step
            if player in after_a_stray and not step.fault:
                after_a_stray.remove(player)
                if self._lacks_its_deal(hand, step):  # so the stray line was the deal
                    yield from self.endings.close(player, hand)
                    hand = _Hand(self.values, step, step, UNREADABLE, spoiled=True)
                    open_hands[player] = hand
            same_round = hand if hand and step.round == hand.first.round else None
            if not (hand and same_round and self._continues(hand, step)):
                again = same_round if same_round and same_round.shown_again else None
                if not (step.has_values or again):
                    if step.fault:
                        self.remarks.reject(step.line, step.fault)
                        after_a_stray.add(player)
                    if step.fault or step.form == ASKED:
                        continue
                yield from self.endings.close(player, hand)
                open_hands[player] = hand = _Hand(self.values, first, step)
                if again and not step.cards and (step.drew or not step.total or step.action):
                    hand.text, hand.cards = again.text, again.cards
                    hand.total = "" if again.cards or step.total else again.total
            try:
                self._add(hand, step)
            except DuelError as error:
                if not hand.spoiled:
                    self.remarks.reject(step.line, error)
                hand.spoiled = True
            hand.last = step
        for player, hand in open_hands.items():
            yield from self.endings.close(player, hand)
        yield from self.endings.without_a_stand()
        yield from self.endings.without_the_last_card()

    def _lacks_its_deal(self, before: _Hand | None, step: Step) -> bool:
        """Whether a step must follow a deal, and cannot belong to the finished hand before it."""
        is_a_hand = step.cards or (step.form == BARE and not self.style.bare_are_scores)
        if is_a_hand or not self.style.has_cards:
            return False
        is_a_move = step.drew or self.values.moves[step.action]
        if is_a_move or before is None or step.round != before.first.round:
            return True
        return not self.values.agrees(before.cards, step.total)

    def _as_meant(self, hand: _Hand | None, step: Step) -> Step:
        """Several cards, as in "Ann draws 3H 9D", add to her hand, or else they are her hand."""
        drew = self.values.legible[step.drew]
        if len(drew) < 2:
            return step
        moves = self.values.moves[step.action]
        if hand and moves and step.round == hand.first.round and hand.in_play():
            dealt_alike = step.action == hand.first.action and not self.style.numbers_the_hand(step)
            if not (dealt_alike or hand.draws < 0 or hand.grows_into(drew)):
                return step
        action = "" if moves == ["hit"] else step.action
        return step._replace(cards=step.drew, drew="", action=action)

    def _continues(self, hand: _Hand, step: Step) -> bool:
        """Whether a step of the same player and round belongs to this hand."""
        numbered = self.style.numbers_the_hand(step)
        if step.fault and step.line == hand.last.line:
            return True
        if step.cards:
            return not hand.final and self._shows_again(hand, step, numbered)
        if hand.shown_again and (step.drew or self.values.moves[step.action]):
            return hand.asked and step.form == TOLD and step.action == "stand"
        if step.drew:  # where hands are dealt a card at a time, a draw after the end starts one
            ended = hand.stood or "bust" in hand.total.lower()
            return numbered or not (ended and hand.first.drew)
        if step.total:
            return self._is_its_total(hand, step, numbered)
        if step.fault:
            return (self.style.tells_moves or numbered) and hand.in_play()
        return step.form != ASKED or hand.in_play()

    def _is_its_total(self, hand: _Hand, step: Step, numbered: bool) -> bool:
        """Whether a total without cards is this hand's, and is no hand of its own."""
        if hand.text:
            if step.form == TOLD or numbered or self.style.bare_are_scores:
                return True
            if hand.move and step.form and self.values.agrees(hand.cards, step.total):
                return True
            unscored = not (hand.total or hand.spoiled)
            return hand.move == "hit" and unscored and (bool(step.form) or hand.in_play())
        after_a_hit = hand.move == "hit" and (step.form or step.round)
        if after_a_hit and (hand.awaits_a_card() or numbered):
            return True
        if step.fault or (hand.spoiled and not hand.total):
            return numbered or (not step.fault and step.action == "stand")
        if not (step.form and self.values.same_total(hand.total, step.total)):
            return False
        if hand.stood and step.action == "stand":
            return hand.asked
        said_twice = "bust" in hand.total.lower() and "bust" in step.total.lower()
        return numbered or (self.style.tells_moves and not said_twice and step.form == TOLD)

    def _shows_again(self, hand: _Hand, step: Step, numbered: bool) -> bool:
        """Whether these cards are the hand as it was or has become, and no new deal."""
        held, shown = hand.cards, self.values.legible[step.cards]
        whole = not step.fault and self.values.is_legible(step.cards)
        size = len(shown) + (not whole)
        if not hand.text:  # only the value of a card that was face up may come before its hand
            lone = self.values.in_deck((hand.score(),))[0] if 0 < hand.score() < 12 else None
            return lone in self.values.in_deck(shown) and (self.start > 1 or self.style.tells_moves)
        if hand.draws < 0 and not hand.spoiled:
            return not hand.stood and not self.values.beyond(held, shown)
        if hand.showings < self.style.showings and whole and shown == held and not hand.move:
            return True
        if not (self.style.tells_moves or numbered or hand.move == "hit"):
            return False
        missing = len(self.values.beyond(held, shown))
        if hand.halves and shown[:1] == held[:1] and (missing or hand.stood):
            hand.halves, hand.move, hand.cards = hand.halves - 1, "", shown
            return True
        if not whole or (hand.spoiled and (hand.draws < 0 or missing)):
            under_way = hand.draws < 0 or (self.style.tells_moves and hand.in_play())
            if step.action == FINAL or (numbered and under_way and size >= self.start):
                return True
            if not shown and hand.awaits_a_card():  # all that is left of the answer to a hit
                return True
            grows = size > len(held) and not hand.stood and hand.score() <= self.rules.highest
            again = size == len(held) and hand.grown
            return size > self.start and missing <= (not whole) and (grows or again)
        if not missing and size == len(held):
            return self._is_the_same(hand, step)
        if not hand.in_play():
            return numbered and not missing  # a draw after the end, which is a fault
        # After a hit, a longer hand that does not follow from this one is a fault in it.
        return hand.grows_into(shown) or (
            size > self.start and hand.awaits_a_card() and not hand.spoiled
        )

    def _is_the_same(self, hand: _Hand, step: Step) -> bool:
        """Whether equal values are this hand again and not a new deal."""
        if step.round and (self.style.rounds_are_hands or step.is_dealers):
            return True  # a dealer's hand may be repeated beside each player's
        suits = [
            sorted(suited_cards(text)) for text in (hand.text, self.values.split[step.cards][0])
        ]
        if all(suits) and suits[0] != suits[1]:
            return False
        if step.action == FINAL:
            return True
        if hand.stood:
            return not (step.action or step.drew) or (hand.asked and step.action == "stand")
        if hand.draws > 0:
            return hand.grown or hand.in_play()
        return not hand.move and (all(suits) or bool(step.action))

    def _add(self, hand: _Hand, step: Step) -> None:
        """Bring the hand up to this step. A spoiled hand is followed too, to find where it ends."""
        awaited, moves = hand.awaits_a_card(), self.values.effects[step.action]
        shown, drew = self.values.legible[step.cards], self.values.legible[step.drew]
        total, fault = step.total, step.fault or self._fault(hand, step)
        if step.cards:
            total = total or self.values.split[step.cards][1]
            if len(shown) > self.start and drew == shown[-len(drew) :]:
                drew = ()  # the hand is shown with its new card
            fault = self._show(hand, step, shown) or fault
        if drew:
            if not hand.text and (lone := hand.score()) in self.rules.cards:
                hand.text, hand.cards = str(lone), (lone,)  # the number was the card dealt
            if not step.form and total and self.values.agrees(hand.cards, total):
                total = ""  # it is the total before the draw
            hand.text, hand.cards = f"{hand.text} {step.drew}", hand.cards + drew
            hand.total, hand.grown = "", True
        if step.cards or (total and not hand.text):
            hand.shown_again = hand.stood and not (step.action or self.style.numbers_the_hand(step))
            hand.hits *= bool(hand.text)  # where only totals are given, this one answers the hit
        self.endings.stepwise |= awaited and not hand.awaits_a_card()
        hand.final |= step.action == FINAL and bool(step.cards)
        if not step.form:
            hand.hits += moves.count("hit")
        elif "hit" in moves and not step.drew:  # it may be typed, and then told
            hand.hits = max(hand.draws, 0) + 1
        if move := next((move for move in reversed(moves) if move != "bust"), "hit" * bool(drew)):
            hand.move, hand.asked, hand.shown_again = move, step.form == ASKED, False
        if self.values.moves[step.action] == ["split"]:
            hand.halves = 2
        if fault:
            raise DuelError(fault)
        self._take_total(hand, step, total or "bust" * ("bust" in moves and not hand.total))

    def _fault(self, hand: _Hand, step: Step) -> str:
        """Return why this step cannot follow the hand, or "" if it can."""
        moves = self.values.moves[step.action]
        if moves is None:
            return f"Cannot read {quoted(step.action)} as a move. Write hit or stand."
        for move in moves:
            if move not in ("hit", "stand", "bust"):
                return f"This hand has a {move}, and the game has only hit and stand."
        try:
            self.values.cards[step.cards], self.values.cards[step.drew]
        except DuelError as error:
            return error.message
        shows_more = bool(step.cards) and len(self.values.cards[step.cards]) > len(hand.cards)
        if hand.stood and (step.drew or "hit" in moves or shows_more):
            return "This hand draws after it has stood."
        if step.drew and not step.cards and hand.holds_a_bust():
            return "This hand has a draw after a bust."
        bare_number = step.form == BARE and not (hand.text or step.cards or step.is_dealers)
        needs_cards = self.style.has_cards and self.start > 1
        if bare_number and needs_cards and as_points(step.total) in self.rules.cards:
            return f"{step.total} could be one card or a total. Give all the cards of the hand."
        if step.form and not (hand.text or hand.total or step.has_values):
            return "This move has no hand. Give the player's cards on a line before it."
        return ""

    def _show(self, hand: _Hand, step: Step, shown: Cards) -> str:
        """Take the cards that a step shows. Return the fault if they are not this hand's."""
        held, text, fault = hand.cards, self.values.split[step.cards][0], ""
        if hand.draws >= 0:
            added = self.values.beyond(shown, held)
            if len(shown) == len(held) and not added:
                hand.showings += 1
                return ""
            if not (hand.move or step.action or step.drew or step.is_dealers):
                self.remarks.count("Taken as the hand before, with a further card", step.line)
            if not hand.grows_into(shown):
                fault = f"These cards do not follow from the hand on line {hand.last.line}."
            elif self.values.in_deck(shown[: len(held)]) != self.values.in_deck(held):
                text, shown = f"{hand.text} {min(added)}", (*held, min(added))
            hand.grown = True
        hand.text, hand.cards, hand.total, hand.showings = text, shown, "", 1
        return fault if self.values.is_legible(step.cards) else ""

    def _take_total(self, hand: _Hand, step: Step, total: str) -> None:
        """A row's total may be the hand's last. A line's is checked against the cards so far."""
        if self.values.totals[total] is None:
            return
        known = hand.draws >= 0 and set(hand.cards) <= self.rules.cards.keys()
        waits = hand.awaits_a_card() and not step.cards
        if step.form and known and not waits and not self.values.agrees(hand.cards, total):
            raise DuelError(
                f"The total contradicts the cards: {card_names(hand.cards, self.rules.soft_cards)} "
                f"scores {hand.score()}, not {quoted(total)}."
            )
        if self.values.totals[total] != ANY_BUST or not self.values.is_bust(hand.total):
            hand.total = total


class _Endings:
    """Passes on finished hands. Those in doubt wait until the whole log shows what is usual."""

    def __init__(self, values: _Values, style: _Style, remarks: Remarks) -> None:
        self.values, self.rules, self.style, self.remarks = values, values.rules, style, remarks
        self.stands: Counter[str] = Counter()
        self.undecided: defaultdict[str, list[_Hand]] = defaultdict(list)  # no stand, yet not over
        self.cut_short: list[_Hand] = []  # by a hit whose card is not given
        self.stepwise = False  # some hit has been followed by what it led to

    def close(self, player: str, hand: _Hand | None) -> Iterator[Entry]:
        """Yield a hand that takes no more steps, or reject it, or keep it for the end."""
        if hand is None or hand.spoiled:
            return
        if hand.stood and hand.cards and hand.has_spare_hits():
            self.remarks.reject(hand.first.line, "This hand has more hits than cards drawn.")
        elif hand.stood or not (hand.move or self.style.tells_moves) or hand.is_over():
            self.stands[player] += hand.stood
            yield hand.entry()
        elif hand.awaits_a_card():
            self.cut_short.append(hand)
        else:
            self.undecided[player].append(hand)

    def without_a_stand(self) -> Iterator[Entry]:
        """A missing stand matters only if the player's other hands have one."""
        for player, hands in self.undecided.items():
            for hand in hands:
                line, dealt = hand.first.line, hand.draws >= 0 or hand.first.form == TOLD
                if self.stands[player] <= len(hands) / 2 or not dealt or hand.final:
                    yield hand.entry()
                elif hand.move and hand.draws != 0:
                    self.remarks.reject(line, "This hand has no stand, as others do. Finish it.")
                elif hand.draws <= 0:
                    self.remarks.count("Left out, as dealt but never played", line)
                else:
                    self.remarks.count("Taken as finished, though no stand follows", line)
                    yield hand.entry()

    def without_the_last_card(self) -> Iterator[Entry]:
        """No choice follows the last card, so any card that busts tells the same of the player."""
        highest, target = max(self.rules.cards), self.rules.highest
        for hand in self.cut_short:
            hard = hand.hard_total() or hand.score()
            bounded = hand.hits == hand.draws + 1 or (not hand.cards and hand.first.round)
            said_bust = self.values.is_bust(hand.total) and hard + highest > target
            unsaid = not (hand.cards and hand.total) or self.values.agrees(hand.cards, hand.total)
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
        return hard + max(*self.rules.cards, 1 + self.rules.ace_bonus) >= self.rules.highest
