"""What each action is worth, for exact cards."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.casino.actions import ACTIONS, HIT, STAND, SURRENDER
from duel.casino.rules import Rules, checked_rules
from duel.casino.table import TIES, WINS, CasinoTable, exact_rules
from duel.casino.values import Gains, best_of, evaluate
from duel.errors import DuelError, quoted
from duel.game.cards import card_names, cards_text, check_held, parse_cards
from duel.game.deck import STANDARD_DECK
from duel.game.scoring import score_of

Cards = str | Iterable[int | str]

_JOKER = re.compile(r"jokers?|\bjk\b|[*🃏]", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Chances:
    win: float
    push: float
    lose: float


@dataclass(frozen=True, eq=False, kw_only=True)
class HandValues(Shown):
    """What each action gains on one hand, for a bet of 1, after the peek where there is one."""

    rules: Rules
    cards: tuple[int, ...]  # with any joker as it is best named
    dealer: tuple[int, ...]
    total: int
    soft: bool
    best: str
    ev: Mapping[str, float]  # action → gain, for those that are allowed
    chances: Mapping[str, Chances]  # "stand", and "hit" with best play afterwards
    insurance: float | None  # its gain for a side bet of 1, against an ace
    notes: tuple[str, ...]


def hand(cards: Cards, upcard: Cards | int, *, rules: Rules | None = None) -> HandValues:
    """Return a hand's values against an upcard, or against both cards in Double Exposure."""
    rules, notes = exact_rules(checked_rules(rules))
    shown = _dealer_shows(cards_text(upcard), rules)
    namings = _namings(cards_text(cards), rules)
    if not rules.infinite:
        check_held([*namings[0], *shown], rules.shoe)
    table, values = _valued(rules)
    start = table.starts.tolist().index(table.hands.find(shown))
    held = max(
        namings, key=lambda named: _gains(table, values, table.hands.find(named), start).max()
    )
    index = table.hands.find(held)
    if len(namings) > 1:
        notes += (f"Name the joker so that the hand is {card_names(held)}.",)
    chance, played = table.chance[index, start], table.played[index, start]
    if played < 1e-12 * chance:
        raise DuelError("The dealer has blackjack, so the round is over: there is no choice left.")
    gains = _gains(table, values, index, start)
    ev = (gains + chance - played) / played
    blackjack = 1 - table.no_blackjack[index, start] / chance
    if table.natural[index] and rules.peek:
        ev[STAND] = float(rules.payout)
    may_surrender, early = np.isfinite(ev[SURRENDER]), rules.surrender == "early"
    if may_surrender and (rules.peek or early):
        ev[SURRENDER] = -0.5
    if may_surrender and rules.peek and early and blackjack > 1e-12:
        ahead = gains[:SURRENDER].max() / chance
        notes += (
            f"Early surrender is chosen before the peek, when playing on is worth {ahead:+.4f}.",
        )
    total, soft = score_of(held, table.hands.rules)
    insurable = shown == (1,) and len(held) == 2
    return HandValues(
        rules=rules,
        cards=held,
        dealer=shown,
        total=total,
        soft=soft,
        best=ACTIONS[best_of(gains)],
        ev={
            action: gain
            for action, gain in zip(ACTIONS, ev.tolist(), strict=True)
            if gain > -np.inf
        },
        chances=_chances(table, values, index, start),
        insurance=float(3 * blackjack - 1) if insurable else None,
        notes=notes,
    )


@lru_cache(1)
def _valued(rules: Rules) -> tuple[CasinoTable, Gains]:
    """Return the table and its perfect play. They are kept, so a loop over hands pays once."""
    table = CasinoTable(rules)
    return table, evaluate(table)


def _dealer_shows(cards: str, rules: Rules) -> tuple[int, ...]:
    shown = parse_cards(cards, STANDARD_DECK)
    if len(shown) != 1 + rules.exposed:
        wanted = 'two cards in Double Exposure, such as "10 6"' if rules.exposed else "one card"
        raise DuelError(f"The dealer shows {wanted}; {quoted(card_names(shown))} is {len(shown)}.")
    return shown


def _namings(cards: str, rules: Rules) -> list[tuple[int, ...]]:
    """Return the hands that these cards can be: several, if there are jokers to name."""
    text, jokers = _JOKER.subn(" ", cards)
    plain = parse_cards(text, STANDARD_DECK)
    if jokers and not rules.jokers:
        raise DuelError("There are no jokers in this shoe. Add --variant joker.")
    if jokers > (2 if not plain else 1):
        raise DuelError("A joker is named as it comes, so write the earlier ones by their ranks.")
    if len(plain) + jokers < 2:
        raise DuelError('A hand has two cards or more. Give them in one argument, such as "10 6".')
    named = [(*plain, *ranks) for ranks in product(range(1, 11), repeat=jokers)]
    if not (unbusted := [held for held in named if sum(held) <= 21]):
        raise DuelError(
            f"{quoted(cards)} is bust: {sum(named[0])} is past 21. There is no choice left."
        )
    return unbusted


def _gains(table: CasinoTable, values: Gains, hand: int, start: int) -> Array:
    """Return the gain of each action on one hand, from before the peek."""
    if table.hands.size[hand] == 2:
        return values.first[:, hand - table.two.start, start]
    gains = np.full(len(ACTIONS), -np.inf)
    gains[STAND] = values.stand[hand, start]
    if table.hands.score[hand] < 21:
        gains[HIT] = values.hit[hand, start]
    return gains


def _chances(table: CasinoTable, values: Gains, hand: int, start: int) -> dict[str, Chances]:
    """Return the chances to win, push and lose on standing, and on hitting where it may."""
    rules, played = table.rules, table.played[hand, start]
    if table.natural[hand]:
        tied = 0.0 if rules.peek else round(float(1 - table.no_blackjack[hand, start] / played), 15)
        chances = {"win": 1 - tied, "push": 0.0, "lose": 0.0}
        chances[{"wins": "win", "push": "push", "loses": "lose"}[rules.tied_blackjack]] += tied
        return {"stand": Chances(**chances)}
    standing = [table.mean(WINS), table.mean(TIES * (not rules.exposed))]
    ways = {"stand": standing}
    if table.hands.score[hand] < 21:
        ways["hit"] = [_after_hitting(table, values, figure) for figure in standing]
    found = {}
    for action, figures in ways.items():
        win, push = (max(0.0, float(figure[hand, start] / played)) for figure in figures)
        found[action] = Chances(win=win, push=push, lose=max(0.0, 1 - win - push))
    return found


def _after_hitting(table: CasinoTable, values: Gains, standing: Array) -> Array:
    """Return the mean of a figure after hitting each hand and playing on for the most gain."""
    aim = values.stand + table.chance, values.hit + table.chance
    named_by = np.where(values.play.stand, *aim) if table.wild else None
    return table.hands.backward(standing, values.play.stand, table.wild, named_by)[1]
