"""Logs of hands, as people keep them."""

import json
import random
from collections import Counter

import pytest
from hypothesis import given
from openpyxl import Workbook

from duel.core.errors import DuelError
from duel.game.cards import points_between
from duel.game.hands import BUST, NOTHING, Seen
from duel.game.rules import FIRST, SECOND, Rules
from duel.reading.logs.checks import Referee
from duel.reading.logs.log import Log, Logged, read_log
from tests import literal
from tests.generators import examples, small_rules

STANDARD = Rules()
DICE = Rules(cards={"1..6": 1}, decks="inf", ace_bonus=0, target=13, start_cards=1)
WITH_ELEVENS = Rules(cards={2: 4, 3: 4, 4: 4, "6..11": 4})


def hand(cards, total, seat=None, seen=NOTHING):
    return Logged(cards, total, seat, seen)


ANN = Counter([hand((10, 8), 18), hand((6, 10, 9), 25)])
BO = Counter([hand((1, 3, 10, 5), 19)])


@pytest.fixture
def read(tmp_path):
    def read(text, rules=STANDARD, encoding="utf-8", **options):
        path = tmp_path / "log"
        path.write_bytes(text.encode(encoding))
        return read_log(path, rules, **options)

    return read


def records(write):
    hands = [("Ann", "K 8"), ("Bo", "A 3 10 5"), ("Ann", "6 Q 9")]
    return [{"name": name, "hand": list(map(write, cards.split()))} for name, cards in hands]


