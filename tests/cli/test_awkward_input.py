"""Mistaken input, and figures at the ends of their range."""

from fractions import Fraction
from pathlib import Path

import pytest

import duel
from duel import DuelError, Rules


def prose(run):
    assert run.code == 0, run.stderr
    return " ".join(run.stdout.split())


def die(sides, **more):
    return Rules(
        cards={f"1..{sides}": 1}, decks="inf", ace_bonus=0, target=sides, start_cards=1, **more
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rank 16 17 --weight 16=1e999", "--weight must be 0 or more"),
        ("rules standard --rules ochko", "Name the rules once"),
        ("matrix --rules ''", "Name a rules file or a preset"),
        ("outcomes 17 --against nonsense", "Unknown strategy 'nonsense'"),
        ("advise '10 6' --decks inf --second-sees cards --seen 'cards 10'", "No finished hand"),
        ("advise '9 6' --decks inf --second-sees cards --seen 'cards 7 7 7 7 2'", "No finished"),
    ],
)
def test_commands_name_the_mistake(cli, line, cause):
    run = cli(line)
    assert (run.code, run.stdout) == (2, "")
    assert cause in run.stderr


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: duel.advise(None), "cards or a total"),
        (lambda: duel.advise("10 6", seen=18), "seen must be text"),
        (lambda: duel.rank([16, 17], weights=[1, 2]), "weights must be each strategy once"),
        (lambda: duel.rank([16, 17], weights={16: 1e308, 17: 1e308}), "up to"),
        (lambda: duel.rank([16, 17], weights={16: 10**400}), "up to"),
        (lambda: duel.compare(Rules()), "not 1"),
        (lambda: duel.compare(Path("a.toml")), "not 1"),
        (lambda: duel.compare([Rules(), {"decks": 2}]), "file or a preset"),
        (lambda: Rules(natural=10**400), "natural must be"),
        (lambda: duel.matrix(duel.respond(17).strategy, rules=Rules(target=25)), "^reply to 17: "),
        (lambda: duel.matrix("1..500", rules=die(500), fractions=True), "too large for fractions"),
    ],
)
def test_the_library_names_the_mistake(call, cause):
    with pytest.raises(DuelError, match=cause):
        call()


def test_the_library_reads_counts_as_the_command_does():
    assert duel.tournament(17, hands="1,000", seed=1).hands == 1000


@pytest.mark.parametrize("chance", ["0.07", "1/3"])
def test_slips_are_exact_in_fractions(chance):
    """With one roll of a two-sided die to come, only a slip on 1 changes anything."""
    edge = duel.matrix(f"slip:1,{chance}", 1, rules=die(2), fractions=True).edge.array.item()
    # Against a 1 or a 2: standing on 1 gets -1/2; rolling gets 1/2 or, for a bust, -1.
    assert edge == Fraction(chance) / 2 * (Fraction(-1, 4) + Fraction(1, 2))


def test_pairs_are_introduced_in_words(cli, tmp_path):
    assert "among the 100 hard/soft pairs of 12 to 21." in prose(cli("equilibrium --over soft"))
    assert "pairs are just the limits" in prose(cli("equilibrium --over soft --rules ochko"))
    rules = Rules(cards={"1..25": 1}, decks="inf", target=25, start_cards=1)
    result = duel.equilibrium(rules=rules, over="soft")
    assert result.notes[0].startswith(f"Of 625 pairs, these are the {len(result.matrix.rows)} ")


def test_exploitability_is_not_called_the_whole_gain_where_seats_differ(cli):
    assert "beyond the game's value" in prose(cli("equilibrium 17 18 --tie second --proof"))


def test_exceptions_are_worth_what_was_maximised(cli):
    assert "adds to the chance of winning" in prose(cli("respond 17 --maximize wins"))
    assert "adds to the edge a hand" in prose(cli("respond 17"))


def test_worthless_exceptions_are_counted_but_not_listed(cli):
    shown = cli("respond 17 --seat second --second-sees total")
    assert not [line for line in shown.stdout.splitlines() if line.endswith(" 0%")]
    assert "--save writes them all" in prose(shown)


def test_rank_says_what_holds_for_its_own_field_and_seat(cli):
    assert "15 (0.100%), 16 (99.90%)" in prose(cli("rank 15 16 --weight 15=0.001"))
    sees = Rules(second_sees="bust")
    assert not duel.rank(against="optimal", rules=sees).notes
    assert "goes unused" in duel.rank([16, 17], rules=sees, seat="second").notes[0]
