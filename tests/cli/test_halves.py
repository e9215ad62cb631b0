"""Every command, on hidden games with half-point cards, removed cards or busts that end a hand."""

import json
import random
import re
import shlex

import pytest

import duel
from duel.core.errors import DuelError
from duel.game.scoring import score_of
from duel.output.words.rules import game_words, rules_file
from duel.output.words.terms import rules_options

HALVES = {"cards": {0.5: 12, "1..7": 4}, "target": 7.5, "start_cards": 1, "ace_bonus": 0}
RULES = duel.Rules(**HALVES)
# The same game in whole points, which the other tests have checked.
DOUBLED = duel.Rules(
    cards={1: 12, **dict.fromkeys(range(2, 15, 2), 4)}, target=15, start_cards=1, ace_bonus=0
)
GAMES = {
    "plain": RULES,
    "soft": duel.Rules(**HALVES | {"ace_bonus": 3, "decks": "inf", "second_sees": "total"}),
    "ends": duel.Rules(**HALVES, bust_ends=True, removed="K 7"),
}


@pytest.fixture
def run(cli, tmp_path):
    def command(line, rules=RULES):
        (tmp_path / "game.toml").write_text(rules_file(rules))
        result = cli(f"{line} --rules game.toml")
        assert result.code == 0, (line, result.stderr)
        return result.stdout

    return command


def test_names_play_as_in_the_game_with_every_value_doubled():
    halves = [5.5, "4..5", "½", "5.5/6", "mix:5=1,5½=3", "slip:5.5,0.1", "feel:5.5,1", "feel:4.5,0"]
    doubled = [11, 8, 9, 10, 1, "11/12", "mix:10=1,11=3", "slip:11,0.1", "feel:11,2", "feel:9,0"]
    table, twice = duel.matrix(halves, rules=RULES), duel.matrix(doubled, rules=DOUBLED)
    assert table.rows[:5] == ("5.5", "4", "4.5", "5", "0.5")
    assert table.edge.array == pytest.approx(twice.edge.array, abs=1e-14)


def test_outcomes_and_advice_match_the_doubled_game():
    totals, twice = duel.outcomes(5.5, rules=RULES).totals, duel.outcomes(11, rules=DOUBLED).totals
    assert list(totals) == ["5.5", "6", "6.5", "7", "7.5", "bust"]
    assert list(totals.values()) == pytest.approx(list(twice.values()))
    for hands, same in ((["3 ½", "K 3", [3, 0.5]], "6 1"), (["3½", 3.5, "hard 3.5"], "hard 7")):
        expected = duel.advise(same, 10, rules=DOUBLED).hit
        for hand in hands:
            advice = duel.advise(hand, 5, rules=RULES)
            assert (advice.total, advice.hit) == (3.5, pytest.approx(expected))


@pytest.mark.parametrize("game", GAMES)
def test_no_command_shows_a_whole_total_as_a_float(run, game):
    seen = '--seen "total 6.5"' * (game == "soft")
    commands = ("matrix", "equilibrium", "equilibrium --over all", "respond 5.5", "outcomes 5")
    for line in (*commands, f"advise J Q 3 {seen}", "rank"):
        assert not re.search(r"(?<![-+0-9.])[1-7]\.0(?![0-9%])", run(line, GAMES[game])), line
    totals = json.loads(run("values --json", GAMES[game]))["total"]
    assert {repr(total) for total in totals} >= {"7", "7.5"}
    assert all(total % 1 or isinstance(total, int) for total in totals)


@pytest.mark.parametrize("game", GAMES)
def test_a_saved_chart_plays_the_same(run, game):
    edge = json.loads(run("respond 5 --seat second --save a.csv --json", GAMES[game]))["edge"]
    assert duel.matrix([5], ["a.csv"], rules=GAMES[game]).edge.array.item() == pytest.approx(-edge)


def test_a_typed_chart(tmp_path):
    (path := tmp_path / "a.csv").write_text("hand,stand\nhard ½..5,hit\nhard 5½+,stand\n", "utf-8")
    edges = duel.matrix([path, 5.5], [4], rules=RULES).edge.array
    assert edges[0] == pytest.approx(edges[1])


@pytest.mark.parametrize("column", ["cards", "total"])
def test_a_limit_is_found_from_a_log(tmp_path, column):
    deck, shuffle = [v for v, n in RULES.cards.items() for _ in range(n)], random.Random(1)
    lines = [column]
    for _ in range(300):
        cards, hand = shuffle.sample(deck, 20), []
        while sum(hand) < 5.5:
            hand.append(cards.pop())
        names = (shuffle.choice(["0.5", "½", "K"]) if card == 0.5 else str(card) for card in hand)
        lines.append(" ".join(names) if column == "cards" else str(score_of(hand, RULES).total))
    (path := tmp_path / "log.csv").write_text("\n".join(lines), "utf-8")
    assert duel.fit(path, rules=RULES).strategy == "5.5"


def test_a_log_cannot_draw_on_the_target_in_a_game_of_turns():
    from duel.reading.logs.checks import Referee

    for cards in ((1, 10, 5), (1, 10, 5, 2)):
        assert "after 21, where" in Referee(duel.Rules(face_down=1)).late_draw(cards)
        assert not Referee(duel.Rules()).late_draw(cards)


def test_what_is_refused():
    with pytest.raises(DuelError, match="every total in this game is whole"):
        duel.matrix([16.5])
    with pytest.raises(DuelError, match="a half or two cards"):
        duel.advise("3 1/2", 5, rules=RULES)
    with pytest.raises(DuelError, match=r"8 is past 7\.5"):
        duel.advise("7 K K", 5, rules=RULES)


def test_the_new_rules_have_flags_and_sentences(cli):
    keys = {"face_down": 2, "turns": "alternate", "stand_is_final": False, "bust_ends": True}
    rules = duel.Rules(**keys, removed="A 10", target=20.5)
    options = " ".join(rules_options(rules))
    assert "rules.toml" not in shlex.split(options)
    assert duel.Rules(**json.loads(cli(f"rules {options} --json").stdout)) == rules
    said = " ".join(game_words(rules))
    for words in ("only a pass", "first 2 cards", "declared at once", "gone: A 10", "past 20.5"):
        assert words in said


def test_a_suggested_command_keeps_the_rules(cli):
    said = " ".join(cli("matrix 17 --second-sees bust --decks inf").stdout.split())
    assert "run: duel equilibrium --decks inf --second-sees bust --over all" in said
