"""Seats strategies at a table of any size, for the kernel that deals move by move."""

from collections.abc import Sequence

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.simulation.automaton import build_automaton, laid_out_deck, natural_rank
from duel.simulation.kernel import DRAW, LOSS, NATURAL_LOSS
from duel.simulation.moves import PART, SEAT, MoveRules, Tables, play_hands
from duel.simulation.scripts import join_lines
from duel.simulation.teams import CERTAIN, team_of_one
from duel.strategies.policy import Strategy, detail_needed
from duel.strategies.script import NONE, Script


class Dealer:
    """Deals to one strategy in each seat. `by_seat` lists those that may sit in each."""

    def __init__(self, rules: Rules, by_seat: Sequence[Sequence[Strategy]]) -> None:
        if rules.second_sees and len(by_seat) > 2:
            raise DuelError("second_sees can be dealt for two players only.")
        self._rules = rules
        hands = build_automaton(rules, detail_needed(s for seat in by_seat for s in seat))
        sight = hands.face_up.sight if rules.in_turns else hands.sights[1]
        scripts: dict[Script, int] = {}
        parts: list[tuple[int, bool, int]] = []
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
                    parts.append((share, len(set(plan)) > 1, script))
                    plans.append(np.broadcast_to(plan.astype(np.uint64) + start, sight.max() + 1))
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

    def play(self, picks: Sequence[int], hands: int, random: Array) -> Array:
        """Return [seat, result] for `hands` hands, where each seat plays its strategy in `picks`.

        Among n seats the results are a loss to a natural, a loss, a pot shared by n, by n − 1 and
        so on down to a win alone, and a win by a natural. For two, those are `kernel.RESULTS`.
        """
        picked = [parts[pick] for parts, pick in zip(self._parts_of, picks, strict=True)]
        parts = np.concatenate([self._tables.parts[own] for own in picked])
        informed = bool(parts["looks"].any() or (parts["script"] != NONE).any())
        decks = len(picks) if self._rules.separate_decks else 1
        seats = np.zeros(len(picks), dtype=SEAT)
        seats["first_part"] = [own.start for own in picked]
        seats["deck"] = np.arange(len(picks)) % decks * len(self._deck)
        endings = np.zeros((2, 2, 2 ** len(picks)), dtype=np.int64)
        cards = np.tile(self._deck, decks)
        tables = self._move_rules, self._tables, self._lines
        if not play_hands(*tables, seats, cards, informed, hands, random, endings):
            raise DuelError(f"The deck ran out among {len(picks)} players. Add cards or decks.")
        return _results(self._rules, len(picks), endings)


def _results(rules: Rules, seats: int, endings: Array) -> Array:
    """Return [seat, result], from the count of each way in which the kernel saw a hand end."""
    tallies = np.zeros((seats, seats + 3), dtype=np.int64)
    for natural, unbusted, best in np.argwhere(endings).tolist():
        level = [seat for seat in range(seats) if best >> seat & 1]
        settled_by = rules.tie if unbusted else rules.both_bust
        winners = {"first": level[:1], "second": level[-1:]}.get(settled_by, level)
        results = np.full(seats, NATURAL_LOSS if natural else LOSS)
        results[winners] = DRAW + seats - len(winners) + natural
        tallies[np.arange(seats), results] += endings[natural, unbusted, best]
    return tallies
