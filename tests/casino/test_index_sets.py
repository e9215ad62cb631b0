"""Indices of one's own, named sets, and the play at a true count."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from duel import casino
from duel.casino import Rules
from duel.casino.charts import CODES, ROWS
from duel.casino.index_plays import chart_at
from duel.casino.index_sets import parse_indices
from duel.core.errors import DuelError

LATE = Rules(surrender="late")
NO_SPLITS = Rules(surrender="late", h17=True, split_hands=1)  # much quicker to value
FLAGS = "--surrender late"
# As usually quoted from Don Schlesinger's Blackjack Attack. Sources differ by 1.
PUBLISHED = {
    "illustrious-18": "Insurance +3; 16 v 10: 0; 15 v 10: 4; 16 v 9: 5; 13 v 2: -1; 13 v 3: -2; "
    "12 v 2: 3; 12 v 3: 2; 12 v 4: 0; 12 v 5: -2; 12 v 6: -1; 11 v A: 1; 10 v 10: 4; 10 v A: 4; "
    "9 v 2: 1; 9 v 7: 3; T,T v 5: 5; T,T v 6: 4",
    "fab-4": "Surrender; 14 v 10: 3; 15 v 10: 0; 15 v 9: 2; 15 v A: 1",
}


@cache
def all_indices(rules):
    return casino.indices(rules=rules).indices


def written(tmp_path, text):
    (path := tmp_path / "mine.txt").write_text(text.replace("; ", "\n"))
    return path


def dealt(indices, rounds=200_000):
    return casino.simulate(rules=LATE, rounds=rounds, seed=1, jobs=1, indices=indices)


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_named_set_is_near_the_published_one(tmp_path, name):
    named = casino.indices(rules=LATE, indices=name).indices
    theirs = casino.indices(rules=LATE, indices=written(tmp_path, PUBLISHED[name])).indices
    assert len(named) == int(name.rpartition("-")[2])
    assert {(i.hand, i.dealer, i.true_count) for i in named} == {
        (i.hand, i.dealer, i.best_true_count) for i in theirs
    }
    assert max(abs(i.true_count - i.best_true_count) for i in theirs) < 1.1


@pytest.mark.parametrize("name", ["all", "illustrious-18,fab-4"])
def test_saved_indices_play_the_same_and_cost_nothing(cli, name):
    assert cli(f"casino indices {FLAGS} --indices {name} --save i.csv").code == 0
    saved, computed = dealt("i.csv"), dealt(name)
    assert (saved.indices, saved.results) == (computed.indices, computed.results)
    assert saved.results != dealt(None).results
    assert cli(f"casino indices {FLAGS} --indices i.csv --json").json["cost"] == 0


def test_indices_combine_and_standing_never_overrides_surrender(tmp_path):
    path = written(tmp_path, "16 v 10: 0; 15 v 10: 4; 15 v 10 surrender 0; 10 v 10: 4")
    given, chart = parse_indices(path, LATE).decisions, casino.chart(rules=LATE)
    charts = [chart_at(chart, given, count) for count in (-1, 0, 4)]
    assert [each.hard["16"]["10"] for each in charts] == ["R", "RS", "RS"]
    assert [each.hard["15"]["10"] for each in charts] == ["H", "R", "RS"]
    assert [each.pairs["5"]["10"] for each in charts] == ["H", "H", "D"]
    assert [each.pairs["8"]["10"] for each in charts] == ["P", "P", "P"]


def test_the_cost_of_a_wrong_index_is_what_the_simulator_loses(tmp_path):
    path = written(tmp_path, "T,T v 6: -20; T,T v 2: -20; T,T v 10: -20")
    result, best = casino.indices(rules=LATE, indices=path), all_indices(LATE)
    [index] = [each for each in result.indices if each.dealer == "6"]
    [right] = [each for each in best if (each.hand, each.dealer) == ("pair 10", "6")]
    assert index.cost == pytest.approx(right.worth - index.worth, rel=0.01)
    wrong, plain = dealt(path, 2e6), dealt(None, 2e6)
    error = np.hypot(wrong.gain_stderr, plain.gain_stderr)
    assert result.cost > 10 * error
    assert wrong.gain - plain.gain == pytest.approx(-result.cost, abs=3 * error)


@pytest.mark.parametrize("count", [-4, -0.5, 0.5, 3, 7])
def test_the_chart_at_a_count_is_what_the_indices_say(count):
    chart = casino.chart(rules=LATE)
    passed = [i for i in all_indices(LATE) if (count >= i.true_count) == i.above]
    for i in sorted(passed, key=lambda i: i.true_count if i.above else -i.true_count):
        if i.play in CODES:
            chart.codes[ROWS.index(i.hand), chart.columns.index(i.dealer)] = i.play
    assert (casino.chart(rules=LATE, true_count=count).codes == chart.codes).all()


@pytest.mark.parametrize(
    ("cards", "row", "dealer", "plays"),
    [
        ("10 2", "hard 12", "3", ["hit", "stand"]),
        ("hard 10", "hard 10", "A", ["hit", "double"]),
        ("K Q", "pair 10", "5", ["stand", "split"]),
        ("9 5", "hard 14", "10", ["hit", "surrender"]),
    ],
)
def test_a_hand_turns_at_its_index(cards, row, dealer, plays):
    rules = LATE if "split" in plays else NO_SPLITS
    at = next(i.true_count for i in all_indices(rules) if (i.hand, i.dealer) == (row, dealer))
    near, far = (
        [casino.hand(cards, dealer, rules=rules, true_count=at + side) for side in (-gap, gap)]
        for gap in (0.01, 1.5)
    )
    assert [each.best for each in near] == plays
    assert [max(each.ev, key=each.ev.get) for each in far] == plays


def test_valued_shoes_come_back_from_the_cache(cache_folder):
    # With one ace and one five, these tags reach few counts, so there are few shoes to value.
    rules, tags = Rules(decks=1, split_hands=1, removed="A A A 5 5 5"), "A=-9,5=9,10=-1"
    valued = []
    first = casino.indices(rules=rules, system=tags, progress=lambda *done: valued.append(done))
    assert valued
    assert casino.indices(rules=rules, system="A=-9,5=9,10=-2").indices != first.indices
    later = (
        "from duel.casino import Rules, indices\n"
        f"print(indices(rules={rules!r}, system={tags!r}, progress=print).indices)"
    )
    run = subprocess.run([sys.executable, "-c", later], capture_output=True, text=True, check=True)
    assert run.stdout == f"{first.indices}\n"  # and no progress, as nothing was valued


def test_the_curve_by_tens_waits_until_it_is_used():
    result = casino.removal(rules=Rules(decks=1, split_hands=1))
    assert not {"tens", "turning_share"} & set(vars(result))
    assert result.tens[0].share < result.turning_share < result.tens[-1].share


def test_the_picture_has_the_indices(cli):
    Path("mine.txt").write_text("12 v 2: 3\nInsurance 3\n")
    run = cli(f"casino indices {FLAGS} --indices mine.txt --plot card.svg")
    assert "computed" in run.stdout
    assert "S ≥ +3.0" in Path("card.svg").read_text("utf-8")


@pytest.mark.parametrize("flags", ["", "--h17 --surrender late", "--decks 1", "--hit-stand-only"])
def test_the_chart_fits_one_screen(cli, flags):
    lines = cli(f"casino chart {flags}").stdout.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: casino.indices(indices="fab-4"), "surrender"),
        (lambda: casino.indices(indices="illustrous-18"), "illustrious-18"),
        (lambda: casino.indices(indices="gone.csv"), "gone.csv"),
        (lambda: casino.chart(rules=LATE, true_count=99), "too far"),
        (lambda: casino.chart(rules=LATE, true_count=float("nan")), "a count that a shoe can have"),
        (lambda: casino.hand(16, 10, rules=Rules(decks="inf"), true_count=1), "infinite"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(DuelError, match=cause):
        call()
