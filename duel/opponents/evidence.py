"""A player's logged hands, reduced to the counts that every model's likelihood needs."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, reduce
from itertools import chain

import numpy as np

from duel.core.arrays import Array, Bools, Floats
from duel.core.errors import DuelError
from duel.engines.exact.game import Game
from duel.engines.exact.hands import Sparse
from duel.engines.exact.listing import GONE
from duel.game.cards import Cards
from duel.game.hands import BUST, NOTHING, Logged, Seen
from duel.game.policy import Detail, Holdings
from duel.game.rules import SECOND, Seat

_CELLS_AT_ONCE = 2_000_000
_LEAST_CHANCE = 1e-16  # a model with chances in it is never ruled out by rounding


class Evidence:
    """A "spot" is a total below the target, hard or soft, on which the player may choose.

    Hands with cards give `stood` and `drew` for each spot, and the totals that they `ended` on.
    Hands with a total only give `finals`.
    A stand that what was seen made a certain win says nothing, and is left out.
    A hand that the opponent's bust cut short gives its draws, and no stand.
    """

    def __init__(self, game: Game, seat: Seat, logged: Mapping[Logged, int]) -> None:
        self.game, self.rules, self.hands = game, game.rules, game.hands[seat]
        self.size = sum(logged.values())
        self.watches = seat == SECOND and bool(self.rules.second_sees)
        # Where a bust can come between two of the player's draws, fewer long hands are finished.
        self.interrupted = self.rules.bust_ends and self.rules.turns == "alternate"
        self._target = self.rules.steps(self.rules.highest)
        self._steps = self.hands.in_steps(self.hands.score)
        self._find_spots()
        if not len(self.spots):
            raise DuelError("These rules never give a player a choice, so there is nothing to fit.")
        sure = {seen: self._sure_wins(seen).tobytes() for seen in {hand.seen for hand in logged}}
        numbers = {mask: number for number, mask in enumerate(dict.fromkeys(sure.values()))}
        kind_of = {seen: numbers[mask] for seen, mask in sure.items()}
        self._sure = np.array([np.frombuffer(mask, dtype=bool) for mask in numbers])  # [kind, hand]
        self.finals = np.zeros((len(numbers), self._target + 2))  # [kind, total in steps or bust]
        self.ended = np.zeros_like(self.finals)
        walks: Counter[tuple[int, Cards, bool]] = Counter()
        for hand, times in logged.items():
            cut_short = hand.cut_short(self.rules)
            if hand.cards is not None:
                walks[kind_of[hand.seen], hand.cards, cut_short] += times
            if cut_short:
                continue
            tally = self.finals if hand.cards is None else self.ended
            tally[kind_of[hand.seen], min(self.rules.steps(hand.total), self._target + 1)] += times
        self._count_choices(walks)
        # Hands that offered no choice, such as naturals, tell nothing.
        self.telling = min(self.size, int(self.stood.sum() + self.drew.sum() + self.finals.sum()))

    def _find_spots(self) -> None:
        hands, width = self.hands, self._target + 1
        self._open = hands.chooses & (hands.score < self.rules.highest)
        keys = (hands.high_aces > 0) * width + self._steps
        spots = np.unique(keys[self._open])
        self.spot_of = np.where(self._open, spots.searchsorted(keys), len(spots))
        soft, steps = np.divmod(spots, width)
        score = steps * self.rules.step
        self.spots = Holdings(self.rules, Detail.TOTAL, score, soft, 0 * steps, score > 0, None)

    def _sure_wins(self, seen: Seen) -> Array:
        if not self.watches:
            return np.zeros(len(self.hands), dtype=bool)
        if seen == NOTHING:
            raise DuelError(
                "Under these rules the second player sees something before choosing, so each of "
                "their hands needs it, in a column named seen."
            )
        seen = BUST if seen.bust else seen
        fits = [
            all(a is None or b is None or a == b for a, b in zip(seen, sight, strict=True))
            for sight in self.game.sights
        ]
        if not any(fits):
            raise DuelError(f"The log has something seen that no hand can show: {seen}.")
        sure, kind_of = self.game.sure_wins
        after_all_of_them: Bools = np.logical_and.reduce(sure[kind_of[fits]])
        return after_all_of_them

    def _count_choices(self, walks: Mapping[tuple[int, Cards, bool], int]) -> None:
        """Replay all hands in step, a card at a time."""
        hands, count = self.hands, len(walks)
        times = np.fromiter(walks.values(), float, count)
        kind = np.fromiter((kind for kind, _, _ in walks), np.intp, count)
        finished = ~np.fromiter((cut_short for _, _, cut_short in walks), bool, count)
        length = np.fromiter((len(cards) for _, cards, _ in walks), np.intp, count)
        dealt = np.fromiter(chain.from_iterable(cards for _, cards, _ in walks), float)
        ranks, first_card = np.searchsorted(list(self.rules.cards), dealt), length.cumsum() - length
        self.stood, self.drew = np.zeros((2, len(self.spots)))
        self.drew_on_target = 0
        highest_draw, stood_on = np.zeros(count, np.intp), np.full(count, self._target)
        walk, hand = np.arange(count), np.zeros(count, dtype=np.intp)
        for held in range(length.max(initial=0) + 1):
            draws = length[walk] > held
            score = self._steps[hand]
            self.drew_on_target += int(
                times[walk] @ (draws & hands.chooses[hand] & ~self._open[hand])
            )
            free = self._open[hand] & ~self._sure[kind[walk], hand]
            stands = free & ~draws & finished[walk]
            for tally, chose in ((self.drew, free & draws), (self.stood, stands)):
                tally += np.bincount(self.spot_of[hand[chose]], times[walk[chose]], len(tally))
            highest_draw[walk] = np.maximum(highest_draw[walk], score * (free & draws))
            stood_on[walk[stands]] = score[stands]
            walk = walk[draws]
            hand = hands.child[hand[draws], ranks[first_card[walk] + held]]
            walk, hand = walk[hand != GONE], hand[hand != GONE]
        # A hand fits just the limits above its highest draw, up to the total that it stood on.
        width = self._target + 1
        spans, which = np.unique(highest_draw * width + stood_on, return_inverse=True)
        self._spans = np.divmod(spans, width)
        self._span_counts = np.bincount(which, times, len(spans))

    def on_hands(self, stand: Array) -> Array:
        """Chances for [spot, model] as chances for [hand, model]."""
        return np.vstack([stand, np.ones_like(stand[:1], shape=(1, stand.shape[1]))])[self.spot_of]

    def final_chances(self, stand: Array, counts: Array) -> Array:
        """Chances [kind, total or bust, model] from [spot, model], for the kinds in `counts`."""
        chances = np.zeros((*self.finals.shape, stand.shape[1]))
        at_once = max(1, _CELLS_AT_ONCE // len(self.hands))
        for kind in np.flatnonzero(counts.any(axis=1)):
            for start in range(0, stand.shape[1], at_once):
                some = slice(start, start + at_once)
                played = np.where(self._sure[kind, :, None], True, self.on_hands(stand[:, some]))
                chances[kind, :, some] = self._by_total @ self.hands.forward(played).stands
            chances[kind, -1] = np.maximum(1 - chances[kind].sum(axis=0), 0).round(15)
        return chances

    @cached_property
    def _by_total(self) -> Sparse:
        safe = np.flatnonzero(self.hands.score <= self.rules.highest)
        shape = (self.finals.shape[1], len(self.hands))
        return Sparse(self._steps[safe], safe, np.ones(len(safe)), shape)

    def log_likelihood(self, stand: Array) -> Array:
        """For models that choose anew at each decision, with chances [spot, model]."""
        floor = 0 if stand.dtype == bool else _LEAST_CHANCE
        terms = [(self.stood, stand * 1.0), (self.drew, 1.0 - stand)]
        if self.finals.any():
            chances = self.final_chances(stand, self.finals)
            terms.append((self.finals.ravel(), chances.reshape(self.finals.size, -1)))
        return reduce(np.add, (weighted_logs(n, np.maximum(p, floor)) for n, p in terms))

    def by_limit(self, limits: Array) -> tuple[Array, Array]:
        """For mixtures: how often each kind of hand occurs, and its chance under each limit."""
        highest_draw, stood_on = (bound[:, None] * self.rules.step for bound in self._spans)
        fits = (highest_draw < limits) & (limits <= stood_on)
        finals = self.final_chances(self.spots.score[:, None] >= limits, self.finals)
        counts = np.concatenate([self._span_counts, self.finals.ravel()])
        chances = np.vstack([fits, finals.reshape(self.finals.size, -1)])
        return counts[counts > 0], chances[counts > 0]


def weighted_logs(counts: Array, chances: Array) -> Array:
    """Σ count × log(chance) for [event, model]; events that never happened count for nothing."""
    with np.errstate(divide="ignore"):
        logs: Floats = (counts[counts > 0, None] * np.log(chances[counts > 0])).sum(axis=0)
    return logs
