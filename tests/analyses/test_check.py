import random

import numpy as np
import pytest

import duel
from duel.analyses.check import suspects
from duel.engines.limits import limits
from duel.output.views.check import CAUSES

SMALL = {"cards": {1: 3, 2: 3, 3: 3, 4: 6}, "target": 8, "ace_bonus": 4}
RULES, LIMITS, HANDS = duel.Rules(**SMALL), [5, 6, 7], 10**6


def dealt(**changes):
    exact = duel.matrix(LIMITS, rules=duel.Rules(**SMALL | changes))
    chances = np.stack([exact.win, exact.draw, exact.loss], axis=-1)
    return np.random.default_rng(1).multinomial(HANDS, chances) @ [1, 0, -1]


def checked(table, rules=RULES, hands=HANDS):
    return duel.check(table, hands, rules=rules, limits=LIMITS)


def mirrored(table):
    return np.triu(table, 1) - np.triu(table, 1).T


@pytest.mark.parametrize(
    ("cause", "changes"),
    [
        (None, {}),
        ("double-bust-loses", {"both_bust": "second"}),
        ("tie-first", {"tie": "first"}),
        ("tie-second", {"tie": "second"}),
        ("aces-low", {"ace_bonus": 0}),
        ("aces-high", {"ace_bonus": 0, "cards": {2: 3, 3: 3, 4: 6, 5: 3}}),
        ("cards-put-back", {"decks": "inf"}),
        ("unknown", {"target": 9}),
    ],
)
def test_the_cause_is_named_in_every_form(cause, changes):
    net = dealt(**changes)
    for table in (net, net / HANDS, (100 * net / HANDS).round(2), mirrored(net)):
        result = checked(table)
        assert (result.cause, result.agrees) == (cause, cause is None)


def test_mirroring_is_the_mistake_where_seats_differ():
    rules, net = duel.Rules(**SMALL, tie="first"), dealt(tie="first")
    assert checked(net, rules).agrees
    assert checked(mirrored(net), rules).cause == "mirrored"


def test_one_bad_cell_is_found():
    net = dealt()
    net[0, 2] += 6000
    result = checked(net)
    assert (result.cause, result.worst[0].row, result.worst[0].column) == ("unknown", "5", "7")


def test_a_program_that_compares_totals_before_busts():
    shuffle, hands, net = random.Random(1).shuffle, 4000, np.zeros((3, 3), dtype=int)

    def play(deck, limit):
        hand = [deck.pop(), deck.pop()]
        while (score := sum(hand) + 4 * (1 in hand and sum(hand) <= 4)) < limit:
            hand.append(deck.pop())
        return score

    for row, column in np.ndindex(3, 3):
        for _ in range(hands):
            shuffle(deck := [1, 2, 3, 4, 4] * 3)
            mine, theirs = play(deck, 6 + row), play(deck, 6 + column)
            if mine != theirs:
                net[row, column] += 1 if mine <= 8 and (theirs > 8 or mine > theirs) else -1
    assert duel.check(net, hands, rules=RULES, limits="6..8").cause == "double-bust-loses"


def test_every_cause_has_words():
    rules = duel.Rules(**SMALL, decks=2, tie="first", both_bust="closer")
    tried = {each.cause for game in (RULES, rules) for each in suspects(game, *[limits([6])] * 2)}
    assert tried | {"mirrored"} == set(CAUSES)


@pytest.mark.parametrize(
    "text",
    [
        "limit,16,17,18\n16,,-1500,900\n17,,,700\n18,,,\n",
        "My results\n\n;16;17;18\n16;-;-1,5%;0,9%\n17;-;-;0,7%\n",
        "    16  17  18\n16  -0.015 0.009\n17  0.007\n18\n",
        "    16  17  18\n16\n17 0.015\n18 -0.009 -0.007\n",
        ",stand 16,stand 17,stand 18\nstand 16,NaN,-1.5,0.9\nstand 17,NaN,NaN,0.7\n",
        "limit,16,17,18\n16,0,-1500,900\n17,0,0,700\n18,0,0,0\n",
        "limit,16,17,18,net\n16,,-1500,900,-600\n17,1500,,700,2200\n18,-900,-700,,-1600\n",
    ],
)
def test_blanks_and_triangles(text, cli, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    found = cli("check t.csv --hands 1e5 --json").json
    assert (found["agrees"], found["cause"], found["cells"]) == (True, None, 3)
    assert sorted(abs(cell["edge"]) for cell in found["worst"]) == pytest.approx(
        [0.007, 0.009, 0.015]
    )


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("0.1,0.2\n0.3,0.1\n", "", "--limits"),
        ("0.1,0.2\n0.3,0.1\n", "--limits 15..17", "3 limits"),
        ("name,a,b\na,1,2\nb,3,4\n", "", "not a limit"),
        ("limit,16,17\n16,0,0\n17,0,0\n", "", "nothing to check"),
        ("limit,16,17\n16,,oops\n17,3,\n", "", "oops"),
        ("limit,16,17\n16,1,2\n17,3,4\n", "--hands 5", "from 100"),
    ],
)
def test_bad_input_is_refused(text, flags, message, cli, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    run = cli(f"check t.csv --hands 1000 {flags}")
    assert run.code == 2
    assert message in run.stderr
