"""Rules files and presets, as people write and save them."""

import pytest
from hypothesis import given, settings, strategies as st

import duel
from duel.reading.rules import presets

PRESETS = [
    "chat-bot",
    "chat-bot-turns",
    "dice",
    "eleven-cards",
    "eleven-open",
    "eleven-pass",
    "flip-seven",
    "ochko",
    "open-twenty",
    "pig",
    "sette-e-mezzo",
    "standard",
    "wheel",
]
HOUSE = '# Règles\ntarget = 24\ntie = "second"\nsecond_sees = ["bust"]\n'
HOUSE_RULES = duel.Rules(target=24, tie="second", second_sees=["bust"])


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "house.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_reads_the_same(saved, encoding, newline):
    assert duel.load_rules(saved(HOUSE.replace("\n", newline).encode(encoding))) == HOUSE_RULES
    with pytest.raises(duel.DuelError, match="line 5: decks"):
        duel.load_rules(saved(f"{HOUSE}decks = 0".replace("\n", newline).encode(encoding)))


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("# The standard game.", {}),
        ("", {}),
        ("\ufeff \r\n", {}),
        ("\r\n".encode("utf-16"), {}),
        ("tie\xa0= “second”", {"tie": "second"}),
        ('Both-Bust = "Closer"', {"both_bust": "closer"}),
        ("decks = inf", {"decks": "inf"}),
        ('second_sees = "count, bust"', {"second_sees": ["bust", "count"]}),
        ('[cards]\n"2..3" = 20\n10 = 8', {"cards": {2: 20, 3: 20, 10: 8}}),
    ],
)
def test_other_ways_to_write_a_rule(saved, text, rules):
    assert duel.load_rules(saved(text)) == duel.Rules(**rules)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("taget = 21", "Did you mean.*target"),
        ('tie = "secnd"', "Did you mean.*second"),
        ("tie = second", "not valid TOML"),
        ("target = 21.25", "whole number"),
        ("decks = 3", "not valid TOML"),
        ("Decks = 3", "given twice"),
        ("separate_decks = 1", "true or false"),
        ('second_sees = ["suit"]', "suit"),
        ("natural = -1", "payout"),
        ("charlie = 2", "contradicts start_cards"),
        ("cards = { -1 = 4 }", "value in cards"),
        ("cards = { 1 = -4 }", "copies"),
        ('cards = { "1..5" = 4, 3 = 1 }', "twice"),
        ("cards = { 1 = 1, 2 = 1 }", "can run out"),
        ("[rules]", "unknown key"),
    ],
)
def test_an_error_names_the_file_and_line(saved, line, cause):
    with pytest.raises(duel.DuelError, match=cause) as error:
        duel.load_rules(saved(f"# target = 1\ndecks = 2\n{line}\n"))
    assert "house.toml" in str(error.value)
    assert "line 3" in str(error.value)


def test_flags_override_a_file(cli, saved):
    saved(HOUSE)
    rules = cli("matrix 17 --rules house.toml --tie first --second-sees none --json").json["rules"]
    assert duel.Rules(**rules) == duel.Rules(target=24, tie="first")


def test_a_bad_flag_is_not_blamed_on_the_file(cli, saved):
    saved(HOUSE)
    run = cli("matrix --rules house.toml --target 0")
    assert run.code == 2
    assert run.stderr.startswith("Error: --target must be")


def test_a_file_wins_over_a_preset_of_its_name(cli, tmp_path):
    (tmp_path / "dice").write_text("target = 24")
    assert duel.Rules(**cli("rules dice --json").json) == duel.Rules(target=24)


def test_presets_are_listed_and_say_what_they_leave_out(cli):
    assert list(cli("rules --json").json["presets"]) == PRESETS
    assert all("Leaves out:" in path.read_text("utf-8") for path in presets("duel").values())
    assert duel.load_rules("standard") == duel.Rules()


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("overrides", [{}, {"tie": "second", "decks": 3}])
def test_a_printed_preset_reads_back(cli, saved, name, overrides):
    flags = " ".join(f"--{key} {value}" for key, value in overrides.items())
    expected = duel.load_rules(name, **overrides)
    assert duel.load_rules(saved(cli(f"rules {name} {flags}").stdout)) == expected
    assert duel.Rules(**cli(f"rules {name} {flags} --json").json) == expected


@settings(max_examples=20)
@given(
    cards=st.dictionaries(st.integers(1, 12), st.integers(1, 4), min_size=1),
    natural=st.floats(0.01, 1000),
    charlie=st.integers(3, 9),
)
def test_printed_rules_read_back(tmp_path_factory, cards, natural, charlie):
    from typer.testing import CliRunner

    from duel.cli import make_app

    path = tmp_path_factory.mktemp("rules") / "house.toml"
    table = ", ".join(f"{value} = {copies}" for value, copies in cards.items())
    path.write_text(f"cards = {{{table}}}\ndecks = 50\nnatural = {natural}\ncharlie = {charlie}")
    path.write_text(CliRunner().invoke(make_app(["rules"]), ["rules", str(path)]).stdout)
    expected = duel.Rules(cards=cards, decks=50, natural=natural, charlie=charlie)
    assert duel.load_rules(path) == expected


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_deals_as_computed(name):
    rules = duel.load_rules(name)
    limit = rules.limits[len(rules.limits) // 2]
    # The chat-bot's solution takes seconds; a player who uses both things seen stands in for it.
    sharp = (
        "optimal"
        if name != "chat-bot"
        else lambda h: h.seen.bust or h.total > 19 - (h.seen.size or 3)
    )
    if rules.in_turns:  # these take minutes to solve
        sharp = rules.limits[-3]
    if name == "flip-seven":  # and this takes seconds
        sharp = "pace:25,10,171"
    assert duel.tournament([limit, sharp], rules=rules, hands=100_000, seed=1, jobs=1).agrees


def test_presets_give_the_known_answers():
    """The figures come from a separate enumeration of every pair of finished hands."""
    assert duel.equilibrium(rules=duel.load_rules("eleven-cards")).first == {"17": 1}
    announced = duel.matrix(17, rules=duel.load_rules("chat-bot"))
    assert announced.edge[17, 17] == pytest.approx(-0.080091780097, abs=1e-10)
    dice = duel.load_rules("dice")
    value = duel.equilibrium(rules=dice, over="all").value
    assert value == pytest.approx(-0.136612741909, abs=1e-10)
    assert [duel.advise([total], rules=dice).action for total in (57, 58)] == ["hit", "stand"]


def test_a_fault_in_a_file_has_its_place_and_is_in_the_file_s_terms(tmp_path):
    (path := tmp_path / "rules.toml").write_text("start_cards = 4\nmax_cards = 3\n")
    with pytest.raises(duel.DuelError, match="max_cards = 3 contradicts start_cards = 4") as caught:
        duel.load_rules(path, tie="first")
    assert (caught.value.field, caught.value.where) == ("max_cards", (str(path), 2))


def test_a_sound_file_is_not_blamed_for_an_override(tmp_path):
    (path := tmp_path / "rules.toml").write_text("max_cards = 3\n")
    with pytest.raises(duel.DuelError, match="start_cards=4") as caught:
        duel.load_rules(path, start_cards=4)
    assert caught.value.where is None
