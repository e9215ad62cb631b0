"""A game of turns under some rules: its hands, its openings, and strategies as tables."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, product
from typing import NamedTuple, TypeVar

import joblib
import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.core.errors import DuelError
from duel.core.memory import free_memory
from duel.core.messages import setting
from duel.engines.exact.game import Showdown
from duel.engines.exact.hands import build_hands
from duel.engines.exact.listing import FEWER_VALUES, GONE, LOWER_TARGET, check_table, too_large
from duel.engines.turns.tree import NODE, Player, lay_out
from duel.game.cards import Cards
from duel.game.charts import NONE, Opening, Script
from duel.game.hands import NOTHING, Seen, visible
from duel.game.policy import Detail, Policy, Strategy
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, Rules, Seat, check_two_players, other_seat
from duel.game.state import Observation
from duel.game.strategies import Limit
from duel.simulation.runs.jobs import in_order

# Shares the machine's cores and memory among the openings of a game.

MAX_BYTES = 2 * 10**9  # for one tree
_BYTES_FOR_A_CORE = 10**9

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores_and_memory(tasks: int) -> tuple[int, int]:
    """How many trees to grow at once, and the bytes for each: they share half of what is free."""
    spare = free_memory() // 2
    cores = max(1, min(joblib.cpu_count(), tasks, spare // _BYTES_FOR_A_CORE))
    return cores, min(MAX_BYTES, spare // cores)


def on_all_cores(work: Callable[[Task], Result], tasks: Collection[Task]) -> Iterable[Result]:
    """The results, in order and as they come. The kernels release the GIL, so threads will do."""
    cores, _ = cores_and_memory(len(tasks))
    return in_order(joblib.Parallel(cores, "threading", return_as="generator"), work, tasks)


MAX_OPENINGS = 20_000


class Entrant(NamedTuple):
    """A strategy in the form that the sweeps play."""

    player: Player
    first_lines: Mapping[Opening, int]  # of its script, if it has one


class TurnGame:
    """All that depends on the rules alone. Get one from `turn_game` or `game_between`.

    The cards of an `unwatched` seat all count as hidden, which makes the tree far smaller.
    """

    def __init__(self, rules: Rules, unwatched: tuple[Seat, ...] = ()) -> None:
        check_two_players(rules)
        self.rules, self.unwatched = rules, unwatched
        self.hidden_cards = [
            rules.most_cards if seat in unwatched else rules.hidden_cards for seat in SEATS
        ]
        self.hands = build_hands(rules, Detail.CARDS, with_busts=True)
        self.showdown = Showdown(rules, (self.hands, self.hands))
        self.layout = lay_out(self.hands, self.showdown.outcome[FIRST], self.hidden_cards)
        self.gains = [self.showdown.gain(seat) for seat in SEATS]
        self.usual_chances = lru_cache(maxsize=16)(self._usual_chances)
        self.dealt_hidden = [min(rules.start_cards, cards) for cards in self.hidden_cards]
        self.sure_losses = cache(self._sure_losses)
        showing = np.unique(self.layout.visible, return_index=True)[1]
        scores = self.hands.score[showing].tolist(), (self.hands.high_aces[showing] > 0).tolist()
        self.sights: list[Seen] = [visible(rules, *score) for score in zip(*scores, strict=True)]

    @cached_property
    def openings(self) -> dict[Opening, float]:
        """Every opening and its chance, from the lowest cards, which leave the most to play."""
        face_up = [self._of_size(self.rules.start_cards - cards) for cards in self.dealt_hidden]
        if math.prod(map(len, face_up)) > MAX_OPENINGS:
            hints = [
                "Hide more of the starting cards with " + setting("face_down") + ".",
                FEWER_VALUES,
            ]
            raise too_large("ways to deal the face-up cards", MAX_OPENINGS, hints)
        chances = {
            opening: math.prod(map(orders, opening)) * self._in_one_order(opening, (0, 0))
            for opening in sorted(product(*face_up), key=lambda both: sum(chain(*both)))
        }
        return {opening: chance for opening, chance in chances.items() if chance > 0}

    @cached_property
    def bytes_for_a_tree(self) -> int:
        return cores_and_memory(len(self.openings))[1]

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

    def _sure_losses(
        self, seat: Seat, face_up: int, hidden: int, allowed: bytes
    ) -> tuple[Bools, bool]:
        """The hands on which a seat loses to this face-up part, with so many hidden cards.

        Beside them, whether the other player may be free to draw. `allowed` has a bit for each
        hidden part that they may hold, once all their hidden cards are dealt.
        """
        other = other_seat(seat)
        theirs = self.may_hold[other][face_up, self.hands.levels[hidden]]
        if hidden == self.layout.face_down[other]:
            theirs = theirs[np.unpackbits(np.frombuffer(allowed, np.uint8), count=len(theirs)) > 0]
        theirs = theirs[theirs != GONE]
        return self.showdown.standing(seat, theirs).lost, bool(self.hands.chooses[theirs].any())

    def arrange(self, cards: int, drawn: int) -> int:
        """The ways to draw so many of some cards, in order."""
        return int(cards**drawn) if self.rules.infinite else math.perm(cards, drawn)

    def _of_size(self, cards: int) -> list[Cards]:
        level = self.hands.levels[cards]
        return [self.hands.cards_of(hand) for hand in range(level.start, level.stop)]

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

    def root(self, opening: Opening, entrants: Sequence[Entrant]) -> Array:
        """The node at which an opening starts, in an array of one."""
        root = np.zeros(1, dtype=NODE)
        root["chance"] = self._in_one_order(opening, self.dealt_hidden)
        for seat, name in enumerate(SEAT_NAMES):
            root[f"{name}_hidden"] = self.dealt_hidden[seat]
            root[f"{name}_up"] = self.hands.find(opening[seat])
            root[f"{name}_line"] = entrants[seat].first_lines.get(opening, NONE)
        return root

    def root_reach(self, opening: Opening, seat: Seat) -> Floats:
        """[hidden part] → the orders in which a seat can be dealt its starting cards."""
        hidden = self.dealt_hidden[seat]
        hands = self.layout.whole[seat][self.hands.find(opening[seat]), self.hands.levels[hidden]]
        ways = [float(orders(opening[seat]) * orders(cards)) for cards in self._of_size(hidden)]
        return np.where(hands == GONE, 0.0, ways)

    @cached_property
    def place(self) -> dict[Cards, int]:
        """See `Script.place`."""
        sizes = range(max(self.layout.face_down) + 1)
        return {cards: place for size in sizes for place, cards in enumerate(self._of_size(size))}

    @cached_property
    def bystander(self) -> Entrant:
        """A player who always stands, for a seat whose play is yet to be found."""
        return self.entrant(Strategy.of("stand", Limit(0, 0)))

    def entrant(self, strategy: Strategy) -> Entrant:
        weights, policies = zip(*strategy.parts, strict=True)
        scripts = [policy for policy in policies if isinstance(policy, Script)]
        if any(script.child is not scripts[0].child for script in scripts):
            raise DuelError(f"{strategy.name} mixes two solved strategies, which cannot be done.")
        script = scripts[0] if scripts else self.empty_script(policies[0])
        silent = np.broadcast_to(-1.0, len(script.chances))
        chances = [policy.chances if isinstance(policy, Script) else silent for policy in policies]
        usual = [self.usual_chances(off_script(policy)) for policy in policies]
        player = Player(
            child=script.child,
            slot=script.slot,
            stand=np.stack(chances),
            usual=np.stack(np.broadcast_arrays(*usual)),
            weights=np.array(weights, dtype=float),
            whole_hand=script.whole_hand,
        )
        return Entrant(player, script.openings)

    def stand_chance(self, policy: Policy, observation: Observation) -> float:
        """A policy's chance of standing, for a seat that has a choice."""
        scripted = policy.chance(observation, self.rules) if isinstance(policy, Script) else None
        if scripted is not None:
            return scripted
        usual = self.usual_chances(off_script(policy))
        sight = min(self.sights.index(observation.seen), len(usual) - 1)
        return float(usual[sight, self.hands.find(observation.cards)])

    def empty_script(self, usual: Policy) -> Script:
        child = np.zeros((0, self.layout.stand_move + 1), dtype=np.int32)
        return Script({}, child, np.zeros(0, dtype=np.int32), np.zeros(0), self.place, usual)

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


def game_between(rules: Rules, players: Mapping[Seat, Strategy]) -> TurnGame:
    """The smallest game in which these seats can play so. A seat left out may play in any way."""

    def policies(seat: Seat) -> list[Policy]:
        return [policy for _, policy in players[seat].parts] if seat in players else []

    unwatched = tuple(
        seat
        for seat in SEATS
        if other_seat(seat) in players
        and not any(policy.uses_seen for policy in policies(other_seat(seat)))
        and not any(isinstance(own, Script) and not own.whole_hand for own in policies(seat))
    )
    return turn_game(rules, unwatched) if unwatched else turn_game(rules)


def off_script(policy: Policy) -> Policy:
    return policy.usual if isinstance(policy, Script) else policy


def orders(cards: Cards) -> int:
    """The number of orders in which these cards can come."""
    return math.factorial(len(cards)) // math.prod(map(math.factorial, Counter(cards).values()))