FORMS = {
    "plain": "player,cards\nAnn,K 8\nBo,A 3 10 5\nAnn,6 Q 9\n",
    "spreadsheet": "Club night;\r\n;\r\nWHO;Cards Drawn;Score\r\n Ann ;kd, 8s;18\r\n"
    "Bo;ac, 3h, td, 5s;19,0\r\nANN;6c, qh, 9d;25 - BUST\r\n;;\r\n",
    "numbered hands": "Hand\tPlayer\tCards\n1\tAnn\tking, eight\n"
    "2\tBo\t♠A ♥3 ♦10 ♣5\n3\tann\t6-Q-9",
    "columns": "player,Card 1,Card 2,Card 3,Card 4,cards\nAnn,K,8,,,2\n"
    "Bo,1,3,10.0,5.0E+00,4\nAnn,6,Q,9,0,3",
    "dealt and drawn": "player,cards,hit1,hit2\nAnn,K 8,-,-\nBo,A 3,10,5\nAnn,6 Q,9,-",
    "totals after cards": "player,cards\nAnn,K 8(18)\nBo,A 3 10 5 = 19\nAnn,6 Q 9 bust",
    "json": json.dumps({"hands": records(str)}, indent=1),
    "json numbers": json.dumps(records(lambda c: int({"A": 1, "K": 10, "Q": 10}.get(c, c)))),
    "json objects": "\n".join(map(json.dumps, records(lambda c: {"suit": "clubs", "rank": c}))),
    "chat": "Ann's hand: K♦️,8♠️, totaling 18\nBo's hand: A♣️,3♥️,10♦️,5♠️, totaling 19\n"
    "Ann's\u00a0hand:\u00a06♣️,Q♥️,9♦️, totaling 25 - BUST",
    "noisy chat": '[21:04] Bo: "ready?\nscore\n[21:05] Bot: **Ann’s hand:** K:diamonds: 8:spades: '
    "(18) :tada:\nAnn: nice hand: at last\n> 21:06 __Bo's hand__: `A♣` `3♥` `10♦` `5♠`\n"
    "Bo: 2 more\n3/4/25, 9:07 PM - Bot: @Ann's hand: 6♣ Q♥ 9♦, total: 25 💥 Busted!",
    "names and cards": "[9:01] Ann: K 8\nBo: my hand: A 3 10 5\nBo: ha\n9:02 Ann: 6, Q, 9 bust",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_form_gives_the_same_log(read, form, encoding):
    log = read(FORMS[form], encoding=encoding)
    assert log == Log({"Ann": ANN, "Bo": BO}, 0, ())
    assert list(log.players) == ["Ann", "Bo"]


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Games"], ["card1", "card2", "card3"], ["K", 8], [6, "Q", 9.0]):
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    assert read_log(tmp_path / "log.xlsx", STANDARD).players == {"": ANN}


@pytest.mark.parametrize(
    "text",
    [
        "K 8\n\n6 Q 9",
        "K,8,0\n6,Q,9\n",
        "My hands\n1. K♠ 8♥\n2. 6♦ Q♦ 9♣ (25)",
        '[["K",8],[6,"Q",9]]',
        "cards\nK,8\n6,Q,9",
    ],
)
def test_a_plain_list(read, text):
    assert read(text).players == {"": ANN}


@pytest.mark.parametrize("header", ["", "total\n", "Hand\n"])
def test_totals_alone(read, header):
    log = read(header + "17\nBust\n24 - BUST\nblackjack\nsoft 17\n")
    assert log.players[""] == Counter(hand(None, total) for total in (17, 22, 24, 21, 17))


def test_rows_with_and_without_cards_seats_and_sights(read):
    text = "player,cards,total,seat,seen\nA,9 9,,first,\nA,,16,2nd,bust\nA,9 8,17,second,total 16"
    assert list(read(text, Rules(second_sees=["total"])).players["A"]) == [
        hand((9, 9), 18, FIRST),
        hand(None, 16, SECOND, BUST),
        hand((9, 8), 17, SECOND, Seen(False, total=16)),
    ]


def test_other_decks(read):
    assert list(read("6 1 4\n5\n", DICE).players[""]) == [hand((6, 1, 4), 11), hand((5,), 5)]
    assert list(read("cards\n11 7\n", WITH_ELEVENS).players[""]) == [hand((11, 7), 18)]


@pytest.mark.parametrize(
    ("row", "rules", "cause"),
    [
        ("K Q 5 9 8,", {}, "draw after a bust"),
        ("A K 5,", {"natural": 1.5}, "draw after a natural"),
        ("2 3 4 5,", {"charlie": 3}, "3 cards, where charlie"),
        ("2 3 4 5,", {"max_cards": 3}, "3 cards, where max_cards"),
        ("A A A A A,", {}, "5 aces"),
        ("K,", {}, "too few cards"),
        ("K 7,18", {}, "scores 17, not 18"),
        ("K 7,bust", {}, "not a bust"),
        ("K 7 (17),18", {}, "two different totals"),
        (",3", {}, "total of 3"),
        (",32", {}, "total of 32"),
        (",20 bust", {}, "contradicts itself"),
        (",-17", {}, "as a total"),
        (",17.5", {}, "as a total"),
        (",bust", {"max_cards": 2}, "No hand can bust"),
        (",", {}, "neither cards nor a total"),
        ("K x,", {}, "Cannot read"),
        ("5 12,", {}, "no 12"),
    ],
)
def test_an_impossible_hand_is_refused_or_skipped(read, row, rules, cause):
    text = f"player,cards,total\nAnn,K 8,18\nAnn,{row}\nAnn,{row}\n"
    with pytest.raises(DuelError, match=f"line 3: .*{cause}.*skip_bad"):
        read(text, Rules(**rules))
    log = read(text, Rules(**rules), skip_bad=True)
    assert (log.players, log.skipped) == ({"Ann": {hand((10, 8), 18): 1}}, 2)
    assert "line 3" in log.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("player,cards\n", "no hands"),
        ("[]", "no hands"),
        ("Dear diary\nnothing today", "no header"),
        ("bet,won\n5,10", "no header"),
        ("1,10 7\n2,9 9", "line 1: .*several columns"),
        ('{"Ann": [[10, 7]], "Bo": [[9, 9]]}', "no header"),
        ("card1,card2,card3\n9,0,9", "line 2: .*empty place"),
        ("cards,seat\n9 9,third", "line 2: The seat"),
        ("Ann's hand: 9 9\nBo's hand: 9 ?", "line 2: Cannot read"),
        ("Ann's hand: 9 9\nBo got 9♠ 8♥ there", "line 2: .*looks like a hand"),
        ("Ann's hand: 9 9\nscore: 3-2", "line 2: .*looks like a hand"),
        ("Ann: 9 9\n10 7", "line 2: .*looks like a hand"),
        ("cards\n9 9\nK Q 5 9 8\nx", "line 3"),
        ("Ann 10 7\nAnn 9 9", "line 1: .*Write it like"),
        ("Ann's hand: 10 4\nAnn: 5", "line 2: .*one card or a total"),
        ("Your hand: 10 7\nYour score: 17\nYour score: 19", "line 3: .*contradicts"),
    ],
)
def test_a_log_that_cannot_be_read_says_why(read, text, cause):
    with pytest.raises(DuelError, match=cause):
        read(text)


def test_eleven_needs_evidence_or_a_flag(read):
    def first(text, **options):
        return next(iter(read(text, **options).players[""])).cards

    for text in ("11 7\n9 9", "11 7\nK 12", "11 7\n12 9\n" + "10 9\n" * 50):
        with pytest.raises(DuelError, match=r"line 1: .*eleven="):
            read(text, skip_bad=True)
    assert first("11 7", eleven="ace") == first("cards,total\n11 7,18") == (1, 7)
    assert first("11 7", eleven="jack") == first("cards,total\n11 7,17") == (10, 7)
    assert first("11 14\n13 9") == (10, 1)


