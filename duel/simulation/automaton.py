"""The simulator's own account of hands: what each card leads to, and how each hand ranks."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array
from duel.game.cards import Cards
from duel.game.hands import BUST, NOTHING, Seen, as_sight, shown, shows_size, visible
from duel.game.policy import Detail, Holdings
from duel.game.rules import Rules

# Numbers the states of an automaton as a search finds them.


class Numbering:
    """Gives integer keys the numbers 0, 1, 2 and so on, each key once."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def keys(self) -> Array:
        """Return all the keys so far, in the order of their numbers."""
        return np.array(list(self._numbers))

    def add(self, keys: Array) -> tuple[Array, Array]:
        """Return the number of each key, and the new keys in the order of their numbers."""
        distinct, where = np.unique(keys.ravel(), return_inverse=True)
        known = len(self._numbers)
        numbers = np.array(
            [self._numbers.setdefault(key, len(self._numbers)) for key in distinct.tolist()],
            dtype=np.uint32,
        )
        return numbers[where].reshape(keys.shape), distinct[numbers >= known]


# The simulator's own account of what a player's face-up cards show.


class FaceUp(NamedTuple):
    """A "pile" is some face-up cards, known by their total and high aces. Pile 0 is empty."""

    child: Array  # [pile, card value] → pile
    sight: Array  # pile → its place in `sights`
    sights: list[Seen]  # a bust, then the totals from the lowest, each soft before hard


