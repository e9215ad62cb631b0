"""Seats strategies at a table of any size, for the kernel that deals move by move."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.messages import setting
from duel.simulation.automaton import Automaton, build_automaton, laid_out_deck, natural_rank
from duel.simulation.gaps import check_no_gaps
from duel.simulation.kernel import DRAW, LOSS, NATURAL_LOSS
from duel.simulation.moves import PART, SEAT, MoveRules, Tables, play_hands
from duel.simulation.scripts import join_lines
from duel.simulation.teams import CERTAIN, team_of_one
from duel.simulation.unwatched import play_unwatched
from duel.strategies.policy import Strategy, detail_needed
from duel.strategies.script import NONE, Script


class Dealer:
    """Deals to one strategy in each seat. `by_seat` lists those that may sit in each."""

    def __init__(self, rules: Rules, by_seat: Sequence[Sequence[Strategy]]) -> None:
        self._rules, self._by_seat = rules, by_seat
        hands = build_automaton(rules, detail_needed(s for seat in by_seat for s in seat))
        self._hands = hands
        sight = hands.face_up.sight if rules.in_turns else hands.sights[1]
        columns = (sight.max() + 1) * (len(by_seat) - 1 if rules.second_sees else 1)
        scripts: dict[Script, int] = {}
        parts: list[tuple[int, int, int]] = []
        plans: list[Array] = []
        chances: list[Array] = []
        self._parts_of: list[list[slice]] = [[] for _ in by_seat]
        for seat, strategies in enumerate(by_seat):
            for strategy in strategies:
                team = team_of_one(hands, strategy, 0, seat)
                self._parts_of[seat].append(slice(len(parts), len(parts) + len(team.shares)))
                shares, start = [*team.shares[:-1], CERTAIN], sum(map(len, chances))
                for (_, policy), share, plan in zip(
                    strategy.parts, shares, team.plans.T, strict=True
                ):
                    script = NONE
                    if rules.in_turns and isinstance(policy, Script):
                        script = scripts.setdefault(policy, len(scripts))
                    looks = (len(set(plan)) > 1) * (2 if policy.uses_seen else 1)
                    parts.append((share, looks, script))
                    plans.append(np.resize(plan.astype(np.uint64) + start, columns))
                chances.append(team.chance)
        self._lines = join_lines(rules, len(by_seat), list(scripts))
        self._tables = Tables(
            child=hands.child.ravel(),
            onward=(hands.row * len(rules.cards)).astype(np.uint32),
            rank=hands.rank,
            chooses=hands.chooses,
            sight=sight,
            pile_child=hands.face_up.child,
            parts=np.array(parts, dtype=PART),
            order=_orders(hands),
            plans=np.array(plans),
            chance=np.concatenate(chances),
        )
        self._move_rules = MoveRules(
            deck_size=rules.shoe.size,
            start_cards=rules.start_cards,
            hidden_cards=rules.hidden_cards,
            put_back=rules.infinite,
            shared=rules.shared,
            in_turns=rules.in_turns,
            alternate=rules.turns == "alternate",
            stand_is_final=rules.stand_is_final,
            bust_ends=rules.bust_ends,
            natural=natural_rank(rules),
        )
        self._deck = laid_out_deck(rules)
        watches = _informed(self._tables.parts) or rules.bust_ends or not rules.stand_is_final
        self.unwatched = not watches  # if so, `play_each` deals the other seats only once

    def check_no_gaps(self) -> None:
        """Refuse a strategy that reaches a hand for which it has no rule."""
        for seat, strategies in enumerate(self._by_seat):
            for strategy in strategies:
                check_no_gaps(self._hands, strategy, seat)

    def play_each(self, seat: Seat, others: Sequence[int], hands: int, random: Array) -> Array:
        """Return `play` for each strategy of one seat. `others` are the other seats' picks."""
        own = range(len(self._parts_of[seat]))
        if not self.unwatched:
            tables = ([*others[:seat], pick, *others[seat:]] for pick in own)
            return np.array([self.play(picks, hands, random) for picks in tables])
        starts = [np.array([p.start for p in parts], dtype=np.uint64) for parts in self._parts_of]
        players = starts.pop(seat)
        field = np.array([start[pick] for start, pick in zip(starts, others, strict=True)])
        seats = len(self._parts_of)
        endings = np.zeros((len(own), 2, 2, 2**seats), dtype=np.int64)
        table = self._move_rules, self._tables, seat, players, field, self._deck.copy()
        play_unwatched(*table, hands, random, endings)
        return _results(self._rules, seats, endings)

    def play(self, picks: Sequence[int], hands: int, random: Array) -> Array:
        """Return [seat, result] for `hands` hands, where each seat plays its strategy in `picks`.

        Among n seats the results are a loss to a natural, a loss, a pot shared by n, by n − 1 and
        so on down to a win alone, and a win by a natural. For two, those are `kernel.RESULTS`.
        """
        picked = [parts[pick] for parts, pick in zip(self._parts_of, picks, strict=True)]
        informed = _informed(np.concatenate([self._tables.parts[own] for own in picked]))
        decks = len(picks) if self._rules.separate_decks else 1
        seats = np.zeros(len(picks), dtype=SEAT)
        seats["first_part"] = [own.start for own in picked]
        seats["deck"] = np.arange(len(picks)) % decks * len(self._deck)
        endings = np.zeros((2, 2, 2 ** len(picks)), dtype=np.int64)
        cards = np.tile(self._deck, decks)
        tables = self._move_rules, self._tables, self._lines
        if not play_hands(*tables, seats, cards, informed, hands, random, endings):
            raise DuelError(
                f"The deck ran out among {len(picks)} players.",
                hint=["Add to " + setting("cards") + ".", "Or raise " + setting("decks") + "."],
            )
        return _results(self._rules, len(picks), endings)


def _informed(parts: Array) -> bool:
    """Return whether any of these policies goes by the other seats' cards or moves."""
    return bool(parts["looks"].any() or (parts["script"] != NONE).any())


def _orders(hands: Automaton) -> Array:
    """Return `Tables.order`: by what it takes to be sure to win, and by the total that shows."""
    totals = [-1 if seen.bust else hands.rules.steps(seen.total or 0) for seen in hands.sights[0]]
    return np.array([hands.winning_ranks, totals], dtype=np.int32)


def _results(rules: Rules, seats: int, endings: Array) -> Array:
    """Return [..., seat, result], from the count of each way in which the kernel saw a hand end."""
    results = _result_of_each_ending(seats, rules.tie, rules.both_bust)
    # Floats count a batch exactly, and are much the faster to multiply.
    return np.tensordot(endings.astype(float), results, axes=3).astype(np.int64)


@cache
def _result_of_each_ending(seats: int, tie: str, all_bust: str) -> Array:
    """Return 1 at [the three indices of an ending, seat, its result], and 0 elsewhere."""
    found = np.zeros((2, 2, 2**seats, seats, seats + 3))
    for natural, unbusted, best in product((0, 1), (0, 1), range(1, 2**seats)):
        level = [seat for seat in range(seats) if best >> seat & 1]
        winners = {"first": level[:1], "second": level[-1:]}.get(
            tie if unbusted else all_bust, level
        )
        results = np.full(seats, NATURAL_LOSS if natural else LOSS)
        results[winners] = DRAW + seats - len(winners) + natural
        found[natural, unbusted, best, np.arange(seats), results] = 1
    return found
