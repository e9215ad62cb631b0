"""The library, the command and the app all take the same options."""

import dataclasses
import shlex

import pytest

import duel
from duel import casino
from duel.app.forms import form_of
from duel.output.words.terms import rules_options

CHANGED = duel.Rules(
    cards={"0.5": 2, "1..6": 4},
    decks=2,
    separate_decks=True,
    ace_bonus=3,
    target=9.5,
    start_cards=1,
    tie="first",
    both_bust="closer",
    max_cards=6,
    charlie=5,
    natural=1.5,
    face_down=1,
    turns="alternate",
    stand_is_final=False,
    bust_ends=True,
    removed="2 3",
    players=3,
)


@pytest.mark.parametrize("rules", [CHANGED, duel.Rules(second_sees="bust,count")])
def test_flags_alone_give_any_rules(rules, cli, tmp_path):
    options = " ".join(rules_options(rules))
    (tmp_path / "mine.toml").write_text(cli(f"rules {options}").stdout)
    assert duel.load_rules(tmp_path / "mine.toml") == rules
    assert len(shlex.split(options)) > 1


def test_a_flag_unsets_a_rule_of_a_file(cli, tmp_path):
    (tmp_path / "mine.toml").write_text("charlie = 5\nnatural = 1.5\n")
    found = cli("rules mine.toml --charlie none --json").json
    assert (found["charlie"], found["natural"]) == (None, 1.5)


@pytest.mark.parametrize(("kind", "game"), [(duel.Rules, "duel"), (casino.Rules, "casino")])
def test_every_rule_has_a_flag_and_a_control(kind, game, cli):
    names = {field.name for field in dataclasses.fields(kind)}
    assert {control["name"] for control in form_of(kind, game)["controls"]} == names
    help = cli("casino rules --help" if game == "casino" else "rules --help").stdout
    assert all(f"--{name.replace('_', '-')}" in help for name in names)


def test_the_library_takes_what_the_command_takes(cli, tmp_path):
    typed = cli("casino money --house-edge 0.5% --sd 1.1 --bet 25 --comps 3/10 --json").json
    assert casino.money(house_edge="0.5%", sd="1.1", bet="25", comps="3/10").total == typed["total"]
    assert typed["total"] == pytest.approx(-25 * 100 * 0.005 * 0.7)
    assert duel.matrix("8..9", rules="eleven-cards").rules == duel.load_rules("eleven-cards")
    (tmp_path / "table.toml").write_text('decks = "inf"\n')
    assert casino.edge(rules=tmp_path / "table.toml").rules.infinite
    assert duel.rank("16..17", weights=["16=3"]).field == {"16": 0.75, "17": 0.25}
    assert duel.tournament(17, 18, hands="1e3", seed="1", jobs="1").hands == 1000


@pytest.mark.parametrize("given", [casino.Rules(), 7, "no-such-preset"])
def test_other_things_are_not_rules(given):
    with pytest.raises(duel.DuelError, match="preset"):
        duel.matrix(rules=given)


def test_a_deck_can_be_varied(cli):
    line = 'compare --target 8 --start-cards 1 --ace-bonus 0 --cards "1..5=4 or 1..3=4,5=8" --json'
    assert [len(game["rules"]["cards"]) for game in cli(line).json["games"]] == [5, 4]
