"""Advise: the endpoint beside `duel.advise`."""

import pytest
from markupsafe import Markup

import duel
from duel.output.words.common import percent

SMALL = {"cards": "1..4 = 4", "target": 7, "ace_bonus": 0, "start_cards": 1}
TURNS = {"face_down": 1, "turns": "alternate"}
PASSES = TURNS | {"stand_is_final": False, "target": 5}


def said(ask, **hand):
    return Markup(ask("advise/answer", **hand)["result"]["answer"].replace("<", " <")).striptags()


def small_rules(changes):
    return duel.Rules(**SMALL | {"cards": dict.fromkeys(range(1, 5), 4)} | changes)


@pytest.mark.parametrize(
    ("rules", "tapped", "question"),
    [
        ({"second_sees": "cards"}, {"theirs": "4 2"}, {"seen": "cards 2 4"}),
        ({"target": 6.5}, {}, {}),
        (
            {"players": 3, "decks": "inf", "second_sees": "total"},
            {"seat": "third", "seen": "total 6"},
            {"seat": "third", "seen": "total 6"},
        ),
        (TURNS, {"theirs": "2 stand"}, {"theirs": "2", "moves": "hhs"}),
        (TURNS | {"face_down": 2}, {"theirs": "hidden 1"}, {"theirs": "1", "moves": "hhh"}),
        (PASSES, {"mine": "3 stand 1", "theirs": "1 1 1"}, {"theirs": "1 1 1", "moves": "hshhh"}),
        (TURNS, {"theirs": "3 4"}, {"theirs": "3 4", "moves": "hhh"}),
        ({"face_down": 1}, {"theirs": "3 4"}, {"theirs": "3 4", "moves": "hhsh"}),
    ],
)
def test_the_answer_is_the_library_s(ask, rules, tapped, question):
    hand = {"mine": "3 1", "seat": "second", "against": "5"} | tapped
    found = said(ask, rules=SMALL | rules, **hand)
    told = duel.advise("3 1", "5", rules=small_rules(rules), **{"seat": "second"} | question)
    assert found.startswith(f"{told.action.title()}: ")
    assert f"stand {told.stand:+z.2%} hit {told.hit:+z.2%}" in found
    assert f"busts is {percent(told.bust)}" in found
    assert f"in the {told.seat} seat" * (not told.rules.symmetric) + ", against " in found
    assert "stands on 5 or more." in found


@pytest.mark.parametrize(
    ("rules", "seat", "theirs", "words"),
    [
        (TURNS, "second", "", "It is their move"),
        (TURNS | {"face_down": 2}, "second", "", "Hidden draw"),
        (TURNS, "first", "2", "You move before that"),
        (TURNS | {"bust_ends": True}, "second", "3 4", "They are bust"),
    ],
)
def test_a_move_is_never_guessed(ask, rules, seat, theirs, words):
    found = said(ask, rules=SMALL | rules, mine="3", theirs=theirs, seat=seat)
    assert words in found
    assert "edge" not in found


def test_it_mixes_as_the_library_and_the_report_do(ask):
    assert round(100 * duel.advise("3 5 9", rules=duel.Rules(tie="second")).stand_chance) == 46
    found = said(ask, rules={"tie": "second"}, mine="3 5 9")
    assert found.startswith("Mix at random: stand in 46 hands of 100, and otherwise hit.")


def test_there_is_no_mix_to_look_up_where_limits_stand_in_for_optimal(ask):
    rules = SMALL | {"players": 4, "decks": "inf", "tie": "second"}
    found = said(ask, rules=rules, mine="4 2", seat="second")
    assert "Mix" not in found
    assert "in place of optimal" in found


def test_refusals_name_their_field(ask, tmp_path):
    chart = tmp_path / "chart.csv"
    chart.write_text("hand,action\n4-16,hit\n17-21,stand\n")
    assert ask("advise/answer", mine="10 6", against=str(chart))["field"] == "against"
    assert ask("advise/answer", mine="10 6", seat="third")["field"] == "seat"
    assert ask("advise/game", rules={"players": 3, "face_down": 1})["field"] == "players"
