"""What the commands say first, and that it fits what they show."""

import re

import pytest

import duel
from duel.output.words.common import percent
from duel.output.words.playbook import rule_words


def words(run):
    assert run.code == 0, run.stderr
    return " ".join(run.stdout.split())


def test_the_answer_comes_first_and_its_proof_on_request(cli):
    brief, said = words(cli("equilibrium")), words(cli("equilibrium --proof"))
    assert brief.startswith("Stop at 17.")
    assert brief.endswith("For the proof, add --proof.")
    assert not re.search("Checked|closest rival|ruled out", brief)
    gain = percent(duel.matrix("17/19", 17).edge["17/19", "17"])
    parts = [
        "Stop at 17.",
        "hard 17 or more and on soft 19",
        f"earns {gain}",
        "Checked",
        "ruled out",
    ]
    places = [said.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--rules ochko", "ochko."),
        ("--rules pig --race-to 20", "pig, with race_to = 20."),
        ("--cards 1..6=1 --decks inf --ace-bonus 0", "one 6-sided die; ace_bonus = 0."),
        ("--rules eleven-cards --cards 1..12=1", "cards = 1 each of 1 to 12; ace_bonus = 0;"),
    ],
)
def test_the_rules_follow_the_answer_by_their_shortest_name(cli, flags, said):
    text = words(cli(f"seats 15 16 {flags}"))
    assert text.startswith("Best placed")
    assert f"Rules: {said}" in text


def test_a_race_is_told_in_chances_of_winning_and_a_shared_rule_once(cli):
    rules = duel.load_rules("pig", race_to=20)
    said = words(cli("equilibrium --rules pig --race-to 20 --over all"))
    first = duel.matrix("optimal", rules=rules).win["optimal", "optimal"]
    assert said.startswith(f"With best play, the first player wins {first:.2%} of races")
    assert f"best play {first:.2%} {1 - first:.2%}" in said
    assert said.count("stop at 20") == said.count("Both players:") == 1


def test_a_search_with_its_own_gap_is_not_called_optimal(cli):
    line = "equilibrium --over all --cards 1..6=1 --ace-bonus 0 --target 7 --start-cards 1"
    line += " --face-down 1 --turns alternate"
    assert "name it as optimal" in words(cli(line))
    said = words(cli(f"{line} --gap 1e-2"))
    assert "name it as optimal" not in said
    assert "optimal is the play found with no --gap" in said


def test_the_better_rule_follows_the_rules(cli):
    rules = duel.Rules(target=23, decks="inf")
    rule = duel.equilibrium(rules=rules, over="all").playbooks["first"]
    said = words(cli("equilibrium --target 23 --decks inf"))
    assert f"Better still: {rule_words(rule.rule, rules)}." in said
    assert "soft 19 or" not in said


@pytest.mark.parametrize("options", ["", "--over all", "--over soft", "--tie second"])
@pytest.mark.parametrize("rules", ["--decks inf", "--rules wheel"])
def test_no_rounding_error_is_shown(cli, rules, options):
    assert not re.search(r"\de-\d|regret|0\.0{8}", words(cli(f"equilibrium {rules} {options}")))


def test_a_pair_in_an_answer_is_spelled_out(cli):
    said = words(cli("equilibrium 16 17/19"))
    assert "17/19 means: stand on hard 17 or more and on soft 19 or more." in said
    assert "means" not in words(cli("equilibrium 16 17"))


def test_a_player_who_sees_is_told_to_use_it(cli, tmp_path):
    said = words(cli("equilibrium --rules wheel"))
    assert said.index("draw until you match") < said.index("held to a limit: stop at 17")
    (tmp_path / "large.toml").write_text(
        'cards = { "1..250" = 1 }\ndecks = "inf"\nace_bonus = 0\ntarget = 250\nstart_cards = 1'
    )
    said = words(cli("equilibrium --rules large.toml --second-sees total"))
    assert said.index("goes by what a player sees") < said.index("stop at ")


@pytest.mark.parametrize("figure", ["win", "draw", "loss"])
def test_the_matrix_ends_on_the_figure_that_it_shows(cli, figure):
    table = duel.matrix()
    cells = getattr(table, figure).array
    best = cells.max(axis=1).argmin() if figure == "loss" else cells.min(axis=1).argmax()
    said = words(cli(f"matrix --show {figure}"))
    assert f": {table.rows[best]}, whose chance of" in said
    assert "Safest" not in said


@pytest.mark.parametrize("command", ["equilibrium --over all", "respond 17"])
def test_the_top_exceptions_are_listed_or_else_all(cli, command):
    def worths(options):
        found = re.findall(
            r"(?:stand|hit) +\+?([\d.]+)%$", cli(f"{command} {options}").stdout, re.M
        )
        return list(map(float, found))

    document = cli(f"{command} --json").json
    every = worths("--all-exceptions")
    assert len(every) == len((document.get("chart") or document["first_chart"])["exceptions"]) > 5
    assert worths("") == sorted(every, reverse=True)[:5]


def test_a_mixture_of_limits_in_a_race_is_a_table_once_it_is_long(cli, monkeypatch):
    monkeypatch.setattr("duel.output.words.answers.MOST_IN_A_MIXTURE", 1)
    race = "equilibrium 16..40 --rules pig --cards 1=1,2=15 --race-to 2 --race-ends round"
    said, second = words(cli(race)), cli(f"{race} --json").json["second"]
    assert f"before each race, pick one of {len(second)} limits" in said
    assert all(f"{name} - {percent(chance)}" in said for name, chance in second.items())
    assert "The exploitability is unknown. A mixture" in said
