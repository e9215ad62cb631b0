"""The Play screen's endpoints, and what they keep from the browser."""

import asyncio
import json
import re
from dataclasses import replace

import pytest

import duel
from duel.analyses.play import Score
from duel.app.game import LEVELS, Faces, HandSoFar, Setup, opponent_for, view_of
from duel.app.request import RequestData
from duel.app.screens import play

FORM = {"cards": "1..4 = 4", "target": "6", "ace_bonus": "0", "start_cards": "1"}
SMALL = duel.Rules(cards=dict.fromkeys(range(1, 5), 4), target=6, ace_bonus=0, start_cards=1)


def moved(ask, view, action):
    return ask("play/move", game=view["game"], turn=view["turn"], action=action)["result"]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"second_sees": ("bust", "count")},
        {"players": 3},
        {"face_down": 1, "turns": "alternate"},
        {"face_down": 2, "players": 3},
    ],
)
def test_an_open_hand_tells_nothing_of_hidden_cards_or_the_seed(changes):
    """Deals that look alike from the person's seat must give the very same reply."""
    setup = Setup(replace(SMALL, **changes), 1, "medium", "4")
    replies, hidden = {}, {}
    for seed in range(120):
        match = opponent_for(setup).match.with_seed(seed)
        view, _ = view_of(HandSoFar(setup, seed, "salt"))
        if "ending" not in view:
            known = match.hand(1).observation
            assert replies.setdefault(known, view) == view
            assert view["seats"][0]["cards"][0] == {"kind": "back"}
            hidden.setdefault(known, set()).add(match.play(1, lambda *_: True).hands[0])
    assert max(map(len, hidden.values())) > 1


@pytest.mark.parametrize("changes", [{"face_down": 1, "turns": "alternate"}, {"face_down": 0}])
def test_a_card_keeps_its_face_until_the_showdown_has_turned_up_the_rest(changes):
    setup = Setup(replace(SMALL, players=3, **changes), 1, "medium", "4")
    for seed in range(30):
        position, faces = HandSoFar(setup, seed, "salt"), {}
        while True:
            view, _ = view_of(position)
            for seat, each in enumerate(view["seats"]):
                for place, face in enumerate(each["cards"]):
                    assert face == {"kind": "back"} or faces.setdefault((seat, place), face) == face
            if "ending" in view:
                break
            position = position._replace(choices=(*position.choices, len(position.choices) > 0))
        hands = opponent_for(setup).match.with_seed(seed).hand(1, position.choices).hands
        assert [tuple(face["value"] for face in each["cards"]) for each in view["seats"]] == [
            *hands
        ]


def test_a_game_adds_up_and_never_sends_its_seed(ask):
    settings = {"rules": FORM, "against": "4"}
    views = [ask("play/start", **settings)["result"]]
    while "8 hands" not in views[-1]["sums"]:
        views.append(moved(ask, views[-1], "next" if "ending" in views[-1] else "stand"))
    last, seed = views[-1], play._games[views[0]["game"]].position.seed
    assert seed > 2**64
    assert str(seed) not in json.dumps(views)
    match = opponent_for(Setup(SMALL, 0, "medium", "4")).match.with_seed(seed)
    review = match.review([match.play(number, lambda *_: True) for number in range(1, 9)])
    sums = [review.expected, -review.cost, review.luck, review.result, review.worth]
    shown = re.findall(r"[-+]\d+\.\d{3}", last["sums"])
    assert list(map(float, shown)) == pytest.approx(sums, abs=5e-4)  # they have three decimals
    assert f"{review.wins} won, {review.draws} drawn, {review.losses} lost" in last["sums"]
    assert f"You made {len(review.mistakes) or 'no'} mistake" in last["sums"]
    assert [face["value"] for face in last["seats"][1]["cards"]] == [*review.played[-1].hands[1]]
    assert ask("play/start", game=last["game"], **settings)["result"] == last
    assert moved(ask, views[-2], "hit") == last  # a choice cannot be taken back
    assert "over" in ask("play/move", game=last["game"], turn=last["turn"], action="hit")["error"]


def test_the_game_that_waited_longest_is_forgotten(ask):
    async def no_cards(*_, topic):
        return {"judged": True}, Score()

    async def start_games(count):
        for _ in range(count):
            await play.start(RequestData({}), no_cards)

    first, second = (ask("play/start", rules=FORM, against="4")["result"] for _ in range(2))
    moved(ask, first, "stand")
    asyncio.run(start_games(play.MOST_GAMES - 1))
    assert "no longer kept" in ask("play/move", game=second["game"], turn=1)["error"]
    assert moved(ask, first, "stand")["turn"] == 2


@pytest.mark.parametrize(
    ("field", "value"), [("against", "chart.csv"), ("seat", "third"), ("level", "expert")]
)
def test_a_bad_setting_names_its_field(ask, field, value):
    assert ask("play/start", rules=FORM, **{field: value})["field"] == field


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_loses_what_its_level_says(level):
    bot = opponent_for(Setup(SMALL, 0, level, "")).match.profile[1]
    assert duel.matrix("optimal", bot, rules=SMALL).edge.array.item() == pytest.approx(
        LEVELS[level], abs=1e-6
    )


@pytest.mark.parametrize(
    ("changes", "slip"), [({}, "does the opposite"), ({"second_sees": ("total",)}, "draws when")]
)
def test_a_bot_says_how_it_slips(changes, slip):
    assert slip in opponent_for(Setup(replace(SMALL, **changes), 0, "medium", "")).words


def test_best_play_has_one_value():
    view, gained = view_of(HandSoFar(Setup(SMALL, 0, "easy", ""), 1, "salt", choices=(True,)))
    assert re.findall(r"[-+\d.]+% of the stake", view["opponent"]) == [
        f"{gained.expected:+.2%} of the stake"
    ]


def test_faces_fit_the_deck_and_none_shows_twice():
    faces = Faces(duel.Rules(), "salt")
    tens = [faces.next(10, mine=turn % 3 == 0) for turn in range(16)]
    assert len({(face["rank"], face["suit"]) for face in tens}) == 16
    assert Faces(duel.load_rules("ochko"), "").next(4, True)["rank"] == "K"
    assert Faces(duel.load_rules("sette-e-mezzo"), "").next(0.5, True)["rank"] in "JQK"
    assert Faces(duel.load_rules("dice"), "").next(4, True)["kind"] == "die"
    assert Faces(duel.load_rules("eleven-cards"), "").next(4, True)["kind"] == "numbered"
