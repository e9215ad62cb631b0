"""`duel report`: the command, its limits, and its advice beside `duel.advise`."""

import re
import shlex
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest

import duel
from duel.analyses import report as analysis
from duel.core.errors import TooLargeError
from duel.game.rules import SECOND
from duel.output.web.page import html
from duel.output.words.rules import rules_file
from duel.output.words.terms import rules_options

QUICK = "--hands 2000 --seed 1 --jobs 1"
SMALL = {"cards": {1: 2, 2: 2, 3: 2, 4: 2, 5: 4}, "target": 8, "ace_bonus": 4}


def with_fewer_hands(report, most):
    """The report as it would be if its game had too many hands for a page."""
    seats = range(len(report.advice))
    advice = tuple(analysis.advice_table(report.rules, seat, most) for seat in seats)
    gaps = (*report.gaps, *(table.left_out for table in advice if table.left_out))
    return replace(report, advice=advice, gaps=gaps)


def page():
    return Path("page.html").read_text(encoding="utf-8")


def test_json_holds_the_figures_of_the_other_commands(cli):
    found = cli(f"report page.html 16..18 {QUICK} --json").json
    assert found["matrix"] == cli("matrix 16..18 --json").json
    assert found["equilibrium"] == cli("equilibrium 16..18 --json").json
    assert found["tournament"] == cli(f"tournament 16..18 {QUICK} --json").json
    assert found["agrees"] is True
    assert found["answer"][0] == "Stand on hard 17 or more and on soft 19 or more."


def test_the_library_writes_the_page_of_the_command(cli):
    assert cli(f"report page.html 8 --against 9 --target 11 {QUICK}").code == 0
    path = duel.report("same.html", 8, 9, rules=duel.Rules(target=11), hands=2000, seed=1, jobs=1)
    assert path.read_text(encoding="utf-8") == page()
    for name in ("page.pdf", "no/page.html", None):
        with pytest.raises(duel.DuelError, match=r"Cannot write|name of a file"):
            duel.report(name)


def test_many_limits_are_shown_as_matrix_shows_them():
    rules = duel.Rules(cards={"1..30": 1}, decks="inf", ace_bonus=0, target=30, tie="first")
    expected = duel.matrix(rules=rules)
    found = analysis.report(rules=rules, hands=10).matrix
    assert (found.rows, found.notes) == (expected.rows, expected.notes)
    assert 15 <= len(found.rows) < 30


def test_the_dice_table_holds_the_best_limit_of_each_player():
    result = analysis.report(rules=duel.load_rules("dice"), hands=10, jobs=1)
    assert set(result.equilibrium.first) <= set(result.matrix.rows)
    assert (
        max(result.equilibrium.second, key=result.equilibrium.second.get) in result.matrix.columns
    )


def test_the_headline_says_what_to_do_after_a_bust(cli):
    found = cli(f"report page.html 9 --rules chat-bot --target 12 {QUICK} --json").json
    assert found["answer"][1].startswith("Second player: if they bust, stand")


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        (duel.Rules(), ""),
        (duel.Rules(tie="second", decks="inf"), "--decks inf --tie second"),
        (duel.Rules(second_sees=["bust", "total"]), "--second-sees bust,total"),
        (duel.load_rules("dice", second_sees=[]), "--rules dice --second-sees none"),
        (duel.Rules(separate_decks=True, natural=1.5), "--separate-decks --natural 1.5"),
    ],
)
def test_options_give_a_command_the_same_rules(cli, rules, options):
    assert " ".join(rules_options(rules)) == options
    Path("rules.toml").write_text(rules_file(rules))
    assert duel.load_rules("rules.toml") == rules
    asked = cli(f"matrix 7 {options} --json").json
    assert asked == cli("matrix 7 --rules rules.toml --json").json


