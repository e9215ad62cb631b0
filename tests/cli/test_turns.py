"""What the commands print, save and draw for a game of turns."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

import duel
from duel.core.errors import INTERRUPTED
from duel.engines.interface import RuleCost
from duel.engines.turns import playbooks
from duel.output.words.answers import bounds_words, cost_words, uncertain_percent
from duel.output.words.rules import rules_file

RULES = duel.Rules(
    cards={"1..7": 1}, ace_bonus=0, target=9, start_cards=1, face_down=1, turns="alternate"
)


@pytest.fixture
def run(cli, tmp_path):
    def command(line, rules=RULES):
        (tmp_path / "rules.toml").write_text(rules_file(rules))
        return cli(f"{line} --rules rules.toml")

    return command


def prose(run):
    return " ".join(run.stdout.split())


@given(st.floats(-1, 1), st.floats(1e-9, 1))
def test_printed_bounds_hold_and_are_nearly_as_tight(low, gap):
    shown = [float(x) / 100 for x in re.findall(r"([-+][\d.]+)%", bounds_words((low, low + gap)))]
    assert low - gap - 1e-15 <= shown[0] <= low + 1e-15
    assert low + gap - 1e-15 <= shown[1] <= low + 2 * gap + 1e-15


@pytest.mark.parametrize(
    ("cost", "gap", "words"),
    [(0.01536, 9e-5, "about 1.54%"), (0.01536, 9e-3, "about 2%"), (-2e-5, 9e-5, "under 0.01%")],
)
def test_a_cost_has_only_the_digits_that_the_gap_allows(cost, gap, words):
    assert uncertain_percent(cost, gap) == words


def test_a_cost_says_how_far_the_cut_may_have_put_it_off():
    found = duel.equilibrium(over="all", rules=RULES)
    assert "at most" not in cost_words(found, "first")
    cut = RuleCost(against_perfect_play=0.0031, against_best_reply=0.0134, reply_within=0.006)
    words = cost_words(replace(found, rule_costs={"first": cut}), "first")
    assert re.search(r"about 0\.310?% a hand .* about 1\.3% \(at most (2|1\.9\d?)%\)", words)


def test_the_saved_rule_costs_what_was_said_in_each_seat(run, tmp_path):
    found = run("equilibrium --over all --save rule.csv --plot rule.svg --json").json
    low, high = found["bounds"]
    assert low <= found["value"] <= high <= low + 1e-4
    edge = run("matrix rule.csv optimal --json").json["edge"]
    costs = [found["rule_costs"][seat]["against_perfect_play"] for seat in ("first", "second")]
    assert [found["value"] - edge[0][1], edge[1][0] - found["value"]] == pytest.approx(costs)
    assert (tmp_path / "rule.svg").stat().st_size


@pytest.mark.parametrize("seat", ["first", "second"])
def test_a_saved_reply_has_the_edge_of_the_simple_rule(run, seat):
    found = run(f"respond 6 --seat {seat} --save reply.csv --json").json
    sides, sign = ("reply.csv --against 6", 1) if seat == "first" else ("6 --against reply.csv", -1)
    assert sign * run(f"matrix {sides} --json").json["edge"][0][0] == pytest.approx(
        found["rule_edge"]
    )
    assert f"simple rule, above {found['rule_edge']:+.4%}" in prose(run(f"respond 6 --seat {seat}"))


def test_ctrl_c_prints_the_bounds_and_writes_nothing(run, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(playbooks, "explain", interrupt)
    stopped = run("equilibrium --over all --gap 1e-2 --save rule.csv")
    assert stopped.code == INTERRUPTED
    assert "edge is between" in prose(stopped)
    assert not (tmp_path / "rule.csv").exists()


def test_advice_says_who_made_each_move(run):
    said = prose(run('advise 1 2 --theirs 3 --against 6 --seat second --moves "hit hit stand"'))
    assert "they hit, you hit, they stood" in said
    # They drew on a hole card below 6 and stood with the 3: it is a 4 or a 5.
    assert "Their hole card, likeliest first: 4, 5 (50% each)." in said


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("equilibrium --gap 1e-3", "needs --over all"),
        ("equilibrium --over all --gap 0", "gap must be"),
        ("matrix counts.csv", "total of the face-up cards"),
    ],
)
def test_refusals(run, tmp_path, line, cause):
    (tmp_path / "counts.csv").write_text("seen,hand,stand\n2 cards,any,stand\n")
    refused = run(line)
    assert refused.code == 2
    assert cause in refused.stderr


@pytest.mark.parametrize("line", ["equilibrium --over all", "respond 6"])
def test_a_simple_rule_says_why_it_lists_no_exceptions(run, line):
    assert "too many positions to list" in prose(run(f"{line} --all-exceptions"))


def test_limits_point_to_the_whole_solution(run):
    assert "--over all" in prose(run("equilibrium"))


def test_a_page_has_the_simple_rule_and_an_adviser(run, tmp_path):
    found = run("report page.html 6 7 --hands 1e3 --seed 1 --json").json
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert found["bounds"][0] <= found["value"] <= found["bounds"][1]
    assert all(text in page for text in ("The simple rule", "they show"))
    assert "There is no adviser" not in page


def test_a_game_whose_hands_cannot_be_listed_still_gets_a_page(run):
    rules = replace(RULES, cards={"1..60": 1, 61: 2}, decks="inf", target=100)
    found = run("report page.html 60 70 --hands 1e3 --seed 1 --json", rules).json
    assert found["value"] is found["bounds"] is None
    assert "among those strategies only" in found["answer"][-1]
    assert any("too large" in note for note in found["notes"])


def test_a_table_of_limits_does_not_load_the_compiler():
    script = (
        "import sys; from duel.cli import make_app\n"
        "for name in ('eleven-open', 'eleven-pass', 'sette-e-mezzo', 'chat-bot-turns'):\n"
        "    make_app(['matrix'])(['matrix', '--rules', name], standalone_mode=False)\n"
        "sys.exit('numba' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("Safest")) == (0, 4), done.stderr