def build_face_up(rules: Rules) -> FaceUp:
    """Return all piles, found by adding every card to every pile. All busts are one pile."""
    values, ace = np.array([rules.steps(value) for value in rules.cards]), rules.steps(1)
    target, bonus = rules.steps(rules.highest), rules.steps(rules.ace_bonus)
    shape = (target + 2, target + 1)
    numbering = Numbering()
    _, fresh = numbering.add(np.zeros(1, dtype=np.int64))
    children = []
    while len(fresh):
        hard, high = np.unravel_index(fresh[:, None], shape)
        hard = np.minimum(hard + values, target + 1)
        room = np.maximum(target - hard, 0) // bonus if bonus else 0
        high = np.minimum(high + (values == ace), room)
        child, fresh = numbering.add(np.ravel_multi_index((hard, high), shape))
        children.append(child)
    hard, high = np.unravel_index(numbering.keys(), shape)
    order = np.where(hard > target, -1, 2 * (hard + bonus * high) + (high == 0))
    shown, sight = np.unique(order, return_inverse=True)
    totals = [visible(rules, rules.points(n // 2), n % 2 == 0) for n in shown[1:].tolist()]
    return FaceUp(np.concatenate(children), sight.astype(np.uint32), [BUST, *totals])


MAX_LOOSE_STEPS = 1_000_000


@dataclass(frozen=True, eq=False)
class Automaton:
    """Every array but `child` has an entry for each hand. Hand 0 is empty."""

    rules: Rules
    detail: Detail
    score: Array
    high_aces: Array
    size: Array
    cards: list[Cards]  # empty for a bust, and below Detail.CARDS
    draws: Array  # whether another card must or may be taken
    child: Array  # [hand that draws, card value] → hand

    def __len__(self) -> int:
        return len(self.score)

    @cached_property
    def row(self) -> Array:
        """Each hand's row in `child`; 0 if it has none."""
        return np.where(self.draws, self.draws.cumsum() - 1, 0)

    @cached_property
    def dealt(self) -> Array:
        """Whether each hand has all its starting cards."""
        return self.size >= self.rules.start_cards

    @cached_property
    def chooses(self) -> Array:
        """Whether each hand leaves its player the choice to draw or stand."""
        return np.logical_and(self.draws, self.dealt)

    @cached_property
    def rank(self) -> Array:
        """The higher rank wins. Busts rank 0 or less, and a charlie just below a natural."""
        rules = self.rules
        steps = (self.score / rules.step).astype(np.int32)
        rank = steps + (0 in rules.cards)  # a total of 0 beats a bust
        if rules.charlie:
            rank[self.size == rules.charlie] = natural_rank(rules) - 1
        rank[_is_natural(rules, self.score, self.size)] = natural_rank(rules)
        bust = self.score > rules.highest
        rank[bust] = -steps[bust] if rules.both_bust == "closer" else 0
        return rank

    @cached_property
    def choices(self) -> Holdings:
        """The hands that leave a choice, as policies are asked about them."""
        hands = np.flatnonzero(self.chooses)
        counts = None
        if self.detail == Detail.CARDS:
            counts = np.zeros((len(hands), len(self.rules.cards)), dtype=np.int16)
            held = [card for hand in hands.tolist() for card in self.cards[hand]]
            holder = np.repeat(np.arange(len(hands)), self.size[hands])
            np.add.at(counts, (holder, np.searchsorted(list(self.rules.cards), held)), 1)
        return Holdings(
            rules=self.rules,
            detail=self.detail,
            score=self.score[hands],
            high_aces=self.high_aces[hands],
            size=self.size[hands],
            chooses=self.chooses[hands],
            counts=counts,
        )

    @cached_property
    def sights(self) -> tuple[list[Seen], Array]:
        """All that the second player may see, and which of it each finished hand shows."""
        sight = np.zeros(len(self), dtype=np.uint32)
        if not self.rules.second_sees:
            return [NOTHING], sight
        numbers: dict[Seen, int] = {}
        score, size = self.score.tolist(), self.size.tolist()
        for hand in np.flatnonzero(self.dealt).tolist():
            seen = shown(self.rules, score[hand], size[hand], self.cards[hand] or None)
            sight[hand] = numbers.setdefault(as_sight(seen, self.rules), len(numbers))
        return list(numbers), sight

    @cached_property
    def face_up(self) -> FaceUp:
        return build_face_up(self.rules)

    @cached_property
    def winning_ranks(self) -> Array:
        """For each sight, the least rank of an unbusted hand that beats all that show it."""
        sights, sight = self.sights
        best = np.zeros(len(sights), dtype=np.int32)
        np.maximum.at(best, sight[self.dealt], self.rank[self.dealt])
        return best + (self.rules.tie != "second")


def natural_rank(rules: Rules) -> int:
    """Return the rank of a natural, which is above that of any total and of a charlie."""
    return rules.steps(rules.highest) + 2 + (0 in rules.cards)


def laid_out_deck(rules: Rules) -> Array:
    """Return every card of the shoe, each as its place among the card values."""
    return np.repeat(np.arange(len(rules.shoe), dtype=np.uint16), list(rules.shoe.values()))


def build_automaton(rules: Rules, detail: Detail) -> Automaton:
    """Return all hands, found by drawing every card on every hand, from the empty one on."""
    detail = _least_detail(rules, detail)
    # Totals are counted in steps here, so that halves are whole numbers too.
    values, ace = np.array([rules.steps(value) for value in rules.cards]), rules.steps(1)
    target, bonus = rules.steps(rules.highest), rules.steps(rules.ace_bonus) * (1 in rules.cards)
    # One card past the deal is enough to tell a natural from a target that was drawn to.
    sizes = rules.start_cards + bool(rules.natural) if detail == Detail.TOTAL else rules.most_cards
    # With `bust_on` any total may bust, so every bust has its total raised past the target.
    raised = (target + 1) * bool(rules.bust_on)
    highest = raised + target + rules.start_cards * int(values[-1])
    holdings = _Multisets(rules)
    # A hand's key packs its multiset's number, its total with aces low, its high aces and size.
    shape = (2**22, highest + 1, target // (bonus + ace) + 1 if bonus else 1, sizes + 1)
    numbering = Numbering()
    _, fresh = numbering.add(np.zeros(1, dtype=np.int64))
    found, children = [], []
    while len(fresh):
        held, hard, high, size = np.unravel_index(fresh, shape)
        score = (hard + bonus * high) * rules.step
        may_draw = (hard <= rules.steps(rules.draws_up_to)) & (size < rules.most_cards)
        if rules.in_turns:
            may_draw &= score < rules.highest
        draws = (size < rules.start_cards) | (may_draw & ~_is_natural(rules, score, size))
        found.append((held, score, high, size, draws))

        held, hard, high, size = (part[draws, None] for part in (held, hard, high, size))
        busts = (hard <= target) & ((hard + values > target) | holdings.busting(held[:, 0]))
        hard = hard + values + raised * busts
        room = np.maximum(target - hard, 0) // bonus if bonus else 0
        high = np.minimum(high + (values == ace), room)
        if detail == Detail.CARDS:
            held = holdings.after_each_card(held[:, 0], hard <= target)
        keys = np.ravel_multi_index(
            (np.maximum(held, 0), hard, high, np.minimum(size + 1, sizes)), shape
        )
        # A card of which no copy is left is never drawn. Let it lead back to the same hand.
        child, fresh = numbering.add(np.where(held < 0, fresh[draws, None], keys))
        children.append(child)
    held, score, high, size, draws = map(np.concatenate, zip(*found, strict=True))
    cards = [holdings.cards[number] for number in held.tolist()]
    return Automaton(rules, detail, score, high, size, cards, draws, np.concatenate(children))


def _least_detail(rules: Rules, detail: Detail) -> Detail:
    """Return how finely hands must be told apart, for the rules and the strategies' `detail`."""
    if rules.charlie or rules.max_cards or shows_size(rules):
        detail = max(detail, Detail.SIZE)
    if rules.bust_on == "repeat":
        return Detail.CARDS
    if rules.infinite:
        return detail
    # Totals alone let in hands that a deck cannot make, such as five aces. That is harmless,
    # unless they would pass for something that can be seen, or are very many.
    steps = (
        rules.steps(rules.highest) * (rules.highest // (rules.ace_bonus + 1) + 1) * len(rules.cards)
    )
    steps *= rules.most_cards if detail == Detail.SIZE else 1
    return Detail.CARDS if rules.second_sees or steps > MAX_LOOSE_STEPS else detail


def _is_natural(rules: Rules, score: Array, size: Array) -> Array:
    dealt_the_target: Array = (size == rules.start_cards) & (score == rules.highest)
    return dealt_the_target & bool(rules.natural)


class _Multisets:
    """Numbers the sets of cards that are held. Number 0 is no cards, and stands for any bust."""

    def __init__(self, rules: Rules) -> None:
        self.cards: list[Cards] = [()]
        self._values = list(rules.cards)
        self._copies = [rules.most_cards if rules.infinite else n for n in rules.shoe.values()]
        self._counts = np.zeros((1, len(self._values)), dtype=np.int16)
        self._always_busts = np.array([card in rules.bust_cards for card in self._values])
        self._repeats_bust = rules.bust_on == "repeat"

    def busting(self, held: Array) -> Array:
        """Return [hand, card value] → whether `bust_on` busts the hand that takes that card."""
        return self._counts[held] > 0 if self._repeats_bust else self._always_busts

    def after_each_card(self, held: Array, unbusted: Array) -> Array:
        """Return [hand, card value] → the number of the set then held; −1 if no such card is left.

        Each call takes hands one card longer than the last, so all that it finds are new.
        """
        left = self._counts[held] < self._copies
        column, hand = np.nonzero((left & unbusted).T)
        counts = self._counts[held[hand]]
        counts[np.arange(len(hand)), column] += 1
        _, first, number = np.unique(
            counts.view(f"V{2 * len(self._values)}").ravel(), return_index=True, return_inverse=True
        )
        first, number = np.sort(first), first.argsort().argsort()[number]  # in the order found
        after = np.where(left, 0, -1)
        after[hand, column] = len(self.cards) + number
        made = zip(held[hand[first]].tolist(), column[first].tolist(), strict=True)
        self.cards += [tuple(sorted((*self.cards[old], self._values[new]))) for old, new in made]
        self._counts = np.vstack([self._counts, counts[first]])
        return after
