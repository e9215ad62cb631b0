"""What people type is understood, or refused at once in a message that fits."""

import pytest

import duel
from duel.core.errors import near_miss
from duel.core.status import listening
from duel.engines.hidden.solutions import solved


@pytest.mark.parametrize(
    ("typed", "same_as"),
    [
        ("advise 10 6 --against 17", "advise '10 6' --against 17"),
        ("advise --against 17 soft 18", "advise 'Soft 18' --against 17"),
        ("advise 16 --against 17", "advise 'hard 16' --against 17"),
        ("casino hand 10 6 10 --decks inf", "casino hand '10 6' 10 --decks inf"),
        ("casino hand hard 16 vs 10 --decks inf", "casino hand 16 10 --decks inf"),
        (
            "casino hand 10 9 10 8 --rules double-exposure --decks inf",
            "casino hand '10 9' '10 8' --rules double-exposure --decks inf",
        ),
        ("casino count 4 9 K --decks 1", "casino count 4,9,K --decks 1"),
    ],
)
def test_forms_that_mean_the_same(cli, typed, same_as):
    assert cli(typed, "--json").json == cli(same_as, "--json").json


def test_a_number_that_is_a_card_is_that_card(cli):
    assert cli("advise 55 --rules dice --against 55 --json").json["cards"] == [55]
    assert cli("advise hard 55 --rules dice --against 55 --json").json["cards"] == []


@pytest.mark.parametrize("typed", ["4.5/6", "3/4", "75%", "0.75"])
def test_a_share_may_be_decks_of_decks(cli, typed):
    found = cli("casino simulate --decks 1 --rounds 100 --seed 1 --json --penetration", typed).json
    assert found["penetration"] == 0.75


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("advise 10 6 --rules chat-bot --seat second", "say all that was seen"),
        ("advise 10 6 --rules chat-bot --seen 'no bust, 30 cards'", "No finished hand"),
        ("advise 10 6 --rules eleven-cards --second-sees cards --seen 'cards 10 8'", "both your"),
        ("advise 10", 'write "hard 10"'),
        ("advise soft 5", "No hand makes soft 5"),
        ("advise 22", "is bust"),
        ("advise AS AS", "ace of spades"),
        ("casino hand AS 5D AS --decks 1", "ace of spades"),
        ("casino count AS AS --decks 1", "ace of spades"),
        ("casino hand hard 3 5", "No hand makes hard 3"),
        ("casino simulate --penetration 4.5/0", "must be a share"),
        ("matrix optimal optimla", "Did you mean optimal"),
        ("matrix optimal --against missing.csv", "missing.csv"),
        ("matrix optimal --out nowhere/table.csv", "nowhere"),
        ("equilibrium optimal 99", "past the target"),
        ("tournament optimal --against 99", "past the target"),
        ("report page.html optimal --against 99", "past the target"),
        ("rank optimal --against 99", "past the target"),
        ("rank optimal 17 --weight 16=2", "not in the field"),
        ("rank 17 --weight optimal=2", "not in the field"),
        ("outcomes optimal --against 99", "past the target"),
        ("compare standard eleven-cards --careless nobody", "Unknown strategy"),
        ("play --log me.csv --name =1", "A name starts"),
    ],
)
def test_bad_arguments_are_refused_before_solving(cli, line, cause):
    solved.cache_clear()
    with listening(lambda status: pytest.fail(f"Work began: {status}")):
        run = cli(line)
    assert run.code == 2
    assert cause in run.stderr


@pytest.mark.parametrize("width", [40, 80])
def test_messages_wrap(cli, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = cli("matrix nobody").wrapped_stderr.splitlines()
    assert len(lines) > 1
    assert max(map(len, lines)) <= width


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("face_up", ""), ("seat", ""), ("taget", "target"), ("tei", "tie"), ("ace", "ace_bonus")],
)
def test_only_a_close_word_is_suggested(typed, meant):
    question = near_miss(typed, ["ace_bonus", "target", "tie", "second_sees"])
    assert question == (meant and f"Did you mean {meant}?")


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("advice 16", "Did you mean advise?"),
        ("casino card", "No such command 'card'."),
        ("matrix --fraction", "Did you mean --fractions?"),
        ("matrix --seat=first", "No such option '--seat'."),
        ("advise 16 --against --help", "or a chart file."),
    ],
)
def test_commands_and_options_are_suggested_in_the_same_way(cli, line, ending):
    run = cli(line)
    assert run.code == 2
    assert run.stderr.strip().endswith(ending)


def test_a_hand_is_made_from_its_cards():
    given = []
    duel.matrix(lambda hand: given.append(hand) or hand.total >= 17, 17)
    assert duel.Hand((10, 6)) in given
    assert duel.Hand("A 7") == duel.Hand(18, True, duel.Hand("A 7").seen, (1, 7))
    assert duel.Hand([10, 6], seen="bust", rules=duel.load_rules("chat-bot")).seen.bust
    for bad in (16, (10, 16), "A A A A A"):
        with pytest.raises(duel.DuelError):
            duel.Hand(bad)
