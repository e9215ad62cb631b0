"""A game of turns under some rules: its hands, its openings, and strategies as tables."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, combinations_with_replacement, product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from duel.core.arrays import Floats, Ints
from duel.core.errors import DuelError
from duel.core.memory import free_memory
from duel.core.messages import setting
from duel.engines.exact.game import Showdown
from duel.engines.exact.hands import Hands, build_hands
from duel.engines.exact.listing import (
    FEWER_VALUES,
    GONE,
    LOWER_TARGET,
    check_table,
    too_large,
)
from duel.engines.turns.layout import Player, by_size, lay_out, paid_by
from duel.engines.turns.tails import Lean, Tails
from duel.game.cards import Cards
from duel.game.charts import Chart, Opening, Script
from duel.game.hands import NOTHING, Seen, visible
from duel.game.policy import Detail, Policy, Strategy
from duel.game.rules import FIRST, SEATS, Rules, Seat, check_two_players, other_seat
from duel.game.state import Observation

MAX_OPENINGS = 20_000
_BYTES_FOR_A_CORE = 10**9  # a search, and its proof
MAX_TOTALS = 1_000
_TAILS_KEPT, _TAIL_CELLS = 12, 4 * 10**6  # a cell takes 64 bytes
_MOST_POSITIONS = 16 * 10**6  # about 1.3 GB

Task = TypeVar("Task")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Task], Result], tasks: Collection[Task]) -> Iterable[Result]:
    """The results, in order and as they come. The kernels release the GIL, so threads will do."""
    if len(tasks) < 2:
        return map(work, tasks)
    import joblib

    from duel.simulation.runs.jobs import in_order

    cores = max(1, min(joblib.cpu_count(), len(tasks), free_memory() // 2 // _BYTES_FOR_A_CORE))
    return in_order(joblib.Parallel(cores, "threading", return_as="generator"), work, tasks)


class Solved(NamedTuple):
    """The first player's edge, given some openings, is between `low` and `high`."""

    low: float
    high: float
    scripts: Sequence[Script]  # by seat: the play that secures those


class Deals(NamedTuple):
    """Some openings, as the roots of a tree. Each array has a row for each."""

    chance: Floats
    in_one_order: Floats  # the ways to deal its cards so, over the ways to deal them and the hidden
    face_up: list[Ints]  # by seat
    reach: list[Floats]  # by seat: [hidden part] → the orders in which the seat can be dealt it


class Entrant(NamedTuple):
    """A strategy in the form that the sweeps play."""

    player: Player
    first_lines: Mapping[Opening, int]  # of its script, if it has one
    usual: tuple[Policy, ...]  # what each part of a mixture plays off the script


