"""Every hand's values."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

import duel
from duel.game.cards import parse_cards

TOY = {"cards": {1: 3, 2: 2, 4: 3}, "target": 7, "ace_bonus": 3}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"second_sees": ["bust", "count"], "natural": 1.5, "ace_bonus": 2},
        {"second_sees": ["cards"], "both_bust": "closer"},
        {"second_sees": ["total"], "decks": "inf", "max_cards": 4},
        {"separate_decks": True, "charlie": 3, "start_cards": 1},
    ],
)
def test_values_are_what_advise_says(changes):
    rules = duel.Rules(**TOY | changes)
    seat = "second" if rules.second_sees else "first"
    found = duel.values(6, rules=rules, seat=seat)
    assert len(set(zip(found.cards, found.seen, strict=True))) == len(found)
    assert found.surprise.any() == bool(rules.second_sees)
    for row in range(0, len(found), len(found) // 15 + 1):
        advice = duel.advise(found.cards[row], 6, rules=rules, seat=seat, seen=found.seen[row])
        for name in ("total", "soft", "action", "stand", "hit", "bust"):
            wanted = np.nan if getattr(advice, name) is None else getattr(advice, name)
            assert getattr(found, name)[row] == pytest.approx(wanted, abs=1e-12, nan_ok=True)
        assert found.surprise[row] == bool(advice.notes)


def test_values_as_csv_cover_every_hand(cli):
    printed = cli("values --against 17").stdout
    assert cli("values --against 17 --out v.csv").code == 0
    assert Path("v.csv").read_text() == printed
    rows = {row["cards"]: row for row in csv.DictReader(io.StringIO(printed))}
    hands = [()]
    for card in range(1, 11):
        hands = [h + (card,) * n for h in hands for n in range(5) if sum(h) + card * n <= 21]
    listed = {parse_cards(cards, duel.Rules().cards) for cards in rows}
    assert listed == {hand for hand in hands if len(hand) > 1}
    assert float(rows["6 10"]["hit"]) == pytest.approx(duel.advise("10 6", 17).hit, abs=1e-14)
    assert float(rows["6 10"]["bust"]) == pytest.approx(30 / 50)


def test_values_of_dice_with_too_many_hands_to_list():
    rules = duel.Rules(decks="inf", target=100)
    found = duel.values(95, rules=rules)
    row = found.total.tolist().index(93)
    assert "too many hands" in found.notes[0]
    assert found.hit[row] == pytest.approx(duel.advise(found.cards[row], 95, rules=rules).hit)


def test_values_where_every_deal_busts():
    with pytest.raises(duel.DuelError, match="busts on the deal"):
        duel.values(rules=duel.Rules(cards={9: 8}, target=12))


def test_values_in_parts_and_past_the_limit(cli):
    part = cli("values --against 17 --second-sees total --seen 'total 18' --json").json
    assert (set(part["seen"]), part["seat"]) == ({"total 18"}, "second")
    refused = cli("values --second-sees cards --seat second")
    assert (refused.code, "1,000,000" in refused.stderr) == (2, True)
