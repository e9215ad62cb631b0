"""Playing at the terminal: the deal, the costs, the dialogue and the log."""

import csv
import math
import os
import signal
from collections import Counter

import pytest

import duel
from duel.analyses.play import Match
from duel.game.rules import SECOND
from duel.game.scoring import score_of
from duel.output import log_file
from duel.reading.logs.log import read_log

DICE = {"cards": {"1..6": 1}, "decks": "inf", "ace_bonus": 0, "target": 12, "start_cards": 1}
SMALL = {"cards": {"1..5": 3}, "ace_bonus": 3, "target": 8}
HEADER = "player,cards,total,seat,seen"
PLAY = "play --against 17 --seed 1"


def limit(total, rules):
    return lambda cards, seen: score_of(cards, rules)[0] >= total


@pytest.mark.parametrize(
    ("changes", "against", "seat", "total"),
    [
        ({}, "mix:12=0.5,20=0.5", "first", 18),
        ({**DICE, "second_sees": "total"}, "11", "first", 7),  # the opponent stands on a sure win
        ({**DICE, "second_sees": "total", "both_bust": "closer"}, "optimal", "first", 8),
        ({**SMALL, "natural": 2, "charlie": 3, "tie": "second"}, "feel:6,2", "second", 5),
        (
            {**SMALL, "start_cards": 3, "separate_decks": True, "both_bust": "first"},
            "7",
            "first",
            6,
        ),
    ],
)
def test_dealt_hands_match_the_exact_figures(changes, against, seat, total):
    rules, hands = duel.Rules(**changes), 2000
    match = Match(against, rules, seat, seed=3)
    review = match.review([match.play(n, limit(total, rules)) for n in range(hands)])
    sign, pairing = (1, (total, against)) if seat == "first" else (-1, (against, total))
    table = duel.matrix(*pairing, rules=rules)
    signs = Counter((sign * hand.result > 0, sign * hand.result < 0) for hand in review.played)
    for key, figure in {(True, False): table.win, (False, True): table.loss}.items():
        chance = figure.array[0, 0]
        assert abs(signs[key] / hands - chance) < 4 * math.sqrt(chance * (1 - chance) / hands)
    edge = sign * table.edge.array[0, 0]
    assert abs(review.result / hands - edge) < 4 * (rules.natural or 1) / math.sqrt(hands)
    # On average the costs are all that separates this play from the best.
    spread = math.sqrt(sum(sum(m.cost for m in h.mistakes) ** 2 for h in review.played))
    assert abs(review.expected - review.cost - hands * edge) < 4 * spread


def test_a_shared_deck_never_deals_a_card_too_often():
    rules = duel.Rules(**SMALL)
    match = Match(8, rules, seed=1)
    played = [match.play(n, limit(8, rules)) for n in range(200)]
    assert max(max(Counter(h.cards + h.opponent_cards).values()) for h in played) == 3


@pytest.mark.parametrize("sees", ["none", "count", "bust,count", "total", "cards"])
def test_costs_are_the_differences_that_advise_gives(sees):
    rules = duel.Rules(**SMALL, second_sees=sees)
    match, asked = Match("feel:7,1", rules, "second", seed=2), []

    def alternate(cards, seen):
        asked.append((cards, str(seen), len(asked) % 2 == 0))
        return asked[-1][2]

    found = [m.cost for n in range(15) for m in match.play(n, alternate).mistakes]
    costs = []
    for cards, seen, stood in asked:
        advice = duel.advise(cards, "feel:7,1", rules=rules, seat="second", seen=seen)
        costs.append(max(advice.stand, advice.hit) - (advice.stand if stood else advice.hit))
    assert found
    assert found == pytest.approx([cost for cost in costs if cost > 1e-12], abs=1e-12)


def test_the_review_adds_up_and_lists_the_costliest_first(cli):
    run = cli(PLAY, "--json", stdin="s\n" * 30)
    found, costs = run.json, [mistake["cost"] for mistake in run.json["mistakes"]]
    assert "Hit, stand or quit?" in run.stderr
    assert found["hands"] == found["wins"] + found["draws"] + found["losses"] == 30
    assert found["best_edge"] == pytest.approx(duel.respond(17).edge)
    assert found["result"] == found["wins"] - found["losses"]
    assert found["result"] == pytest.approx(30 * found["best_edge"] - sum(costs) + found["luck"])
    assert costs == sorted(costs, reverse=True)
    text = cli(PLAY, stdin="s\n" * 30).stdout
    assert f"{len(costs) - 12} more cost" in text
    assert max(map(len, text.splitlines())) <= 80


def test_answers_are_letters_or_words_and_anything_else_asks_again(cli):
    plain = cli(PLAY, "--json", stdin="h\ns\ns\n").json
    wordy = cli(PLAY, "--json", stdin=b"what\n\n\xff\n HIT \r\nStand\nS\nQuit\ns\ns\n").json
    assert plain == wordy
    assert plain["choices"] == 3
    assert "No hand was finished" in cli(PLAY, stdin="").stdout