class TurnGame:
    """All that depends on the rules alone. Get one from `turn_game` or `game_between`.

    The cards of an `unwatched` seat all count as hidden, which makes the tree far smaller.
    """

    def __init__(
        self, rules: Rules, unwatched: tuple[Seat, ...] = (), by_cards: bool = False
    ) -> None:
        check_two_players(rules)
        self.rules, self.unwatched = rules, unwatched
        self.hidden_cards = [
            rules.most_cards if seat in unwatched else rules.hidden_cards for seat in SEATS
        ]
        if goes_by_totals(rules) and not by_cards:
            self.hands = by_size(build_hands(rules, Detail.SIZE, with_busts=True))
        else:
            self.hands = build_hands(rules, Detail.CARDS, with_busts=True)
        self.showdown = Showdown(rules, (self.hands, self.hands))
        self.layout = lay_out(self.hands, self.showdown.outcome[FIRST], self.hidden_cards)
        self.gains = [self.showdown.gain(seat) for seat in SEATS]
        self.usual_chances = lru_cache(maxsize=16)(self._usual_chances)
        self.dealt_hidden = [min(rules.start_cards, cards) for cards in self.hidden_cards]
        self.deals = lru_cache(maxsize=8)(self._deals)
        if (kinds := int(self.layout.kind.max()) + 1) > MAX_TOTALS:
            raise too_large("different totals", MAX_TOTALS, [LOWER_TARGET, FEWER_VALUES])
        self._tails_kept = min(_TAILS_KEPT, _TAIL_CELLS // kinds**2)
        self._tails = lru_cache(self._tails_kept)(self._tail_values)
        showing = np.unique(self.layout.visible, return_index=True)[1]
        scores = self.hands.score[showing].tolist(), (self.hands.high_aces[showing] > 0).tolist()
        self.sights: list[Seen] = [visible(rules, *score) for score in zip(*scores, strict=True)]

    @cached_property
    def openings(self) -> dict[Opening, float]:
        """Every opening and its chance, from the lowest cards, which leave the most to play."""
        sizes = [self.rules.start_cards - cards for cards in self.dealt_hidden]
        if math.prod(map(self._count_of_size, sizes)) > MAX_OPENINGS:
            hints = [
                "Hide more of the starting cards with " + setting("face_down") + ".",
                FEWER_VALUES,
            ]
            raise too_large("ways to deal the face-up cards", MAX_OPENINGS, hints)
        chances = {
            opening: self.chance_of(opening)
            for opening in sorted(
                product(*map(self._of_size, sizes)), key=lambda both: sum(chain(*both))
            )
        }
        return {opening: chance for opening, chance in chances.items() if chance > 0}

    @cached_property
    def may_hold(self) -> list[Ints]:
        """`Layout.whole`, with GONE where no order of drawing the face-up part is allowed."""
        hands, tables = self.hands, []
        for whole, hidden in zip(self.layout.whole, self.layout.face_down, strict=True):
            reached = np.zeros(whole.shape, dtype=bool)
            reached[0] = (hands.possible | ~hands.dealt)[whole[0]]
            draws = (whole != GONE) & (hands.chooses | ~hands.dealt)[whole]
            draws[:, : hands.levels[hidden].start] = False  # the next card would be face down
            for level in hands.levels[: len(hands.levels) - hidden - 1]:
                for longer in hands.child[level].T:
                    reached[longer[longer != GONE]] |= (reached[level] & draws[level])[
                        longer != GONE
                    ]
            tables.append(np.where(reached & hands.dealt[whole], whole, GONE))
        return tables

    def arrange(self, cards: int, drawn: int) -> int:
        """The ways to draw so many of some cards, in order."""
        return int(cards**drawn) if self.rules.infinite else math.perm(cards, drawn)

    def _of_size(self, cards: int) -> list[Cards]:
        if self.hands.detail < Detail.CARDS:
            return list(combinations_with_replacement(self.rules.cards, cards))
        level = self.hands.levels[cards]
        return [self.hands.cards_of(hand) for hand in range(level.start, level.stop)]

    def _count_of_size(self, cards: int) -> int:
        if self.hands.detail < Detail.CARDS:
            return math.comb(len(self.rules.cards) + cards - 1, cards)
        return int(np.diff(self.layout.first_of_size)[cards])

    def _in_one_order(self, opening: Opening, hidden: Sequence[int]) -> float:
        """The ways to deal these cards in one order, over the ways to deal them and the hidden."""
        rules, chance = self.rules, 1.0
        piles = (
            [(tuple(chain(*opening)), sum(hidden))]
            if rules.shared
            else zip(opening, hidden, strict=True)
        )
        for pile, more in piles:
            ways = math.prod(self.arrange(rules.shoe[card], n) for card, n in Counter(pile).items())
            chance *= ways / self.arrange(rules.shoe.size, len(pile) + more)
        return chance

    def _deals(self, openings: tuple[Opening, ...]) -> Deals:
        face_up, reach = [], []
        for seat, hidden in enumerate(self.dealt_hidden):
            face_up.append(np.array([self.hands.find(opening[seat]) for opening in openings]))
            hands = self.layout.whole[seat][face_up[seat], self.hands.levels[hidden]]
            shown = [float(orders(opening[seat])) for opening in openings]
            reach.append(
                np.outer(shown, list(map(orders, self._of_size(hidden)))) * (hands != GONE)
            )
        in_one_order = [self._in_one_order(opening, self.dealt_hidden) for opening in openings]
        return Deals(
            np.array([*map(self.chance_of, openings)]), np.array(in_one_order), face_up, reach
        )

    def chance_of(self, opening: Opening) -> float:
        return math.prod(map(orders, opening)) * self._in_one_order(opening, (0, 0))

    def tails(
        self, gain: Floats, lean: Lean, seat: Seat, theirs: Entrant, mine: Entrant | None
    ) -> tuple[Floats, Floats]:
        """What cut draws are worth to a seat: where a script goes on, and where none does.

        `gain` is [their outcome, the seat's]. With none of `mine`, the seat may play in any way.
        """
        usual = theirs.usual, mine and mine.usual
        anyhow = self._tails(gain.tobytes(), lean)
        return anyhow, self._tails(gain.tobytes(), lean, usual, seat) if lean else anyhow

    def _tail_values(
        self, table: bytes, lean: Lean, usual: tuple[Any, ...] | None = None, seat: Seat = FIRST
    ) -> Floats:
        gain, tails = np.frombuffer(table).reshape(self.gains[FIRST].shape), self._tail_tables
        if not lean:
            return tails.rough(gain)
        if not usual:
            return lean * tails.whatever_is_played(lean * gain)
        theirs, mine = (policies and self._stacked(policies) for policies in usual)
        return lean * tails.by_usual_play(lean * gain, seat, theirs, mine)

    @cached_property
    def _tail_tables(self) -> Tails:
        return Tails(self.hands, self.layout, len(self.gains[FIRST]))

    def paying(self, outcome: Ints) -> "TurnGame":
        """The same game, in which each hand is paid by this outcome in place of its strength."""
        game = copy(self)
        game.layout = self.layout._replace(**paid_by(self.hands, outcome))
        game.gains = [np.zeros((outcome.max() + 1,) * 2)] * len(SEATS)
        game._tails = lru_cache(self._tails_kept)(game._tail_values)
        vars(game).pop("_tail_tables", None)
        return game

    @cached_property
    def place(self) -> dict[Cards, int]:
        """See `Script.place`."""
        sizes = range(max(self.layout.face_down) + 1)
        return {cards: place for size in sizes for place, cards in enumerate(self._of_size(size))}

    def entrant(self, strategy: Strategy) -> Entrant:
        weights, policies = zip(*strategy.parts, strict=True)
        scripts = [policy for policy in policies if isinstance(policy, Script)]
        if any(script.child is not scripts[0].child for script in scripts):
            raise DuelError(f"{strategy.name} mixes two solved strategies, which cannot be done.")
        script = scripts[0] if scripts else self._silent_script
        silent = np.broadcast_to(-1.0, len(script.chances))
        chances = [policy.chances if isinstance(policy, Script) else silent for policy in policies]
        usual = tuple(map(off_script, policies))
        player = Player(
            child=script.child,
            slot=script.slot,
            stand=np.stack(chances),
            usual=self._stacked(usual),
            weights=np.array(weights, dtype=float),
            whole_hand=script.whole_hand,
        )
        return Entrant(player, script.openings, usual)

    def _stacked(self, policies: Sequence[Policy]) -> Floats:
        tables = [*map(self.usual_chances, policies)]
        return tables[0][None] if len(tables) == 1 else np.stack(np.broadcast_arrays(*tables))

    def stand_chance(self, policy: Policy, observation: Observation) -> float:
        """A policy's chance of standing, for a seat that has a choice."""
        scripted = policy.chance(observation, self.rules) if isinstance(policy, Script) else None
        if scripted is not None:
            return scripted
        usual = self.usual_chances(off_script(policy))
        sight = min(self.sights.index(observation.seen), len(usual) - 1)
        return float(usual[sight, self.hands.find(observation.cards)])

    def empty_script(self, usual: Policy) -> Script:
        return replace(self._silent_script, place=self.place, usual=usual)

    @cached_property
    def _silent_script(self) -> Script:
        child = np.zeros((0, self.layout.stand_move + 1), dtype=np.int32)
        return Script(
            {}, child, np.zeros(0, dtype=np.int32), np.zeros(0), {}, Chart([], has_seen=False)
        )

    def _usual_chances(self, policy: Policy) -> Floats:
        """A policy's chances of standing, as [sight, hand]. A chart may not have a gap."""
        sights = self.sights if policy.uses_seen else [NOTHING]
        check_table(len(self.hands), len(sights), "a visible total", [LOWER_TARGET])
        table = np.array([policy.stand(self.hands, seen) for seen in sights], dtype=float)
        for seen, chances in zip(sights, table, strict=True):
            gaps = np.isnan(chances) & self.hands.chooses
            if gaps.any() and not seen.bust:
                arrives = self.hands.forward(np.nan_to_num(chances, nan=1)[:, None]).arrives
                for hand in np.flatnonzero(gaps & (arrives[:, 0] > 0))[:1]:
                    raise DuelError(policy.describe_gap(self.hands, hand, seen))
        return np.where(np.isnan(table), 1.0, table)


turn_game = lru_cache(maxsize=4)(TurnGame)


def _needs_cards(rules: Rules, strategies: Iterable[Strategy]) -> bool:
    return goes_by_totals(rules) and any(
        policy.detail == Detail.CARDS or (isinstance(policy, Script) and policy.whole_hand)
        for strategy in strategies
        for _, policy in strategy.parts
    )


def watched_game(rules: Rules, *strategies: Strategy) -> TurnGame:
    """The game in which every face-up card shows, with hands as fine as these strategies need."""
    by_cards = _needs_cards(rules, strategies)
    return turn_game(rules, (), True) if by_cards else turn_game(rules)


def game_between(rules: Rules, players: Mapping[Seat, Strategy]) -> TurnGame:
    """The smallest game in which these seats can play so. A seat left out may play in any way."""

    def policies(seat: Seat) -> list[Policy]:
        return [policy for _, policy in players[seat].parts] if seat in players else []

    by_cards = _needs_cards(rules, players.values())
    unwatched = tuple(
        seat
        for seat in SEATS
        if other_seat(seat) in players
        and (by_cards or not goes_by_totals(rules))
        and not any(policy.uses_seen for policy in policies(other_seat(seat)))
        and not any(isinstance(own, Script) and not own.whole_hand for own in policies(seat))
    )
    return turn_game(rules, unwatched, by_cards) if unwatched or by_cards else turn_game(rules)


def goes_by_totals(rules: Rules) -> bool:
    """Whether hands are merged by total and size, unless a strategy looks at their cards.

    That takes dice, on which all hands of one size are as likely, with at most one roll hidden.
    """
    return rules.infinite and len(set(rules.cards.values())) == 1 and rules.hidden_cards <= 1


@lru_cache(maxsize=4)
def position_hands(rules: Rules) -> Hands | None:
    """The hands by which to solve a game with nothing hidden, unless its positions are too many."""
    if rules.hidden_cards:
        return None
    # A bust settles such a game anyway, so its size and its moment need not be known.
    hands = build_hands(replace(rules, bust_ends=False), Detail.TOTAL, with_busts=True)
    return hands if count_positions(hands) <= _MOST_POSITIONS else None


def count_positions(hands: Hands) -> int:
    """The pairs of unbusted hands, as if each had ten card values to draw from."""
    unbusted = np.count_nonzero(hands.dealt & (hands.hard <= hands.rules.highest))
    return int(unbusted**2 * max(1, len(hands.rules.cards) / 10))


def off_script(policy: Policy) -> Policy:
    return policy.usual if isinstance(policy, Script) else policy


def orders(cards: Cards) -> int:
    """The number of orders in which these cards can come."""
    return math.factorial(len(cards)) // math.prod(map(math.factorial, Counter(cards).values()))
