"""My opponent: the endpoints beside `duel.fit`."""

import base64
import random
import re

import pytest

import duel
from duel.app.request import named_strategy
from duel.output.words.strategies import habit_words

# The feel stands on 14 in 3% of hands, on 15 in 15%, on 17 in 80% and on 18 in 95%.
MODELS = {
    "17/19": "stands on hard 17 or more and on soft 19 or more",
    "slip:16,0.05": "stands on 16 or more, but makes the other choice 5.0% of the time",
    "mix:15=1,18=3": "varies: 25% of the time, stands on 15 or more; 75% of the time, stands on 18 "
    "or more",
    "feel:16.61,0.629": "goes by feel: nearly always draws on 14 or less, and nearly always stands "
    "on 18 or more",
}


def log_of(limits, hands=60):
    """A log in which each player stands on their limit. No hand holds an ace."""
    deal, lines = random.Random(1), ["player,cards"]
    for name, limit in list(limits.items()) * hands:
        deck = deal.sample([*range(2, 10), 10, 10, 10, 10] * 4, 12)
        size = next(size for size in range(2, 12) if sum(deck[:size]) >= limit)
        lines.append(f"{name},{' '.join(map(str, deck[:size]))}")
    return "\n".join(lines)


def sent(text, encoding="utf-8"):
    return base64.b64encode(text.encode(encoding)).decode()


def cells(html):
    return re.findall(r"<t[hd]\b[^>]*>([^<]*)", html)


def test_it_shows_how_the_bytes_were_read(ask):
    text = "Player;Cards\r\nZoë;K♠ 6h 4d\r\nBo;A 7\r\nzoë;10 6 4\r\n"
    found = ask("opponent/read", log=sent(text, "utf-16"))["result"]
    assert found["summary"] == "Read 3 hands of 2 players."
    assert [(each["name"], cells(each["first"])) for each in found["players"]] == [
        ("Zoë", ["cards", "total", "times", "10 6 4", "20", "2"]),
        ("Bo", ["cards", "total", "times", "A 7", "18", "1"]),
    ]


def test_the_fit_is_the_library_s(ask, tmp_path):
    (path := tmp_path / "log.csv").write_text(text := log_of({"Ann": 14, "Bo": 18}))
    found, told = ask("opponent/fit", log=sent(text), player="Bo")["result"], duel.fit(path, "Bo")
    assert found["strategy"] == told.strategy == "18"
    shown = cells(found["reply"])
    assert shown[shown.index("the full reply") + 1] == f"{told.reply.edge.value:+.2%}"
    assert "error" in ask("opponent/read", log=sent(str(path)))
    assert "error" in ask("opponent/read", log=str(path))


def test_a_model_is_described_in_words():
    rules = duel.Rules()
    words = {name: habit_words(named_strategy(name, rules, 0), rules) for name in MODELS}
    assert words == MODELS
    pig = duel.load_rules("pig")
    pace = habit_words(named_strategy("pace:21,8,71", pig, 0), pig)
    assert pace.startswith("goes by this rule: stop at 21, plus 1 for every 8 points")


def test_a_log_in_doubt_gets_no_reply_and_no_seat_to_play_from(ask):
    found = ask("opponent/fit", log=sent("cards\n" + "5 4\n2 8\n" * 20), player="")["result"]
    assert (found["reply"], found["mySeat"]) == ("", None)
    assert "in doubt" in found["verdict"]


@pytest.mark.parametrize(
    ("text", "field", "words"),
    [
        ("cards\n10 8\n10 9 x\n", "log", "Your log, line 3: "),
        ("cards\n10 8\n11 5\n", "eleven", "Your log, line 3: "),
        ("cards\n" + "10 10 2 3\n10 9 4 2\n9 10 5 2\n" * 4, "order", "Your log, line 2: "),
        ("", "log", "Your log: it is empty"),
    ],
)
def test_an_error_names_the_line_and_no_flag(ask, text, field, words):
    found = ask("opponent/read", log=sent(text))
    assert words in found["error"]
    assert "--" not in found["error"]
    assert found["field"] == field
