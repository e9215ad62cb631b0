"""Chart files: what they mean, what is refused, and that a saved one plays the same."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import duel
from duel import Rules, matrix
from duel.core.errors import DuelError
from duel.engines.solver.double_oracle import solve_outright
from duel.game.charts import Chart, Row, Totals
from duel.game.hands import BUST, NOTHING, Seen
from duel.game.rules import FIRST, SEAT_NAMES, SECOND
from duel.output.files import chart_text
from duel.reading.charts import read_chart

STANDARD = Rules()
SEES_ALL = Rules(second_sees=["cards"])
DIE = {"cards": dict.fromkeys(range(1, 7), 1), "decks": "inf", "ace_bonus": 0, "start_cards": 1}
SMALL = {"cards": {1: 4, 2: 4, 3: 4, 4: 4}, "target": 9, "ace_bonus": 3}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("charts") / "friend.csv"

    def save(text):
        path.write_text(text, encoding="utf-8")
        return path

    return save


def edge(strategy):
    return np.asarray(matrix([strategy], ["17"]).edge).item()


@pytest.mark.parametrize(
    "text",
    [
        "hand,stand\nhard 4..16,hit\nhard 17+,stand\nsoft 12-18,0\nsoft 19 to 21,1\n",
        "hand,stand\nh4-16,hit\nH17+,stand\n12-18s,0\ns19,1\n20+ soft,1\n",
        "\ufeffAnn;;\r\nStand;Hand;Note\r\nFALSE;Any;\r\n100%;Hard 17+;\r\n1,0;SOFT 19+;ok\r\n",
        '[{"hand": "any", "stand": false}, {"hand": "hard 17+", "stand": 1},'
        ' {"hand": "soft 19+", "stand": "S"}, {"hand": "hard 18", "stand": "yes"}]',
    ],
)
def test_a_chart_plays_like_the_pair_that_it_spells_out(saved, text):
    assert edge(saved(text)) == pytest.approx(edge("17/19"), abs=1e-14)


@pytest.mark.parametrize(
    ("cell", "hand"),
    [
        ("Hard  16", Totals(False, 16, 16)),
        ("hard 12–16", Totals(False, 12, 16)),
        ("soft 17+ with 3 cards", Totals(True, 17, 21, 3)),
        ("soft 18 with 4 cards and 1 high ace", Totals(True, 18, 18, 4, 1)),
        ("5♠, A♥, 2♦", (1, 2, 5)),
        ("10-6", (6, 10)),
    ],
)
def test_hands(saved, cell, hand):
    chart = read_chart(saved(f"hand;stand\n{cell};1/4\n"), STANDARD, FIRST)
    assert chart.rows == (Row(hand, 0.25, NOTHING, 2),)
    assert not chart.uses_seen


def test_sights_and_seats(saved):
    path = saved(
        "seat;seen;hand;stand\n;;any;hit\nfirst;;hard 17+;stand\nsecond;total 25;any;stand\n"
        "second;no bust, 3 cards;hard 18;0,5\n"
    )
    assert [row.line for row in read_chart(path, SEES_ALL, FIRST).rows] == [2, 3]
    second = read_chart(path, SEES_ALL, SECOND)
    assert [row.seen for row in second.rows] == [NOTHING, BUST, Seen(False, 3)]
    assert second.uses_seen


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("16,hit", 'line 2: .*"hard 16" or "soft 16"'),
        ("4-10,hit", 'line 2: .*"hard 4-10"'),
        ("herd 16,hit", "line 2: Cannot read the hand"),
        (",hit", "line 2: The hand is missing"),
        ("hard 16", "line 2: The row does not give a chance"),
        ("hard 16,nan", "line 2: Cannot read 'nan'"),
        ("hard 16,-0.1", "line 2: .*outside 0 to 1"),
        ("hard 16,50", "line 2: .*outside 0 to 1.*50%"),
        ("hard 16,0,5", "line 2: .*more cells"),
        ("hard 17..22,stand", "line 2: .*past the target"),
        ("K Q 5,stand", "line 2: .*past the target"),
        ("hard 16..12,hit", "line 2: .*backwards"),
        ("A,hit", "line 2: .*too few cards"),
        ("A A A A A,hit", "line 2: That takes 5 aces"),
        ("12 3,hit", "line 2: The deck has no 12"),
        ("hard 4..16,hit\nhard 5,hit\nhard 16+,stand", "line 4: .*contradicts line 2"),
        ("K 6,hit\n\n6 10,0.5", "line 4: .*contradicts line 2"),
        ("", "no rows under its header"),
    ],
)
def test_bad_rows(saved, rows, message):
    with pytest.raises(DuelError, match=rf"friend\.csv.*{message}"):
        read_chart(saved(f"hand,stand\n{rows}\n"), STANDARD, FIRST)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hand,action\nany,hit\nhard 17,1", "line 3: The action '1' is not hit or stand"),
        ("hand,stand,seat\nany,hit,third", "line 2: The seat 'third'"),
        ("hand,stand,seat\nany,hit,second", "no rows for the first seat"),
        ("hand,stand,seat\nany,hit,\nany,stand,second", "line 3: .*contradicts line 2"),
        ("hand,stand,seat,seen\nany,hit,first,bust", "line 2: The first seat sees nothing"),
        ("hand,stand,seen\nany,hit,ghosts", "line 2: Cannot read 'ghosts'"),
        ("hand,stand,seen\nany,0,total 22\nany,1,total 23", "line 3: .*one sight"),
        ("hand,stand,note\nany,hit\nhard 16,0,5", "line 3: Is the chance 0,5"),
    ],
)
def test_bad_rows_with_more_columns(saved, text, message):
    with pytest.raises(DuelError, match=message):
        read_chart(saved(text), SEES_ALL, FIRST)


def test_a_gap_names_a_line(saved):
    path = saved("hand,stand\nsoft 12+,stand\nhard 4..15,hit\nhard 18+,stand\nhard 17,stand\n")
    with pytest.raises(DuelError, match=r"friend\.csv, line 3: .*gap.*hard 16"):
        edge(path)


SPANS = st.tuples(st.sampled_from(["hard", "soft"]), st.integers(12, 18), st.integers(0, 3))


@given(st.lists(st.tuples(SPANS, st.booleans()), min_size=1, max_size=5))
def test_refused_just_when_some_total_gets_two_answers(saved, rows):
    answers = {
        (kind, total, stand)
        for (kind, low, more), stand in rows
        for total in range(low, low + more + 1)
    }
    lines = [f"{kind} {low}..{low + more},{stand}" for (kind, low, more), stand in rows]
    path = saved("\n".join(["hand,stand", *lines]))
    if len({answer[:2] for answer in answers}) < len(answers):
        with pytest.raises(DuelError, match="contradicts"):
            read_chart(path, STANDARD, FIRST)
    else:
        assert len(read_chart(path, STANDARD, FIRST).rows) == len(rows)


def test_text_has_a_row_for_each_total_and_full_precision():
    rows = [Row(Totals(False, 15, 16), 0.0), Row((1, 2, 5), float(Fraction(1, 3)))]
    chart = Chart(rows, has_seen=False)
    assert chart_text(dict.fromkeys(SEAT_NAMES, chart), STANDARD) == (
        "hand,stand\nhard 15,hit\nhard 16,hit\nA 2 5,0.3333333333333333\n"
    )


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"tie": "second"},
        {"target": 31, "decks": "inf"},
        {"max_cards": 2},
        {"decks": "inf", "charlie": 5, "natural": 1.5, "second_sees": ["cards"]},
        {**DIE, "target": 13, "tie": "first", "second_sees": ["total"]},
        {**DIE, "target": 8, "decks": 4},
        {**SMALL, "second_sees": ["count", "bust"]},
        {**SMALL, "second_sees": ["count"]},
        {**SMALL, "second_sees": ["cards"]},
        {**SMALL, "second_sees": ["cards"], "ace_bonus": 0, "start_cards": 1},
    ],
    ids=str,
)
def test_the_solved_game_plays_the_same_once_saved(saved, changes):
    rules = Rules(**changes)
    books = {book.seat: book for book in solve_outright(rules).playbooks.values()}
    path = saved(chart_text({seat: books[seat].chart for seat in SEAT_NAMES}, rules))
    limit = rules.limits[len(rules.limits) // 2]
    sides = ([path, books[seat], limit] for seat in SEAT_NAMES)
    edges = np.asarray(matrix(*sides, rules=rules).edge)
    assert edges[0] == pytest.approx(edges[1], abs=1e-14)
    assert edges[:, 0] == pytest.approx(edges[:, 1], abs=1e-14)


@pytest.mark.parametrize(("cell", "name"), [("total 19", "seen"), ("Second", "seat")])
def test_a_condition_under_an_unknown_name_is_refused(cell, name, tmp_path):
    path = tmp_path / "chart.csv"
    path.write_text(f"hand,stand,when\nany,hit,\nhard 17+,stand,{cell}\n")
    with pytest.raises(duel.DuelError, match=f'line 3.*Name that column "{name}"'):
        duel.matrix(path, 17)