def test_every_command_on_a_page_carries_its_rules(cli):
    rules = duel.Rules(**SMALL, second_sees=["cards"])
    text = html(with_fewer_hands(analysis.report(rules=rules, hands=10, jobs=1), 30))
    wanted = cli("rules --json " + " ".join(rules_options(rules))).json
    commands = re.findall(r"<code>duel (.*?)</code>", re.sub("</?span>", "", text))
    assert {command.split()[0] for command in commands} == {"advise", "equilibrium"}
    for command in set(commands):
        assert (
            cli(unescape(command).replace("CARDS", shlex.quote("2 3")), "--json").json["rules"]
            == wanted
        )


def test_the_standard_page_is_small_and_in_order(cli):
    stored = Path(__file__).parents[2] / "results" / "report.html"
    assert stored.stat().st_size < 1_000_000
    assert cli(f"report page.html 9 --target 11 {QUICK}").code == 0
    parts = re.findall(r'<section id="(\w+)"', page())
    assert parts == ["adviser", "rules", "chart", "table", "equilibrium", "check"]


@pytest.mark.parametrize(
    "line",
    ["page.pdf", "no/page.html", "page.html --hands 0", "page.html --jobs 0", "page.html what"],
)
def test_bad_input_writes_nothing(cli, line, tmp_path):
    run = cli(f"report {line}")
    assert (run.code, run.stderr[:7], list(tmp_path.iterdir())) == (2, "Error: ", [])


def test_a_disagreeing_tournament_fails_and_the_page_says_so(cli, monkeypatch):
    def disagreeing(*args, **kwargs):
        return replace(duel.tournament(*args, **kwargs), agrees=False)

    monkeypatch.setattr(analysis, "tournament", disagreeing)
    assert cli(f"report page.html 17 {QUICK}").code == 1
    assert "DISAGREE" in page().split("</header>")[0]


def test_what_is_too_large_is_left_out_openly(cli):
    pairs = [f"{hard}/{soft}" for hard in range(3, 12) for soft in range(7, 12)]
    run = cli(f"report page.html --against 9 --decks 20000 --target 11 {QUICK}", *pairs)
    assert run.code == 0, run.stderr
    for text in (" ".join(run.stdout.split()), page()):
        assert "shows 40 of its 45 rows" in text
        assert "There is no check by dealing." in text


def test_a_game_too_large_to_solve_still_has_a_page(cli, monkeypatch):
    def refuse(rules):
        raise TooLargeError("This game is too large.")

    monkeypatch.setattr("duel.engines.hidden.solutions.solved", refuse)
    assert "Stop at 17." in cli(f"report page.html {QUICK}").stdout
    assert "There is no optimal chart or adviser. This game is too large." in page()


def test_a_long_table_of_totals_keeps_the_highest():
    table = analysis.advice_table(duel.load_rules("dice"), SECOND, most_hands=30)
    assert table.hands.score[table.listed].tolist() == list(range(71, 101))
    assert "only totals of 71 or more (30 of 100 hands)" in table.left_out


@pytest.mark.parametrize(
    "changes",
    [
        {"second_sees": ["cards"]},
        {"second_sees": ["bust", "count"], "both_bust": "closer"},
        {"second_sees": ["total"], "natural": 1.5, "charlie": 4, "tie": "first"},
    ],
)
def test_the_table_is_what_advise_says(changes):
    rules = duel.Rules(**SMALL, **changes)
    random = np.random.default_rng(1)
    for number, seat in enumerate(("first", "second")):
        table = analysis.advice_table(rules, number)
        kinds = 2 * table.possible + table.surprising
        for kind in np.unique(kinds):
            for cell in map(tuple, random.permutation(np.argwhere(kinds == kind))[:12]):
                cards = table.hands.cards_of(table.listed[cell[0]])
                ask = {"rules": rules, "seat": seat, "seen": str(table.sights[cell[1]])}
                if not table.possible[cell]:
                    with pytest.raises(duel.DuelError, match="does not hold both"):
                        duel.advise(cards, **ask)
                    continue
                told = duel.advise(cards, **ask)
                found = [table.stand[cell], table.hit[cell], table.bust[cell]]
                assert found == pytest.approx([told.stand, told.hit or 0, told.bust or 0], abs=1e-9)
                assert table.draws[cell] == (told.action == "hit")
                assert table.surprising[cell] == bool(told.notes)
