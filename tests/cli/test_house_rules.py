"""Every command under house rules, and the rules that are refused."""

from fractions import Fraction

import pytest

import duel
from tests import literal

EXOTIC = """
cards = { 1 = 2, "2..3" = 1, 5 = 1 }
decks = 2
ace_bonus = 3
target = 9
start_cards = 2
tie = "second"
both_bust = "closer"
second_sees = ["bust", "count"]
max_cards = 4
charlie = 4
natural = 1.5
"""


@pytest.fixture(params=["false", "true"], ids=["shared", "separate"])
def rules(request, tmp_path):
    (tmp_path / "house.toml").write_text(f"{EXOTIC}separate_decks = {request.param}")
    return duel.load_rules(tmp_path / "house.toml")


@pytest.fixture
def ask(cli, rules):
    return lambda line: cli(f"{line} --rules house.toml --json").json


@pytest.mark.parametrize(
    "line",
    [
        "matrix",
        "equilibrium",
        "equilibrium --over soft",
        "equilibrium --over all",
        "outcomes optimal --seat second",
        "tournament optimal 7/8 feel:7,1 --hands 20000 --seed 1 --jobs 1",
        "respond mix:6=0.5,7=0.5 --seat second --maximize wins",
        "advise '2 3' --seen 'no bust, 3 cards'",
        "rank --seat second",
        "compare wheel",
        "rules",
    ],
)
def test_every_command_names_the_rules_and_fits(cli, rules, line):
    run = cli(f"{line} --rules house.toml")
    assert run.code == 0, run.stderr
    assert "natural = 1.5" in " ".join(run.stdout.split())
    assert max(map(len, run.stdout.splitlines())) <= 80


def test_matrix_and_outcomes_are_what_dealing_gives(ask, rules):
    players = literal.limit(rules, 7, 8), literal.limit(rules, 6)
    edge = ask("matrix 7/8 --against 6 --fractions")["edge_fractions"][0][0]
    assert Fraction(edge) == literal.result(rules, *players).edge
    ends = literal.showdowns(rules, *players)
    bust = sum(chance for (_, cards), chance in ends.items() if literal.is_bust(rules, cards))
    totals = ask("outcomes 6 --seat second --against 7/8")["totals"]
    assert totals["bust"] == pytest.approx(bust, abs=1e-12)


def test_the_commands_agree_on_the_solved_game(ask):
    value = ask("equilibrium --over all --save solved.csv")["value"]
    found = [
        ask("matrix solved.csv")["edge"][0][0],
        ask("respond solved.csv")["edge"],
        -ask("respond solved.csv --seat second")["edge"],
        ask("rank optimal")["ranking"][0]["edge"],
        ask("compare wheel")["games"][0]["value"],
    ]
    assert abs(value) > 0.01
    assert found == pytest.approx([value] * len(found), abs=1e-9)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("matrix --rules chatbot", "chat-bot"),
        ("matrix --rules missing.toml", "missing.toml"),
        ("matrix --rules .", "folder"),
        ("matrix --tie closer", "tie cannot be"),
        ("matrix --second-sees bust,cuont", "count"),
        ("matrix --target 2001", "2,000"),
        ("matrix --rules eleven-cards --target 60", "can run out"),
        ("matrix --target 100 --decks 8", "too large"),
        ("equilibrium --over all --target 41 --second-sees cards", "too large"),
        ("compare standard ochko --target 100 --decks 8", "too large"),
        ("compare wheel wheel", "named twice"),
        ("compare wheel", "from 2 to 20"),
        ("advise '10 6' --seen bust", "do not show"),
        ("advise '10 6' --second-sees bust --seen bust --seat first", "sees nothing"),
        ("respond 17 --seat third", "seat cannot be"),
    ],
)
def test_refusals_name_the_cause(cli, line, cause):
    run = cli(line)
    assert (run.code, run.stdout) == (2, "")
    assert cause in run.stderr


def test_named_strategies_point_to_the_full_solution(cli):
    assert "--over all" in " ".join(cli("matrix 17 --rules chat-bot").stdout.split())


def test_a_die_of_a_thousand_sides(cli, tmp_path):
    (tmp_path / "die.toml").write_text(
        'cards = { "1..1000" = 1 }\ndecks = "inf"\nace_bonus = 0\ntarget = 1000\nstart_cards = 1'
    )
    # The limit 1 keeps its first roll. The limit 1000 wins if it lands on 1000 alone.
    lands = 1.001**999 / 1000
    table = cli("matrix 1000 --against 1 --rules die.toml --json").json
    assert table["win"][0][0] == pytest.approx(lands * 0.999, abs=1e-12)
    reply = cli("respond 1 --rules die.toml --json").json
    best = cli(f"matrix {reply['best_limit']} --against 1 --rules die.toml --json").json
    assert reply["edge"] == pytest.approx(best["edge"][0][0], abs=1e-12)
