"""A duel under some rules: both players' hands, what the second sees, and what plans are worth."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.engines.exact import sub_hands
from duel.engines.exact.coupling import (
    Coupling,
    Independent,
    PairByPair,
    Side,
    all_factors,
    cancels_badly,
    ratios,
)
from duel.engines.exact.hands import Hands, build_hands, is_natural
from duel.engines.exact.listing import (
    SHOW_LESS,
    check_multisets,
    check_table,
    is_small,
    needs_cards,
)
from duel.engines.exact.sub_hands import SubHands
from duel.game.hands import NOTHING, Seen, as_sight, shown, shows_size
from duel.game.policy import Detail
from duel.game.rules import (
    FIRST,
    SECOND,
    Rules,
    Seat,
    check_one_hand,
    check_two_players,
    other_seat,
)

# Who wins: each finished hand has an outcome, and a payoff is a table of outcome by outcome.

BUSTED = 0  # the outcome of a bust that is not listed


def over_bust(paid: Array, bust: Array) -> Array:
    """Return payoffs, [one player's outcome, ...], in a form that needs no list of their busts.

    Each row becomes what it gains over `bust`, and a last row is `bust` itself. Pay that row to
    what the player holds before drawing, which is certain, and the mean is the same.
    """
    return np.vstack([paid - bust, bust])


def _strength(hands: Hands) -> Array:
    """Return a number for each hand that is higher for a better one, and at most 0 for a bust."""
    rules = hands.rules
    strength = np.where(hands.size == rules.charlie, rules.highest + 1, hands.score)
    if 0 in rules.cards:  # a total of 0 beats a bust
        strength = np.maximum(strength, rules.step / 2)
    strength[is_natural(rules, hands.score, hands.size)] = rules.highest + 2
    bust = (rules.highest - hands.hard) * (rules.both_bust == "closer")
    if rules.bust_ends:  # the later a bust comes, the better; those in the deal come together
        drawn = hands.size - rules.most_cards if rules.turns == "alternate" else 0
        bust = np.where(hands.size > rules.start_cards, drawn, bust - rules.most_cards)
    return np.where(hands.hard > rules.highest, bust, strength)


_PAIRS_AT_ONCE = 10_000


class Standing(NamedTuple):
    """What standing on each of a seat's hands can come to. An impossible hand has neither."""

    lost: Bools  # a certain loss, where a draw is allowed and can be no worse
    alive: Bools  # some hand that the other player may hold does not beat it


class Showdown:
    """Tables are [the first player's outcome, the second's], from the first player's side.

    Outcomes are numbered from the worst. One more number, `anything`, stands for the empty hand,
    which carries the busts that are not listed: see `over_bust`.
    """

    def __init__(self, rules: Rules, hands: Sequence[Hands]) -> None:
        self.rules = rules
        self.hands = hands
        strengths = [_strength(held) for held in hands]
        finished = [strength[held.dealt] for strength, held in zip(strengths, hands, strict=True)]
        # np.unique would import numpy.ma, which costs more than the whole matrix.
        self.strength = np.array(sorted({0}.union(*(each.tolist() for each in finished))))
        self.anything = len(self.strength)
        self.outcome = tuple(  # for each seat, the outcome of each hand
            np.where(held.dealt, self.strength.searchsorted(strength), self.anything)
            for strength, held in zip(strengths, hands, strict=True)
        )

    @cached_property
    def result(self) -> Ints:
        """1 for a win, 0 for a draw, −1 for a loss."""
        first, second = self.strength[:, None], self.strength[None, :]
        winner = {"first": 1, "second": -1}
        level = np.where(
            first > 0, winner.get(self.rules.tie, 0), winner.get(self.rules.both_bust, 0)
        )
        if self.rules.bust_ends:  # of two busts on the same turn, the first player's comes first
            level = np.where((first <= 0) & (first > -self.rules.most_cards), -1, level)
        return np.where(first == second, level, np.where(first > second, 1, -1))

    @cached_property
    def natural(self) -> Bools:
        """Whether just one of the two has a natural."""
        has: Bools = self.strength == self.rules.highest + 2
        return has[:, None] ^ has[None, :]

    def gain(self, seat: Seat) -> Array:
        """Return the table of what this seat is paid."""
        to_first: Array = self.result * np.where(self.natural, self.rules.natural or 1, 1)
        return to_first if seat == FIRST else -to_first

    def wins(self, seat: Seat) -> Ints:
        """Return the table that is 1 where this seat wins, and 0 elsewhere."""
        return np.where(self.result == (1 if seat == FIRST else -1), 1, 0)

    def standing(self, seat: Seat, theirs: Ints) -> Standing:
        """Return where standing is a certain loss, if the other player ends on one of `theirs`.

        It is certain if each of those hands that the deck holds beside this seat's beats it. A bust
        counts among them, unless the rules would have declared it.
        """
        rules, other = self.rules, other_seat(seat)
        mine, others = self.hands[seat], self.hands[other]
        if rules.bust_ends:
            theirs = theirs[others.hard[theirs] <= rules.highest]
        outcomes, outcome_of = np.unique(self.outcome[other][theirs], return_inverse=True)
        choices = np.flatnonzero(mine.chooses & (mine.score < rules.highest))
        beaten = self.wins(other).swapaxes(0, seat)[self.outcome[seat][choices, None], outcomes] > 0
        lost, alive = np.zeros((2, len(mine)), dtype=bool)
        waiting, places, size = np.arange(len(choices)), np.argsort(outcome_of, kind="stable"), 1
        # From their worst hand up, so that the first one that fits beside a hand decides.
        while len(waiting) and len(places):
            some, places = places[:size], places[size:]
            fits = np.ones((len(waiting), len(some)), dtype=bool)
            if rules.shared and len(outcomes) > 1:
                room = others.copies - others.held[theirs[some]]
                for held, left in zip(mine.held[choices[waiting]].T, room.T, strict=True):
                    fits &= held[:, None] <= left
            found = fits.any(axis=1)
            decided, waiting = waiting[found], waiting[~found]
            loses = beaten[decided, outcome_of[some[fits[found].argmax(axis=1)]]]
            lost[choices[decided]], alive[choices[decided]] = loses, ~loses
            size = 1 + _PAIRS_AT_ONCE // max(len(waiting), 1)
        return Standing(lost, alive)

    def lowest_limits(self, seat: Seat, theirs: Ints) -> Ints:
        """Return the lowest hard and soft limits, in steps, that stand on no total that is lost."""
        hands, (lost, alive) = self.hands[seat], self.standing(seat, theirs)
        totals, soft = hands.in_steps(hands.score), hands.high_aces > 0
        hopeless = (
            np.setdiff1d(totals[lost & kind], totals[alive & kind]) for kind in (~soft, soft)
        )
        return np.array([each.max(initial=-1) + 1 for each in hopeless])

    def over_bust(self, table: Array, seat: Seat) -> Array:
        """Return the table with this seat's unlisted busts carried by its empty hand."""
        own = table.swapaxes(0, seat)
        unlisted = own[BUSTED] * (not self.hands[seat].with_busts)
        return over_bust(own, unlisted).swapaxes(0, seat)

    def in_full(self, table: Array, seat: Seat) -> Array:
        """Return the table as it is, with nothing paid to this seat's empty hand."""
        return np.pad(table, [(0, seat == FIRST), (0, seat == SECOND)])


# What the second player may see of the first player's finished hand. Each such thing is a sight.
#
# See "What is seen" in docs/background/mathematics.md.


def list_sights(first: Hands) -> tuple[list[Seen], Ints]:
    """Return every sight, in order, and the number of the sight that each hand shows."""
    rules = first.rules
    sight_of = np.zeros(len(first), dtype=np.intp)
    if not rules.second_sees:
        return [NOTHING], sight_of
    hands = np.flatnonzero(first.possible)
    open_cards = "cards" in rules.second_sees and first.counts is not None
    facts = [
        (score, size, first.cards[hand] if open_cards and score <= rules.highest else None)
        for hand, score, size in zip(
            hands.tolist(), first.score[hands].tolist(), first.size[hands].tolist(), strict=True
        )
    ]
    seen = {fact: as_sight(shown(rules, *fact), rules) for fact in set(facts)}
    sights = sorted(set(seen.values()), key=lambda s: (bool(s.bust), s.total, s.size, s.cards))
    number = {sight: index for index, sight in enumerate(sights)}
    sight_of[hands] = [number[seen[fact]] for fact in facts]
    return sights, sight_of


class ShownHands:
    """The first player's hands that are shown card by card.

    Each is a sight of its own, and thousands of sights are quicker taken pair by pair.
    """

    def __init__(self, first: Side, hands: Ints, second: Side) -> None:
        self.hands = hands
        self._outcomes = first.outcome[hands], second.outcome
        self._ratios: Floats | float = 1.0
        if first.hands.rules.shared:
            factors = all_factors(first.hands, hands, second.hands, np.arange(len(second.hands)))
            self._ratios = ratios(factors, np.arange(len(hands)))

    def payoffs(self, table: Array) -> Floats:
        """Return R(a, b) · payoff(a, b), as [face-up hand, second player's hand]."""
        first, second = self._outcomes
        paid: Floats = table[:, second][first]
        return self._ratios * paid


_GAMES_KEPT = 4
_CELLS_IN_A_PART = 500_000  # the second player's hands, times sights


class Game:
    """All that depends on the rules alone. `hands` and `sides` have an entry for each seat.

    A hidden game has one sight. With `exact`, values are Python integers, for fractions.
    The latest small games share their hands, and what follows from those, with later ones.
    """

    def __init__(self, rules: Rules, detail: Detail = Detail.TOTAL, exact: bool = False) -> None:
        check_two_players(rules)
        check_one_hand(rules)
        self.rules = rules
        self.exact = exact
        self._is_kept = is_kept(rules)
        detail = detail if rules.infinite else Detail.CARDS
        self.hands = (_kept_hands if self._is_kept else _hands_by_seat)(rules, detail)
        self.showdown = (_kept_showdown if self._is_kept else Showdown)(rules, self.hands)
        self.sides = tuple(map(Side, self.hands, self.showdown.outcome))
        sights = _kept_sights if self._is_kept else list_sights
        self.sights, self.sight_of = sights(self.hands[FIRST])
        self._is_counted = np.ones(len(self.sight_of), dtype=bool)  # of the first player's hands
        check_table(len(self.hands[SECOND]), len(self.sights), "a thing seen", SHOW_LESS)

    @property
    def shows_cards(self) -> bool:
        """Whether the second player sees the very cards of every unbusted hand."""
        return bool(self._is_face_up.any())

    def parts(self) -> Iterator["Game"]:
        """Yield the game a few sights at a time, if it `shows_cards`; or else whole."""
        if not self.shows_cards:
            yield self
            return
        at_once = 1 + _CELLS_IN_A_PART // len(self.hands[SECOND])
        for start in range(0, len(self.sights), at_once):
            yield Part(self, slice(start, start + at_once))

    @cached_property
    def coupling(self) -> Coupling:
        """The quickest way to sum over the opponent's hands that keeps its digits."""
        if not self._by_sub_hands:
            return PairByPair() if self.rules.shared else Independent()
        sub_hands = _kept_sub_hands if self._is_kept else SubHands
        return sub_hands(self.hands[SECOND], self.hands[FIRST].longest, self.exact)

    @cached_property
    def _by_sub_hands(self) -> bool:
        return self.rules.shared and (self.exact or not cancels_badly(self.rules))

    def sights_of(self, seat: Seat) -> Sequence[Seen]:
        """Return all that a seat may have seen when it plays."""
        return self.sights if seat == SECOND else (NOTHING,)

    def sure_losses(self, seat: Seat) -> Bools:
        """Return where a seat loses for certain by standing, as [hand, sight]."""
        if seat == SECOND and (self.rules.second_sees or self.rules.bust_ends):
            return self._second_sure_losses
        return np.zeros((len(self.hands[seat]), 1), dtype=bool)

    @cached_property
    def _second_sure_losses(self) -> Bools:
        possible = self.hands[FIRST].possible & self._is_counted
        showing = (np.flatnonzero(possible & (self.sight_of == n)) for n in range(len(self.sights)))
        return np.stack([self.showdown.standing(SECOND, hands).lost for hands in showing], axis=1)

    @cached_property
    def sure_wins(self) -> tuple[Bools, Ints]:
        """Where the second player, by standing, beats every hand that shows a sight.

        Sights fall into a few kinds: this is [kind, second player's hand], and each sight's kind.
        """
        first, second = self.sides
        best_shown = np.zeros(len(self.sights), dtype=np.intp)
        possible = first.hands.possible & self._is_counted
        np.maximum.at(best_shown, self.sight_of[possible], first.outcome[possible])
        kinds, kind_of = np.unique(best_shown, return_inverse=True)
        wins = self.showdown.in_full(self.showdown.wins(SECOND), SECOND).astype(bool)
        return wins[kinds][:, second.outcome], kind_of

    @cached_property
    def _is_face_up(self) -> Bools:
        """Whether each sight is summed by `_face_up`. The coupling sums the others."""
        return np.array([seen.cards is not None and not self.exact for seen in self.sights])

    @cached_property
    def _part_of(self) -> Ints:
        """The place of each first hand's sight among the coupled ones; any place, if face up."""
        place: Ints = np.maximum((~self._is_face_up).cumsum() - 1, 0)
        return place[self.sight_of]

    @cached_property
    def _face_up(self) -> ShownHands:
        first, second = self.sides
        shown = self._is_face_up[self.sight_of] & first.hands.possible & self._is_counted
        return ShownHands(first, np.flatnonzero(shown), second)

    def values_for_first(self, ends: Array, used: Ints, tables: Sequence[Array]) -> list[Array]:
        """Return each table's mean given the first player's hand, as [hand, second's policy].

        `ends` is [second player's hand, plan], and `used` is [sight, policy] → plan. The first
        player's side of each table must have been through `over_bust` or `in_full`.
        """
        tables = [self.showdown.over_bust(table, SECOND) for table in tables]
        values = self._coupled_for_first(ends, used, tables)
        if self._is_face_up.any():
            hands = self._face_up.hands
            for value, table in zip(values, tables, strict=True):
                payoffs = self._face_up.payoffs(table)
                for policy, plans in enumerate(used[self.sight_of[hands]].T):
                    value[hands, policy] = np.einsum("fs,sf->f", payoffs, ends[:, plans])
        return values

    def _coupled_for_first(self, ends: Array, used: Ints, tables: Sequence[Array]) -> list[Array]:
        """Return `values_for_first`, except that face-up hands are yet to be filled in."""
        first, second = self.sides
        coupled, tables = used[~self._is_face_up], [table.T for table in tables]
        if not len(coupled):
            return [np.zeros((len(first.hands), used.shape[1])) for _ in tables]
        if used.shape[1] == 1:
            plans, met = ends[:, coupled[:, 0]], self.coupling.values_met
            return [met(second, plans, first, table, self._part_of)[:, None] for table in tables]
        # Several policies share most of their plans, so each plan meets every hand.
        needed = np.flatnonzero(np.bincount(coupled.ravel()))
        by_plan = self.coupling.values(second, ends[:, needed], first, tables)
        column = needed.searchsorted(coupled)  # [coupled sight, policy] → column of by_plan
        if len(column) == 1:
            return [value[:, column[0]] for value in by_plan]
        return [np.take_along_axis(value, column[self._part_of], axis=1) for value in by_plan]

    def descends(self, plans: int) -> bool:
        """Return whether a table of so many plans is best summed by `totals`."""
        alike = self.hands[FIRST] is self.hands[SECOND] and len(self.sights) == 1
        in_floats = self._by_sub_hands and not self.exact
        return alike and in_floats and sub_hands.is_quicker(self.hands[FIRST], plans)

    def totals(self, ends: Floats, tables: Sequence[Array]) -> list[Floats]:
        """Return each table's mean, [first's plan, second's], for plans that the game `descends`.

        The tables are as for `values_for_first`. The result may be shared, so leave it as it is.
        """
        ready = np.array([self.showdown.over_bust(table, SECOND) for table in tables], dtype=float)
        if self._is_kept:
            return _kept_totals(self.rules, ends.tobytes(), ready.tobytes())
        return sub_hands.totals(self.sides[FIRST], ends, list(ready))

    def values_for_second(self, ends: Floats, table: Array) -> Floats:
        """Return a table's mean given the second player's hand, split by sight: [hand, sight].

        `ends` is one plan of the first player. The second player's side of the table must have
        been through `over_bust` or `in_full`.
        """
        first, second = self.sides
        table = self.showdown.over_bust(table, FIRST)
        values = np.zeros((len(second.hands), len(self.sights)))
        if not self._is_face_up.all():
            plan = np.where(self._is_face_up[self.sight_of], 0, ends)
            by_part = self.coupling.values_by_part(first, plan, second, table, self._part_of)
            values[:, ~self._is_face_up] = by_part
        if self._is_face_up.any():
            hands = self._face_up.hands
            values[:, self.sight_of[hands]] = self._face_up.payoffs(table).T * ends[hands]
        return values


class Part(Game):
    """A run of a game's sights. The first player's hands that show any other count for nothing.

    So the first player's values add up over the parts, and the second's lie side by side.
    """

    def __init__(self, whole: Game, run: slice) -> None:
        self._whole = whole
        self.rules, self.exact, self.hands = whole.rules, whole.exact, whole.hands
        self.showdown, self.sides, self.sights = whole.showdown, whole.sides, whole.sights[run]
        self._is_counted = (whole.sight_of >= run.start) & (whole.sight_of < run.stop)
        self.sight_of = np.where(self._is_counted, whole.sight_of - run.start, 0)

    @cached_property
    def coupling(self) -> Coupling:
        return self._whole.coupling

    def values_for_first(self, ends: Array, used: Ints, tables: Sequence[Array]) -> list[Array]:
        return [v * self._is_counted[:, None] for v in super().values_for_first(ends, used, tables)]

    def values_for_second(self, ends: Floats, table: Array) -> Floats:
        return super().values_for_second(ends * self._is_counted, table)


def is_kept(rules: Rules) -> bool:
    """Return whether a game is small enough to stay in memory for later calls."""
    return is_small(rules, with_busts=_compares_busts(rules) or bool(rules.second_sees))


def _compares_busts(rules: Rules) -> bool:
    return rules.both_bust == "closer" or rules.bust_ends


def _hands_by_seat(rules: Rules, detail: Detail) -> tuple[Hands, ...]:
    """Return each seat's hands. Busts are listed only where they are compared, or may be seen."""
    if shows_size(rules):
        detail = max(detail, Detail.SIZE)
    compared = _compares_busts(rules)
    if needs_cards(rules, with_busts=bool(rules.second_sees)):
        detail = Detail.CARDS
    if compared or not rules.second_sees:
        hands = build_hands(rules, detail, with_busts=compared)
        return hands, hands
    if not rules.infinite:
        check_multisets(rules, with_busts=True)  # refuse before any hand is built
    second = build_hands(rules, detail, with_busts=False)
    return build_hands(rules, detail, with_busts=True), second


_kept_hands = lru_cache(_GAMES_KEPT)(_hands_by_seat)
_kept_showdown = lru_cache(_GAMES_KEPT)(Showdown)
_kept_sights = lru_cache(_GAMES_KEPT)(list_sights)
_kept_sub_hands = lru_cache(_GAMES_KEPT)(SubHands)


@lru_cache(_GAMES_KEPT)
def _kept_totals(rules: Rules, ends: bytes, tables: bytes) -> list[Floats]:
    """Return `sub_hands.totals` for arrays given as bytes, which a cache can look up."""
    game = Game(rules)
    side, outcomes = game.sides[FIRST], game.showdown.anything + 1
    plans = np.frombuffer(ends).reshape(len(side.hands), -1)
    return sub_hands.totals(
        side, plans, list(np.frombuffer(tables).reshape(-1, outcomes, outcomes))
    )
