"""One player's hands as a graph: a forward pass makes a plan, a backward pass values it."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Ints
from duel.engines.exact.listing import GONE, high_aces, multisets, needs_cards, totals
from duel.game.cards import Points
from duel.game.policy import Detail, Holdings
from duel.game.rules import Rules

# A sparse matrix that works on Python integers, and loads SciPy only for heavy work.

# Below this many multiplications, NumPy finishes before SciPy has been imported.
_HEAVY = 1_500_000
_HEAVY_ONCE_IMPORTED = 4_000
_SEVERAL_COLUMNS, _MANY_COLUMNS = 8, 24
_LONG_ROW = 20  # entries; SciPy sums such rows faster once they are sorted
_MOST_PADDING = 3  # times the entries, once each row is as long as the longest


@dataclass(frozen=True, eq=False, repr=False)
class Sparse:
    """The matrix with `weights[i]` at (`rows[i]`, `columns[i]`); repeated cells add up."""

    rows: Array
    columns: Array
    weights: Array
    shape: tuple[int, int]

    @cached_property
    def transposed(self) -> "Sparse":
        return Sparse(self.columns, self.rows, self.weights, self.shape[::-1])

    def __matmul__(self, dense: Array) -> Array:
        height, width = self.shape[0], dense.shape[1]
        if dense.dtype == object:
            return self._times_integers(dense)
        if width >= _SEVERAL_COLUMNS and len(self.rows) * width <= _HEAVY and self._padded:
            columns, weights = self._padded
            by_rows: Array = np.einsum("re,rec->rc", weights, dense.take(columns, axis=0))
            return by_rows
        # Both of these ways add the same terms in the same order.
        heavy = _HEAVY_ONCE_IMPORTED if "scipy.sparse" in sys.modules else _HEAVY
        if width > _MANY_COLUMNS or len(self.rows) * width > heavy:
            by_scipy: Array = self._compiled @ dense
            return by_scipy
        product = np.empty((width, height))
        for index, column in enumerate(np.ascontiguousarray(dense.T)):
            terms = column[self.columns]
            terms *= self.weights
            product[index] = np.bincount(self.rows, terms, height)
        return product.T

    def _times_integers(self, dense: Array) -> Array:
        product = np.zeros((dense.shape[1], self.shape[0]), dtype=object)
        weights = self.weights.astype(object)
        for column, sums in zip(dense.T, product, strict=True):
            used = (column != 0)[self.columns]
            np.add.at(sums, self.rows[used], column[self.columns[used]] * weights[used])
        return product.T

    @cached_property
    def _padded(self) -> tuple[Ints, Array] | None:
        """The columns and weights as [row, entry], if the rows are in order and alike in length."""
        lengths = np.bincount(self.rows, minlength=self.shape[0])
        shape = len(lengths), lengths.max(initial=0)
        if math.prod(shape) > _MOST_PADDING * len(self.rows) or (np.diff(self.rows) < 0).any():
            return None
        filled = np.arange(shape[1]) < lengths[:, None]
        columns, weights = np.zeros(shape, dtype=np.intp), np.zeros(shape)
        columns[filled], weights[filled] = self.columns, self.weights
        return columns, weights

    @cached_property
    def _compiled(self) -> Any:
        from scipy.sparse import coo_array, csr_array

        weights, height = self.weights.astype(float, copy=False), self.shape[0]
        if len(weights) < _LONG_ROW * height:
            return coo_array((weights, (self.rows, self.columns)), shape=self.shape)
        order = in_order(self.rows, height)
        starts = np.append(0, np.bincount(self.rows, minlength=height).cumsum())
        return csr_array((weights[order], self.columns[order], starts), shape=self.shape)


def in_order(numbers: Ints, most: int) -> Ints:
    """Return the positions of numbers from 0 to `most`, smallest first, by a stable radix sort."""
    return numbers.astype(np.min_scalar_type(most)).argsort(kind="stable")


class Flow(NamedTuple):
    """Chances for a player alone with the deck, as [hand, plan], in parts of `unit`."""

    arrives: Array
    stands: Array
    unit: int


class LevelSums(NamedTuple):
    """Sums into one level of hands from the run of hands that are one card away."""

    level: slice
    read: slice
    sums: Sparse


@dataclass(frozen=True, eq=False, repr=False)
class Hands(Holdings):
    """Every hand under some rules. Unless `with_busts`, a bust is whatever chance is left over."""

    with_busts: bool
    hard: Array  # the total with every ace low
    child: Ints  # [hand, card value]: the hand that the card leads to, or GONE
    levels: list[slice]  # runs of hands; every draw leads to a later one
    copies: Array  # of each card value in the shoe; the casino also deals from other shoes

    def __post_init__(self) -> None:
        for array in vars(self).values():
            if isinstance(array, np.ndarray) and array is not self.copies:
                array.flags.writeable = False  # games of the same rules share their hands

    @property
    def held(self) -> Ints:
        """The copies in each hand, [hand, card value]. Hands merged by total do not have this."""
        assert self.counts is not None
        return self.counts

    @cached_property
    def longest(self) -> int:
        """The most cards in any hand."""
        return int(self.size.max())

    @cached_property
    def copies_left(self) -> Array:
        """The copies that each hand leaves in the deck, [hand, card value]."""
        if self.counts is None or self.rules.infinite:
            return np.broadcast_to(self.copies, self.child.shape)
        left: Array = np.maximum(self.copies - self.counts, 0)
        return left

    @cached_property
    def cards_left(self) -> Array:
        """The cards that each hand leaves in the deck; at least 1, so that it can be divided by."""
        left: Array = np.maximum(self.copies.sum() - self.size * (not self.rules.infinite), 1)
        return left

    @cached_property
    def dealt(self) -> Bools:
        """Whether the hand has its starting cards."""
        return self.size >= self.rules.start_cards

    @cached_property
    def possible(self) -> Bools:
        """Whether some way of playing ends on the hand."""
        reached = np.zeros(len(self) + 1, dtype=bool)
        reached[0] = True
        for level in self.levels:
            draws = reached[level] & (self.chooses[level] | ~self.dealt[level])
            reached[self.child[level][draws]] = True
        return reached[:-1] & self.dealt

    @cached_property
    def _edges(self) -> tuple[Array, Array, Array]:
        """For each possible draw: the hand before, the hand after, and the copies of its card."""
        parent, rank = np.nonzero(self.child != GONE)
        return parent, self.child[parent, rank], self.copies_left[parent, rank]

    def _by_level(self, rows: Array, columns: Array, copies: Array) -> list[LevelSums]:
        """Return the sparse matrix of draws, cut into one step for each level of its rows."""
        order = in_order(rows, len(self))
        rows, columns, copies = rows[order], columns[order], copies[order]
        cuts = np.searchsorted(rows, [level.start for level in self.levels] + [len(self)])
        steps = []
        for level, (a, b) in zip(self.levels, pairwise(cuts.tolist()), strict=True):
            read = slice(columns[a:b].min(), columns[a:b].max() + 1) if b > a else slice(0, 0)
            shape = (level.stop - level.start, read.stop - read.start)
            sums = Sparse(rows[a:b] - level.start, columns[a:b] - read.start, copies[a:b], shape)
            steps.append(LevelSums(level, read, sums))
        return steps

    @cached_property
    def _from_parents(self) -> list[LevelSums]:
        parent, child, copies = self._edges
        return self._by_level(child, parent, copies)

    @cached_property
    def _from_children(self) -> list[LevelSums]:
        return self._by_level(*self._edges)

    def find(self, cards: Iterable[Points]) -> int:
        """Return the hand that holds these cards, which must be listed."""
        values, hand = list(self.rules.cards), 0
        for card in sorted(cards):
            hand = int(self.child[hand, values.index(card)])
        return hand

    def within_rules(self, stand: Array) -> Array:
        """Return the chances of standing, [hand, plan], overruled where there is no choice."""
        return np.where(self.chooses[:, None], stand, self.dealt[:, None])

    def forward(self, stand: Array, exact: bool = False, start: Array | None = None) -> Flow:
        """Return the chance of arriving at each hand and of ending there, as [hand, plan].

        Play follows the chances in `stand`, from the empty hand or from the chances in `start`.
        If `exact`, the arrays hold integers, and the unit is so large that nothing is rounded.
        """
        stand = self.within_rules(stand)
        stand, parts = _as_integers(stand) if exact else (stand, 1)
        unit = self._exact_unit(parts) if exact else 1
        divide = np.floor_divide if exact else np.true_divide
        arrives, stands, per_card = np.zeros((3, *stand.shape), dtype=object if exact else float)
        if start is None:
            arrives[0] = unit
        else:
            arrives[: len(start)] = start
        for level, parents, sums in self._from_parents:
            if level.start:
                arrives[level] += sums @ per_card[parents]
            np.multiply(arrives[level], stand[level], out=stands[level])
            if exact:
                stands[level] //= parts
            np.subtract(arrives[level], stands[level], out=per_card[level])
            divide(per_card[level], self.cards_left[level, None], out=per_card[level])
        return Flow(arrives, stands, unit)

    def _exact_unit(self, parts: int) -> int:
        """Return a denominator for every hand's chance, if choices go in so many parts."""
        cards, draws = self.rules.shoe.size, min(len(self.levels), self.rules.most_cards) + 1
        orders = cards**draws if self.rules.infinite else math.perm(cards, min(draws, cards))
        return int(orders * parts**draws)

    def backward(
        self,
        standing: Array,
        stand: Array | None = None,
        wild: float = 0,
        named_by: Array | None = None,
    ) -> tuple[Array, Array]:
        """Return the worth of each hand, and of drawing on it, from that of `standing` on it.

        All are [hand, plan], and an unlisted bust is worth 0. Play follows the chances in
        `stand`, or else is the best. With the chance `wild`, a card is whichever value leads to
        the most worth, or to the most of `named_by`.
        """
        worth, drawing = np.zeros((2, *standing.shape))
        for level, children, sums in reversed(self._from_children):
            hit = (sums @ worth[children]) / self.cards_left[level, None]
            if wild:
                hit = (1 - wild) * hit + wild * self._best_child(level, worth, named_by)
            drawing[level] = hit
            chance = standing[level] >= hit if stand is None else stand[level]
            chance = np.where(self.chooses[level, None], chance, self.dealt[level, None])
            worth[level] = chance * standing[level] + (1 - chance) * hit
        return worth, drawing

    def _best_child(self, level: slice, worth: Array, named_by: Array | None) -> Array:
        """Return the worth of each hand of a level after the card that its player would name."""
        child = self.child[level]
        listed = (child != GONE)[..., None]
        aim = np.where(listed, (worth if named_by is None else named_by)[child], -1)
        return np.take_along_axis(worth[child] * listed, aim.argmax(axis=1)[:, None], axis=1)[:, 0]


