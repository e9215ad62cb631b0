"""An error or a note is written once, and each front end words it in its own terms."""

import ast
from pathlib import Path
from pkgutil import resolve_name

import pytest

import duel
from duel.cli import casino, commands
from duel.core.messages import Terms, note, setting, worded
from duel.core.options import options_of


def test_one_hint_is_a_flag_in_the_command_and_a_keyword_in_the_library(cli):
    assert "Leave out --theirs, or set --face-down 1." in cli("advise 10 6 --theirs 5").stderr
    with pytest.raises(duel.DuelError, match=r"Leave out theirs, or set face_down=1\.") as raised:
        duel.advise("10 6", theirs="5")
    assert raised.value.field == "theirs"


@pytest.mark.parametrize(
    ("lacking", "said"),
    [
        ("", "No. Add to cards, raise decks, or lower target. Try again."),
        ("decks", "No. Add to cards, or lower target. Try again."),
        ("cards decks", "No. Lower target. Try again."),
        ("cards decks target", "No. Try again."),
    ],
)
def test_the_ways_on_offer_make_one_sentence(lacking, said):
    class Fewer(Terms):
        def offers(self, part):
            return part.name not in lacking

    ways = {"cards": "Add to ", "decks": "Or raise ", "target": "Or lower "}
    hints = [way + setting(name) + "." for name, way in ways.items()]
    assert worded(note("No.", *hints, "Try again."), Fewer()) == said


def test_a_switch_is_named_by_the_flag_that_gives_its_value(cli):
    assert "--no-stand-is-final needs --turns alternate" in cli("rules --no-stand-is-final").stderr


def test_an_argument_with_choices_is_named_by_what_it_is(cli):
    assert "topic cannot be 'poker'. Choose from: strategy," in cli("casino drill poker").stderr


def test_a_suggested_command_runs_under_the_same_rules(cli):
    asked = cli("matrix 3 --target 5 --cards 1..3=4 --second-sees bust --json").json
    suggested = cli(asked["notes"][0].partition("run: duel ")[2], "--json").json
    assert suggested["rules"] == asked["rules"]
    assert suggested["first"] == {"optimal": 1}


def test_a_suggested_command_names_the_rules_file_only_to_whoever_has_it(cli):
    Path("house.toml").write_text('target = 5\ncards = { "1..3" = 4 }\n')
    line = "matrix 3 --rules house.toml --second-sees bust"
    suggested = "run: duel equilibrium --rules house.toml --second-sees bust --over all"
    assert suggested in " ".join(cli(line, "--plot", "table.svg").stdout.split())
    picture = Path("table.svg").read_text("utf-8")
    assert "run: duel" in picture
    assert "house.toml" not in picture
    assert "house.toml" not in cli(line, "--json").stdout


def test_a_page_sets_a_suggested_command_as_code(cli, tmp_path):
    cli("report page.html --target 5 --cards 1..3=4 --second-sees bust --hands 100 --seed 1")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "run: <code><span>duel</span> <span>equilibrium</span> <span>--cards</span>" in page


def options_by_command():
    found = {}
    for prefix, group in (("", commands.COMMANDS), ("casino ", casino.COMMANDS)):
        for name, entry in group.items():
            function = [resolve_name(entry.function)] if entry.function else []
            owners = [entry.body, group.rules_class, *function]
            found[prefix + name] = {"rules", "json"}.union(*map(options_of, owners))
    return found


def calls_in_the_source(function):
    """Yield each call whose first argument is written out, with that argument."""
    for path in Path(duel.__file__).parent.rglob("*.py"):
        if f"{function}(" in (text := path.read_text(encoding="utf-8")):
            for node in ast.walk(ast.parse(text)):
                match node:
                    case ast.Call(ast.Name(name), [ast.Constant(first), *_]) if name == function:
                        yield first, node


def test_messages_name_only_real_options_and_commands():
    options = options_by_command()
    only_in_the_library = {"vary"}
    named = {name for name, _ in calls_in_the_source("setting")}
    assert named - set().union(*options.values()) == only_in_the_library
    suggested = list(calls_in_the_source("command"))
    assert suggested
    for name, call in suggested:
        assert {each.arg for each in call.keywords if each.arg} <= options[name], name
