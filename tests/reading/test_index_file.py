"""Index files as counters type them."""

import pytest
from hypothesis import given, strategies as st

from duel.casino import Rules
from duel.casino.reading.index_lines import parse_index
from duel.casino.reading.indices import read_indices
from duel.core.errors import DuelError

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
        ("13 v 2: (1)", "hard 13,2,S,from,-1"),
        ("13 v 2: - 1", "hard 13,2,S,from,-1"),
        ("13 v 2 hit below 1-", "hard 13,2,H,below,-1"),
        ("13 v 2: -1-", "hard 13,2,H,below,-1"),
        ("12 v 3 (+2)", "hard 12,3,S,from,2"),
        ("#4 pT v 5: 5", "pair 10,5,P,from,5"),
        ("* **s19 v 6**: 1", "soft 19,6,DS,from,1"),
        ("13 v 2: stand → hit at -1", "hard 13,2,H,below,-1"),
        ("A,7 v 2 stand at 1 (normally hit)", "soft 18,2,S,from,1"),
        ("A,7 v 3 hit below -2", "soft 18,3,H,below,-2"),
        ("4,4 v 6 double from 2 instead of split", "pair 4,6,D,from,2"),
        ("17 v A stand from 2, else surrender", "hard 17,A,S,from,2"),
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
        "hand;dealer;when;true count\ninsurance;A;from;3\n13;2;from;(1)\npT;5;from;5\n",
        "hand,dealer,when,index\ninsurance,A,from,3\n13,2,from,1-\nTT,5,from,5\n",
        "Insurance 3\nhand,2,3,4,5,6\n13,(1),,,,\nTT,,,,5,\n",
        "#,Hand,TC,Notes\n#1,Insurance,3,\n#2,13 v 2,−1,instead of hit\n#3,TT v 5,5,stand\n",
        "hand,pair,dealer,index\nins,no,A,3\n13,no,2,-1\n10,yes,5,5\n",
        "hand,index,play,when\ninsurance,3,decline,below\n13 v 2,-1,S,>=\nTT v 5,5,P,>=\n",
        "Play\tIndex\nInsurance\t3\n13 v 2\t-1\nT,T v 5\t5\n",
        "Insurance 3\nhand,2,3,4,5,6\n13,-1,S,S,S,S\nTT,,,,5,\n",
        '[{"hand": "insurance", "dealer": "A", "index": 3}, {"hand": 13, "dealer": 2, "index": -1},'
        '{"hand": "T,T", "dealer": 5, "index": 5}]',
    ],
)
def test_every_layout_gives_the_same(tmp_path, text):
    assert read(tmp_path, text) == THREE


CHANGES = [
    ("Insurance", "+3", "Don't take", "Take"),
    ("16 vs 10", "0", "Hit", "Stand"),
    ("13 vs 2", "-1", "Stand", "Hit"),
    ("10,10 vs 5", "+5", "Stand", "Split"),
    ("A,8 vs 6", "+1", "Stand", "Double down"),
    ("15 vs 10", "-1", "Surrender", "Hit"),
]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0), (0, 3, 1, 2)])
@pytest.mark.parametrize(
    "header",
    [
        "Hand,Index,Basic Strategy,Deviation",
        "Situation,True Count,Normal Play,New Play",
        "Hand vs Dealer,Deviate at,BS,Action",
        "Hand,TC,From,To",
        "Hand,Index (Hi-Lo),Default,Deviation from basic",
        "Hand,Index,Instead of,Play",
        "Hand,Index,Typical,Index play",
        "Play,Index,Basic,Counting",
        "Hand,TC,Action,Deviation",
    ],
)
def test_the_usual_play_beside_the_new_one(tmp_path, header, order):
    rows = [header.split(","), *CHANGES]
    text = "".join(f"| {' | '.join(row[at] for at in order)} |\n" for row in rows)
    assert read(tmp_path, text) == [
        ("insurance", "A", "insure", True, 3),
        ("hard 16", "10", "S", True, 0),
        ("hard 13", "2", "H", False, -1),
        ("pair 10", "5", "P", True, 5),
        ("soft 19", "6", "DS", True, 1),
        ("hard 15", "10", "H", False, -1),
    ]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("hand,index,at or above,below\n13 v 2,-1,stand,hit", ("S", True)),
        ("hand,index,TC < index,TC >= index\n13 v 2,-1,hit,stand", ("S", True)),
        ("hand,index,play below,play above\n13 v 2,-1,hit,stand", ("S", True)),
        ("hand     index  basic  deviation\n13 v 2  -1     stand  hit", ("H", False)),
        ("hand,TC <\n13 v 2,-1", ("H", False)),
        ("hand,basic,deviation,when\n13 v 2,S,H,TC < -1", ("H", False)),
        ("hand,index,basic,deviation,change in edge\n13 v 2,-1,S,hit below -1,0.3", ("H", False)),
        ("hand,index,sign\n13 v 2,-1,<", ("H", False)),
    ],
)
def test_a_direction_counts_wherever_it_stands(tmp_path, text, meaning):
    assert read(tmp_path, text) == [("hard 13", "2", *meaning, -1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hand,index,basic,deviation\n16 v 10,0,hit,hit", "nothing changes"),
        ("hand,index,basic,deviation\n16 v 10,0,fold,stand", "'fold' as the usual play"),
        ("hand,index,one,two\n16 v 10,>= 0,hit,stand", "Which play is which"),
        ("hand,index (s17),index (h17)\n16 v 10,0,1", "two indices"),
        ("hand,index,basic,deviation\n17 v A,2,surrender,stand", '"from" or "below"'),
        ("hand,2,3,4,5,6\n12,3,2,-,(2),(1)", "an index of 0"),
        ("hand,index,play\ninsurance,3,stand", "insurance"),
    ],
)
def test_a_row_in_doubt_is_refused(tmp_path, text, cause):
    with pytest.raises(DuelError, match=f"line 2: .*{cause}"):
        read(tmp_path, text)


def test_a_column_that_was_left_out_is_named(tmp_path):
    read(tmp_path, "hand,index,gain\n12 v 3,2,0.01")
    assert "'gain'" in read_indices(tmp_path / "mine.txt", LATE)[1][0]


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
        ("12 v 3 (2)", "negative"),
        ("13 v 2: 1-", "negative"),
        ("16 v 10: 0*", "as an index"),
        ("16 v 10: 0 else fold", "'fold' as a play"),
        ("4,4 v 6 double at 2, else split", "from"),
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