def build_hands(rules: Rules, detail: Detail = Detail.CARDS, with_busts: bool = False) -> Hands:
    """Return the smallest graph that tells hands apart in this detail, and as the rules need."""
    if needs_cards(rules, with_busts):
        detail = Detail.CARDS
    elif rules.charlie or rules.max_cards or rules.bust_ends:
        detail = max(detail, Detail.SIZE)
    if detail == Detail.CARDS:
        states = multisets(rules, with_busts)
    else:
        states = totals(rules, with_busts, with_size=detail == Detail.SIZE)
    hard, size = states.hard, states.size
    high = high_aces(hard, states.aces, rules.highest, rules.ace_bonus)
    score = hard + rules.ace_bonus * high
    chooses = (size >= rules.start_cards) & (hard <= rules.draws_up_to) & (size < rules.most_cards)
    if rules.in_turns:
        chooses &= score < rules.highest
    return Hands(
        rules=rules,
        detail=detail,
        score=score,
        high_aces=high,
        size=size,
        chooses=chooses & ~is_natural(rules, score, size),
        counts=states.counts,
        with_busts=with_busts,
        hard=hard,
        child=states.child,
        copies=np.array(list(rules.shoe.values())),
        levels=[slice(*ends) for ends in pairwise(states.level_starts)],
    )


def is_natural(rules: Rules, score: Array, size: Ints) -> Bools:
    """Return whether each hand was dealt the target, under rules that pay for that."""
    dealt_target: Bools = (score == rules.highest) & (size == rules.start_cards)
    return dealt_target & bool(rules.natural)


def as_fraction(number: float) -> Fraction:
    """Return the fraction that a person means by a float: 0.3 is 3/10, and 1/3 is 1/3."""
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(repr(float(number)))


def whole_numbers(fractions: Sequence[Fraction]) -> tuple[Array, int]:
    """Return the numerators over the least common denominator, and that denominator."""
    unit = math.lcm(*(fraction.denominator for fraction in fractions))
    return np.array([int(fraction * unit) for fraction in fractions], dtype=object), unit


def _as_integers(chances: Array) -> tuple[Array, int]:
    """Return chances as whole numbers of equal parts, and the number of parts in 1."""
    distinct, index = np.unique(chances, return_inverse=True)
    whole, parts = whole_numbers([as_fraction(float(chance)) for chance in distinct])
    return whole[index.reshape(chances.shape)], parts