def test_rules_without_a_choice_need_a_number_of_hands(cli, tmp_path):
    (tmp_path / "two.toml").write_text("max_cards = 2")
    assert "--hands" in cli(PLAY, "--rules", "two.toml").stderr
    assert cli(PLAY, "--rules", "two.toml", "--hands", 3, "--json").json["hands"] == 3


def test_the_log_holds_the_persons_hands_in_the_order_drawn(cli, tmp_path):
    line = f"{PLAY} --seat second --second-sees bust,count --log a.csv --name 'Zoë, B' --json"
    played = [hand for _ in range(2) for hand in cli(line, stdin="h\ns\n" * 4).json["played"]]
    with open(tmp_path / "a.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {(row["player"], row["seat"]) for row in rows} == {("Zoë, B", "second")}
    assert [(row["cards"].replace("A", "1"), row["seen"]) for row in rows] == [
        (" ".join(map(str, hand["cards"])), hand["seen"]) for hand in played
    ]


@pytest.mark.parametrize(("name", "marks"), [("Zoë", 1), ("Zoe", 0)])
def test_a_new_log_tells_excel_of_accents(cli, tmp_path, name, marks):
    for _ in range(2):
        cli(f"{PLAY} --log a.csv --name {name}", stdin="s\ns\n")
    text = (tmp_path / "a.csv").read_text("utf-8")
    assert text.startswith("\ufeff" * marks + HEADER)
    assert text.count("\ufeff") == marks
    assert list(read_log(tmp_path / "a.csv", duel.Rules()).players) == [name]


@pytest.mark.parametrize(
    "changes",
    [{"second_sees": "cards"}, {"second_sees": "total,count"}, DICE, {**SMALL, "start_cards": 3}],
)
def test_the_log_reads_back_as_it_was_played(tmp_path, changes):
    rules = duel.Rules(**{"target": 12, **changes})
    match = Match(7, rules, "second", seed=1)
    played = [match.play(n, limit(rules.target - 3, rules)) for n in range(30)]
    log = log_file.LogFile(tmp_path / "a.csv", "Ann", rules, "second")
    for hand in played:
        log.add(hand.cards, hand.seen)
    assert read_log(tmp_path / "a.csv", rules).players == {
        "Ann": Counter((h.cards, score_of(h.cards, rules)[0], SECOND, h.seen) for h in played)
    }


@pytest.mark.parametrize(
    ("mark", "encoding", "separator", "newline", "last"),
    [
        ("\ufeff", "utf-8", ",", "\r\n", ""),
        ("", "cp1252", ";", "\r\n", "\r\n"),
        ("\ufeff", "utf-16-le", "\t", "\r\n", "\r\n"),
        ("\ufeff", "utf-16-be", ",", "\n", ""),
    ],
)
def test_an_existing_log_keeps_its_form(cli, tmp_path, mark, encoding, separator, newline, last):
    line = f"{PLAY} --name Zoë --log"
    cli(line, "new.csv", stdin="s\ns\n")
    added = (tmp_path / "new.csv").read_text("utf-8").splitlines()[1:]
    lines = [row.replace(",", separator) for row in (HEADER.title(), "Zoë,10 7,17,first,", *added)]
    (tmp_path / "old.csv").write_bytes((mark + newline.join(lines[:2]) + last).encode(encoding))
    assert cli(line, "old.csv", stdin="s\ns\n").code == 0
    assert (tmp_path / "old.csv").read_bytes().decode(encoding) == (
        mark + newline.join(lines) + newline
    )


@pytest.mark.parametrize(
    ("content", "more"),
    [
        (b"hand,stand\nhard 16,hit\n", ""),
        (f"{HEADER},bet\n".encode(), ""),
        (f'{HEADER}\nme,10 7,17,first,"bust'.encode(), ""),
        (b'[{"player": "a", "cards": "10 7", "total": 17, "seat": "first", "seen": ""}]', ""),
        (f"{HEADER}\nZoë,10 7,17,first,\n".encode("cp1252"), "--name 李"),
        (b"", "--name =1+1"),
        (b"", "--name a;=1+1"),
        (HEADER.replace(",", ";").encode(), "--name 'a, @b'"),
        (b"", "--log a.xlsx"),
        (b"", "--log missing/a.csv"),
        (b"", "--hands 0"),
    ],
)
def test_bad_input_is_refused_before_play(cli, tmp_path, content, more):
    (tmp_path / "a.csv").write_bytes(content)
    run = cli(f"{PLAY} --log a.csv {more}", stdin="s\n")
    assert (run.code, run.stdout) == (2, "")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


def test_a_failed_write_leaves_the_log_as_it_was_and_still_reviews(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_text(HEADER)
    monkeypatch.setattr(log_file.os, "fsync", full)
    run = cli(PLAY, "--log", "a.csv", stdin="s\ns\n")
    assert (run.code, (tmp_path / "a.csv").read_text()) == (2, HEADER)
    assert "No space left" in run.stderr
    assert "1 hand against 17" in run.stdout


def test_ctrl_c_while_a_hand_is_saved_keeps_it_in_both_log_and_review(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    assert cli(PLAY, "--log", "a.csv", "--json", stdin="s\ns\n").json["hands"] == 1
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 2
