"""Advice for a total, against the hands that make it dealt one card at a time."""

from collections import Counter
from functools import cache

import pytest

import duel
from duel import casino
from duel.game.scoring import score_of

SMALL = {"cards": {1: 2, 2: 3, 3: 3, 4: 3}, "target": 9, "ace_bonus": 3}


def reached(rules, advice_for, left):
    """How often each hand comes up when the advice for exact cards is followed."""
    often = Counter()

    def deal(held, left, chance):
        if sum(held) > rules.target:
            return
        if len(held) >= rules.start_cards:
            often[held] += chance
            if advice_for(held).action == "stand":
                return
        for card in +left:
            rest = left if rules.infinite else left - Counter([card])
            deal(tuple(sorted((*held, card))), rest, chance * left[card] / left.total())

    deal((), left, 1.0)
    return often


@pytest.mark.parametrize(
    ("keys", "seen", "gone"),
    [
        ({}, None, []),
        ({"decks": "inf"}, None, []),
        ({"max_cards": 3}, None, []),
        ({"second_sees": ["cards"]}, "cards 4 4", [4, 4]),
    ],
)
def test_a_total_is_the_mean_of_its_hands(keys, seen, gone):
    rules = duel.Rules(**SMALL, **keys)
    advice_for = cache(lambda held: duel.advise(held, 7, rules=rules, seen=seen))
    often = reached(rules, advice_for, Counter(dict(rules.shoe)) - Counter(gone))
    choosing = [held for held in often if advice_for(held).hit is not None]
    for total, soft in {score_of(held, rules) for held in choosing}:
        hands = [held for held in choosing if score_of(held, rules) == (total, soft)]
        advice = advice_for(f"{'soft' if soft else 'hard'} {total}")
        assert (advice.cards, advice.total, advice.soft) == ((), total, soft)
        for figure in ("stand", "hit", "bust"):
            summed = sum(often[held] * getattr(advice_for(held), figure) for held in hands)
            assert getattr(advice, figure) == pytest.approx(summed / sum(map(often.get, hands)))


def test_the_exceptions_are_the_hands_that_are_advised_otherwise():
    advice, table = duel.advise("soft 18", 17), duel.values(17)
    differs = (table.total == 18) & table.soft & (table.action != advice.action)
    gains = dict(zip(table.cards[differs], abs(table.hit - table.stand)[differs], strict=True))
    assert gains
    assert {each.cards: each.gain for each in advice.exceptions} == pytest.approx(gains)
    assert "The cards matter" in advice.notes[-1]


def test_a_total_that_best_play_never_reaches_has_an_answer():
    rules = duel.Rules(**SMALL, second_sees=["bust"])
    advice = duel.advise(9, 7, rules=rules, seen="bust")
    assert (advice.action, advice.stand) == ("stand", pytest.approx(1))


@pytest.mark.parametrize("keys", [{"decks": 1, "h17": True}, {"decks": "inf", "surrender": "late"}])
def test_casino_totals_agree_with_the_chart(keys):
    rules = casino.Rules(**keys)
    chart = casino.chart(rules=rules)
    actions = {"H": "hit", "S": "stand", "D": "double", "R": "surrender"}
    for kind, totals in {"hard": (9, 11, 12, 15, 16, 17), "soft": (13, 18, 19)}.items():
        for total in totals:
            for upcard in ("2", "6", "10", "A"):
                code = getattr(chart, kind)[str(total)][upcard]
                best = casino.hand(f"{kind} {total}", upcard, rules=rules).best
                assert best == actions[code[0]], (kind, total, upcard)


def test_a_casino_total_names_the_pair_and_the_known_exception():
    rules = casino.Rules(decks=1)
    sixteen = casino.hand(16, 10, rules=rules)
    assert {each.cards: each.action for each in sixteen.exceptions}[8, 8] == "split"
    assert "split" not in sixteen.ev
    assert sixteen.chances["hit"].win - sixteen.chances["hit"].lose == pytest.approx(
        sixteen.ev["hit"]
    )
    twelve = casino.hand(12, 4, rules=rules)
    assert twelve.best == "stand"
    assert {each.cards: each.action for each in twelve.exceptions}[2, 10] == "hit"


def test_a_total_is_compared_with_a_double_only_on_two_cards(cli):
    rules = casino.Rules(decks=2, h17=True)
    total, cards = (casino.hand(held, 2, rules=rules) for held in ("soft 17", "A 6"))
    assert total.ev == pytest.approx(cards.ev)
    assert (total.best, total.next_best) == ("hit", "double")
    assert total.lead == pytest.approx(cards.ev["hit"] - cards.ev["double"])
    sixteen = casino.hand(16, 10, rules=rules)
    assert sixteen.two_cards_only == ("double",)
    assert sixteen.to_frame()["action"].tolist() == ["stand", "hit"]
    assert f"{sixteen.ev['double']:.2%}" not in cli("casino hand 16 10 --decks 2 --h17").stdout


def test_early_surrender_is_compared_before_the_peek(cli):
    line = "casino hand 10 6 A --decks inf --surrender early"
    found = cli(f"{line} --json").json
    hit = 9 / 13 * found["ev"]["hit"] - 4 / 13
    assert found["before_peek"]["hit"] == pytest.approx(hit)
    assert found["before_peek"]["surrender"] == pytest.approx(-0.5)
    assert f"next best, hit, by {-0.5 - hit:.2%}" in cli(line).stdout


def test_with_an_infinite_deck_a_total_is_worth_what_its_cards_are():
    rules = casino.Rules(decks="inf")
    total, cards = (casino.hand(held, "A", rules=rules) for held in (15, "10 5"))
    assert total.ev == pytest.approx(cards.ev)
    assert total.insurance == pytest.approx(cards.insurance)
    assert not total.exceptions
