"""Index files as counters type them."""

import pytest
from hypothesis import given, strategies as st

from duel.casino import Rules
from duel.errors import DuelError
from duel.reading.charts.index_file import read_indices
from duel.reading.charts.index_lines import parse_index

LATE = Rules(surrender="late")
WORDS = "16 8,8 a v 10 : -1 + hit split ds n below ins soft"
THREE = [
    ("insurance", "A", "insure", True, 3),
    ("hard 13", "2", "S", True, -1),
    ("pair 10", "5", "P", True, 5),
]


def read(tmp_path, text, rules=LATE):
    (path := tmp_path / "mine.txt").write_text(text, encoding="utf-8")
    found, _ = read_indices(path, rules)
    return [(i.hand, i.dealer, i.play, i.above, i.true_count) for i in found]


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("16 v 10: 0", "hard 16,10,S,from,0"),
        ("16vT 0", "hard 16,10,S,from,0"),
        ("11vA +1", "hard 11,A,D,from,1"),
        ("TTv6 4", "pair 10,6,P,from,4"),
        ("Insurance +3", "insurance,A,insure,from,3"),
        ("1. Take insurance at TC >= 2,5", "insurance,A,insure,from,2.5"),
        ("Insurance vs Ace: 3+", "insurance,A,insure,from,3"),
        ("T,T vs 5 split at +5", "pair 10,5,P,from,5"),
        ("Split 10s against 6 at +4 or higher", "pair 10,6,P,from,4"),
        ("10,10 v 5 = 5", "pair 10,5,P,from,5"),
        ("10,10,4", "hard 10,10,D,from,4"),
        ("10 vs. Ace double down if true count is at least 4", "hard 10,A,D,from,4"),
        ("13 v 2: −1", "hard 13,2,S,from,-1"),
        ("13 v 2 hit at -1", "hard 13,2,H,below,-1"),
        ("12 v 4: 0-", "hard 12,4,H,below,0"),
        ("12 v 6 stand at or above -1, otherwise hit", "hard 12,6,S,from,-1"),
        ("H16 v 9 S 5", "hard 16,9,S,from,5"),
        ("A,8 v 6: 1", "soft 19,6,DS,from,1"),
        ("soft 18 v A: 1", "soft 18,A,S,from,1"),
        ("9 v 3 hit below -1", "hard 9,3,H,below,-1"),
        ("2,2 v 2 don't split below -3", "pair 2,2,N,below,-3"),
        ("15 v 10 (surrender) 0", "hard 15,10,R,from,0"),
        ("8,8 v 10 surrender at +1", "pair 8,10,RP,from,1"),
        ("16 v 10 - stand - 0", "hard 16,10,S,from,0"),
    ],
)
def test_a_line(tmp_path, line, meaning):
    [(hand, dealer, play, above, count)] = read(tmp_path, line)
    assert f"{hand},{dealer},{play},{'from' if above else 'below'},{count:g}" == meaning


@pytest.mark.parametrize(
    "text",
    [
        "My indices, 6 decks\n\nInsurance +3\n13 v 2: -1  # often\nSplits\n10 v 5: 5\n",
        'hand,dealer,index\ninsurance,,3\n13,2,-1\n"T,T",5,+5\n',
        "TC;Action;Upcard;Player;Notes\n3;;A;Insurance;\n-1;Stand;2;13;often\n5,0;Split;5;T,T;\n",
        "Play\tIndex\nInsurance\t3\n13 v 2\t-1\nT,T v 5\t5\n",
        "Insurance 3\nhand,2,3,4,5,6\n13,-1,S,S,S,S\nTT,,,,5,\n",
        '[{"hand": "insurance", "dealer": "A", "index": 3}, {"hand": 13, "dealer": 2, "index": -1},'
        '{"hand": "T,T", "dealer": 5, "index": 5}]',
    ],
)
def test_every_layout_gives_the_same(tmp_path, text):
    assert read(tmp_path, text) == THREE


def test_a_heading_makes_surrenders_and_a_title_does_not(tmp_path):
    text = "Six decks, late surrender\n15 v 10: 4\nFab 4\n15 v 10: 0\n"
    assert [index[2] for index in read(tmp_path, text)] == ["S", "R"]
    assert "line 2" in read_indices(tmp_path / "mine.txt", LATE)[1][0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("16 v 10: soon", "as an index"),
        ("16 v 10", "as an index"),
        ("16 v 12: 0", "dealer shows"),
        ("25 v 10: 0", "one hand"),
        ("16 v 10 split 0", "Only a pair"),
        ("16 v 10 hit stand 0", "two plays"),
        ("8,8 v 10: 8", "direction"),
        ("Insurance", "as an index"),
        ("16 v 10: 1e9", "from -1000"),
    ],
)
@pytest.mark.parametrize("before", ["# mine", "12 v 2: 3"])
def test_a_malformed_line_is_named(tmp_path, before, line, cause):
    with pytest.raises(DuelError, match=f"line 2: .*{cause}"):
        read(tmp_path, f"{before}\n{line}\n9 v 2: 1\n")


def test_two_counts_for_one_decision_are_refused(tmp_path):
    with pytest.raises(DuelError, match="line 2: Line 1 already"):
        read(tmp_path, "15 v 10: 4\n15 v 10: 0\n")


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_line_is_read_or_refused(words):
    try:
        index = parse_index(" ".join(words), LATE).decision
    except DuelError:
        return
    assert index.changes
