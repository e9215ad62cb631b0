"""Every screen words errors and notes by its own controls."""

import base64
import json
import re

import pytest

from tests.app.test_every_game import SMALL

# A flag, a command or a call of the library, a name from the code, or a temporary file
FOREIGN = re.compile(r"--[a-z]|\bduel[ .][a-z]|\bcommand\b|[a-z]_[a-z]|\w=|upload")
JOKER = {"preset": "joker"}


def log(text):
    return {"log": base64.b64encode(text.encode()).decode()}


def sentences(reply):
    keys = ("answer", "notes", "task", "table", "chart", "model", "reply")
    said = json.dumps([reply["result"].get(key) for key in keys], ensure_ascii=False)
    return re.sub(r"<.*?>|mix:[\d=.,]+", " ", said)  # less tags, and models' names


@pytest.mark.parametrize(
    ("endpoint", "data", "field"),
    [
        ("explore/limits", {"rules": {"max_cards": "1"}}, "max_cards"),
        ("explore/limits", {"rules": {"start_cards": "x"}}, "start_cards"),
        ("explore/limits", {"rules": {"both_bust": "x"}}, "both_bust"),
        ("explore/limits", {"rules": {"stand_is_final": "false"}}, "stand_is_final"),
        ("explore/limits", {"rules": {"second_sees": "total", "face_down": "1"}}, "second_sees"),
        ("explore/limits", {"rules": {"removed": "A", "decks": "inf"}}, "removed"),
        ("explore/limits", {"rules": {"target": "400"}}, "target"),
        ("explore/bot", {"loses": "99%"}, "loses"),
        ("play/start", {"against": "feel:x"}, "against"),
        ("play/start", {"seat": "third"}, "seat"),
        ("advise/game", {"rules": {"players": "3", "face_down": "1"}}, "players"),
        ("advise/answer", {"mine": "10 6", "seen": "18"}, None),
        ("advise/answer", {"mine": "A A A A A"}, None),
        ("opponent/read", log("cards\n10 8\nAS AS\n"), "log"),
        ("opponent/read", log("cards\n10 8\n11 5\n"), "eleven"),
        ("opponent/read", log("cards\n10 8\n") | {"skip_bad": "perhaps"}, "skip_bad"),
        ("opponent/fit", log("Ann: 10 8\nBo: 10 9\n") | {"player": "Cy"}, None),
        ("casino/chart", {"rules": JOKER | {"decks": "1"}}, "decks"),
        ("casino/chart", {"rules": {"blackjack": "x"}}, "blackjack"),
        ("casino/drill", {"bet": "-1"}, "bet"),
        ("casino/drill", {"topic": "count", "rules": {"decks": "inf"}}, None),
    ],
)
def test_a_refusal_names_only_what_is_on_the_screen(ask, endpoint, data, field):
    reply = ask(endpoint, **data)
    assert not FOREIGN.search(reply["error"]), reply["error"]
    assert field in (None, reply["field"])


@pytest.mark.parametrize(
    ("endpoint", "data"),
    [
        ("explore/limits", {"rules": {"preset": "dice"}}),
        ("explore/solved", {"rules": SMALL | {"players": "3", "face_down": "1"}}),
        ("explore/solved", {"rules": SMALL | {"players": "3", "bust_ends": "true"}}),
        ("explore/solved", {"rules": SMALL | {"players": "3", "second_sees": "cards"}}),
        ("opponent/read", log("cards\n10 8\nAS AS\n10 10 2 3\n") | {"skip_bad": True}),
        ("opponent/fit", log("cards\n" + "5 4\n2 8\n" * 20)),
        ("casino/cell", {"rules": {"surrender": "early"}, "hand": "hard 16", "dealer": "10"}),
    ],
)
def test_a_note_names_only_what_is_on_the_screen(ask, endpoint, data):
    said = sentences(ask(endpoint, **data))
    assert "." in said
    assert not FOREIGN.search(said), said


def test_a_rule_is_called_by_its_label_and_the_changed_one_is_marked(ask):
    reply = ask("explore/limits", rules={"charlie": "2"})
    assert "“Charlie: 2”" in reply["error"]
    assert "“Starting cards: 2”" in reply["error"]
    assert reply["field"] == "charlie"


def test_a_hint_gives_a_value_in_the_words_of_the_menu(ask):
    assert "“The card 11: An ace”" in ask("opponent/read", **log("cards\n10 8\n11 5\n"))["error"]
    assert "“Skip bad hands”" in ask("opponent/read", **log("cards\n10 8\n10 x\n"))["error"]
