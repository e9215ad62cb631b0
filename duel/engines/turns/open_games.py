"""Games with nothing hidden: their solution, and exact figures for play that goes by position."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats
from duel.core.errors import TooLargeError
from duel.engines.exact.game import Showdown
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE
from duel.engines.turns.game import (
    Solved,
    TurnGame,
    off_script,
    on_all_cores,
    position_hands,
    turn_game,
    watched_game,
)
from duel.engines.turns.positions import (
    BUST,
    STOOD,
    TURNS,
    UNREACHED,
    Board,
    Mover,
    Play,
    follow_play,
    spread_weights,
    value_positions,
    write_lines,
)
from duel.engines.turns.scripts import bytes_in_a_bot
from duel.engines.turns.usual import usual_play
from duel.game.charts import NONE, Chart, Script
from duel.game.hands import NOTHING, visible
from duel.game.policy import Policy, Strategy
from duel.game.rules import FIRST, SEATS, Rules, Seat, by_seat
from duel.game.state import Observation

_NEXT_TO_NOTHING = 1e-10  # in edge, for one position
Policies = Sequence[Policy | None]  # by seat; None for one who plays best


class Values(NamedTuple):
    """Both are [the first seat's hand, the second's, turn]."""

    first_gains: Floats
    lead: Array  # what a hit gains the mover


class OpenGame:
    """A game as a table of positions. Tables of gains are from its own `showdown`.

    A method gives None for play that goes by the order of the cards, which the sweeps then follow.
    """

    def __init__(self, game: TurnGame, hands: Hands) -> None:
        rules, is_bust = game.rules, hands.hard > game.rules.highest
        self.game, self.hands, self.showdown = game, hands, Showdown(hands.rules, (hands, hands))
        self._live = live = np.flatnonzero(hands.dealt & ~is_bust)
        self._number = np.full(len(hands) + 1, BUST, dtype=np.int32)
        self._number[live], self._number[GONE] = np.arange(len(live)), GONE
        self._shape, outcome = (len(live), len(live), TURNS), self.showdown.outcome[FIRST]
        left = np.ascontiguousarray(hands.copies_left[live], dtype=float)
        scores = list(zip(hands.score[live].tolist(), hands.high_aces[live] > 0, strict=True))
        sights = {score: at for at, score in enumerate(dict.fromkeys(scores))}
        self._sights = [visible(rules, *score) for score in sights]
        self._board = Board(
            alternate=rules.turns == "alternate",
            stand_is_final=rules.stand_is_final,
            other_draws=int(rules.shared),
            left=left,
            held=hands.copies - left,
            child=self._number[hands.child[live]],
            may_draw=hands.chooses[live],
            outcome=outcome[live],
            sight=np.array([sights[score] for score in scores], dtype=np.intp),
        )
        dealt = np.array([[hands.find(cards) for cards in each] for each in game.openings]).T
        self._chances, self._outcomes = np.array([*game.openings.values()]), tuple(outcome[dealt])
        self._plays_on = ~is_bust[dealt].any(axis=0)
        self._openings = list(compress(game.openings, self._plays_on))
        self._starts = (*self._number[dealt[:, self._plays_on]], 0)

    def solve(self) -> Solved:
        value, lead = self._best_values()
        edge = self._mean(value, self.showdown.gain(FIRST))
        del value
        return Solved(edge, edge, list(on_all_cores(lambda seat: self._script(seat, lead), SEATS)))

    def shortened(self, seat: Seat, most_bytes: int) -> Script:
        """Best play for a bot, without the departures that gain the least."""
        lead, least = self._best_values().lead, _NEXT_TO_NOTHING
        while bytes_in_a_bot(script := self._script(seat, lead, least)) > most_bytes and least < 1:
            least *= 5
        return script

    def _best_values(self) -> Values:
        everywhere = np.zeros((0, 0, TURNS, 2), dtype=np.int32), np.zeros((0, 0, TURNS))
        return self._values(*everywhere, self.showdown.gain(FIRST))

    def means(self, policies: Policies, tables: Sequence[Array]) -> list[float] | None:
        """The mean of each table. One who plays best does so for the first seat's gain in it."""
        followed = self._follow(policies)
        return followed and [self._mean(self._values(*followed, each)[0], each) for each in tables]

    def reply(self, seat: Seat, rival: Policy, goal: Array) -> Script | None:
        """The play that gets the most from a table of the seat's gains."""
        followed = self._follow(by_seat(seat, None, rival))
        table = goal if seat == FIRST else -goal
        return followed and self._script(seat, self._values(*followed, table).lead)

    def edges(
        self, seat: Seat, rival: Policy, rival_line: int, known: Observation
    ) -> tuple[float, float] | None:
        """What standing and hitting are worth at one position, with best play afterwards."""
        first, second = (self._number[self.hands.find(cards)] for cards in known.face_up)
        last = known.moves if self.game.rules.stand_is_final else known.moves[-1:]
        turn, sign = seat + STOOD * any(move.stands for move in last), 1 if seat == FIRST else -1
        lines = np.array(by_seat(seat, NONE, rival_line))
        followed = self._follow(by_seat(seat, None, rival), ((first, second, turn), lines))
        if not followed:
            return None
        edges = []
        for stands in (1, 0):
            followed[1][first, second, turn] = stands
            values = self._values(*followed, self.showdown.gain(FIRST))
            edges.append(sign * float(values.first_gains[first, second, turn]))
        return edges[0], edges[1]

    def _follow(
        self, policies: Policies, start: tuple[tuple[int, ...], Array] | None = None
    ) -> tuple[Array, Floats] | None:
        """The arrays that `follow_play` fills in, from the openings or from one position."""
        scripts = [each if isinstance(each, Script) else None for each in policies]
        if any(each and each.detail > self.hands.detail for each in policies) or any(
            script and script.whole_hand for script in scripts
        ):
            return None
        lines = [
            [each.openings.get(o, NONE) if each else NONE for o in self._openings]
            for each in scripts
        ]
        places, first_lines = start or (self._starts, np.transpose(lines))
        line, stand = np.zeros((*self._shape, 2), dtype=np.int32), np.zeros(self._shape)
        line[places] = first_lines - UNREACHED
        if (line[places] != first_lines - UNREACHED).any():
            return None  # two openings with the same totals are played differently
        first, second = map(self._mover, policies)
        return (line, stand) if follow_play(self._board, (first, second), line, stand) else None

    def _mover(self, policy: Policy | None) -> Mover:
        script = (
            policy
            if isinstance(policy, Script)
            else self.game.empty_script(Chart([], has_seen=False))
        )
        usual = np.full((len(self._sights), len(self._live)), -1.0)
        if policy:  # its usual chances are asked for only to refuse a chart with a gap
            watched_game(self.game.rules, Strategy.of("", policy)).usual_chances(off_script(policy))
            for row, seen in zip(usual, self._sights, strict=True):
                stands = policy.stand(self.hands, seen if policy.uses_seen else NOTHING)
                row[:] = np.nan_to_num(stands[self._live].astype(float), nan=1)
        return Mover(script.child, script.slot, script.chances, usual)

    def _values(self, line: Array, stand: Floats, table: Array) -> Values:
        values = Values(np.zeros(self._shape), np.zeros(self._shape, dtype=np.float32))
        value_positions(self._board, table.astype(float), line, stand, *values)
        return values

    def _mean(self, value: Floats, table: Array) -> float:
        by_opening = table[self._outcomes].astype(float)
        by_opening[self._plays_on] = value[self._starts]
        return float(by_opening @ self._chances)

    def _script(self, seat: Seat, lead: Array, least: float = 0.0) -> Script:
        usual, board = usual_play(self.game, seat), self._board
        play = Play(
            seat, lead, least, self._mover(usual).usual > 0, np.zeros(self._shape, np.float32)
        )
        np.add.at(play.weight, self._starts, self._chances[self._plays_on])
        spread_weights(board, play)
        most, line = np.count_nonzero(play.weight) + 1, np.zeros(self._shape, dtype=np.int32)
        lines = np.zeros(
            (most, board.left.shape[1] + 3), dtype=np.int32
        )  # unused rows take no room
        importance, lookup = np.zeros(most, dtype=np.float32), np.zeros(2 * most, dtype=np.int32)
        count = write_lines(board, play, line, lines, importance, lookup)
        first_lines = zip(self._openings, line[self._starts].tolist(), strict=True)
        return replace(
            self.game.empty_script(usual),
            openings={opening: number - 1 for opening, number in first_lines if number},
            child=np.ascontiguousarray(lines[:count, :-1]),
            slot=lines[:count, -1].copy(),
            chances=np.array([0.0, 1.0]),
            importance=importance[:count].copy(),
        )


@lru_cache(maxsize=2)
def open_game(rules: Rules) -> OpenGame | None:
    hands = position_hands(rules)
    return OpenGame(turn_game(rules), hands) if hands else None


def by_position(rules: Rules, *strategies: Strategy) -> OpenGame | None:
    """The open game, if it can value play against these strategies.

    That takes a bust which ends the hand, as the play after one is not among its positions; and no
    mixture, as the moves would hint at which of its parts is playing.
    """
    fits = rules.bust_ends and all(len(strategy.parts) == 1 for strategy in strategies)
    with suppress(TooLargeError):  # against a limit, the sweeps need fewer openings
        return open_game(rules) if fits else None
    return None