def dealt(count):
    """Hands of a player who stands on 17."""
    deck, rng = [*range(1, 11), 10, 10, 10] * 4, random.Random(5)
    for _ in range(count):
        cards = rng.sample(deck, 12)
        yield next(cards[:n] for n in range(2, 13) if literal.score(STANDARD, cards[:n]) >= 17)


def listed(hands):
    return "\n".join(" ".join(map(str, cards)) for cards in hands)


def test_cards_listed_newest_first(read):
    backwards = listed(cards[::-1] for cards in dealt(200))
    for skip_bad in (False, True):
        with pytest.raises(DuelError, match="order='newest-first'"):
            read(backwards, skip_bad=skip_bad)
    assert read(backwards, order="newest-first") == read(listed(dealt(200)))
    assert read(backwards, order="drawn", skip_bad=True).skipped > 0


def test_one_reversed_hand_is_skipped_with_a_note(read):
    with pytest.raises(DuelError, match=r"line 2: .*order="):
        read("9 9\nK Q 5 2")
    assert "order=" in read("9 9\nK Q 5 2", skip_bad=True).notes[-1]


@pytest.mark.parametrize("reverse", [False, True])
def test_sorted_cards_are_doubted(read, reverse):
    text = listed(sorted(cards, reverse=reverse) for cards in dealt(100))
    with pytest.raises(DuelError, match=r"look sorted.*order=.drawn"):
        read(text, skip_bad=True)
    assert read(text, order="drawn", skip_bad=True).players


@examples(150)
@given(small_rules(natural=None))
def test_the_totals_allowed_are_those_of_the_hands_allowed(rules):
    referee, scores = Referee(rules), set()

    def allowed(cards, stated):
        try:
            return referee.final_score(cards, stated)
        except DuelError:
            return None

    hands = [()]
    while hands:
        hands = [(*cards, card) for cards in hands for card in rules.cards]
        if len(hands[0]) >= rules.start_cards:
            hands = [cards for cards in hands if allowed(cards, None)]
            scores |= {literal.score(rules, cards) for cards in hands}
    assert {total for total in points_between(0, 40, rules.step) if allowed((), total)} == scores


def test_long_json_lines_keep_late_keys_and_line_numbers(read):
    text = '{"cards": "10 7"}\n' * 2000 + '\n// later\n{"player": "Bo", "cards": "A 3 10 5"}\n'
    assert read(text).players == {"": Counter({hand((10, 7), 17): 2000}), "Bo": BO}
    with pytest.raises(DuelError, match="line 2004: The total contradicts"):
        read(text + '{"total": 12, "cards": "10 7"}\n')


def test_a_further_table_of_hands_is_refused_and_a_summary_is_noted(read, tmp_path):
    table = records(str)
    with pytest.raises(DuelError, match="second table of hands"):
        read(json.dumps({"may": table, "june": table}))
    assert not read(json.dumps({"hands": table, "prizes": [{"name": "Ann"}]})).notes
    assert not read(json.dumps({"player": "Ann", "cards": ["K", "8"]})).notes

    book = Workbook()
    for rows in (["cards", "K 8"], ["cards"], ["remarks", "none"], ["points", "120"]):
        sheet = book.create_sheet()
        for cell in rows:
            sheet.append([cell])
    book.save(tmp_path / "log.xlsx")
    (note,) = read_log(tmp_path / "log.xlsx", STANDARD).notes
    assert "taken for a summary" in note


def test_a_chat_that_reprints_growing_hands_is_not_counted_silently(read):
    steps = ["Ann 2 3", "Bo K 2", "Ann 2 3 4", "Bo K 2 7", "Ann 2 3 4 K"]
    lines = [step.replace(" ", "'s hand: ", 1) + "\n" for step in steps]
    with pytest.raises(DuelError, match="line 3: This repeats the hand on line 1 with one more"):
        read("".join(lines))
    assert "line 3 repeats the hand on line 1" in read("".join(lines[:3])).notes[0]
    # Among many finished hands, one may continue another by chance.
    assert not read("".join(lines[:3]) + "Bo's hand: 5 6 9\n" * 30).notes


@pytest.mark.parametrize("cell", ["10-Jul", "10/7/2024", "2024-10-07 00:00:00", "45572", "10 x"])
def test_cards_that_a_spreadsheet_took_for_a_date(tmp_path, cell):
    (tmp_path / "log.csv").write_text(f"player,cards\nAnn,K Q\nAnn,{cell}\n")
    with pytest.raises(DuelError, match="line 3") as refused:
        read_log(tmp_path / "log.csv", STANDARD)
    assert ("made a date" in str(refused.value)) == (cell != "10 x")


def test_a_log_must_be_a_file():
    with pytest.raises(DuelError, match="Name a file"):
        read_log(None, STANDARD)
