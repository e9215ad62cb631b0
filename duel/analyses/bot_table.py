"""A strategy as plain data, for a program that has no other part of duel.

docs/how-to/bots.md describes the table. The modules in `output/bots` read it.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from duel.basics.arrays import Array
from duel.engines.choose import engine_for
from duel.engines.interface import Sight
from duel.exact.hands import Hands
from duel.game.cards import card_names
from duel.game.deck import Points
from duel.game.rules import Rules, check_two_players
from duel.game.seats import Seat
from duel.game.seen import Seen
from duel.strategies.policy import Detail, Strategy
from duel.strategies.script import NONE, Script
from duel.strategies.seated import in_seat

BotTable = dict[str, Any]
FORMAT = 1


def bot_table(strategy: Strategy, rules: Rules, seat: Seat) -> BotTable:
    strategy = in_seat(strategy, seat)
    weights, policies = zip(*strategy.parts, strict=True)
    watches = any(policy.uses_seen for policy in policies)
    # Which part of a mixture is playing shows in its passes, and in what it drew against.
    remembers = rules.in_turns and len(policies) > 1 and (watches or not rules.stand_is_final)
    if remembers or (rules.in_turns and watches):
        check_two_players(rules, "A bot that goes by face-up cards or by the moves so far")
    hands, by_part = engine_for(rules).charts(seat, strategy)
    parts = [
        {"weight": float(weight), **_charts(hands, by_sight)}
        | ({"script": _script(policy, rules)} if isinstance(policy, Script) else {})
        for weight, policy, by_sight in zip(weights, policies, by_part, strict=True)
    ]
    return {
        "format": FORMAT,
        "strategy": strategy.name,
        "seat": seat,
        "game": {
            "cards": list(rules.cards),
            "target": rules.target,
            "ace_bonus": rules.ace_bonus,
            "start_cards": rules.start_cards,
            "most_cards": rules.most_cards,
            "draws_up_to": rules.draws_up_to,
            "natural": rules.natural is not None,
            "in_turns": rules.in_turns,
            "hidden_cards": rules.hidden_cards,
            "alternate": rules.turns == "alternate",
            "stand_is_final": rules.stand_is_final,
        },
        "looks_at": [
            *(
                name
                for name in Seen._fields
                if any(getattr(s, name) is not None for s, _ in by_part[0])
            ),
            *["holders"] * any(holders > 1 for _, holders in by_part[0]),
        ],
        "needs_moves": remembers or any("script" in part for part in parts),
        "parts": parts,
    }


def _charts(hands: Hands, by_sight: Mapping[Sight, Array]) -> BotTable:
    """A chart for each way of playing, and the number of the chart for each sight."""
    choices = np.flatnonzero(hands.chooses)
    by_total: dict[str, list[int]] = {}
    for hand in choices[np.lexsort((hands.score[choices], hands.high_aces[choices] > 0))].tolist():
        by_total.setdefault(_total_key(hands, hand), []).append(hand)
    numbers: dict[bytes, int] = {}
    charts: list[dict[str, float]] = []
    chart_after = {}
    for (seen, holders), stand in by_sight.items():
        chances = np.nan_to_num(stand.astype(float), nan=1.0)  # its gaps are never reached
        number = numbers.setdefault(chances[choices].tobytes(), len(numbers))
        if number == len(charts):
            charts.append(_chart(hands, by_total, chances))
        chart_after[seen.text(aces=False) + f", held by {holders}" * (holders > 1)] = number
    return {"chart_after": chart_after, "charts": charts}


def _chart(hands: Hands, by_total: Mapping[str, list[int]], chances: Array) -> dict[str, float]:
    """The commonest chance for each total, and then the hands that have another."""
    usual, exceptions = {}, {}
    for total, alike in by_total.items():
        own = chances[alike]
        values, counts = np.unique(own, return_counts=True)
        usual[total] = _short(values[counts.argmax()])
        for hand in (alike[at] for at in np.flatnonzero(own != usual[total])):
            exceptions[_exact_key(hands, hand)] = _short(chances[hand])
    return usual | exceptions


def _total_key(hands: Hands, hand: int) -> str:
    return f"{'soft' if hands.high_aces[hand] else 'hard'} {hands.score[hand]:g}"


def _exact_key(hands: Hands, hand: int) -> str:
    if hands.counts is not None:
        return _cards_key(hands.cards_of(hand))
    size = f", size {hands.size[hand]}" if hands.detail >= Detail.SIZE else ""
    return f"{_total_key(hands, hand)}, high aces {hands.high_aces[hand]}{size}"


def _cards_key(cards: Iterable[Points]) -> str:
    return card_names(cards, aces=False)


def _short(chance: float) -> float:
    """Most chances are 0 or 1, which are shorter without a decimal point."""
    return int(chance) if chance in (0, 1) else float(chance)


def _script(script: Script, rules: Rules) -> BotTable:
    moves = [*(_cards_key([card]) for card in rules.cards), "hit", "stand"]
    return {
        "openings": {"|".join(map(_cards_key, key)): int(n) for key, n in script.openings.items()},
        "next": [
            {move: line for move, line in zip(moves, lines, strict=True) if line != NONE}
            for lines in script.child.tolist()
        ],
        "slot": script.slot.tolist(),
        "whole_hand": script.whole_hand,
        "place": {_cards_key(cards): place for cards, place in script.place.items()},
        "chances": list(map(_short, script.chances.tolist())),
    }
