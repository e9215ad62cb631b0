"""Hypothesis generators of games small enough to deal literally, and of ways to play them."""

import zlib
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from hypothesis import HealthCheck, reject, settings, strategies as st

from duel.core.errors import DuelError
from duel.game.cards import points_between, points_of
from duel.game.policy import Detail, Policy, Strategy
from duel.game.rule_values import SIGHTS
from duel.game.rules import Rules
from tests import literal

CHANCES = (Fraction(0), Fraction(0), Fraction(1), Fraction(1, 2), Fraction(1, 3), Fraction(3, 10))


def examples(count):
    """Settings for a property: the same examples on every run, and no clock."""
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
    )


def small_decks(halves=False):
    values = [0.5, 1, 1.5, 2, 3] if halves else [1, 1, 2, 3, 4, 5, 7]
    return st.dictionaries(st.sampled_from(values), st.integers(1, 4), min_size=1, max_size=4)


def totals_of(rules):
    """Every total up to the target, lowest first."""
    return points_between(rules.step, rules.highest, rules.step)


@st.composite
def small_rules(draw, **fixed):
    """Rules for hidden hands with every key drawn at random, except those given."""
    halves = draw(st.sampled_from([False, False, True]))
    targets = [3.5, 4.5, 4, 2.5, 3, 0.5] if halves else [7, 6, 8, 9, 5, 10, 4, 3, 2, 1]
    start = fixed.get("start_cards") or draw(st.sampled_from([1, 2, 1, 2, 3]))
    charlie = draw(st.none() | st.integers(start + 1, start + 3))
    least = charlie or start
    keys = {
        "cards": draw(small_decks(halves)),
        "decks": draw(st.sampled_from([1, 1, 2, "inf"])),
        "separate_decks": draw(st.sampled_from([False, False, False, True])),
        "ace_bonus": draw(st.sampled_from([2, 0, 1, 3, 10])),
        "target": draw(st.sampled_from(targets)),
        "start_cards": start,
        "tie": draw(st.sampled_from(["draw", "first", "second"])),
        "both_bust": draw(st.sampled_from(["draw", "closer", "first", "second"])),
        "second_sees": draw(st.sets(st.sampled_from(SIGHTS), max_size=2)),
        "max_cards": draw(st.none() | st.integers(least, least + 3)),
        "charlie": charlie,
        "natural": draw(st.sampled_from([None, None, 1.5, 1, 1.2, 0.5])),
        "bust_ends": draw(st.sampled_from([False, False, False, True])),
    } | fixed
    if keys["decks"] != "inf" and "cards" not in fixed and "removed" not in fixed:
        gone = draw(st.sets(st.sampled_from(sorted(keys["cards"])), max_size=2))
        keys["removed"] = " ".join(map(str, gone))
    # Topping up a short deck, rather than drawing again, makes many decks only just big enough.
    while True:
        try:
            return Rules(**keys)
        except DuelError as error:
            if "run out" not in str(error) or "cards" in fixed:
                raise
            scarcest = min(keys["cards"], key=keys["cards"].get)
            keys["cards"] = keys["cards"] | {scarcest: keys["cards"][scarcest] + 1}


@st.composite
def rules_with_bust_cards(draw):
    """As `small_rules`, where cards may bust a hand, one may be worth 0, or there is no target."""
    rules = draw(small_rules(removed=""))
    cards = {**rules.cards, **draw(st.sampled_from([{}, {0: 2}]))}
    bust_on = draw(st.sampled_from(["repeat", *map(str, cards), *[""] * (0 in cards)]))
    target = draw(st.sampled_from([rules.target, rules.target, "none"]))
    try:
        return replace(rules, cards=cards, bust_on=bust_on, target=target)
    except DuelError:
        reject()


def symmetric_rules():
    return st.sampled_from(["draw", "closer"]).flatmap(
        lambda both_bust: small_rules(
            tie="draw", both_bust=both_bust, second_sees=(), bust_ends=False
        )
    )


@dataclass(frozen=True)
class Whim(Policy):
    """Stands with a chance that is a fixed but arbitrary function of all that it looks at."""

    seed: int
    looks_at: Detail
    watches: bool

    @property
    def detail(self):
        return self.looks_at

    @property
    def uses_seen(self):
        return self.watches

    def chance(self, rules, score, soft, size, cards, seen):
        facts = [self.seed, points_of(score), soft, *(size, cards)[: self.looks_at]]
        if self.watches and seen.bust:
            facts.append("bust")
        elif self.watches:
            facts.append(seen.total)
            facts.append(seen.size if "count" in rules.second_sees else None)
            facts.append(seen.cards if self.looks_at == Detail.CARDS else None)
        return CHANCES[zlib.crc32(repr(facts).encode()) % len(CHANCES)]

    def stand(self, hands, seen):
        cards = hands.cards if self.looks_at == Detail.CARDS else [None] * len(hands)
        columns = hands.score.tolist(), (hands.high_aces > 0).tolist(), hands.size.tolist(), cards
        rows = zip(*columns, strict=True)
        return np.array([float(self.chance(hands.rules, *row, seen)) for row in rows])

    def player(self, rules):
        def stand(cards, seen):
            score, soft = literal.score(rules, cards), literal.is_soft(rules, cards)
            return self.chance(rules, score, soft, len(cards), cards, seen)

        return stand if self.watches else literal.taking_sure_wins(rules, stand)


class Contestant(NamedTuple):
    """One way to play, as the library takes it and as the literal dealer does."""

    strategy: str | Strategy
    player: object


def limits(rules):
    totals = st.sampled_from(totals_of(rules)[::-1])
    return st.one_of(st.tuples(totals), st.tuples(totals, totals)).map(
        lambda pair: Contestant("/".join(map(str, pair)), literal.limit(rules, *pair))
    )


@st.composite
def mixtures(draw, rules):
    totals = st.sampled_from(totals_of(rules))
    odds = draw(
        st.dictionaries(st.tuples(totals, totals), st.integers(1, 9), min_size=1, max_size=2)
    )
    whole = sum(odds.values())
    return Contestant(
        "mix:" + ",".join(f"{hard}/{soft}={n}/{whole}" for (hard, soft), n in odds.items()),
        [(Fraction(n, whole), literal.limit(rules, *pair)) for pair, n in odds.items()],
    )


def whims(rules):
    return st.builds(Whim, st.integers(0, 99), st.sampled_from(Detail), st.booleans()).map(
        lambda whim: Contestant(Strategy.of(repr(whim), whim), whim.player(rules))
    )


def contestants(rules):
    return st.one_of(whims(rules), limits(rules), mixtures(rules))


def lineups(rules, most=2):
    """Contestants with different names."""
    return st.lists(
        contestants(rules),
        min_size=1,
        max_size=most,
        unique_by=lambda contestant: repr(contestant.strategy),
    )
